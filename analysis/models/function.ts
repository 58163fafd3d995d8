// Built-ins that call another function with given arguments.
import type { Origin } from '../../trace/format.ts';
import { Callee, define } from '../calls/callee.ts';
import { isConstructor } from '../calls/constructors.ts';
import { begin, beginNew, done } from '../calls/dispatch.ts';
import { frame, type Finish, type Invocation, type Model } from '../calls/invocation.ts';
import { extraOf, newSlots, shadowOf } from '../heap/shadow.ts';
import { append, apply, bind, peekOwn, tail, type AnyFunction } from '../intrinsics.ts';
import { join } from '../record/steps.ts';
import { isCallable, shallow, type Models } from './common.ts';
import { itemOf, lengthOf, type List } from './lists.ts';

interface Arguments {
  args: unknown[];
  origins: Origin[];
}

/** Prepares the inner call as if the program had made it. `from` is the origin of its callee. */
export function forward(
  call: Invocation,
  callee: unknown,
  from: Origin,
  receiver: unknown,
  self: Origin,
  given: Arguments | undefined,
): Finish | undefined {
  if (!isCallable(callee) || given === undefined) return undefined;
  const step = from === 0 ? call.step : call.derive(from);
  const target = begin(step, callee, receiver, self, given.args, given.origins);
  const { token } = frame;
  if (target !== callee) call.target = bind(apply, undefined, target, receiver, given.args);
  return (result) => {
    const origin = done(token, result);
    frame.invocation = call.outer;
    return origin;
  };
}

export function forwardNew(
  call: Invocation,
  callee: unknown,
  from: Origin,
  given: Arguments | undefined,
): Finish | undefined {
  if (!isConstructor(callee) || given === undefined) return undefined;
  // The constructor gets its arguments unreplaced, so a model that needed to replace one sees nothing of it.
  const replaced = beginNew(call.derive(from), callee, given.args, given.origins) !== callee;
  const { token } = frame;
  return (result) => {
    const origin = done(token, result);
    frame.invocation = call.outer;
    return replaced ? join(origin, call.inputs) : origin;
  };
}

const argumentsFrom = (call: Invocation, first: number): Arguments => ({
  args: tail(call.args, first),
  origins: tail(call.origins, first),
});

function argumentsIn(call: Invocation, index: number): Arguments | undefined {
  const list = call.args[index] as List;
  const given: Arguments = { args: [], origins: [] };
  if (list === undefined || list === null) return given;
  const length = lengthOf(list);
  for (let i = 0; i < length; i++) {
    append(given.args, peekOwn(list, i));
    append(given.origins, call.derive(itemOf(list, i), call.origins[index]));
  }
  return length < 0 ? undefined : given;
}

function bound(binding: Invocation): Model {
  return (call) => {
    const given = argumentsFrom(binding, 1);
    for (let i = 0; i < call.args.length; i++) {
      append(given.args, call.args[i]);
      append(given.origins, call.origins[i]);
    }
    if (call.constructs) return forwardNew(call, binding.receiver, 0, given);
    return forward(call, binding.receiver, 0, binding.args[0], binding.origin(0), given);
  };
}

export const functionMethods: Models = {
  call: (call) => forward(call, call.receiver, 0, call.args[0], call.origin(0), argumentsFrom(call, 1)),
  apply: (call) => forward(call, call.receiver, 0, call.args[0], call.origin(0), argumentsIn(call, 1)),
  bind: (call) => (result: AnyFunction) => {
    const callee = define(result, new Callee());
    callee.model = bound(call);
    // Untraced code that is given the bound function can reach all that it holds.
    const shadow = shadowOf(result);
    (extraOf(shadow).privates = newSlots())['[[bound]]'] = [call.receiver, tail(call.args, 0)];
    shadow.properties['[[bound]]'] = call.inputs;
    shadow.written = true;
    return call.step;
  },
  toString: shallow,
};

export const reflectCalls: Models = {
  apply: (call) => forward(call, call.args[0], call.origin(0), call.args[1], call.origin(1), argumentsIn(call, 2)),
  construct: (call) => forwardNew(call, call.args[0], call.origin(0), argumentsIn(call, 1)),
};
