// The steps of each site of a stream, in order.
import type { Stream } from '../trace.ts';

export class StepsBySite {
  readonly #steps: Int32Array;
  readonly #ends: Int32Array;

  /** `counts` says how many each site has. */
  constructor(stream: Stream, counts: Uint32Array) {
    let total = 0;
    const ends = (this.#ends = Int32Array.from(counts, (count) => (total += count) - count));
    const steps = (this.#steps = new Int32Array(total));
    stream.forEachStep((step, site) => site >= 0 && (steps[ends[site]++] = step));
  }

  of(site: number): Int32Array {
    return this.#steps.subarray(this.#ends[site - 1], this.#ends[site]);
  }
}
