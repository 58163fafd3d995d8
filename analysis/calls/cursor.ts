// Runs the iteration protocol for the program, and knows the origin of each item. The engine iterates over the
// cursor, so it still decides when an iterator is closed.
import { ARITY_BITS, type Origin, type StepId } from '../../trace/format.ts';
import { describeValue, refusalOf } from '../disguise/refusals.ts';
import { latestNext } from '../heap/advances.ts';
import { shadowOf, type Shadow } from '../heap/shadow.ts';
import { lookUp } from '../heap/slots.ts';
import { host } from '../host.ts';
import {
  append,
  asyncIteratorKey,
  getPrototypeOf,
  invoke,
  isObject,
  isPlainArray,
  iteratorKey,
  peekOwn,
  toText,
  type AnyFunction,
} from '../intrinsics.ts';
import { lastRead, readTraced } from '../probes/access.ts';
import { bare1, derive, governed, join, lastStep } from '../record/steps.ts';
import { callTraced } from './callback.ts';
import { raise } from './exceptions.ts';
import { frame, noteCaller } from './invocation.ts';
import { cellOf, settledOrigin } from './promises.ts';

const ARRAY_VALUES = Array.prototype[Symbol.iterator];
const ARRAY_ITERATOR = getPrototypeOf([][Symbol.iterator]()) as { next: unknown };
const ARRAY_NEXT = ARRAY_ITERATOR.next;

const ARRAY_PROTOTYPE = Array.prototype;

/** Whether the program has left the iteration of arrays as it was. */
export const arraysIterateAsBuilt = (): boolean =>
  ARRAY_PROTOTYPE[iteratorKey] === ARRAY_VALUES && ARRAY_ITERATOR.next === ARRAY_NEXT;

type Source = Record<PropertyKey, unknown>;

export class Cursor {
  done = false;
  value: unknown = undefined;
  origin: Origin = 0;
  /** What it depends on whether there was another item. */
  more: Origin = 0;
  /** The step that began the iteration. */
  readonly step: StepId;
  /** If set, takes the origin of each item. */
  sink: Origin[] | undefined = undefined;
  /** Set by the first default of a pattern over its guard. */
  isInPattern = false;
  #array: unknown[] | undefined = undefined;
  #shadow: Shadow | undefined = undefined;
  #index = 0;
  #iterator: Source | undefined = undefined;
  #iteratorOrigin: Origin = 0;
  #next: unknown = undefined;
  readonly #fold = frame.fold;

  constructor(step: StepId, source: unknown, method: AnyFunction, protocol = 'iterator') {
    this.step = step;
    if (method === ARRAY_VALUES && isPlainArray(source) && ARRAY_ITERATOR.next === ARRAY_NEXT) {
      this.#array = source;
      this.#shadow = shadowOf(source);
      return;
    }
    const iterator = callTraced(step, method, source, step, [], [], this.#fold);
    this.#iteratorOrigin = frame.result;
    if (!isObject(iterator)) raise(step, `Result of the Symbol.${protocol} method is not an object`);
    this.#iterator = iterator as Source;
    this.#next = this.#iterator.next;
  }

  [iteratorKey](): this {
    return this;
  }

  /** For ES5, TypeScript turns `for-of` into a loop over indexes, which reads this once before each round. */
  get length(): number {
    return this.next().done ? 0 : Infinity;
  }

  /** The cursor is its own result. */
  next(): this {
    const array = this.#array;
    if (array === undefined) this.#pull(true);
    else {
      this.more = lookUp(this.#shadow!, 'length');
      this.done = this.#index >= array.length;
      this.origin = this.done ? this.more : lookUp(this.#shadow!, this.#index);
      this.value = this.done ? undefined : array[this.#index++];
    }
    if (this.sink !== undefined && !this.done) append(this.sink, derive(this.step, this.origin));
    return this;
  }

  /** Calls the iterator's `next`. */
  request(): unknown {
    const next = this.#next;
    if (typeof next !== 'function') raise(this.step, `${describeValue(next)} is not a function`);
    const call = (latestNext.call = derive(this.step, this.#iteratorOrigin));
    latestNext.iteration = this.step;
    return callTraced(call, next as AnyFunction, this.#iterator, this.#iteratorOrigin, [], [], this.#fold);
  }

  #pull(wantsValue: boolean): void {
    // An iterator that throws is not closed.
    this.done = true;
    this.value = undefined;
    const result = this.request();
    const origin = frame.result;
    if (!isObject(result)) raise(this.step, `Iterator result ${toText(result)} is not an object`);
    const done = !!readTraced(this.step, result, 'done');
    this.more = this.origin = join(origin, lastRead.origin);
    if (!done && wantsValue) {
      this.value = readTraced(this.step, result, 'value');
      this.origin = join(origin, lastRead.origin);
    }
    this.done = done;
  }

  /** For a pattern: the next item, or `undefined` once there are none. */
  take(): unknown {
    return this.done ? undefined : this.next().value;
  }

  skip(): void {
    if (this.done) return;
    if (this.#array === undefined) this.#pull(false);
    else this.next();
  }

  /** Looks up the iterator's `return`, and gives a function that calls it; nothing if there is none to call. */
  closer(): (() => unknown) | undefined {
    const method = this.done ? undefined : this.#iterator?.return;
    this.done = true;
    if (method === undefined || method === null) return undefined;
    return () => {
      if (typeof method !== 'function') return invoke(method, this.#iterator);
      const { result } = frame;
      // The last step tells what cut the iteration short, such as the test before a `break`.
      // It goes behind the control word, since `done` depends only on the presence of this call.
      const call = derive(derive(this.step, governed(lastStep())), 0);
      const closed = callTraced(call, method as AnyFunction, this.#iterator, this.#iteratorOrigin, [], [], this.#fold);
      frame.result = result;
      return closed;
    };
  }

  close(): unknown {
    const closer = this.closer();
    return closer === undefined ? this : closer();
  }

  return(): unknown {
    const result = this.close();
    return isObject(result) ? result : raise(this.step, `Iterator result ${toText(result)} is not an object`);
  }

  /** An endless run of `undefined`. A pattern over it runs its defaults, then closes this cursor as it should. */
  guard(): object {
    const guard = {
      __proto__: null,
      done: false,
      value: undefined,
      [iteratorKey]: (): object => guard,
      next: (): object => guard,
      // A compiler for an old target takes all items and closes the guard first, and only then runs the defaults.
      return: () => (this.isInPattern ? this.close() : guard),
    };
    return guard;
  }
}

export function refuse(header: number, step: StepId, source: unknown): never {
  return raise(step, refusalOf(host.quoteOf(header >> ARITY_BITS) ?? '', source));
}

export function iterate(header: number, control: Origin, source: unknown, origin: Origin): Cursor {
  noteCaller(header);
  const step = bare1(header, control, origin);
  const method = source === undefined || source === null ? undefined : (source as Source)[iteratorKey];
  return typeof method === 'function' ? new Cursor(step, source, method as AnyFunction) : refuse(header, step, source);
}

/** The source of `for await`. The engine awaits exactly what it would have awaited. */
export class AsyncCursor {
  readonly #cursor: Cursor;
  readonly #isAsync: boolean;
  #pending: unknown = undefined;
  #pendingOrigin: Origin = 0;
  readonly step: StepId;
  origin: Origin = 0;
  more: Origin = 0;

  constructor(header: number, control: Origin, source: unknown, origin: Origin) {
    noteCaller(header);
    const step = (this.step = bare1(header, control, origin));
    if (source === undefined || source === null) {
      raise(step, `Cannot read properties of ${toText(source)} (reading 'Symbol(Symbol.asyncIterator)')`);
    }
    const asyncMethod = (source as Source)[asyncIteratorKey];
    this.#isAsync = asyncMethod !== undefined && asyncMethod !== null;
    const method = this.#isAsync ? asyncMethod : (source as Source)[iteratorKey];
    if (typeof method !== 'function') refuse(header, step, source);
    this.#cursor = new Cursor(step, source, method as AnyFunction, this.#isAsync ? 'asyncIterator' : 'iterator');
  }

  get source(): object {
    const cursor = this.#cursor;
    if (!this.#isAsync) return cursor;
    const iterator = {
      __proto__: null,
      [asyncIteratorKey]: (): object => iterator,
      next: () => {
        this.#pending = cursor.request();
        this.#pendingOrigin = frame.result;
        return this.#pending;
      },
      // Without a `return` the engine awaits nothing, so one must not appear.
      get return() {
        return cursor.closer();
      },
    };
    return iterator;
  }

  /** An item, or the end, has arrived. */
  arrived(value: unknown): void {
    if (!this.#isAsync) {
      this.more = this.#cursor.more;
      this.origin = join(this.#cursor.origin, settledOrigin(this.#cursor.value, value));
      return;
    }
    // The engine keeps the result to itself; the cell has it, or fills in a stand-in.
    let result = this.#pending;
    while (cellOf(result) !== undefined && result !== cellOf(result)!.value) result = cellOf(result)!.value;
    const seen = isObject(result) && peekOwn(result, 'value') === value ? result : { value };
    this.more = join(this.#pendingOrigin, settledOrigin(this.#pending, seen));
    this.origin = join(this.more, lookUp(shadowOf(seen), 'value'));
    this.more = join(this.more, lookUp(shadowOf(seen), 'done'));
  }
}
