// `toString` on an instrumented function gives the text that the user wrote.
import { apply, functionText, getOwnPropertyDescriptor, SafeMap, type AnyFunction } from '../intrinsics.ts';

/** Unlike that of `Reflect`, it throws if it fails. */
const { defineProperty } = Object;
/** For each replacement, the built-in that it stands for. */
const originals = new SafeMap<unknown, AnyFunction>();

/** Puts `replacement` in the place of a method, looking as the method did. */
export function replaceMethod<T extends object, K extends keyof T>(
  owner: T,
  key: K,
  replacement: T[K] & AnyFunction,
): void {
  const original = owner[key] as AnyFunction;
  originals.set(replacement, original);
  const enumerable = getOwnPropertyDescriptor(owner, key)?.enumerable ?? false;
  defineProperty(replacement, 'name', { value: original.name });
  defineProperty(replacement, 'length', { value: original.length });
  defineProperty(owner, key, { value: replacement, enumerable, writable: true, configurable: true });
}

/** Replaces a method with `around`, which gets the call to make as a function. */
export function wrapMethod<T extends object, K extends keyof T>(
  owner: T,
  key: K,
  around: (self: T, proceed: () => unknown, args: Parameters<T[K] & AnyFunction>) => unknown,
): void {
  const original = owner[key] as AnyFunction;
  const replacement = function (this: T, ...args: Parameters<T[K] & AnyFunction>): unknown {
    return around(this, () => apply(original, this, args), args);
  };
  replaceMethod(owner, key, replacement as T[K] & AnyFunction);
}

export function disguiseFunctionText(prototype: object, restore: (callee: AnyFunction, text: string) => string): void {
  const { toString } = {
    toString(this: AnyFunction): string {
      return restore(this, functionText(originals.get(this) ?? this));
    },
  };
  replaceMethod(prototype as { toString(): string }, 'toString', toString);
}
