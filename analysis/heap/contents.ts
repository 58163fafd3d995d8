// Everything that can be reached from a value: what unmodelled code may have read, or changed.
import type { Origin } from '../../trace/format.ts';
import { append, isObject, isPlainArray, realm, realProcess } from '../intrinsics.ts';
import { join, joinAll } from '../record/steps.ts';
import { logRewrite, logStale } from '../record/values.ts';
import { forEachEntry, type EntryVisitor } from './entries.ts';
import { joinDeleted } from './removals.ts';
import { isWritten, matters, shadowOf } from './shadow.ts';
import { clobber } from './slots.ts';

export interface Contents {
  origin: Origin;
  objects: object[];
  /** How many entries were visited. */
  size: number;
}

/** Entries that are followed from the arguments of one call, or from one operand. */
export const WALK_LIMIT = 4096;

/** Objects that traced code never wrote to can lead anywhere, such as from a socket to the whole of Node. */
const FOREIGN_DEPTH = 3;

// Rounds of the value log count upwards; these count down, so that the two can share a mark.
let rounds = 0;

/**
 * Walks breadth first, through about `limit` entries. From an object that traced code never wrote to, it goes on to
 * those that are known to matter; with `explores` also to the others, and notes which of them lead to one that does.
 */
export function contentsOf(roots: ArrayLike<unknown>, limit: number, explores = true): Contents {
  const round = --rounds;
  const origins: Origin[] = [];
  const found: { object: object; depth: number; holder: number }[] = [];
  let size = 0;
  let holder = -1;

  const reach = (value: unknown): void => {
    if (!isObject(value) || value === realm || value === realProcess) return;
    const depth = holder < 0 ? 0 : found[holder].depth;
    if (depth > (explores ? FOREIGN_DEPTH : 0) && !matters(value)) return;
    const shadow = shadowOf(value);
    const isOwn = isWritten(shadow);
    for (let at = isOwn ? holder : -1; at >= 0 && found[at].depth > 0; at = found[at].holder) {
      shadowOf(found[at].object).touched = true;
    }
    if (shadow.round === round) return;
    shadow.round = round;
    append(found, { object: value, depth: isOwn ? 0 : depth + 1, holder });
  };
  const visit: EntryVisitor = (key, value, origin) => {
    size++;
    if (origin) append(origins, origin);
    reach(key);
    reach(value);
  };

  for (let i = 0; i < roots.length; i++) reach(roots[i]);
  const objects: object[] = [];
  for (holder = 0; holder < found.length && size < limit; holder++) {
    const { object } = found[holder];
    const shadow = shadowOf(object);
    append(objects, object);
    append(origins, shadow.clobber);
    append(origins, shadow.extra?.forwarder?.contents?.() ?? 0);
    forEachEntry(object, shadow, limit - size, visit);
  }
  return { origin: joinAll(origins), objects, size };
}

/** Records that `origin`, which depends on these contents, may have changed any of them. */
export function clobberContents({ objects }: Contents, origin: Origin): void {
  for (let i = 0; i < objects.length; i++) {
    const object = objects[i];
    const shadow = shadowOf(object);
    if (shadow.extra?.frozen) continue;
    const wasWritten = isWritten(shadow);
    clobber(shadow, origin);
    shadow.written = wasWritten;
    if (isPlainArray(object)) shadow.length = object.length;
    shadow.view?.write(0, shadow.view.byteLength, origin);
    if (!wasWritten && shadow.view === undefined) logStale(shadow);
  }
  // These come last, so that the stale objects which they hold are described with them.
  for (let i = 0; i < objects.length; i++) if (!shadowOf(objects[i]).extra?.frozen) logRewrite(objects[i]);
}

/** What the set of an object's keys depends on, beyond the keys that it has: removals, and unmodelled changes. */
export function removalsOf(object: object): Origin {
  const shadow = shadowOf(object);
  const target = shadow.extra?.forwarder?.target;
  if (target !== undefined) return removalsOf(target);
  return join(joinDeleted(shadow), shadow.clobber);
}
