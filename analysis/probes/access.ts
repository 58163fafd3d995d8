// Reads and writes of properties. The access itself stays in the program's code, between two probes.
import { ARITY_BITS, presenceOf, Synthetic, type Origin, type StepId } from '../../trace/format.ts';
import { frame } from '../calls/invocation.ts';
import { isTrapped } from '../calls/traps.ts';
import { REDACTED } from '../environment.ts';
import { contentsOf, removalsOf, WALK_LIMIT } from '../heap/contents.ts';
import { noteRead } from '../heap/copied-reads.ts';
import {
  addSlot,
  beginSlots,
  extraOf,
  isIndex,
  newSlots,
  NO_SLOTS,
  normalKey,
  shadowOf,
  type Key,
  type Shadow,
  type Slots,
} from '../heap/shadow.ts';
import { assign, blameLock, originAbove, originByName, originOf, remove, setSlot } from '../heap/slots.ts';
import { host } from '../host.ts';
import { inheritsIndexes, isObject, isProxy, ownKeys, peekOwn, realm } from '../intrinsics.ts';
import { keepOutOfLine } from '../natives.ts';
import { environment, noteComputedRead, noteListing } from '../record/redaction.ts';
import {
  access2,
  access3,
  beginAccess,
  derive,
  endAccess,
  endQuietly,
  join,
  joinAll,
  setImplicit,
  settle,
  step2,
} from '../record/steps.ts';
import { values } from '../record/values.ts';

export { originByName };

export function get(header: number, control: Origin, from: Origin, object: unknown, name: string): StepId {
  return access2(header, control, from, originByName(object, name));
}

// prettier-ignore
export function getAt(
  header: number, control: Origin, from: Origin, keyFrom: Origin, object: unknown, key: unknown,
): StepId {
  if (values.recording && typeof key === 'string') noteComputedRead(object, key);
  return access3(header, control, from, keyFrom, isObject(key) ? 0 : originOf(object, normalKey(key)));
}

/** For the addresses of reads that make a step, which are rare once reads are elided. */
export function bundle(...origins: Origin[]): Origin {
  return joinAll(origins);
}

keepOutOfLine(bundle, get, getAt, got, convertKey, wroteSlowly, wrote, convert);

// prettier-ignore
export function getSuper(
  header: number, control: Origin, from: Origin, keyFrom: Origin, receiver: unknown, key: unknown,
): StepId {
  return access3(header, control, from, keyFrom, originAbove(receiver, normalKey(key)));
}

/** `key in object`. */
// prettier-ignore
export function has(
  header: number, control: Origin, from: Origin, keyFrom: Origin, object: unknown, key: unknown,
): StepId {
  return access3(header, control, from, keyFrom, isObject(object) ? presenceOf(originOf(object, normalKey(key))) : 0);
}

/** Ends a read. If a getter or trap ran, the value is its result. */
export function got(step: StepId, value: unknown): Origin {
  noteRead(value);
  return settle(endAccess(step) ? step : join(step, frame.result), value);
}

function convertKey(object: unknown, given: unknown): unknown {
  if (!isObject(given) || object === undefined || object === null) return given;
  return ownKeys({ [operand(given) as never]: 0 })[0];
}

function convert(value: object | null): void {
  if (value !== null) setImplicit(join(setImplicit(0), contentsOf([value], WALK_LIMIT).origin));
}

/** Takes what conversions have left for the next step, when other steps will come first. */
export function taken(): Origin {
  return setImplicit(0);
}

/** Ends a write. If a setter or a `set` trap ran, that did the writing. */
export function wrote(step: StepId, object: unknown, given: unknown, value: unknown): void {
  const isUndisturbed = endAccess(step);
  if (!isObject(object)) return;
  if (isUndisturbed) return assign(object, normalKey(given), step, value);
  if (!isProxy(object) || isTrapped(object, 'set')) return;
  // Other traps may have had a hand in it, but need not have been told where the value came from.
  const written = originOf(object, normalKey(given));
  assign(object, normalKey(given), written > step ? join(step, written) : step, value);
}

const DISCARDED = newSlots<Origin>();

// prettier-ignore
function wroteSlowly(
  step: StepId, object: unknown, name: string, value: unknown, slots: Slots<Origin> | undefined,
): Slots<Origin> {
  const first = slots === undefined && isObject(object) ? beginSlots(object) : undefined;
  if (first !== undefined && endQuietly(step)) return first;
  if ((first ?? slots ?? NO_SLOTS) !== NO_SLOTS) addSlot(first ?? slots!, name);
  wrote(step, object, name, value);
  return DISCARDED;
}

function wroteText(step: StepId, object: unknown, given: string, value: unknown, shadow: Shadow): void {
  const isName = normalKey(given) === given && given !== 'length' && given !== '__proto__';
  if (isName && endQuietly(step)) shadow.properties[given] = step;
  else wrote(step, object, given, value);
}

/** The probes that V8 is to inline into the program's code. See `makeAppenders` for the parameters. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- it would repeat each signature
function makeAccessProbes(noSlots: Slots<Origin>, inherits: () => boolean, endsQuietly: typeof endQuietly) {
  /** The origin of `object[key]` if that is a slot that was simply written, which no getter stands behind; else 0. */
  function slotAt(shadow: Shadow | undefined, key: unknown): Origin | undefined {
    if (shadow === undefined || shadow.quick !== shadow.properties) return 0;
    if (typeof key === 'string') return shadow.properties[key];
    return typeof key === 'number' && key >= 0 && shadow.elements !== undefined && !inherits()
      ? shadow.elements[key + shadow.offset]
      : 0;
  }

  /** Converts an object to a key, so that this happens once. The engine first rejects a missing base. */
  function key(object: unknown, given: unknown): unknown {
    return typeof given === 'number' || typeof given === 'string' ? given : convertKey(object, given);
  }

  /** An operator is about to convert this value, and an object converts by its contents. */
  function operand<T>(value: T): T {
    if (typeof value !== 'number') convertIfObject(value);
    return value;
  }

  function convertIfObject(value: unknown): void {
    if (typeof value === 'object') convert(value);
  }

  /** Ends a write by name, and returns the slots for the program's code to put the step in. */
  // prettier-ignore
  function wroteNamed(
    step: StepId, object: unknown, name: string, value: unknown, slots: Slots<Origin> | undefined,
  ): Slots<Origin> {
    return slots !== undefined && slots !== noSlots && endsQuietly(step)
      ? slots
      : wroteSlowly(step, object, name, value, slots);
  }

  // prettier-ignore
  function wroteAt(
    step: StepId, object: unknown, given: unknown, value: unknown, shadow: Shadow | undefined,
  ): void {
    if (shadow === undefined || shadow.special) return wrote(step, object, given, value);
    if (typeof given === 'string') return wroteText(step, object, given, value, shadow);
    const { elements, length } = shadow;
    if (elements === undefined || length < 0 || !isIndex(given) || inherits() || !endsQuietly(step))
      return wrote(step, object, given, value);
    elements[given + shadow.offset] = step;
    if (given < length) return;
    shadow.length = given + 1;
    shadow.properties.length = -step;
  }

  return { slotAt, key, operand, wroteNamed, wroteAt };
}

export const { slotAt, key, operand, wroteNamed, wroteAt } = makeAccessProbes(NO_SLOTS, inheritsIndexes, endQuietly);

/** A class field, or a write to a private one. */
export function define(step: StepId, object: object, given: unknown, value: unknown, isPrivate: boolean): void {
  const shadow = shadowOf(object);
  const slot = normalKey(given);
  if (isPrivate && (isObject(value) || shadow.extra?.privates !== undefined)) {
    (extraOf(shadow).privates ??= newSlots())[slot] = value;
  }
  setSlot(shadow, slot, step, value);
}

export function wrotePrivate(step: StepId, object: object, name: string, value: unknown): void {
  if (endAccess(step)) define(step, object, name, value, true);
}

export function deleted(step: StepId, object: unknown, given: unknown, succeeded: boolean): Origin {
  const origin = got(step, succeeded);
  if (isObject(object) && isTrapped(object, 'deleteProperty')) return origin;
  if (succeeded && isObject(object)) remove(object, normalKey(given), step);
  else if (isObject(object)) blameLock(shadowOf(object), normalKey(given), 'delete');
  return origin;
}

/** One round of `for-in`; `name` is undefined at the end. */
export function enumerate(header: number, control: Origin, from: Origin, object: unknown, name?: string): StepId {
  if (!isObject(object)) return step2(header, control, name !== undefined, from, 0);
  // Values may be kept again later, so a listing of the environment counts at any time.
  if (
    name !== undefined &&
    header >> ARITY_BITS !== Synthetic.Inside &&
    (values.recording || host.environment.has(name))
  )
    noteListing(object, name);
  const origin = name === undefined ? removalsOf(object) : presenceOf(originOf(object, normalKey(name)));
  return step2(header, control, name !== undefined, from, origin);
}

export const readGlobal = (name: string): Origin => originOf(realm, name);

export function wroteGlobal(step: StepId, name: string): StepId {
  assign(realm, name, step, peekOwn(realm, name));
  return step;
}

export const lastRead = { origin: 0 };

/** Reads a property for the program, on behalf of the call at `step`. */
export function readTraced(step: StepId, object: object, name: Key): unknown {
  const read = beginAccess(derive(step, originOf(object, normalKey(name))));
  const value = (object as Slots<unknown>)[name];
  lastRead.origin = got(read, values.recording && environment().withholds(name, value) ? REDACTED : value);
  return value;
}
