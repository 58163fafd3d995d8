// Every comparison may have had a part in where an element ends up.
import type { Origin } from '../../trace/format.ts';
import { Callback } from '../calls/callback.ts';
import { frame, type Finish, type Invocation, type Model } from '../calls/invocation.ts';
import { append, isPlainArray, peekOwn, SafeMap, shielded, uncurry } from '../intrinsics.ts';
import { joinAll } from '../record/steps.ts';
import { deepOrigin, isCallable, type Models } from './common.ts';
import { extentOf, fresh, itemsOf, onList, place, type List } from './lists.ts';

const sort = uncurry(Array.prototype.sort);

/**
 * Has the engine sort the indexes in place of the elements. It makes the same comparisons in the same order, and each
 * is known to be between which elements. As the language says, `undefined` goes last, and holes after that.
 */
function sortIndexes(call: Invocation, array: unknown[], origins: Origin[]): Finish {
  const callback = new Callback(call, 0);
  const order: number[] = [];
  const comparisons: Origin[] = [];
  call.target = () => {
    const items: unknown[] = shielded([]);
    const last: number[] = [];
    for (let i = 0; i < origins.length; i++) {
      if (i in array) append((items[i] = array[i]) === undefined ? last : order, i);
    }
    sort(order, (a: number, b: number) => {
      const result = callback.compare(items[a], items[b], origins[a], origins[b]);
      append(comparisons, frame.result);
      return result as number;
    });
    for (let i = 0; i < last.length; i++) append(order, last[i]);
    for (let i = 0; i < order.length; i++) array[i] = items[order[i]];
    for (let i = order.length; i < origins.length; i++) delete array[i];
    return array;
  };
  return () => {
    const sorted: Origin[] = [];
    for (let i = 0; i < order.length; i++) append(sorted, origins[order[i]]);
    place(call, array, 0, sorted, joinAll(comparisons));
    return call.step;
  };
}

/** Leaves the sort to the engine, and finds each element again by its value. Equal ones keep their order. */
function matchValues(call: Invocation, list: List, origins: Origin[], inPlace: boolean): Finish {
  const twins = new SafeMap<unknown, { origins: Origin[]; taken: number }>();
  for (let i = 0; i < origins.length; i++) {
    const value = peekOwn(list, i);
    if (!twins.has(value)) twins.set(value, { origins: [], taken: 0 });
    append(twins.get(value)!.origins, origins[i]);
  }
  const elements = (call.inputs = call.derive(joinAll(origins), call.origin(0)));
  const contents = isCallable(call.args[0]) ? 0 : deepOrigin([list]);
  return (result: List) => {
    const sorted: Origin[] = [];
    for (let i = 0; i < origins.length; i++) {
      const known = twins.get(peekOwn(result, i));
      append(sorted, known?.origins[known.taken++] ?? 0);
    }
    const compared = joinAll([elements, contents, call.collected]);
    if (!inPlace) return fresh(call, result, sorted, compared, extentOf(list));
    place(call, list, 0, sorted, compared);
    return call.step;
  };
}

function sorting(inPlace: boolean): Model {
  return onList((call, list, length) => {
    const origins = itemsOf(list, 0, length);
    const byIndex = call.callee === ARRAY_SORT && length > 1 && isPlainArray(list) && isCallable(call.args[0]);
    return byIndex ? sortIndexes(call, list, origins) : matchValues(call, list, origins, inPlace);
  });
}
const ARRAY_SORT = Array.prototype.sort;

export const sortMethods: Models = { sort: sorting(true), toSorted: sorting(false) };
