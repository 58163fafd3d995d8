// From a test command to rankings: count all tests, trace those that a technique needs, score, and combine.
import { nameFrom } from '../analysis/source-files.ts';
import type { LineIndex } from '../analysis/line-index.ts';
import { demandOneOf, type Problem } from '../analysis/problem.ts';
import { withRecorder, workingDirectory, type Recorder } from '../runners/record.ts';
import { testsNamed } from '../runners/tests/names.ts';
import { isFailing, type Test } from '../runners/tests/results.ts';
import { isNamedAsTest, rolesIn } from '../runners/tests/roles.ts';
import type { SuiteOptions } from '../runners/tests/suite.ts';
import { survey, type Survey } from '../runners/tests/survey.ts';
import { KINDS, type SliceKind } from '../slicer/closure.ts';
import { canBeTraced, traceTests } from '../slicer/traced-tests.ts';
import type { Formula } from '../spectrum/formulas.ts';
import { ranAfterFailure, rowsOf, spectrumOf } from '../spectrum/matrix.ts';
import { Statements } from '../spectrum/statements.ts';
import { parseStacks } from '../stacktrace/parse.ts';
import { Places } from '../stacktrace/places.ts';
import { suspectsIn } from '../stacktrace/suspects.ts';
import { combine } from './combine.ts';
import { rankingOf, suspectsOf } from './order.ts';
import { outcomeOf, problemsOf } from './outcomes.ts';
import type { Level, LocateData } from './result.ts';
import { slicesOf, type Slices } from './slices.ts';
import { chooseTechniques, type Evidence, type Technique } from './techniques.ts';

export interface LocateOptions extends SuiteOptions {
  /** Names of techniques, or `all`. The default is the formula, the slices of failing tests, and stack traces. */
  technique?: string | string[];
  /** The name of a formula, an expression over `ef`, `ep`, `nf` and `np`, or a function. The default is `ochiai`. */
  formula?: string | Formula;
  /** What is ranked. The default is `statement`. */
  level?: Level;
  /** Of slices. The default is `full`. */
  kind?: SliceKind;
  /** With `false`, a failing test's coverage goes on past its first failure. */
  cut?: boolean;
}

export interface Located {
  data: LocateData;
  linesOf(file: string): LineIndex | undefined;
  warnings: Problem[];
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

function afterFailure(statements: Statements, failing: Test[], cut: boolean): LocateData['afterFailure'] {
  const extras = failing.map((test) => ranAfterFailure(statements, test));
  return { tests: extras.filter(({ length }) => length > 0).length, statements: new Set(extras.flat()).size, cut };
}

function spread<T>(items: T[], most: number): T[] {
  return items.filter((_, i) => Math.floor((i * most) / items.length) !== Math.floor(((i - 1) * most) / items.length));
}

async function rank(options: LocateOptions, techniques: Map<string, Technique>, tracer?: Recorder): Promise<Located> {
  const { level = 'statement', kind = 'full', cut = true, include = [], onProgress } = options;
  const cwd = workingDirectory(options);
  const surveyed = await survey(options);
  const { tests, finished } = surveyed;
  const failing = (options.test === undefined ? tests : testsNamed(tests, options.test)).filter(isFailing);
  const passing = tests.filter(({ verdict }) => verdict === 'passed');
  const statements = statementsOf(cwd, surveyed, include);

  let slices: Slices = { rows: new Map(), flaky: new Set(), warnings: [] };
  const sliceable = spread(failing.filter(canBeTraced), MOST_SLICED);
  if (tracer && statements.all.length > 0 && sliceable.length > 0 && finished.stopped !== 'interrupted') {
    const together = [...techniques.values()].some(({ traces }) => traces === 'all');
    const wanted = together ? [...sliceable, ...passing] : sliceable;
    slices = await slicesOf(await traceTests(tracer, surveyed, wanted, { onProgress, together }), statements, kind);
  }
  // A failure that does not come again would only blur those that do.
  const steady = failing.filter((test) => !slices.flaky.has(test));
  const explained = steady.length > 0 ? steady : failing;
  const rows = rowsOf(statements, explained, passing, cut);
  const spectrum = spectrumOf(rows);
  const stacks = explained.flatMap(({ failure }) => parseStacks(failure!.stack));
  const frames = suspectsIn(stacks, new Places(cwd), (file) => statements.hasFile(file));
  const evidence: Evidence = { statements, rows, spectrum, slices: [...slices.rows.values()], frames };

  const scored = [...techniques].map(([name, { family, score }]) => ({ name, family, scores: score(evidence) }));
  const combined = suspectsOf(
    combine(scored),
    scored.map(({ scores }) => scores),
    evidence,
    level,
  );
  const failed = tests.filter(({ verdict }) => verdict === 'failed').length;
  const data: LocateData = {
    version: 1,
    outcome: outcomeOf(combined.length, failing.length, failed + passing.length),
    tests: { passed: passing.length, failed, skipped: tests.length - passing.length - failed },
    failures: explained.map((test) => ({
      name: test.name,
      file: test.file && nameFrom(cwd, test.file),
      message: test.failure!.message,
      sliced: slices.rows.has(test),
    })),
    level,
    afterFailure: afterFailure(statements, explained, cut),
    rankings: {
      combined,
      ...Object.fromEntries(scored.map(({ name, scores }) => [name, rankingOf(scores, evidence, level)])),
    },
  };
  const texts = new Map(statements.all.map(({ file }) => [file.path, file.lines]));
  const problems = problemsOf(data, surveyed, spectrum.size > 0);
  return {
    data,
    linesOf: (file) => texts.get(file),
    warnings: [...surveyed.warnings, ...slices.warnings, ...problems],
  };
}

export async function locateFaults(options: LocateOptions): Promise<Located> {
  const { kind = 'full', level = 'statement' } = options;
  demandOneOf('kind of slice', kind, KINDS);
  demandOneOf('level', level, ['statement', 'function', 'file']);
  const techniques = chooseTechniques(options.technique, options.formula);
  const traced = [...techniques.values()].flatMap(({ traces }) => traces ?? []);
  if (traced.length === 0) return rank(options, techniques);
  const wanted = {
    mode: 'trace' as const,
    watches: [],
    purpose: kind,
    valueBudget: 0,
    keepsChecks: traced.includes('all'),
  };
  return withRecorder(options, wanted, (tracer) => rank(options, techniques, tracer));
}
