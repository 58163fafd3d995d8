// A server removes keys for as long as it runs. Under a moving window their origins are folded into one now and then,
// so that memory stays flat. A missing key then depends on all those removals, which errs on the safe side.
import type { Origin } from '../../trace/format.ts';
import { host } from '../host.ts';
import { append, hasOwn, ownKeys } from '../intrinsics.ts';
import { joinAll } from '../record/steps.ts';
import { extraOf, newSlots, type Shadow } from './shadow.ts';

const KEPT = 4096;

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
  return 0;
}
