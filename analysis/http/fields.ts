// Headers and form fields. They are hidden slots of the object that holds them, so they count among its contents.
import { EntryKind, type Origin } from '../../trace/format.ts';
import { shadowOf } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import {
  append,
  getPrototypeOf,
  isObject,
  isPlainArray,
  isProxy,
  keys,
  lowerCase,
  ownKeys,
  peekOwn,
  SafeSet,
  sliceText,
  startsWith,
} from '../intrinsics.ts';
import { deepOrigin } from '../models/common.ts';
import { join, joinAll } from '../record/steps.ts';
import { logChange, values } from '../record/values.ts';

const PREFIX = '[[field]] ';
/** Stands for every field, where it is not known which was written. */
const ANY = '[[fields]]';
const REMOVED = '[[removed]]';

/** Sets a slot that no property shows. */
export function setHidden(holder: object, key: string, origin: Origin): void {
  const shadow = shadowOf(holder);
  shadow.properties[key] = origin;
  shadow.written = true;
  if (values.recording) logChange(shadow, key, undefined, origin, EntryKind.Hidden);
}

/** What a field depends on that was never set. */
export const anyField = (holder: object): Origin => originOf(holder, ANY);

export const fieldOf = (holder: object, name: string): Origin =>
  join(originOf(holder, PREFIX + name), anyField(holder));

export const setField = (holder: object, name: string, origin: Origin): void =>
  setHidden(holder, PREFIX + name, origin);

export const addToField = (holder: object, name: string, origin: Origin): void =>
  setField(holder, name, join(originOf(holder, PREFIX + name), origin));

export const addToAnyField = (holder: object, origin: Origin): void =>
  setHidden(holder, ANY, join(anyField(holder), origin));

export function removeField(holder: object, name: string, origin: Origin): void {
  setField(holder, name, origin);
  setHidden(holder, REMOVED, join(removedFields(holder), origin));
}

export const removedFields = (holder: object): Origin => originOf(holder, REMOVED);

/** Of the fields that were set or removed. */
export function namesOf(holder: object): string[] {
  const slots = ownKeys(shadowOf(holder).properties);
  const names: string[] = [];
  for (let i = 0; i < slots.length; i++) {
    const slot = slots[i];
    if (typeof slot === 'string' && startsWith(slot, PREFIX)) append(names, sliceText(slot, PREFIX.length));
  }
  return names;
}

export function allFields(holder: object): Origin {
  const names = namesOf(holder);
  const origins = [anyField(holder)];
  for (let i = 0; i < names.length; i++) append(origins, originOf(holder, PREFIX + names[i]));
  return joinAll(origins);
}

/** The origin of a value that is turned into text. */
export const wholeOrigin = (value: unknown, origin: Origin): Origin =>
  isObject(value) ? join(origin, deepOrigin([value])) : origin;

/** Takes the name of a header, or nothing if that is not known. */
type HeaderVisitor = (name: string | undefined, origin: Origin) => void;

const headerName = (name: unknown): string | undefined => (typeof name === 'string' ? lowerCase(name) : undefined);

/** A list holds pairs, or else each name is followed by its value. */
function forEachInList(list: unknown[], visit: HeaderVisitor): void {
  const pairAt = (pair: unknown, at: number, reached: Origin): void => {
    const value = wholeOrigin(peekOwn(pair, at + 1), originOf(pair, at + 1));
    visit(headerName(peekOwn(pair, at)), join(reached, join(originOf(pair, at), value)));
  };
  for (let i = 0; i < list.length; i++) {
    const item = peekOwn(list, i);
    if (isObject(item)) pairAt(item, 0, originOf(list, i));
    else pairAt(list, i++, 0);
  }
}

/** Under Jest, a plain object may be of another realm. */
export function isPlainObject(value: object): boolean {
  const prototype = isProxy(value) ? undefined : getPrototypeOf(value);
  return prototype === null || (prototype !== undefined && !isProxy(prototype) && getPrototypeOf(prototype) === null);
}

/** Goes through headers in any of the forms that Node takes them in. */
function forEachHeader(given: unknown, visit: HeaderVisitor): void {
  if (!isObject(given)) return;
  if (isPlainArray(given)) forEachInList(given, visit);
  else if (isPlainObject(given)) {
    const names = keys(given);
    for (let i = 0; i < names.length; i++)
      visit(lowerCase(names[i]), wholeOrigin(peekOwn(given, names[i]), originOf(given, names[i])));
    const removed = keys(shadowOf(given).deleted ?? {});
    for (let i = 0; i < removed.length; i++) visit(lowerCase(removed[i]), originOf(given, removed[i]));
  } else visit(undefined, deepOrigin([given]));
}

/** From another object that holds fields. */
export function copyFields(holder: object, source: object, derive: (origin: Origin) => Origin): void {
  const names = namesOf(source);
  for (let i = 0; i < names.length; i++) setField(holder, names[i], derive(originOf(source, PREFIX + names[i])));
  addToAnyField(holder, derive(anyField(source)));
  setHidden(holder, REMOVED, join(removedFields(holder), removedFields(source)));
}

/** Each header that is given takes the place of the one that the holder had. */
export function copyHeaders(holder: object, given: unknown, derive: (origin: Origin) => Origin): void {
  if (isObject(given) && namesOf(given).length > 0) return copyFields(holder, given, derive);
  const copied = new SafeSet<string>();
  forEachHeader(given, (name, origin) => {
    if (name === undefined) return addToAnyField(holder, derive(origin));
    (copied.has(name) ? addToField : setField)(holder, name, derive(origin));
    copied.add(name);
  });
}
