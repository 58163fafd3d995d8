// Each object that traced code touches has a shadow, which holds the origin of each of its properties.
import {
  charCodeAt,
  create,
  getPrototypeOf,
  isArray,
  isProxy,
  isTypedArray,
  isView,
  SafeWeakMap,
  toText,
} from '../intrinsics.ts';
import { UNWRITTEN, type Origin } from '../trace/format.ts';
import { SHADOW } from './hidden-key.ts';
import type { Members } from './members.ts';
import { View } from './view.ts';

export type Key = string | number | symbol;
export type Slots<T> = Record<Key, T | undefined>;

// Inherits nothing, so that any key is safe, yet stays in V8's fast mode, as `Object.create(null)` does not.
const Table = function () {} as unknown as new <T>() => Slots<T>;
Table.prototype = create(null);
export const newSlots = <T>(): Slots<T> => new Table<T>();

const NO_SLOTS = newSlots<Origin>();

/** Not an array: no index ever reaches it. */
export const NO_LENGTH = -1;

/** An object whose properties live elsewhere: a proxy, or a module's namespace. */
export interface Forwarder {
  originOf(key: Key): Origin;
  /** The object that writes go to, if any. */
  target?: object;
}

export class Shadow {
  properties = new Table<Origin>();
  /** What instrumented code reads by itself: the same slots, or none if there is more to know than they say. */
  quick = this.properties;
  /** The prototype's shadow, if a key that `quick` lacks can be looked for there; else BLANK. */
  above: Shadow;
  /** Element `i` is at `i + offset`, so that `shift` moves nothing. */
  elements: Origin[] | undefined = undefined;
  offset = 0;
  /** An array's length when last seen. */
  length = NO_LENGTH;
  /** A step that may have changed any slot written before it. */
  blur: Origin = 0;
  /** The prototype's shadow, once asked for. */
  parent: Shadow | null | undefined = undefined;
  /** The `delete` that removed each key. */
  deleted: Slots<Origin> | undefined = undefined;
  /** Set if reads and writes need more than the fields above. */
  special = false;
  view: View | undefined = undefined;
  extra: Extra | undefined = undefined;
  /** Whether traced code, or a model, has written to it. */
  written = false;
  /** Its identity in the value log, and whether the log follows its changes. */
  id = 0;
  described = false;
  /** The latest walk that visited it. */
  round = 0;

  constructor(blank: Shadow | undefined) {
    this.above = blank!;
  }
}

/** What few objects need, kept apart so that the others stay small. */
export class Extra {
  forwarder: Forwarder | undefined = undefined;
  members: Members | undefined = undefined;
  /** The origin of state that no property shows, such as a Date's time. */
  state: Origin = 0;
  /** Objects in private fields, which reflection cannot find. */
  privates: Slots<unknown> | undefined = undefined;
  frozen = false;
}

export function extraOf(shadow: Shadow): Extra {
  return (shadow.extra ??= new Extra());
}

/** Stands in for the shadow of a primitive, or of an object that has none yet. */
export const BLANK = new Shadow(undefined);
BLANK.above = BLANK;
BLANK.properties.length = UNWRITTEN;

export const newShadow = (): Shadow => new Shadow(BLANK);

/** From now on, reads of this object's slots go the long way. */
export function leaveFastPath(shadow: Shadow): void {
  shadow.quick = NO_SLOTS;
  shadow.above = BLANK;
}

export function makeSpecial(shadow: Shadow): void {
  shadow.special = true;
  leaveFastPath(shadow);
}

/** Objects that must not be stamped, because V8's fast paths check their shape, or because they refuse. */
const unstamped = new SafeWeakMap<object, Shadow>();
const REGEXP_PROTOTYPE = RegExp.prototype;
const KEY: typeof SHADOW = SHADOW;
type Stamped = { [SHADOW]?: Shadow };

export const findShadow = (object: object): Shadow | undefined => (object as Stamped)[KEY] ?? unstamped.get(object);
export const shadowOf = (object: object): Shadow => (object as Stamped)[KEY] ?? unstamped.get(object) ?? adopt(object);

/** Gives a new object a shadow that was prepared for it. */
export function attach(object: object, shadow: Shadow): void {
  (object as Stamped)[KEY] = shadow;
}

function adopt(object: object): Shadow {
  const shadow = newShadow();
  if (isProxy(object)) {
    shadow.parent = null;
  } else if (isArray(object)) {
    shadow.length = object.length;
  } else if (isView(object)) {
    shadow.view = new View(object, isTypedArray(object));
    makeSpecial(shadow);
  } else if (getPrototypeOf(object) === REGEXP_PROTOTYPE) {
    unstamped.set(object, shadow);
    return shadow;
  }
  try {
    attach(object, shadow);
  } catch {
    unstamped.set(object, shadow); // a proxy, or an object of WebAssembly
  }
  return shadow;
}

export function keepUnstamped(object: object): Shadow {
  if (!unstamped.has(object)) unstamped.set(object, newShadow());
  return unstamped.get(object)!;
}

export function linkParent(object: object, shadow: Shadow): Shadow | null {
  // The whole chain is linked at once, since a shadow does not lead back to its object.
  for (let child = shadow, holder: object | null = object; child.parent === undefined;) {
    holder = getPrototypeOf(holder!);
    child.parent = holder === null ? null : shadowOf(holder);
    if (child.parent === null) break;
    child = child.parent;
  }
  return shadow.parent!;
}

export function isIndex(key: unknown): key is number {
  return typeof key === 'number' && (key | 0) === key && key >= 0;
}

/** Makes `"3"` and `3` one key. */
export function normalKey(key: unknown): Key {
  if (typeof key === 'string') {
    const first = charCodeAt(key, 0);
    return first >= 48 && first <= 57 && isIndex(+key) && toText(+key) === key ? +key : key;
  }
  if (typeof key === 'symbol') return key;
  return isIndex(key) ? key | 0 : normalKey(toText(key));
}

/** The last write of an own slot, without what may have happened since. */
export function slotOf(shadow: Shadow, key: Key): Origin {
  if (typeof key !== 'number') return shadow.properties[key]! | 0;
  return shadow.elements === undefined ? 0 : shadow.elements[key + shadow.offset] | 0;
}
