// Functions of Node's that call the program's: `promisify`, `callbackify`, and those of `node:async_hooks`.
import { promisify as nodePromisify } from 'node:util';
import { Boundary, presenceOf, type Origin } from '../../trace/format.ts';
import { callTraced } from '../calls/callback.ts';
import { calleeOf, escape } from '../calls/callee.ts';
import { frame, type Invocation, type Model } from '../calls/invocation.ts';
import { attachCell, Cell, settledOrigin } from '../calls/promises.ts';
import { Members } from '../heap/members.ts';
import { originOf } from '../heap/slots.ts';
import {
  append,
  apply,
  getPrototypeOf,
  hasOwn,
  is,
  isObject,
  isProxy,
  SafeProxy,
  SafeWeakMap,
  tail,
  type AnyFunction,
} from '../intrinsics.ts';
import { isCallable, shallow, type Models } from '../models/common.ts';
import { modelClosure } from '../models/registry.ts';
import { derive, guess, join, joinAll } from '../record/steps.ts';
import { signalOrigin } from './abort.ts';
import { uniform } from './chunks.ts';
import { callBack, noteFailure } from './handover.ts';
import { followIterator } from './iterables.ts';

const { custom } = nodePromisify;

/** Calls the wrapped function for one call of its wrapper. */
type Forward = (callee: AnyFunction, self: unknown, args: unknown[]) => unknown;

/**
 * A model of a function that wraps its first argument. Node gets a proxy in its place, whose properties it copies as it
 * would have. `model` is that of the wrapper, and says through `forward` how the wrapped function is to be called.
 */
function wrapping(model: (call: Invocation, forward: (how: Forward) => void) => ReturnType<Model>): Model {
  return (making) => {
    const callee = making.args[0];
    if (!isCallable(callee)) return undefined;
    let pending: Forward | undefined;
    const trap = (_: unknown, self: unknown, args: unknown[]): unknown => {
      const how = pending;
      pending = undefined;
      return how === undefined ? apply(callee, self, args) : how(callee, self, args);
    };
    making.replace(0, new SafeProxy(callee, { __proto__: null, apply: trap } as ProxyHandler<AnyFunction>));
    return (wrapper: AnyFunction) => {
      modelClosure(wrapper, (call) => model(call, (how) => (pending = how)));
      calleeOf(wrapper).onEscape = (origin, boundary) => escape(callee, origin, boundary);
      return making.inputs;
    };
  };
}

/** Only the first call of such a callback counts. */
function settleThrough(callback: AnyFunction, cell: Cell): void {
  let isSettled = false;
  modelClosure(callback, (call) => () => {
    if (isSettled) return call.step;
    isSettled = true;
    noteFailure(call);
    cell.resolve(call.derive(call.origin(0), call.origin(1)), call.args[0] ? undefined : call.args[1]);
    // Some functions of Node's promise an object of all the values.
    cell.fill = (value) => (value === undefined || is(value, call.args[1]) ? 0 : call.originsFrom(2));
    return call.step;
  });
  cell.fill = (value) => (value === undefined ? 0 : guess(Boundary.Untraced, cell.origin));
  calleeOf(callback).onEscape = (origin, boundary) => {
    if (isSettled) return;
    cell.origin = join(cell.origin, guess(boundary, origin));
    cell.fill = undefined;
  };
}

const promisifying = wrapping((call, forward) => {
  const cell = new Cell(call.step);
  forward((callee, self, args) => {
    settleThrough(args[args.length - 1] as AnyFunction, cell);
    const origins = tail(call.origins, 0);
    append(origins, call.step);
    return callTraced(call.derive(0), callee, self, call.self, args, origins, call.fold);
  });
  return (promise: unknown) => (attachCell(promise, cell), call.step);
});

function hasCustomForm(callee: unknown): boolean {
  for (let holder = callee; isObject(holder) && !isProxy(holder); holder = getPrototypeOf(holder))
    if (hasOwn(holder, custom)) return true;
  return false;
}

export const promisify: Model = (call) =>
  hasCustomForm(call.args[0]) ? () => call.derive(call.origin(0), originOf(call.args[0], custom)) : promisifying(call);

export const callbackify = wrapping((call, forward) => {
  const at = call.args.length - 1;
  const callback = call.args[at];
  if (!isCallable(callback)) return undefined;
  let promise: unknown;
  let promised: Origin = 0;
  forward((callee, self, args) => {
    const origins = tail(call.origins, 0);
    origins.length = at;
    promise = callTraced(call.derive(0), callee, self, call.self, args, origins, call.fold);
    promised = frame.result;
    return promise;
  });
  call.replace(at, function (this: unknown, ...args: unknown[]) {
    const outcome = call.derive(promised, settledOrigin(promise, args[args.length - 1]));
    const origins = [args.length > 1 ? presenceOf(outcome) : outcome, outcome];
    return callBack(call.derive(call.origin(at)), callback, this, args, origins, call.fold);
  });
  return () => call.step;
});

/** The value is the argument at `index`. One before it is the delay, which governs when the value comes. */
const delaying =
  (index: number): Model =>
  (call) =>
  (promise: unknown) => {
    const cell = new Cell(derive(call.derive(index > 0 ? call.origin(0) : 0), call.origin(index)), call.args[index]);
    cell.fill = (value) => (value === undefined ? signalOrigin(call.args[index + 1]) : 0);
    attachCell(promise, cell);
    return call.step;
  };

export const promisedTimers: Models = {
  setTimeout: delaying(1),
  setImmediate: delaying(0),
  setInterval: (call) => (iterator: object) => (followIterator(iterator, uniform(call.inputs)), call.step),
};

/** Calls the argument at `index` at once, with those from `first` on. The one between them, if any, is its `this`. */
function invoking(index: number, first: number): Model {
  return (call) => {
    const callee = call.args[index];
    if (!isCallable(callee)) return undefined;
    const self = first > index + 1 ? call.origin(index + 1) : 0;
    let result = 0;
    call.replace(index, function (this: unknown, ...args: unknown[]) {
      const value = callTraced(
        call.derive(call.origin(index)),
        callee,
        this,
        self,
        args,
        tail(call.origins, first),
        call.fold,
      );
      result = frame.result;
      return value;
    });
    return () => call.derive(result);
  };
}

const binding = wrapping((call, forward) => {
  let result = 0;
  forward((callee, self, args) => {
    const value = callTraced(call.derive(0), callee, self, call.self, args, call.origins, call.fold);
    result = frame.result;
    return value;
  });
  return () => call.derive(result);
});

/** For each storage, the calls that have made each value its store. A context of the tracer's own would show on promises. */
const stores = new SafeWeakMap<object, Stores>();
/** A server may store a new id for each request. After so many, the calls that gave them are no longer told apart. */
const MOST_PRIMITIVE_STORES = 1 << 14;

class Stores {
  readonly #members = new Members(0);
  #primitives = 0;

  add(store: unknown, given: Origin): void {
    const isNew = !isObject(store) && this.#members.get(store) === undefined;
    if (isNew && ++this.#primitives > MOST_PRIMITIVE_STORES)
      this.#primitives = this.#members.foldRemoved((key) => key === undefined, joinAll);
    const origin = join(this.#members.get(store)?.value ?? 0, given);
    this.#members.set(store, { key: origin, value: origin });
  }

  originOf(store: unknown): Origin {
    return this.#members.get(store)?.value ?? (store === undefined ? 0 : this.#members.cleared);
  }
}

function noteStore(call: Invocation, store: unknown, origin: Origin): void {
  if (!isObject(call.receiver)) return;
  if (!stores.has(call.receiver)) stores.set(call.receiver, new Stores());
  stores.get(call.receiver)!.add(store, call.derive(origin));
}

const running = invoking(1, 2);
const exiting = invoking(0, 1);

export const storageMethods: Models = {
  run: (call) => (noteStore(call, call.args[0], call.origin(0)), running(call)),
  enterWith: (call) => (noteStore(call, call.args[0], call.origin(0)), () => call.step),
  exit: (call) => (noteStore(call, undefined, 0), exiting(call)),
  disable: (call) => (noteStore(call, undefined, 0), () => call.step),
  getStore: (call) => (store: unknown) => call.derive(stores.get(call.receiver as object)?.originOf(store) ?? 0),
};

export const storageFunctions: Models = {
  bind: binding,
  snapshot: (call) => (run: unknown) => (modelClosure(run, exiting), call.step),
};

export const resourceMethods: Models = {
  runInAsyncScope: invoking(0, 2),
  bind: binding,
  'emitDestroy asyncId triggerAsyncId': shallow,
};
