// One activation of an async function or a generator.
import { FunctionFlag, presenceOf, type Origin, type StepId } from '../../trace/format.ts';
import { noteAdvance } from '../heap/advances.ts';
import { contentsOf, WALK_LIMIT } from '../heap/contents.ts';
import { extraOf, shadowOf } from '../heap/shadow.ts';
import { originOf, setSlot } from '../heap/slots.ts';
import { append, isObject, isPlainArray, peekOwn, SafeWeakMap, tail } from '../intrinsics.ts';
import { derive, join, joinAll, step2 } from '../record/steps.ts';
import { originOfError } from './exceptions.ts';
import { frame, passList } from './invocation.ts';
import { attachCell, Cell, settledOrigin } from './promises.ts';

const generators = new SafeWeakMap<object, Coroutine>();
export const coroutineOf = (value: unknown): Coroutine | undefined =>
  isObject(value) ? generators.get(value) : undefined;

/** Gives an iterator result's `value` and `done` their origins. */
export function describeResult(result: unknown, origin: Origin): void {
  if (!isObject(result)) return;
  setSlot(shadowOf(result), 'value', origin, peekOwn(result, 'value'));
  setSlot(shadowOf(result), 'done', presenceOf(origin), peekOwn(result, 'done'));
}

interface Delegate {
  source: unknown;
  step: StepId;
  index: number;
}

export class Coroutine {
  readonly #tag: number;
  readonly #call: StepId;
  readonly #self: Origin;
  readonly #fold = frame.fold;
  /** A generator's arguments wait here until its body starts. */
  #origins: Origin[] | undefined;
  /** The one under which its body last started or resumed. */
  invocation = frame.invocation;
  /** For an async function's promise. */
  readonly #cell: Cell;
  /** For the promises that an async generator still has to settle. */
  #requests: Cell[] = [];
  #produced: Origin = 0;
  /** How a generator got to where it is: its latest `yield` or `return`, and the calls that have resumed it since. */
  #progress: Origin = 0;
  #resumer: StepId = 0;
  #delegate: Delegate | undefined = undefined;
  #awaited: unknown = undefined;
  #awaitedOrigin: Origin = 0;
  #suspended = false;
  /** The origin of the value that the latest `yield` evaluated to. */
  sent: Origin = 0;

  constructor(tag: number, call: StepId, self: Origin, origins: Origin[] | undefined) {
    this.#tag = tag;
    this.#call = call;
    this.#self = self;
    this.#origins = origins;
    this.#cell = new Cell(call);
  }

  /** Just after `enter`: the state that the caller made, or a fresh one if that is not traced. */
  static start(this: void, tag: number): Coroutine {
    const coroutine =
      (frame.coroutine as Coroutine | undefined) ?? new Coroutine(tag, frame.call, frame.self, undefined);
    frame.coroutine = undefined;
    coroutine.#origins = undefined;
    coroutine.invocation = frame.invocation;
    return coroutine;
  }

  prepare(): void {
    passList(this.#tag, this.#call, this.#self, this.#origins!);
    frame.coroutine = this;
    frame.fold = this.#fold;
  }

  /** The call has returned its promise or generator. */
  done(result: unknown): Origin {
    frame.expected = 0;
    frame.coroutine = undefined;
    if (this.#tag & FunctionFlag.Generator) {
      generators.set(result as object, this);
      const shadow = shadowOf(result as object);
      extraOf(shadow).state = joinAll(this.#origins ?? []);
      shadow.written = true;
    } else attachCell(result, this.#cell);
    return this.#call;
  }

  /** Traced code, at `step`, is about to resume this generator. */
  resume(step: StepId, sent: Origin): void {
    this.#resumer = step;
    this.invocation = frame.invocation;
    this.sent = sent;
    // If the body has ended, it does not run again, and the result is as it is because of whatever ended it.
    this.#produced = this.#progress = join(step, this.#progress);
    if (this.#origins !== undefined) this.prepare();
    else coroutineOf(this.#delegate?.source)?.resume(step, sent);
  }

  /** The origin of what this generator has just yielded or returned. */
  produced(): Origin {
    frame.expected = 0;
    if (this.#delegate === undefined) return this.#produced;
    const { source, step } = this.#delegate;
    const inner = coroutineOf(source);
    if (inner !== undefined) return derive(step, inner.produced());
    if (isPlainArray(source)) return derive(step, originOf(source, this.#delegate.index++));
    return derive(step, contentsOf([source], WALK_LIMIT).origin, frame.result > step ? frame.result : 0);
  }

  /** The cell of the promise that an async generator's `next` has returned. */
  request(step: StepId): Cell {
    const cell = new Cell(step);
    append(this.#requests, cell);
    // What a delegate yields passes by `yield`, so it is asked for once the promise has settled.
    cell.fill = (result) => {
      if (this.#requests.length > 0 && this.#requests[0] === cell) this.#requests = tail(this.#requests, 1);
      describeResult(result, this.produced());
      return 0;
    };
    return cell;
  }

  /** At `yield` and `return`. */
  give(origin: Origin, value: unknown): void {
    frame.result = this.#produced = origin;
    this.#progress = presenceOf(origin);
    this.#cell.resolve(origin, value);
    if (this.#requests.length === 0) return;
    this.#requests[0].fill = (result) => {
      describeResult(result, join(origin, settledOrigin(value, peekOwn(result, 'value'))));
      return 0;
    };
    this.#requests = tail(this.#requests, 1);
  }

  /** After `yield`, and at the start of a generator's body: the call that resumed it. */
  resumed(): Origin {
    const resumer = this.#resumer;
    this.#resumer = 0;
    const invocation = (this.invocation = frame.invocation);
    if (resumer !== 0 || invocation === undefined) return resumer;
    invocation.noteEntry();
    this.sent = invocation.inputs;
    return invocation.step;
  }

  delegate(step: StepId, source: unknown): void {
    this.#delegate = { source, step, index: 0 };
    const inner = coroutineOf(source);
    if (inner !== undefined) inner.resume(step, 0);
    else if (isObject(source) && shadowOf(source).extra?.progress !== undefined) noteAdvance(source, step);
  }

  /** After `yield*`: the origin of its value. */
  delegated(): Origin {
    const origin = this.produced();
    this.#delegate = undefined;
    return origin;
  }

  /** Just before `await`. */
  suspend(awaited: unknown, origin: Origin): void {
    this.#awaited = awaited;
    this.#awaitedOrigin = origin;
    this.#suspended = true;
    frame.result = this.#call;
  }

  /** Just after `await`. */
  awaited(header: number, control: Origin, result: unknown): StepId {
    const awaited = this.#awaited;
    this.#awaited = undefined;
    this.#suspended = false;
    this.invocation = frame.invocation;
    return step2(header, control, result, this.#awaitedOrigin, settledOrigin(awaited, result));
  }

  /** If an error came out of the latest `await`, what it depends on. */
  interrupted(error?: unknown): Origin {
    this.#delegate = undefined;
    if (!this.#suspended) return 0;
    this.#suspended = false;
    this.invocation = frame.invocation;
    return join(this.#awaitedOrigin, settledOrigin(this.#awaited, undefined, error)) || this.#call;
  }

  /** An error leaves an async function. */
  fail<T>(error: T): T {
    this.#cell.resolve(originOfError(error, undefined, this), undefined);
    return error;
  }
}
