// Lists what an object holds, with origins. Fires no getter and no trap.
import { EntryKind, UNWRITTEN, type Origin } from '../../trace/format.ts';
import {
  getPrototypeOf,
  hasOwn,
  isArray,
  isHiddenStack,
  isMap,
  isProxy,
  isSet,
  min,
  ownKeys,
  peekOwn,
  safeDescriptor,
  uncurry,
} from '../intrinsics.ts';
import { isWritten, normalKey, slotOf, type Shadow } from './shadow.ts';
import type { View } from './view.ts';

/** Stand-ins for a value that is not to be had. */
export const ACCESSOR = Symbol('accessor');
export const ABSENT = Symbol('absent');

export type EntryVisitor = (key: unknown, value: unknown, origin: Origin, kind: EntryKind) => void;

/** Elements of a typed array that are listed with their values. */
const VIEW_ELEMENTS = 16;

const entriesOfMap = uncurry(Map.prototype.entries);
const entriesOfSet = uncurry(Set.prototype.entries);
const nextOfMap = uncurry(getPrototypeOf(new Map().keys())!['next' as never]) as Advance;
const nextOfSet = uncurry(getPrototypeOf(new Set().keys())!['next' as never]) as Advance;
type Advance = (iterator: unknown) => IteratorResult<[unknown, unknown]>;

/** A function that gives a Map's or Set's next `[key, value]` on each call, as a live iterator would. */
export function memberIterator(collection: object): () => [unknown, unknown] | undefined {
  const map = isMap(collection);
  const iterator = map ? entriesOfMap(collection) : entriesOfSet(collection as Set<unknown>);
  return () => (map ? nextOfMap : nextOfSet)(iterator).value;
}

export function ownValue(object: object, key: PropertyKey): unknown {
  const property = safeDescriptor(object, key);
  if (property === undefined) return ABSENT;
  return hasOwn(property, 'value') ? property.value : ACCESSOR;
}

function visitView(object: object, view: View, visit: EntryVisitor): void {
  const { length, width } = view;
  const listed = min(length, VIEW_ELEMENTS);
  for (let i = 0; i < listed; i++) {
    visit(i, (object as number[])[i], view.originAt(i * width), EntryKind.Property);
    const origins = view.origins(i * width, (i + 1) * width);
    for (let j = 1; j < origins.length; j++) visit(`${i}.${j}`, undefined, origins[j], EntryKind.Hidden);
  }
  const rest = view.origins(listed * width, view.byteLength);
  for (let i = 0; i < rest.length; i++) visit(`+${i}`, undefined, rest[i], EntryKind.Hidden);
  visit('length', length, 0, EntryKind.Hidden);
}

/** Tells whether those were all. */
function visitMembers(collection: object, shadow: Shadow, limit: number, visit: EntryVisitor): boolean {
  const next = memberIterator(collection);
  let entry = next();
  for (let left = limit; entry !== undefined && left > 0; entry = next(), left--) {
    visit(entry[0], entry[1], shadow.extra?.members?.get(entry[0])?.value ?? 0, EntryKind.Member);
  }
  return entry === undefined;
}

/** Slots that no enumerable property stands for: private fields, lengths, sizes, deleted keys, inner state. */
function visitHidden(object: object, shadow: Shadow, visit: EntryVisitor): void {
  const { properties, deleted, extra } = shadow;
  const keys = ownKeys(properties);
  for (let i = 0; i < keys.length; i++) {
    const key = keys[i];
    if (
      !properties[key] ||
      properties[key] === UNWRITTEN ||
      safeDescriptor(object, key)?.enumerable ||
      (key === 'length' && isArray(object))
    )
      continue;
    visit(key, extra?.privates?.[key] ?? peekOwn(object, key), properties[key], EntryKind.Hidden);
  }
  const gone = deleted === undefined ? [] : ownKeys(deleted);
  for (let i = 0; i < gone.length; i++) {
    if (!hasOwn(object, gone[i])) visit(normalKey(gone[i]), ABSENT, deleted![gone[i]]!, EntryKind.Hidden);
  }
  if (extra?.state) visit('[[state]]', undefined, extra.state, EntryKind.Hidden);
}

/** Visits about `limit` entries at most. False if it has left some out that no length tells of. */
export function forEachEntry(object: object, shadow: Shadow, limit: number, visit: EntryVisitor): boolean {
  if (shadow.extra?.forwarder?.contents !== undefined) return false;
  if (isProxy(object)) {
    const target = shadow.extra?.forwarder?.target;
    if (target !== undefined) visit('[[target]]', target, 0, EntryKind.Hidden);
    return true;
  }
  if (shadow.view !== undefined) {
    visitView(object, shadow.view, visit);
    return true;
  }
  let isWhole = true;
  if (isArray(object)) {
    for (let i = 0, end = min(object.length, limit); i < end; i++) {
      const value = ownValue(object, i);
      if (value !== ABSENT) visit(i, value, slotOf(shadow, i), EntryKind.Property);
    }
    visit('length', object.length, slotOf(shadow, 'length'), EntryKind.Hidden);
  } else if (typeof object !== 'function') {
    if (isMap(object) || isSet(object)) isWhole = visitMembers(object, shadow, limit, visit);
    const keys = ownKeys(object);
    isWhole &&= keys.length <= limit;
    for (let i = 0, end = min(keys.length, limit); i < end; i++) {
      const property = isHiddenStack(object, keys[i]) ? undefined : safeDescriptor(object, keys[i]);
      if (!property?.enumerable) continue;
      const key = normalKey(keys[i]);
      visit(
        key,
        hasOwn(property, 'value') ? property.value : ACCESSOR,
        shadow.extra?.forwarder?.originOf(key) ?? slotOf(shadow, key),
        EntryKind.Property,
      );
    }
  }
  if (isWritten(shadow)) visitHidden(object, shadow, visit);
  return isWhole;
}
