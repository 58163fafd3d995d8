// Making a proxy, and calling one.
import { Boundary, type Origin } from '../../trace/format.ts';
import { escape } from '../calls/callee.ts';
import { frame, passList, type Invocation, type Model } from '../calls/invocation.ts';
import { markTraps, tracedTrapOf } from '../calls/traps.ts';
import { targetOf } from '../heap/internals.ts';
import { extraOf, makeSpecial, shadowOf } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import { apply, bind, isProxy, mapped, peek, tail, type AnyFunction } from '../intrinsics.ts';
import { madeArray } from '../probes/literals.ts';
import { isCallable, shallow, type Models } from './common.ts';
import { forward, forwardNew } from './function.ts';
import { modelClosure } from './registry.ts';

/** The engine's own list of arguments could not be given origins, so the trap is called with an equal one. */
function applying(call: Invocation, target: AnyFunction, handler: object): ReturnType<Model> {
  const trap = peek(handler, 'apply');
  const origins = mapped(call.origins, (origin) => call.derive(origin));
  const args = [target, call.receiver, madeArray(tail(call.args, 0), origins, 0)];
  call.target = bind(apply, undefined, trap, handler, args);
  return forward(call, trap, 0, handler, 0, { args, origins: [call.step, call.self, call.step] });
}

function calling(target: AnyFunction, handler: object): Model {
  return (call) => {
    const name = call.constructs ? 'construct' : 'apply';
    // A revoked proxy throws, and runs no trap.
    if (targetOf(call.callee) !== target) return undefined;
    if (!(peek(handler, name) === undefined || tracedTrapOf(handler, name) !== undefined)) return undefined;
    if (peek(handler, name) === undefined)
      return call.constructs
        ? forwardNew(call, target, 0, call)
        : forward(call, target, 0, call.receiver, call.self, call);
    if (!call.constructs) return applying(call, target, handler);
    call.onEnter = () => passList(0, call.step, 0, [call.step, call.inputs, call.step]);
    return () => call.derive(frame.result);
  };
}

function made(call: Invocation, proxy: object): Origin {
  const { 0: target, 1: handler } = call.args as object[];
  const shadow = shadowOf(proxy);
  makeSpecial(shadow);
  extraOf(shadow).forwarder = { target, handler, originOf: (key) => originOf(target, key) };
  markTraps(handler);
  if (isCallable(target) && !isProxy(handler)) modelClosure(proxy, calling(target, handler));
  escape(target, call.step, Boundary.None);
  return call.derive(call.originsFrom(0));
}

export const newProxy: Model = (call) => (proxy: object) => made(call, proxy);
export const proxyFunctions: Models = {
  revocable: (call) => (pair: { proxy: object; revoke: object }) => {
    modelClosure(pair.revoke, shallow);
    return made(call, pair.proxy);
  },
};
