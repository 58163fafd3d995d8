// Reads the value log: the value of a step, and what an object held at that moment.
import { EntryKind, ObjectKind, Tag, VALUE_WORDS, type Origin, type StepId } from './format.ts';

export type Value =
  | { type: 'primitive'; value: undefined | null | boolean | number }
  /** `text` may be only the start. */
  | { type: 'string'; text: string; length: number }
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
}

const CONSTANTS = [undefined, null, false, true];

/** A Map holds at most 2^24 entries, so there is one for each stretch of the stream. */
const STRETCH_BITS = 22;

interface Index {
  steps: (Map<StepId, number> | undefined)[];
  objects: Map<number, number[]>;
}

export class ValueLog {
  readonly words: Int32Array;
  readonly text: Uint16Array;
  #index: Index | undefined;

  constructor(words: Int32Array, text: Uint16Array) {
    this.words = words;
    this.text = text;
  }

  get #indexed(): Index {
    if (this.#index !== undefined) return this.#index;
    const words = this.words;
    const { steps, objects }: Index = (this.#index = { steps: [], objects: new Map() });
    for (let at = 0; at + VALUE_WORDS <= words.length; at += VALUE_WORDS) {
      const subject = words[at];
      if (subject <= 0) continue;
      if (words[at + 1] < Tag.Describe) (steps[subject >> STRETCH_BITS] ??= new Map()).set(subject, at);
      else if (objects.has(subject)) objects.get(subject)!.push(at);
      else objects.set(subject, [at]);
    }
    return this.#index;
  }

  #recordOf(step: StepId): number | undefined {
    return this.#indexed.steps[step >> STRETCH_BITS]?.get(step);
  }

  /** Nothing if it was not recorded. */
  valueOf(step: StepId): Value | undefined {
    const at = this.#recordOf(step);
    return at === undefined ? undefined : this.#read(at, at);
  }

  /** The position in the log just after the last value up to `step`. */
  timeOf(step: StepId): number {
    let earlier = step;
    while (earlier > 0 && this.#recordOf(earlier) === undefined) earlier--;
    return this.#recordOf(earlier) ?? 0;
  }

  /** An object as it is once a later step is done. What a step changes is logged after its value, and before the next. */
  asOf(value: Value, step: StepId): Value {
    if (value.type !== 'object') return value;
    const { words } = this;
    let time = this.timeOf(step);
    while (time < words.length && (words[time + 1] >= Tag.Describe || words[time] <= step)) time += VALUE_WORDS;
    return { ...value, time: Math.max(value.time, time) };
  }

  #textAt(offset: number): string {
    return String.fromCharCode(...this.text.subarray(offset + 1, offset + 1 + this.text[offset]));
  }

  #read(at: number, time: number): Value {
    const [, tag, low, high] = this.words.subarray(at, at + VALUE_WORDS);
    switch (tag) {
      case Tag.Number:
        return { type: 'primitive', value: new Float64Array(Int32Array.of(low, high).buffer)[0] };
      case Tag.String:
        return { type: 'string', text: this.#textAt(low), length: high };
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

  /** Replays an object's changes, from its last description up to `time`. */
  stateOf({ id, time }: Value & { type: 'object' }): ObjectState {
    const words = this.words;
    const events = this.#indexed.objects.get(id) ?? [];
    let end = 0;
    for (let high = events.length; end < high;) {
      const middle = (end + high) >> 1;
      if (events[middle] < time) end = middle + 1;
      else high = middle;
    }
    let first = end - 1;
    while (first >= 0 && words[events[first] + 1] !== Tag.Describe) first--;
    if (first < 0) return { label: '', kind: ObjectKind.Opaque, entries: [], clobbers: [] };
    const kind = words[events[first] + 3] as ObjectKind;
    const entries = new Map<string, Entry>();
    const clobbers: Origin[] = [];
    let shifted = 0;

    for (const at of events.slice(first + 1, end)) {
      const [, tag, low, high] = words.subarray(at, at + VALUE_WORDS);
      if (tag === Tag.Clobber) clobbers.push(low);
      else if (tag === Tag.Shift) shifted += low;
      else {
        let key = this.#read(at + VALUE_WORDS, time);
        if (high !== EntryKind.Member && indexIn(key) >= 0) key = { type: 'primitive', value: indexIn(key) + shifted };
        const name = `${high === EntryKind.Member}${JSON.stringify(key)}`;
        const value = this.#read(at + 2 * VALUE_WORDS, time);
        // A key that comes back after its removal goes to the end.
        if (entries.get(name)?.value.type === 'absent') entries.delete(name);
        entries.set(name, { key, value, origin: low, kind: high as EntryKind });
      }
    }
    const all = [...entries.values()];
    return {
      label: this.#textAt(words[events[first] + 2]),
      kind,
      entries: kind === ObjectKind.Array ? inRange(all, shifted) : all,
      clobbers,
    };
  }
}

export function indexIn(key: Value): number {
  return key.type === 'primitive' && typeof key.value === 'number' ? key.value : -1;
}

export function lengthIn(entries: Entry[]): number {
  const length = entries.find(({ key }) => key.type === 'string' && key.text === 'length');
  return length === undefined ? Infinity : indexIn(length.value);
}

/** Drops the elements that were shifted out or cut off. */
function inRange(entries: Entry[], shifted: number): Entry[] {
  const length = lengthIn(entries);
  return entries.flatMap((entry): Entry | Entry[] => {
    if (indexIn(entry.key) < 0) return entry;
    const index = indexIn(entry.key) - shifted;
    return index >= 0 && index < length ? { ...entry, key: { type: 'primitive', value: index } } : [];
  });
}
