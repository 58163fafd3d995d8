// Makes `Math.random` and the clocks give the same values in every run.
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';
import promised from 'node:timers/promises';
import { promisify } from 'node:util';
import { replaceMethod, wrapMethod } from '../../analysis/disguise/function-text.ts';
import {
  apply,
  charCodeAt,
  construct,
  max,
  SafeSet,
  trunc,
  uncurry,
  type AnyFunction,
} from '../../analysis/intrinsics.ts';
import { settings } from './client.ts';

/** Time passes only by timers, and by this much when a clock is read, so that a loop which waits for it ends. */
const MS_PER_READING = 1 / 1024;
const { imul } = Math;
const { BigInt } = globalThis;
const dateText = uncurry(Date.prototype.toString);
const then = uncurry(Promise.prototype.then);
const { clearTimeout } = timers;
const { pins } = settings;

let state = 0;
let aside = 0;
let elapsed = 0;
let threadName = '';
/** The timers that a warm worker has to clear. */
const started = new SafeSet<NodeJS.Timeout>();

/** Each test and thread has a sequence of its own, which does not depend on what ran before. */
function reseed(name: string): void {
  state = pins!.seed;
  for (let i = 0; i < name.length; i++) state = imul(state ^ charCodeAt(name, i), 0x01000193);
}

/** A Weyl sequence, through the finaliser of MurmurHash3. */
function nextBits(): number {
  state = (state + 0x9e3779b9) | 0;
  let bits = imul(state ^ (state >>> 16), 0x85ebca6b);
  bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

const read = (): number => (elapsed += MS_PER_READING);
const now = (): number => pins!.epoch! + trunc(read());

export function startTest(key: string): void {
  if (pins === undefined) return;
  reseed(key);
  elapsed = trunc(elapsed) + 1;
}

/** `work` draws its random numbers from a sequence of its own, and leaves that of the tests as it is. */
export function keepingSequence<T>(work: () => T): T {
  const before = state;
  state = aside;
  try {
    return work();
  } finally {
    aside = state;
    state = before;
  }
}

function pinDate(realm: typeof globalThis): void {
  const Real = realm.Date;
  function Pinned(...args: unknown[]): unknown {
    return new.target ? construct(Real, args.length > 0 ? args : [now()], new.target) : dateText(new Real(now()));
  }
  replaceMethod(Real, 'now', () => now());
  Object.defineProperties(Pinned, Object.getOwnPropertyDescriptors(Real));
  replaceMethod(realm, 'Date', Pinned as never);
  Real.prototype.constructor = Pinned;
}

/** @startup */
export function pinRealm(realm: typeof globalThis): void {
  if (pins === undefined) return;
  replaceMethod(realm.Math, 'random', () => ((nextBits() >>> 11) * 2 ** 32 + nextBits()) / 2 ** 53);
  if (pins.epoch !== undefined) pinDate(realm);
}

function pinTimer(name: 'setTimeout' | 'setInterval'): void {
  const custom = (timers[name] as { [promisify.custom]?: unknown })[promisify.custom];
  wrapMethod(timers, name, (_, proceed, args: unknown[]) => {
    const callback = args[0] as AnyFunction;
    const delay = typeof args[1] === 'number' && args[1] >= 1 ? args[1] : 1;
    let since = elapsed;
    if (typeof callback !== 'function') return proceed();
    args[0] = function (this: NodeJS.Timeout, ...given: unknown[]): unknown {
      // A timer that keeps nothing alive fires or not as the machine is slow or fast.
      // eslint-disable-next-line whyslice/no-replaceable -- Node does not export the class of its timers
      if (timer.hasRef()) since = elapsed = max(elapsed, since + delay);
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
    const due = elapsed + delay;
    return then(proceed() as Promise<unknown>, (value) => {
      elapsed = max(elapsed, due);
      return value;
    });
  });
  replaceMethod(Object.getPrototypeOf(performance) as typeof performance, 'now', () => read());
  const nanoseconds = (): number => trunc(read() * 1e6);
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
  elapsed = 0;
  if (pins !== undefined) reseed(threadName);
}

/** @startup */
export function pinThread(name: string): void {
  rewind(name);
  pinRealm(globalThis);
  if (pins?.epoch !== undefined) pinClocks();
}
