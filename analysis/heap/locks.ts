// `Object.freeze` and its like lock an object. A later write then does nothing or throws, and the lock is the reason.
import type { Origin } from '../../trace/format.ts';
import { indexOf, isNativeError, peekOwn, safeDescriptor, sliceText, store } from '../intrinsics.ts';
import { extraOf, makeSpecial, newSlots, shadowOf, type Key, type Shadow } from './shadow.ts';

/** So many of the objects that were locked last are searched for the cause of a TypeError. */
const REMEMBERED = 64;

const latest: Shadow[] = [];
let count = 0;

function remember(shadow: Shadow): void {
  makeSpecial(shadow);
  store(latest, count++ % REMEMBERED, shadow);
}

/** From `origin` on, the object takes no new properties. If it is frozen, those that it has cannot change either. */
export function lockObject(object: object, origin: Origin, isFrozen: boolean): void {
  const extra = extraOf(shadowOf(object));
  // Locking an object again changes nothing, unless it is frozen only now.
  if (extra.lock === 0 || (isFrozen && !extra.frozen)) extra.lock = origin;
  extra.frozen ||= isFrozen;
  remember(shadowOf(object));
}

export function lockProperty(object: object, key: Key, origin: Origin): void {
  (extraOf(shadowOf(object)).locks ??= newSlots())[key] = origin;
  remember(shadowOf(object));
}

export function unlockProperty(object: object, key: Key): void {
  const locks = shadowOf(object).extra?.locks;
  if (locks !== undefined) locks[key] = 0;
}

/** What has locked an object against a change of this key, if anything has. */
export function lockOn({ object, extra }: Shadow, key: Key, change: 'write' | 'delete'): Origin {
  if (extra === undefined || (extra.lock === 0 && extra.locks === undefined)) return 0;
  const property = safeDescriptor(object, key);
  if (property === undefined) return change === 'write' ? extra.lock : 0;
  if (change === 'delete') return property.configurable ? 0 : extra.locks?.[key] || extra.lock;
  return property.writable ? 0 : extra.locks?.[key] || (extra.frozen ? extra.lock : 0);
}

const REFUSALS = [
  { before: "Cannot assign to read only property '", after: "' of ", change: 'write', exists: true },
  { before: 'Cannot add property ', after: ', object is not extensible', change: 'write', exists: false },
  { before: "Cannot delete property '", after: "' of ", change: 'delete', exists: true },
] as const;

/** In strict code the engine throws, and names only the key. The last object to be locked against that change is taken. */
export function lockBehind(error: unknown): Origin {
  const message = count > 0 && isNativeError(error) ? peekOwn(error, 'message') : undefined;
  for (let i = 0; typeof message === 'string' && i < REFUSALS.length; i++) {
    const { before, after, change, exists } = REFUSALS[i];
    if (indexOf(message, before) !== 0) continue;
    const key = sliceText(message, before.length, indexOf(message, after));
    for (let age = 1; age <= latest.length; age++) {
      const shadow = latest[(count - age) % REMEMBERED];
      const fits = (safeDescriptor(shadow.object, key) !== undefined) === exists;
      const lock = fits ? lockOn(shadow, key, change) : 0;
      if (lock !== 0) return lock;
    }
  }
  return 0;
}
