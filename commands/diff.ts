// The library's `diff`.
import { Elision } from '../analysis/host.ts';
import { WHOLE_VALUE_BUDGET, withRecorder } from '../runners/record.ts';
import { coverageIn, type TracingPlan } from '../runners/recordings.ts';
import { withDoubtsFirst } from '../runners/tests/divergence.ts';
import { testCodeIn } from '../runners/tests/roles.ts';
import { survey, type Survey } from '../runners/tests/survey.ts';
import { traceTests } from '../runners/tests/traced.ts';
import type { Criterion } from '../slicer/criteria/criterion.ts';
import { nearestTest } from '../slicer/difference/anchors.ts';
import {
  compareOccurrences,
  compareTests,
  nothingCompared,
  type Compared,
  type DiffData,
} from '../slicer/difference/compare.ts';
import { workingDirectory } from '../support/paths.ts';
import { demand, demandCount, refuse } from '../support/problem.ts';
import { isNamedAsTest } from '../support/test-files.ts';
import type { Recording } from '../trace/recording.ts';
import { followMaps } from '../trace/source-maps/follow.ts';
import { testsNamed } from '../trace/tests/names.ts';
import { canBeTraced, isFailing, type Test } from '../trace/tests/results.ts';
import { renderDifferences } from '../viz/differences.ts';
import type { Report as Page } from '../viz/html/report.ts';
import { pageOf, plainAnswer, type Answer, type PlainFormat } from './answer.ts';
import { failingTestIn, refuseIfFlaky } from './diff-failure.ts';
import { keeperFor } from './last.ts';
import { answerFrom, lastRecordingFor, lineStartOf, namerFor, type SourceOptions } from './source.ts';

export interface DiffQuestion {
  /** To compare two occurrences of this, in place of two tests. `occurrence` and `where` pick the bad one. */
  at?: string | Criterion;
  occurrence?: number;
  /** The name of a passing test; with `at`, the number of an occurrence. The default is the nearest. */
  against?: string | number;
}

/** A saved trace needs `at`. */
export interface DiffOptions extends DiffQuestion, SourceOptions {
  where?: string;
  /** A commit at which the failing test passed. It is compared with its own run there, and not with another test. */
  since?: string;
  valueBudget?: number;
}

export type Differences = DiffData & Answer<PlainFormat | 'html'>;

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

function diffTests(options: DiffOptions, plan: TracingPlan): Promise<Compared> {
  const cwd = workingDirectory(options);
  return withRecorder(options, { mode: 'trace', ...plan }, async (recorder) => {
    const keeper = options.keep ? keeperFor(options, plan, []) : undefined;
    const surveyed = await survey({ ...options, onStart: keeper?.onStart });
    const failing = failingTestIn(surveyed, options.test);
    if (Array.isArray(failing)) return nothingCompared(failing);
    const isTestCode = testCodeIn(cwd, surveyed, options.include);
    const passing = goodTestFor(failing, surveyed, isTestCode, options.against?.toString());
    const traced = await traceTests(recorder, surveyed, [failing, passing], options);
    const both = [failing, passing].flatMap((test) => traced.tests.get(test) ?? []);
    refuseIfFlaky(traced);
    const warnings = [...surveyed.warnings, ...traced.warnings];
    if (both.length < 2) return nothingCompared(warnings);
    const recording = traced.recording.with({
      tests: both,
      only: 'some',
      coverage: coverageIn(surveyed, options),
      warnings,
    });
    keeper?.keep(recording);
    return compareTests(await followMaps(recording, []), isTestCode);
  });
}

/** Without the counters of a survey there is no nearest test, so the passing one must be named, or be the only one. */
async function diffTestsIn(recording: Recording, { test, against }: DiffOptions): Promise<Compared> {
  const named = (name: string | undefined): Test[] =>
    (name === undefined ? recording.tests : testsNamed(recording.tests, name)).filter((each) =>
      recording.isTrusted(each),
    );
  const failing = named(test).filter(isFailing).find(canBeTraced);
  const passing = named(against?.toString()).filter(({ verdict }) => verdict === 'passed');
  if (failing === undefined || passing.length === 0) {
    const message = `The last recording holds no such ${failing === undefined ? 'failing' : 'passing'} test`;
    refuse('nothing-to-compare', message, 'Give the test command in place of `{ last }`.');
  }
  if (passing.length > 1)
    refuse(
      'nothing-to-compare',
      `The last recording cannot tell which of ${passing.length} passing tests is nearest`,
      'Name one with `{ against }`, or give the test command in place of `{ last }`.',
    );
  const isTestCode = (file: string): boolean => recording.coverage?.testFiles.includes(file) || isNamedAsTest(file);
  return compareTests(await followMaps(recording.with({ tests: [failing, passing[0]] }), []), isTestCode);
}

export function diffAnswer(given: Compared): Differences {
  const compared = withDoubtsFirst(given);
  const answer = plainAnswer(compared, renderDifferences);
  const page = async (): Promise<Page> => {
    demand(compared.slicing !== undefined, 'There is no failure to show', 'Ask for `text` or `json`.');
    return (await import('../viz/html/differences.ts')).reportOfDiff(compared);
  };
  return { ...answer, render: (format, how) => (format === 'html' ? pageOf(true, page) : answer.render(format, how)) };
}

export function goodOccurrenceOf({ against }: DiffQuestion): number | undefined {
  const number = against === undefined ? undefined : Number(against);
  demand(
    number === undefined || (Number.isInteger(number) && number > 0),
    `${against} is no occurrence`,
    'With `{ at }`, give `{ against }` a whole number from 1.',
  );
  return number;
}

/** Shows where a failing test parts from a passing one, or one occurrence from another. Rejects with a WhysliceError on bad input. */
export async function diff(options: DiffOptions): Promise<Differences> {
  const { at, occurrence, where, trace, valueBudget = WHOLE_VALUE_BUDGET } = options;
  const plan = { elision: Elision.None, valueBudget };
  if (options.since !== undefined) {
    demandCount('value budget', valueBudget, 0);
    demand(
      (at ?? occurrence ?? where ?? trace ?? options.against) === undefined && !options.last,
      '`{ since }` runs one test in two versions, so it takes no other line, test or recording',
      'Give only the test command, and maybe `{ test }`.',
    );
    return diffAnswer(await (await import('./diff-since.ts')).diffSince(options, options.since, plan));
  }
  if (at === undefined) {
    demandCount('value budget', valueBudget, 0);
    demand(
      (occurrence ?? where ?? trace) === undefined,
      'Occurrences and saved traces need a line',
      "Add `{ at: 'FILE:LINE:EXPRESSION' }`.",
    );
    const last = lastRecordingFor(options);
    if (!last) return diffAnswer(await diffTests(options, plan));
    return last.answer({ plan, isWithin: true }, async ({ recording }) =>
      diffAnswer(await diffTestsIn(recording, options)),
    );
  }
  const last = lastRecordingFor(options);
  const [start, good] = [lineStartOf(at, namerFor(options, last), { occurrence, where }), goodOccurrenceOf(options)];
  return answerFrom(options, last, [start], plan, async ({ recording }) =>
    diffAnswer(compareOccurrences(await followMaps(recording, [start.file]), start, good)),
  );
}
