import { Synthetic, type StepId } from '../../trace/format.ts';

/** The steps of a closure by site. They may be added in any order. */
export class Tally {
  readonly counts: Uint32Array;
  readonly last: Int32Array;
  readonly approximate: StepId[] = [];

  constructor(sites: number) {
    this.counts = new Uint32Array(sites);
    this.last = new Int32Array(sites);
  }

  add(step: StepId, site: number): void {
    if (site < 0) return;
    this.counts[site]++;
    if (step > this.last[site]) this.last[site] = step;
    if (site === Synthetic.Approximate) this.approximate.push(step);
  }
}
