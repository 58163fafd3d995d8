// A call of a spy. It changes nothing that it is given, and its result comes from the set-up that served it.
import { Boundary, FunctionFlag, type Origin } from '../../trace/format.ts';
import { approximate } from '../calls/approximate.ts';
import { Callee, calleeOf, escape } from '../calls/callee.ts';
import { Coroutine } from '../calls/coroutine.ts';
import { passBlanket, passList, type Finish, type Invocation } from '../calls/invocation.ts';
import { attachCell, Cell } from '../calls/promises.ts';
import {
  append,
  getPrototypeOf,
  is,
  isObject,
  isPromise,
  isProxy,
  mapped,
  ownKeys,
  peek,
  peekOwn,
  some,
  type AnyFunction,
} from '../intrinsics.ts';
import { deepOrigin, isCallable, pure } from '../models/common.ts';
import { printing } from '../models/node.ts';
import { governed, guess, join, joinAll } from '../record/steps.ts';
import { distanceOf } from './comparing.ts';
import { handleOf } from './records.ts';
import type { SetUp, SetUps } from './set-ups.ts';
import type { Spy, SpyCall } from './spy.ts';

/** The latest call that has reset all spies. */
export const resets = { latest: 0 as Origin };

const isImplementation = ({ behaviour, value }: SetUp): boolean =>
  (behaviour === 'implements' || behaviour === 'original') && isCallable(value);
const calleeIn = (setUp: SetUp | undefined): Callee | undefined =>
  setUp !== undefined && isImplementation(setUp) ? calleeOf(setUp.value as AnyFunction) : undefined;

function find(candidates: SetUp[], fits: (setUp: SetUp) => boolean): SetUp | undefined {
  for (let i = 0; i < candidates.length; i++) if (fits(candidates[i])) return candidates[i];
  return undefined;
}

/** In a mocked class, each instance has spies of its own, which hand their calls to those of the prototype. */
function inheritedBy(spy: Spy, receiver: unknown): Spy | undefined {
  if (spy.made !== 0 || !isObject(receiver) || isProxy(receiver)) return undefined;
  const keys = ownKeys(receiver);
  for (let i = 0; i < keys.length; i++) {
    const above =
      peekOwn(receiver, keys[i]) === spy.callee ? handleOf(peek(getPrototypeOf(receiver), keys[i])) : undefined;
    if (above !== undefined && above.spy !== spy) return above.spy;
  }
  return undefined;
}

class Calling {
  readonly #spy: Spy;
  readonly #inherited: Spy | undefined;
  readonly #call: Invocation;
  readonly #record: SpyCall;
  /** How many calls the spy and each of its cases had on record before this one. */
  readonly #index: number;
  readonly #indexes: number[];
  /** That the calls before it were made, if that has a say in what it does. */
  readonly #earlier: Origin;
  /** Set once a traced implementation has started. */
  #running: { setUp: SetUp | undefined; coroutine: Coroutine | undefined } | undefined = undefined;

  constructor(spy: Spy, call: Invocation) {
    this.#spy = spy;
    this.#inherited = inheritedBy(spy, call.receiver);
    // Such a spy's own implementation only hands the call on.
    if (this.#inherited !== undefined) spy.setUps.initial = undefined;
    this.#call = call;
    this.#index = spy.calls.length;
    this.#indexes = mapped(spy.cases, (each) => each.spy?.calls.length ?? 0);
    const isOrdered = spy.setUps.isOrdered || some(spy.cases, ({ setUps }) => setUps.isOrdered);
    this.#earlier = isOrdered && this.#index > 0 ? governed(spy.happened) : 0;
    const step = call.derive(0);
    const origins = mapped(call.origins, (origin) => call.derive(origin));
    this.#record = { step, args: call.args, origins, self: call.derive(call.self), otherwise: step };
  }

  start(): Finish {
    const call = this.#call;
    this.#spy.begin(this.#record);
    this.#inherited?.begin(this.#record);
    const { candidates, choice } = this.#candidates(false);
    const likeliest = candidates.length > 0 ? candidates[0] : undefined;
    const untraced = calleeIn(likeliest)?.tag === 0 ? this.#callUntraced(likeliest!) : undefined;
    if (untraced === undefined) {
      // An error that no traced code has thrown is put down to the call's inputs.
      const throwing = find(candidates, ({ behaviour }) => behaviour === 'throws');
      call.inputs = this.#record.otherwise = throwing ? call.derive(throwing.origin, choice) : this.#unknown();
      if (throwing !== undefined && throwing === likeliest) this.#spy.setUps.use(throwing);
      call.onEnter = (tag) => this.#enter(tag);
      this.#escapeCallbacks(candidates);
    }
    return (value: unknown) => {
      const origin = untraced === undefined ? this.#originOf(value) : untraced(value as never);
      this.#record.result = { value, origin };
      this.#spy.update();
      this.#inherited?.update();
      return origin;
    };
  }

  /**
   * The set-ups that may serve the call, and what the choice among them depends on. Until the library has listed the
   * call, it is not known for sure which cases its arguments fit.
   */
  #candidates(isListed: boolean): { candidates: SetUp[]; choice: Origin; owners: SetUps[] } {
    const { cases, setUps } = this.#spy;
    const { args, origins } = this.#call;
    const candidates: SetUp[] = [];
    const owners = this.#inherited === undefined ? [setUps] : [setUps, this.#inherited.setUps];
    const conditions: Origin[] = [];
    let fitted = 0;
    for (let length = args.length; length >= 0 && cases.length > 0; length--) {
      for (let i = cases.length - 1; i >= 0; i--) {
        const each = cases[i];
        if (each.args.length !== length) continue;
        const fits =
          isListed && each.spy !== undefined
            ? each.spy.calls.length > this.#indexes[i]
            : distanceOf(args, each.args, 'prefix') < 1;
        if (!fits) continue;
        each.setUps.gather(this.#indexes[i], candidates);
        append(owners, each.setUps);
        fitted = join(fitted, each.origin);
      }
    }
    // If no case serves the call, each of them could have.
    if (candidates.length > 0) append(conditions, fitted);
    else for (let i = 0; i < cases.length; i++) append(conditions, cases[i].origin);
    if (cases.length > 0) append(conditions, join(joinAll(origins), deepOrigin(args)));
    setUps.gather(this.#index, candidates);
    this.#inherited?.setUps.gather(this.#index, candidates);
    return { candidates, choice: join(joinAll(conditions), this.#earlier), owners };
  }

  /**
   * The spy is likely to call a built-in or other untraced code. A reset may have changed that unseen, so only a model
   * that takes any result can be used.
   */
  #callUntraced(setUp: SetUp): Finish {
    const call = this.#call;
    const { model } = calleeIn(setUp)!;
    const finish = model === pure || model === printing ? model(call)! : approximate(call, Boundary.Spy);
    this.#spy.setUps.use(setUp);
    return (value) => call.derive(finish(value), setUp.origin);
  }

  /** A callback may be called after the spy has returned, or by an implementation that is not traced. */
  #escapeCallbacks(candidates: SetUp[]): void {
    const call = this.#call;
    const yielding = find(candidates, ({ behaviour }) => behaviour === 'yields');
    if (yielding === undefined) return;
    for (let i = 0; i < call.args.length; i++) escape(call.args[i], call.derive(yielding.origin), Boundary.None);
  }

  #enter(tag: number): void {
    const call = this.#call;
    const { candidates, choice } = this.#candidates(true);
    const isEntered = (value: unknown): boolean => isCallable(value) && calleeOf(value).tag === tag;
    const own = find(candidates, (each) => calleeIn(each)?.tag === tag || calleeIn(each)?.isClass === true);
    const yielding = find(candidates, ({ behaviour }) => behaviour === 'yields');
    // Of a spy that was not seen being made, the original is not known.
    const mayBeOriginal = this.#spy.setUps.original === undefined && candidates.length === 0;
    if (own !== undefined || (mayBeOriginal && this.#spy.cases.length === 0 && !some(call.args, isEntered))) {
      const control = call.derive(own?.origin ?? 0, choice);
      const self = call.constructs ? control : call.self;
      const isAsync = (tag & FunctionFlag.Async) !== 0;
      const coroutine = isAsync ? new Coroutine(tag, control, self, call.origins) : undefined;
      if (coroutine === undefined) passList(0, control, self, call.origins);
      else coroutine.prepare();
      this.#running ??= { setUp: own, coroutine };
    } else if (yielding?.handed !== undefined) {
      const control = call.derive(yielding.origin, choice);
      passList(
        0,
        call.derive(choice),
        control,
        mapped(yielding.handed, (origin) => call.derive(origin)),
      );
    } else passBlanket(call.step, call.derive(join(call.originsFrom(0), deepOrigin(call.args)), yielding?.origin));
  }

  #unknown(): Origin {
    const call = this.#call;
    return guess(Boundary.Spy, call.step, join(call.originsFrom(0), this.#spy.made), call.collected);
  }

  #originOf(value: unknown): Origin {
    const call = this.#call;
    const spy = this.#spy;
    const { candidates, choice, owners } = this.#candidates(true);
    const use = (setUp: SetUp): Origin => {
      for (let i = 0; i < owners.length; i++) owners[i].use(setUp);
      return call.derive(setUp.origin, choice);
    };
    if (this.#running !== undefined) {
      const { setUp, coroutine } = this.#running;
      if (setUp !== undefined) use(setUp);
      return call.derive(coroutine === undefined ? call.collected : coroutine.done(value));
    }
    const serving = find(candidates, (each) => this.#gives(each, value));
    if (serving === undefined) {
      // A set-up that is still on record, and did not serve, has been reset.
      const reset = join(spy.setUps.reset, candidates.length > 0 && resets.latest > spy.made ? resets.latest : 0);
      const isBare = call.constructs || (value === undefined && spy.made !== 0);
      return call.derive(join(isBare ? spy.made : this.#unknown(), reset), choice);
    }
    const origin = use(serving);
    if (serving.behaviour === 'echoes') return call.derive(origin, this.#echoed(value));
    const tag = calleeIn(serving)?.tag ?? 0;
    if (tag !== 0) return new Coroutine(tag, origin, call.self, call.origins).done(value);
    if (serving.behaviour !== 'resolves' && serving.behaviour !== 'rejects') return origin;
    attachCell(value, this.#cellFor(serving, origin, candidates, use));
    return call.derive(0);
  }

  #echoed(value: unknown): Origin {
    const { args, origins, self } = this.#call;
    const echoed: Origin[] = [self];
    for (let i = 0; i < args.length; i++) if (is(args[i], value) || isPromise(value)) append(echoed, origins[i]);
    return joinAll(echoed);
  }

  /** Whether a set-up accounts for a result, when no traced implementation has run. */
  #gives(setUp: SetUp, value: unknown): boolean {
    const { behaviour } = setUp;
    if (behaviour === 'returns') return is(setUp.value, value);
    if (behaviour === 'resolves' || behaviour === 'rejects')
      return isPromise(value) || (isObject(value) && isCallable(peek(value, 'then')));
    if (behaviour === 'echoes') return value !== undefined;
    // A generator's body does not start with its call.
    return ((calleeIn(setUp)?.tag ?? 0) & FunctionFlag.Generator) !== 0 && isObject(value);
  }

  /** One promise looks like another, so only its value shows if an earlier set-up has been reset. */
  #cellFor(likeliest: SetUp, origin: Origin, candidates: SetUp[], use: (setUp: SetUp) => Origin): Cell {
    const cell = new Cell(0, likeliest.behaviour === 'resolves' ? likeliest.value : undefined);
    cell.fill = (settled) => {
      const fits = (each: SetUp): boolean => each.behaviour === 'resolves' && is(each.value, settled);
      if (fits(likeliest) || settled === undefined) return origin;
      const better = find(candidates, fits);
      if (better !== undefined) return use(better);
      // Only an error, or what another promise gives, can differ from the value that was set up.
      return likeliest.behaviour === 'rejects' || isPromise(likeliest.value) ? origin : join(origin, this.#unknown());
    };
    return cell;
  }
}

export function calleeFor(spy: Spy): Callee {
  const callee = new Callee();
  callee.model = (call) => new Calling(spy, call).start();
  callee.onEscape = (origin, boundary) => {
    // An assertion that is given a spy does not call it.
    if (boundary !== Boundary.None) spy.escaped = join(spy.escaped, guess(boundary, origin));
  };
  return callee;
}
