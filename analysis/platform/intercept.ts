// Node calls some of the program's methods by name, such as a stream's `_write`. To pass them the origins of their
// arguments, another function stands in the method's place while Node is about to read it, and no longer.
import { isSpy } from '../calls/boundaries.ts';
import { calleeOf } from '../calls/callee.ts';
import {
  defineProperty,
  hasOwn,
  isObject,
  isProxy,
  peek,
  peekOwn,
  safeDescriptor,
  SafeWeakMap,
  type AnyFunction,
} from '../intrinsics.ts';

const { deleteProperty } = Reflect;

export type Around = (method: AnyFunction, self: unknown, args: unknown[]) => unknown;
/** Puts the method back. */
export type Release = () => void;

const NOTHING_TO_RELEASE: Release = () => {};
const standIns = new SafeWeakMap<object, true>();

/** Whether a call of it can be followed: it is traced, bound, a spy, or has a model. */
export function isFollowed(value: unknown): value is AnyFunction {
  if (typeof value !== 'function') return false;
  const { tag, model } = calleeOf(value as AnyFunction);
  return tag !== 0 || model !== undefined || isSpy(value) || isProxy(value);
}

/** Gives a function that the program may get to see the name and the length of the one that it stands for. */
export function resemble(standIn: AnyFunction, original: AnyFunction): void {
  defineProperty(standIn, 'name', { __proto__: null, value: peekOwn(original, 'name') } as PropertyDescriptor);
  defineProperty(standIn, 'length', { __proto__: null, value: peekOwn(original, 'length') } as PropertyDescriptor);
}

/** The method is put back before `around` runs. It is left alone unless `isFollowed` holds for it. */
export function intercept(object: unknown, name: string, around: Around): Release {
  const method = peek(object, name);
  if (!isObject(object) || !isObject(method) || standIns.has(method) || !isFollowed(method)) return NOTHING_TO_RELEASE;
  const isOwn = hasOwn(object, name);
  if (isOwn && !safeDescriptor(object, name)!.writable) return NOTHING_TO_RELEASE;
  const put = (value: unknown): boolean =>
    defineProperty(object, name, { __proto__: null, value } as PropertyDescriptor);
  const release = (): void => {
    if (peekOwn(object, name) !== standIn) return;
    if (isOwn) put(method);
    else deleteProperty(object, name);
  };
  function standIn(this: unknown, ...args: unknown[]): unknown {
    release();
    return around(method as AnyFunction, this, args);
  }
  standIns.set(standIn, true);
  const hidden = { __proto__: null, value: standIn, writable: true, configurable: true };
  if (isOwn) put(standIn);
  else defineProperty(object, name, hidden);
  return release;
}
