import { construct, SafeProxy, SafeWeakMap, type AnyFunction } from '../intrinsics.ts';

const CONSTRUCT_NOTHING = { __proto__: null, construct: () => CONSTRUCT_NOTHING };
const constructible = new SafeWeakMap<object, true>();

export function isConstructor(value: unknown): value is AnyFunction {
  if (typeof value !== 'function') return false;
  if (constructible.has(value)) return true;
  try {
    construct(new SafeProxy(value, CONSTRUCT_NOTHING), []);
  } catch {
    return false;
  }
  constructible.set(value, true);
  return true;
}
