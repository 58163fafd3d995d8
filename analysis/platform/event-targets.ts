// EventTarget and its events. Node keeps the function that it calls apart from the listener that it compares, so the
// former can be replaced without the program being able to tell.
import type { Origin } from '../../trace/format.ts';
import type { Model } from '../calls/invocation.ts';
import { symbolField } from '../heap/internals.ts';
import { originOf } from '../heap/slots.ts';
import { apply, isMap, isObject, peek, SafeWeakMap, uncurry } from '../intrinsics.ts';
import { isCallable, shallow, type Models } from '../models/common.ts';
import { derive } from '../record/steps.ts';
import { explainEvent, unexplainedEmission, type Emission } from './emissions.ts';
import { callBack, callNode, callOn } from './handover.ts';
import type { Tap } from './platform.ts';
import { holdHidden, markGetters } from './state.ts';

const mapGet = uncurry(Map.prototype.get);

/** What Node keeps for each listener. */
interface Entry {
  listener: unknown;
  callback: unknown;
  next: Entry | undefined;
}

const routedEntries = new SafeWeakMap<object, true>();
/** For each event, its latest dispatch. */
const dispatches = new SafeWeakMap<object, Emission>();

function emissionOf(target: object, type: unknown, args: unknown[]): Emission {
  const known = isObject(args[0]) ? dispatches.get(args[0]) : undefined;
  return known ?? explainEvent(target, type, args) ?? unexplainedEmission(target, args);
}

function route(entry: Entry, target: object, type: unknown, addition: Origin): void {
  const { listener, callback } = entry;
  if (routedEntries.has(entry) || !isCallable(callback)) return;
  routedEntries.set(entry, true);
  entry.callback = function (this: unknown, ...args: unknown[]): unknown {
    const { cause, origins } = emissionOf(target, type, args);
    const step = derive(addition, cause);
    // For an object with `handleEvent`, the callback is Node's own.
    return (callback === listener ? callBack : callNode)(step, callback, this, args, origins);
  };
}

function forEachEntry(target: unknown, type: unknown, visit: (entry: Entry) => void): void {
  const lists = symbolField(target, 'kEvents');
  const root = isMap(lists) ? (mapGet(lists, type) as Entry | undefined) : undefined;
  for (let entry = root?.next; entry !== undefined; entry = entry.next) visit(entry);
}

/** Newer versions of Node make the lists only for the first listener, so those cannot tell. */
export const isEventTarget = (value: unknown): value is object =>
  typeof symbolField(value, 'events.maxEventTargetListeners') === 'number';

const addListener: Model = (call) => {
  const { 0: type, 1: listener } = call.args;
  const target = call.receiver;
  if (!isEventTarget(target) || typeof type !== 'string') return undefined;
  return () => {
    forEachEntry(target, type, (entry) => entry.listener === listener && route(entry, target, type, call.inputs));
    return call.step;
  };
};

/** Tells `watcher` of each call of the listener that was added last. */
export function watchLastListener(target: object, type: unknown, watcher: (emission: Emission) => void): void {
  let last: Entry | undefined;
  forEachEntry(target, type, (entry) => (last = entry));
  const callback = last?.callback;
  if (!isCallable(callback)) return;
  last!.callback = function (this: unknown, ...args: unknown[]): unknown {
    watcher(emissionOf(target, type, args));
    return apply(callback, this, args);
  };
}

/** `typeOf` is the getter of Node's own events. */
export const dispatchTap =
  (typeOf: (event: object) => unknown): Tap =>
  (dispatch, target, args) => {
    const event = args[0];
    const call = callOn(target, args);
    if (!isObject(event) || symbolField(event, 'kTarget') === undefined) return apply(dispatch, target, args);
    const emission = call
      ? { cause: call.inputs, origins: [call.origin(0)] }
      : explainEvent(target, typeOf(event), args);
    if (emission === undefined) return apply(dispatch, target, args);
    dispatches.set(event, emission);
    return call
      ? apply(dispatch, target, args)
      : callNode(derive(0, emission.cause), dispatch, target, args, emission.origins);
  };

export const targetMethods: Models = {
  'addEventListener on once addListener': addListener,
  'removeEventListener off removeListener removeAllListeners': shallow,
  dispatchEvent: (call) => () => call.derive(call.origin(0), originOf(call.args[0], 'defaultPrevented')),
};

const OPTIONS = ['detail', 'data', 'bubbles', 'cancelable', 'composed'];

/** What the getters give comes from the option of the same name. */
export const newEvent: Model = (call) => (event: object) => {
  const options = call.args[1];
  for (let i = 0; isObject(options) && i < OPTIONS.length; i++) {
    const name = OPTIONS[i];
    markGetters(event, name, call.derive(call.origin(1), originOf(options, name)));
    if (isObject(peek(options, name))) holdHidden(event, name, peek(options, name));
  }
  return call.derive(call.origin(0));
};

export const eventMethods: Models = {
  preventDefault: (call) => () => {
    const event = call.receiver as object;
    markGetters(event, 'defaultPrevented returnValue', call.derive(originOf(event, 'cancelable')));
    return call.step;
  },
  'stopPropagation stopImmediatePropagation': (call) => () => {
    markGetters(call.receiver as object, 'cancelBubble', call.step);
    return call.step;
  },
  composedPath: shallow,
};
