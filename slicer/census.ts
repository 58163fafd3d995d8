import type { StepId } from '../analysis/trace/format.ts';
import type { Stream, Trace } from '../analysis/trace/trace.ts';
import type { Test } from '../runners/tests/results.ts';
import type { Potential } from './potential/potential.ts';

/** How often each site ran in one stream, and its first and last step there. */
export interface Tally {
  counts: Uint32Array;
  first: Int32Array;
  last: Int32Array;
}

export class Census {
  readonly trace: Trace;
  readonly tallies = new Map<Stream, Tally>();
  readonly tests: Test[];
  /** Whether the user has picked those tests. */
  readonly isFocused: boolean;
  /** See `prepareRelevant`. */
  potential: Potential | undefined;

  constructor(trace: Trace, tests: Test[] = [], isFocused = false) {
    this.trace = trace;
    this.tests = tests;
    this.isFocused = isFocused;
    for (const stream of trace.streams) {
      const { length } = trace.sites;
      const [counts, first, last] = [new Uint32Array(length), new Int32Array(length), new Int32Array(length)];
      stream.forEachStep((step, site) => {
        if (site < 0) return;
        if (counts[site]++ === 0) first[site] = step;
        last[site] = step;
      });
      if (counts.some((count) => count > 0)) this.tallies.set(stream, { counts, first, last });
    }
  }

  /** The streams in which traced code ran. */
  get streams(): Stream[] {
    return [...this.tallies.keys()];
  }

  streamNamed(id: string): Stream | undefined {
    return this.trace.streams.find(({ notes }) => notes.some((note) => note.type === 'process' && note.id === id));
  }

  /** Tells which test each step belongs to, and if that had failed by then. Ask in the order of the run. */
  testsAlong(stream: Stream): (step: StepId) => { test: Test; isLate: boolean } | undefined {
    const id = stream.notesOf('process')[0]?.id;
    const spans = this.tests
      .filter((test) => test.stream === id)
      .flatMap((test) =>
        [test.early, test.late].flatMap((work) =>
          work.spans.map(([from, to]) => ({ from, to, test, isLate: work === test.late })),
        ),
      )
      .sort((a, b) => a.from - b.from);
    let at = 0;
    return (step) => {
      while (at < spans.length && spans[at].to <= step) at++;
      return spans[at]?.from <= step ? spans[at] : undefined;
    };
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
