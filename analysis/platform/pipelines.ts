// `pipeline`, `compose` and `finished`.
import type { Origin, StepId } from '../../trace/format.ts';
import { frame, type Invocation, type Model } from '../calls/invocation.ts';
import { settledOrigin } from '../calls/promises.ts';
import { append, isObject, isPlainArray, peek, peekOwn, tail, type AnyFunction } from '../intrinsics.ts';
import { isCallable, promising, shallow } from '../models/common.ts';
import { modelClosure } from '../models/registry.ts';
import { itemsOf } from '../models/lists.ts';
import { derive, guess, join } from '../record/steps.ts';
import { Chunks, deferred, passedOn, uniform, type Source } from './chunks.ts';
import { boundaryBehind, unexplained } from './emissions.ts';
import { callBack } from './handover.ts';
import { followIterator, observeIterable } from './iterables.ts';
import { endingOf } from './node-streams.ts';
import { readables } from './readable.ts';
import { signalOrigin } from './abort.ts';
import { feed, sourceOf, supply, writtenTo } from './streams.ts';
import { sideOf, webKindOf } from './web-sides.ts';
import { inletOf, writables } from './writable.ts';

/** What one stage gives the next: a stream, whose chunks are followed only if they must be, or chunks. */
type Output = { kind: 'stream'; stream: unknown; origin: Origin } | { kind: 'chunks'; source: Source };

const isWeb = (stage: unknown): boolean => webKindOf(stage) !== undefined || sideOf(stage, 'readable') !== undefined;
const isStream = (stage: unknown): boolean =>
  isCallable(peek(stage, 'pipe')) || isCallable(peek(stage, 'write')) || isWeb(stage);

function chunksOf(output: Output): Source {
  if (output.kind === 'chunks') return output.source;
  const source = sourceOf(output.stream) ?? new Chunks(boundaryBehind(output.stream));
  return passedOn(output.origin, source);
}

/** The stages of one call. Node calls those that are functions at once, and in order. */
class Stages {
  readonly #call: Invocation;
  readonly #given: unknown[];
  readonly #origins: Origin[];
  /** Whether Node makes a stream of each function, as `compose` does, or hands the one's result to the next. */
  readonly #isComposed: boolean;
  /** What Node is to get in their place. */
  readonly handed: unknown[] = [];
  readonly #inputs: (Output | undefined)[] = [];
  /** The origin of what the last stage has promised, if that is a function. */
  result: (value: unknown) => Origin = () => 0;

  constructor(call: Invocation, given: unknown[], origins: Origin[], input?: Source) {
    this.#call = call;
    this.#given = given;
    this.#origins = origins;
    this.#isComposed = input !== undefined;
    for (let i = 0; i <= given.length; i++) append(this.#inputs, undefined);
    if (input !== undefined) this.#connect({ kind: 'chunks', source: input }, 0);
    for (let i = 0; i < given.length; i++) {
      const stage = given[i];
      append(this.handed, isCallable(stage) ? this.#standIn(stage, i) : this.#passOn(stage, origins[i], i));
    }
  }

  #connect(output: Output, index: number): void {
    this.#inputs[index] = output;
    const stage = index < this.#given.length ? this.#given[index] : undefined;
    if (!isObject(stage) || !isStream(stage)) return;
    const step = this.#call.derive(this.#origins[index]);
    if (output.kind === 'stream' && readables.follow(output.stream) !== undefined && !isWeb(stage)) {
      inletOf(stage).pipes.set(output.stream as object, derive(step, output.origin));
      return;
    }
    supply(stage, passedOn(step, chunksOf(output)));
  }

  /** Connects a stage, or what a function has made, to the next stage. Gives what Node is to get in its place. */
  #passOn(value: unknown, origin: Origin, index: number): unknown {
    const step = this.#call.derive(origin);
    const isForFunction = !this.#isComposed && index + 1 < this.#given.length && isCallable(this.#given[index + 1]);
    if (isStream(value) || isForFunction) {
      this.#connect({ kind: 'stream', stream: value, origin: step }, index + 1);
      return value;
    }
    const known = typeof value === 'string' ? uniform(step) : sourceOf(value);
    const observed = known === undefined ? observeIterable(step, value) : undefined;
    const source = known ?? observed?.source;
    if (source !== undefined) this.#connect({ kind: 'chunks', source }, index + 1);
    return observed?.iterable ?? value;
  }

  #standIn(stage: AnyFunction, index: number): AnyFunction {
    return (...args: unknown[]) => {
      const step = this.#call.derive(this.#origins[index]);
      const input = this.#inputs[index];
      if (this.#isComposed && input !== undefined && isObject(args[0])) followIterator(args[0], chunksOf(input));
      const first = input?.kind === 'stream' ? input.origin : step;
      const made = callBack(step, stage, undefined, args, [first, step]);
      const { result } = frame;
      this.result = (value) => join(result, settledOrigin(made, value));
      return this.#passOn(made, result, index);
    };
  }

  /** The chunks that the last stage gives. */
  output(): Source | undefined {
    const last = this.#inputs[this.#given.length];
    return last && chunksOf(last);
  }

  /** What has ended or destroyed the streams among them. */
  ending(): Origin {
    let origin = 0;
    for (let i = 0; i < this.#given.length; i++) origin = join(origin, endingOf(this.#given[i]));
    return origin;
  }
}

/** The stages are the first `count` arguments, or the elements of the first. */
function stagesOf(call: Invocation, count: number): Stages {
  const list = call.args[0];
  if (count === 1 && isPlainArray(list)) {
    const given: unknown[] = [];
    for (let i = 0; i < list.length; i++) append(given, peekOwn(list, i));
    const stages = new Stages(call, given, itemsOf(list, 0, list.length));
    call.replace(0, stages.handed);
    return stages;
  }
  const given = tail(call.args, 0);
  given.length = count;
  const stages = new Stages(call, given, call.origins);
  for (let i = 0; i < count; i++) call.replace(i, stages.handed[i]);
  return stages;
}

/** Replaces the last argument, which Node calls with an error or a value once `subject` is over. */
function whenOver(call: Invocation, subject: unknown, ending: () => Origin, result: (value: unknown) => Origin): void {
  const at = call.args.length - 1;
  const callback = call.args[at] as AnyFunction;
  const control = call.derive(call.origin(at));
  call.replace(at, function (this: unknown, ...args: unknown[]) {
    const step: StepId = derive(control, ending());
    const error = args.length > 0 && isObject(args[0]) ? unexplained(boundaryBehind(subject), args[0]) : 0;
    const value = args.length > 1 ? result(args[1]) : 0;
    return callBack(step, callback, this, args, [derive(step, error), call.derive(value)], call.fold);
  });
}

const hasCallback = ({ args }: Invocation): boolean => args.length > 1 && isCallable(args[args.length - 1]);

export const pipeline: Model = (call) => {
  if (!hasCallback(call)) return undefined;
  const count = call.args.length - 1;
  const stages = stagesOf(call, count);
  whenOver(
    call,
    undefined,
    () => stages.ending(),
    (value) => stages.result(value),
  );
  return (last: object) => {
    // After a function, Node adds a stream of its own.
    const output = last === call.args[count - 1] || count === 1 ? undefined : stages.output();
    if (output !== undefined) supply(last, output);
    if (output !== undefined) writables.follow(last);
    return call.derive(call.origin(count - 1));
  };
};

export const promisedPipeline: Model = (call) => {
  const last = call.args[call.args.length - 1];
  const hasOptions = call.args.length > 1 && isObject(last) && !isCallable(last) && !isStream(last);
  const stages = stagesOf(call, call.args.length - (hasOptions ? 1 : 0));
  return promising(call, (value) => {
    if (value !== undefined) return call.derive(stages.result(value));
    return call.derive(join(stages.result(value), stages.ending()), hasOptions ? signalOrigin(last) : 0);
  });
};

export const finished: Model = (call) => {
  const stream = call.args[0];
  if (!hasCallback(call) || (readables.follow(stream) ?? writables.follow(stream)) === undefined) return undefined;
  whenOver(
    call,
    stream,
    () => endingOf(stream),
    () => 0,
  );
  return (cleanUp: unknown) => (modelClosure(cleanUp, shallow), call.step);
};

export const promisedFinished: Model = (call) => {
  const stream = call.args[0];
  if ((readables.follow(stream) ?? writables.follow(stream)) === undefined) return undefined;
  return promising(call, () => {
    const known = join(endingOf(stream), signalOrigin(call.args[1]));
    return call.derive(call.origin(0), known || guess(boundaryBehind(stream), 0));
  });
};

/** The stages are the first `count` arguments, after the receiver if `hasReceiver`. */
function composing(call: Invocation, count: number, hasReceiver: boolean): ReturnType<Model> {
  const given = hasReceiver ? [call.receiver] : [];
  const origins = hasReceiver ? [call.self] : [];
  for (let i = 0; i < count; i++) {
    const stage = call.args[i];
    if (!isStream(stage) && !isCallable(stage) && observeIterable(0, stage) === undefined) return undefined;
    append(given, stage);
    append(origins, call.origins[i]);
  }
  let written: Source = new Chunks();
  const stages = new Stages(
    call,
    given,
    origins,
    passedOn(
      call.step,
      deferred(() => written),
    ),
  );
  for (let i = 0; i < count; i++) call.replace(i, stages.handed[hasReceiver ? i + 1 : i]);
  return (made: object) => {
    if (writables.follow(made) !== undefined) written = writtenTo(made);
    const output = stages.output();
    if (output !== undefined) feed(made, output);
    return call.step;
  };
}

/** Given one stream of its own kind, Node hands that back. */
export const compose: Model = (call) =>
  call.args.length === 1 && readables.follow(call.args[0]) && writables.follow(call.args[0])
    ? () => call.inputs
    : composing(call, call.args.length, false);

export const composeWith: Model = (call) => (call.args.length > 0 ? composing(call, 1, true) : undefined);
