// EventEmitter. Each listener that traced code has added gets the origins of its own arguments, whoever emits.
import { EventEmitter } from 'node:events';
import type { Origin } from '../../trace/format.ts';
import { escape } from '../calls/callee.ts';
import type { Model } from '../calls/invocation.ts';
import { contentsOf } from '../heap/contents.ts';
import {
  append,
  apply,
  defineProperty,
  isObject,
  isPlainArray,
  peekOwn,
  SafeMap,
  SafeWeakMap,
  some,
  tail,
  type AnyFunction,
} from '../intrinsics.ts';
import { isCallable, type Models } from '../models/common.ts';
import { LOADING, type Fold } from '../packages/fold.ts';
import { derive, join, joinAll } from '../record/steps.ts';
import {
  boundaryBehind,
  explainEvent,
  isWatched,
  tellWatchers,
  unexplainedEmission,
  type Emission,
} from './emissions.ts';
import { callBack, callNode, callOn } from './handover.ts';
import { isFollowed } from './intercept.ts';
import type { Tap } from './platform.ts';

const { errorMonitor } = EventEmitter;
/** Enough to find the function behind a bound one. */
const BOUND_ENTRIES = 8;

interface Addition {
  origin: Origin;
  /** The package's work that the listener goes on with, if any. */
  fold: Fold | undefined;
}
type Additions = SafeWeakMap<object, Addition>;

/** For each emitter and event, the latest call that added each listener. */
const additions = new SafeWeakMap<object, SafeMap<unknown, Additions>>();
/** For each emitter and event, what the set of its listeners depends on. */
const changes = new SafeWeakMap<object, SafeMap<unknown, Origin>>();
/** Stands for every event. */
const ALL = {};
const EVENTS_PER_SWEEP = 1024;

/** A program may name an event after each request. The changes of those that have no listener now count for all. */
function forgetUnheard(emitter: object, events: SafeMap<unknown, Origin>): void {
  const table = peekOwn(emitter, '_events');
  const origins: Origin[] = [];
  events.forEach((origin, event) => {
    if (!isObject(event) && peekOwn(table, event as PropertyKey) !== undefined) return;
    append(origins, origin);
    events.delete(event);
    additions.get(emitter)?.delete(event);
  });
  events.set(ALL, joinAll(origins));
}

function noteChange(emitter: object, event: unknown, origin: Origin): void {
  if (!changes.has(emitter)) changes.set(emitter, new SafeMap());
  const events = changes.get(emitter)!;
  if (!events.has(event) && (events.size + 1) % EVENTS_PER_SWEEP === 0) forgetUnheard(emitter, events);
  events.set(event, join(events.get(event) ?? 0, origin));
}

function changesOf(emitter: unknown, event: unknown): Origin {
  const events = isObject(emitter) ? changes.get(emitter) : undefined;
  return join(events?.get(event) ?? 0, events?.get(ALL) ?? 0);
}

/** Notes that `origin` has made this function a listener. */
export function noteListener(
  emitter: object,
  event: unknown,
  listener: AnyFunction,
  origin: Origin,
  fold?: Fold,
): void {
  // This covers the calls of it that do not come from `emit`.
  const { objects } = contentsOf([listener], BOUND_ENTRIES);
  for (let i = 0; i < objects.length; i++) escape(objects[i], origin, boundaryBehind(emitter));
  if (!additions.has(emitter)) additions.set(emitter, new SafeMap());
  const events = additions.get(emitter)!;
  if (!events.has(event)) events.set(event, new SafeWeakMap());
  events.get(event)!.set(listener, { origin, fold });
  noteChange(emitter, event, origin);
}

/** `start` runs first. */
function routed(
  handler: AnyFunction,
  added: Additions,
  { cause, origins, isCalled }: Emission,
  start?: () => void,
): AnyFunction {
  // `once` keeps its listener in a wrapper, which must be the one that is called.
  const inner = peekOwn(handler, 'listener');
  const isWrapped = isCallable(inner) && added.has(inner);
  const listener = isWrapped ? inner : handler;
  const addition = added.get(listener);
  return function (this: unknown, ...args: unknown[]): unknown {
    start?.();
    if (addition === undefined) return apply(handler, this, args);
    const step = isCalled ? join(cause, addition.origin) : derive(addition.origin, cause);
    return callBack(step, listener, this, args, origins, addition.fold, isWrapped ? handler : undefined);
  };
}

/**
 * Puts other functions in the place of the event's listeners, until the first of them is called. No code of the
 * program's runs before that, so it only ever sees its own listeners.
 */
function reroute(emitter: object, event: PropertyKey, added: Additions, emission: Emission): void {
  const table = peekOwn(emitter, '_events') as object;
  const own = peekOwn(table, event);
  const handlers: unknown[] = isPlainArray(own) ? own : [own];
  if (some(handlers, (each) => !isCallable(each))) return;
  if (event === 'error' && peekOwn(table, errorMonitor) !== undefined) return;
  const put = (value: unknown): boolean =>
    defineProperty(table, event, { __proto__: null, value } as PropertyDescriptor);
  const routes: AnyFunction[] = [];
  for (let i = 0; i < handlers.length; i++)
    append(routes, routed(handlers[i] as AnyFunction, added, emission, i === 0 ? () => put(own) : undefined));
  put(isCallable(own) ? routes[0] : routes);
}

export const emitTap: Tap = (emit, emitter, args) => {
  if (!isObject(emitter) || isObject(args[0])) return apply(emit, emitter, args);
  const event = args[0] as PropertyKey;
  const values = tail(args, 1);
  const call = callOn(emitter, args);
  const added = additions.get(emitter)?.get(event);
  const known = call
    ? { cause: call.derive(call.origin(0)), origins: tail(call.origins, 1), isCalled: call.fold === undefined }
    : explainEvent(emitter, event, values);
  if (added !== undefined || isWatched(emitter, event)) {
    const emission = known ?? unexplainedEmission(emitter, values);
    tellWatchers(emitter, event, emission, values);
    if (added !== undefined) reroute(emitter, event, added, emission);
  }
  if (call !== undefined || known === undefined) return apply(emit, emitter, args);
  // Node's own listeners may pass the arguments on, as that of a pipe does.
  const origins = [0];
  for (let i = 0; i < known.origins.length; i++) append(origins, known.origins[i]);
  return callNode(derive(0, known.cause), emit, emitter, args, origins);
};

/** Any other emitter may be a server, whose events have nothing to do with each other. */
const isStream = (emitter: object): boolean =>
  isObject(peekOwn(emitter, '_readableState') ?? peekOwn(emitter, '_writableState'));

const listening =
  (isOnce: boolean): Model =>
  (call) => {
    const { 0: event, 1: listener } = call.args;
    const { receiver, fold } = call;
    if (!isObject(receiver) || !isCallable(listener)) return () => call.step;
    // A package's own `on` also passes on the listeners that Node adds for itself.
    if (fold !== undefined && !isFollowed(peekOwn(listener, 'listener') ?? listener)) return () => call.step;
    const goesOn = fold !== LOADING && (isOnce || isStream(receiver));
    noteListener(receiver, event, listener, call.inputs, goesOn ? fold : undefined);
    return () => call.step;
  };

export const listen = listening(false);

export const unlisten: Model = (call) => () => {
  if (isObject(call.receiver)) noteChange(call.receiver, call.args.length > 0 ? call.args[0] : ALL, call.inputs);
  return call.step;
};

const readsListeners: Model = (call) => () => call.derive(call.origin(0), changesOf(call.receiver, call.args[0]));

export const emitterMethods: Models = {
  'on prependListener': listen,
  'once prependOnceListener': listening(true),
  'removeListener removeAllListeners': unlisten,
  'emit listenerCount listeners rawListeners': readsListeners,
  eventNames: (call) => () => {
    let origin = 0;
    changes.get(call.receiver as object)?.forEach((each) => (origin = join(origin, each)));
    return call.derive(origin);
  },
};
