// Node's own `Headers`, `FormData`, `Request` and `Response`, once it has loaded them.
import {
  functionText,
  getPrototypeOf,
  indexOf,
  invoke,
  isObject,
  isProxy,
  peek,
  peekOwn,
  safeDescriptor,
  SafeMap,
  type AnyFunction,
} from '../intrinsics.ts';
import { platform } from '../platform/platform.ts';

export type WebClass = 'Headers' | 'FormData' | 'Request' | 'Response';

const { toStringTag } = Symbol;
const classes = new SafeMap<WebClass, AnyFunction>();

/** The program may have put a polyfill in its place, whose getters are not to be run. */
const isNodes = (type: unknown): type is AnyFunction =>
  typeof type === 'function' && !isProxy(type) && indexOf(functionText(type), 'webidl.') >= 0;

/** Gives the class the first time that it is found: that of `instance`, or else the global one. */
export function findClass(name: WebClass, instance?: unknown): AnyFunction | undefined {
  if (classes.has(name)) return undefined;
  const type = isObject(instance) ? peek(instance, 'constructor') : (platform!.global as Record<string, unknown>)[name];
  if (!isNodes(type) || peekOwn(type.prototype, toStringTag) !== name) return undefined;
  classes.set(name, type);
  return type;
}

/** Reads a property with Node's getter, which a subclass cannot override. */
export function readWeb(name: WebClass, object: object, key: string): unknown {
  const getter = safeDescriptor(classes.get(name)!.prototype as object, key)?.get;
  return getter === undefined ? undefined : invoke(getter, object);
}

/** Not of a subclass. */
export const isInstance = (name: WebClass, value: unknown): value is object =>
  classes.has(name) && isObject(value) && !isProxy(value) && getPrototypeOf(value) === classes.get(name)!.prototype;
