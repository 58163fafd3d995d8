// From the options of `slice` to its question.
import { criterionOf, type Criterion } from '../slicer/criteria/criterion.ts';
import type { Chosen } from '../slicer/criteria/named-predicates.ts';
import type { Start } from '../slicer/criteria/start.ts';
import type { Question } from '../slicer/question.ts';
import { COMBINATIONS, DIRECTIONS, KINDS, type Combination, type Direction, type SliceKind } from '../slicer/result.ts';
import { demand, demandCount, demandOneOf } from '../support/problem.ts';
import { lineStartOf, type FileNamer, type SourceOptions } from './source.ts';

/** What to slice from, and how. */
export interface SliceQuestion {
  /** Each is `FILE:LINE[:EXPR]` or its parts. Without any, slices start from failing tests or the uncaught error. */
  at?: string | Criterion | (string | Criterion)[];
  /** Which execution of the line, from 1. The default is the last, in a failing test if there is one. */
  occurrence?: number;
  /** Keeps the occurrences at which this JavaScript expression is truthy. `occurrence` then counts those. */
  where?: string;
  /** Which of the traced processes and threads, from 1 in the order that they started. */
  process?: number;
  /** Slices from where this text was written to standard output or an HTTP response; with `field`, from a part of that. */
  written?: string;
  field?: string;
  /** An instance of a predicate to slice from: `FILE:LINE[:COLUMN][#N]`. */
  predicate?: string;
  /** `FILE:LINE`, which did not run. The slice is that of the predicate which kept it from running. */
  whyNot?: string;
  /** For a multiple-point slice: a failing input, as a criterion, and a critical predicate, or `critical` to search for one. */
  affectedBy?: string | Criterion;
  through?: string;
  /** The default is `full`; but `relevant` for failing tests, and with `through`. */
  kind?: SliceKind | 'static';
  /** The default is `backward`. */
  direction?: Direction;
  /** How the slices of several criteria are joined. The default is `union`. */
  combine?: Combination;
  /** Whether to add `narration`. */
  narrate?: boolean;
}

export interface SliceOptions extends SliceQuestion, SourceOptions {
  /** How many steps keep their values. The criterion's is always kept. */
  valueBudget?: number;
  /** Whether to record all that the `html` format needs, which takes longer. */
  explorable?: boolean;
  /** Whether to add `emitted`. */
  emit?: boolean;
}

/** Refuses the options that do not go together. */
export function checkQuestion(options: SliceQuestion): void {
  const { at = [], occurrence, kind = 'full', direction = 'backward', combine = 'union', whyNot, written } = options;
  const hasLine = [at].flat().length > 0;
  demandCount('occurrence', occurrence, 1);
  demandOneOf('kind of slice', kind, [...KINDS, 'static']);
  demandOneOf('direction', direction, DIRECTIONS);
  demandOneOf('way to combine', combine, COMBINATIONS);
  demand(
    occurrence === undefined || hasLine || (whyNot ?? written) !== undefined,
    'An occurrence needs a line',
    "Add `{ at: 'FILE:LINE' }`.",
  );
  demand(
    hasLine || (options.where ?? options.process) === undefined,
    'A condition or a process needs a line',
    "Add `{ at: 'FILE:LINE' }`.",
  );
  demand(options.field === undefined || written !== undefined, 'A field needs an output', "Add `{ written: 'TEXT' }`.");
  demand(
    written === undefined || !hasLine,
    'Both a line and an output were given',
    'Leave out `{ at }` or `{ written }`.',
  );
  demand(
    direction === 'backward' || hasLine || options.predicate !== undefined,
    'Nothing comes after a failure',
    "Say where to start, with `{ at: 'FILE:LINE:EXPRESSION' }`.",
  );
  demand(
    (options.affectedBy ?? options.through) === undefined || (options.direction ?? options.combine) === undefined,
    'A multiple-point slice has directions of its own, and is their intersection',
    'Leave out `{ direction }` and `{ combine }`.',
  );
}

/** The criterion, if the question is where one value comes from and nothing else. */
export function soleCriterionOf(options: SliceQuestion): Criterion | undefined {
  const { at = [], predicate, whyNot, through, affectedBy, direction = 'backward' } = options;
  const isSole = [at].flat().length === 1 && (predicate ?? whyNot ?? through ?? affectedBy) === undefined;
  return isSole && direction === 'backward' ? criterionOf([at].flat()[0]) : undefined;
}

async function chosenBy(cwd: string, root: string, name: string): Promise<Chosen> {
  return new (await import('../slicer/criteria/named-predicates.ts')).Predicates(root).choose(name, cwd);
}

/** Only a dynamic slice has a question. The user's paths start from `cwd`, and the recording's from `root`. */
export async function questionOf(
  options: SliceQuestion,
  cwd: string,
  nameOf: FileNamer,
  root = cwd,
): Promise<Question> {
  const { at = [], occurrence, written, field, predicate, whyNot, affectedBy, through, direction, combine } = options;
  const starts: Start[] = [at].flat().map((each) => lineStartOf(each, nameOf, options));
  if (predicate !== undefined) starts.push({ kind: 'predicate', chosen: await chosenBy(cwd, root, predicate) });
  if (written !== undefined) starts.push({ kind: 'output', text: written, field, occurrence });
  if (whyNot !== undefined) starts.push({ ...lineStartOf(whyNot, nameOf, { occurrence }), kind: 'why-not' });
  if (starts.length === 0) starts.push({ kind: 'failure' });
  const dependences = options.kind as SliceKind | undefined;
  if ((affectedBy ?? through) === undefined) return { kind: 'plain', starts, dependences, direction, combine };
  return {
    kind: 'multiple-point',
    starts,
    dependences,
    input: affectedBy === undefined ? undefined : lineStartOf(affectedBy, nameOf),
    through: through === undefined ? undefined : await chosenBy(cwd, root, through),
  };
}
