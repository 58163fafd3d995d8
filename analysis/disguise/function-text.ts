// `toString` on a traced function gives the text that the user wrote.
import { calleeOf } from '../calls/callee.ts';
import { host } from '../host.ts';
import { functionText, SafeMap, type AnyFunction } from '../intrinsics.ts';
import { ARITY_BITS } from '../trace/format.ts';

const texts = new SafeMap<number, string | undefined>();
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

export function disguiseFunctionText(): void {
  const { toString } = {
    toString(this: AnyFunction): string {
      const text = functionText(originals.get(this) ?? this);
      const site = calleeOf(this).tag >> ARITY_BITS;
      if (site === 0) return text;
      if (!texts.has(site)) texts.set(site, host.textOf(site));
      return texts.get(site) ?? text;
    },
  };
  replaceMethod(Function.prototype, 'toString', toString);
}
