// Makes the worker look like a small Node: it gets the globals and modules that are offered, and loses all else.
import assert from 'node:assert';
import { readClock } from '../../runners/child/pins.ts';
import util from '../node/util.ts';
import { console } from './console.ts';
import { exit } from './ending.ts';
import { nextTick, timers } from './loop.ts';
import { builtIns, process } from './process.ts';
import { test } from './tests.ts';

/** The loop could not wait for the browser's other work, such as a `fetch`, and would end the program before it. */
const KEPT = `
  globalThis undefined NaN Infinity eval isFinite isNaN parseFloat parseInt escape unescape decodeURI decodeURIComponent
  encodeURI encodeURIComponent Object Function Boolean Symbol Number BigInt Math Date String RegExp Array Map Set WeakMap
  WeakSet WeakRef ArrayBuffer DataView JSON Promise Reflect Proxy Intl Iterator DisposableStack AsyncDisposableStack
  Temporal URL URLSearchParams TextEncoder TextDecoder AbortController AbortSignal DOMException process Buffer global`.split(
  /\s+/,
);
const KEPT_FAMILIES =
  /^(?:(?:Aggregate|Eval|Range|Reference|Suppressed|Syntax|Type|URI)?Error|\w+\d(?:Clamped)?Array)$/;

const nanoseconds = (): number => Math.trunc(readClock() * 1e6);

function hrtime([seconds, rest] = [0, 0]): number[] {
  const passed = nanoseconds() - seconds * 1e9 - rest;
  return [Math.trunc(passed / 1e9), passed % 1e9];
}

class Performance {
  now(): number {
    return readClock();
  }
}

/** A worker only inherits these four, while the tracer looks for its models' functions on the global object itself. */
const inherited = { atob, btoa, queueMicrotask, structuredClone };
const offered = { ...timers, ...inherited, console, performance: new Performance() };

export function offerGlobals(): void {
  for (const [name, value] of Object.entries(offered))
    Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
  Object.assign(process, { exit, nextTick, hrtime: Object.assign(hrtime, { bigint: () => BigInt(nanoseconds()) }) });
  Object.assign(builtIns, { assert, 'assert/strict': assert.strict, util, timers, console, test });
}

export function hideBrowser(): void {
  Reflect.deleteProperty(AbortSignal, 'timeout');
  for (let holder: object = globalThis; holder !== Object.prototype; holder = Object.getPrototypeOf(holder)) {
    for (const name of Object.getOwnPropertyNames(holder)) {
      const isKept = KEPT.includes(name) || KEPT_FAMILIES.test(name) || (holder === globalThis && name in offered);
      // An `AbortSignal` shares the last of these prototypes.
      if (!isKept && holder !== Object.getPrototypeOf(AbortSignal.prototype)) Reflect.deleteProperty(holder, name);
    }
  }
}
