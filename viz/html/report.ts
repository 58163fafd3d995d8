// What a page shows, as plain data. A page carries its own reader, so this can change with any release.
import type { LocateData } from '../../ranking/result.ts';
import type { Difference } from '../../slicer/difference/differences.ts';
import type { PackedRun } from '../../slicer/portable/format.ts';
import type { Combination, SliceKind, SliceLine, StoryEntry } from '../../slicer/result.ts';
import type { Counts } from '../../spectrum/formulas.ts';
import type { AnyProblem, Problem } from '../../support/problem.ts';
import type { Lesson } from './course.ts';

/** One evaluation of a predicate. */
export interface ShownInstance {
  /** As `--force` takes it, without the outcome. */
  name: string;
  number: number;
  outcome: boolean;
  isForced: boolean;
  why?: string;
}

export interface Condition extends SliceLine {
  /** What names all its instances. */
  name: string;
  text: string;
  /** The first few, and how many there are. */
  instances: ShownInstance[];
  count: number;
}

export interface ShownRun {
  packed: PackedRun;
  /** None for the original run. */
  forces: string[];
  verdict?: { isGood: boolean; text: string; message?: string };
  output?: string;
  /** Only in a live page. */
  conditions?: Condition[];
}

export interface MatrixRow extends SliceLine, Counts {
  column: number;
  /** For each test that is shown, `1` if it ran the statement, and else `0`. */
  ranBy: string;
  /** By the formula that was asked for. */
  score: number;
}

export interface ShownRanking extends Pick<
  LocateData,
  'tests' | 'failures' | 'combination' | 'level' | 'fixes' | 'rankings'
> {
  texts: Record<string, string>;
  /** For each file, the lines that only passing tests ran, and those that none ran. */
  lines: Record<string, { passing: number[]; never: number[] }>;
  columns: { name: string; failed: boolean }[];
  rows: MatrixRow[];
  /** The name of a formula, or the user's expression. */
  formula: string;
}

/** It is worked out when the report is made, as that needs the parser. */
export interface ShownStory {
  /** What is wrong: a question, or a failing test and then what it found. */
  opening: string[];
  /** Each has a `mark` in the first run. */
  entries: (StoryEntry & { remarks: string[]; mark: number })[];
  /** The index of the first run's finding that it is about. */
  told: number;
  /** The slice that it is chosen from: its kind, how many lines it has, and where causes may be missing. */
  kind: SliceKind;
  lines: number;
  missing?: string;
}

export interface Playground {
  /** Ends the URL of each file that the page loads, so that a browser's cache cannot mix two releases. */
  version: string;
  /** In seconds, for one run. */
  timeout: number;
}

export interface Report {
  title: string;
  /** The original, then any with outcomes forced. The first has a mark for each of those, and each of those has one. */
  runs: ShownRun[];
  kind: SliceKind;
  combine: Combination;
  /** The slice of the first run's findings, if the page has only a part of that run. */
  whole?: SliceLine[];
  story?: ShownStory;
  /** What a search has found. */
  summary?: string[];
  /** Set if that search ran out of time. */
  isSearchCut?: boolean;
  /** Set if other tests ran that were not traced. */
  isOfSomeTests?: boolean;
  ranking?: ShownRanking;
  /** The first run has a mark for each row. */
  differences?: { headings: string[]; rows: Difference[]; folded: string[] };
  warnings: AnyProblem[];
  /** The state that it opens in, as in its URL. */
  start?: string;
  /** Set if the answer is hidden until the reader has guessed. */
  isExercise?: boolean;
  /** Only in a live page: what can be run, with the user's own program first. */
  programs?: Program[];
  /** Set if a live page runs them in the browser. */
  playground?: Playground;
}

/** The name of the program that starts empty. */
export const BLANK = 'new-program.js';

/** A file is written into a copy of the project, so its name must not lead out of that. */
export const isFileName = (name: string): boolean => /^(?!\.\.?$)[^\\/:\0]{1,200}$/.test(name);

export interface ProgramFile {
  name: string;
  text: string;
}

/** Its first file is what runs, unless it has files of tests. */
export interface Program extends ProgramFile {
  title: string;
  /** Its further files, all in the same folder. */
  others?: ProgramFile[];
  /** What it should print; empty if its exit code judges it. */
  expected: string;
  lesson?: Lesson;
}

/** What a live page asks of its server. */
export interface RunRequest extends Omit<Program, 'title' | 'lesson'> {
  forces: string[];
  searches: boolean;
  /** Set if the statements behind its failing tests are to be ranked. */
  ranks?: boolean;
  /** For a search or a ranking. */
  seconds?: number;
  /** Set if the project's other files are to be read again. */
  isFresh?: boolean;
}

export type Reply = { report: Report } | { problem: Problem };

/** The time of a live page's first search. Each further one has twice as much. */
export const SEARCH_SECONDS = 15;
