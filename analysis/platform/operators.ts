// `map`, `filter`, `reduce` and the other operators of a Readable.
import { Boundary, presenceOf, type Origin } from '../../trace/format.ts';
import { frame, type Finish, type Invocation, type Model } from '../calls/invocation.ts';
import { settledOrigin } from '../calls/promises.ts';
import { append, is, isPlainArray, peekOwn, type AnyFunction } from '../intrinsics.ts';
import { isCallable, promising, type Models } from '../models/common.ts';
import { fresh, itemOf } from '../models/lists.ts';
import { derive, guess, join, joinAll } from '../record/steps.ts';
import { endingWith, passedOn, type Source } from './chunks.ts';
import { callBack } from './handover.ts';
import { awaited, Results } from './iterables.ts';
import { readables, type ReadableSide } from './readable.ts';
import { drain, feed } from './streams.ts';

/** One call of an operator's function. */
interface Round {
  chunk: unknown;
  chunkOrigin: Origin;
  returned: unknown;
  returnedOrigin: Origin;
}

/** Node awaits what the function returns, so ask only once it has gone on. */
const outcomeOf = ({ returned, returnedOrigin }: Round, value?: unknown): Origin =>
  join(returnedOrigin, settledOrigin(returned, value));

function onReadable(model: (call: Invocation, side: ReadableSide) => Finish | undefined): Model {
  return (call) => {
    const side = readables.follow(call.receiver);
    return side && model(call, side);
  };
}

/** Node is going to call the argument at `index` with each chunk of `input`. */
function forEachRound(call: Invocation, index: number, input: Source, onRound: (round: Round) => void): void {
  const callee = call.args[index] as AnyFunction;
  const control = call.derive(call.origin(index));
  call.replace(index, function (this: unknown, ...args: unknown[]) {
    const chunkOrigin = call.derive(input.take(args[0]));
    const returned = callBack(derive(control, presenceOf(chunkOrigin)), callee, this, args, [chunkOrigin, call.step]);
    onRound({ chunk: args[0], chunkOrigin, returned, returnedOrigin: frame.result });
    return returned;
  });
}

/** A model of an operator that calls its first argument for each chunk. It gives `model` each round as it ends. */
function overChunks(
  model: (call: Invocation, input: Source) => { onRound: (round: Round) => void; finish: Finish },
): Model {
  return onReadable((call, side) => {
    if (!isCallable(call.args[0])) return undefined;
    const input = side.subscribe();
    const { onRound, finish } = model(call, input);
    forEachRound(call, 0, input, onRound);
    return finish;
  });
}

function streaming(call: Invocation, source: Source): Finish {
  return (made: object) => {
    feed(made, passedOn(call.step, source));
    return call.step;
  };
}

const map = overChunks((call, input) => {
  const results = new Results();
  const source = endingWith(results, () => input.ending());
  return { onRound: (round) => results.add((chunk) => outcomeOf(round, chunk)), finish: streaming(call, source) };
});

/** The rounds whose outcome has not left the new stream yet, the oldest first. */
class Rounds {
  readonly #rounds: Round[] = [];
  #taken = 0;

  readonly add = (round: Round): void => append(this.#rounds, round);

  shift(): Round | undefined {
    const round = this.#taken < this.#rounds.length ? this.#rounds[this.#taken++] : undefined;
    if (this.#taken === this.#rounds.length) this.#taken = this.#rounds.length = 0;
    return round;
  }

  /** The outcomes of all that are left. */
  drain(): Origin {
    let origin = 0;
    for (let round; (round = this.shift()) !== undefined;) origin = join(origin, outcomeOf(round));
    return origin;
  }
}

const filter = overChunks((call, input) => {
  const rounds = new Rounds();
  /** The verdicts that have dropped a chunk decide how many are left. */
  let dropped = 0;
  const take = (chunk: unknown): Origin => {
    for (let round; (round = rounds.shift()) !== undefined;) {
      if (awaited(round.returned) && is(round.chunk, chunk))
        return derive(derive(call.step, outcomeOf(round)), round.chunkOrigin);
      dropped = join(dropped, outcomeOf(round));
    }
    return guess(Boundary.Events, call.step, dropped);
  };
  const ending = (): Origin => join(input.ending(), (dropped = join(dropped, rounds.drain())));
  return { onRound: rounds.add, finish: streaming(call, { take, takeAll: ending, ending }) };
});

/** Only arrays tell how many chunks they stand for. After anything else, a chunk may come from any round. */
const flatMap = overChunks((call, input) => {
  const rounds = new Rounds();
  let current = { list: [] as unknown[], origin: 0, taken: 0 };
  let unknown = 0;
  const takeAll = (): Origin => (unknown = guess(Boundary.Events, call.step, unknown, rounds.drain()));
  const take = (chunk: unknown): Origin => {
    while (unknown === 0 && current.taken >= current.list.length) {
      const round = rounds.shift();
      const list = awaited(round?.returned);
      const origin = round === undefined ? call.step : outcomeOf(round, list);
      if (isPlainArray(list)) current = { list, origin, taken: 0 };
      else unknown = origin;
    }
    if (unknown !== 0) return takeAll();
    const at = current.taken++;
    return join(join(current.origin, itemOf(current.list, at)), settledOrigin(peekOwn(current.list, at), chunk));
  };
  return { onRound: rounds.add, finish: streaming(call, { take, takeAll, ending: () => input.ending() }) };
});

/** For an operator whose answer depends on all the verdicts so far. That of `find` is the last chunk, too. */
function judging(givesChunk: boolean): Model {
  return overChunks((call) => {
    const rounds = new Rounds();
    let last: Round | undefined;
    const finish = promising(call, (value) => {
      const found = givesChunk && last !== undefined && is(last.chunk, value) ? last.chunkOrigin : 0;
      return join(join(rounds.drain(), found), readables.follow(call.receiver)!.ended);
    });
    return { onRound: (round) => rounds.add((last = round)), finish };
  });
}

const reduce = onReadable((call, side) => {
  const callee = call.args[0];
  if (!isCallable(callee)) return undefined;
  const input = side.subscribe();
  const control = call.derive(call.origin(0));
  let total = (value: unknown): Origin => (call.args.length > 1 ? call.origin(1) : input.take(value));
  call.replace(0, (...args: unknown[]) => {
    const origins = [call.derive(total(args[0])), call.derive(input.take(args[1])), call.step];
    const returned = callBack(derive(control, presenceOf(origins[1])), callee, undefined, args, origins);
    const { result } = frame;
    total = (value) => join(result, settledOrigin(returned, value));
    return returned;
  });
  return promising(call, (value) => call.derive(total(value), input.ending()));
});

function listing(call: Invocation, input: Source): Finish {
  return promising(call, (list) => {
    if (!isPlainArray(list)) return input.ending();
    const origins: Origin[] = [];
    const presences: Origin[] = [];
    for (let i = 0; i < list.length; i++) {
      append(origins, input.take(peekOwn(list, i)));
      append(presences, presenceOf(origins[i]));
    }
    return fresh(call, list, origins, 0, join(joinAll(presences), input.ending()));
  });
}

/** `Array.fromAsync`. With a function, each element is what that gave. */
export const fromAsync: Model = (call) => {
  const input = drain(call);
  if (input === undefined || !isCallable(call.args[1])) return input && listing(call, input);
  const results = new Results();
  forEachRound(call, 1, input, (round) => results.add((item) => outcomeOf(round, item)));
  return listing(
    call,
    endingWith(results, () => input.ending()),
  );
};

function cutting(skipsCount: boolean): Model {
  return onReadable((call, side) => {
    const count = call.args[0];
    if (typeof count !== 'number') return undefined;
    const input = side.subscribe(skipsCount ? count : 0);
    return streaming(
      call,
      passedOn(
        call.inputs,
        endingWith(input, () => side.ended),
      ),
    );
  });
}

export const operatorMethods: Models = {
  map,
  filter,
  flatMap,
  'forEach some every': judging(false),
  find: judging(true),
  reduce,
  toArray: onReadable((call, side) => listing(call, side.subscribe())),
  drop: cutting(true),
  take: cutting(false),
};
