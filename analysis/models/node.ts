// Timers, events, `require` and output.
import { Boundary, type Origin } from '../../trace/format.ts';
import { checking } from '../calls/assertions.ts';
import { boundaryOfObject } from '../calls/boundaries.ts';
import { Callback } from '../calls/callback.ts';
import { calleeAt, calleeOf, escape } from '../calls/callee.ts';
import { passBlanket, passList, type Model } from '../calls/invocation.ts';
import { failBareAssertion } from '../disguise/bare-assertion.ts';
import { contentsOf } from '../heap/contents.ts';
import { Members } from '../heap/members.ts';
import { reparent } from '../heap/slots.ts';
import { host } from '../host.ts';
import { isObject, peekOwn, SafeMap, SafeWeakMap, tail } from '../intrinsics.ts';
import { originOfExports } from '../probes/modules.ts';
import { checkpoint } from '../record/checkpoint.ts';
import { noteUntracedCall } from '../record/redaction.ts';
import { join } from '../record/steps.ts';
import { isCallable, shallow, type Models } from './common.ts';

/** A function that calls its first argument later, with those from `first` on. */
export function deferring(first: number): Model {
  return (call) => {
    if (!isCallable(call.args[0])) return undefined;
    const callback = new Callback(call, 0);
    if (first === 2) callback.govern(call.origin(1));
    const origins = tail(call.origins, first);
    call.replace(0, function (this: unknown, ...args: unknown[]) {
      return callback.runWith(this, args, origins);
    });
    return () => call.step;
  };
}

/** For each emitter and event, the calls that added each traced listener. Listeners keep their identity. */
const listeners = new SafeWeakMap<object, SafeMap<unknown, Members>>();
/** Enough to find the function behind a bound one. */
const BOUND_ENTRIES = 8;

const listen: Model = (call) => () => {
  const { 0: event, 1: listener } = call.args;
  if (!isObject(call.receiver) || !isCallable(listener)) return call.step;
  const origin = call.inputs;
  const { objects } = contentsOf([listener], BOUND_ENTRIES);
  const boundary = boundaryOfObject(call.receiver) ?? Boundary.Events;
  for (let i = 0; i < objects.length; i++) escape(objects[i], origin, boundary);
  if (!listeners.has(call.receiver)) listeners.set(call.receiver, new SafeMap());
  const events = listeners.get(call.receiver)!;
  if (!events.has(event)) events.set(event, new Members(0));
  const { tag } = calleeOf(listener);
  events.get(event)!.set(tag, { key: join(events.get(event)!.get(tag)?.key ?? 0, origin), value: 0 });
  return call.step;
};

const emit: Model = (call) => {
  const added = isObject(call.receiver) ? listeners.get(call.receiver)?.get(call.args[0]) : undefined;
  const emitted = call.derive(call.origin(0));
  call.onEnter = (tag) => {
    const registration: Origin | undefined = added?.get(tag)?.key;
    if (registration !== undefined) passList(0, join(emitted, registration), call.self, tail(call.origins, 1));
    else passBlanket(join(emitted, calleeAt(tag).registered), join(call.inputs, calleeAt(tag).registered));
  };
  return () => emitted;
};

export const emitterMethods: Models = {
  'on once prependListener prependOnceListener': listen,
  emit,
  'removeListener removeAllListeners setMaxListeners getMaxListeners': shallow,
};

export const printing: Model = (call) => {
  checkpoint();
  return shallow(call);
};

export const asserting: Model = (call) => {
  const { callee, args } = call;
  const source = args.length === 1 && !args[0] ? host.textOf(call.site) : undefined;
  if (source !== undefined) call.target = () => failBareAssertion(callee, args[0], source);
  return checking(call);
};

export const requiring: Model = (call) => (exports: unknown) => {
  noteUntracedCall();
  return call.derive(call.origin(0), call.fold === undefined ? originOfExports(exports, call.args[0]) : 0);
};

export const inherits: Model = (call) => () => {
  const prototype = peekOwn(call.args[0], 'prototype');
  if (isObject(prototype)) reparent(prototype, call.inputs);
  return call.step;
};
