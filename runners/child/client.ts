// Asks the instrumenter, and waits. What it calls is captured before the program can patch or mock it.
import fs from 'node:fs';
import { threadId } from 'node:worker_threads';
import { parseJson, toJson } from '../../analysis/intrinsics.ts';
import { ANSWERS, QUESTIONS, SETTINGS_VARIABLE, type Exchanges, type Orders, type Settings } from '../protocol.ts';

export const settings = parseJson(process.env[SETTINGS_VARIABLE]!) as Settings;

export const orders = (settings.orders ? parseJson(fs.readFileSync(settings.orders, 'utf8')) : {}) as Orders;

const { closeSync, existsSync, fstatSync, openSync, readSync, renameSync, unlinkSync, writeSync } = fs;
const { wait } = Atomics;
const { allocUnsafeSlow } = Buffer;
const kill = process.kill.bind(process);
const decode = TextDecoder.prototype.decode.bind(new TextDecoder('utf-8', { ignoreBOM: true }));
const sleeper = new Int32Array(new SharedArrayBuffer(4));

const LONGEST_PAUSE_MS = 4;
const CHECKS_BETWEEN_PINGS = 64;

/** Process ids are reused, so the time is part of it. */
export const identity = `${process.pid}-${threadId}-${process.hrtime.bigint()}`;
let asked = 0;
let orphaned = false;

function isServed(): boolean {
  try {
    kill(settings.server, 0);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ESRCH') return false;
  }
  return existsSync(settings.directory);
}

function post(name: string, text: string): void {
  const draft = `${settings.directory}/${name}`;
  const file = openSync(draft, 'w');
  writeSync(file, text);
  closeSync(file);
  renameSync(draft, `${settings.directory}/${QUESTIONS}/${name}`);
}

function take(path: string): unknown {
  const file = openSync(path, 'r');
  const bytes = allocUnsafeSlow(fstatSync(file).size);
  for (let at = 0; at < bytes.length;) at += readSync(file, bytes, at, bytes.length - at, at);
  closeSync(file);
  unlinkSync(path);
  return parseJson(decode(bytes));
}

/** A process that outlives the run gets null, and goes on untraced. */
export function ask<K extends keyof Exchanges>(type: K, question: Exchanges[K]['ask']): Exchanges[K]['answer'] | null {
  if (orphaned) return null;
  const name = `${identity}-${asked++}`;
  const path = `${settings.directory}/${ANSWERS}/${name}`;
  try {
    post(name, toJson({ __proto__: null, type, ...question }));
    for (let checks = 1; !existsSync(path); checks++) {
      wait(sleeper, 0, 0, checks < 10 * LONGEST_PAUSE_MS ? checks / 10 : LONGEST_PAUSE_MS);
      if (checks % CHECKS_BETWEEN_PINGS === 0 && (orphaned = !isServed())) return null;
    }
    const answer = take(path) as Exchanges[K]['answer'];
    if (answer === 'abort' && type === 'load') kill(process.pid, 'SIGKILL');
    return answer;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === undefined) throw error; // the program's stack has run out
    return null;
  }
}
