// Origins cross a call beside its values, through these registers: the caller fills them just before the call, and
// the callee empties them before it runs any of the program's code.
import type { Origin, StepId } from '../../trace/format.ts';
import { tail } from '../intrinsics.ts';
import { joinAll } from '../record/steps.ts';
import type { Coroutine } from './coroutine.ts';
import type { Invocation } from './invocation.ts';

/**
 * What a caller holds while its callee runs: 0 for a traced function, the negated call for a traced constructor, the
 * result's origin if that is known beforehand, or an object that works it out.
 */
export type Token = number | { done(result: unknown): Origin };

const REGISTERS = 1024;
export const argumentOrigins = new Int32Array(REGISTERS);

export const frame = {
  /** The tag of the function that the registers are meant for. */
  expected: 0,
  call: 0 as Origin,
  /** The origin of `this`. */
  self: 0 as Origin,
  count: 0,
  /** The origin of each argument from `count` on. */
  others: 0 as Origin,
  /** The latest result. It is negative if the function gave no value. */
  result: 0 as Origin,
  token: 0 as Token,
  /** The innermost call that is running code which is not traced. */
  invocation: undefined as Invocation | undefined,
  /** The state of the async function or generator that is about to start. */
  coroutine: undefined as Coroutine | undefined,
};

// Shown early that a token can be an object, V8 need not discard compiled code when the first one is.
frame.token = { done: () => 0 };

export function pass(tag: number, call: StepId, self: Origin, count: number): void {
  frame.expected = tag;
  frame.call = call;
  frame.self = self;
  frame.count = count;
  frame.others = 0;
}

export function passList(tag: number, call: StepId, self: Origin, origins: Origin[]): void {
  const fits = origins.length <= REGISTERS;
  pass(tag, call, self, fits ? origins.length : REGISTERS);
  for (let i = 0; i < frame.count; i++) argumentOrigins[i] = origins[i];
  if (!fits) frame.others = joinAll(tail(origins, REGISTERS));
}

/** For a function that untraced code calls: nothing tells its arguments apart. */
export function passBlanket(call: Origin, origin: Origin): void {
  pass(0, call, origin, 0);
  frame.others = origin;
}

export function argumentOrigin(index: number): Origin {
  return index < frame.count ? argumentOrigins[index] : frame.others;
}
