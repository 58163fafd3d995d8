// The backward closure of some steps over their dependences.
import { FIRST_SITE, FIRST_STEP, Synthetic, type Origin, type StepId } from '../analysis/trace/format.ts';
import type { Stream, Trace } from '../analysis/trace/trace.ts';

export type SliceKind = 'full' | 'data';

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
  /** The texts that Carried steps stand for. */
  readonly #carried = new Set<StepId>();

  constructor(trace: Trace, stream: Stream, kind: SliceKind, roots: Origin[]) {
    this.#trace = trace;
    this.stream = stream;
    this.#kind = kind;
    const needs = (this.needs = new Uint8Array(stream.words.length));
    let last = 0;
    const blocks = (this.#blocks = new Uint8Array((needs.length >> BLOCK_BITS) + 1));
    const reach = (step: StepId, need: number): void => {
      needs[step] |= need;
      blocks[step >> BLOCK_BITS] = 1;
    };
    for (const root of roots) {
      reach(Math.abs(root), root < 0 ? Need.Presence : Need.Value);
      last = Math.max(last, Math.abs(root));
    }
    // Every dependence points backwards, so one sweep finds them all.
    for (let step = Math.min(last, needs.length - 1); step >= FIRST_STEP; step--) {
      if (needs[step] !== 0) this.forEachDependence(step, reach);
      else if (blocks[step >> BLOCK_BITS] === 0) step &= ~BLOCK_MASK;
    }
  }

  /** Visits what a step of the closure depends on. `input` is its index, or -1 for the control parent. */
  forEachDependence(step: StepId, visit: (step: StepId, need: number, input: number) => void): void {
    const { stream } = this;
    const { words } = stream;
    const site = stream.siteOf(step);
    const needs = this.needs[step];
    const first = stream.firstInput(step);
    let end = stream.endOf(step);
    let need: number = needs & Need.Value ? Need.Value : needs & Need.Carriage ? Need.Carriage : Need.Presence;

    // What a built-in makes belongs to its call, even in a data slice.
    const control = words[step + 1];
    if (Math.abs(control) >= FIRST_STEP && (this.#kind === 'full' || (site < FIRST_SITE && site !== Synthetic.Join))) {
      visit(
        Math.abs(control),
        control < 0 ? Need.Presence : site < FIRST_SITE && need === Need.Carriage ? need : Need.Value,
        -1,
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
