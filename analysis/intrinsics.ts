// The program may replace any built-in, and must never see the tracer call the replacement. So code that runs
// inside the program uses only what is captured here, and avoids `for-of`, spread and array methods.
// lint/no-replaceable.js checks that.
import { types } from 'node:util';
import { getterOf, indexOf, setPrototypeOf, sliceText, uncurry } from '../support/captured.ts';

export * from '../support/captured.ts';

/* eslint-disable @typescript-eslint/no-explicit-any -- the program's functions take anything */
export type AnyFunction = (this: any, ...args: any[]) => any;
/* eslint-enable */

const { call } = Function.prototype;

export const { apply, construct, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
export const { assign, create, hasOwn, is, isExtensible, keys } = Object;
export const { isArray } = Array;
export const { isView } = ArrayBuffer;
export const { max, min, trunc } = Math;
export const { parse: parseJson } = JSON;
const { stringify } = JSON;
export const { isAnyArrayBuffer, isDate, isMap, isNativeError, isPromise, isProxy, isRegExp, isSet, isTypedArray } =
  types;
const { isWeakMap, isWeakSet } = types;
export const isWeakCollection = (value: unknown): boolean => isWeakMap(value) || isWeakSet(value);
export const iteratorKey: typeof Symbol.iterator = Symbol.iterator;
export const asyncIteratorKey: typeof Symbol.asyncIterator = Symbol.asyncIterator;
export const captureStackTrace = Error.captureStackTrace;
export const toText = String;
export const decodeText = decodeURIComponent;
export const realm = globalThis;
export const realProcess = process;
export const SafeTypeError = TypeError;
export const SafeInt32Array = Int32Array;
export const SafeProxy = Proxy;

export const invoke = call.bind(call) as (callee: unknown, receiver: unknown, ...args: unknown[]) => unknown;
export const bind = uncurry(Function.prototype.bind) as (callee: unknown, ...args: unknown[]) => AnyFunction;
export const functionText = uncurry(Function.prototype.toString) as (callee: unknown) => string;
export const includes = uncurry(Array.prototype.includes) as <T>(list: readonly T[], item: T) => boolean;
export const lengthOf = getterOf<number>(Object.getPrototypeOf(Uint8Array.prototype) as object, 'length');

/** Gives a subclass its own copies of the inherited methods, so that later patches pass it by. */
function detach(subclass: { prototype: object }): void {
  const inherited = getPrototypeOf(subclass.prototype)!;
  for (const key of ownKeys(inherited)) {
    if (key !== 'constructor') defineProperty(subclass.prototype, key, getOwnPropertyDescriptor(inherited, key)!);
  }
}

// In Node 20 an implicit constructor passes its arguments on through the array iterator, so each one is written out.
export class SafeMap<K, V> extends Map<K, V> {
  constructor() {
    super();
  }
}
export class SafeSet<T> extends Set<T> {
  constructor() {
    super();
  }
}
export class SafeWeakMap<K extends WeakKey, V> extends WeakMap<K, V> {
  constructor() {
    super();
  }
}
// eslint-disable-next-line whyslice/no-replaceable -- only its prototype is used
class SafeRegExp extends RegExp {}
[SafeMap, SafeSet, SafeWeakMap, SafeRegExp].forEach(detach);

const replaceMatches = uncurry<RegExp, [string, unknown], string>(RegExp.prototype[Symbol.replace] as never);

/** The built-in method would look up the pattern's `exec` and `flags`, so the pattern gets a prototype of its own. */
export function replace(pattern: RegExp, text: string, by: string | ((...groups: string[]) => string)): string {
  return replaceMatches(setPrototypeOf(pattern, SafeRegExp.prototype) as RegExp, text, by);
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' ? value !== null : typeof value === 'function';
}

/** Whether `value` is an array that can be inspected without firing a trap. */
export function isPlainArray(value: unknown): value is unknown[] {
  return typeof value === 'object' && !isProxy(value) && isArray(value);
}

/** The value of an own data property. Fires no getter and no trap. */
export function peekOwn(object: unknown, key: PropertyKey): unknown {
  if (!isObject(object) || isProxy(object)) return undefined;
  const property = safeDescriptor(object, key);
  return property !== undefined && hasOwn(property, 'value') ? property.value : undefined;
}

/** The value of an own or inherited data property. Fires no getter and no trap. */
export function peek(object: unknown, key: PropertyKey): unknown {
  for (let holder = object; isObject(holder) && !isProxy(holder); holder = getPrototypeOf(holder)) {
    if (safeDescriptor(holder, key) !== undefined) return peekOwn(holder, key);
  }
  return undefined;
}

export function safeDescriptor(object: object, key: PropertyKey): PropertyDescriptor | undefined {
  try {
    return getOwnPropertyDescriptor(object, key);
  } catch {
    return undefined; // a module namespace throws for a binding that is not yet initialised
  }
}

export const propertyIsEnumerable = uncurry(Object.prototype.propertyIsEnumerable);

/** To ask for the descriptor of an error's `stack` would format it, with the program's `Error.prepareStackTrace`. */
export const isHiddenStack = (object: object, key: PropertyKey): boolean =>
  key === 'stack' && isNativeError(object) && !propertyIsEnumerable(object, key);

const ARRAY_PROTOTYPE = Array.prototype;
const OBJECT_PROTOTYPE = Object.prototype;
const objectPrototype = { hasIndexes: false };

/** Told of each key that the program is about to define. */
export function noteDefinition(object: unknown, key: PropertyKey): void {
  if (object === OBJECT_PROTOTYPE && typeof key === 'number') objectPrototype.hasIndexes = true;
}

/**
 * Whether the program has put an index on a prototype of all arrays. A getter or setter there would see each read of a
 * hole, and each write to one, in the tracer's own arrays. `Array.prototype` is an array itself, so its length tells.
 */
export const inheritsIndexes = (): boolean => ARRAY_PROTOTYPE.length !== 0 || objectPrototype.hasIndexes;

/** Makes an array safe to use at any index. It may lose its methods, so it must never reach the program. */
export function shielded<T>(list: T[]): T[] {
  return inheritsIndexes() ? (setPrototypeOf(list, null) as T[]) : list;
}

function defineItem<T>(list: T[], index: number, value: T): void {
  const descriptor = { __proto__: null, value, writable: true, enumerable: true, configurable: true };
  defineProperty(list, index, descriptor);
}

export function store<T>(list: T[], index: number, item: T): void {
  if (inheritsIndexes()) defineItem(list, index, item);
  else list[index] = item;
}

export function append<T>(list: T[], item: T): void {
  if (inheritsIndexes()) defineItem(list, list.length, item);
  else list[list.length] = item;
}

function withoutPrototypes(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const copy = setPrototypeOf(isArray(value) ? [] : {}, null) as Record<string, unknown>;
  const names = keys(value);
  for (let i = 0; i < names.length; i++) copy[names[i]] = withoutPrototypes(value[names[i] as never]);
  return copy;
}

/** For plain data. Some libraries give all arrays or all objects a `toJSON`. */
export const toJson = (value: unknown): string =>
  stringify('toJSON' in ARRAY_PROTOTYPE ? withoutPrototypes(value) : value);

/** The built-in method would ask its separator for a `Symbol.split`. */
export function split(text: string, separator: string): string[] {
  const parts: string[] = [];
  let from = 0;
  for (let at; (at = indexOf(text, separator, from)) >= 0; from = at + separator.length)
    append(parts, sliceText(text, from, at));
  append(parts, sliceText(text, from));
  return parts;
}

export function tail<T>(list: ArrayLike<T>, from: number): T[] {
  const rest: T[] = [];
  for (let i = from; i < list.length; i++) append(rest, list[i]);
  return rest;
}

export function some<T>(list: readonly T[], test: (item: T) => boolean): boolean {
  for (let i = 0; i < list.length; i++) if (test(list[i])) return true;
  return false;
}

export function mapped<T, R>(list: readonly T[], change: (item: T) => R): R[] {
  const results: R[] = [];
  for (let i = 0; i < list.length; i++) append(results, change(list[i]));
  return results;
}
