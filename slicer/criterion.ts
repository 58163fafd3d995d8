// What the user asks about, and the steps of a run that stand for it.
import { WhysliceError, type Problem } from '../analysis/problem.ts';
import type { Origin, StepId } from '../analysis/trace/format.ts';
import type { Located, SourceFile, Stream } from '../analysis/trace/trace.ts';
import type { Value } from '../analysis/trace/value-reader.ts';
import { isFailing, type Test } from '../runners/tests/results.ts';
import type { Census } from './census.ts';
import { whyNeverRan } from './never-ran.ts';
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

export interface Occurrence {
  stream: Stream;
  hits: Hit[];
  /** Which one it is, from 1, and how many there are. */
  number: number;
  count: number;
  test?: Test;
  /** Whether it came before the failure of its test. */
  isSuspect: boolean;
}

/** The last occurrence in a stream, in a failing test if there is one, unless `wanted` says otherwise. */
function scan(
  census: Census,
  stream: Stream,
  question: Question,
  wanted: number | undefined,
  inTests: boolean,
): Occurrence {
  const taps: Tap[][] = [];
  for (const tap of question.taps) (taps[tap.located.id] ??= []).push(tap);
  const testAt = census.testsAlong(stream);
  let chosen: Occurrence = { stream, hits: [], number: 0, count: 0, isSuspect: false };
  let count = 0;
  /** For each tap, the last occurrence that it had a part in. */
  const passes = new Map<Tap, number>();
  const { counts, first, last } = census.tallies.get(stream)!;
  const ran = question.taps.map(({ located }) => located.id).filter((id) => counts[id] > 0);
  const visit = (step: StepId, site: number): void => {
    if (site < 0 || site >= taps.length || taps[site] === undefined) return;
    const { test, isLate } = testAt(step) ?? {};
    if (inTests && test === undefined) return;
    for (const tap of taps[site]) {
      if (count === 0 || question.countsEachStep || passes.get(tap) === count) {
        count++;
        const isSuspect = test !== undefined && isFailing(test) && !isLate;
        if (wanted === undefined ? isSuspect || !chosen.isSuspect : wanted === count)
          chosen = { stream, hits: [], number: count, count, test, isSuspect };
      }
      passes.set(tap, count);
      if (chosen.number === count) chosen.hits.push({ tap, step });
    }
  };
  stream.forEachStep(visit, Math.min(...ran.map((id) => first[id])), stream.endOf(Math.max(...ran.map((id) => last[id]))));
  return { ...chosen, count };
}

/** Of several processes, the last to start that has the occurrence, or that has it in a failing test. */
export function findOccurrence(census: Census, question: Question, wanted: number | undefined): Occurrence {
  const { file, line } = question;
  const streams = census.streams.filter((stream) =>
    question.taps.some(({ located }) => census.tallies.get(stream)!.counts[located.id] > 0),
  );
  const scanAll = (inTests: boolean): Occurrence[] =>
    streams.map((stream) => scan(census, stream, question, wanted, inTests));
  let scans = scanAll(census.isFocused);
  // A line may run only as its file is loaded.
  if (census.isFocused && scans.every(({ count }) => count === 0)) scans = scanAll(false);
  const found =
    scans.findLast(({ isSuspect }) => isSuspect && wanted === undefined) ??
    scans.findLast(({ hits }) => hits.length > 0);
  if (found !== undefined) return question.expression === undefined ? found : { ...found, hits: found.hits.slice(-1) };
  const most = Math.max(0, ...scans.map(({ count }) => count));
  if (most === 0) throw new WhysliceError(whyNeverRan(census, question));
  throw new WhysliceError({
    code: 'no-such-occurrence',
    message: `There is no occurrence ${wanted}: line ${line} ran ${most === 1 ? 'once' : `${most} times`}`,
    place: { file: file.path, line, text: file.lines.textOf(line) },
    help: most === 1 ? 'Leave out `--occurrence`.' : `Pick one from 1 to ${most}.`,
  });
}
