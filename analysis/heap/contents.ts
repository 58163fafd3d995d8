// Everything that can be reached from a value: what unmodelled code may have read, or changed.
import { append, isObject, isPlainArray, ownKeys, realm } from '../intrinsics.ts';
import { join, joinAll } from '../record/steps.ts';
import { logRewrite } from '../record/values.ts';
import type { Origin } from '../trace/format.ts';
import { forEachEntry, type EntryVisitor } from './entries.ts';
import { isWritten, shadowOf } from './shadow.ts';
import { blur } from './slots.ts';

export interface Contents {
  origin: Origin;
  objects: object[];
  /** How many entries were visited. */
  size: number;
  /** False if the walk stopped at its limit. */
  complete: boolean;
}

/** Objects that traced code never wrote to can lead anywhere, such as from a socket to the whole of Node. */
const FOREIGN_DEPTH = 3;

// Rounds of the value log count upwards; these count down, so that the two can share a mark.
let rounds = 0;

/** Walks breadth first, through about `limit` entries. */
export function contentsOf(roots: ArrayLike<unknown>, limit: number): Contents {
  const round = --rounds;
  const origins: Origin[] = [];
  const objects: object[] = [];
  const depths: number[] = [];
  let size = 0;
  let depth = 0;

  const reach = (value: unknown): void => {
    if (!isObject(value) || value === realm || value === process) return;
    const shadow = shadowOf(value);
    if (shadow.round === round || (!isWritten(shadow) && depth > FOREIGN_DEPTH)) return;
    shadow.round = round;
    append(objects, value);
    append(depths, shadow.written ? 0 : depth);
  };
  const visit: EntryVisitor = (key, value, origin) => {
    size++;
    if (origin) append(origins, origin);
    reach(key);
    reach(value);
  };

  for (let i = 0; i < roots.length; i++) reach(roots[i]);
  let next = 0;
  for (; next < objects.length && size < limit; next++) {
    const shadow = shadowOf(objects[next]);
    depth = depths[next] + 1;
    append(origins, shadow.blur);
    forEachEntry(objects[next], shadow, limit - size, visit);
  }
  objects.length = next;
  return { origin: joinAll(origins), objects, size, complete: size < limit };
}

/** Records that `origin`, which depends on these contents, may have changed any of them. */
export function blurContents({ objects }: Contents, origin: Origin): void {
  for (let i = 0; i < objects.length; i++) {
    const object = objects[i];
    const shadow = shadowOf(object);
    if (shadow.extra?.frozen) continue;
    const wasWritten = isWritten(shadow);
    blur(shadow, origin);
    shadow.written = wasWritten;
    if (isPlainArray(object)) shadow.length = object.length;
    shadow.view?.write(0, shadow.view.byteLength, origin);
    if (wasWritten || shadow.view !== undefined) logRewrite(object);
    else shadow.described = false;
  }
}

/** What the set of an object's keys depends on, beyond the keys that it has: removals, and unmodelled changes. */
export function removalsOf(object: object): Origin {
  const shadow = shadowOf(object);
  const target = shadow.extra?.forwarder?.target;
  if (target !== undefined) return removalsOf(target);
  const origins: Origin[] = [];
  const keys = shadow.deleted === undefined ? [] : ownKeys(shadow.deleted);
  for (let i = 0; i < keys.length; i++) append(origins, shadow.deleted![keys[i]]!);
  return join(joinAll(origins), shadow.blur);
}
