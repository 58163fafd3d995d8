// A trace with all that is known of its run. It never changes, and works out each index when that is first needed.
import { getOrInsert } from '../support/maps.ts';
import type { Problem } from '../support/problem.ts';
import type { Coverage } from './coverage.ts';
import type { Facts } from './facts.ts';
import { FIRST_SITE, type StepId } from './format.ts';
import { countSites, type SiteCounts } from './site-counts.ts';
import type { Test } from './tests/results.ts';
import type { SourceFile, Stream, Trace } from './trace.ts';

export interface RecordingDetails {
  /** What the paths of its sources start from. */
  cwd: string;
  /** The file that it was read from, as the user has named it. */
  savedAs?: string;
  tests?: Test[];
  /** Whether the user has picked those tests. */
  isFocused?: boolean;
  /** The tests that end otherwise when they are not traced. */
  untrusted?: Test[];
  /** Set if other tests ran untraced: whether those that are here are the failing ones, or just some. */
  only?: 'failing' | 'some';
  /** Whether steps that only pass an origin on may have been left out, so that their sites cannot be counted. */
  isElided?: boolean;
  /** What all the tests of the suite ran, if they were counted. */
  coverage?: Coverage;
  /** What holds for every answer. */
  warnings?: Problem[];
  facts(): Facts;
}

/** They are kept by stream, as the recordings of one run share their streams. */
const knownCounts = new WeakMap<Stream, SiteCounts>();

function countsOf({ trace }: Recording): Map<Stream, SiteCounts> {
  const all = trace.streams.map(
    (stream) => [stream, getOrInsert(knownCounts, stream, () => countSites(stream, trace.sites.length))] as const,
  );
  return new Map(all.filter(([, { counts }]) => counts.some((count, site) => count > 0 && site >= FIRST_SITE)));
}

export class Recording {
  readonly trace: Trace;
  readonly cwd: string;
  readonly savedAs: string | undefined;
  readonly tests: Test[];
  readonly isFocused: boolean;
  readonly warnings: readonly Problem[];
  readonly #details: RecordingDetails;
  readonly #indexes = new Map<unknown, unknown>();

  constructor(trace: Trace, details: RecordingDetails) {
    this.trace = trace;
    this.#details = details;
    this.cwd = details.cwd;
    this.savedAs = details.savedAs;
    this.tests = details.tests ?? [];
    this.isFocused = details.isFocused ?? false;
    this.warnings = details.warnings ?? [];
  }

  /** The same run with other details, or with its sites moved. */
  with(details: Partial<RecordingDetails>, trace = this.trace): Recording {
    return new Recording(trace, { ...this.#details, ...details });
  }

  /** Whatever `build` works out from this recording, which it is asked to do only once. */
  index<T>(build: (recording: Recording) => T): T {
    return getOrInsert(this.#indexes, build, () => build(this)) as T;
  }

  /** All that is known beside the trace. */
  get details(): Omit<RecordingDetails, 'facts'> {
    return this.#details;
  }

  get coverage(): Coverage | undefined {
    return this.#details.coverage;
  }

  get facts(): Facts {
    return this.#details.facts();
  }

  /** For each stream in which traced code ran. */
  get counts(): Map<Stream, SiteCounts> {
    return this.index(countsOf);
  }

  /** The streams in which traced code ran. */
  get streams(): Stream[] {
    return [...this.counts.keys()];
  }

  /** Of a file that was loaded in several versions, the last. */
  fileNamed(path: string): SourceFile | undefined {
    return this.trace.files.findLast((file) => file.path === path);
  }

  /** Whether an answer may rest on what ran in a test, or without one on what ran outside them. */
  isTrusted(test: Test | undefined): boolean {
    const { untrusted = [] } = this.#details;
    return !untrusted.some(({ key, stream }) => stream === (test?.stream ?? stream) && key === (test?.key ?? ''));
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
    for (const { counts } of this.counts.values()) count += counts[site];
    return count;
  }

  lastOf(site: number): { stream: Stream; step: StepId } | undefined {
    const found = [...this.counts].findLast(([, { counts }]) => counts[site] > 0);
    return found && { stream: found[0], step: found[1].last[site] };
  }
}
