// Lets Node's timers, and nothing else, move the pinned clock on.
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';
import promised from 'node:timers/promises';
import { promisify } from 'node:util';
import { replaceMethod, wrapMethod } from '../../analysis/disguise/function-text.ts';
import { apply, max, SafeSet, trunc, uncurry, type AnyFunction } from '../../analysis/intrinsics.ts';
import { settings } from './client.ts';
import { clock, pinRealm, readClock, rewindPins } from './pins.ts';

const { BigInt } = globalThis;
const then = uncurry(Promise.prototype.then);
const { clearTimeout } = timers;

let threadName = '';
/** The timers that a warm worker has to clear. */
const started = new SafeSet<NodeJS.Timeout>();

function pinTimer(name: 'setTimeout' | 'setInterval'): void {
  const custom = (timers[name] as { [promisify.custom]?: unknown })[promisify.custom];
  wrapMethod(timers, name, (_, proceed, args: unknown[]) => {
    const callback = args[0] as AnyFunction;
    const delay = typeof args[1] === 'number' && args[1] >= 1 ? args[1] : 1;
    let since = clock.elapsed;
    if (typeof callback !== 'function') return proceed();
    args[0] = function (this: NodeJS.Timeout, ...given: unknown[]): unknown {
      // A timer that keeps nothing alive fires or not as the machine is slow or fast.
      // eslint-disable-next-line whyslice/no-replaceable -- Node does not export the class of its timers
      if (timer.hasRef()) since = clock.elapsed = max(clock.elapsed, since + delay);
      return apply(callback, this, given);
    };
    const timer = proceed() as NodeJS.Timeout;
    if (settings.isWarm) started.add(timer);
    return timer;
  });
  // eslint-disable-next-line whyslice/no-replaceable -- as in Node, this gives whatever the program has put there
  if (custom) Object.defineProperty(timers[name], promisify.custom, { get: () => promised.setTimeout });
  globalThis[name] = timers[name] as never;
}

function pinClocks(): void {
  pinTimer('setTimeout');
  pinTimer('setInterval');
  wrapMethod(promised, 'setTimeout', (_, proceed, { 0: delay = 1 }) => {
    const due = clock.elapsed + delay;
    return then(proceed() as Promise<unknown>, (value) => {
      clock.elapsed = max(clock.elapsed, due);
      return value;
    });
  });
  replaceMethod(Object.getPrototypeOf(performance) as typeof performance, 'now', () => readClock());
  const nanoseconds = (): number => trunc(readClock() * 1e6);
  const hrtime = (since: number[] = [0, 0]): number[] => {
    const passed = nanoseconds() - since[0] * 1e9 - since[1];
    return [trunc(passed / 1e9), passed % 1e9];
  };
  replaceMethod(process, 'hrtime', Object.assign(hrtime, { bigint: () => BigInt(nanoseconds()) }) as never);
  syncBuiltinESMExports();
}

/** Starts a run of a warm worker over. */
export function rewind(name = threadName): void {
  threadName = name;
  started.forEach((timer) => clearTimeout(timer));
  started.clear();
  rewindPins(threadName);
}

/** @startup */
export function pinThread(name: string): void {
  rewind(name);
  pinRealm(globalThis);
  if (settings.pins?.epoch !== undefined) pinClocks();
}
