// One spy, with the origins of its calls. The library's own list says which calls count, so a call that no traced code
// made, or a reset by the runner, is noticed too.
import { Boundary, presenceOf, type Origin, type StepId } from '../../trace/format.ts';
import { append, is, isObject, isPlainArray, SafeWeakMap, tail, type AnyFunction } from '../intrinsics.ts';
import { mark, repeated } from '../models/common.ts';
import { setExtent } from '../models/lists.ts';
import { governed, guess, join } from '../record/steps.ts';
import { argumentsIn, type Library } from './libraries.ts';
import { SetUps } from './set-ups.ts';

export interface SpyCall {
  /** That it happened. */
  step: Origin;
  args: unknown[];
  origins: Origin[];
  self: Origin;
  /** Set once it has returned. */
  result?: { value: unknown; origin: Origin };
  /** What a result that was not seen depends on, such as an error. */
  otherwise: Origin;
}

/** By the library's array of a call's arguments, which all its records of that call share. */
const callsByArguments = new SafeWeakMap<object, SpyCall>();

export function callIn(record: unknown): SpyCall | undefined {
  const args = argumentsIn(record);
  return isObject(args) ? callsByArguments.get(args) : undefined;
}

function hasSameItems(a: unknown[], b: unknown[]): boolean {
  for (let i = 0; i < a.length; i++) if (!is(a[i], b[i])) return false;
  return a.length === b.length;
}

export class Spy {
  readonly callee: AnyFunction;
  readonly library: Library;
  readonly setUps = new SetUps();
  /** What is set up for certain arguments. Most libraries give each case a spy of its own, which lists the calls that fit. */
  readonly cases: { args: unknown[]; origin: Origin; setUps: SetUps; spy: Spy | undefined }[] = [];
  /** Set if it is the spy of such a case. */
  parent: Spy | undefined = undefined;
  /** The call that made it; 0 if that was not seen. */
  made: Origin = 0;
  /** The property that it stands in for. */
  place: { object: object; key: string; isAccessor: boolean; origin: Origin } | undefined = undefined;
  /** The calls that have handed it to untraced code, and the latest that has cleared its records. */
  escaped: Origin = 0;
  cleared: Origin = 0;
  /** How far the run had got when the program last asked about its calls. */
  askedAt: StepId = 0;
  /**
   * Two steps that stand for calls which were not made. What depends on the first says that a call is missing, and what
   * depends on the second that one may be. The slicer looks for the decisions behind them.
   */
  readonly missing: StepId = governed(0);
  readonly perhapsMissing: StepId = governed(0);
  #calls: SpyCall[] = [];
  #happened: Origin = 0;
  /** The calls that have begun, and that the library's list has not shown yet. */
  #begun: SpyCall[] = [];
  #firstRecord: unknown = undefined;

  constructor(callee: AnyFunction, library: Library) {
    this.callee = callee;
    this.library = library;
  }

  begin(call: SpyCall): void {
    append(this.#begun, call);
  }

  /** Catches up with the library's list, and gives the arguments there their origins. */
  update(): void {
    const records = this.library.callsOf(this.callee);
    if (!isPlainArray(records)) return;
    if (records.length < this.#calls.length || (this.#calls.length > 0 && records[0] !== this.#firstRecord)) {
      this.#calls = [];
      this.#happened = 0;
    }
    if (records.length === this.#calls.length) return;
    for (let i = this.#calls.length; i < records.length; i++) {
      const call = callIn(records[i]) ?? this.#adopt(argumentsIn(records[i]) as unknown[]);
      // Two spies may share one record, which the other has adopted already.
      if (this.#begun.length > 0 && this.#begun[this.#begun.length - 1] === call) this.#begun.length--;
      append(this.#calls, call);
      mark(records, i, call.step);
      this.#happened = join(this.#happened, call.step);
    }
    this.#firstRecord = records[0];
    setExtent(records, this.#count());
  }

  /** The calls that the library has on record. */
  get calls(): SpyCall[] {
    this.update();
    return this.#calls;
  }

  /** That the calls on record were made. */
  get happened(): Origin {
    this.update();
    return this.#happened;
  }

  /** What the number of its calls depends on. */
  get count(): Origin {
    this.update();
    return this.#count();
  }

  #count(): Origin {
    return join(join(this.#happened, join(this.made, join(this.cleared, this.escaped))), this.missing);
  }

  #adopt(args: unknown[]): SpyCall {
    // A library may list a call only once it has ended, so the innermost comes first.
    let at = this.#begun.length - 1;
    while (at >= 0 && !hasSameItems(this.#begun[at].args, args)) at--;
    const call = at < 0 ? this.#unseen(args) : this.#begun[at];
    if (at >= 0) this.#begun.length = at;
    callsByArguments.set(args, call);
    for (let i = 0; i < args.length; i++) mark(args, i, call.origins[i]);
    setExtent(args, call.step);
    return call;
  }

  #unseen(args: unknown[]): SpyCall {
    const origin = guess(Boundary.Spy, this.escaped || presenceOf(this.made));
    const origins = repeated(origin, args.length);
    this.setUps.skipOnce();
    return { step: origin, args: tail(args, 0), origins, self: origin, otherwise: origin };
  }
}
