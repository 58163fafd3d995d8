// When an object with a `then` is returned from an async function or a test, the engine calls that method with two
// functions of its own. Nothing tells which promise they settle, but the value that they are given shows it later.
import type { Origin } from '../../trace/format.ts';
import { Callee } from '../calls/callee.ts';
import { functionText, is, isObject, peekOwn, SafeWeakMap, type AnyFunction } from '../intrinsics.ts';

const ofObjects = new SafeWeakMap<object, Origin>();
const latest = { value: undefined as unknown, origin: 0 };

const RESOLVER = new Callee();
RESOLVER.model = (call) => () => {
  const value = call.args.length > 0 ? call.args[0] : undefined;
  if (isObject(value)) ofObjects.set(value, call.inputs);
  else {
    latest.value = value;
    latest.origin = call.inputs;
  }
  return call.step;
};

/** A bound function has a name, unless the program has taken that away. */
export function recogniseResolver(callee: AnyFunction): Callee | undefined {
  const isBare = peekOwn(callee, 'name') === '' && peekOwn(callee, 'length') === 1;
  return isBare && functionText(callee) === 'function () { [native code] }' ? RESOLVER : undefined;
}

/** The origin of a value that has been given to such a function after the step `since`. */
export function originOfResolution(value: unknown, since: Origin): Origin | undefined {
  const origin = isObject(value) ? ofObjects.get(value) : is(latest.value, value) ? latest.origin : undefined;
  return origin !== undefined && origin > since ? origin : undefined;
}
