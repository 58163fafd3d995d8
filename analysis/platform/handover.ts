// How an origin stays with a value that Node hands on: to another of its own functions, or back to the program.
import type { Origin, StepId } from '../../trace/format.ts';
import { begin, done } from '../calls/dispatch.ts';
import { finalize, knownOrigin, thrown } from '../calls/exceptions.ts';
import { frame, Invocation } from '../calls/invocation.ts';
import { apply, is, isObject, type AnyFunction } from '../intrinsics.ts';
import type { Fold } from '../packages/fold.ts';
import { derive, governed } from '../record/steps.ts';

// Node may catch an error that one of these calls throws, and then nothing else would drop the calls that it has cut
// short. They share no helper for that, since each frame of the tracer's takes the place of one in the error's stack.

/** Calls one of Node's functions as if traced code had, so that what it calls in turn can ask `handedOrigin`. */
// prettier-ignore
export function callNode(
  step: StepId, callee: AnyFunction, self: unknown, args: unknown[], origins: Origin[],
): unknown {
  const outer = frame.invocation;
  let hasReturned = false;
  frame.fold = undefined;
  frame.invocation = new Invocation(step, callee, self, 0, args, origins, false);
  try {
    const result: unknown = apply(callee, self, args);
    hasReturned = true;
    frame.invocation = outer;
    return result;
  } finally {
    if (!hasReturned) finalize(outer);
  }
}

/**
 * Calls one of the program's functions for Node. The origin of its result is left in the frame. `fold` is that of the
 * package which has handed the function over, if the call goes on with that work. `wrapper` is a function of Node's
 * that passes its arguments on to `callee`, if that has to be called instead.
 */
// prettier-ignore
export function callBack(
  step: StepId, callee: AnyFunction, self: unknown, args: unknown[], origins: Origin[], fold?: Fold, wrapper?: AnyFunction,
): unknown {
  const outer = frame.invocation;
  let hasReturned = false;
  frame.fold = fold;
  try {
    const target = begin(step, callee, self, step, args, origins);
    const { token } = frame;
    const result: unknown = apply(wrapper ?? target, self, args);
    frame.result = done(token, result);
    hasReturned = true;
    return result;
  } finally {
    if (!hasReturned) finalize(outer);
  }
}

/** What a call gives a stream. That is the result of a package's work, so it depends on what the package has tested. */
export function handedOver({ fold }: Invocation, origin: Origin): Origin {
  return fold === undefined ? origin : fold.outcome(origin);
}

/** The origin of `value`, if it is an argument of the untraced call that is running. */
export function handedOrigin(value: unknown): Origin | undefined {
  const call = frame.invocation;
  if (call === undefined) return undefined;
  for (let i = call.args.length - 1; i >= 0; i--)
    if (is(call.args[i], value)) return handedOver(call, call.derive(call.origin(i)));
  return undefined;
}

/** The call in which traced code has passed exactly these arguments to a method of `self`, if that is running. */
export function callOn(self: unknown, args: unknown[]): Invocation | undefined {
  const call = frame.invocation;
  if (call === undefined || call.receiver !== self || call.args.length !== args.length) return undefined;
  for (let i = 0; i < args.length; i++) if (!is(call.args[i], args[i])) return undefined;
  return call;
}

/** The call's first argument, if it is an object, is an error that Node will pass on or throw. */
export function noteFailure(call: Invocation): void {
  const error = call.args[0];
  if (!isObject(error)) return;
  const passed = call.derive(call.origin(0));
  const raised = knownOrigin(error);
  // An error that has been raised before is still that step's, and this call only governs where it goes.
  thrown(raised === undefined ? passed : derive(raised, governed(passed)), error);
}
