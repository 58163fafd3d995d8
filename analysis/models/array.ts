// Array methods that copy or move elements. Typed arrays share those that they have.
import type { Origin } from '../../trace/format.ts';
import type { Model, Shortcut } from '../calls/invocation.ts';
import { findShadow, NO_LENGTH, shadowOf } from '../heap/shadow.ts';
import {
  append,
  hasOwn,
  isObject,
  isPlainArray,
  isProxy,
  min,
  peek,
  peekOwn,
  shielded,
  tail,
  trunc,
} from '../intrinsics.ts';
import { derive, join, joinAll } from '../record/steps.ts';
import { values } from '../record/values.ts';
import { arraySearches } from './array-searches.ts';
import { shift, splice, spliced, unshift } from './array-splices.ts';
import { isCallable, mapItems, reads, recordItems, relativeIndex, shallow, type Models } from './common.ts';
import {
  appendAll,
  extentOf,
  fresh,
  itemOf,
  itemsOf,
  lengthOf,
  markBytes,
  onList,
  place,
  setExtent,
  setItem,
  type List,
} from './lists.ts';

const SPREADABLE = Symbol.isConcatSpreadable;

function reversed(origins: Origin[]): Origin[] {
  const result: Origin[] = [];
  for (let i = origins.length - 1; i >= 0; i--) append(result, origins[i]);
  return result;
}

function flatten(list: List, depth: number, path: Origin, origins: Origin[], extents: Origin[]): void {
  append(extents, join(path, extentOf(list)));
  for (let i = 0; i < list.length; i++) {
    if (!hasOwn(list, i)) continue;
    const value = peekOwn(list, i);
    const origin = join(path, itemOf(list, i));
    if (depth >= 1 && isPlainArray(value)) flatten(value, depth - 1, origin, origins, extents);
    else append(origins, origin);
  }
}

export const pushShortcut: Shortcut = (step, list, argument) => {
  const shadow = isObject(list) && !values.recording ? findShadow(list) : undefined;
  if (shadow?.elements === undefined || shadow.length === NO_LENGTH || shadow.quick !== shadow.properties) return 0;
  const { length } = list as unknown[];
  shielded(shadow.elements)[length + shadow.offset] = derive(step, argument);
  shadow.length = length + 1;
  return (shadow.properties.length = derive(step, shadow.properties.length! | 0));
};

export const arrayMethods: Models = {
  push: onList((call, list, length) => {
    const extent = extentOf(list);
    return () => {
      place(call, list, length, call.origins, 0);
      const grown = call.derive(extent);
      setExtent(list, grown);
      return grown;
    };
  }),
  pop: onList((call, list, length) => {
    const extent = extentOf(list);
    const last = length > 0 ? itemOf(list, length - 1) : extent;
    return () => {
      setExtent(list, call.derive(extent));
      return call.derive(last);
    };
  }),
  shift,
  unshift,
  splice,
  toSpliced: onList((call, list, length) => {
    const { start, end, placed } = spliced(call, list, length);
    if (end !== end) return undefined;
    const origins = appendAll(appendAll(itemsOf(list, 0, start), tail(call.origins, 2)), itemsOf(list, end, length));
    return (result: List) => fresh(call, result, origins, placed, extentOf(list));
  }),
  slice: onList((call, list, length) => {
    const from = relativeIndex(call.args[0], length, 0);
    const to = relativeIndex(call.args[1], length, length);
    if (from !== from || to !== to) return undefined;
    return (result: List) =>
      fresh(call, result, itemsOf(list, from, to), call.origin(0), join(extentOf(list), call.origin(1)));
  }),
  concat: onList((call, list) => {
    const origins: Origin[] = [];
    const extents: Origin[] = [];
    for (let i = -1; i < call.args.length; i++) {
      const part = i < 0 ? list : call.args[i];
      if (isObject(part) && (peek(part, SPREADABLE) !== undefined || isProxy(part))) return undefined;
      const path = i < 0 ? 0 : call.origins[i];
      if (!isPlainArray(part)) append(origins, path);
      else {
        for (let j = 0; j < part.length; j++) append(origins, join(path, itemOf(part, j)));
        append(extents, join(path, extentOf(part)));
      }
    }
    return (result: List) => fresh(call, result, origins, 0, joinAll(extents));
  }),
  flat: onList((call, list) => (result: List) => {
    const origins: Origin[] = [];
    const extents: Origin[] = [];
    flatten(list, typeof call.args[0] === 'number' ? call.args[0] : 1, 0, origins, extents);
    if (origins.length !== lengthOf(result)) return call.derive(joinAll(origins), joinAll(extents));
    return fresh(call, result, origins, call.origin(0), joinAll(extents));
  }),
  reverse: onList((call, list, length) => {
    const origins = reversed(itemsOf(list, 0, length));
    return () => (place(call, list, 0, origins, 0), call.step);
  }),
  toReversed: onList(
    (call, list, length) => (result: List) =>
      fresh(call, result, reversed(itemsOf(list, 0, length)), 0, extentOf(list)),
  ),
  fill: onList((call, list, length) => {
    const from = relativeIndex(call.args[1], length, 0);
    const to = relativeIndex(call.args[2], length, length);
    if (from !== from || to !== to) return undefined;
    return () => {
      const origin = call.derive(call.originsFrom(0));
      const { view } = shadowOf(list);
      if (view === undefined) for (let i = from; i < to; i++) setItem(list, i, origin);
      else {
        view.write(from * view.width, to * view.width, origin);
        markBytes(list, from * view.width, to * view.width);
      }
      return call.step;
    };
  }),
  copyWithin: onList((call, list, length) => {
    const at = relativeIndex(call.args[0], length, 0);
    const from = relativeIndex(call.args[1], length, 0);
    const to = min(relativeIndex(call.args[2], length, length), from + length - at);
    if (to !== to) return undefined;
    const origins = itemsOf(list, from, to);
    return () => (place(call, list, at, origins, call.originsFrom(0)), call.step);
  }),
  at: onList((call, list, length) => {
    if (typeof call.args[0] !== 'number') return undefined;
    const given = trunc(call.args[0]) || 0;
    const index = given < 0 ? length + given : given;
    return () => call.derive(index >= 0 && index < length ? itemOf(list, index) : extentOf(list), call.origin(0));
  }),
  with: onList((call, list, length) => {
    const index = relativeIndex(call.args[0], length, 0);
    if (index !== index) return undefined;
    return (result: List) => {
      const origins = shielded(itemsOf(list, 0, length));
      origins[index] = join(call.origin(0), call.origin(1));
      return fresh(call, result, origins, 0, extentOf(list));
    };
  }),
  ...arraySearches,
  'join toString toLocaleString': reads,
};

const from: Model = (call) => {
  const source = call.args[0] as List;
  const recorded = recordItems(call, 0);
  const length = lengthOf(source);
  if (recorded === undefined && length === NO_LENGTH) return undefined;
  const origins = recorded?.origins ?? itemsOf(source, 0, length);
  const mapped = isCallable(call.args[1])
    ? mapItems(call, 1, (i) => call.derive(origins[i], call.origin(0)))
    : undefined;
  return (result: List) =>
    fresh(call, result, mapped?.origins ?? origins, call.origin(0), recorded?.extent ?? extentOf(source));
};

const of: Model = (call) => (result: List) => fresh(call, result, call.origins, 0, 0);

export const arrayFunctions: Models = { from, of, isArray: shallow };

export const newArray: Model = (call) => {
  if (call.args.length !== 1 || typeof call.args[0] !== 'number') return of(call);
  return (result: List) => (setExtent(result, call.derive(call.origin(0))), call.step);
};
