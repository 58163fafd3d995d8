// The backward closure of some steps over their dependences. A step's id is its offset, and each dependence points to an
// earlier step. So one sweep from the last root to the start, which marks the causes of each marked step, finds them all.
import { getOrInsert } from '../../support/maps.ts';
import {
  ARITY_BITS,
  ARITY_MASK,
  COUNTED,
  FIRST_SITE,
  FIRST_STEP,
  Synthetic,
  type Origin,
  type StepId,
} from '../../trace/format.ts';
import type { Stream, Trace } from '../../trace/trace.ts';
import type { Finding } from '../criteria/criterion.ts';
import type { SliceKind } from '../result.ts';
import { Marks } from './marks.ts';

/** What a closure starts from. */
export type Seed = Pick<Finding, 'stream' | 'roots' | 'steps' | 'direction'> & { keys?: string[] };

/** `input` is an index, or one of the two below. */
export type Visit = (step: StepId, need: number, input: number) => void;
export const CONTROL = -1;
export const POTENTIAL = -3;

/** How much of a step is needed. A step can be reached in several ways. */
export const Need = {
  Value: 1,
  /** Only that it ran, and what it touched. */
  Presence: 2,
  /** Its value, as the carrier of a JSON text whose paths are followed one by one. */
  JsonText: 4,
} as const;

/** A sweep pauses after this many steps, so that a long one can be given up. */
export const STRETCH = 1 << 16;

/** It sweeps when it is first looked at, unless `advance` has done so bit by bit. */
export class Closure {
  readonly stream: Stream;
  /** For each site of a predicate that is here for its other outcome, what that could have written. */
  readonly couldWrite = new Map<number, string>();
  protected readonly trace: Trace;
  protected readonly marks: Marks;
  readonly #kind: SliceKind;
  readonly #roots: Origin[];
  /** For each step, the predicates that it depends on in that way. */
  readonly #potential = new Map<StepId, StepId[]>();
  /** The texts that Carried steps stand for. */
  readonly #carried = new Set<StepId>();
  #rest: Iterator<void> | undefined = this.sweep();

  constructor(trace: Trace, stream: Stream, kind: SliceKind, roots: Origin[]) {
    this.trace = trace;
    this.stream = stream;
    this.marks = new Marks(stream.words.length);
    this.#kind = kind;
    this.#roots = roots;
  }

  protected *sweep(): Generator<void> {
    const { marks } = this;
    const reach: Visit = (step, need) => marks.add(step, need);
    let end = 0;
    for (const root of this.#roots.filter((each) => this.stream.holds(Math.abs(each)))) {
      reach(Math.abs(root), root < 0 ? Need.Presence : Need.Value, CONTROL);
      end = Math.max(end, Math.abs(root) + 2);
    }
    for (let step = marks.before(end); step > 0; yield) step = this.#sweepStretch(step, reach);
  }

  /** Gives the next step to visit. V8 optimises this loop better outside the generator. */
  #sweepStretch(from: StepId, reach: Visit): StepId {
    const { marks } = this;
    const { words } = this.stream;
    const first = this.#kind === 'data' ? 2 : 1;
    let step = from;
    for (let left = STRETCH; step > 0 && left > 0; left--, step = marks.before(step)) {
      const header = words.at(step);
      const needs = marks.at(step);
      const arity = header & ARITY_MASK;
      // Nearly all steps are the program's own and needed whole. Marking their words directly halves the time.
      if (needs & Need.Value && header >= FIRST_SITE << ARITY_BITS && arity !== COUNTED) {
        for (let at = step + first; at < step + 2 + arity; at++) {
          const origin = words.at(at);
          if (origin >= FIRST_STEP) marks.add(origin, Need.Value);
          else if (-origin >= FIRST_STEP) marks.add(-origin, Need.Presence);
        }
      } else this.forEachActual(step, needs, reach);
    }
    return step;
  }

  /** Sweeps one more stretch. False if there was none. */
  advance(): boolean {
    if (this.#rest?.next().done) this.#rest = undefined;
    return this.#rest !== undefined;
  }

  /** The Needs of each step. */
  get needs(): Marks {
    while (this.#rest !== undefined) this.advance();
    return this.marks;
  }

  protected addPotential(predicate: StepId, reader: StepId, written: string): void {
    getOrInsert(this.#potential, reader, () => []).push(predicate);
    if (!this.couldWrite.has(this.stream.siteOf(predicate)))
      this.couldWrite.set(this.stream.siteOf(predicate), written);
  }

  /** Visits what a step of the closure depends on. */
  forEachDependence(step: StepId, visit: Visit): void {
    this.forEachActual(step, this.needs.at(step), visit);
    if (this.#potential.size === 0) return;
    for (const predicate of this.#potential.get(step) ?? []) visit(predicate, Need.Value, POTENTIAL);
  }

  /** How many leading inputs of a step matter. */
  protected inputsNeeded(step: StepId, needs: number): number {
    const all = this.stream.endOf(step) - this.stream.firstInput(step);
    const site = this.trace.sites[this.stream.siteOf(step)]?.site;
    return needs === Need.Presence && site !== undefined ? (site.address ?? 0) : all;
  }

  /** Visits the dependences that the trace holds, as far as `needs` go. */
  protected forEachActual(step: StepId, needs: number, visit: Visit): void {
    const { words } = this.stream;
    const header = words.at(step);
    const site = header >> ARITY_BITS;
    const isCounted = (header & ARITY_MASK) === COUNTED;
    const first = step + (isCounted ? 3 : 2);
    let end = first + (isCounted ? words.at(step + 2) : header & ARITY_MASK);
    let need: number = needs & Need.Value ? Need.Value : needs & Need.JsonText ? Need.JsonText : Need.Presence;

    // What a built-in makes belongs to its call, even in a data slice.
    const control = words.at(step + 1);
    if (Math.abs(control) >= FIRST_STEP && (this.#kind !== 'data' || (site < FIRST_SITE && site !== Synthetic.Join))) {
      visit(
        Math.abs(control),
        control < 0 ? Need.Presence : site < FIRST_SITE && need === Need.JsonText ? need : Need.Value,
        CONTROL,
      );
    }
    if (need === Need.Presence && site !== Synthetic.Join) {
      // Of generated code it is not known which inputs are the address.
      if (site !== Synthetic.Approximate && site > 0) end = first + (this.trace.sites[site]?.site.address ?? 0);
      need = Need.Value;
    } else if (site === Synthetic.Carried) {
      this.#carried.add(words.at(--end));
      need = Need.JsonText;
    } else if (need === Need.JsonText && this.#carried.has(step)) end = first;
    for (let at = first; at < end; at++) {
      const input = words.at(at);
      if (input >= FIRST_STEP) visit(input, need, at - first);
      else if (-input >= FIRST_STEP) visit(-input, Need.Presence, at - first);
    }
  }

  /** In the order of the run. */
  forEachStep(visit: (step: StepId) => void): void {
    this.needs.forEach(visit);
  }
}
