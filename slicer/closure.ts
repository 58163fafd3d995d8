// The backward closure of some steps over their dependences.
import { FIRST_SITE, FIRST_STEP, Synthetic, type Origin, type StepId } from '../analysis/trace/format.ts';
import type { Stream, Trace } from '../analysis/trace/trace.ts';
import type { Finding } from './criterion.ts';

export const KINDS = ['full', 'data', 'relevant'] as const;
export type SliceKind = (typeof KINDS)[number];

/** What a closure starts from. */
export type Seed = Pick<Finding, 'stream' | 'roots' | 'steps' | 'direction' | 'keys'>;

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
  Carriage: 4,
} as const;

const BLOCK_BITS = 10;
const BLOCK_MASK = (1 << BLOCK_BITS) - 1;

export class Closure {
  readonly stream: Stream;
  /** The Needs of each step, by its id. */
  readonly needs: Uint8Array;
  /** Which stretches of the stream have any. One test's slice is a small part of a whole suite's trace. */
  readonly #blocks: Uint8Array;
  readonly #trace: Trace;
  readonly #kind: SliceKind;
  /** For each site of a predicate that is here for its other outcome, what that could have written. */
  readonly couldWrite = new Map<number, string>();
  /** For each step, the predicates that it depends on in that way. */
  readonly #potential = new Map<StepId, StepId[]>();
  /** The texts that Carried steps stand for. */
  readonly #carried = new Set<StepId>();

  constructor(trace: Trace, stream: Stream, kind: SliceKind, roots: Origin[]) {
    this.#trace = trace;
    this.stream = stream;
    this.#kind = kind;
    const needs = (this.needs = new Uint8Array(stream.words.length));
    let last = 0;
    const blocks = (this.#blocks = new Uint8Array((needs.length >> BLOCK_BITS) + 1));
    const reach = this.add.bind(this);
    for (const root of roots) {
      reach(Math.abs(root), root < 0 ? Need.Presence : Need.Value);
      last = Math.max(last, Math.abs(root));
    }
    // Every dependence points backwards, so one sweep finds them all.
    for (let step = Math.min(last, needs.length - 1); step >= FIRST_STEP; step--) {
      if (needs[step] !== 0) this.forEachActual(step, needs[step], reach);
      else if (blocks[step >> BLOCK_BITS] === 0) step &= ~BLOCK_MASK;
    }
  }

  protected add(step: StepId, need: number): void {
    this.needs[step] |= need;
    this.#blocks[step >> BLOCK_BITS] = 1;
  }

  protected addPotential(predicate: StepId, reader: StepId, written: string): void {
    const known = this.#potential;
    (known.has(reader) ? known : known.set(reader, [])).get(reader)!.push(predicate);
    if (!this.couldWrite.has(this.stream.siteOf(predicate)))
      this.couldWrite.set(this.stream.siteOf(predicate), written);
  }

  /** Visits what a step of the closure depends on. */
  forEachDependence(step: StepId, visit: Visit): void {
    this.forEachActual(step, this.needs[step], visit);
    if (this.#potential.size === 0) return;
    for (const predicate of this.#potential.get(step) ?? []) visit(predicate, Need.Value, POTENTIAL);
  }

  /** How many leading inputs of a step matter. */
  protected inputsNeeded(step: StepId, needs: number): number {
    const all = this.stream.endOf(step) - this.stream.firstInput(step);
    const site = this.#trace.sites[this.stream.siteOf(step)]?.site;
    return needs === Need.Presence && site !== undefined ? (site.address ?? 0) : all;
  }

  /** Visits the dependences that the trace holds, as far as `needs` go. */
  protected forEachActual(step: StepId, needs: number, visit: Visit): void {
    const { stream } = this;
    const { words } = stream;
    const site = stream.siteOf(step);
    const first = stream.firstInput(step);
    let end = stream.endOf(step);
    let need: number = needs & Need.Value ? Need.Value : needs & Need.Carriage ? Need.Carriage : Need.Presence;

    // What a built-in makes belongs to its call, even in a data slice.
    const control = words[step + 1];
    if (Math.abs(control) >= FIRST_STEP && (this.#kind !== 'data' || (site < FIRST_SITE && site !== Synthetic.Join))) {
      visit(
        Math.abs(control),
        control < 0 ? Need.Presence : site < FIRST_SITE && need === Need.Carriage ? need : Need.Value,
        CONTROL,
      );
    }
    if (need === Need.Presence && site !== Synthetic.Join) {
      if (site !== Synthetic.Approximate) end = first + (this.#trace.sites[site]?.site.address ?? 0);
      need = Need.Value;
    } else if (site === Synthetic.Carried) {
      this.#carried.add(words[--end]);
      need = Need.Carriage;
    } else if (need === Need.Carriage && this.#carried.has(step)) end = first;
    for (let at = first; at < end; at++) {
      if (Math.abs(words[at]) >= FIRST_STEP)
        visit(Math.abs(words[at]), words[at] < 0 ? Need.Presence : need, at - first);
    }
  }

  /** In the order of the run. */
  forEachStep(visit: (step: StepId) => void): void {
    const { needs } = this;
    for (let step = FIRST_STEP; step < needs.length; step++) {
      if (needs[step] !== 0) visit(step);
      else if (this.#blocks[step >> BLOCK_BITS] === 0) step |= BLOCK_MASK;
    }
  }
}
