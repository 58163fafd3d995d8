// `toString` on an instrumented function gives the text that the user wrote.
import { apply, functionText, SafeMap, type AnyFunction } from '../intrinsics.ts';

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
  Object.defineProperty(replacement, 'name', { value: original.name });
  Object.defineProperty(replacement, 'length', { value: original.length });
  const enumerable = Object.getOwnPropertyDescriptor(owner, key)?.enumerable ?? false;
  Object.defineProperty(owner, key, { value: replacement, enumerable, writable: true, configurable: true });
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
