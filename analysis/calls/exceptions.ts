// Carries the origin of an error from where it is raised to where it is caught.
import type { Origin, StepId } from '../../trace/format.ts';
import { lockBehind } from '../heap/locks.ts';
import { is, isObject, peekOwn, SafeTypeError, SafeWeakMap } from '../intrinsics.ts';
import { faultingStep, join, lastStep, setImplicit, step1, takeAccess } from '../record/steps.ts';
import { frame, type Invocation } from './invocation.ts';

/** What an error needs to know of the async function or generator that it arrives in. */
interface Suspendable {
  invocation: Invocation | undefined;
  interrupted(): Origin;
}

const thrownObjects = new SafeWeakMap<object, Origin>();
const thrownPrimitive = { value: undefined as unknown, origin: 0 };
/** An access or call that failed, kept while `finally` blocks run. */
let fault: Origin = 0;
let latest: unknown;

/** The origin of an error that traced code has seen. A test runner may hand over a copy of the latest one. */
export function knownOrigin(error: unknown): Origin | undefined {
  if (!isObject(error)) return is(thrownPrimitive.value, error) ? thrownPrimitive.origin || undefined : undefined;
  const message = peekOwn(error, 'message');
  const isCopy = typeof message === 'string' && message === peekOwn(latest, 'message');
  return thrownObjects.get(error) ?? (isCopy ? thrownObjects.get(latest as object) : undefined);
}

/** The origin of an error that no step has followed, if there is one: code that is not traced has caught it. */
export function unansweredError(): Origin {
  const origin = takeAccess() || (knownOrigin(latest) ?? 0);
  return origin >= lastStep() ? origin : 0;
}

export function forgetErrors(): void {
  latest = undefined;
  fault = 0;
}

export function thrown<T>(origin: Origin, error: T): T {
  latest = error;
  if (isObject(error)) thrownObjects.set(error, origin);
  else {
    thrownPrimitive.value = error;
    thrownPrimitive.origin = origin;
  }
  return error;
}

/** Throws what the engine would have thrown at `step`, had it seen the original text. */
export function raise(step: Origin, message: string): never {
  throw thrown(step, new SafeTypeError(message));
}

/** Drops the calls that an error has cut short, and returns the innermost one's inputs. */
function unwind(invocation: Invocation | undefined): Origin {
  const failed = frame.invocation;
  frame.invocation = invocation;
  frame.expected = 0;
  return takeAccess() || (failed !== invocation && failed !== undefined ? (failed.explain?.() ?? failed.contents) : 0);
}

/** `invocation` is the one that was running when the `try` began. */
export function originOfError(error: unknown, invocation: Invocation | undefined, coroutine?: Suspendable): Origin {
  const awaited = coroutine?.interrupted() ?? 0;
  const failure = unwind(coroutine === undefined ? invocation : coroutine.invocation) || fault;
  const primitive = is(thrownPrimitive.value, error) ? thrownPrimitive.origin : 0;
  const known = isObject(error) ? thrownObjects.get(error) : primitive;
  fault = 0;
  setImplicit(0);
  const origin = join(known || (awaited === 0 ? join(failure || faultingStep(), lockBehind(error)) : 0), awaited);
  thrown(origin, error);
  return origin;
}

// prettier-ignore
export function caught(
  header: number, error: unknown, invocation: Invocation | undefined, coroutine?: Suspendable,
): StepId {
  const origin = originOfError(error, invocation, coroutine);
  return step1(header, origin, error, origin);
}

/** Starts a `finally` block, and returns the result that it must put back. */
export function finalize(invocation: Invocation | undefined, coroutine?: Suspendable): Origin {
  const awaited = coroutine?.interrupted() ?? 0;
  fault = unwind(coroutine === undefined ? invocation : coroutine.invocation) || awaited || fault;
  return frame.result;
}
