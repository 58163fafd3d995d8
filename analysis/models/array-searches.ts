// Array methods that look for a value. A search reads the elements up to the one that it finds, or else all of them.
import type { Origin } from '../../trace/format.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { apply, getPrototypeOf, is, isPlainArray, peekOwn } from '../intrinsics.ts';
import { join } from '../record/steps.ts';
import { relativeIndex, type Models } from './common.ts';
import { extentOf, itemOf, onList, rangeOf, type List } from './lists.ts';

const { indexOf } = Array.prototype;
/** It refuses an ordinary array. */
const TYPED_INCLUDES = Uint8Array.prototype.includes;
/** Up to this length, it costs little to look for an element a second time. */
const SHORT = 32;

const missing = (call: Invocation, list: List, length: number): Origin =>
  call.derive(call.originsFrom(0), join(rangeOf(list, length, 0, length), extentOf(list)));

function finding(backwards: boolean): Model {
  return onList((call, list, length) => (found: number) => {
    if (found < 0) return missing(call, list, length);
    return call.derive(
      call.originsFrom(0),
      rangeOf(list, length, backwards ? found : 0, backwards ? length : found + 1),
    );
  });
}

/** Where `includes` has found its argument; -1 if a getter or a prototype gave it. */
function positionOf({ args }: Invocation, list: List, length: number): number {
  for (let i = relativeIndex(args[1], length, 0) || 0; i < length; i++) {
    const value = peekOwn(list, i);
    if (value === args[0] || is(value, args[0])) return i;
  }
  return -1;
}

/** That a list has a value depends only on the element that holds it. */
const includes = onList((call, list, length) => {
  const wanted = call.args[0];
  let found: number | undefined;
  // For all but these two values, `indexOf` reads the same elements of an ordinary array, and also tells the position.
  const isAlike = wanted !== undefined && wanted === wanted && isPlainArray(list) && isPlainArray(getPrototypeOf(list));
  if (length > SHORT && isAlike && call.callee !== TYPED_INCLUDES)
    call.target = () => (found = apply(indexOf, list, call.args) as number) >= 0;
  return (isThere: boolean) => {
    const index = isThere ? (found ?? positionOf(call, list, length)) : -1;
    return index < 0 ? missing(call, list, length) : call.derive(call.originsFrom(0), itemOf(list, index));
  };
});

export const arraySearches: Models = { includes, indexOf: finding(false), lastIndexOf: finding(true) };
