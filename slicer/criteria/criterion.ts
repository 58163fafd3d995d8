// What the user asks about, and the steps of a run that stand for it.
import { refuse, type Problem } from '../../support/problem.ts';
import type { Origin, Span, StepId } from '../../trace/format.ts';
import type { OutputNote } from '../../trace/notes.ts';
import type { Located, SourceFile, Stream } from '../../trace/trace.ts';
import type { Value } from '../../trace/value-reader.ts';
import type { Direction, SliceLine } from '../result.ts';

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

export const criterionOf = (given: string | Criterion): Criterion =>
  typeof given === 'string' ? parseCriterion(given) : given;

/** A site whose steps answer for a span of the source. */
export interface CriterionSite {
  located: Located;
  span: Span;
  /** What has the span's value: the step, or the input with this index. Nothing if no step records it. */
  value?: 'step' | number;
  /** Set if only these inputs of a step are meant. */
  inputs?: number[];
  /** If the span is the read of a property: its site. */
  read?: number;
  /** The lines that the span evaluates itself, or whose parameters it uses. */
  lines?: number[];
  /** Set if other steps come between the span's evaluation and this site's: the site of the first. */
  next?: number;
  isApproximate?: boolean;
}

export interface ResolvedCriterion {
  file: SourceFile;
  line: number;
  expression?: string;
  /** Only occurrences where this held are meant. */
  where?: string;
  sites: CriterionSite[];
  /** Whether each step is an occurrence, even if others on the line belong to the same pass. */
  countsEachStep: boolean;
}

export interface Hit {
  via: CriterionSite;
  step: StepId;
  /** The first step after the value was evaluated. */
  time: StepId;
}

interface Occurred {
  file: SourceFile;
  line: number;
  expression: string;
  stream: Stream;
  occurrence: number;
  occurrences: number;
  /** The steps that are marked in a graph. */
  steps: StepId[];
  /** What a closure starts from. */
  roots: Origin[];
  /** Those of the roots that are there only because they may have kept something from happening. */
  possible?: StepId[];
  /** Lines of its file that are in the slice, though no step of the closure may be on them. */
  lines?: number[];
  /** Nothing where a value was not recorded. An error and an output have none. */
  values: (Value | undefined)[];
  test?: string;
  /** The default is `backward`. */
  direction?: Direction;
  warnings: Problem[];
}

/** One occurrence of a criterion, as steps of a recording. */
export type Finding = Occurred &
  (
    | { kind: 'value' }
    /** `blocks` is the line that it kept from running. */
    | { kind: 'predicate'; outcome?: string; blocks?: SliceLine; isCritical?: boolean }
    /** A failed assertion: what it wanted, the keys that differ, and whether it missed a property that was never written. */
    | { kind: 'comparison'; expected?: Value; keys?: string[]; isUnwritten: boolean }
    /** `isRaised` is set if the error was thrown here, and is not a test runner's complaint. */
    /** `fault` is set if an operator or a bare name raised it, which have no step: its site, its operands in words, and the step before. */
    | { kind: 'error'; error: string; isRaised?: boolean; fault?: { site: number; operands: string[]; after: StepId } }
    /** A text that was written, or one field of it. `shown` is its preview, if it has one. */
    | { kind: 'output'; to: OutputNote['to']; field?: string; shown: string | null }
  );

export type FindingOf<Kind extends Finding['kind']> = Finding & { kind: Kind };

export const isCritical = (finding: Finding | undefined): boolean =>
  finding?.kind === 'predicate' && finding.isCritical === true;
