// Where a failing test parts from a passing one, or one occurrence of a line from another.
import { demand, demandCount, refuse, WhysliceError, type Problem } from '../../analysis/problem.ts';
import type { StepId } from '../../analysis/trace/format.ts';
import type { Moment } from '../../analysis/trace/trace.ts';
import { WHOLE_VALUE_BUDGET, withRecorder, workingDirectory } from '../../runners/record.ts';
import { testsNamed } from '../../runners/tests/names.ts';
import { isFailing, type Test } from '../../runners/tests/results.ts';
import { testCodeIn } from '../../runners/tests/roles.ts';
import type { SuiteOptions } from '../../runners/tests/suite.ts';
import { survey, type Survey } from '../../runners/tests/survey.ts';
import { criterionOf } from '../ask.ts';
import { reportOnSources } from '../built.ts';
import { Census } from '../census.ts';
import type { Criterion, Finding } from '../criterion.ts';
import { findFailure } from '../failures.ts';
import { findOccurrence, forEachOccurrence, type Occurrence } from '../occurrences.ts';
import { prepareRelevant } from '../potential/prepare.ts';
import type { SliceCriterion } from '../result.ts';
import { Slicing } from '../slicing.ts';
import { findingFor, questionsOf } from '../sources.ts';
import { canBeTraced, traceTests } from '../traced-tests.ts';
import { anchorsAbove, anchorsOfTests, nearestTest } from './anchors.ts';
import { differencesOf, type Difference } from './differences.ts';
import { Execution } from './execution.ts';

export interface DiffOptions extends SuiteOptions {
  /** To compare two occurrences of this, in place of two tests. `occurrence` and `where` pick the bad one. */
  at?: string | Criterion;
  occurrence?: number;
  where?: string;
  /** The name of a passing test; with `at`, the number of an occurrence. The default is the nearest. */
  against?: string | number;
  /** With `at`: a saved trace to read, in place of a run. */
  trace?: string;
  valueBudget?: number;
}

export interface DiffData {
  version: 1;
  /** The wrong value, and what it is compared with. Both are missing if no test fails, or no run can be trusted. */
  bad?: SliceCriterion;
  good?: { test?: string; occurrence?: number; value?: string | null };
  differences: Difference[];
}

export interface Compared {
  data: DiffData;
  slicing?: Slicing;
  /** For each difference, where it is in the failing run. */
  moments: Moment[];
  warnings: Problem[];
}

interface Sides {
  census: Census;
  finding: Finding;
  bad: Execution;
  good: Execution;
  anchors: Map<StepId, StepId>;
  against: DiffData['good'];
  warnings: Problem[];
}

function goodTestFor(
  bad: Test,
  { tests, counted }: Survey,
  isTestCode: (file: string) => boolean,
  name: string | undefined,
): Test {
  const passing = (name === undefined ? tests : testsNamed(tests, name)).filter(({ verdict }) => verdict === 'passed');
  const ofTests = new Set(
    counted.flatMap(({ path, statements }) => (isTestCode(path) ? statements.map(({ counter }) => counter) : [])),
  );
  const nearest = nearestTest(bad, passing, (counter) => !ofTests.has(counter));
  const message =
    name === undefined
      ? 'No passing test ran any of the same code'
      : passing.length > 0
        ? `"${name}" ran none of the same code`
        : `"${name}" does not pass`;
  return (
    nearest ??
    refuse(
      'nothing-to-compare',
      message,
      'Name a passing test with `{ against }`, or compare two occurrences of a line with `{ at }`.',
    )
  );
}

function ofTests(options: DiffOptions, valueBudget: number): Promise<Sides | Problem[]> {
  const cwd = workingDirectory(options);
  return withRecorder(options, { mode: 'trace', watches: [], purpose: 'save', valueBudget }, async (recorder) => {
    const surveyed = await survey(options);
    const { tests, warnings } = surveyed;
    const failing = (options.test === undefined ? tests : testsNamed(tests, options.test))
      .filter(isFailing)
      .find(canBeTraced);
    // A test that was stopped may well be the one that fails.
    if (failing === undefined && surveyed.finished.stopped !== undefined) return warnings;
    if (failing === undefined)
      return [
        ...warnings,
        {
          code: 'no-failure',
          message: options.test === undefined ? 'No test fails' : `"${options.test}" does not fail`,
        },
      ];
    if (surveyed.finished.stopped === 'interrupted') return warnings;
    const isTestCode = testCodeIn(cwd, surveyed, options.include);
    const passing = goodTestFor(failing, surveyed, isTestCode, options.against?.toString());
    const traced = await traceTests(recorder, surveyed, [failing, passing], options);
    const both = [failing, passing].flatMap((test) => traced.tests.get(test) ?? []);
    const flaky = traced.warnings.find(({ code }) => code === 'flaky');
    if (flaky !== undefined) throw new WhysliceError({ ...flaky, help: 'Pick another test.' });
    if (both.length < 2) return [...warnings, ...traced.warnings];
    reportOnSources(traced.trace, cwd);
    const census = new Census(traced.trace, both);
    const finding =
      findFailure(census, both[0]) ??
      refuse(
        'no-slice',
        `No traced code had a part in the failure of "${failing.name}"`,
        '`doctor()` lists what is traced.',
      );
    const [bad, good] = both.map(
      ({ stream, key, early }) =>
        new Execution(traced.trace, census.streamNamed(stream)!, key === '' ? [[0, Infinity]] : early.spans),
    );
    // Whole runs, as of a folder of inputs, are alike from their first step.
    const anchors =
      failing.key === '' && passing.key === '' ? new Map([[0, 0]]) : anchorsOfTests(bad, good, isTestCode);
    return {
      census,
      finding,
      bad,
      good,
      anchors,
      against: { test: passing.name },
      warnings: [...warnings, ...traced.warnings],
    };
  });
}

async function ofOccurrences(options: DiffOptions, valueBudget: number): Promise<Sides | Problem[]> {
  const { occurrence, where, trace, against } = options;
  const number = against === undefined ? undefined : Number(against);
  demand(
    number === undefined || (Number.isInteger(number) && number > 0),
    `${against} is no occurrence`,
    'With `{ at }`, give `{ against }` a whole number from 1.',
  );
  const query = { criteria: [criterionOf(options.at!)], kind: 'relevant', keepsAll: true, occurrence, where } as const;
  const {
    census,
    questions: [question],
    isTrusted,
    warnings,
  } = await questionsOf(options, { ...query, criteria: [...query.criteria] }, valueBudget, trace);
  const wrong = findOccurrence(census, question, { occurrence });
  let right: Occurrence | undefined;
  if (number !== undefined)
    right = findOccurrence(
      census,
      { ...question, where: undefined },
      { occurrence: number, process: census.streams.indexOf(wrong.stream) + 1 },
    );
  else {
    // The nearest in time, of those that nothing speaks against.
    const doubt = ({ isSuspect, isMatch, number: other }: Omit<Occurrence, 'count'>): number =>
      (isSuspect || (where !== undefined && isMatch) ? 2 ** 32 : 0) + Math.abs(other - wrong.number + 0.1);
    forEachOccurrence(census, question, (pass) => {
      const isOther = pass.stream === wrong.stream && pass.number !== wrong.number && isTrusted(pass.test);
      if (isOther && (!right || doubt(pass) < doubt(right))) right = { ...pass, count: wrong.count };
    });
  }
  if (!isTrusted(wrong.test) || (right !== undefined && !isTrusted(right.test))) return warnings;
  if (right === undefined || right.number === wrong.number)
    refuse(
      'nothing-to-compare',
      'There is no other occurrence to compare with',
      'Pick a line that runs more than once in a process.',
    );
  const [bad, good] = [wrong, right].map(({ stream, test, hits }) => {
    const spans = test?.key ? [...test.early.spans, ...test.late.spans] : undefined;
    return new Execution(census.trace, stream, spans ?? [[0, stream.endOf(hits.at(-1)!.step)]]);
  });
  const anchors = anchorsAbove(bad, wrong.hits.at(-1)!.step, good, right.hits.at(-1)!.step);
  const [{ value }] = new Slicing(census, [{ ...findingFor(question, right, false), roots: [] }], 'data').data.criteria;
  return {
    census,
    finding: findingFor(question, wrong, true),
    bad,
    good,
    anchors,
    against: { test: right.test?.name, occurrence: right.number, value },
    warnings,
  };
}

export async function compare(options: DiffOptions): Promise<Compared> {
  const { at, occurrence, where, trace, valueBudget = WHOLE_VALUE_BUDGET } = options;
  demandCount('occurrence', occurrence, 1);
  demandCount('value budget', valueBudget, 0);
  demand(
    at !== undefined || (occurrence ?? where ?? trace) === undefined,
    'Occurrences and saved traces need a line',
    "Add `{ at: 'FILE:LINE:EXPRESSION' }`.",
  );
  const sides = await (at === undefined ? ofTests(options, valueBudget) : ofOccurrences(options, valueBudget));
  if (Array.isArray(sides)) return { data: { version: 1, differences: [] }, moments: [], warnings: sides };

  const { census, finding, bad, good, anchors, against, warnings } = sides;
  await prepareRelevant(census);
  const slicing = new Slicing(census, [finding], 'relevant');
  const found = differencesOf(bad, good, bad.alignWith(good, anchors), slicing.closures[0]);
  const isCut = ({ stream, parents }: Execution): boolean =>
    stream.notesOf('values-end').some(({ step }) => step < ([...parents.keys()].at(-1) ?? 0));
  if (isCut(bad) || isCut(good)) {
    const message = 'The run had stopped keeping values by then, so later differences are missing';
    warnings.push({
      code: 'past-value-budget',
      message,
      help: 'Run less with `{ test }`, or raise `{ valueBudget }`.',
    });
  }
  const differences = found.map(({ moment: _, ...difference }) => (void _, difference));
  const data: DiffData = { version: 1, bad: slicing.data.criteria[0], good: against, differences };
  return { data, slicing, moments: found.map(({ moment }) => moment), warnings };
}
