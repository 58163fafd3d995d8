// The probes of a package's tests, reads, writes and results.
import { UNWRITTEN, type Origin } from '../../trace/format.ts';
import { knownOrigin } from '../calls/exceptions.ts';
import { frame } from '../calls/invocation.ts';
import { normalKey, type Shadow, type Slots } from '../heap/shadow.ts';
import { originByName, originOf } from '../heap/slots.ts';
import { isObject } from '../intrinsics.ts';
import { SHADOW, SLOTS } from '../natives.ts';
import { key as toKey, slotAt } from '../probes/access.ts';
import { beginAccess, endAccess } from '../record/steps.ts';
import { isKnown, LOADING, type Fold } from './fold.ts';

type Stamped = Slots<unknown> & { [SHADOW]?: Shadow; [SLOTS]?: Slots<Origin> };

/** The latest read or write of a package's that may run a getter, a setter or a trap. */
export const access = { step: 0, fold: LOADING };

function begin(fold: Fold, step: Origin): Origin {
  access.fold = fold;
  return (access.step = step);
}

export const merged = (fold: Fold, a: Origin, b: Origin): Origin => fold.merge(a, b);

/** `isBare` says that the value itself is the condition, and is not compared with another. */
export function tested(fold: Fold, origin: Origin, isBare?: 1): Origin {
  if (!isKnown(origin)) return origin;
  fold.note((fold.latestTest = origin));
  // A framework looks at the type of all that a callback gives, which is no verdict on what it does next.
  if (origin === fold.answer && !fold.isOfFramework && !fold.isRendering && (isBare === 1 || fold.isVerdict)) {
    fold.answer = 0;
    fold.govern(origin);
  }
  return origin;
}

/** Where the program's error goes is up to that error. */
export function handling(fold: Fold, origin: Origin): Origin {
  if (fold.hasCalledBack) fold.govern(origin);
  return tested(fold, origin);
}

/** A new object is no constant: it is only a place for values, which have their own origins. */
const orChoice = (fold: Fold, value: unknown, origin: Origin): Origin =>
  isKnown(origin) ? origin : typeof value === 'object' && value !== null ? 0 : fold.choice;

/** For a value that outlives the function that has it. */
export function kept(fold: Fold, value: unknown, origin: Origin): Origin {
  return fold === LOADING ? UNWRITTEN : fold.own(orChoice(fold, value, origin));
}

/**
 * Gives the origin of a variable that is being assigned. One that a call fills and clears again, as with its current
 * scope, is as it was before. If it depended on that call, each call would be in the slice of the next.
 */
export function replacing(fold: Fold, former: unknown, from: Origin, value: unknown, written: Origin): Origin {
  if (!fold.isUnderway || fold.isOfFramework || fold.whole !== 0) return written;
  const { filled } = fold;
  if (filled?.origin === from && filled.former === value) return filled.from;
  if (filled !== undefined || (former !== undefined && former !== null) || !isObject(value)) return written;
  // Equal writes share a step, and this one has to tell its variable from all others.
  fold.filled = { former, from, origin: fold.step(written) };
  return fold.filled.origin;
}

/** Like `kept`, for a property that is assigned. A setter finds its step by its being the last. */
export function writing(fold: Fold, value: unknown, origin: Origin, base: Origin, key?: Origin): Origin {
  if (fold === LOADING) return begin(fold, UNWRITTEN);
  // Had it gone elsewhere, it might have overwritten a part of the result.
  fold.note(base);
  if (key !== undefined) fold.note(key);
  return begin(fold, fold.step(orChoice(fold, value, origin), key === undefined ? 0 : orChoice(fold, key, key)));
}

/** A read of what is no plain slot. */
function readSlowly(fold: Fold, base: Origin, object: unknown, key: PropertyKey, slot: Origin): unknown {
  const isMissing = object === undefined || object === null;
  const origin = fold.merge(base, slot);
  const step = fold === LOADING ? UNWRITTEN : isMissing ? fold.outcome(base) : fold.step(origin);
  beginAccess(begin(fold, step));
  const value = (object as Stamped)[key];
  if (endAccess(step) || !isKnown(frame.result)) frame.result = origin;
  else fold.note(origin);
  return value;
}

/** Gives `object.name`, and leaves its origin in the frame. A value that no step has put there comes with its object. */
export function readName(fold: Fold, base: Origin, object: Stamped, name: string): unknown {
  const slot = typeof object === 'string' ? UNWRITTEN : object?.[SLOTS]?.[name] || object?.[SHADOW]?.above?.quick[name];
  if (!slot) return readSlowly(fold, base, object, name, originByName(object, name));
  const value = object[name];
  if (slot !== UNWRITTEN) fold.note(base);
  frame.result = slot === UNWRITTEN ? base : slot;
  return value;
}

/** The same for `object[given]`. The key counts, as a table may turn one value into another. */
export function readKey(fold: Fold, base: Origin, object: Stamped, given: unknown, from: Origin): unknown {
  if (fold.whole === 0 || typeof given !== 'number')
    return readEntry(fold, base, object, toKey(object, given) as PropertyKey, from);
  const value = object[given];
  frame.result = fold.whole;
  return value;
}

function readEntry(fold: Fold, base: Origin, object: Stamped, key: PropertyKey, from: Origin): unknown {
  const shadow = object?.[SHADOW];
  let slot = typeof object === 'string' ? UNWRITTEN : slotAt(shadow, key);
  if (shadow?.view !== undefined && typeof key === 'number') slot = originOf(object, normalKey(key)) || UNWRITTEN;
  const value = slot
    ? object[key]
    : readSlowly(fold, base, object, key, isObject(key) ? 0 : originOf(object, normalKey(key)));
  if (slot && slot !== UNWRITTEN) fold.note(base);
  frame.result = fold.merge(!slot ? frame.result : slot === UNWRITTEN ? base : slot, from);
  return value;
}

/** For `return` and `yield` in the function with this tag. */
export const returned = (fold: Fold, origin: Origin, tag: number): Origin =>
  tag === fold.root ? (fold.formerResult ?? fold.outcome(origin)) : origin;

/** An error that is only thrown again still comes from where it was raised. */
export const throwing = (fold: Fold, origin: Origin, error: unknown): Origin =>
  (isObject(error) && knownOrigin(error)) || (fold === LOADING ? 0 : fold.outcome(origin));
