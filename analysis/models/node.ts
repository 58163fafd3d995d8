// Timers, `require` and output.
import { Callback } from '../calls/callback.ts';
import type { Model } from '../calls/invocation.ts';
import { reparent } from '../heap/slots.ts';
import { getPrototypeOf, isObject, peekOwn, SafeWeakMap, tail } from '../intrinsics.ts';
import { originOfExports } from '../probes/modules.ts';
import { checkpoint } from '../record/checkpoint.ts';
import { noteUntracedCall } from '../record/redaction.ts';
import { isCallable, shallow } from './common.ts';
import { modelMethods } from './registry.ts';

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
    return (timer: unknown) => (modelTimer(timer), call.step);
  };
}

const timerClasses = new SafeWeakMap<object, true>();

/** No module exports the classes of timers. */
function modelTimer(timer: unknown): void {
  const prototype = isObject(timer) ? getPrototypeOf(timer) : null;
  if (prototype === null || timerClasses.has(prototype)) return;
  timerClasses.set(prototype, true);
  modelMethods(prototype, { 'ref unref hasRef refresh close': shallow });
}

export const printing: Model = (call) => {
  checkpoint();
  return shallow(call);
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
