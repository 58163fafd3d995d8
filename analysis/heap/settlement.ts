// Reads what a promise has settled with, and runs none of the program's code for that.
import { builtinModules } from 'node:module';
import util from 'node:util';
import { indexOf, setPrototypeOf } from '../../support/captured.ts';
import { append, getPrototypeOf, hasOwn, isObject, ownKeys, peek, peekOwn, some } from '../intrinsics.ts';

const { inspect } = util;
const { hasInstance, toStringTag } = Symbol;
/** Under Jest, Node's own code has other built-ins than this file has. */
const NODE_ARRAY = getPrototypeOf(builtinModules) as unknown[];
const NODE_REALM = (NODE_ARRAY.constructor.constructor as FunctionConstructor).prototype === Function.prototype;
const USED_BY_INSPECT = [
  ...['includes', 'push', 'pop'].map((key) => ({ owner: NODE_ARRAY as object, key })),
  ...(NODE_REALM ? [{ owner: RegExp.prototype, key: 'exec' }] : []),
].map(({ owner, key }) => ({ owner, key, original: peekOwn(owner, key) }));

/** Whether `inspect` would meet only built-ins on its way to the promise's value. */
function isSafeToInspect(promise: object): boolean {
  const prototype = getPrototypeOf(promise);
  const type = peekOwn(prototype, 'constructor');
  return (
    peekOwn(prototype, toStringTag) === 'Promise' &&
    peekOwn(type, 'name') === 'Promise' &&
    !hasOwn(type as object, hasInstance) &&
    !some(ownKeys(promise), (key) => typeof key === 'string' || key === toStringTag) &&
    NODE_ARRAY.length === 0 &&
    !some(USED_BY_INSPECT, ({ owner, key, original }) => peek(owner, key) !== original)
  );
}

/** A settled promise has an `object`, or the `text` of a primitive, or a string of which `hasLength` tells. */
export interface Settlement {
  state: 'pending' | 'fulfilled' | 'rejected';
  object: object | undefined;
  text: string | undefined;
  hasLength(length: number): boolean;
}

/**
 * Only `inspect` can look into a promise, but it would go on to run the getters of the value. So its list of the objects
 * that it is inside is replaced by one that takes the value, and says that it has been printed already.
 */
export function settlementOf(promise: object): Settlement | undefined {
  if (!isSafeToInspect(promise)) return undefined;
  const met: unknown[] = [];
  let isInside = false;
  const seen = {
    __proto__: null,
    includes: (object: object): boolean => (isInside ? (append(met, object), true) : !(isInside = true)),
    push(): void {},
    pop(): void {},
  };
  function stylize(this: { seen: unknown } | undefined, text: string): string {
    if (isInside) append(met, text);
    else this!.seen = seen;
    return '';
  }
  // To escape a string it would use a pattern, which the program could tell by `RegExp.$1`.
  const options = { customInspect: false, showProxy: false, showHidden: false, getters: false, maxStringLength: 0 };
  const layout = { colors: false, sorted: false, numericSeparator: false, compact: true, depth: 1, maxArrayLength: 2 };
  // The `null` is there to have `stylize` called first.
  const printed = inspect(setPrototypeOf([null, promise], null), { ...options, ...layout, stylize } as object);
  if (met.length === 0) return undefined;
  const first = met[0];
  return {
    state: first === '<pending>' ? 'pending' : some(met, (each) => each === '<rejected>') ? 'rejected' : 'fulfilled',
    object: isObject(first) ? first : undefined,
    text: typeof first === 'string' && first !== "''" ? first : undefined,
    hasLength: (length) => indexOf(printed, length === 0 ? 'more char' : ` ${length} more char`) >= 0 === length > 0,
  };
}
