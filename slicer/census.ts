import type { StepId } from '../analysis/trace/format.ts';
import type { Stream, Trace } from '../analysis/trace/trace.ts';

/** How often each site ran in one stream, and its last step there. */
export interface Tally {
  counts: Uint32Array;
  last: Int32Array;
}

export class Census {
  readonly trace: Trace;
  readonly tallies = new Map<Stream, Tally>();

  constructor(trace: Trace) {
    this.trace = trace;
    for (const stream of trace.streams) {
      const tally = { counts: new Uint32Array(trace.sites.length), last: new Int32Array(trace.sites.length) };
      stream.forEachStep((step, site) => {
        tally.counts[site]++;
        tally.last[site] = step;
      });
      if (tally.counts.some((count) => count > 0)) this.tallies.set(stream, tally);
    }
  }

  /** The streams in which traced code ran. */
  get streams(): Stream[] {
    return [...this.tallies.keys()];
  }

  countOf(site: number): number {
    let count = 0;
    for (const { counts } of this.tallies.values()) count += counts[site];
    return count;
  }

  lastOf(site: number): { stream: Stream; step: StepId } | undefined {
    const found = [...this.tallies].findLast(([, { counts }]) => counts[site] > 0);
    return found && { stream: found[0], step: found[1].last[site] };
  }
}
