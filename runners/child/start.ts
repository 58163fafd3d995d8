// Sets up one thread of the program.
import { threadId } from 'node:worker_threads';
import { install } from '../../analysis/install.ts';
import { note } from '../../analysis/record/sink.ts';
import { settings } from './client.ts';
import { hookRequire } from './commonjs.ts';
import { hookEnding } from './ending.ts';
import { hookImport } from './esm.ts';
import { createHost } from './host.ts';

export function start(): void {
  let host;
  try {
    host = createHost();
  } catch {
    return; // a process that started after the run had ended
  }
  if (settings.added.every((option, i) => process.execArgv[i] === option))
    process.execArgv.splice(0, settings.added.length);
  install(host);
  note({ type: 'start', pid: process.pid, thread: threadId, time: performance.timeOrigin });
  hookEnding();
  hookRequire();
  hookImport();
}
