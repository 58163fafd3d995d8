// What `locate` found, as plain data.

import type { CulpritHunk } from '../regression/culprits.ts';

export type Level = 'statement' | 'function' | 'file';

export interface Ranked {
  /** Relative to the working directory, with `/`. */
  file: string;
  /** Where the statement, the function or the file starts. */
  line: number;
  column: number;
  score: number;
}

/** A condition, what a mutant replaces, or the place of a stack frame. It ends before `endColumn`. */
export interface Cited {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  /** Of a condition, in a failing test. */
  outcome?: boolean;
}

/** One execution of a statement in a test. */
export interface Observation {
  test: string;
  /** Its operands and its result, as in a story. */
  detail: string;
  /** Which one it is, from 1, and how many the test had. */
  occurrence: number;
  occurrences: number;
}

export interface Suspect extends Ranked {
  /** From 1. Tied suspects share the first of their places. */
  rank: number;
  /** How many share it. */
  tied: number;
  /** Missing at the top level, and for a file. */
  function?: string;
  /** For a function or a file: its most suspect statement, which the rest is about. */
  statement?: { line: number; column: number };
  /** How many failing and passing tests ran it. */
  failed: number;
  passed: number;
  /** The evidence, in plain words. */
  reasons: string[];
  /** If the failing tests fall into several groups: the one that it explains best, from 1. */
  group?: number;
  /** The part of the statement that its strongest evidence names, if any does. */
  cited?: Cited;
  /** Only for the first few. `passing` is missing if no passing test could be compared. */
  values?: { failing: Observation; passing?: Observation };
}

export interface FailedTest {
  name: string;
  file?: string;
  message: string;
  /** Whether a slice was taken from it. */
  sliced: boolean;
  /** From 1. Tests of different groups seem to fail for different faults. */
  group: number;
}

export interface Reruns {
  /** How many statements were to be examined, and how many were. */
  total: number;
  examined: number;
  mutants: number;
  /** With `clear`, more re-runs were unlikely to change the top. With `flaky`, no failure came again. */
  ending: 'exhausted' | 'clear' | 'budget' | 'interrupted' | 'flaky';
  /** How many results were taken from an earlier search that was cut short, if any were. */
  resumed?: number;
}

/** A mutant with which no test fails. */
export interface Fix {
  /** Where its statement starts. */
  file: string;
  line: number;
  column: number;
  /** Unified. */
  diff: string;
}

/** The changes between a commit and the working tree. */
export interface ChangesSince {
  since: string;
  commit: string;
  /** How many there are, without those of white space and comments. Unless `since` was given, only ranked files count. */
  hunks: number;
  /** How many of the statements that failing tests run are in them, or next to what they have removed. */
  statements: number;
  /** Missing if no hunk was undone. */
  search?: {
    /** With `not-repeated`, the tests did not end reliably in a copy of the project. */
    outcome: 'found' | 'fails-before' | 'not-repeated' | 'stopped';
    runs: number;
    /** False if the search was cut short, so that some culprit may not be needed. */
    isMinimal?: boolean;
    /** Without the culprits, so many failing tests pass, and so many others no longer do. */
    mended?: number;
    broken?: number;
  };
}

export interface LineGraph {
  nodes: { file: string; line: number }[];
  /** Indexes of nodes: a cause, and what depends on it. */
  edges: [number, number][];
}

export interface LocateData {
  version: 1;
  /**
   * Only `ranked` has suspects. With `no-suspect`, tests failed but the techniques found nothing. With
   * `interrupted`, the tests were interrupted before any had failed.
   */
  outcome: 'ranked' | 'no-failure' | 'no-tests' | 'no-suspect' | 'interrupted';
  tests: { passed: number; failed: number; skipped: number };
  /** The failures that the rankings explain. */
  failures: FailedTest[];
  level: Level;
  /** How `combined` was made. With `model`, the learned ranking, scores are chances, which add up to 1 for each group of failures. */
  combination: 'model' | 'mean';
  /** The failing tests that ran more statements after their first failure, and how many those were. */
  afterFailure: { tests: number; statements: number; cut: boolean };
  /** Missing if nothing was flipped or mutated. */
  reruns?: Reruns;
  /** With `since`, or if failing tests run statements that are not committed. */
  changes?: ChangesSince;
  /** Only with `since`: the fewest hunks that have to be undone for failing tests to pass. */
  culprits?: CulpritHunk[];
  /** Why some values of the first suspects are missing, if they are. */
  valuesMissing?: string;
  /** In the order of their statements in the ranking. */
  fixes: Fix[];
  /** Only on request: the dependences in the failing tests' slices. */
  graph?: LineGraph;
  /** Best first, by technique. */
  rankings: { combined: Suspect[] } & Record<string, Ranked[]>;
}
