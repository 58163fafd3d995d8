// A warm worker: a process that does not end with its run, but reports, resets itself, and takes the next orders.
// Whenever it cannot, it ends as any process would, and whyslice starts another.
import { executionAsyncResource } from 'node:async_hooks';
import fs from 'node:fs';
import Module from 'node:module';
import { pathToFileURL } from 'node:url';
import { isMainThread } from 'node:worker_threads';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { parseJson, toJson, type AnyFunction } from '../../analysis/intrinsics.ts';
import { ORDERS_PIPE, RUN_END, type Orders, type Readiness } from '../protocol.ts';
import { identity, inSandbox, orders, setOrders, settings } from './client.ts';
import { forgetWrites } from './confinement.ts';
import { GENERATION, shared } from './hooks.ts';
import { rewind } from './pinned-timers.ts';
import { Snapshot } from './reset.ts';
import { active, begin, moveTo, threadOf } from './runtimes.ts';
import { abandonScopes, currentScope, hasOpenScope, root } from './scopes.ts';

/** How to run again. An adapter fills in what its runner needs. */
export const restart = {
  /** Loads the program, or the tests. */
  start: undefined as (() => void) | undefined,
  /** Drops what the runner has kept of the last run. */
  forget: undefined as (() => void) | undefined,
  /** The runner's modules that hold the state of a run, and so are loaded afresh. */
  stateful: undefined as RegExp | undefined,
  /** Whether a runner reports the tests. Its listeners for the end of the process are then not called. */
  hasRunner: false,
  /** Whether the runner can go on after a test that never ended. */
  survivesOpenTests: true,
};

export const isWarm = settings.isWarm === true && isMainThread && process.ppid === settings.server;

const { readSync, writeSync } = fs;
const { setImmediate } = globalThis;
const internals = process as unknown as Record<'emit' | 'reallyExit' | '_fatalException', AnyFunction>;
const { reallyExit } = internals;
const STANDARD_STREAMS = /^(Pipe|TTY)Wrap$/;
let snapshot: Snapshot;

/** The packages that are loaded by now stay loaded. Gives the files of the project that a later run has to require again. */
export function keepPackages(): string[] {
  snapshot = new Snapshot();
  return snapshot.releaseProject();
}

/** For a runner that starts to listen on `process` in the first run, and stays loaded. */
export const keepListener = (listener: () => void): void => snapshot.keep(listener);

function retrying<T>(operation: () => T): T {
  for (;;) {
    try {
      return operation();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') reallyExit.call(process, 1);
    }
  }
}

/** Blocks the thread, which has nothing else to do. */
function readOrders(): Orders {
  const chunks: Buffer[] = [];
  while (chunks.at(-1)?.at(-1) !== 0x0a) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    const length = retrying(() => readSync(ORDERS_PIPE, chunk));
    if (length === 0) reallyExit.call(process, 0);
    chunks.push(chunk.subarray(0, length));
  }
  return parseJson(Buffer.concat(chunks).toString()) as Orders;
}

export function beginRun(next: Orders): void {
  setOrders(next);
  forgetWrites();
  if (orders.script !== undefined) moveTo(orders.script);
  rewind(orders.script && threadOf(orders.script));
  begin(active(), identity);
}

/** Reports the run that has ended, and waits for the orders of the next. `reset` says whether there can be one. */
export function endRun(code: number, reset: () => boolean, readiness: Readiness): Orders {
  if (code) root.fail({ message: `The process exited with code ${code}`, reason: 'exit' });
  active().finish();
  if (!reset()) reallyExit.call(process, code);
  root.forget();
  retrying(() => writeSync(1, `${RUN_END}${code} ${toJson(readiness)}\n`));
  return readOrders();
}

/** Returns once the next run may start. */
export function awaitOrders(code: number, reset: () => boolean, readiness: Readiness = {}): void {
  beginRun(endRun(code, reset, readiness));
}

/** Whether no callback of this run is still to come. A request counts as active until its own callback has returned. */
function isIdle(): boolean {
  const pending = process
    .getActiveResourcesInfo()
    .filter((name) => !STANDARD_STREAMS.test(name) && name !== 'Immediate');
  const isInRequest = executionAsyncResource().constructor?.name === 'FSReqCallback';
  return pending.length === 0 || (isInRequest && pending.join() === 'FSReqCallback');
}

function loadMain(script: string): void {
  if (process.mainModule === undefined) void import(pathToFileURL(script).href);
  else (Module as unknown as { _load: AnyFunction })._load(script, null, true);
}

export function stayWarm(script: string): void {
  snapshot = new Snapshot();
  const { emit } = Object.getPrototypeOf(process) as NodeJS.Process & { emit: AnyFunction };
  let hasWarned = false;
  let isEnding = false;

  function again(code: number): void {
    if (!restart.hasRunner) {
      isEnding = true;
      process.exitCode = code;
      emit.call(process, 'exit', code);
    }
    hasWarned = isEnding = false;
    awaitOrders(restart.hasRunner ? 0 : Number(process.exitCode ?? 0), () => snapshot.restore(restart.stateful));
    restart.forget?.();
    Atomics.add(shared, GENERATION, 1);
    const main = (process.argv[1] = orders.script === undefined ? script : inSandbox(orders.script));
    setImmediate(restart.start ?? (() => loadMain(main)));
  }

  wrapMethod(internals, 'emit', (_, proceed, { 0: event }) => {
    if (event !== 'beforeExit' || (hasOpenScope() && !restart.survivesOpenTests)) return proceed();
    if (!restart.hasRunner && !hasWarned && process.listenerCount('beforeExit') > 0) {
      // Its listeners may start more work. Either way the event comes again.
      hasWarned = true;
      setImmediate(() => {});
      return proceed();
    }
    abandonScopes(0);
    return again(Number(process.exitCode ?? 0));
  });
  wrapMethod(internals, '_fatalException', (_, proceed, { 0: error }) => {
    const isFatal = process.listenerCount('uncaughtException') === 0 && !process.hasUncaughtExceptionCaptureCallback();
    if (!isFatal || !isIdle() || isEnding || !restart.survivesOpenTests) return proceed();
    currentScope().fail({ error });
    // Node tidies up after an error only if somebody handles it.
    process.once('uncaughtException', () => {});
    proceed();
    again(1);
    return true;
  });
}
