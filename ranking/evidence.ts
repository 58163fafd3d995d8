// All that is known about the failures, for the techniques to score.
import type { Trial } from '../mutation/trials.ts';
import type { Instance } from '../slicer/criteria/instances.ts';
import type { Counts } from '../spectrum/formulas.ts';
import type { CountedRow, Row } from '../spectrum/matrix.ts';
import type { Run } from '../spectrum/mining/run.ts';
import type { Scored } from '../spectrum/scores.ts';
import type { Statements } from '../spectrum/statements.ts';
import type { FrameSuspect } from '../stacktrace/suspects.ts';
import type { Span } from '../trace/format.ts';
import type { Test } from '../trace/tests/results.ts';
import type { Part } from './changed.ts';
import type { FailureSlice } from './slices.ts';

export interface FailingTest {
  /** Of the survey. */
  test: Test;
  row: CountedRow;
  frames: FrameSuspect[];
  slice?: FailureSlice;
  isFlaky: boolean;
}

export interface CriticalInstance {
  instance: Instance;
  /** The outcome that it had. */
  original: boolean;
}

/** What re-runs have shown about one statement. */
export interface Tried {
  /** The tests that its predicates were flipped in, each with its first critical instance. */
  flips: Map<Test, CriticalInstance | undefined>;
  trials: Trial[];
}

/** What a reason names: an outcome of a predicate by its counter, a span of a file as it ran, or a frame's place. */
export type Citation = { outcome?: boolean } & (
  { counter: number } | { path: string; span: Span } | { line: number; column: number }
);

export type CitingScores = Map<number, Scored & { citation?: Citation }>;

/** What has changed since a commit. Statements are named by their indexes. */
export interface ChangeEvidence {
  /** Missing if the user has named no commit, and these are the uncommitted changes. */
  ref?: string;
  parts: Map<number, Part>;
  /** For each test that passes without some hunks, the parts of statements in those. */
  culprits: Map<Test, Map<number, Part>>;
  /** The tests that fail at that commit just as they do now. */
  failedBefore: Set<Test>;
}

export interface Evidence {
  statements: Statements;
  /** What each test ran. */
  rows: CountedRow[];
  spectrum: Map<number, Counts>;
  /** By the counter of a predicate's outcome. */
  outcomes: Map<number, Pick<Counts, 'ef' | 'ep'>>;
  /** What is in the slice of each test that was traced. */
  slices: Row[];
  /** What each of those did, in order. */
  runs: Run[];
  failing: FailingTest[];
  /** The failing tests that re-runs could repeat. */
  repeated: Set<Test>;
  /** By the index of a statement. */
  tried: Map<number, Tried>;
  changes?: ChangeEvidence;
}

/** The `whose` of a reason: some of the failing tests. */
export function someOf(some: number, all: number): string {
  if (all === 1) return 'the failing test';
  return `${some < all ? `${some} of ${all}` : all === 2 ? 'both' : `all ${all}`} failing tests`;
}
