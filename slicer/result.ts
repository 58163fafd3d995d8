// A slice as plain data.
import type { OutputNote, Request } from '../trace/notes.ts';

export interface SliceLine {
  /** Relative to the working directory, with `/`. */
  file: string;
  line: number;
}

/** How the slices of several criteria become one. */
export const COMBINATIONS = ['union', 'intersection', 'frequency'] as const;
export type Combination = (typeof COMBINATIONS)[number];

export const DIRECTIONS = ['backward', 'forward', 'both'] as const;
export type Direction = (typeof DIRECTIONS)[number];

export interface CountedLine extends SliceLine {
  /** Under `frequency`: how many of the slices hold it. */
  count?: number;
}

export interface SliceCriterion extends SliceLine {
  expression: string;
  /** Which execution of the line, from 1, and how many there were. */
  occurrence: number;
  occurrences: number;
  /** A preview; for an uncaught error, its name and message. Null if it was not recorded. */
  value: string | null;
  /** Set if the criterion is an uncaught error. */
  uncaught?: true;
  /** Set if it is a failure of a test that has no value to show. `value` is then the message. */
  failed?: true;
  /** Set if it is the value that a failed assertion found wrong. */
  asserted?: true;
  /** What a failed assertion wanted. */
  expected?: string;
  /** The first part in which the two differ: its path, such as `.items[2].price`, a preview of each, and how many `more` differ. */
  difference?: { path: string; value: string; expected: string; more?: number };
  /** Missing for `backward`. */
  direction?: Direction;
  /** For a predicate: how it came out, and why. */
  outcome?: string;
  /** The line that this predicate kept from running. */
  blocks?: SliceLine;
  /** Set if the run succeeds with this predicate flipped. */
  critical?: true;
  /** The test that was running. */
  test?: string;
  /** Which of the traced processes and threads, from 1 in the order that they started, if there were several. */
  process?: number;
  /** The HTTP request that was being served. */
  request?: Request;
  /** Set if it is an output, or a field of one. */
  output?: OutputNote['to'];
  field?: string;
}

/** With the lines of the slice that ran for it. */
export interface SliceRequest extends Request {
  lines: SliceLine[];
}

/** What depends on steps that are older than a moving window. */
export interface Expired extends SliceLine {
  expression: string;
  kind: 'data' | 'control';
}

/** A call whose effects were guessed, on the safe side. */
export interface Approximation extends SliceLine {
  name: string;
  /** Set if the call has read a store, and the slice goes on from an equal value that went into it. */
  matchedByValue?: true;
}

/** A place where the slice stops at something that whyslice cannot see into, so that causes may be missing. */
export interface Incomplete extends SliceLine {
  /** What is behind it, in a few words. */
  reason: string;
  /** What is called or read there. */
  name: string;
}

export interface SliceData {
  version: 1;
  kind: SliceKind | 'static';
  /** Missing for a union. */
  combine?: Combination;
  /** Empty if the run gave nothing to slice from. */
  criteria: SliceCriterion[];
  lines: CountedLine[];
  /** At most 12 entries, from the wrong value back. Missing unless the slice is a backward union of a run. */
  story?: StoryEntry[];
  /** Where there are several criteria: the index of the one that the story is about. */
  told?: number;
  approximate: Approximation[];
  /** The nearest to the criterion comes first. */
  incomplete: Incomplete[];
  /** How many lines of traced files ran at all. For a static slice, how many lines of its function have code. */
  executedLines: number;
  /** Missing if there are none. */
  requests?: SliceRequest[];
  expired?: Expired[];
  /** Only on request. */
  narration?: Sentence[];
  emitted?: Emitted;
}

export interface StoryEntry extends SliceLine {
  /** It made a value, chose a branch, or kept a write from happening. The other kinds are what did not happen. */
  kind: 'value' | 'decision' | 'skipped' | 'no-return' | 'late-write' | 'no-await' | 'used-up';
  /** Its statement, on one line. */
  code: string;
  /** Its operands and its result. */
  detail: string;
  /** What the other outcome of a decision could have written. */
  couldWrite?: string;
  /** How the passing tests differ here. */
  contrast?: string;
  /** What it calls that whyslice cannot see into. */
  through?: string;
  /** The package that it calls, which the slice goes on through. */
  package?: string;
  /** Set if it ran in another process or thread than the one that has the wrong value. */
  elsewhere?: 'process' | 'thread';
  /** How many of its executions are in the slice, if more than one. */
  count?: number;
  /** Nothing at the top level. */
  function?: string;
}

export const isOmission = ({ kind }: StoryEntry): boolean => !['value', 'decision', 'skipped'].includes(kind);

/** One dependence, in words. */
export interface Sentence {
  text: string;
  kind: 'data' | 'control' | 'potential';
  cause: SliceLine;
  effect: SliceLine;
}

/** The slice as a program. */
export interface Emitted {
  /** Missing unless it gives the same value. */
  text?: string;
  /** Where that value is in it. */
  line?: number;
  /** The lines of the original that it needs though they are not in the slice. */
  added: number[];
  /** Why there is no text. */
  reason?: string;
}

/** A line of a slice, with why it is there. */
export interface ExplainedLine extends CountedLine {
  text: string;
  reason: 'asked' | 'data' | 'control' | 'call' | 'skipped';
  /** What it did, the last time that it mattered. */
  detail: string;
  /** How many of its executions are in the slice, and how many there were. */
  relevant: number;
  executions: number;
  /** Nothing at the top level. */
  function?: string;
}

export const KINDS = ['full', 'data', 'relevant'] as const;

export type SliceKind = (typeof KINDS)[number];
