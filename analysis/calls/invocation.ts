// The call in progress. Origins cross it beside its values, through the registers of `frame`: the caller fills them
// just before the call, and the callee empties them before it runs any of the program's code.
import { ARITY_BITS, FIRST_GENERATED_SITE, type Origin, type StepId } from '../../trace/format.ts';
import { contentsOf, WALK_LIMIT } from '../heap/contents.ts';
import { apply, bind, construct, shielded, store, tail, type AnyFunction } from '../intrinsics.ts';
import { LOADING, type Fold } from '../packages/fold.ts';
import { ended } from '../record/renewal.ts';
import { derive, join, joinAll, settle, siteOf } from '../record/steps.ts';

/**
 * What a caller holds while its callee runs: 0 for a traced function, the negated call for a traced constructor, the
 * result's origin if that is known beforehand, or an object that works it out.
 */
export type Token = number | { done(result: unknown): Origin };

const REGISTERS = 1024;
export const argumentOrigins = new Int32Array(REGISTERS);

export const frame = {
  /** The tag of the function that the registers are meant for. */
  expected: 0,
  call: 0 as Origin,
  /** The origin of `this`. */
  self: 0 as Origin,
  count: 0,
  /** The origin of each argument from `count` on. */
  others: 0 as Origin,
  /** The latest result. It is negative if the function gave no value. */
  result: 0 as Origin,
  token: 0 as Token,
  /** What the program is to call, if its probe has given it a token. */
  target: undefined as unknown,
  /** The innermost call that is running code which is not traced. */
  invocation: undefined as Invocation | undefined,
  /** The `Coroutine` of the async function or generator that is about to start. */
  coroutine: undefined as object | undefined,
  /** Set while a package is making a call, and not the program. */
  fold: undefined as Fold | undefined,
};

// Shown early that a token can be an object, V8 need not discard compiled code when the first one is.
frame.token = { done: () => 0 };

/** For a probe that packages use too. Their code has put its call in the frame, and the program's has not. */
export function noteCaller(header: number): void {
  if (header >> ARITY_BITS >= FIRST_GENERATED_SITE) frame.fold = undefined;
}

export function pass(tag: number, call: StepId, self: Origin, count: number): void {
  frame.expected = tag;
  frame.call = call;
  frame.self = self;
  frame.count = count;
  frame.others = 0;
}

export function passList(tag: number, call: StepId, self: Origin, origins: Origin[]): void {
  const fits = origins.length <= REGISTERS;
  pass(tag, call, self, fits ? origins.length : REGISTERS);
  for (let i = 0; i < frame.count; i++) argumentOrigins[i] = origins[i];
  if (!fits) frame.others = joinAll(tail(origins, REGISTERS));
}

/** For a function that untraced code calls: nothing tells its arguments apart. */
export function passBlanket(call: Origin, origin: Origin): void {
  pass(0, call, origin, 0);
  frame.others = origin;
}

export function argumentOrigin(index: number): Origin {
  return index < frame.count ? argumentOrigins[index] : frame.others;
}

/** Runs after the callee has returned, and gives the origin of its result. */
export type Finish = (result: never) => Origin;

/** Runs just before a built-in does. It declines a call that it cannot follow by returning nothing. */
export type Model = (call: Invocation) => Finish | undefined;

/** Stands in for the model of a very common call of one argument that is sure to succeed. Returns the result's origin; 0 declines. */
export type Shortcut = (step: StepId, receiver: unknown, origin: Origin, argument: unknown) => Origin;

/** A call whose callee is not simply a traced function. */
export class Invocation {
  readonly step: StepId;
  readonly site: number;
  readonly callee: AnyFunction;
  readonly receiver: unknown;
  /** The origin of the receiver. */
  readonly self: Origin;
  readonly args: unknown[];
  readonly origins: Origin[];
  readonly constructs: boolean;
  readonly outer = frame.invocation;
  /** Set if a package makes this call, or if it goes into one. */
  fold = frame.fold;
  readonly #isOfPackage = frame.fold !== undefined;
  /** What the caller is to call, with its own arguments, in place of the callee. */
  target: AnyFunction;
  finish: Finish | undefined = undefined;
  /** Fills the registers for a traced function that the callee calls by itself. */
  onEnter: ((tag: number) => void) | undefined = undefined;
  /** For an assertion: what its failure depends on, which is less than all its arguments. */
  explain: (() => Origin) | undefined = undefined;
  /** What such a function's arguments, or an error, depend on. */
  #inputs: Origin = 0;
  #contents: Origin = 0;
  #collected: Origin = 0;
  #entered = false;
  #replaced: unknown[] | undefined = undefined;

  constructor(
    step: StepId,
    callee: AnyFunction,
    receiver: unknown,
    self: Origin,
    args: unknown[],
    origins: Origin[],
    constructs: boolean,
  ) {
    this.step = step;
    this.site = frame.fold?.site ?? siteOf(step);
    this.callee = this.target = callee;
    this.receiver = receiver;
    this.self = self;
    this.args = shielded(args);
    this.origins = shielded(origins);
    this.constructs = constructs;
  }

  /** The origin of an argument, which may be missing. */
  origin(index: number): Origin {
    return index < this.origins.length ? this.origins[index] : 0;
  }

  /** The origin of all arguments from `index` on. */
  originsFrom(index: number): Origin {
    return index < this.origins.length ? joinAll(tail(this.origins, index)) : 0;
  }

  /** A value that this call made from `a` and `b`. */
  derive(a: Origin, b: Origin = 0): StepId {
    return this.fold === LOADING && a === 0 && b === 0 ? 0 : derive(this.step, a, b);
  }

  /** Says that the callee is a package's. */
  open(fold: Fold): Fold {
    return (this.fold = frame.fold = fold);
  }

  get inputs(): Origin {
    return (this.#inputs ||= this.derive(this.originsFrom(0)));
  }

  set inputs(origin: Origin) {
    this.#inputs = this.#contents = origin;
  }

  /** The same, with what the arguments hold: a built-in may pass any of that to a setter, say. */
  get contents(): Origin {
    if (this.fold !== undefined && !this.#isOfPackage) return this.fold.outcome(this.inputs);
    return (this.#contents ||= join(this.inputs, contentsOf(this.args, WALK_LIMIT, false).origin));
  }

  /** Hands the callee something else as one of its arguments. */
  replace(index: number, value: unknown): void {
    const args = (this.#replaced ??= tail(this.args, 0));
    store(args, index, value);
    const { callee } = this;
    this.target = this.constructs
      ? function () {
          return construct(callee, args);
        }
      : bind(apply, undefined, callee, this.receiver, args);
  }

  /** Notes that traced code starts under this call. No traced code has run since the last such code ended. */
  noteEntry(): void {
    if (this.#entered) this.#collected = join(this.#collected, frame.result);
    this.#entered = true;
  }

  /** The results of the traced functions that the callee called by itself. Valid once it has returned. */
  get collected(): Origin {
    return this.#collected;
  }

  /** The same, while the callee itself is running. */
  get collectedSoFar(): Origin {
    return this.#entered ? join(this.#collected, frame.result) : 0;
  }

  done(result: unknown): Origin {
    frame.invocation = this.outer;
    if (this.#entered) this.noteEntry();
    const origin = this.finish!(result as never);
    if (this.#isOfPackage) return this.fold === LOADING ? 0 : origin;
    const settled = origin >= this.step ? settle(origin, result) : origin;
    ended(this.site, this.step);
    return settled;
  }
}
