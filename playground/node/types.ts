// `util.types`. The tracer asks these about the program's objects, so none of them may run a getter or a trap.
import { uncurry } from '../../support/captured.ts';

const { getOwnPropertyDescriptor, getPrototypeOf } = Reflect;
const { isView } = ArrayBuffer;

/** The language has no test for a proxy, so program/proxies.ts notes each as it is made. */
const targets = new WeakMap<object, object>();
export const noteProxy = targets.set.bind(targets);
export const targetOfProxy = targets.get.bind(targets);
export const isProxy = targets.has.bind(targets) as (value: unknown) => boolean;

const getterOf = (owner: object, key: PropertyKey): (() => unknown) => getOwnPropertyDescriptor(owner, key)!.get!;

function inherits(value: unknown, prototype: object): boolean {
  for (let each = value; typeof each === 'object' && each !== null && !isProxy(each);)
    if ((each = getPrototypeOf(each)) === prototype) return true;
  return false;
}

/** `method` throws for any other object. A throw is slow, so most objects are ruled out before. */
function branded(prototype: object, method: (key: never) => unknown): (value: unknown) => boolean {
  const call = uncurry(method) as (value: unknown) => unknown;
  return (value) => {
    try {
      return inherits(value, prototype) && (call(value), true);
    } catch {
      return false;
    }
  };
}

const nameOfTypedArray = uncurry(getterOf(getPrototypeOf(Uint8Array.prototype)!, Symbol.toStringTag));
const [PROMISE, ERROR] = [Promise.prototype, Error.prototype];

export const isMap = branded(Map.prototype, Map.prototype.has);
export const isSet = branded(Set.prototype, Set.prototype.has);
export const isWeakMap = branded(WeakMap.prototype, WeakMap.prototype.has);
export const isWeakSet = branded(WeakSet.prototype, WeakSet.prototype.has);
export const isDate = branded(Date.prototype, Date.prototype.getTime);
export const isRegExp = branded(RegExp.prototype, getterOf(RegExp.prototype, 'source'));
export const isAnyArrayBuffer = branded(ArrayBuffer.prototype, getterOf(ArrayBuffer.prototype, 'byteLength'));
export const isNumberObject = branded(Number.prototype, Number.prototype.valueOf);
export const isStringObject = branded(String.prototype, String.prototype.valueOf);
export const isBooleanObject = branded(Boolean.prototype, Boolean.prototype.valueOf);
export const isBigIntObject = branded(BigInt.prototype, BigInt.prototype.valueOf);
export const isSymbolObject = branded(Symbol.prototype, Symbol.prototype.valueOf);
export const isBoxedPrimitive = (value: unknown): boolean =>
  isNumberObject(value) ||
  isStringObject(value) ||
  isBooleanObject(value) ||
  isBigIntObject(value) ||
  isSymbolObject(value);
export const isPromise = (value: unknown): boolean => inherits(value, PROMISE);
export const isNativeError = (value: unknown): boolean => inherits(value, ERROR);
export const isArrayBufferView = isView;
export const isTypedArray = (value: unknown): boolean => nameOfTypedArray(value) !== undefined;
export const isFloat32Array = (value: unknown): boolean => nameOfTypedArray(value) === 'Float32Array';
export const isFloat64Array = (value: unknown): boolean => nameOfTypedArray(value) === 'Float64Array';
export const isSharedArrayBuffer = (): boolean => false;
