// Iterators on both sides of Node: those that it makes over a stream, and those of the program's that it drains.
import { Boundary, presenceOf, type Origin, type StepId } from '../../trace/format.ts';
import { calleeOf } from '../calls/callee.ts';
import { frame, type Finish, type Invocation } from '../calls/invocation.ts';
import { cellOf, settledOrigin } from '../calls/promises.ts';
import { settlementOf } from '../heap/settlement.ts';
import { originOf } from '../heap/slots.ts';
import {
  append,
  asyncIteratorKey,
  hasOwn,
  isObject,
  isPromise,
  iteratorKey,
  peek,
  peekOwn,
  SafeWeakMap,
  type AnyFunction,
} from '../intrinsics.ts';
import { isCallable, mark, promising, repeated } from '../models/common.ts';
import { modelClosure } from '../models/registry.ts';
import { derive, guess, join } from '../record/steps.ts';
import { withBytes, type Source } from './chunks.ts';
import { callBack } from './handover.ts';
import { setState } from './state.ts';

/** For a call that promises the next `{ value, done }` of a source. */
export function promisingChunk(call: Invocation, source: Source): (promise: unknown) => Origin {
  return promising(call, (result) => {
    if (!isObject(result)) return source.ending();
    const value = peekOwn(result, 'value');
    // `for await` shows only the value, and none at the end.
    const isDone = hasOwn(result, 'done') ? peekOwn(result, 'done') === true : value === undefined;
    const origin = isDone ? source.ending() : source.take(value);
    mark(result, 'value', call.derive(origin));
    mark(result, 'done', call.derive(isDone ? origin : presenceOf(origin)));
    return 0;
  });
}

const iterators = new SafeWeakMap<object, Source>();

export const sourceOfIterator = (iterator: unknown): Source | undefined =>
  isObject(iterator) ? iterators.get(iterator) : undefined;

const extended = new SafeWeakMap<object, true>();

/** Gives a method a model for the followed iterators. All async generators share their methods, and keep theirs. */
function extend(method: unknown, model: (call: Invocation, source: Source) => Finish): void {
  if (!isCallable(method) || extended.has(method)) return;
  extended.set(method, true);
  const otherwise = calleeOf(method).model;
  modelClosure(method, (call) => {
    const source = sourceOfIterator(call.receiver);
    return source === undefined ? otherwise?.(call) : model(call, source);
  });
}

/** For an async iterator that Node has made. */
export function followIterator(iterator: object, source: Source): void {
  iterators.set(iterator, source);
  // Code that drains it without a traced call of `next` goes by its contents.
  setState(iterator, guess(Boundary.Events, 0));
  extend(peek(iterator, 'next'), promisingChunk);
  extend(peek(iterator, 'return'), (call) => promising(call, () => call.inputs));
  extend(peek(iterator, asyncIteratorKey), (call) => () => call.step);
}

/** What calls of the program's functions have given Node, which awaits each and passes them on in order. */
export class Results implements Source {
  #waiting: ((chunk: unknown) => Origin)[] = [];
  #taken = 0;

  add(originOfChunk: (chunk: unknown) => Origin): void {
    append(this.#waiting, originOfChunk);
  }

  get isEmpty(): boolean {
    return this.#taken === this.#waiting.length;
  }

  take(chunk: unknown): Origin {
    if (this.isEmpty) return guess(Boundary.Events, 0);
    const next = this.#waiting[this.#taken++];
    if (this.isEmpty) this.#taken = this.#waiting.length = 0;
    return next(chunk);
  }

  /** The last result of an iterator says that it is done, and no chunk takes it. */
  takeAll(): Origin {
    let origin = 0;
    while (!this.isEmpty) origin = join(origin, this.take(undefined));
    return origin;
  }

  #ending: Origin = 0;

  ending(): Origin {
    return (this.#ending = join(this.#ending, presenceOf(this.takeAll())));
  }
}

/** What a promise has settled with, if traced code has made it. Any other value stands for itself. */
export function awaited(value: unknown): unknown {
  let settled = value;
  while (cellOf(settled) !== undefined && cellOf(settled)!.value !== settled) settled = cellOf(settled)!.value;
  return settled;
}

/** The origin of the value in what an iterator's `next` has returned. */
function itemIn(returned: unknown, origin: Origin, isAsync: boolean): (chunk: unknown) => Origin {
  if (!isAsync) {
    const value = peekOwn(returned, 'value');
    const own = join(origin, originOf(returned, peekOwn(returned, 'done') ? 'done' : 'value'));
    return (chunk) => withBytes(value, join(own, settledOrigin(value, chunk)));
  }
  return (chunk) => {
    // Node keeps the promise's result to itself; the cell has it, or fills in a stand-in.
    const result = awaited(returned);
    const seen = isObject(result) && hasOwn(result, 'value') ? result : { value: chunk };
    const own = join(join(origin, settledOrigin(returned, seen)), originOf(seen, 'value'));
    // Where Node has joined the chunks, only the promise still has this one.
    const isUnseen = chunk === undefined && isPromise(returned);
    return isUnseen ? withBytes(peekOwn(settlementOf(returned as object)?.object, 'value'), own) : own;
  };
}

export interface Observed {
  /** To be given to Node in the place of the program's own. */
  iterable: object;
  source: Source;
}

/** Node gets what the program's iterator returns, at the same moments, but through calls that are traced. */
export function observeIterable(step: StepId, iterable: unknown): Observed | undefined {
  const key = isCallable(peek(iterable, asyncIteratorKey)) ? asyncIteratorKey : iteratorKey;
  const open = peek(iterable, key);
  if (!isCallable(open)) return undefined;
  const results = new Results();
  const iterate = (): unknown => {
    const iterator = callBack(step, open, iterable, [], []) as Record<string, unknown>;
    if (!isObject(iterator)) return iterator;
    const control = derive(step, frame.result);
    const forward = (name: string): unknown => {
      const method = iterator[name];
      if (!isCallable(method)) return method;
      return (...args: unknown[]): unknown => {
        const returned = callBack(derive(control, 0), method as AnyFunction, iterator, args, repeated(0, args.length));
        if (name === 'next') results.add(itemIn(returned, frame.result, key === asyncIteratorKey));
        return returned;
      };
    };
    return {
      __proto__: null,
      get next() {
        return forward('next');
      },
      get return() {
        return forward('return');
      },
      get throw() {
        return forward('throw');
      },
    };
  };
  return { iterable: { __proto__: null, [key]: iterate }, source: results };
}
