// What the user asks about, and the steps of a run that stand for it.
import { refuse, type Problem } from '../analysis/problem.ts';
import type { Origin, StepId } from '../analysis/trace/format.ts';
import type { OutputNote } from '../analysis/trace/output-notes.ts';
import type { Located, SourceFile, Stream } from '../analysis/trace/trace.ts';
import type { Value } from '../analysis/trace/value-reader.ts';
import type { Direction, SliceLine } from './result.ts';

export interface Criterion {
  file: string;
  line: number;
  /** A variable, a member path, or a piece of the line. Without it: what the line writes, passes on or returns. */
  expression?: string;
}

export function parseCriterion(text: string): Criterion {
  const match = /^(.+?):(\d+)(?::([^]*))?$/.exec(text);
  const expression = match?.[3]?.trim();
  if (match === null || Number(match[2]) < 1) {
    const help = 'Write FILE:LINE or FILE:LINE:EXPRESSION, as in `cart.js:7:total`. Lines count from 1.';
    refuse('usage', `\`${text}\` does not name a line`, help);
  }
  // A position pasted from a stack trace ends in a column.
  return { file: match[1], line: Number(match[2]), ...(expression && !/^\d+$/.test(expression) && { expression }) };
}

/** A site that answers a criterion: its whole steps, or only some of their inputs. */
export interface Tap {
  located: Located;
  inputs?: number[];
}

export interface Question {
  file: SourceFile;
  line: number;
  expression?: string;
  /** Only occurrences where this held are meant. */
  where?: string;
  taps: Tap[];
  /** Whether each step is an occurrence, even if others on the line belong to the same pass. */
  countsEachStep: boolean;
}

export interface Hit {
  tap: Tap;
  step: StepId;
}

/** One occurrence of a criterion. */
export interface Finding {
  file: SourceFile;
  line: number;
  expression: string;
  stream: Stream;
  occurrence: number;
  occurrences: number;
  /** The steps that are marked in a graph. */
  steps: StepId[];
  roots: Origin[];
  /** Nothing where a value was not recorded. */
  values: (Value | undefined)[];
  /** For what was written: where it went, and its preview, which stands in for values. */
  output?: OutputNote['to'];
  field?: string;
  shown?: string | null;
  /** In place of values. */
  error?: string;
  /** Whether that error was thrown here, and is not a test runner's complaint. */
  isRaised?: boolean;
  /** What an assertion wanted. */
  expected?: Value;
  test?: string;
  /** The default is `backward`. */
  direction?: Direction;
  /** For a failed comparison: the keys that differ, and whether it is about a property that was never written. */
  keys?: string[];
  isUnwritten?: boolean;
  /** For a predicate: how it came out, and the line that it kept from running. */
  outcome?: string;
  blocks?: SliceLine;
  isCritical?: boolean;
  warnings: Problem[];
}
