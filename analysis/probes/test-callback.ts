// The `done` that a runner gives a test reads what it is passed, and changes none of it.
import { Callee, calleeOf, define } from '../calls/callee.ts';
import { knownOrigin, thrown } from '../calls/exceptions.ts';
import { isObject, type AnyFunction } from '../intrinsics.ts';
import { shallow } from '../models/common.ts';

const DONE = new Callee();
DONE.model = (call) => {
  // An error that it is given fails the test, as if it had been thrown.
  if (isObject(call.args[0])) thrown(knownOrigin(call.args[0]) ?? call.inputs, call.args[0]);
  return shallow(call);
};

/** Takes the last argument of a test or a hook. */
export function mayEndTest(value: unknown): void {
  const known = typeof value === 'function' ? calleeOf(value as AnyFunction) : undefined;
  if (known?.tag === 0 && known.model === undefined) define(value as AnyFunction, DONE);
}
