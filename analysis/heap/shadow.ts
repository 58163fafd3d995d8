// Each object that traced code touches has a shadow, which holds the origin of each of its properties.
import { UNWRITTEN, type Origin } from '../../trace/format.ts';
import {
  charCodeAt,
  create,
  defineProperty,
  getPrototypeOf,
  isArray,
  isProxy,
  isTypedArray,
  isView,
  ownKeys,
  SafeWeakMap,
  shielded,
  toText,
} from '../intrinsics.ts';
import { SHADOW, SLOTS, STAMPS } from '../natives.ts';
import { stampShadow, stampSlots } from '../stamps.ts';
import type { Members } from './members.ts';
import { View } from './view.ts';

export type Key = string | number | symbol;
export type Slots<T> = Record<Key, T | undefined>;

// Inherits nothing, so that any key is safe, yet stays in V8's fast mode, as `Object.create(null)` does not.
const Table = function () {} as unknown as new <T>() => Slots<T>;
Table.prototype = create(null);
export const newSlots = <T>(): Slots<T> => new Table<T>();

// V8 sizes instances by the first few. With room inside, reading a slot costs one cache miss, not two.
for (let i = 0; i < 8; i++) Object.assign(new Table(), { a: 0, b: 0, c: 0, d: 0 });

/** Adds a slot as `slots.name = 0` would. By `slots[name]`, V8 would make a hash table of more than a dozen. */
export function addSlot(slots: Slots<Origin>, name: string): void {
  if (slots[name] === undefined) defineProperty(slots, name, EMPTY_SLOT);
}
const EMPTY_SLOT = { __proto__: null, value: 0, writable: true, enumerable: true, configurable: true };

/** What instrumented code finds on an object whose slots alone would mislead it. */
export const NO_SLOTS = newSlots<Origin>();

/** Not an array: no index ever reaches it. */
export const NO_LENGTH = -1;

/** An object whose properties live elsewhere: a proxy, a module's namespace, or a node of a DOM. */
export interface Forwarder {
  originOf(key: Key): Origin;
  /** The object that writes go to, if any. */
  target?: object;
  /** The traps of a proxy. */
  handler?: object;
  /** For an object whose setters convert what they are given: what that adds to the origin of a write. */
  converts?(value: unknown): Origin;
  /** Records a write, for an object whose setters are modelled. */
  assign?(key: Key, origin: Origin, value: unknown): void;
  /** What all that it holds depends on, for an object whose properties must not be walked. */
  contents?(): Origin;
}

/** A sequence of origins whose ranges are cheap to join and to move. `OriginTree` is the one there is. */
export interface Sequence {
  readonly size: number;
  at(index: number): Origin;
  set(index: number, origin: Origin): void;
  resize(size: number): void;
  splice(from: number, to: number, count: number, move: Origin): void;
  joinRange(from: number, to: number): Origin;
}

/** One that holds an array's elements. See `ElementTree`. */
export interface ElementSequence extends Sequence {
  renew(length: number): this;
  flatten(change: Origin): Origin[];
}

export class Shadow {
  readonly object: object;
  /** These are also on the object itself, for instrumented code to use directly. Many objects never need more. */
  readonly properties: Slots<Origin>;
  /** The slots that instrumented code may use: those above, NO_SLOTS, or what `hideSlot` leaves of them. */
  quick: Slots<Origin>;
  /** The prototype's shadow, if a key that this one lacks can simply be looked for there. */
  above: Shadow | undefined = undefined;
  /** Element `i` is at `i + offset`, so that `shift` moves nothing. */
  elements: Origin[] | undefined = undefined;
  offset = 0;
  /** An array's length when last seen. */
  length = NO_LENGTH;
  /** A step that may have changed any slot written before it. */
  clobber: Origin = 0;
  /** The prototype's shadow, once asked for. */
  parent: Shadow | null | undefined = undefined;
  /** The `delete` that removed each key. */
  deleted: Slots<Origin> | undefined = undefined;
  /** Set if reads and writes need more than the fields above. */
  special = false;
  view: View | undefined = undefined;
  extra: Extra | undefined = undefined;
  /** See `isWritten`. */
  written = false;
  /** Whether traced code has read it, or it leads to an object that traced code has written. */
  touched = false;
  /** Its identity in the value log, and the epoch of the log that follows its changes, if any. */
  id = 0;
  described = 0;
  /** The latest walk that visited it. */
  round = 0;

  constructor(object: object, properties: Slots<Origin>) {
    this.object = object;
    this.properties = this.quick = properties;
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
  /** The call that has made the object take no new properties, and those that have made single ones read-only. */
  lock: Origin = 0;
  locks: Slots<Origin> | undefined = undefined;
  /** See `countRemoval`. */
  removals = 0;
  /** The origins of `deleted` once more, if there are many, and the index of each key among them. */
  removalTree: { origins: Sequence; indexes: Slots<number> } | undefined = undefined;
  /** An array's elements while its shadow has no list of them, and what searches and moves have cost without it. */
  tree: ElementSequence | undefined = undefined;
  rangeCost = 0;
  /** How many items traced code has taken from an iterator, and whether it has met the end. */
  progress: { taken: number; isDone: boolean } | undefined = undefined;
  /** The step that has last advanced an iterator, and those that did before. */
  advance: { step: Origin; earlier: Origin } | undefined = undefined;
  /** The keys that lead to objects with summaries, which are written again whenever this one is a step's value. */
  summarised: Key[] | undefined = undefined;
}

export function extraOf(shadow: Shadow): Extra {
  return (shadow.extra ??= new Extra());
}

/** Objects that must not be stamped, because V8's fast paths check their shape, or because they refuse. */
const unstamped = new SafeWeakMap<object, Shadow>();
const REGEXP_PROTOTYPE = RegExp.prototype;
const KEY: typeof SHADOW = SHADOW;
type Stamped = { [SHADOW]?: Shadow; [SLOTS]?: Slots<Origin> };

export const findShadow: (object: object) => Shadow | undefined = STAMPS
  ? (object) => (object as Stamped)[KEY] ?? unstamped.get(object)
  : (object) => unstamped.get(object);

export const shadowOf: (object: object) => Shadow = STAMPS
  ? (object) => (object as Stamped)[KEY] ?? unstamped.get(object) ?? adopt(object)
  : (object) => unstamped.get(object) ?? adopt(object);

/** Whether it is no proxy. None is ever stamped, and asking Node takes far longer. */
export const isOrdinary: (object: object) => boolean = STAMPS
  ? (object) => (object as Stamped)[SLOTS] !== undefined || !isProxy(object)
  : (object) => !isProxy(object);

/** The slots that a literal has collected, which its object has before it has a shadow. */
const literalSlots = new SafeWeakMap<object, Slots<Origin>>();

const slotsOf = (object: object): Slots<Origin> | undefined =>
  STAMPS ? (object as Stamped)[SLOTS] : literalSlots.get(object);

/** For an object that a literal has just made. */
export function giveSlots(object: object, slots: Slots<Origin>): void {
  if (STAMPS) stampSlots(object, slots, true);
  else literalSlots.set(object, slots);
}

/** From now on, instrumented code leaves this object's slots to the probes. */
export function leaveFastPath(shadow: Shadow): void {
  const object = shadow.object as Stamped;
  if (STAMPS && object[KEY] !== undefined) object[SLOTS] = NO_SLOTS;
  shadow.quick = NO_SLOTS;
  shadow.above = undefined;
}

/** The same for an object that has got an accessor. What inherits from it can still find its other slots. */
export function hideSlot(shadow: Shadow, key: Key): void {
  const quick: Slots<Origin> = shadow.quick === shadow.properties ? create(shadow.properties) : shadow.quick;
  leaveFastPath(shadow);
  if (quick !== NO_SLOTS) (shadow.quick = quick)[key] = 0;
}

export function makeSpecial(shadow: Shadow): void {
  shadow.special = true;
  leaveFastPath(shadow);
}

/** Whether traced code, or a model, has written to the object. */
export function isWritten(shadow: Shadow): boolean {
  // Instrumented code fills slots without a word.
  const keys = shadow.written ? [] : ownKeys(shadow.properties);
  for (let i = 0; i < keys.length; i++) shadow.written ||= shadow.properties[keys[i]] !== UNWRITTEN;
  return shadow.written;
}

/** Whether a change to the object could concern traced code. Unlike `shadowOf`, it leaves a stranger alone. */
export function matters(object: object): boolean {
  const shadow = findShadow(object);
  return shadow === undefined ? slotsOf(object) !== undefined : shadow.touched || isWritten(shadow);
}

/** `prototype` is missing for a proxy. */
let forwarderFor: (object: object, prototype: object | null | undefined) => Forwarder | undefined = () => undefined;

/** Sets how to recognise the objects that need a forwarder from the start. */
export function findForwardersWith(find: typeof forwarderFor): void {
  forwarderFor = find;
}

/** Nothing for a proxy, as asking it would fire a trap. */
const prototypeOf = (object: object): object | null | undefined =>
  isOrdinary(object) ? getPrototypeOf(object) : undefined;

const canStamp = (prototype: object | null | undefined): boolean =>
  STAMPS && prototype !== undefined && prototype !== REGEXP_PROTOTYPE;

/** Gives an object that has no slots yet its slots, if nothing but them is needed to follow writes by name. */
export function beginSlots(object: object): Slots<Origin> | undefined {
  const prototype = prototypeOf(object);
  if (!canStamp(prototype) || unstamped.has(object) || forwarderFor(object, prototype) !== undefined) return undefined;
  const slots = new Table<Origin>();
  stampSlots(object, slots);
  return slots;
}

function adopt(object: object): Shadow {
  const prototype = prototypeOf(object);
  const shadow = attach(object, prototype);
  const forwarder = forwarderFor(object, prototype);
  if (forwarder === undefined) return shadow;
  extraOf(shadow).forwarder = forwarder;
  makeSpecial(shadow);
  return shadow;
}

/** `shadowOf` for an array that a literal has just made, which needs none of its tests. */
export function adoptArray(array: unknown[]): Shadow {
  if (!STAMPS) return shadowOf(array);
  const shadow = new Shadow(array, new Table());
  shadow.length = array.length;
  stampShadow(array, shadow, true);
  stampSlots(array, shadow.properties, true);
  return shadow;
}

function attach(object: object, prototype: object | null | undefined): Shadow {
  const slots = slotsOf(object);
  const shadow = new Shadow(object, slots ?? new Table());
  if (!canStamp(prototype) || !stamp(object, shadow, slots !== undefined)) {
    unstamped.set(object, shadow);
    if (prototype === undefined) return ((shadow.parent = null), shadow);
  }
  if (isArray(object)) shadow.length = object.length;
  else if (isView(object)) {
    shadow.view = new View(object, isTypedArray(object));
    makeSpecial(shadow);
  }
  return shadow;
}

function stamp(object: object, shadow: Shadow, hasSlots: boolean): boolean {
  try {
    stampShadow(object, shadow);
    if (!hasSlots) stampSlots(object, shadow.properties);
    return true;
  } catch {
    return false; // an object of WebAssembly
  }
}

export function keepUnstamped(object: object): Shadow {
  if (!unstamped.has(object)) unstamped.set(object, new Shadow(object, new Table()));
  return unstamped.get(object)!;
}

export function linkParent(shadow: Shadow): Shadow | null {
  const prototype = getPrototypeOf(shadow.object);
  return (shadow.parent = prototype === null ? null : shadowOf(prototype));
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
  if (shadow.elements === undefined) return shadow.extra?.tree?.at(key) ?? 0;
  return shielded(shadow.elements)[key + shadow.offset] | 0;
}
