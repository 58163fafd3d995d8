// A summary is a text that says what matters of an object whose entries do not, such as a URL's address or what a
// promise has settled with. It is written from the object as it is now, and runs none of the program's code.
import { ABSENT, ACCESSOR, memberIterator, ownValue } from '../heap/entries.ts';
import { targetOf } from '../heap/internals.ts';
import { settlementOf } from '../heap/settlement.ts';
import { findShadow } from '../heap/shadow.ts';
import {
  getPrototypeOf,
  hasOwn,
  is,
  isArray,
  isDate,
  isMap,
  isNativeError,
  isObject,
  isPlainArray,
  isPromise,
  isProxy,
  isRegExp,
  isSet,
  isView,
  isWeakCollection,
  keys,
  max,
  peek,
  peekOwn,
  SafeWeakMap,
  startsWith,
  toText,
} from '../intrinsics.ts';
import { labelOf } from './labels.ts';
import { markupOf, nodesOf } from './markup.ts';
import { cut, Parts, quoted, SUMMARY_WIDTH } from './summary-text.ts';
import { WEB_SUMMARIES } from './web-summaries.ts';

/** How the objects of one kind are summarised. */
export interface Summariser {
  write(object: object, room: number, depth: number): string | undefined;
  /** How many summaries it has been asked for, which the value log limits. */
  uses: number;
  /** A class of the program's may have the name that it was chosen by, so it counts once it has understood an object. */
  isProven: boolean;
}

const summariser = (write: Summariser['write']): Summariser => ({ write, uses: 0, isProven: false });

const DEEPEST = 3;
/** Proxies of proxies, and promises that were resolved with promises, are followed this far. */
const LONGEST_CHAIN = 16;
const OBJECT_PROTOTYPE = Object.prototype;
const ARRAY_PROTOTYPE = Array.prototype;

function primitiveText(value: unknown, room: number): string {
  if (value === ACCESSOR || value === ABSENT) return value === ACCESSOR ? '(getter)' : '(absent)';
  if (typeof value === 'string') return quoted(value, max(room, 12));
  return is(value, -0) ? '-0' : `${cut(toText(value), SUMMARY_WIDTH)}${typeof value === 'bigint' ? 'n' : ''}`;
}

function entriesText(object: object, room: number, depth: number): string {
  const parts = new Parts(depth < DEEPEST ? room : 0);
  const inner = (value: unknown): string => textOf(value, parts.left, depth + 1);
  if (isArray(object)) {
    for (let i = 0; i < object.length && parts.hasRoom(); i++) parts.add(inner(ownValue(object, i)));
  } else if (isMap(object) || isSet(object)) {
    const next = memberIterator(object);
    for (let entry = next(); entry !== undefined && parts.hasRoom(); entry = next()) {
      if (parts.withholds(entry[0], entry[1])) continue;
      parts.add(isMap(object) ? `${inner(entry[0])} => ${inner(entry[1])}` : inner(entry[0]));
    }
  } else {
    const names = keys(object);
    for (let i = 0; i < names.length && parts.hasRoom(); i++) {
      const value = ownValue(object, names[i]);
      if (!parts.withholds(names[i], value)) parts.add(`${cut(names[i], 40)}: ${inner(value)}`);
    }
  }
  return parts.close(isArray(object));
}

function textOf(value: unknown, room: number, depth: number): string {
  if (!isObject(value)) return primitiveText(value, room);
  const summary = depth <= DEEPEST ? summariserOf(value)?.write(value, room, depth) : undefined;
  if (summary !== undefined) return summary;
  const label = cut(labelOf(value), 120);
  if (typeof value === 'function' || isProxy(value) || isDate(value) || isRegExp(value)) return label;
  if (isNativeError(value) || isPromise(value) || isView(value) || isWeakCollection(value)) return label;
  const entries = entriesText(value, room, depth);
  // An instance with no properties may still hold much.
  return label === '' ? entries : entries === '{}' && !isMap(value) && !isSet(value) ? label : `${label} ${entries}`;
}

/**
 * The target of an Immer draft is a record that has the original, the draft itself, a changed copy and the function that
 * revokes it, in that order. Their names differ between builds.
 */
function behindDraft(draft: object, target: object): unknown {
  const record = isPlainArray(target) && target.length === 1 ? peekOwn(target, 0) : target;
  const names = isObject(record) && !isProxy(record) && !isArray(record) && !isView(record) ? keys(record) : [];
  for (let i = 1; i + 2 < names.length && i < LONGEST_CHAIN; i++) {
    if (peekOwn(record, names[i]) !== draft || typeof peekOwn(record, names[i + 2]) !== 'function') continue;
    const current = peekOwn(record, names[i + 1]) ?? peekOwn(record, names[i - 1]);
    if (isObject(current)) return current;
  }
  return target;
}

const PROXY = summariser((proxy, room, depth) => {
  let target: unknown = proxy;
  for (let i = 0; i < LONGEST_CHAIN && isObject(target) && isProxy(target); i++) {
    const next = targetOf(target);
    target = isObject(next) ? behindDraft(target, next) : next;
  }
  if (!isObject(target) || isProxy(target)) return target === null ? 'Proxy <revoked>' : 'Proxy';
  // That some DOM objects are proxies is of no interest.
  const text = textOf(target, room, depth);
  return text[0] === '<' || startsWith(text, 'NodeList') ? text : `Proxy ${text}`;
});

let resolutionOf: (promise: object) => unknown;

/** `lookUp` gives what traced code has resolved a promise with. It comes from code that imports the value log. */
export function findResolutionsWith(lookUp: typeof resolutionOf): void {
  resolutionOf = lookUp;
}

/** The string that traced code has resolved a promise with, if it has. */
function resolvedText(promise: object): string | undefined {
  let value: unknown = promise;
  for (let i = 0; i < LONGEST_CHAIN && isObject(value); i++) value = resolutionOf(value);
  return typeof value === 'string' ? value : undefined;
}

const PROMISE = summariser((promise, room, depth) => {
  const settlement = settlementOf(promise);
  if (settlement === undefined) return undefined;
  const { state, object, text } = settlement;
  if (state === 'pending') return 'Promise { <pending> }';
  const known = object === undefined && text === undefined ? resolvedText(promise) : undefined;
  const value = object ?? (known !== undefined && settlement.hasLength(known.length) ? known : undefined);
  const shown = value === undefined ? (text ?? '"…"') : textOf(value, room, depth + 1);
  return `Promise { ${state === 'rejected' ? '<rejected> ' : ''}${shown} }`;
});

const ERROR = summariser((error, room, depth) => {
  const code = peek(error, 'code');
  const parts = new Parts();
  if (code === undefined && !hasOwn(error, 'cause')) return undefined;
  if (code !== undefined) parts.add(`code: ${textOf(code, 40, depth + 1)}`);
  if (hasOwn(error, 'cause')) parts.add(`cause: ${textOf(ownValue(error, 'cause'), room / 2, depth + 1)}`);
  return `${cut(labelOf(error), 120)} ${parts.close()}`;
});

/** Only the calls of `next` that traced code makes are counted, and `yield*` or a package may have made more. */
const ITERATOR = summariser((iterator, room, depth) => {
  const { progress, privates } = findShadow(iterator)!.extra!;
  const parts = new Parts();
  if (progress!.isDone) parts.add('<used up>');
  else if (progress!.taken > 0) parts.add(`<at least ${progress!.taken} taken>`);
  const source = privates?.['[[source]]'];
  if (source !== undefined) parts.add(`of ${textOf(source, room / 2, depth + 1)}`);
  return `${labelOf(iterator)} ${parts.close()}`;
});

const NODE_LIST = summariser((list, room, depth) => {
  const nodes = nodesOf(list);
  return nodes && `NodeList ${entriesText(nodes, room, depth)}`;
});

/** Vue keeps the value of a `ref` behind a getter. */
const REF = summariser((ref, room, depth) =>
  peekOwn(ref, '__v_isRef') === true && hasOwn(ref, '_value')
    ? `Ref { value: ${textOf(ownValue(ref, '_value'), room, depth + 1)} }`
    : undefined,
);

/** A class is known by its name, since looking at the real ones would make Node load them. */
function candidateFor(prototype: object): Summariser | null {
  for (let each: object | null = prototype; each !== null && !isProxy(each); each = getPrototypeOf(each)) {
    const type = peekOwn(each, 'constructor');
    if (typeof type !== 'function' || isProxy(type)) continue;
    const name = peekOwn(each, toStringTag) ?? peekOwn(type, 'name');
    if (name === 'Node' && hasOwn(each, 'nodeType')) return summariser((node) => markupOf(node, labelOf(node)));
    if (name === 'NodeList' || name === 'RefImpl') return name === 'NodeList' ? NODE_LIST : REF;
    const write = WEB_SUMMARIES.get(name);
    if (write === undefined) continue;
    return summariser((object) => {
      const text = write(object, type);
      return text && `${labelOf(object)} ${text}`;
    });
  }
  return null;
}

const { toStringTag } = Symbol;
const candidates = new SafeWeakMap<object, Summariser | null>();

/** Nothing for an object that is shown by its entries. */
export function summariserOf(object: object): Summariser | undefined {
  if (isProxy(object)) return PROXY;
  const prototype = getPrototypeOf(object);
  if (prototype === OBJECT_PROTOTYPE || prototype === ARRAY_PROTOTYPE || prototype === null) return undefined;
  if (typeof object === 'function') return undefined;
  if (isPromise(object)) return PROMISE;
  if (isNativeError(object)) return ERROR;
  if (findShadow(object)?.extra?.progress !== undefined) return ITERATOR;
  let candidate = candidates.get(prototype);
  if (candidate === undefined) candidates.set(prototype, (candidate = candidateFor(prototype)));
  if (candidate === null || hasOwn(object, 'constructor')) return undefined;
  candidate.isProven ||= candidate.write(object, 0, DEEPEST) !== undefined;
  return candidate.isProven ? candidate : undefined;
}

export function summaryOf(object: object, { write }: Summariser): string | undefined {
  try {
    return write(object, SUMMARY_WIDTH, 0);
  } catch {
    return undefined; // a module namespace throws for a binding that is not yet initialised
  }
}
