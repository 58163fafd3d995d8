// Carries the origin of an error from where it is raised to where it is caught.
import type { Origin, StepId } from '../../trace/format.ts';
import type { FaultNote } from '../../trace/notes.ts';
import { firstTracedFrame } from '../disguise/stack.ts';
import { lockBehind } from '../heap/locks.ts';
import {
  indexOf,
  is,
  isNativeError,
  isObject,
  lastIndexOf,
  max,
  peekOwn,
  SafeTypeError,
  SafeWeakMap,
  sliceText,
} from '../intrinsics.ts';
import { note } from '../record/sink.ts';
import { faultingStep, join, lastStep, setImplicit, step1, takeAccess } from '../record/steps.ts';
import { abortBehind } from './aborts.ts';
import { frame, type Invocation } from './invocation.ts';

/** What an error needs to know of the async function or generator that it arrives in. */
interface Suspendable {
  invocation: Invocation | undefined;
  interrupted(error?: unknown): Origin;
}

const thrownObjects = new SafeWeakMap<object, Origin>();
const thrownPrimitive = { value: undefined as unknown, origin: 0 };
/** An access or call that failed, kept while `finally` blocks run. */
let fault: Origin = 0;
let failedAccess: StepId = 0;
let latest: unknown;
/** For an error that no step accounts for: how far the run had got, and what was taken for its origin instead. */
const unaccounted = new SafeWeakMap<object, Pick<FaultNote, 'after' | 'entry' | 'standIn'>>();

/** A test runner may hand over a copy of an error. */
function isCopyOfLatest(error: object): boolean {
  const message = peekOwn(error, 'message');
  return typeof message === 'string' && message === peekOwn(latest, 'message');
}

/** The origin of an error that traced code has seen. */
export function knownOrigin(error: unknown): Origin | undefined {
  if (!isObject(error)) return is(thrownPrimitive.value, error) ? thrownPrimitive.origin || undefined : undefined;
  return thrownObjects.get(error) ?? (isCopyOfLatest(error) ? thrownObjects.get(latest as object) : undefined);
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
  const access = takeAccess();
  if (access !== 0) failedAccess = access;
  if (access !== 0 || failed === invocation || failed === undefined) return access;
  // A `finally` block inside that call has already seen what went wrong.
  return failed.explain?.() ?? (fault > failed.step ? fault : failed.contents);
}

/** `invocation` is the one that was running when the `try` began. */
export function originOfError(error: unknown, invocation: Invocation | undefined, coroutine?: Suspendable): Origin {
  const awaited = coroutine?.interrupted(error) ?? 0;
  const after = lastStep();
  const failure = unwind(coroutine === undefined ? invocation : coroutine.invocation) || fault;
  const primitive = is(thrownPrimitive.value, error) ? thrownPrimitive.origin : 0;
  const known = isObject(error) ? join(thrownObjects.get(error) ?? 0, abortBehind(error)) : primitive;
  fault = 0;
  setImplicit(0);
  const standIn = known || awaited !== 0 ? 0 : failure || faultingStep();
  const isAccess = failure !== 0 && failure === failedAccess;
  if (!known && !isAccess && isObject(error)) unaccounted.set(error, { after, entry: frame.call, standIn });
  const origin = join(known || (awaited === 0 ? join(standIn, lockBehind(error)) : 0), awaited);
  thrown(origin, error);
  return origin;
}

/** Whether the stack starts in this file, and not in a built-in or a package that the file has called. */
function startsIn(stack: unknown, file: string): boolean {
  const start = typeof stack === 'string' ? indexOf(stack, '\n    at ') : -1;
  if (start < 0) return false;
  const end = indexOf(`${stack as string}\n`, '\n', start + 1);
  const frame = sliceText(stack as string, start, end);
  // Mocha shortens the paths, so only the names can be compared.
  const name = sliceText(file, max(lastIndexOf(file, '/'), lastIndexOf(file, '\\')) + 1);
  return indexOf(frame, `${name}:`) >= 0 && indexOf(frame, 'node_modules') < 0 === indexOf(file, 'node_modules') < 0;
}

/**
 * An operator or a bare name fails between two steps, so only the error's stack tells where. That is read once the error
 * is being reported, since reading it any earlier would change what it says.
 */
export function noteFault(error: unknown): void {
  if (!isObject(error)) return;
  const original = unaccounted.has(error) || !isCopyOfLatest(error) ? error : (latest as object);
  const between = unaccounted.get(original);
  if (between === undefined) return;
  // Vitest hands over a plain copy, of which the text of the stack is all that is known.
  if (!isNativeError(original)) return note({ type: 'fault', ...between });
  const top = firstTracedFrame(original);
  if (top !== undefined && startsIn((original as Error).stack, top.file))
    note({ type: 'fault', ...between, at: [top.source, top.line, top.column] });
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
