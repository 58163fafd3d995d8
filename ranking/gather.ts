// Gathers the evidence that needs no changed code: coverage, slices and stacks.
import { spread } from '../analysis/spread.ts';
import { workingDirectory, type Recorder } from '../runners/record.ts';
import { testsNamed } from '../runners/tests/names.ts';
import { isFailing } from '../runners/tests/results.ts';
import { isNamedAsTest, rolesIn } from '../runners/tests/roles.ts';
import { survey, type Survey } from '../runners/tests/survey.ts';
import { canBeTraced, traceTests } from '../slicer/traced-tests.ts';
import { outcomesOf, rowsOf, spectrumOf } from '../spectrum/matrix.ts';
import { Statements } from '../spectrum/statements.ts';
import { parseStacks } from '../stacktrace/parse.ts';
import { Places } from '../stacktrace/places.ts';
import { suspectsIn } from '../stacktrace/suspects.ts';
import type { Evidence } from './evidence.ts';
import { usesModel, type LocateOptions } from './options.ts';
import { slicesOf, type Slices } from './slices.ts';

export interface Gathered {
  surveyed: Survey;
  evidence: Evidence;
  slices: Slices;
}

/** More would cost time and say the same. */
const MOST_SLICED = 50;

function statementsOf(cwd: string, surveyed: Survey, include: string[]): Statements {
  const { counted, isWhole, warnings } = surveyed;
  const { sources, isIncluded } = rolesIn(cwd, surveyed, include);
  if (sources.length === 0 && counted.length > 0 && !isWhole) {
    const help = 'If the code under test is in node_modules, or is named like a test, add it with `--include`.';
    warnings.push({ code: 'only-tests', message: 'Every file that ran looks like a test, so all are ranked', help });
  }
  // One built file may hold both sources and tests.
  return new Statements(
    cwd,
    sources.length > 0 ? sources : counted,
    (original, built) => !isNamedAsTest(original) || isNamedAsTest(built) || isIncluded(original),
  );
}

/** Without a `tracer` it takes no slices. With `together` it also takes those of the passing tests. */
export async function gather(options: LocateOptions, tracer?: Recorder, together = false): Promise<Gathered> {
  const { kind = 'full', cut = true, include = [], onProgress } = options;
  const cwd = workingDirectory(options);
  const surveyed = await survey(options);
  const { tests, finished } = surveyed;
  const failed = (options.test === undefined ? tests : testsNamed(tests, options.test)).filter(isFailing);
  const passing = tests.filter(({ verdict }) => verdict === 'passed');
  const statements = statementsOf(cwd, surveyed, include);

  let slices: Slices = { rows: new Map(), failures: new Map(), flaky: new Set(), warnings: [] };
  const sliceable = spread(failed.filter(canBeTraced), MOST_SLICED);
  if (tracer && statements.all.length > 0 && sliceable.length > 0 && finished.stopped !== 'interrupted') {
    const wanted = together ? [...sliceable, ...passing] : sliceable;
    slices = await slicesOf(
      await traceTests(tracer, surveyed, wanted, { onProgress, together }),
      statements,
      kind,
      usesModel(options),
    );
  }
  // A failure that does not come again would only blur those that do.
  const steady = failed.filter((test) => !slices.flaky.has(test));
  const explained = steady.length > 0 ? steady : failed;
  const rows = rowsOf(statements, explained, passing, cut);
  const places = new Places(cwd);
  const failing = explained.map((test, i) => ({
    ...{ test, row: rows[i], slice: slices.failures.get(test) },
    frames: suspectsIn(parseStacks(test.failure!.stack), places, (file) => statements.hasFile(file)),
  }));
  const cheap = { statements, rows, spectrum: spectrumOf(rows), slices: [...slices.rows.values()], failing };
  return {
    surveyed,
    slices,
    evidence: { ...cheap, outcomes: outcomesOf(statements, rows), repeated: new Set(), tried: new Map() },
  };
}
