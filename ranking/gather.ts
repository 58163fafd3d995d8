// Gathers the evidence that needs no changed code: coverage, slices and stacks.
import { isCannotWrite } from '../runners/no-room.ts';
import type { Recorder } from '../runners/record.ts';
import { coverageIn } from '../runners/recordings.ts';
import { rolesIn } from '../runners/tests/roles.ts';
import type { Survey } from '../runners/tests/survey.ts';
import { traceTests } from '../runners/tests/traced.ts';
import { outcomesOf, rowsOf, spectrumOf, type CountedRow } from '../spectrum/matrix.ts';
import { Statements } from '../spectrum/statements.ts';
import { parseStacks } from '../stacktrace/parse.ts';
import { Places } from '../stacktrace/places.ts';
import { suspectsIn } from '../stacktrace/suspects.ts';
import { workingDirectory } from '../support/paths.ts';
import { spread } from '../support/spread.ts';
import { isNamedAsTest } from '../support/test-files.ts';
import { testsNamed } from '../trace/tests/names.ts';
import { canBeTraced, isFailing, type Test } from '../trace/tests/results.ts';
import type { Evidence, FailingTest } from './evidence.ts';
import { usesLearnedRanking, type LocalisationOptions } from './options.ts';
import { noSlices, slicesOf, type Slices } from './slices.ts';

export interface Gathered {
  surveyed: Survey;
  evidence: Evidence;
  slices: Slices;
}

/** More would cost time and say the same. */
const MOST_SLICED = 50;

export function statementsOf(cwd: string, surveyed: Survey, include: string[]): Statements {
  const { counted, isWhole, warnings } = surveyed;
  const { sources, isIncluded } = rolesIn(cwd, surveyed, include);
  if (sources.length === 0 && counted.length > 0 && !isWhole) {
    const help = 'If the code under test is in node_modules, or is named like a test, add it with `{ include }`.';
    warnings.push({ code: 'only-tests', message: 'Every file that ran looks like a test, so all are ranked', help });
  }
  // One built file may hold both sources and tests.
  return Statements.ofRun(
    cwd,
    sources.length > 0 ? sources : counted,
    (original, built) => !isNamedAsTest(original) || isNamedAsTest(built) || isIncluded(original),
  );
}

export function failingOf(statements: Statements, rows: CountedRow[], slices: Slices, places: Places): FailingTest[] {
  return rows
    .filter(({ failed }) => failed)
    .map((row) => ({
      test: row.test,
      row,
      slice: slices.failures.get(row.test),
      isFlaky: slices.flaky.has(row.test),
      frames: suspectsIn(parseStacks(row.test.failure!.stack), places, (file) => statements.hasFile(file)),
    }));
}

/** Those that the user has asked about. */
export const failedIn = ({ tests }: Pick<Survey, 'tests'>, options: LocalisationOptions): Test[] =>
  (options.test === undefined ? tests : testsNamed(tests, options.test)).filter(isFailing);

const passedIn = ({ tests }: Survey): Test[] => tests.filter(({ verdict }) => verdict === 'passed');

export function evidenceOf(
  options: LocalisationOptions,
  surveyed: Survey,
  statements: Statements,
  slices: Slices,
): Evidence {
  const failed = failedIn(surveyed, options);
  // A failure that does not come again would only blur those that do.
  const steady = failed.filter((test) => !slices.flaky.has(test));
  const rows = rowsOf(statements, steady.length > 0 ? steady : failed, passedIn(surveyed), options.cut ?? true);
  const failing = failingOf(statements, rows, slices, new Places(workingDirectory(options)));
  const cheap = {
    statements,
    rows,
    spectrum: spectrumOf(rows),
    slices: [...slices.rows.values()],
    runs: slices.runs,
    failing,
  };
  return { ...cheap, outcomes: outcomesOf(statements, rows), repeated: new Set(), tried: new Map() };
}

/** Without a `tracer` it takes no slices. With `together` it also takes those of the passing tests. */
export async function gather(
  options: LocalisationOptions,
  surveyed: Survey,
  tracer?: Recorder,
  together = false,
): Promise<Gathered> {
  const { kind = 'full', include = [] } = options;
  const statements = statementsOf(workingDirectory(options), surveyed, include);
  let slices = noSlices();
  const sliceable = spread(failedIn(surveyed, options).filter(canBeTraced), MOST_SLICED);
  if (tracer && statements.all.length > 0 && sliceable.length > 0 && surveyed.finished.stopped !== 'interrupted') {
    const wanted = together ? [...sliceable, ...passedIn(surveyed)] : sliceable;
    try {
      const traced = await traceTests(tracer, surveyed, wanted, options, { together, use: 'slices' });
      // Only a page tells a story, which needs to know what the passing tests ran.
      if (options.explorable) traced.recording = traced.recording.with({ coverage: coverageIn(surveyed, options) });
      slices = slicesOf(traced, statements, kind, usesLearnedRanking(options));
    } catch (error) {
      if (!isCannotWrite(error)) throw error;
      slices.warnings.push({ ...error.problem, message: `${error.message}. The ranking is made without slices` });
    }
  }
  return { surveyed, slices, evidence: evidenceOf(options, surveyed, statements, slices) };
}
