// Saves the recording however the process ends, and adds no listener that the program could count or remove.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { inspect } from 'node:util';
import { isMainThread } from 'node:worker_threads';
import { replaceMethod } from '../../analysis/disguise/function-text.ts';
import { firstTracedFrame } from '../../analysis/disguise/stack.ts';
import { finishRecording, noteUncaught } from '../../analysis/install.ts';
import { apply, isObject, type AnyFunction } from '../../analysis/intrinsics.ts';
import { LineIndex } from '../../analysis/line-index.ts';
import { flush, hasUnflushed } from '../../analysis/record/steps.ts';
import type { Position } from '../protocol.ts';

const IDLE_FLUSH_MS = 50;
const { readFileSync, writeSync } = fs;
const internals = process as unknown as Record<'emit' | 'reallyExit' | '_fatalException', AnyFunction>;

/** Node would quote the instrumented line. This is the same report, with the user's line. */
function report(error: unknown, frame: ({ file: string } & Position) | undefined): void {
  let quoted = '';
  if (frame !== undefined) {
    const { file, line, column } = frame;
    const text = new LineIndex(readFileSync(file.startsWith('file:') ? fileURLToPath(file) : file, 'utf8')).textOf(
      line,
    );
    quoted = `${file}:${line}\n${text}\n${text.slice(0, column - 1).replace(/[^\t]/g, ' ')}^\n\n`;
  }
  writeSync(2, `${quoted}${typeof error === 'string' ? error : inspect(error)}\n\nNode.js ${process.version}\n`);
}

export function hookEnding(): void {
  const { emit, reallyExit, _fatalException: fatalException } = internals;
  replaceMethod(internals, 'emit', function (this: unknown, ...args: unknown[]) {
    if (args[0] !== 'exit') return apply(emit, this, args);
    try {
      return apply(emit, this, args);
    } finally {
      finishRecording();
    }
  });
  replaceMethod(internals, 'reallyExit', function (this: unknown, ...args: unknown[]) {
    finishRecording();
    return apply(reallyExit, this, args);
  });
  replaceMethod(internals, '_fatalException', function (this: unknown, ...args: unknown[]) {
    const error = args[0];
    const isFatal = process.listenerCount('uncaughtException') === 0 && !process.hasUncaughtExceptionCaptureCallback();
    const frame = isFatal && isObject(error) ? (firstTracedFrame(error) as Parameters<typeof report>[1]) : undefined;
    if (isFatal) noteUncaught(error, frame && [frame.source, frame.line]);
    const handled: unknown = apply(fatalException, this, args);
    if (handled || !isMainThread || (frame === undefined && isObject(error) && 'stack' in error)) return handled;
    try {
      report(error, frame);
    } catch {
      return handled;
    }
    return apply(reallyExit, process, [process.exitCode ?? 1]);
  });
  setInterval(() => hasUnflushed() && flush(), IDLE_FLUSH_MS).unref();
}
