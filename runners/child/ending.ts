// Saves the recording however the process ends, and adds no listener that the program could count or remove.
import url from 'node:url';
import util from 'node:util';
import { isMainThread, MessagePort } from 'node:worker_threads';
import { replaceMethod, wrapMethod } from '../../analysis/disguise/function-text.ts';
import { firstTracedFrame, type TracedFrame } from '../../analysis/disguise/stack.ts';
import { apply, isObject, replace, sliceText, startsWith, type AnyFunction } from '../../analysis/intrinsics.ts';
import { allowance } from '../../analysis/record/allowance.ts';
import { LineIndex } from '../../support/line-index.ts';
import { readText, writeSync } from './real-files.ts';
import { active, finishAll } from './runtimes.ts';
import { abandonScopes, currentScope, root } from './scopes.ts';

const IDLE_FLUSH_MS = 50;
const ANSWERS = { burst: 256, perSecond: 200 };
const { process } = globalThis;
const { fileURLToPath } = url;
const { inspect } = util;
const listenerCount = process.listenerCount.bind(process);
const { hasUncaughtExceptionCaptureCallback } = process;
const internals = process as unknown as Record<
  'emit' | 'reallyExit' | 'kill' | 'abort' | '_fatalException',
  AnyFunction
>;

/** Node would quote the instrumented line. This is the same report, with the user's line. */
function report(error: unknown, frame: TracedFrame | undefined): void {
  let quoted = '';
  if (frame !== undefined) {
    const { file, line, column } = frame;
    const text = new LineIndex(readText(startsWith(file, 'file:') ? fileURLToPath(file) : file)).textOf(line);
    quoted = `${file}:${line}\n${text}\n${replace(/[^\t]/g, sliceText(text, 0, column - 1), ' ')}^\n\n`;
  }
  writeSync(2, `${quoted}${typeof error === 'string' ? error : inspect(error)}\n\nNode.js ${process.version}\n`);
}

function finish(code: unknown): void {
  if (code) root.fail({ message: `The process exited with code ${code as number}`, reason: 'exit' });
  finishAll();
}

/** @startup */
export function hookEnding(): void {
  const { emit, reallyExit, _fatalException: fatalException } = internals;
  replaceMethod(internals, 'emit', function (this: unknown, ...args: unknown[]) {
    if (args[0] !== 'exit') return apply(emit, this, args);
    abandonScopes(args[1]);
    try {
      return apply(emit, this, args);
    } finally {
      finish(process.exitCode);
    }
  });
  replaceMethod(internals, 'reallyExit', function (this: unknown, ...args: unknown[]) {
    finish(args[0]);
    return apply(reallyExit, this, args);
  });
  for (const method of isMainThread ? (['kill', 'abort'] as const) : (['kill'] as const)) {
    wrapMethod(internals, method, (_, proceed) => {
      active().save();
      return proceed();
    });
  }
  replaceMethod(internals, '_fatalException', function (this: unknown, ...args: unknown[]) {
    const error = args[0];
    const isFatal = listenerCount('uncaughtException') === 0 && !hasUncaughtExceptionCaptureCallback();
    const frame = isFatal && isObject(error) ? firstTracedFrame(error) : undefined;
    if (isFatal) {
      active().tracer?.noteUncaught(error, frame && [frame.source, frame.line]);
      currentScope().fail({ error });
    }
    const handled: unknown = apply(fatalException, this, args);
    if (handled || !isMainThread || (frame === undefined && isObject(error) && 'stack' in error)) return handled;
    try {
      report(error, frame);
    } catch {
      return handled;
    }
    return apply(reallyExit, process, [process.exitCode ?? 1]);
  });
  setInterval(() => active().idle(), IDLE_FLUSH_MS).unref();
}

/**
 * A test often ends a worker or a child as soon as that has answered, which leaves it no time to save its counters.
 * @startup
 */
export function saveBeforeAnswering(): void {
  const maySave = allowance(ANSWERS.burst, ANSWERS.perSecond);
  const around = (_: unknown, proceed: () => unknown): unknown => {
    if (maySave()) active().save();
    return proceed();
  };
  if (!isMainThread) wrapMethod(MessagePort.prototype, 'postMessage', around);
  else if (process.send !== undefined) wrapMethod(process, 'send', around);
}
