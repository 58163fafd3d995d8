// The building blocks of models.
import type { Origin } from '../../trace/format.ts';
import { Callback } from '../calls/callback.ts';
import { Cursor } from '../calls/cursor.ts';
import { frame, type Invocation, type Model } from '../calls/invocation.ts';
import { attachCell, Cell } from '../calls/promises.ts';
import { contentsOf, WALK_LIMIT } from '../heap/contents.ts';
import { targetOf } from '../heap/internals.ts';
import { findShadow, shadowOf, type Key } from '../heap/shadow.ts';
import { originOf, setSlot } from '../heap/slots.ts';
import {
  append,
  isObject,
  iteratorKey,
  max,
  min,
  peek,
  peekOwn,
  tail,
  trunc,
  type AnyFunction,
} from '../intrinsics.ts';
import { join } from '../record/steps.ts';

/** The models of one object's methods. A key may list several names, with spaces between. */
export type Models = Record<string | symbol, Model>;

export const deepOrigin = (values: ArrayLike<unknown>): Origin => contentsOf(values, WALK_LIMIT).origin;

/** Changes nothing. The result depends on the receiver and on the arguments, with their contents. */
export const pure: Model = (call) => {
  const origin = join(call.originsFrom(0), deepOrigin(call.args));
  return () => call.derive(origin, call.collected);
};

/** Like `pure`, and reads the receiver's contents too. */
export const reads: Model = (call) => {
  const roots = tail(call.args, 0);
  append(roots, call.receiver);
  const origin = join(call.originsFrom(0), contentsOf(roots, Infinity).origin);
  return () => call.derive(origin, call.collected);
};

/** Changes nothing, and never looks inside its arguments. */
export const shallow: Model = (call) => () => call.derive(call.originsFrom(0), call.collected);

/** Gives an own property that a built-in has just written its origin. */
export function mark(object: object, key: Key, origin: Origin): void {
  const shadow = shadowOf(object);
  setSlot(shadow, key, origin, shadow.described !== 0 ? peekOwn(object, key) : undefined);
}

export const isCallable = (value: unknown): value is AnyFunction => typeof value === 'function';

/** An index argument as `slice` reads it; NaN if reading it would run code. */
export function relativeIndex(given: unknown, length: number, otherwise: number): number {
  if (given === undefined) return otherwise;
  if (isObject(given) || typeof given === 'symbol' || typeof given === 'bigint') return NaN;
  const index = trunc(+(given as number)) || 0;
  return index < 0 ? max(length + index, 0) : min(index, length);
}

export interface Recorded {
  values: unknown[];
  origins: Origin[];
  /** What their number depends on. */
  extent: Origin;
}

/** Lets the built-in iterate over an argument through a cursor, which notes each item as it passes. */
export function recordItems(call: Invocation, index: number): Recorded | undefined {
  const source = call.args[index];
  // A list of the DOM is a proxy, whose traps are none of the program's.
  const isOfDom = isObject(source) && findShadow(source)?.extra?.forwarder?.contents !== undefined;
  const method = peek(
    typeof source === 'string' ? STRING_PROTOTYPE : isOfDom ? (targetOf(source) ?? source) : source,
    iteratorKey,
  );
  if (!isCallable(method)) return undefined;
  const recorded: Recorded = { values: [], origins: [], extent: 0 };
  const open = (): object => {
    const cursor = new Cursor(call.derive(call.origin(index)), source, method);
    cursor.sink = recorded.origins;
    const next = (): Cursor => {
      if (cursor.next().done) recorded.extent = cursor.more;
      else append(recorded.values, cursor.value);
      return cursor;
    };
    return { next, return: () => cursor.close() };
  };
  call.replace(index, { [iteratorKey]: open });
  return recorded;
}
const STRING_PROTOTYPE = String.prototype;

/** The origin of one half of a `[key, value]` item. */
export function halfOf(recorded: Recorded, index: number, half: 0 | 1): Origin {
  return join(recorded.origins[index], originOf(recorded.values[index], half));
}

/** Routes a callback of the form `(item, index)`, and returns the lists that its results go to. */
export function mapItems(call: Invocation, index: number, originAt: (item: number) => Origin): Recorded {
  const callback = new Callback(call, index);
  const results: Recorded = { values: [], origins: [], extent: 0 };
  call.replace(index, function (this: unknown, ...args: unknown[]) {
    const value = callback.run(this, args, originAt(results.values.length), call.step);
    append(results.origins, frame.result);
    append(results.values, value);
    return value;
  });
  return results;
}

/** Makes a call's promise settle with a value whose origin `fill` works out, once traced code sees it. */
export function promising(call: Invocation, fill: (value: unknown) => Origin): (promise: unknown) => Origin {
  return (promise) => {
    const cell = new Cell(call.step);
    cell.fill = fill;
    attachCell(promise, cell);
    return call.step;
  };
}

export function repeated(origin: Origin, count: number): Origin[] {
  const origins: Origin[] = [];
  for (let i = 0; i < count; i++) append(origins, origin);
  return origins;
}
