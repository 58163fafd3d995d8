// A package is traced, and folded as it runs: its code makes no steps of its own, and only passes origins on. A value
// keeps the origin that it came with, however the package chose it. What the package tests on the way is collected for
// each call into it, and counts only for what that call gives back. If it counted for each value, one scheduler would
// join all the values that it ever handled. docs/boundaries.md has the rules.
import { Boundary, Synthetic, UNWRITTEN, type Origin, type StepId } from '../../trace/format.ts';
import { append, includes, SafeInt32Array } from '../intrinsics.ts';
import { bare2, guess, join, joinAll, syntheticHeader } from '../record/steps.ts';
import { hasFramework, isFramework, isOfProgram } from './frameworks.ts';
import { noteBusy } from './names.ts';

const INSIDE = syntheticHeader(Synthetic.Inside, 2);
const FOLDED = syntheticHeader(Synthetic.Folded, 2);

/** Code that takes this many steps and calls nothing is working out a hash or the like, and is followed as a whole. */
export const MOST_FOLDED_STEPS = 1 << 19;
const MOST_PENDING = 1 << 10;

/** A package tests the same few values over and over, so the latest are remembered by the low bits of their origins. */
const RECENT = (1 << 12) - 1;
const recentOrigins = new SafeInt32Array(RECENT + 1);
const recentFolds = new SafeInt32Array(RECENT + 1);
let lastId = 0;

export const isKnown = (origin: Origin): boolean => origin > UNWRITTEN || origin < -UNWRITTEN;

/** One call into a package, with all that the package does for it, now or later. */
export class Fold {
  /** What all that it does depends on: the call, and the verdicts of the program's callbacks so far. */
  control: Origin;
  /** The tag of the function that began it, if no traced call will take that function's result. */
  readonly root: number;
  /** The tag of the function that began it, in any case. */
  entry: number;
  /** Set if nothing traced has led to that function: the result to leave in the frame in place of its own. */
  formerResult: Origin | undefined = undefined;
  readonly isOfFramework: boolean;
  /** Set while the program waits for this call to return. What the package does later may serve other calls too. */
  isUnderway = false;
  /** A method may notify its object's subscribers. A bare function, such as a router's `next`, only goes on with other work. */
  isMethodCall = false;
  /** Once it has run the program's code, it may be a framework at work on many unrelated things. */
  hasCalledBack = false;
  /** The origin of the latest callback's result, and whether that is a boolean or a number. */
  answer: Origin = 0;
  isVerdict = false;
  latestTest: Origin = 0;
  /** The first empty variable that it has put an object into: its value and origin before that, and its origin since. */
  filled: { former: null | undefined; from: Origin; origin: Origin } | undefined = undefined;
  /** The site of its latest call out of the package, which no step tells. */
  site = 0;
  /** The tag of the function that it has entered last. */
  running = 0;
  /** Set once it has put a node into the DOM. Each node then has its own origin, and the result takes no decisions. */
  isRendering = false;
  /** Stands for all its values once it has taken too many steps. */
  whole: StepId = 0;
  readonly #id = ++lastId;
  readonly #args: unknown[];
  #steps = 0;
  #decided: Origin = 0;
  #hasSubscribers = false;
  #answers: Origin = 0;
  #choice: StepId = 0;
  #pending: Origin[] = [];
  #lastInputs: [control: Origin, a: Origin, b: Origin, step: StepId] = [0, 0, 0, 0];
  #lastMerge: [a: Origin, b: Origin, step: StepId] = [0, 0, 0];

  constructor(control: Origin, root: number, args: unknown[], entry = root) {
    this.isOfFramework = entry !== 0 && isFramework(entry);
    this.control = control;
    this.root = root;
    this.entry = entry;
    this.#args = args;
  }

  /** The package has looked at a value to choose what to do, or where to read. */
  note(origin: Origin): void {
    const at = origin & RECENT;
    if (!isKnown(origin) || (recentOrigins[at] === origin && recentFolds[at] === this.#id) || this === LOADING) return;
    recentOrigins[at] = origin;
    recentFolds[at] = this.#id;
    if (this.isOfFramework && !isOfProgram(origin)) return;
    if (this.#hasSubscribers && origin === this.answer) this.#answers = join(this.#answers, origin);
    else append(this.#pending, origin);
    if (this.#pending.length === MOST_PENDING) void this.#findings;
  }

  /** All that it has looked at so far. */
  get decisions(): Origin {
    return join(this.#findings, this.#answers);
  }

  /** The same without what its subscribers have answered, which would put each of them into the slice of the next. */
  get #findings(): Origin {
    if (this.#pending.length === 0) return this.#decided;
    this.#decided = join(this.#decided, joinAll(this.#pending));
    this.#pending = [];
    return this.#decided;
  }

  /** What a constant depends on: a flag that the package sets says nothing but what the package found. */
  get choice(): Origin {
    if (this.hasCalledBack || this.decisions === 0) return 0;
    if (this.#choice < this.#decided || this.#choice === 0) this.#choice = this.outcome(0);
    return this.#choice;
  }

  /** Whether it has taken too many steps. If so, `a` and `b` count as tested, so that its result still depends on them. */
  #isSpent(a: Origin, b: Origin): boolean {
    if (this.whole === 0 && ++this.#steps < MOST_FOLDED_STEPS) return false;
    if (this.whole === 0) noteBusy(this.running);
    this.whole ||= guess(Boundary.Untraced, this.control, this.decisions);
    this.note(a);
    this.note(b);
    return true;
  }

  /** A new step for a value that the package has made of `a` and `b`. */
  step(a: Origin, b: Origin = 0): StepId {
    return this.#isSpent(a, b) ? this.whole : bare2(INSIDE, this.control, a, b);
  }

  /** Like `step`, but gives the last step again if that was made of the same origins. */
  own(a: Origin, b: Origin = 0): StepId {
    const last = this.#lastInputs;
    if (last[3] !== 0 && last[0] === this.control && b === last[2] && (a === last[1] || a === last[3])) return last[3];
    last[0] = this.control;
    last[1] = a;
    last[2] = b;
    return (last[3] = this.step(a, b));
  }

  merge(a: Origin, b: Origin): Origin {
    if (!isKnown(b) || a === b) return a;
    if (!isKnown(a)) return b;
    // What a framework makes of the program's value is no longer known as the program's, if it then tests that.
    if (this.isOfFramework) {
      this.note(a);
      this.note(b);
    }
    // A loop over a text takes in the same origin on each round.
    const last = this.#lastMerge;
    if ((a === last[0] || a === last[2]) && (b === last[1] || b === last[0])) return last[2];
    if (this.#isSpent(a, b)) return this.whole;
    last[0] = a;
    last[1] = b;
    return (last[2] = join(a, b));
  }

  /** The origin of a value that leaves the package as the call's result, or as its error. */
  outcome(value: Origin): StepId {
    return bare2(FOLDED, this.control, value, this.isRendering ? 0 : this.decisions);
  }

  callOut(site: number): void {
    this.site = site;
    this.#steps = 0;
  }

  /**
   * The step for a call out of the package. A function that this very call was given is a way to get its result. So is
   * a subscriber that it calls before it returns, unless a framework is loaded: any call may then run that one's scheduler.
   */
  stepInto(callee: unknown, step: Origin, isOwn: boolean): Origin {
    if (includes(this.#args, callee)) return this.outcome(step);
    if (!isOwn || !this.isUnderway || !this.isMethodCall || hasFramework()) return step;
    this.#hasSubscribers = true;
    return bare2(FOLDED, this.control, step, this.#findings);
  }

  /** From now on, all that it does depends on this too. */
  govern(origin: Origin): void {
    if (this !== LOADING) this.control = this.step(origin);
  }
}

/** For the code at the top level of a package's files. What that makes is the same in every run, and has no origin. */
export const LOADING: Fold = new Fold(0, 0, []);
