// Object and array literals collect origins as they are evaluated, and the finished object takes them.
import type { Origin, StepId } from '../../trace/format.ts';
import { arraysIterateAsBuilt, refuse, type Cursor } from '../calls/cursor.ts';
import { adoptArray, giveSlots, newSlots, normalKey, shadowOf } from '../heap/shadow.ts';
import { reparent, setSlot } from '../heap/slots.ts';
import { append, create, defineProperty, iteratorKey, ownKeys, propertyIsEnumerable } from '../intrinsics.ts';
import { bare1, derive } from '../record/steps.ts';
import { lastRead, readTraced } from './access.ts';

const toObject = Object;

export { newSlots, reparent };

/** For a literal with more than plain names: an object that collects the origins until the literal is made. */
export const draft = (): object => ({});

export function put(collector: object, key: unknown, origin: Origin): void {
  setSlot(shadowOf(collector), normalKey(key), origin, undefined);
}

export function madeObject<T extends object>(object: T, collector: object): T {
  const { properties, elements, deleted } = shadowOf(collector);
  giveSlots(object, properties);
  if (elements === undefined && deleted === undefined) return object;
  const shadow = shadowOf(object);
  shadow.elements = elements;
  shadow.deleted = deleted;
  shadow.written = true;
  return object;
}

/** `extent` is what its length depends on. */
export function madeArray<T>(array: T[], origins: Origin[], extent: Origin): T[] {
  const shadow = adoptArray(array);
  shadow.elements = origins;
  shadow.written = true;
  if (extent !== 0) shadow.properties.length = extent;
  return array;
}

/** A compiler for an old target spreads only arrays, so the items go into one wherever the program cannot tell. */
export function spread(cursor: Cursor, origins: Origin[]): object {
  const items: unknown[] = [];
  cursor.sink = origins;
  while (!cursor.next().done) append(items, cursor.value);
  return each(items);
}

/** The rest of an array pattern. */
export function drain(cursor: Cursor): unknown[] {
  const items: unknown[] = [];
  const origins = (cursor.sink = []);
  while (!cursor.done && !cursor.next().done) {
    defineProperty(items, items.length, { value: cursor.value, writable: true, enumerable: true, configurable: true });
  }
  return madeArray(items, origins, cursor.more);
}

function isAmong(key: PropertyKey, keys: unknown[]): boolean {
  for (let i = 0; i < keys.length; i++) if (normalKey(keys[i]) === normalKey(key)) return true;
  return false;
}

/** Reads what `...source` would, in the same order, into an object that the engine can spread unobserved. */
export function copy(collector: object, step: StepId, source: unknown, excluded: unknown[] = []): object {
  const copied = create(null) as Record<PropertyKey, unknown>;
  if (source === undefined || source === null) return copied;
  const object = toObject(source) as object;
  const keys = ownKeys(object);
  for (let i = 0; i < keys.length; i++) {
    if (isAmong(keys[i], excluded) || !propertyIsEnumerable(object, keys[i])) continue;
    copied[keys[i]] = readTraced(step, object, keys[i]);
    put(collector, keys[i], lastRead.origin);
  }
  // A key that the copy lacks may be missing because it was deleted from the source.
  const { deleted } = shadowOf(object);
  const gone = deleted === undefined ? [] : ownKeys(deleted);
  for (let i = 0; i < gone.length; i++) {
    (shadowOf(collector).deleted ??= newSlots())[gone[i]] = derive(step, deleted![gone[i]]!);
  }
  return copied;
}

/** The rest of an object pattern. */
export function copyRest(step: StepId, source: unknown, excluded: unknown[]): object {
  const collector = draft();
  return madeObject({ ...copy(collector, step, source, excluded) }, collector);
}

/** An object pattern has met `null` or `undefined`. */
export function refusePattern(header: number, control: Origin, source: unknown, origin: Origin): never {
  return refuse(header, bare1(header, control, origin), source);
}

/** Lets the engine spread a list without the array iterator, which the program may have replaced. */
export function each(list: unknown[]): object {
  if (arraysIterateAsBuilt()) return list;
  let index = 0;
  const iterator = {
    [iteratorKey]: (): object => iterator,
    next: () => ({ done: index >= list.length, value: list[index++] }),
  };
  return iterator;
}

/** As a tag, gives the strings of a tagged template, with their identity kept. */
export const strings = (parts: TemplateStringsArray): TemplateStringsArray => parts;

/** Passing a function through a call keeps the engine from naming it after a temporary. */
export const same = <T>(value: T): T => value;
