// The keys that have been deleted from an object. A server removes keys for as long as it runs. Under a moving window
// their origins are folded into one now and then, so that memory stays flat. A missing key then depends on all those
// removals, which errs on the safe side.
import type { Origin } from '../../trace/format.ts';
import { host } from '../host.ts';
import { append, hasOwn, ownKeys } from '../intrinsics.ts';
import { joinAll } from '../record/steps.ts';
import { OriginTree } from './origin-tree.ts';
import { extraOf, newSlots, type Key, type Shadow } from './shadow.ts';

const KEPT = 4096;
/** Up to this many deleted keys are joined one by one. */
const FEW = 32;

export function setDeleted(shadow: Shadow, key: Key, origin: Origin): void {
  (shadow.deleted ??= newSlots())[key] = origin;
  const tree = shadow.extra?.removalTree;
  tree?.origins.set((tree.indexes[key] ??= tree.origins.size), origin);
}

/** What the last removal of each key depends on. A queue or a cache has lost far too many keys to visit them each time. */
export function joinDeleted(shadow: Shadow): Origin {
  if (shadow.deleted === undefined) return 0;
  const tree = shadow.extra?.removalTree;
  if (tree !== undefined) return tree.origins.joinRange(0, tree.origins.size);
  const origins: Origin[] = [];
  const keys = ownKeys(shadow.deleted);
  for (let i = 0; i < keys.length; i++) append(origins, shadow.deleted[keys[i]]!);
  if (keys.length > FEW) {
    const indexes = newSlots<number>();
    for (let i = 0; i < keys.length; i++) indexes[keys[i]] = i;
    extraOf(shadow).removalTree = { origins: new OriginTree(origins), indexes };
  }
  return joinAll(origins);
}

/** Among a shadow's deleted keys, this stands for those that were folded. */
export const FOLDED = Symbol('removed');

/** Counts a removal. `fold` returns how many keys are left, which is what the next fold will cost. */
export function countRemoval(shadow: Shadow, fold: (shadow: Shadow) => number): void {
  if (host.segmentBytes !== undefined && ++extraOf(shadow).removals > KEPT) shadow.extra!.removals = -fold(shadow);
}

export function foldDeleted(shadow: Shadow): number {
  const origins: Origin[] = [];
  const keys = ownKeys(shadow.deleted!);
  for (let i = 0; i < keys.length; i++) {
    append(origins, shadow.deleted![keys[i]]!);
    if (!hasOwn(shadow.object, keys[i])) delete shadow.properties[keys[i]];
  }
  (shadow.deleted = newSlots())[FOLDED] = joinAll(origins);
  shadow.extra!.removalTree = undefined;
  return 0;
}
