// How far the arguments of a call are from those that were expected. It runs none of the program's code.
import { accepts, isMatcher, sampleOf } from '../heap/matchers.ts';
import { hasOwn, is, isObject, isProxy, keys, min, peekOwn } from '../intrinsics.ts';
import { labelOf } from '../record/labels.ts';

/** Whether the actual list may have more items (`prefix`), or its objects may have more properties too (`subset`). */
export type Fit = 'exact' | 'prefix' | 'subset';

/** For a part that cannot be judged. Many of these together still weigh less than a part that differs. */
const DOUBT = 1 / 1024;
const DEEPEST = 8;
const MOST_PARTS = 2000;

/** How much two values differ: 1 if they have nothing in common, and at least 0.5 if some part surely does. */
export function unlikeness(actual: unknown, expected: unknown, isSubset: boolean): number {
  let left = MOST_PARTS;
  function compare(a: unknown, given: unknown, depth: number): number {
    if (is(a, given) || accepts(given, a)) return 0;
    const sample = sampleOf(given);
    const b = sample ?? given;
    if (isMatcher(b)) return DOUBT;
    if (typeof a !== 'object' || typeof b !== 'object' || !isObject(a) || !isObject(b)) return 1;
    if (isProxy(a) || isProxy(b) || depth > DEEPEST || left < 0) return DOUBT;
    const wanted = keys(b);
    const others = isSubset || sample !== undefined ? [] : keys(a);
    let parts = wanted.length;
    let sum = 0;
    left -= parts;
    for (let i = 0; i < wanted.length; i++) sum += compare(peekOwn(a, wanted[i]), peekOwn(b, wanted[i]), depth + 1);
    for (let i = 0; i < others.length; i++) {
      if (hasOwn(b, others[i]) || peekOwn(a, others[i]) === undefined) continue;
      sum++;
      parts++;
    }
    // A date, an error or a map keeps its state out of sight.
    if (parts === 0) return labelOf(a) === '' || sample !== undefined ? 0 : labelOf(a) === labelOf(b) ? DOUBT : 1;
    return sum < 0.5 ? sum : 0.5 + sum / parts / 2;
  }
  return compare(actual, expected, 0);
}

export const surelyDiffers = (unlike: number): boolean => unlike >= 0.5;

/** Less than 1 if the lists may well be equal. */
export function distanceOf(actual: unknown[], expected: unknown[], fit: Fit): number {
  const shared = min(actual.length, expected.length);
  let distance = 2 * (expected.length - shared + (fit === 'exact' ? actual.length - shared : 0));
  for (let i = 0; i < shared; i++) distance += 2 * unlikeness(actual[i], expected[i], fit === 'subset');
  return distance;
}
