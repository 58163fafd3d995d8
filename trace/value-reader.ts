// Reads the value log: the value of a step, and what an object held at that moment.
import { getOrInsert } from '../support/maps.ts';
import { countUpTo } from '../support/sorted.ts';
import { EntryKind, FIRST_STEP, ObjectKind, Tag, VALUE_WORDS, WITHHELD, type Origin, type StepId } from './format.ts';
import { Marker, RESTART } from './markers.ts';

export type Value =
  | { type: 'primitive'; value: undefined | null | boolean | number }
  /** `text` may be only the start. A `window` is the part in which an assertion found it to differ. */
  | { type: 'string'; text: string; length: number; window?: { start: number; text: string } }
  | { type: 'bigint' | 'symbol'; text: string }
  | { type: 'accessor' | 'absent' }
  /** `time` is a position in the log. */
  | { type: 'object'; id: number; time: number };

export interface Entry {
  key: Value;
  value: Value;
  origin: Origin;
  kind: EntryKind;
}

export interface ObjectState {
  label: string;
  kind: ObjectKind;
  entries: Entry[];
  /** Steps that may have changed any entry. */
  clobbers: Origin[];
  /** How many properties and members the log has of it, whether or not they were asked for. An array has a length. */
  size: number;
  /** Whether it has more than those. */
  isPartial: boolean;
  /** Whether they may have changed since they were logged. */
  isStale: boolean;
  /** What to show in place of the entries. It is empty if the object has a summary, but none of this moment. */
  summary?: string;
}

/** The keys that an object has ever had, numbered so that its changes can be replayed quickly. */
interface Keys {
  /** For each of the object's records, the number of its key. */
  numbers: Int32Array;
  /** For each number, an index before any shift, or a key as text. */
  names: (number | string)[];
  byName: Map<number | string, number>;
}

/** The keys of an object with more records than this are numbered only once. */
const LONG_HISTORY = 64;
const propertyName = (key: string): string => `${Tag.String} ${key.length} ${key}`;
const isMarker = (name: number | string): name is string => typeof name === 'string' && /^\d+ \d+ \[\[/.test(name);

/** More would not fit among the arguments of one call. */
const MOST_INSERTED = 10_000;

/** Drops `by` items from index `at` on, or if that is negative, puts in as many zeros. */
function shift(items: number[], at: number, by: number): void {
  if (by > 0) items.splice(at, by);
  for (let left = -by; left > 0 && at < items.length; left -= MOST_INSERTED)
    items.splice(at, 0, ...new Array<number>(Math.min(left, MOST_INSERTED)).fill(0));
}

const CONSTANTS = [undefined, null, false, true];

interface Index {
  /** The steps whose values were logged in their order, and the position of each. */
  steps: Int32Array;
  positions: Int32Array;
  /** The others: a call gets its value only after the steps inside it. */
  late: Map<StepId, number>;
  objects: Map<number, number[]>;
  /** For each object, those of its records that describe it afresh. */
  descriptions: Map<number, number[]>;
  /** For each array whose elements have moved otherwise than by `shift`, the position where they first did. */
  firstSplices: Map<number, number>;
  /** The positions after which what was known of objects no longer holds. */
  restarts: number[];
}

const DOUBLE = new Float64Array(1);
const HALVES = new Int32Array(DOUBLE.buffer);

export class ValueLog {
  readonly words: Int32Array;
  readonly text: Uint16Array;
  /** How many records of objects have been gone through so far. */
  replayed = 0;
  #index: Index | undefined;
  /** Where in its `steps` the last search has ended. */
  #found = 0;
  readonly #keys = new Map<number, Keys>();

  constructor(words: Int32Array, text: Uint16Array) {
    this.words = words;
    this.text = text;
  }

  get #indexed(): Index {
    if (this.#index !== undefined) return this.#index;
    const words = this.words;
    const [steps, positions] = [0, 0].map(() => new Int32Array(words.length / VALUE_WORDS));
    const [late, objects] = [new Map<StepId, number>(), new Map<number, number[]>()];
    const descriptions = new Map<number, number[]>();
    const restarts: number[] = [];
    const firstSplices = new Map<number, number>();
    let count = 0;
    for (let at = 0; at + VALUE_WORDS <= words.length; at += VALUE_WORDS) {
      const subject = words[at];
      if (subject === 0 && words[at + 1] === Tag.Absent && words[at + 2] === RESTART) restarts.push(at);
      if (subject <= 0) continue;
      const isSplice = words[at + 1] === Tag.Shift && (words[at + 2] < 0 || words[at + 3] > 0);
      if (isSplice && !firstSplices.has(subject)) firstSplices.set(subject, at);
      if (words[at + 1] === Tag.Describe) getOrInsert(descriptions, subject, () => []).push(at);
      if (words[at + 1] >= Tag.Describe) getOrInsert(objects, subject, () => []).push(at);
      else if (count > 0 && subject <= steps[count - 1]) late.set(subject, at);
      else {
        steps[count] = subject;
        positions[count++] = at;
      }
    }
    return (this.#index = {
      steps: steps.subarray(0, count),
      positions: positions.subarray(0, count),
      late,
      objects,
      descriptions,
      firstSplices,
      restarts,
    });
  }

  #recordOf(step: StepId): number | undefined {
    const { steps, positions, late } = this.#indexed;
    // Past the budget few steps have a value, so a sweep mostly asks between the same two as before.
    const isAsBefore = steps[this.#found] <= step && !(steps[this.#found + 1] <= step);
    const index = isAsBefore ? this.#found : (this.#found = Math.max(countUpTo(steps, step) - 1, 0));
    return late.get(step) ?? (steps[index] === step ? positions[index] : undefined);
  }

  /** Nothing if it was not recorded. */
  valueOf(step: StepId): Value | undefined {
    const at = this.#recordOf(step);
    return at === undefined ? undefined : this.#read(at, at);
  }

  /** The position in the log of the last value up to `step`. */
  timeOf(step: StepId): number {
    const { steps, positions } = this.#indexed;
    return this.#recordOf(step) ?? positions[countUpTo(steps, step) - 1] ?? 0;
  }

  /** An object as it is once a later step is done. What a step changes is logged after its value, and before the next. */
  asOf(value: Value, step: StepId): Value {
    if (value.type !== 'object') return value;
    const { steps, positions } = this.#indexed;
    return { ...value, time: Math.max(value.time, positions[countUpTo(steps, step)] ?? this.words.length) };
  }

  #numberAt(at: number): number {
    HALVES[0] = this.words[at + 2];
    HALVES[1] = this.words[at + 3];
    return DOUBLE[0];
  }

  #textAt(offset: number): string {
    return Reflect.apply(
      String.fromCharCode,
      null,
      this.text.subarray(offset + 1, offset + 1 + this.text[offset]),
    ) as string;
  }

  #read(at: number, time: number): Value {
    const [tag, low, high] = [this.words[at + 1], this.words[at + 2], this.words[at + 3]];
    switch (tag) {
      case Tag.Number:
        return { type: 'primitive', value: this.#numberAt(at) };
      case Tag.String: {
        const value = { type: 'string', text: this.#textAt(low), length: high } as const;
        const [subject, nextTag, offset, start] = this.words.subarray(at + VALUE_WORDS, at + 2 * VALUE_WORDS);
        const hasWindow = subject === 0 && nextTag === Tag.String && start < 0;
        return hasWindow ? { ...value, window: { start: ~start, text: this.#textAt(offset) } } : value;
      }
      case Tag.BigInt:
      case Tag.Symbol:
        return { type: tag === Tag.BigInt ? 'bigint' : 'symbol', text: this.#textAt(low) };
      case Tag.Object:
        return { type: 'object', id: low, time };
      case Tag.Accessor:
      case Tag.Absent:
        return { type: tag === Tag.Accessor ? 'accessor' : 'absent' };
      default:
        return { type: 'primitive', value: CONSTANTS[tag] };
    }
  }

  /** What kind of object it is. Unlike its entries, that takes no replay of its changes. */
  typeOf({ id, time }: Value & { type: 'object' }): Pick<ObjectState, 'label' | 'kind'> {
    const all = this.#indexed.descriptions.get(id) ?? [];
    const at = all[countUpTo(all, time - 1) - 1];
    if (at === undefined) return { label: '', kind: ObjectKind.Opaque };
    return { label: this.#textAt(this.words[at + 2]), kind: this.words[at + 3] as ObjectKind };
  }

  /**
   * Replays an object's changes, from its last description up to `time`. With `most`, its entries are only the first so
   * many properties and members, and an array's length.
   */
  stateOf(object: Value & { type: 'object' }, most = Infinity): ObjectState {
    const { id, time } = object;
    const words = this.words;
    const { objects, restarts, firstSplices } = this.#indexed;
    let events = objects.get(id) ?? [];
    let end = countUpTo(events, time - 1);
    let first = end - 1;
    while (first >= 0 && words[events[first] + 1] !== Tag.Describe) first--;
    this.replayed += end - first;
    const { label, kind } = this.typeOf(object);
    const state: ObjectState = { label, kind, entries: [], clobbers: [], size: 0, isPartial: false, isStale: false };
    if (first < 0) return state;

    const isArray = kind === ObjectKind.Array;
    const spliced =
      isArray && (firstSplices.get(id) ?? time) < time ? this.#spliced(events, first, end, most) : undefined;
    const isExcerpt = spliced !== undefined || (isArray && most < Infinity);
    if (isExcerpt) {
      events = spliced?.events ?? this.#headOf(events, first, end, most);
      [first, end] = [0, events.length];
    }
    const isKept = !isExcerpt && events.length > LONG_HISTORY;
    const { numbers, names, byName } = isKept
      ? getOrInsert(this.#keys, id, () => this.#keysOf(events))
      : this.#keysOf(events, spliced?.indexes);
    // For each key: the position of its last change, and the change that gave it its place in the order.
    const [latest, placed] = [new Int32Array(names.length), new Int32Array(names.length)];
    const isAbsent = (at: number): boolean => words[at + 2 * VALUE_WORDS + 1] === Tag.Absent;
    let shifted = 0;
    for (let i = first + 1; i < end; i++) {
      const at = events[i];
      if (words[at + 1] === Tag.Clobber) state.clobbers.push(words[at + 2]);
      else if (words[at + 1] === Tag.Shift) shifted += words[at + 2];
      else {
        // A key that comes back after its removal goes to the end.
        if (latest[numbers[i]] === 0 || isAbsent(latest[numbers[i]])) placed[numbers[i]] = i;
        latest[numbers[i]] = at;
      }
    }

    const positionOf = (key: string): number => latest[byName.get(propertyName(key)) ?? -1] ?? 0;
    const lengthAt = isArray ? positionOf('length') : 0;
    const length = lengthAt === 0 ? Infinity : indexIn(this.#read(lengthAt + 2 * VALUE_WORDS, time));
    // Earlier releases logged a collection's size as a property.
    const sizeAt = kind === ObjectKind.Map || kind === ObjectKind.Set ? positionOf('size') : 0;
    for (let i = first + 1; i < end; i++) {
      if (placed[numbers[i]] !== i) continue;
      const at = latest[numbers[i]];
      const name = names[numbers[i]];
      const index = typeof name === 'number' ? name - (isArray ? shifted : 0) : undefined;
      // It has been shifted out, or cut off.
      if (index !== undefined && (index < 0 || index >= length)) continue;
      const entryKind = at === sizeAt ? EntryKind.Hidden : (words[at + 3] as EntryKind);
      if (entryKind === EntryKind.Hidden && isMarker(name) && this.#mark(state, at, time)) continue;
      const isShown = entryKind !== EntryKind.Hidden && !isAbsent(at);
      if (isShown) state.size++;
      const isEarly = isShown && (isArray && index !== undefined ? index < most : state.size <= most);
      if (!isEarly && most < Infinity && at !== lengthAt) continue;
      state.entries.push({
        key: index === undefined ? this.#read(at + VALUE_WORDS, time) : { type: 'primitive', value: index },
        value: this.#read(at + 2 * VALUE_WORDS, time),
        origin: words[at + 2],
        kind: entryKind,
      });
    }
    state.isStale ||= countUpTo(restarts, time - 1) > countUpTo(restarts, events[first]);
    return state;
  }

  /**
   * Each change to one entry of an object, with the step that made it. Where elements have moved, there is no value, and
   * the step is the last before that with one.
   */
  changesOf({ id }: Value & { type: 'object' }, key: Value): { step: Origin; value?: Value }[] {
    const { words } = this;
    const { objects, steps, positions } = this.#indexed;
    const stepBefore = (at: number): StepId => steps[countUpTo(positions, at) - 1] ?? 0;
    const nameOf = (value: Value): unknown =>
      'value' in value ? value.value : 'id' in value ? `${value.id}` : 'text' in value && ` ${value.text}`;
    const [changes, wanted]: [{ step: Origin; value?: Value }[], unknown] = [[], nameOf(key)];
    let last: { origin: Origin; name: unknown } | undefined;
    for (const at of objects.get(id) ?? []) {
      if (words[at + 1] === Tag.Shift && indexIn(key) >= words[at + 3]) changes.push({ step: stepBefore(at) });
      if (words[at + 1] !== Tag.Entry || nameOf(this.#read(at + VALUE_WORDS, at)) !== wanted) continue;
      const [origin, value] = [words[at + 2], this.#read(at + 2 * VALUE_WORDS, at)];
      // An object is described again after untraced code has had it, whether or not that changed anything.
      if (origin !== last?.origin && Math.abs(origin) >= FIRST_STEP) changes.push({ step: origin, value });
      else if (!Object.is(nameOf(value), last?.name) || last === undefined)
        changes.push({ step: stepBefore(at), value });
      last = { origin, name: nameOf(value) };
    }
    return changes;
  }

  /** Takes in what a hidden entry says of its object. True if it says nothing else. */
  #mark(state: ObjectState, entry: number, time: number): boolean {
    const key = this.#textAt(this.words[entry + VALUE_WORDS + 2]);
    if (key === Marker.Summary) {
      const { positions } = this.#indexed;
      const summary = this.#read(entry + 2 * VALUE_WORDS, time);
      // The one value that may lie between is that of the step which it was logged with.
      const isFresh = countUpTo(positions, time - 1) - countUpTo(positions, entry) <= 1;
      const isKept = isFresh && summary.type === 'string';
      state.summary = isKept ? `${summary.text}${summary.text.length < summary.length ? '…' : ''}` : '';
    }
    state.isStale ||= key === Marker.Stale;
    state.isPartial ||= key === Marker.Partial || key.startsWith(WITHHELD);
    return key === Marker.Summary || key === Marker.Stale || key === Marker.Partial;
  }

  /** Of an array's records from `first` to `end`, those that bear on its first `most` elements and its length. */
  #headOf(events: number[], first: number, end: number, most: number): number[] {
    const words = this.words;
    const kept: number[] = [];
    // Going backwards, only the first record that is met of each element or name counts.
    const met = new Set<number>();
    let shifted = 0;
    for (let i = end - 1; i >= first; i--) {
      const at = events[i];
      if (words[at + 1] === Tag.Shift) shifted += words[at + 2];
      const tag = words[at + 1] === Tag.Entry ? words[at + VALUE_WORDS + 1] : undefined;
      if (tag === Tag.Number || tag === Tag.String) {
        const index = tag === Tag.Number ? this.#numberAt(at + VALUE_WORDS) - shifted : 0;
        const name = tag === Tag.Number ? index : ~words[at + VALUE_WORDS + 2];
        if (index < 0 || index >= most || met.has(name)) continue;
        met.add(name);
      }
      kept.push(at);
    }
    return kept.reverse();
  }

  /**
   * Of an array's records from `first` to `end`, those that are of no element, and the last of each of its first `most`
   * elements, with the index that this has by then.
   */
  #spliced(
    all: number[],
    first: number,
    end: number,
    most: number,
  ): { events: number[]; indexes: Map<number, number> } {
    const words = this.words;
    const events: number[] = [];
    const elements: number[] = [];
    for (const at of all.slice(first, end)) {
      const isElement = words[at + 1] === Tag.Entry && words[at + VALUE_WORDS + 1] === Tag.Number;
      if (isElement) elements[this.#numberAt(at + VALUE_WORDS)] = at;
      else if (words[at + 1] === Tag.Shift) shift(elements, words[at + 3], words[at + 2]);
      else events.push(at);
    }
    const indexes = new Map<number, number>();
    elements.forEach((at, index) => at !== 0 && index < most && indexes.set(at, index));
    return { events: [...events, ...indexes.keys()], indexes };
  }

  #keysOf(events: number[], indexes?: Map<number, number>): Keys {
    const keys: Keys = { numbers: new Int32Array(events.length).fill(-1), names: [], byName: new Map() };
    const texts = new Map<number, string>();
    let shifted = 0;
    events.forEach((at, i) => {
      const tag = this.words[at + 1];
      if (tag === Tag.Describe) shifted = 0;
      if (tag === Tag.Shift) shifted += this.words[at + 2];
      if (tag !== Tag.Entry) return;
      const name = indexes?.get(at) ?? this.#nameOf(at, shifted, texts);
      keys.numbers[i] = getOrInsert(keys.byName, name, () => keys.names.push(name) - 1);
    });
    return keys;
  }

  /** What tells an entry from the others: its index before any shift, or its key as text. `texts` keeps those read. */
  #nameOf(entry: number, shifted: number, texts: Map<number, string>): number | string {
    const key = entry + VALUE_WORDS;
    const tag = this.words[key + 1];
    const low = this.words[key + 2];
    const prefix = this.words[entry + 3] === EntryKind.Member ? 'member ' : '';
    if (tag === Tag.Number) {
      const number = this.#numberAt(key);
      return prefix === '' && number >= 0 ? number + shifted : `${prefix}${tag} ${number}`;
    }
    const isText = tag >= Tag.String && tag <= Tag.Symbol;
    return `${prefix}${tag} ${this.words[key + 3]} ${isText ? getOrInsert(texts, low, () => this.#textAt(low)) : low}`;
  }
}

export function indexIn(key: Value): number {
  return key.type === 'primitive' && typeof key.value === 'number' ? key.value : -1;
}

export function lengthIn(entries: Entry[]): number {
  const length = entries.find(({ key }) => key.type === 'string' && key.text === 'length');
  return length === undefined ? Infinity : indexIn(length.value);
}
