// What the user asks about, and the steps of a run that stand for it.
import { WhysliceError, type Problem } from '../analysis/problem.ts';
import type { Origin, StepId } from '../analysis/trace/format.ts';
import type { Located, SourceFile, Stream } from '../analysis/trace/trace.ts';
import type { Value } from '../analysis/trace/value-reader.ts';
import type { Census } from './census.ts';
import { whyNeverRan } from './never-ran.ts';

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
    throw new WhysliceError({ code: 'usage', message: `\`${text}\` does not name a line`, help });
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
  /** In place of values. */
  error?: string;
  warnings: Problem[];
}

/** The hits of one occurrence in a stream, the last unless `wanted` says otherwise, and how many there are. */
function scan(stream: Stream, question: Question, wanted: number | undefined): { hits: Hit[]; count: number } {
  const taps: Tap[][] = [];
  for (const tap of question.taps) (taps[tap.located.id] ??= []).push(tap);
  let hits: Hit[] = [];
  let count = 0;
  let pass = new Set<Tap>();
  stream.forEachStep((step, site) => {
    if (site >= taps.length || taps[site] === undefined) return;
    for (const tap of taps[site]) {
      if (count === 0 || question.countsEachStep || pass.has(tap)) {
        count++;
        pass = new Set();
        if (wanted === undefined) hits = [];
      }
      pass.add(tap);
      if (wanted === undefined || wanted === count) hits.push({ tap, step });
    }
  });
  return { hits, count };
}

/** Of several processes, the last to start that has the occurrence. */
export function findOccurrence(
  census: Census,
  question: Question,
  wanted: number | undefined,
): { stream: Stream; hits: Hit[]; count: number } {
  const { file, line } = question;
  let most = 0;
  for (const [stream, { counts }] of [...census.tallies].reverse()) {
    if (!question.taps.some(({ located }) => counts[located.id] > 0)) continue;
    const { hits, count } = scan(stream, question, wanted);
    if (hits.length > 0) return { stream, hits: question.expression === undefined ? hits : hits.slice(-1), count };
    most = Math.max(most, count);
  }
  if (most === 0) throw new WhysliceError(whyNeverRan(census, question));
  throw new WhysliceError({
    code: 'no-such-occurrence',
    message: `There is no occurrence ${wanted}: line ${line} ran ${most === 1 ? 'once' : `${most} times`}`,
    place: { file: file.path, line, text: file.lines.textOf(line) },
    help: most === 1 ? 'Leave out `--occurrence`.' : `Pick one from 1 to ${most}.`,
  });
}
