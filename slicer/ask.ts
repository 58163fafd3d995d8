// From the user's question to a slice.
import path from 'node:path';
import { demand, demandCount, demandOneOf, refuse, type Problem } from '../analysis/problem.ts';
import { nameFrom } from '../analysis/source-files.ts';
import type { Pins } from '../runners/protocol.ts';
import { existingFile } from '../runners/paths.ts';
import { workingDirectory } from '../runners/record.ts';
import { isDoubt } from '../runners/tests/divergence.ts';
import type { SuiteOptions } from '../runners/tests/suite.ts';
import type { Census } from './census.ts';
import { KINDS, type SliceKind } from './closure.ts';
import { parseCriterion, type Criterion, type Finding } from './criterion.ts';
import { expiredWarning } from './expired.ts';
import { howItEnded, nothingToSlice } from './never-ran.ts';
import { findOutput } from './output.ts';
import { prepareRelevant } from './potential/prepare.ts';
import { COMBINATIONS, DIRECTIONS, type Combination, type Direction } from './result.ts';
import { Slicing } from './slicing.ts';
import { findAll, findFailures } from './sources.ts';

export interface SliceOptions extends SuiteOptions {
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
  /** The default is `full`; but `relevant` with `through`, and if an assertion missed a property that was never written. */
  kind?: SliceKind | 'static';
  /** The default is `backward`. */
  direction?: Direction;
  /** How the slices of several criteria are joined. The default is `union`. */
  combine?: Combination;
  /** A saved trace to read, in place of a run. */
  trace?: string;
  /** How many steps keep their values. The criterion's is always kept. */
  valueBudget?: number;
  /** Whether to record all that the `html` format needs, which takes longer. */
  explorable?: boolean;
  /** Whether to add `narration`, and `emitted`. */
  narrate?: boolean;
  emit?: boolean;
}

export const criterionOf = (given: string | Criterion): Criterion =>
  typeof given === 'string' ? parseCriterion(given) : given;

export function checkQuestion(options: SliceOptions): void {
  const {
    at = [],
    occurrence,
    kind = 'full',
    direction = 'backward',
    combine = 'union',
    whyNot,
    trace,
    written,
  } = options;
  const criteria = [at, options.affectedBy ?? [], whyNot ?? []].flat().map(criterionOf);
  for (const { line } of criteria) demandCount('line', line, 1);
  demandCount('occurrence', occurrence, 1);
  demandCount('process', options.process, 1);
  demandCount('value budget', options.valueBudget, 0);
  demandOneOf('kind of slice', kind, [...KINDS, 'static']);
  demandOneOf('direction', direction, DIRECTIONS);
  demandOneOf('way to combine', combine, COMBINATIONS);
  const hasLine = [at].flat().length > 0;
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
  const hasProgram = options.program !== undefined || Boolean(options.command?.length);
  demand(trace === undefined || !hasProgram, 'Both a trace and a program were given', 'Leave out one of them.');
  demand(
    trace === undefined || options.through !== 'critical',
    'A saved trace cannot be run again',
    'Name the predicate, or give the program.',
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

async function findWhyNot(
  census: Census,
  cwd: string,
  { file, line }: Criterion,
  occurrence?: number,
): Promise<Finding> {
  const [{ findBlocker }, { testInFocus }] = await Promise.all([import('./why-not.ts'), import('./points.ts')]);
  const name = nameFrom(cwd, path.resolve(cwd, file));
  const loaded = census.trace.files.findLast((each) => each.path === name);
  if (loaded !== undefined) return findBlocker(census, loaded, line, testInFocus(census), occurrence);
  const message = `Line ${line} never ran: the program never loaded ${name}, and ${howItEnded(census)}`;
  refuse('never-loaded', message, 'Ask about the line that should load it.', { file: name, line });
}

/** With `pins` the run repeats that of a search, so that its instances are the same. */
export async function sliceAsAsked(
  options: SliceOptions & { valueBudget: number },
  { pins, isCritical }: { pins?: Pins; isCritical?: boolean },
): Promise<{ slicing: Slicing; warnings: Problem[] }> {
  const { at = [], occurrence, direction, predicate, through, affectedBy, trace, written } = options;
  const wanted = options.kind as SliceKind | undefined;
  const cwd = workingDirectory(options);
  const [own, inputs] = [at, affectedBy ?? []].map((given) => [given].flat().map(criterionOf));
  const whyNot = options.whyNot === undefined ? undefined : parseCriterion(options.whyNot);
  if (whyNot !== undefined && trace === undefined) whyNot.file = existingFile(cwd, whyNot.file);
  const names = (predicate ?? through) ? new (await import('./named-predicates.ts')).Predicates(cwd) : undefined;
  const [from, critical] = [predicate, through].map((name) => (name === undefined ? undefined : names!.choose(name)));
  const isMultiple = affectedBy !== undefined || through !== undefined;
  const isOfFailures = own.length === 0 && (from ?? whyNot ?? written) === undefined;

  // Only a full backward slice can do without the steps of arguments.
  const isPlain = !isOfFailures && !isMultiple && (direction ?? 'backward') === 'backward';
  const purpose = isPlain ? (wanted ?? 'full') : wanted === 'data' ? 'data' : 'relevant';
  const criteria = [...own, ...inputs];
  const query = {
    criteria,
    occurrence,
    where: options.where,
    process: options.process,
    ownCriteria: own.length,
    kind: purpose,
    pins,
    keepsAll: options.explorable || options.narrate || options.emit,
    asksOtherwise: (from ?? whyNot ?? written) !== undefined,
    keepsOutput: written !== undefined,
    isAsRun: names !== undefined || options.emit,
  };
  const found = await findAll(options, query, options.valueBudget, trace);
  const { census, warnings } = found;

  const instancesOf = async (chosen: typeof from): Promise<Finding[]> =>
    chosen === undefined ? [] : (await import('./points.ts')).findInstances(census, chosen);
  const asked = [
    ...(isOfFailures && inputs.length > 0
      ? findFailures(census, warnings)
      : found.findings.slice(0, found.findings.length - inputs.length)),
    ...(await instancesOf(from)),
    ...(written === undefined ? [] : [findOutput(census, written, options.field, occurrence)]),
    ...(whyNot ? [await findWhyNot(census, cwd, whyNot, occurrence)] : []),
  ];
  // The points of one run must meet, so of several failing tests only the first counts.
  const findings: Finding[] =
    isMultiple && asked.length > 0
      ? [
          ...asked.slice(0, isOfFailures ? 1 : undefined),
          ...found.findings
            .slice(found.findings.length - inputs.length)
            .map((each): Finding => ({ ...each, direction: 'forward' })),
          ...(await instancesOf(critical)).map((each): Finding => ({ ...each, direction: 'both', isCritical })),
        ]
      : asked.map((each) => ({ ...each, direction }));

  if (findings.length === 0) {
    // The trust check has said why there is nothing, if it has spoken.
    if (!warnings.some(isDoubt)) warnings.push(nothingToSlice(census));
  } else if (census.trace.ending.signal !== null)
    warnings.push({ code: 'interrupted', message: `The slice covers what was recorded until ${howItEnded(census)}` });
  const kind =
    wanted ?? (through !== undefined || findings.some(({ isUnwritten }) => isUnwritten) ? 'relevant' : 'full');
  if (kind === 'relevant') await prepareRelevant(census);
  const slicing = new Slicing(census, findings, kind, isMultiple ? 'intersection' : options.combine);
  if (slicing.data.expired) warnings.push(expiredWarning(slicing.data.expired));
  return { slicing, warnings: [...warnings, ...findings.flatMap((finding) => finding.warnings)] };
}
