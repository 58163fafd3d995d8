// Tells the objects of a DOM from others, by their prototypes.
import { calleeOf } from '../calls/callee.ts';
import { getPrototypeOf, hasOwn, isObject, isProxy, peekOwn, SafeWeakMap, type AnyFunction } from '../intrinsics.ts';
import { behindProxy } from './libraries.ts';

export type DomClass = 'node' | 'event' | 'storage' | 'form data' | 'window';

/** Node has an `Event` and a `FormData` too, and only those have this method. */
const INSPECT = Symbol.for('nodejs.util.inspect.custom');
const OBJECT_PROTOTYPE = Object.prototype;
const ARRAY_PROTOTYPE = Array.prototype;
const classes = new SafeWeakMap<object, DomClass | null>();

/** A DOM that is traced needs no model. */
export const isUntraced = (callee: unknown): callee is AnyFunction =>
  typeof callee === 'function' && calleeOf(callee as AnyFunction).tag === 0;

function search(prototype: object): DomClass | null {
  for (let each: object | null = prototype; each !== null && !isProxy(each); each = getPrototypeOf(each)) {
    if (hasOwn(each, 'nodeType') && isUntraced(peekOwn(each, 'compareDocumentPosition'))) return 'node';
    if (hasOwn(each, INSPECT)) return null;
    if (isUntraced(peekOwn(each, 'composedPath'))) return 'event';
    const name = peekOwn(peekOwn(each, 'constructor'), 'name');
    if (isUntraced(peekOwn(each, name === 'JSDOM' ? 'serialize' : 'getComputedStyle'))) return 'window';
    if (name === 'Storage' && isUntraced(peekOwn(each, 'getItem'))) return 'storage';
    if (name === 'FormData' && isUntraced(peekOwn(each, 'getAll'))) return 'form data';
  }
  return null;
}

export function classOfPrototype(prototype: unknown): DomClass | null {
  if (prototype === OBJECT_PROTOTYPE || prototype === ARRAY_PROTOTYPE || !isObject(prototype)) return null;
  let found = classes.get(prototype);
  if (found === undefined) classes.set(prototype, (found = search(prototype)));
  return found;
}

export function classOf(object: object): DomClass | null {
  const inner = behindProxy(object);
  if (!isObject(inner) || isProxy(inner)) return null;
  const found = classOfPrototype(getPrototypeOf(inner));
  // The prototype of a subclass is no instance.
  return found === null || hasOwn(inner, 'constructor') ? null : found;
}
