// Asks the instrumenter, and waits. What it calls is captured before the program can patch or mock it.
import { getEnvironmentData, threadId } from 'node:worker_threads';
import {
  apply,
  lastIndexOf,
  parseJson,
  realProcess,
  SafeMap,
  SafeSet,
  sliceText,
  toJson,
} from '../../analysis/intrinsics.ts';
import {
  BALLAST,
  REQUESTS,
  RESPONSES,
  selector,
  SETTINGS_VARIABLE,
  SKIPPED,
  type Exchanges,
  type Loaded,
  type Loading,
  type Orders,
  type Settings,
} from '../protocol.ts';
import { toProject } from '../relocation.ts';
import { existsSync, readText, renameSync, unlinkSync, writeText } from './real-files.ts';

/** A thread gets them as data if its process has hidden the variable. */
export const settings = parseJson(
  process.env[SETTINGS_VARIABLE] ?? (getEnvironmentData(SETTINGS_VARIABLE) as string),
) as Settings;

export let orders = (settings.orders ? parseJson(readText(settings.orders)) : {}) as Orders;

/** For the next run of a warm worker, or the first of a process that has stood by. */
export function setOrders(next: Orders): void {
  orders = next;
}

const { confinement } = settings;
const { root, copy } = confinement ?? {};

/** Text with each path into the sandbox as the project has it. Only such paths leave the process. */
export const inProject = confinement === undefined ? (text: string): string => text : toProject(confinement);
export const inSandbox = (path: string): string =>
  copy !== undefined && lastIndexOf(path, root!, 0) === 0 ? copy + sliceText(path, root!.length) : path;

const { wait } = Atomics;
const kill = process.kill.bind(process);
const sleeper = new Int32Array(new SharedArrayBuffer(4));

const NO_ROOM = new SafeSet<unknown>().add('ENOSPC').add('EDQUOT');
const LONGEST_PAUSE_MS = 4;
const CHECKS_BETWEEN_PINGS = 64;

/** It starts with the job's number. Process ids are reused, so the time is part of it. */
export const identity = `${settings.job}-${process.pid}-${threadId}-${process.hrtime.bigint()}`;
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
  writeText(draft, text);
  renameSync(draft, `${settings.directory}/${REQUESTS}/${name}`);
}

function take(path: string): unknown {
  const text = readText(path);
  unlinkSync(path);
  return parseJson(text);
}

/** Blocks the thread until a file exists. False if the run has ended first. */
export function waitFor(path: string): boolean {
  for (let checks = 1; !existsSync(path); checks++) {
    wait(sleeper, 0, 0, checks < 10 * LONGEST_PAUSE_MS ? checks / 10 : LONGEST_PAUSE_MS);
    if (checks % CHECKS_BETWEEN_PINGS === 0 && (orphaned = !isServed())) return false;
  }
  return true;
}

/** Waits for no answer, and may get lost. */
export function tell<K extends keyof Exchanges>(type: K, message: Exchanges[K]['ask']): void {
  try {
    post(`${identity}-${asked++}`, toJson({ __proto__: null, type, ...message }));
  } catch {
    // The disk is full, or the run has ended.
  }
}

/** A process that outlives the run gets null, and goes on untraced. */
export function ask<K extends keyof Exchanges>(type: K, question: Exchanges[K]['ask']): Exchanges[K]['answer'] | null {
  if (orphaned) return null;
  const name = `${identity}-${asked++}`;
  const path = `${settings.directory}/${RESPONSES}/${name}`;
  try {
    const text = toJson({ __proto__: null, type, ...question });
    try {
      post(name, text);
    } catch (error) {
      if (!NO_ROOM.has((error as NodeJS.ErrnoException).code)) throw error;
      unlinkSync(`${settings.directory}/${BALLAST}`);
      post(name, text);
    }
    if (!waitFor(path)) return null;
    const answer = take(path) as Exchanges[K]['answer'];
    if (answer === 'abort' && type === 'load') kill(realProcess.pid, 'SIGKILL');
    return answer;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === undefined) throw error; // the program's stack has run out
    return null;
  }
}

const selects = selector(settings.selection);

export function isSelected(path: string): boolean {
  const isTraced = selects(inProject(path));
  if (!isTraced && settings.keepsSkipped && existsSync(path) && existsSync(settings.directory))
    writeText(`${settings.directory}/${SKIPPED}`, `${path}\0`, 'a');
  return isTraced;
}

/** A warm worker loads the same files in every run. */
export const loadedBefore = new SafeMap<string, Loaded | null>();

let isLoadingAnalysis = false;

/** No file is instrumented that is first loaded meanwhile. */
export function leavingPlain<A extends unknown[], T>(load: (...args: A) => T, ...args: A): T {
  isLoadingAnalysis = true;
  try {
    return apply(load, undefined, args);
  } finally {
    isLoadingAnalysis = false;
  }
}

/** Null if a file is to run as it is. */
export function askToLoad(path: string, how: Loading): Loaded | null {
  const by = isLoadingAnalysis ? 'analysis' : how;
  const known = loadedBefore.get(`${by} ${path}`);
  const loaded = known === undefined ? ask('load', { path: inProject(path), by, copy: path }) : known;
  if (loaded === 'abort') return null;
  if (settings.isWarm) loadedBefore.set(`${by} ${path}`, loaded);
  return loaded;
}

export function askToResolve(specifier: string, from: string): string | null {
  const path = ask('resolve', { specifier, from: inProject(from) });
  return path !== null && existsSync(inSandbox(path)) ? inSandbox(path) : path;
}
