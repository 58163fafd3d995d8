// Built-ins as they were before the program could replace them. These need nothing of Node's, so that helpers which
// run both inside the program and in the page can use them. analysis/intrinsics.ts adds the rest.
const { call } = Function.prototype;

/**
 * Turns a method into a function of its receiver and arguments. Such a call adds no stack frame.
 * @startup
 */
export function uncurry<T, A extends unknown[], R>(method: (this: T, ...args: A) => R): (self: T, ...args: A) => R {
  return call.bind(method) as (self: T, ...args: A) => R;
}

/** @startup */
export function getterOf<R>(owner: object, key: PropertyKey): (self: object) => R {
  return uncurry(Object.getOwnPropertyDescriptor(owner, key)!.get!);
}

export const { setPrototypeOf } = Object;
export const charCodeAt = uncurry(String.prototype.charCodeAt);
export const sliceText = uncurry(String.prototype.slice);
export const indexOf = uncurry(String.prototype.indexOf);
export const lastIndexOf = uncurry(String.prototype.lastIndexOf);
export const startsWith = uncurry(String.prototype.startsWith);
export const lowerCase = uncurry(String.prototype.toLowerCase);
export const exec = uncurry(RegExp.prototype.exec);

/** `test` would look up the pattern's `exec`. */
export const matches = (pattern: RegExp, text: string): boolean => exec(pattern, text) !== null;
