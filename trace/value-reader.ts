// Reads the value log: the value of a step, and what an object held at that moment.
import { getOrInsert } from '../support/maps.ts';
import { countUpTo } from '../support/sorted.ts';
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

interface Index {
  /** The steps whose values were logged in their order, and the position of each. */
  steps: Int32Array;
  positions: Int32Array;
  /** The others: a call gets its value only after the steps inside it. */
  late: Map<StepId, number>;
  objects: Map<number, number[]>;
}

const DOUBLE = new Float64Array(1);
const HALVES = new Int32Array(DOUBLE.buffer);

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
    const [steps, positions] = [0, 0].map(() => new Int32Array(words.length / VALUE_WORDS));
    const [late, objects] = [new Map<StepId, number>(), new Map<number, number[]>()];
    let count = 0;
    for (let at = 0; at + VALUE_WORDS <= words.length; at += VALUE_WORDS) {
      const subject = words[at];
      if (subject <= 0) continue;
      if (words[at + 1] >= Tag.Describe) getOrInsert(objects, subject, () => []).push(at);
      else if (count > 0 && subject <= steps[count - 1]) late.set(subject, at);
      else {
        steps[count] = subject;
        positions[count++] = at;
      }
    }
    return (this.#index = { steps: steps.subarray(0, count), positions: positions.subarray(0, count), late, objects });
  }

  #recordOf(step: StepId): number | undefined {
    const { steps, positions, late } = this.#indexed;
    const index = countUpTo(steps, step) - 1;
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
    return String.fromCharCode(...this.text.subarray(offset + 1, offset + 1 + this.text[offset]));
  }

  #read(at: number, time: number): Value {
    const [tag, low, high] = [this.words[at + 1], this.words[at + 2], this.words[at + 3]];
    switch (tag) {
      case Tag.Number:
        return { type: 'primitive', value: this.#numberAt(at) };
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
    const end = countUpTo(events, time - 1);
    let first = end - 1;
    while (first >= 0 && words[events[first] + 1] !== Tag.Describe) first--;
    if (first < 0) return { label: '', kind: ObjectKind.Opaque, entries: [], clobbers: [] };
    const kind = words[events[first] + 3] as ObjectKind;
    const clobbers: Origin[] = [];
    // An object may have changed a million times, so only the position of each entry's last change is kept at first.
    const latest = new Map<number | string, number>();
    const names = new Map<number, string>();
    let shifted = 0;
    for (let i = first + 1; i < end; i++) {
      const at = events[i];
      if (words[at + 1] === Tag.Clobber) clobbers.push(words[at + 2]);
      else if (words[at + 1] === Tag.Shift) shifted += words[at + 2];
      else {
        const name = this.#nameOf(at, shifted, names);
        const earlier = latest.get(name);
        // A key that comes back after its removal goes to the end.
        if (earlier !== undefined && words[earlier + 2 * VALUE_WORDS + 1] === Tag.Absent) latest.delete(name);
        latest.set(name, at);
      }
    }
    const isArray = kind === ObjectKind.Array;
    const entries: Entry[] = [];
    latest.forEach((at, name) => {
      const index = typeof name === 'number' ? name - (isArray ? shifted : 0) : undefined;
      // It has been shifted out.
      if (index !== undefined && index < 0) return;
      entries.push({
        key: index === undefined ? this.#read(at + VALUE_WORDS, time) : { type: 'primitive', value: index },
        value: this.#read(at + 2 * VALUE_WORDS, time),
        origin: words[at + 2],
        kind: words[at + 3] as EntryKind,
      });
    });
    const length = isArray ? lengthIn(entries) : Infinity;
    const label = this.#textAt(words[events[first] + 2]);
    return {
      label,
      kind,
      entries: entries.filter(({ key }) => indexIn(key) < Math.max(length, 0) || !isArray),
      clobbers,
    };
  }

  /** What tells an entry from the others: its index before any shift, or its key as text. `names` keeps short texts. */
  #nameOf(entry: number, shifted: number, names: Map<number, string>): number | string {
    const [key, isMember] = [entry + VALUE_WORDS, this.words[entry + 3] === EntryKind.Member];
    const [tag, offset] = [this.words[key + 1], this.words[key + 2]];
    if (!isMember && tag === Tag.Number && this.#numberAt(key) >= 0) return this.#numberAt(key) + shifted;
    const isWhole = !isMember && tag === Tag.String && this.text[offset] === this.words[key + 3];
    const name = (isWhole && names.get(offset)) || `${isMember}${JSON.stringify(this.#read(key, 0))}`;
    if (isWhole) names.set(offset, name);
    return name;
  }
}

export function indexIn(key: Value): number {
  return key.type === 'primitive' && typeof key.value === 'number' ? key.value : -1;
}

export function lengthIn(entries: Entry[]): number {
  const length = entries.find(({ key }) => key.type === 'string' && key.text === 'length');
  return length === undefined ? Infinity : indexIn(length.value);
}
