// Array methods that add or remove elements before others, and so move those.
import type { Origin } from '../../trace/format.ts';
import type { Invocation } from '../calls/invocation.ts';
import { NO_LENGTH, shadowOf } from '../heap/shadow.ts';
import { clobber } from '../heap/slots.ts';
import { min, tail } from '../intrinsics.ts';
import { join, joinAll } from '../record/steps.ts';
import { logClobber, logShift } from '../record/values.ts';
import { relativeIndex } from './common.ts';
import { appendAll, extentOf, fresh, itemOf, itemsOf, onList, place, setExtent, treeOf, type List } from './lists.ts';

/** Longer lists are shifted by an offset, and one step stands for all the moves. */
const MOVED_ONE_BY_ONE = 16;

/** The range that `splice` or `toSpliced` replaces, and what has chosen it. */
export function spliced(call: Invocation, list: List, length: number): { start: number; end: number; placed: Origin } {
  const start = relativeIndex(call.args[0], length, 0);
  const given = call.args[1];
  const count =
    call.args.length === 1 ? length : typeof given === 'number' && given < 0 ? 0 : relativeIndex(given, length, 0);
  const fromEnd = typeof call.args[0] === 'number' && call.args[0] < 0 ? extentOf(list) : 0;
  return { start, end: min(start + count, length), placed: joinAll([call.origin(0), call.origin(1), fromEnd]) };
}

/**
 * Prepares for `added` to replace the elements from `start` up to `end`, steered by `placed`, and for those after them
 * to move. Returns what records that.
 */
// prettier-ignore
function replacing(
  call: Invocation, list: List, length: number, start: number, end: number, added: Origin[], placed: Origin,
): () => void {
  const shadow = shadowOf(list);
  const dropped = end - start - added.length;
  const moved = dropped === 0 ? 0 : length - end;
  const tree = moved > 0 ? treeOf(list, length, moved) : undefined;
  const origins = tree === undefined ? appendAll(added, itemsOf(list, end, end + moved)) : added;
  return () => {
    if (tree !== undefined) {
      const move = call.derive(placed);
      // A getter or setter of an element may have run since, and used the array.
      if (shadow.extra!.tree === tree) tree.splice(start, end, added.length, move);
      else clobber(shadow, join(move, shadow.clobber));
      logShift(shadow, dropped, start);
      logClobber(shadow, move);
    }
    place(call, list, start, origins, placed);
  };
}

export const splice = onList((call, list, length) => {
  const { start, end, placed } = spliced(call, list, length);
  if (end !== end) return undefined;
  const removed = itemsOf(list, start, end);
  const replace = replacing(call, list, length, start, end, tail(call.origins, 2), placed);
  const extent = extentOf(list);
  return (result: List) => {
    replace();
    setExtent(list, call.derive(extent, placed));
    return fresh(call, result, removed, placed, extent);
  };
});

export const unshift = onList((call, list, length) => {
  const replace = replacing(call, list, length, 0, 0, tail(call.origins, 0), 0);
  const extent = extentOf(list);
  return () => {
    replace();
    setExtent(list, call.derive(extent));
    return extentOf(list);
  };
});

/** Prepares for the first element to go. Returns what records that. */
function droppingFirst(call: Invocation, list: List, length: number): () => void {
  const shadow = shadowOf(list);
  if (shadow.extra?.tree !== undefined) return replacing(call, list, length, 0, 1, [], 0);
  const moved = length <= MOVED_ONE_BY_ONE || shadow.length === NO_LENGTH ? itemsOf(list, 1, length) : undefined;
  return () => {
    logShift(shadow, 1);
    if (moved !== undefined) return place(call, list, 0, moved, 0);
    clobber(shadow, call.derive(shadow.clobber));
    // A queue must not grow its shadow for ever.
    if (++shadow.offset > length && shadow.elements !== undefined) {
      shadow.elements = tail(shadow.elements, shadow.offset);
      shadow.offset = 0;
    }
  };
}

export const shift = onList((call, list, length) => {
  const extent = extentOf(list);
  if (length === 0) return () => call.derive(extent);
  const first = itemOf(list, 0);
  const drop = droppingFirst(call, list, length);
  return () => {
    drop();
    setExtent(list, call.derive(extent));
    return call.derive(first);
  };
});
