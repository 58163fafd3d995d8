// The first part in which two recorded values differ. Which equality the assertion used is not known, and the log may
// lack parts of either value, so this says nothing where it cannot tell.
import { EntryKind, ObjectKind } from './format.ts';
import { isShown, preview } from './preview.ts';
import { indexIn, lengthIn, type Entry, type ObjectState, type Value, type ValueLog } from './value-reader.ts';

export interface Difference {
  /** As it would follow an expression, such as `.items[2].price`. */
  path: string;
  value: string;
  expected: string;
  /** At least this many other parts differ. */
  more?: number;
}

type Text = Value & { type: 'string' };

const WIDTH = 80;
/** How much of a long string is shown before its first differing character, and in all. */
const [LEAD, WINDOW] = [20, 60];
const DEEPEST = 50;
/** Pairs of objects that are compared. */
const MOST_PAIRS = 20_000;
/** A trace of an earlier release has this many entries of an object that it cut short, with no mark to say so. */
const UNMARKED_CUTS = [0, 24];

const isUndefined = (value: Value): boolean => value.type === 'primitive' && value.value === undefined;
const nameOf = ({ key, kind }: Entry): string => `${kind}${JSON.stringify(key)}`;
const hasKey = ({ entries }: ObjectState, name: string): boolean =>
  entries.some(({ key }) => key.type === 'string' && key.text === name);

/** Such as `expect.any(Number)` or `sinon.match.string`, which equal values that do not look like them. */
const isMatcher = (state: ObjectState): boolean =>
  hasKey(state, 'asymmetricMatch') ||
  (hasKey(state, '$$typeof') && hasKey(state, 'inverse')) ||
  (hasKey(state, 'test') && hasKey(state, 'message'));

/** Nothing if the log has only the start of it. */
function primitiveOf(value: Value): { value: unknown } | undefined {
  if (value.type === 'string') return value.text.length === value.length ? { value: value.text } : undefined;
  if (value.type === 'bigint') return /^-?\d+$/.test(value.text) ? { value: BigInt(value.text) } : undefined;
  return value.type === 'primitive' ? value : undefined;
}

/** The surroundings of the first character that differs; nothing if the log does not have it. */
function windowsOf(a: Text, b: Text): [string, string] | undefined {
  const isAligned = a.window !== undefined && a.window.start === b.window?.start;
  const [own, other] = [a, b].map((each) => (isAligned ? each.window! : { start: 0, text: each.text }));
  let at = 0;
  while (at < own.text.length && own.text[at] === other.text[at]) at++;
  const isKnown = ({ start, text }: typeof own, { length }: Text): boolean => at < text.length || start + at === length;
  if (!isKnown(own, a) || !isKnown(other, b) || own.text[at] === other.text[at]) return undefined;
  const from = Math.max(a.length, b.length) <= WINDOW || at <= LEAD + 1 ? 0 : at - LEAD;
  const shown = ({ start, text }: typeof own, { length }: Text): string => {
    const part = text.slice(from, from + WINDOW);
    return JSON.stringify(`${start + from > 0 ? '…' : ''}${part}${start + from + part.length < length ? '…' : ''}`);
  };
  return [shown(own, a), shown(other, b)];
}

class Comparison {
  /** The parts that differ by any equality. */
  readonly certain: (() => Difference)[] = [];
  /** Those that only a strict one minds: a class, a key whose value is `undefined`, `1` for `"1"`. */
  readonly strict: (() => Difference)[] = [];
  /** Whether some part could not be compared. */
  hasDoubt = false;
  readonly #log: ValueLog;
  readonly #keys: string[] | undefined;
  readonly #pairs = new Set<string>();

  constructor(log: ValueLog, keys: string[] | undefined) {
    this.#log = log;
    this.#keys = keys;
  }

  #add(isCertain: boolean, path: string, a: Value | string, b: Value | string): void {
    const shown = (part: Value | string): string => (typeof part === 'string' ? part : preview(this.#log, part, WIDTH));
    (isCertain ? this.certain : this.strict).push(() => ({ path, value: shown(a), expected: shown(b) }));
  }

  #doubt(): void {
    this.hasDoubt = true;
  }

  compare(a: Value, b: Value, path: string, depth: number): void {
    if (a.type === 'object' || b.type === 'object') return this.#compareObjects(a, b, path, depth);
    if (a.type === 'string' && b.type === 'string') {
      const windows = windowsOf(a, b);
      if (windows !== undefined) return this.#add(true, path, ...windows);
      if (a.length !== b.length) return this.#add(true, `${path}.length`, `${a.length}`, `${b.length}`);
      return a.text.length === a.length ? undefined : this.#doubt();
    }
    if (a.type === 'accessor' || b.type === 'accessor') return this.#doubt();
    if (a.type === 'symbol' && b.type === 'symbol' && a.text === b.text) return this.#doubt();
    const [own, other] = [primitiveOf(a), primitiveOf(b)];
    if (own === undefined || other === undefined) return this.#add(true, path, a, b);
    // `assert.deepEqual` compares with `==`.
    if (!Object.is(own.value, other.value)) this.#add(own.value != other.value, path, a, b);
  }

  #compareObjects(a: Value, b: Value, path: string, depth: number): void {
    if (a.type === 'object' && b.type === 'object') {
      if (a.id === b.id || this.#pairs.has(`${a.id} ${b.id}`)) return;
      if (depth > DEEPEST || this.#pairs.add(`${a.id} ${b.id}`).size > MOST_PAIRS) return this.#doubt();
    } else if (a.type === 'accessor' || b.type === 'accessor') return this.#doubt();
    const [own, other] = [a, b].map((value) => (value.type === 'object' ? this.#log.stateOf(value) : undefined));
    const isUnknown = (state: ObjectState | undefined): boolean =>
      state !== undefined &&
      (state.isStale || isMatcher(state) || (state.kind === ObjectKind.Opaque && /^(Proxy)?$/.test(state.label)));
    if (isUnknown(own) || isUnknown(other)) return this.#doubt();

    const isSameClass = own?.label === other?.label;
    const namesOf = ({ entries }: ObjectState): string => `${entries.filter(isShown).map(nameOf).sort().join()}`;
    // An instance of another class may be a matcher too, unless it has the same keys.
    if (other?.kind === ObjectKind.Object && other.label !== '' && !isSameClass)
      if (own === undefined || namesOf(own) !== namesOf(other)) return this.#doubt();
    if (own === undefined || other === undefined || own.kind !== other.kind) return this.#add(true, path, a, b);
    if (own.kind === ObjectKind.Opaque) return isSameClass ? this.#doubt() : this.#add(true, path, a, b);
    if (own.summary !== undefined || other.summary !== undefined)
      return own.summary && other.summary && own.summary !== other.summary
        ? this.#add(true, path, a, b)
        : this.#doubt();
    if (!isSameClass) {
      const plain = own.kind === ObjectKind.Array ? 'Array' : 'Object';
      this.#add(false, `${path}.constructor`, own.label || plain, other.label || plain);
    }
    if (own.kind === ObjectKind.Array) this.#compareElements(own, other, path, depth);
    else this.#compareEntries(own, other, path, depth);
  }

  #compareElements(own: ObjectState, other: ObjectState, path: string, depth: number): void {
    const [length, wanted] = [lengthIn(own.entries), lengthIn(other.entries)];
    if (length === Infinity || wanted === Infinity) return this.#doubt();
    const [items, others] = [own, other].map(({ entries }) => {
      const elements = entries.filter((entry) => isShown(entry) && indexIn(entry.key) >= 0);
      return new Map(elements.map(({ key, value }) => [indexIn(key), value]));
    });
    const shared = Math.min(length, wanted);
    const indexes = [...items.keys()].filter((index) => others.has(index)).sort((a, b) => a - b);
    if (indexes.length < shared) this.#doubt();
    for (const index of indexes) this.compare(items.get(index)!, others.get(index)!, `${path}[${index}]`, depth + 1);
    if (length === wanted) return;
    const next = (length > wanted ? items : others).get(shared);
    if (next === undefined) this.#add(true, `${path}.length`, `${length}`, `${wanted}`);
    else if (length > wanted) this.#add(true, `${path}[${shared}]`, next, 'no such element');
    else this.#add(true, `${path}[${shared}]`, 'missing', next);
  }

  #pathOf({ key, kind }: Entry, isSet: boolean): string {
    const text = preview(this.#log, key, WIDTH);
    if (kind === EntryKind.Member) return `.${isSet ? 'has' : 'get'}(${text})`;
    return key.type === 'string' && /^[A-Za-z_$][\w$]*$/.test(key.text) ? `.${key.text}` : `[${text}]`;
  }

  /** Whether `state` surely has no entry with this key. */
  #lacks(state: ObjectState, { key, kind }: Entry): boolean {
    if (state.isPartial) return false;
    // An object among its members may be a matcher of the key.
    if (kind === EntryKind.Member) return !state.entries.some((entry) => isShown(entry) && entry.key.type === 'object');
    const isNamed = key.type !== 'string' || this.#keys === undefined || this.#keys.includes(key.text);
    return isNamed || !UNMARKED_CUTS.includes(state.size);
  }

  #compareEntries(own: ObjectState, other: ObjectState, path: string, depth: number): void {
    const [entries, others] = [own, other].map((state) => {
      const shown = state.entries.filter(isShown);
      const named = shown.filter(({ key }) => primitiveOf(key) !== undefined);
      if (state.isPartial || named.length < shown.length) this.#doubt();
      return new Map(named.map((entry) => [nameOf(entry), entry]));
    });
    const [isSet, before] = [own.kind === ObjectKind.Set, this.certain.length];
    const alone = (entry: Entry, isOwn: boolean): void => {
      if (!this.#lacks(isOwn ? other : own, entry)) return this.#doubt();
      const at = path + this.#pathOf(entry, isSet);
      if (isSet) return this.#add(true, at, `${isOwn}`, `${!isOwn}`);
      // An instance may inherit what the other has as its own.
      const mayInherit = !isOwn && own.label !== other.label;
      const isCertain = entry.kind === EntryKind.Member || !(isUndefined(entry.value) || mayInherit);
      if (isOwn) this.#add(isCertain, at, entry.value, 'no such key');
      else this.#add(isCertain, at, 'missing', entry.value);
    };
    for (const [name, entry] of others) {
      const found = entries.get(name);
      if (found === undefined) alone(entry, false);
      else if (!isSet) this.compare(found.value, entry.value, path + this.#pathOf(entry, false), depth + 1);
    }
    for (const [name, entry] of entries) if (!others.has(name)) alone(entry, true);
    const isCounted = (isSet || own.kind === ObjectKind.Map) && !own.isPartial && !other.isPartial;
    if (isCounted && this.certain.length === before && own.size !== other.size)
      this.#add(true, `${path}.size`, `${own.size}`, `${other.size}`);
  }
}

/**
 * Nothing if the previews of the whole values show it as well. `keys` are the names that the differing paths end in, if
 * the run has noted them.
 */
export function firstDifference(log: ValueLog, value: Value, expected: Value, keys?: string[]): Difference | undefined {
  const comparison = new Comparison(log, keys);
  comparison.compare(value, expected, '', 0);
  const { certain, strict, hasDoubt } = comparison;
  const parts = certain.length > 0 || hasDoubt ? certain : strict;
  const first = parts.at(0)?.();
  const isLong =
    value.type === 'string' && expected.type === 'string' && Math.max(value.length, expected.length) > WINDOW;
  if (first === undefined || (first.path === '' && !isLong)) return undefined;
  return parts.length > 1 ? { ...first, more: parts.length - 1 } : first;
}
