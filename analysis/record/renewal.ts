// A long set-up must not use up the values of the code that follows it. So whenever something new starts, the next steps
// get an allowance of values. Each cause has a fixed number of allowances, which bounds their sum.
import type { StepId } from '../../trace/format.ts';
import { host } from '../host.ts';
import { min, SafeMap } from '../intrinsics.ts';
import { keepOutOfLine } from '../natives.ts';
import { budget, keepValuesFor, wordsLogged } from './steps.ts';

interface Cause {
  /** Its first allowance is the value budget divided by this. The second is half of that, the third a third, and so on. */
  divisor: number;
  granted: number;
}

const TEST: Cause = { divisor: 2, granted: 0 };
const END: Cause = { divisor: 5, granted: 0 };
const ENTRY: Cause = { divisor: 10, granted: 0 };

const MOST_ALLOWANCES = 200;
/** The allowances of a cause stop shrinking after so many. */
const SHRINKING = 25;
/** A larger value budget makes them no larger. */
const LARGEST_BASE = 200_000;
/** An inner loop must leave some for the loop around it. */
const ENDS_PER_SITE = 3;
const NEVER = 2 ** 30 - 1;

export const FUNCTION_MASK = (1 << 20) - 1;
/** For each function, by the low bits of its site: 0 until it is entered, and then one of the two states below. */
export const functions = new Uint8Array(FUNCTION_MASK + 1);
const SEEN = 1;
/** It has been entered since the value budget ran out, and has no further claim. */
export const SETTLED = 2;

const ends = new SafeMap<number, number>();
/** `base` is what allowances are shares of. A loop or call is long if it writes more than `long` words. */
const sizes = { base: 0, long: NEVER };

keepOutOfLine(entered, endedLong);

/** @startup */
export function startRenewals(): void {
  // A window keeps every value anyway.
  sizes.base = host.segmentBytes === undefined ? min(host.valueBudget, LARGEST_BASE) : 0;
  sizes.long = sizes.base > 0 ? (sizes.base / END.divisor) | 0 : NEVER;
}

/** Tells whether it granted an allowance. There is no need for one while half as many steps are left. */
function renew(cause: Cause): boolean {
  const steps = (sizes.base / cause.divisor / min(cause.granted + 1, SHRINKING)) | 0;
  if (cause.granted >= MOST_ALLOWANCES || steps <= 2 * budget.left) return false;
  cause.granted++;
  keepValuesFor(steps);
  return true;
}

export function renewForTest(): void {
  renew(TEST);
}

/** A function that is not settled has started. */
export function entered(site: number): void {
  const isSettled = budget.isSpent || sizes.base === 0;
  if (isSettled || functions[site & FUNCTION_MASK] !== SEEN) renew(ENTRY);
  functions[site & FUNCTION_MASK] = isSettled ? SETTLED : SEEN;
}

/** A loop or a call that began at `start` is over. */
export function ended(site: number, start: StepId): void {
  if (wordsLogged() - start > sizes.long) endedLong(site);
}

function endedLong(site: number): void {
  const count = ends.get(site) ?? 0;
  if (count < ENDS_PER_SITE && renew(END)) ends.set(site, count + 1);
}
