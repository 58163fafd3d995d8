// What a matcher on a spy finds, and what that depends on. All libraries name their matchers with the same few words.
// Some words here lack their first letter, as in `alled`, so that they match at the start of a name and within one.
import type { Origin } from '../../trace/format.ts';
import type { Operand } from '../calls/operand.ts';
import { differenceOf, type Difference } from '../heap/difference.ts';
import { sampleOf } from '../heap/matchers.ts';
import { append, indexOf, lastIndexOf, mapped, min, sliceText, some, tail } from '../intrinsics.ts';
import { deepOrigin } from '../models/common.ts';
import { settledOrigin } from '../calls/promises.ts';
import { join, joinAll } from '../record/steps.ts';
import { distanceOf, surelyDiffers, unlikeness, type Fit } from './comparing.ts';
import { resultOf, originOfCalls, type Handle } from './records.ts';
import type { SpyCall } from './spy.ts';

export interface Verdict extends Omit<Difference, 'origin'> {
  /** The part of the spy's records that is wrong, as the user would write it after the spy. */
  path: string;
  actual: Operand;
  expected?: Operand;
}

const has = (text: string, word: string): boolean => indexOf(text, word) >= 0;
const hasAny = (text: string, words: string[]): boolean => some(words, (word) => has(text, word));

/** The calls with their arguments, and all that those hold. */
export function everythingIn(calls: SpyCall[]): Origin {
  const values: unknown[] = [];
  for (let i = 0; i < calls.length; i++) {
    for (let j = 0; j < calls[i].args.length; j++) append(values, calls[i].args[j]);
    append(values, calls[i].result?.value);
  }
  return join(originOfCalls(calls), deepOrigin(values));
}

function counted({ spy }: Handle, wanted: Operand | undefined, isNegated: boolean): Verdict {
  const { length } = spy.calls;
  // If there were too many, none is missing.
  const isTooMany = length > 0 && (typeof wanted?.value === 'number' ? length > wanted.value : isNegated);
  const origin = isTooMany ? spy.happened : spy.count;
  return { path: spy.library.count, actual: { value: length, origin }, expected: wanted };
}

/** The index of the call that comes closest, and of equals the last. */
function nearest(indexes: number[], distanceAt: (index: number) => number): number {
  let best = indexes[0];
  let least = Infinity;
  for (let i = 0; i < indexes.length; i++) {
    const distance = distanceAt(indexes[i]);
    if (distance > least) continue;
    best = indexes[i];
    least = distance;
  }
  return best;
}

/** One argument is shown: the first that surely differs. All that may differ are causes. */
function argumentsCompared(call: SpyCall, path: string, wanted: Operand[], fit: Fit): Verdict {
  const origins = [call.step];
  let shown: Verdict | undefined;
  let worst = 0;
  for (let i = 0; i < min(call.args.length, wanted.length); i++) {
    const unlike = unlikeness(call.args[i], wanted[i].value, fit === 'subset');
    if (unlike === 0) continue;
    const { origin, keys, lacks } = differenceOf(call.args[i], wanted[i].value, fit === 'subset');
    append(origins, join(call.origins[i], origin));
    if (unlike <= worst || surelyDiffers(worst)) continue;
    worst = unlike;
    const expected = { value: sampleOf(wanted[i].value) ?? wanted[i].value, origin: wanted[i].origin };
    shown = { path: `${path}[${i}]`, actual: { value: call.args[i], origin: 0 }, expected, keys, lacks };
  }
  const extra = fit === 'exact' ? tail(call.origins, wanted.length) : [];
  append(origins, joinAll(extra));
  if (shown !== undefined && (surelyDiffers(worst) || (extra.length === 0 && call.args.length >= wanted.length)))
    return { ...shown, actual: { value: shown.actual.value, origin: joinAll(origins) } };
  // A stricter comparison than this one may have found something anywhere.
  if (call.args.length === wanted.length) append(origins, argumentsOf(call));
  const expected = {
    value: mapped(wanted, ({ value }) => value),
    origin: joinAll(mapped(wanted, ({ origin }) => origin)),
  };
  return { path, actual: { value: call.args, origin: joinAll(origins) }, expected };
}

const argumentsOf = (call: SpyCall): Origin => join(join(call.step, joinAll(call.origins)), deepOrigin(call.args));

function resultCompared(call: SpyCall, path: string, expected: Operand): Verdict {
  const value = call.result?.value;
  const { origin, keys, lacks } = differenceOf(value, expected.value);
  const settled = join(resultOf(call), settledOrigin(value, undefined));
  return { path, actual: { value, origin: join(settled, origin) }, expected, keys, lacks };
}

/** Which calls a matcher looks at. */
function indexesFor({ spy, call }: Handle, name: string, nth: number | undefined): number[] {
  const { calls } = spy;
  const indexes: number[] = [];
  for (let i = 0; i < calls.length; i++) {
    const isMeant = nth !== undefined ? i === nth - 1 : hasAny(name, ['Last', 'last']) ? i === calls.length - 1 : true;
    if (isMeant && (call === undefined || calls[i] === call)) append(indexes, i);
  }
  return indexes;
}

/** Sinon's matchers allow further arguments, unless they say otherwise. */
function fitOf(name: string): Fit {
  if (has(name, 'Match')) return 'subset';
  return hasAny(name, ['Exactly', 'toHave', 'toBe', 'lastCalled', 'nthCalled']) ? 'exact' : 'prefix';
}

const TIMES = ['Once', 'Twice', 'Thrice'];

function timesIn(name: string): number | undefined {
  for (let i = 0; i < TIMES.length; i++) if (has(name, TIMES[i])) return i + 1;
  return undefined;
}

const plain = (value: number | undefined): Operand | undefined =>
  value === undefined ? undefined : { value, origin: 0 };

function compared(handle: Handle, chain: string, name: string, given: Operand[], isNegated: boolean): Verdict {
  const { spy } = handle;
  const { calls, library } = spy;
  const isNth = hasAny(name, ['Nth', 'nth']) && typeof given[0]?.value === 'number';
  const wanted = isNth ? tail(given, 1) : given;
  const indexes = indexesFor(handle, name, isNth ? (given[0].value as number) : undefined);
  const times = timesIn(name);
  if (indexes.length === 0 || (times !== undefined && times !== calls.length))
    return counted(handle, isNth ? given[0] : plain(times), false);

  const values = mapped(wanted, ({ value }) => value);
  const isResult = hasAny(name, ['eturn', 'esolve']);
  const fit = fitOf(name);
  const distanceAt = (i: number): number =>
    isResult ? unlikeness(calls[i].result?.value, values[0], false) : distanceOf(calls[i].args, values, fit);
  // Where every call must fit, the farthest is the one to blame.
  const index = nearest(indexes, has(chain, 'always') ? (i) => -distanceAt(i) : distanceAt);
  const call = calls[index];
  const path = isResult ? library.resultOf(index) : library.argumentsOf(index);
  if (isNegated) {
    const origin = isResult ? everythingIn([call]) : argumentsOf(call);
    return { path, actual: { value: isResult ? call.result?.value : call.args, origin } };
  }
  const verdict = isResult ? resultCompared(call, path, wanted[0]) : argumentsCompared(call, path, wanted, fit);
  if (handle.call === undefined) verdict.actual.origin = join(verdict.actual.origin, spy.perhapsMissing);
  return verdict;
}

/** `chain` is the text that leads to the matcher, such as `.not.toHaveBeenCalledWith`. Nothing if it is not about calls. */
export function verdictOf(handle: Handle, chain: string, given: Operand[]): Verdict | undefined {
  const name = sliceText(chain, lastIndexOf(chain, '.') + 1);
  const isNegated = has(chain, '.not.') || hasAny(name, ['never', 'notCalled']);
  if (!hasAny(name, ['alled', 'callCount', 'eturn', 'esolved'])) return undefined;
  if (hasAny(name, ['Before', 'After', 'WithNew']) || (has(name, 'alledOn') && !has(name, 'Once'))) return undefined;
  const isComparison = has(name, 'With') || (given.length > 0 && (name === 'returned' || name === 'alwaysReturned'));
  if (isComparison && (given.length > 0 || has(name, 'alled'))) return compared(handle, chain, name, given, isNegated);
  // Whether a call returned depends on more than that it was made.
  if (!hasAny(name, ['alled', 'callCount'])) return undefined;
  const isGiven = given.length > 0 && typeof given[0].value === 'number';
  const wanted = isGiven ? given[0] : plain(timesIn(name));
  return isNegated
    ? counted(handle, wanted === undefined ? plain(0) : undefined, true)
    : counted(handle, wanted, false);
}
