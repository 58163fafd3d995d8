// Reads and writes the origins of properties, following the language's rules for prototypes, lengths and `delete`.
import { EntryKind, presenceOf, UNWRITTEN, type Origin } from '../../trace/format.ts';
import {
  getPrototypeOf,
  hasOwn,
  isObject,
  isProxy,
  noteDefinition,
  peekOwn,
  safeDescriptor,
  shielded,
} from '../intrinsics.ts';
import { governed, join, joinAll } from '../record/steps.ts';
import { logChange, logClobber, logRewrite, logShift, values } from '../record/values.ts';
import { ABSENT, ACCESSOR, ownValue } from './entries.ts';
import { lockOn } from './locks.ts';
import { countRemoval, foldDeleted, FOLDED, setDeleted } from './removals.ts';
import {
  addSlot,
  isOrdinary,
  keepUnstamped,
  leaveFastPath,
  linkParent,
  NO_LENGTH,
  shadowOf,
  slotOf,
  type Key,
  type Shadow,
} from './shadow.ts';

const OBJECT_PROTOTYPE = Object.prototype;
const STRING_SHADOW = keepUnstamped(String.prototype);
const NUMBER_SHADOW = keepUnstamped(Number.prototype);

/** Adds to an own slot's origin whatever may have changed it since. */
export function clobbered(shadow: Shadow, origin: Origin): Origin {
  return shadow.clobber > (origin < 0 ? -origin : origin) ? join(origin, shadow.clobber) : origin;
}

function ownOrigin(shadow: Shadow, key: Key): Origin {
  const { view } = shadow;
  if (view !== undefined && typeof key === 'number') {
    const first = key * view.width;
    const origin = view.originAt(first);
    for (let byte = first + 1; byte < first + view.width; byte++) {
      if (view.originAt(byte) !== origin) return joinAll(view.origins(first, first + view.width));
    }
    return origin;
  }
  return shadow.extra?.forwarder?.originOf(key) ?? slotOf(shadow, key);
}

/** The origin of `object[key]`: its last write, on the object or a prototype, and each `delete` on the way there. */
export function originOf(object: unknown, key: Key): Origin {
  if (isObject(object)) return lookUp(shadowOf(object), key);
  if (typeof key === 'number' || key === 'length') return 0;
  if (typeof object === 'string') return slotOf(STRING_SHADOW, key);
  return typeof object === 'number' ? slotOf(NUMBER_SHADOW, key) : 0;
}

/** Like `originOf`, for a site that reads by name. It prepares the shadows, so that next time the site needs no help. */
export function originByName(object: unknown, name: string): Origin {
  if (!isObject(object)) return STRING_SHADOW.written || NUMBER_SHADOW.written ? originOf(object, name) : 0;
  const shadow = shadowOf(object);
  const origin = lookUp(shadow, name);
  if (shadow.quick !== shadow.properties || shadow.deleted !== undefined) return origin;
  if (origin === 0 && name === 'length' && shadow.length !== NO_LENGTH) shadow.properties.length = UNWRITTEN;
  if (!shadow.parent) return origin;
  shadow.above = shadow.parent;
  if (origin !== 0) return origin;
  const prototype = getPrototypeOf(object);
  const holder = safeDescriptor(object, name) === undefined ? prototype : object;
  const isPeekable = holder === OBJECT_PROTOTYPE || (holder !== null && isOrdinary(holder));
  const value = isPeekable ? ownValue(holder, name) : ABSENT;
  if (value === ABSENT || value === ACCESSOR) return origin;
  const { properties } = shadowOf(holder!);
  addSlot(properties, name);
  properties[name] = UNWRITTEN;
  return origin;
}

export function lookUp(own: Shadow, key: Key): Origin {
  let passed = 0;
  own.touched = true;
  for (let shadow: Shadow | null = own; shadow !== null;) {
    const origin = shadow.special ? ownOrigin(shadow, key) : slotOf(shadow, key);
    if (origin !== 0) return passed === 0 && shadow.clobber === 0 ? origin : join(passed, clobbered(shadow, origin));
    if (shadow.deleted !== undefined) passed = join(passed, shadow.deleted[key] ?? shadow.deleted[FOLDED]!);
    if (shadow.clobber !== 0) passed = join(passed, shadow.clobber);
    if (shadow.length !== NO_LENGTH && (typeof key === 'number' || key === 'length')) {
      // That there is no such element is a fact about the length.
      return typeof key === 'number' && key >= shadow.length ? join(passed, slotOf(shadow, 'length')) : passed;
    }
    shadow = shadow.parent === undefined ? linkParent(shadow) : shadow.parent;
  }
  return passed;
}

/** The origin of `super[key]`, where the method's home is not known: the second holder of the key, counting from `this`. */
export function originAbove(receiver: unknown, key: Key): Origin {
  let found = 0;
  for (let holder = receiver; isObject(holder) && !isProxy(holder); holder = getPrototypeOf(holder)) {
    if (holder !== receiver && hasOwn(holder, key)) found = join(found, slotOf(shadowOf(holder), key));
  }
  return found;
}

export function setElement(shadow: Shadow, index: number, origin: Origin): void {
  if (shadow.extra?.tree !== undefined) shadow.extra.tree.set(index, origin);
  else shielded((shadow.elements ??= []))[index + shadow.offset] = origin;
  shadow.written = true;
}

/** Forgets the elements from `length` on. */
export function cutElements({ elements, offset, extra }: Shadow, length: number): void {
  if (elements !== undefined && elements.length > length + offset) elements.length = length + offset;
  if (extra?.tree !== undefined && extra.tree.size > length) extra.tree.resize(length);
}

export function setLength(shadow: Shadow, length: number, origin: Origin): void {
  shadow.length = length;
  shadow.properties.length = origin;
  shadow.written = true;
  if (values.recording) logChange(shadow, 'length', length, origin, EntryKind.Hidden);
}

/** Sets the origin of an own slot, with none of the side effects of an assignment. */
export function setSlot(shadow: Shadow, key: Key, origin: Origin, value: unknown): void {
  if (typeof key === 'number') setElement(shadow, key, origin);
  else shadow.properties[key] = origin;
  shadow.written = true;
  if (values.recording) logChange(shadow, key, value, origin, EntryKind.Property);
}

function truncate(array: unknown[], shadow: Shadow, origin: Origin): void {
  const { length } = array;
  const before = shadow.length;
  cutElements(shadow, length);
  setLength(shadow, length, origin);
  // To describe it anew costs little only if few elements are left.
  if (before > 2 * length) logRewrite(array);
  else if (before > length) logShift(shadow, before - length, length);
}

/** If a lock has kept a change from happening, records that the property is as it is because of that lock. */
export function blameLock(shadow: Shadow, key: Key, change: 'write' | 'delete'): boolean {
  const lock = lockOn(shadow, key, change);
  if (lock === 0) return false;
  // The lock is a control dependence, since the value itself does not come from it.
  const kept = governed(lock);
  if (hasOwn(shadow.object, key)) setSlot(shadow, key, join(kept, slotOf(shadow, key)), peekOwn(shadow.object, key));
  else setDeleted(shadow, key, join(kept, shadow.deleted?.[key] ?? 0));
  return true;
}

/** Tells whether there was more to the write than to an ordinary one. */
function assignSpecial(object: object, shadow: Shadow, key: Key, origin: Origin, value: unknown): boolean {
  const { view, extra } = shadow;
  if (view !== undefined && typeof key === 'number') {
    if (key >= view.length) return true;
    view.write(key * view.width, (key + 1) * view.width, origin);
    shadow.written = true;
    if (values.recording) logChange(shadow, key, (object as number[])[key], origin, EntryKind.Property);
  } else if (extra?.forwarder?.assign !== undefined) {
    extra.forwarder.assign(key, origin, value);
  } else if (extra?.forwarder?.target !== undefined) {
    assign(extra.forwarder.target, key, origin, value);
  } else if (extra?.forwarder?.converts !== undefined) {
    setSlot(shadow, key, join(origin, extra.forwarder.converts(value)), value);
  } else return blameLock(shadow, key, 'write');
  return true;
}

/** Records that `object[key] = value` has happened. */
export function assign(object: object, key: Key, origin: Origin, value: unknown): void {
  const shadow = shadowOf(object);
  if (shadow.special && assignSpecial(object, shadow, key, origin, value)) return;
  if (typeof key === 'number') {
    noteDefinition(object, key);
    // A shadow made just now already knows the new length, so a first write to the last element counts as growth.
    const grew = shadow.length !== NO_LENGTH && key >= shadow.length - (shadow.written ? 0 : 1);
    setSlot(shadow, key, origin, value);
    if (grew) setLength(shadow, key + 1, presenceOf(origin));
  } else if (key === 'length' && shadow.length !== NO_LENGTH) {
    truncate(object as unknown[], shadow, origin);
  } else if (key === '__proto__' && !isProxy(object) && !hasOwn(object, key)) {
    reparent(object, origin);
  } else {
    setSlot(shadow, key, origin, value);
  }
}

export function remove(object: object, key: Key, origin: Origin): void {
  const shadow = shadowOf(object);
  const target = shadow.extra?.forwarder?.target;
  if (target !== undefined) return remove(target, key, origin);
  // A hole in a tree keeps its origin there, so that it moves along with the elements.
  if (typeof key === 'number') setElement(shadow, key, shadow.extra?.tree === undefined ? 0 : origin);
  else shadow.properties[key] = 0;
  setDeleted(shadow, key, origin);
  shadow.above = undefined;
  shadow.written = true;
  if (values.recording) logChange(shadow, key, ABSENT, origin, EntryKind.Hidden);
  if (!isProxy(object)) countRemoval(shadow, foldDeleted);
}

/** After a change of prototype, inherited reads pass through a link that remembers who made it. */
export function reparent(object: object, origin: Origin): void {
  const shadow = shadowOf(object);
  if (isProxy(object)) return;
  shadow.parent = undefined;
  const link = shadowOf({});
  link.parent = linkParent(shadow);
  link.clobber = origin;
  leaveFastPath(link);
  shadow.above = undefined;
  shadow.parent = link;
}

/** Records that `origin` may have changed anything in an object. It must already depend on any earlier clobber. */
export function clobber(shadow: Shadow, origin: Origin): void {
  // A tree makes its steps late, and a slot that is newer than a clobber is taken to have been written since.
  shadow.extra?.tree?.flatten(origin);
  shadow.clobber = origin;
  leaveFastPath(shadow);
  shadow.written = true;
  logClobber(shadow);
}
