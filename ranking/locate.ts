// From a test command to rankings: count all tests, trace those that a technique needs, score, and combine.
import { nameFrom } from '../analysis/source-files.ts';
import { spread } from '../analysis/spread.ts';
import type { LineIndex } from '../analysis/line-index.ts';
import { demand, demandCount, demandOneOf, type Problem } from '../analysis/problem.ts';
import { diffOf } from '../mutation/fixes.ts';
import type { Mutant } from '../mutation/trials.ts';
import { withRecorder, workingDirectory, type Recorder } from '../runners/record.ts';
import { testsNamed } from '../runners/tests/names.ts';
import { isFailing, type Test } from '../runners/tests/results.ts';
import { isNamedAsTest, rolesIn, testCodeIn } from '../runners/tests/roles.ts';
import { survey, type Survey } from '../runners/tests/survey.ts';
import { KINDS, type SliceKind } from '../slicer/closure.ts';
import { canBeTraced, traceTests } from '../slicer/traced-tests.ts';
import type { Formula } from '../spectrum/formulas.ts';
import { ranAfterFailure, rowsOf, spectrumOf } from '../spectrum/matrix.ts';
import type { Scores } from '../spectrum/scores.ts';
import { Statements } from '../spectrum/statements.ts';
import { parseStacks } from '../stacktrace/parse.ts';
import { Places } from '../stacktrace/places.ts';
import { suspectsIn } from '../stacktrace/suspects.ts';
import { combine } from './combine.ts';
import type { Evidence } from './evidence.ts';
import { groupFailures, model } from './model/model.ts';
import { rankingOf, suspectsOf } from './order.ts';
import { outcomeOf, problemsOf } from './outcomes.ts';
import { investigate, type Investigated, type InvestigateOptions } from './reruns/investigate.ts';
import { planOf } from './reruns/plan.ts';
import type { Level, LocateData } from './result.ts';
import { graphOf, slicesOf, type Slices } from './slices.ts';
import { chooseTechniques, type Technique } from './techniques.ts';

export interface LocateOptions extends InvestigateOptions {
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
  /** With `false`, nothing is flipped or mutated. */
  rerun?: boolean;
  /** Whether to add the dependence graph of the failures, which the T-score needs. */
  graph?: boolean;
}

export interface Located {
  data: LocateData;
  evidence: Evidence;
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

async function gather(
  options: LocateOptions,
  surveyed: Survey,
  techniques: Technique[],
  tracer?: Recorder,
): Promise<{ evidence: Evidence; slices: Slices }> {
  const { kind = 'full', cut = true, include = [], onProgress } = options;
  const cwd = workingDirectory(options);
  const { tests, finished } = surveyed;
  const failed = (options.test === undefined ? tests : testsNamed(tests, options.test)).filter(isFailing);
  const passing = tests.filter(({ verdict }) => verdict === 'passed');
  const statements = statementsOf(cwd, surveyed, include);

  let slices: Slices = { rows: new Map(), failures: new Map(), flaky: new Set(), warnings: [] };
  const sliceable = spread(failed.filter(canBeTraced), MOST_SLICED);
  if (tracer && statements.all.length > 0 && sliceable.length > 0 && finished.stopped !== 'interrupted') {
    const together = techniques.some(({ traces }) => traces === 'all');
    const wanted = together ? [...sliceable, ...passing] : sliceable;
    slices = await slicesOf(await traceTests(tracer, surveyed, wanted, { onProgress, together }), statements, kind);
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
  return { evidence: { ...cheap, repeated: new Set(), tried: new Map() }, slices };
}

function check({ kind = 'full', level = 'statement', budget, mutants, jobs, seed }: LocateOptions): void {
  demandOneOf('kind of slice', kind, KINDS);
  demandOneOf('level', level, ['statement', 'function', 'file']);
  demand(budget === undefined || budget > 0, `${budget} is no valid budget`, 'Give a number of seconds above 0.');
  demandCount('number of mutants', mutants, 1);
  demandCount('number of jobs', jobs, 1);
  demandCount('seed', seed, 0);
}

/** `onCheap` gets the answer without re-runs, if those are to come. */
export async function locateFaults(
  options: LocateOptions,
  onCheap?: (located: Located) => void | Promise<void>,
): Promise<Located> {
  check(options);
  const { kind = 'full', level = 'statement', cut = true, rerun = true } = options;
  const cwd = workingDirectory(options);
  const techniques = chooseTechniques(options.technique, options.formula, rerun);
  const chosen = [...techniques.values()];
  const traces = new Set(chosen.flatMap((technique) => technique.traces ?? (options.graph ? 'failing' : [])));
  const wanted = { mode: 'trace' as const, watches: [], purpose: kind, valueBudget: 0, keepsChecks: traces.has('all') };
  const start = async (tracer?: Recorder): Promise<{ surveyed: Survey; evidence: Evidence; slices: Slices }> => {
    const surveyed = await survey(options);
    return { surveyed, ...(await gather(options, surveyed, chosen, tracer)) };
  };
  const { surveyed, evidence, slices } = await (traces.size === 0 ? start() : withRecorder(options, wanted, start));
  const { statements, failing, spectrum } = evidence;
  const usesModel = options.formula === undefined && [options.technique ?? 'all'].flat().includes('all');
  const groups = groupFailures(evidence);
  const texts = new Map(statements.all.map(({ file }) => [file.path, file.lines]));

  function answer({ reruns, fixes = [], warnings = [] }: Partial<Investigated>): Located {
    const modelled = model(evidence, groups);
    const scored = [...techniques].map(([name, { family, score }]) => ({ name, family, scores: score(evidence) }));
    const sources = scored.map(({ scores }) => scores);
    const supportOf = (index: number): { sources: Scores[]; group?: number } => {
      const { group, signals } = modelled.support.get(index)!;
      return { sources: [...sources, ...signals], group: modelled.groups.length > 1 ? group + 1 : undefined };
    };
    const scores = usesModel ? modelled.scores : combine(scored);
    const combined = suspectsOf(scores, usesModel ? supportOf : () => ({ sources }), evidence, level);
    const [failed, passed] = ['failed', 'passed'].map(
      (wanted) => surveyed.tests.filter(({ verdict }) => verdict === wanted).length,
    );
    const scoreOf = ({ within }: Mutant): number => scores.get(within.index)?.score ?? 0;
    const data: LocateData = {
      version: 1,
      outcome: outcomeOf(combined.length, failing.length, failed + passed),
      tests: { passed, failed, skipped: surveyed.tests.length - passed - failed },
      failures: failing.map((each) => ({
        name: each.test.name,
        file: each.test.file && nameFrom(cwd, each.test.file),
        message: each.test.failure!.message,
        sliced: slices.rows.has(each.test),
        group: usesModel ? modelled.groups.findIndex((group) => group.includes(each)) + 1 : 1,
      })),
      level,
      afterFailure: afterFailure(
        statements,
        failing.map(({ test }) => test),
        cut,
      ),
      reruns,
      fixes: fixes
        .toSorted((a, b) => scoreOf(b) - scoreOf(a))
        .map((mutant) => {
          const { file, line, column } = mutant.within;
          return { file: file.path, line, column, diff: diffOf(cwd, mutant) };
        }),
      graph: options.graph ? graphOf(slices, kind) : undefined,
      rankings: {
        combined,
        ...Object.fromEntries(scored.map(({ name, scores }) => [name, rankingOf(scores, evidence, level)])),
      },
    };
    const problems = problemsOf(data, surveyed, spectrum.size > 0);
    return {
      data,
      evidence,
      linesOf: (file) => texts.get(file),
      warnings: [...surveyed.warnings, ...slices.warnings, ...warnings, ...problems],
    };
  }

  const wasInterrupted = [...surveyed.warnings, ...slices.warnings].some(({ code }) => code === 'interrupted');
  const plan = rerun && !wasInterrupted ? planOf(evidence, groups, chosen, usesModel) : undefined;
  if (plan === undefined) return answer({});
  await onCheap?.(answer({}));
  return answer(await investigate(options, surveyed, evidence, plan, testCodeIn(cwd, surveyed, options.include)));
}
