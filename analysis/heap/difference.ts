// Where one value differs from another, as a deep comparison sees it. Fires no getter and no trap.
import { EntryKind, type Origin } from '../../trace/format.ts';
import { append, is, isObject, isProxy, isTypedArray, SafeMap } from '../intrinsics.ts';
import { labelOf } from '../record/labels.ts';
import { joinAll } from '../record/steps.ts';
import { noteCompared, noteComparedTexts } from '../record/values.ts';
import { contentsOf } from './contents.ts';
import { ACCESSOR, forEachEntry } from './entries.ts';
import { accepts, sampleOf } from './matchers.ts';
import { shadowOf, type Key } from './shadow.ts';
import { originOf } from './slots.ts';

/** Past this depth, all that is below counts as different. */
const DEEPEST = 200;

type Entries = SafeMap<unknown, { value: unknown; origin: Origin; kind: EntryKind }>;

function entriesOf(object: object): Entries {
  const entries: Entries = new SafeMap();
  forEachEntry(object, shadowOf(object), Infinity, (key, value, origin, kind) => {
    if (kind !== EntryKind.Hidden || key === 'length') entries.set(key, { value, origin, kind });
  });
  return entries;
}

const isComparable = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !isProxy(value);

function haveSameElements(a: object, b: object): boolean {
  const { length } = shadowOf(a).view!;
  for (let i = 0; i < length; i++) if (!is((a as number[])[i], (b as number[])[i])) return false;
  return length === shadowOf(b).view!.length;
}

export interface Difference {
  /** Of the paths of `actual` that `expected` does not share; of all its contents if none can be told. */
  origin: Origin;
  /** The names that those paths end in. */
  keys?: string[];
  lacks?: boolean;
}

const MOST_KEYS = 32;

/** With `isSubset`, the objects of `actual` may have properties that those of `expected` lack. */
export function differenceOf(actual: unknown, expected: unknown, isSubset = false): Difference {
  const keys: string[] = [];
  let lacks = false;
  const name = (key: unknown): void => void (typeof key === 'string' && keys.length < MOST_KEYS && append(keys, key));
  const origins: Origin[] = [];
  const compared = new SafeMap<object, object>();

  function whole(value: unknown): true {
    if (isObject(value)) append(origins, contentsOf([value], Infinity).origin);
    return true;
  }

  function differs(a: unknown, given: unknown, depth: number): boolean {
    if (is(a, given)) return a === ACCESSOR;
    if (accepts(given, a)) return false;
    const b = sampleOf(given) ?? given;
    const isPartial = isSubset || b !== given;
    if (typeof a === 'string' && typeof b === 'string') noteComparedTexts(a, b);
    // Objects of different classes are not compared here, but may be when they are shown.
    if (isComparable(a) && isComparable(b)) noteCompared(a, b, labelOf(a) !== labelOf(b));
    if (!isComparable(a) || !isComparable(b) || depth > DEEPEST) return whole(a);
    if (labelOf(a) !== labelOf(b) && !(isPartial && labelOf(b) === '')) return whole(a);
    if (isTypedArray(a)) return !(isTypedArray(b) && haveSameElements(a, b)) && whole(a);
    if (compared.get(a) === b) return false;
    compared.set(a, b);
    const before = origins.length;
    const own = entriesOf(a);
    const other = entriesOf(b);
    own.forEach(({ value, origin }, key) => {
      const wanted = other.get(key);
      if (wanted === undefined && isPartial) return;
      const named = keys.length;
      if (wanted === undefined ? !whole(value) : !differs(value, wanted.value, depth + 1)) return;
      append(origins, origin);
      if (keys.length === named) name(key);
    });
    other.forEach(({ kind }, key) => {
      if (own.has(key)) return;
      append(origins, originOf(a, kind === EntryKind.Member ? 'size' : (key as Key)));
      name(key);
      lacks = true;
    });
    if (origins.length === before) return false;
    noteCompared(a, b, true);
    append(origins, shadowOf(a).clobber);
    return true;
  }

  if (!differs(actual, expected, 0)) whole(actual);
  return { origin: joinAll(origins), ...(keys.length > 0 && { keys }), lacks: lacks || undefined };
}
