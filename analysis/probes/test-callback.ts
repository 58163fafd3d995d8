// The `done` that a runner gives a test reads what it is passed, and changes none of it.
import { Callee, calleeOf, define } from '../calls/callee.ts';
import type { AnyFunction } from '../intrinsics.ts';
import { shallow } from '../models/common.ts';

const DONE = new Callee();
DONE.model = shallow;

/** Takes the last argument of a test or a hook. */
export function mayEndTest(value: unknown): void {
  const known = typeof value === 'function' ? calleeOf(value as AnyFunction) : undefined;
  if (known?.tag === 0 && known.model === undefined) define(value as AnyFunction, DONE);
}
