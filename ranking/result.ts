// What `locate` found, as plain data.

export type Level = 'statement' | 'function' | 'file';

export interface Ranked {
  /** Relative to the working directory, with `/`. */
  file: string;
  /** Where the statement, the function or the file starts. */
  line: number;
  column: number;
  score: number;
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
}

export interface FailedTest {
  name: string;
  file?: string;
  message: string;
  /** Whether a slice was taken from it. */
  sliced: boolean;
}

export interface LocateData {
  version: 1;
  /** Only `ranked` has suspects. With `no-suspect`, tests failed but the techniques found nothing. */
  outcome: 'ranked' | 'no-failure' | 'no-tests' | 'no-suspect';
  tests: { passed: number; failed: number; skipped: number };
  /** The failures that the rankings explain. */
  failures: FailedTest[];
  level: Level;
  /** The failing tests that ran more statements after their first failure, and how many those were. */
  afterFailure: { tests: number; statements: number; cut: boolean };
  /** Best first, by technique. */
  rankings: { combined: Suspect[] } & Record<string, Ranked[]>;
}
