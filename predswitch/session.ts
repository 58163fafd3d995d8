// A program or some tests, made ready to run with outcomes forced.
import { isDeepStrictEqual } from 'node:util';
import { Elision } from '../analysis/host.ts';
import { stoppable } from '../runners/endings/stopping.ts';
import { pinsFor } from '../runners/protocol.ts';
import { Recorder, WHOLE_VALUE_BUDGET } from '../runners/record.ts';
import { Engine, type Forcing, type TracedRerun } from '../runners/rerun/engine.ts';
import type { PreparedTests } from '../runners/rerun/preparation.ts';
import { checkReruns, type RerunOptions } from '../runners/rerun/options.ts';
import { countsOf, type Rerun, type TestResult } from '../runners/rerun/outcome.ts';
import { doubtsOf, type Divergence } from '../runners/tests/divergence.ts';
import { endsAlike, overflowsStack } from '../runners/tests/endings.ts';
import { testCodeIn } from '../runners/tests/roles.ts';
import { looksLikeTests, survey, type Survey } from '../runners/tests/survey.ts';
import { criterionOf, type Criterion, type Finding } from '../slicer/criteria/criterion.ts';
import { findFailure } from '../slicer/criteria/failures.ts';
import { Predicates } from '../slicer/criteria/named-predicates.ts';
import { resolve } from '../slicer/criteria/resolve.ts';
import type { LineStart } from '../slicer/criteria/start.ts';
import { existingFile, workingDirectory } from '../support/paths.ts';
import { demand, demandCount, demandOneOf, WhysliceError, type Problem } from '../support/problem.ts';
import { nameFrom } from '../support/source-files.ts';
import { coverageOf, type Coverage } from '../trace/coverage.ts';
import { preview } from '../trace/preview.ts';
import type { Recording } from '../trace/recording.ts';
import { isPredicate } from '../trace/sites.ts';
import { followMaps } from '../trace/source-maps/follow.ts';
import { isSameSpan } from '../trace/spans.ts';
import { testsNamed } from '../trace/tests/names.ts';
import { isFailing, type Test } from '../trace/tests/results.ts';
import type { TracedFailure } from './candidates.ts';
import { isExpected, parseValue } from './expected.ts';
import { parseForce, type Setting, type UserForce } from './forces.ts';
import { ORDERS, type Order } from './result.ts';

export interface SwitchOptions extends RerunOptions {
  /** A program succeeds if the value at this criterion is `expect`, which is written as a JavaScript literal. */
  at?: string | Criterion;
  occurrence?: number;
  expect?: string;
  /** The default is `distance`. */
  order?: Order;
  /** Whether to go on after the first critical instance of a failure. */
  all?: boolean;
  /** In seconds, from when the flips start. The default is 60. */
  budget?: number;
  maxRuns?: number;
  /** Each is `FILE:LINE[:COLUMN][#N]=true|false`. They are run once, in place of a search. */
  force?: string | string[];
  /** Whether to trace the switched runs too, as the `html` format needs. */
  explorable?: boolean;
}

/** One traced run of a test. */
export interface Observation extends TestResult {
  rerun: TracedRerun;
  recording: Recording;
  /** Its failure, or the value that was expected. */
  finding?: Finding;
}

export interface Examined {
  /** Of the survey. */
  test: Test;
  prepared: PreparedTests;
  /** Missing if the test does not repeat itself. */
  original?: Observation;
}

function check(options: SwitchOptions): void {
  const { at, expect, occurrence, order = 'distance', maxRuns } = options;
  demand(
    (at === undefined) === (expect === undefined),
    'An expected value needs both a place and a value',
    "Give `{ at: 'FILE:LINE:EXPRESSION' }` and `{ expect: 'VALUE' }`.",
  );
  demand(occurrence === undefined || at !== undefined, 'An occurrence needs a line', "Add `{ at: 'FILE:LINE' }`.");
  demandOneOf('order', order, ORDERS);
  demandCount('occurrence', occurrence, 1);
  demandCount('number of runs', maxRuns, 1);
  checkReruns(options);
}

/** The value that the user expects, and where. */
interface Goal {
  start: LineStart;
  value: unknown;
}

function goalOf({ at, expect, occurrence }: SwitchOptions, cwd: string): Goal | undefined {
  if (at === undefined) return undefined;
  const criterion = criterionOf(at);
  const file = nameFrom(cwd, existingFile(cwd, criterion.file));
  return { start: { kind: 'line', ...criterion, file, occurrence, watch: 0 }, value: parseValue(expect!) };
}

export class Session {
  readonly options: SwitchOptions;
  readonly cwd: string;
  readonly predicates: Predicates;
  /** Those of the options. */
  readonly forces: UserForce[];
  readonly goal: Goal | undefined;
  readonly survey: Survey;
  readonly engine: Engine;
  /** What the trust check has found so far. */
  readonly diverged = new Map<Test, Divergence>();
  /** The tests whose traced run ended as it should, but took another path. */
  readonly #strayed = new Map<Test, 'flaky' | 'whyslice'>();
  #coverage: Coverage | undefined;

  private constructor(parts: Pick<Session, 'options' | 'predicates' | 'forces' | 'goal' | 'survey' | 'engine'>) {
    this.options = parts.options;
    this.cwd = workingDirectory(parts.options);
    this.predicates = parts.predicates;
    this.forces = parts.forces;
    this.goal = parts.goal;
    this.survey = parts.survey;
    this.engine = parts.engine;
  }

  /** Runs the tests once. `keepsSteps` is for slices from anywhere, afterwards. Call `engine.close` at the end. */
  static async open(options: SwitchOptions, keepsSteps = options.explorable): Promise<Session> {
    check(options);
    const [cwd, pins] = [workingDirectory(options), pinsFor(options)];
    const [predicates, goal] = [new Predicates(cwd), goalOf(options, cwd)];
    const tracer = new Recorder(options, {
      mode: 'trace',
      steers: true,
      pins,
      watches: goal && [{ ...goal.start, path: existingFile(cwd, goal.start.file) }],
      occurrence: options.occurrence,
      elision: keepsSteps ? Elision.None : Elision.Reads,
      valueBudget: WHOLE_VALUE_BUDGET,
    });
    try {
      const forces = [options.force ?? []].flat().map((text) => parseForce(predicates, text));
      await tracer.ready;
      const isSuite = looksLikeTests(options);
      // The answer for a forced program holds its unforced output.
      const output = options.output ?? (forces.length > 0 && !isSuite ? 'ignore' : undefined);
      // A suite is surveyed by the real clock, so that no test fails only because of whyslice.
      const surveyed = await survey({ ...options, output }, { pins: isSuite ? { seed: pins.seed } : pins });
      const isOne = surveyed.isWhole || options.test !== undefined;
      demand(goal === undefined || isOne, 'An expected value is about one test', "Pick it with `{ test: 'NAME' }`.");
      const engine = new Engine(options, surveyed, { pins, tracer });
      return new Session({ options, predicates, forces, goal, survey: surveyed, engine });
    } catch (error) {
      await tracer.close();
      throw error;
    }
  }

  get hasGoal(): boolean {
    return this.goal !== undefined;
  }

  /** Those that ran, and that the user has not left out. */
  get tests(): Test[] {
    const { tests } = this.survey;
    return this.options.test === undefined
      ? tests.filter(({ verdict }) => verdict !== 'skipped')
      : testsNamed(tests, this.options.test);
  }

  get failing(): Test[] {
    return this.hasGoal ? this.tests.slice(0, 1) : this.tests.filter(isFailing);
  }

  /** Nothing for a program. */
  nameOf(test: Test): string | undefined {
    return this.survey.isWhole ? undefined : test.name;
  }

  settingOf(tests: Test[]): Setting {
    const isOne = tests.every(({ key }) => key.startsWith(tests[0].key));
    return { hasTests: tests.some(({ key }) => key !== ''), test: (isOne && tests[0].key) || undefined };
  }

  #judge(recording: Recording): Pick<Observation, 'outcome' | 'message' | 'finding'> {
    const { start, value } = this.goal!;
    const [finding] = resolve(recording, start);
    const [log, actual] = [finding.stream.values, finding.values.at(-1)!];
    if (isExpected(log, actual, value)) return { outcome: 'passed', finding };
    return {
      outcome: 'failed',
      message: `\`${finding.expression}\` is ${preview(log, actual)}, not ${this.options.expect}`,
      finding,
    };
  }

  async observe({ test, prepared }: Examined, forces: Forcing[], echo?: (text: string) => void): Promise<Observation> {
    const rerun = await this.engine.trace(prepared, [test], forces, echo);
    const result = rerun.tests.get(test)!;
    const recording = this.hasGoal ? rerun.recording : await followMaps(rerun.recording, []);
    if (!this.hasGoal)
      return {
        ...result,
        rerun,
        recording,
        finding: result.test?.failure && findFailure(recording, result.test),
      };
    if (result.outcome === 'timed-out' || result.outcome === 'not-reached') return { ...result, rerun, recording };
    try {
      return { ...result, message: undefined, ...this.#judge(recording), rerun, recording };
    } catch (error) {
      if (!(error instanceof WhysliceError) || forces.length === 0) throw error;
      return {
        ...result,
        outcome: result.outcome === 'crashed' ? 'crashed' : 'failed',
        message: error.message,
        rerun,
        recording,
      };
    }
  }

  /** Instances are numbered in a trace and flipped among counters, so the two must agree. */
  async #tookSamePath({ baseline }: PreparedTests, { recording }: Observation): Promise<boolean> {
    const tests = recording.trace.sites.flatMap((each) =>
      each && isPredicate(each.site, 'if', 'while', 'for', '?:') ? (each.asRun ?? each) : [],
    );
    const counted = await this.engine.counted([...new Set(tests.map(({ file }) => file.path))]);
    const [counts, byPath] = [countsOf(baseline), new Map(counted.map((source) => [source.path, source]))];
    return tests.every(({ id, site, file }) => {
      const { counter } = byPath.get(file.path)?.predicates.find(({ span }) => isSameSpan(span, site.span)) ?? {};
      return (
        counter === undefined || recording.countOf(id) === (counts.get(counter) ?? 0) + (counts.get(counter + 1) ?? 0)
      );
    });
  }

  /** Gives the tests of an unchanged run that an answer may rest on. */
  async check(prepared: PreparedTests, rerun: Rerun, run: Divergence['run']): Promise<Test[]> {
    const { trusted, diverged } = await this.engine.check(prepared, rerun, run);
    for (const [test, divergence] of diverged) this.diverged.set(test, divergence);
    return trusted;
  }

  async examine(test: Test): Promise<Examined> {
    const prepared = await this.engine.prepareTests([test]);
    const examined = { test, prepared };
    if ((await this.check(prepared, prepared.baseline, 'repeated')).length === 0) return examined;
    const original = await this.observe(examined, []);
    // The values in its message are known to vary, so only the kind of its failure can be compared.
    const isKnown = this.diverged.has(test) && endsAlike(test, original.test);
    if (!isKnown && (await this.check(prepared, original.rerun, 'traced')).length === 0) return examined;
    // A traced call takes more room, so the two runs overflow the stack at different depths.
    if (overflowsStack(test.failure?.message) || (await this.#tookSamePath(prepared, original)))
      return { ...examined, original };

    const again = await Promise.all([1, 2, 3].map(() => this.engine.rerun(prepared, [test], {}, true)));
    const isSteady = again.every((rerun) => isDeepStrictEqual(countsOf(rerun), countsOf(prepared.baseline)));
    this.#strayed.set(test, isSteady ? 'whyslice' : 'flaky');
    return examined;
  }

  tracedOf({ recording, test, finding }: Observation): TracedFailure {
    // An expected value takes the place of whatever else the run may fail by.
    const own = this.hasGoal ? { ...test!, failure: undefined } : test!;
    const isTestCode = testCodeIn(this.cwd, this.survey, this.options.include);
    this.#coverage ??= coverageOf(this.survey.counted, this.survey.tests, isTestCode);
    return { recording, test: own, finding, isTestCode, coverage: this.#coverage };
  }

  /** Why nothing can be claimed of a test. */
  flaky(test: Test): Problem {
    const [divergence, strayed] = [this.diverged.get(test), this.#strayed.get(test)];
    if (strayed === undefined && divergence !== undefined) return doubtsOf([divergence])[0];
    const who = this.nameOf(test) ? `"${test.name}"` : 'The program';
    if (strayed === undefined) return { code: 'interrupted', message: `${who} was interrupted as it ran again` };
    if (strayed === 'whyslice') {
      const message = `${who} takes other branches when it is traced: whyslice has changed it, so no flip can be trusted`;
      return {
        code: 'changed-by-whyslice',
        message,
        help: 'Leave the code that notices untraced, with `{ exclude }`.',
      };
    }
    const message = `${who} is flaky: it takes other branches in each run with nothing flipped, so no flip can be trusted`;
    const help =
      'Time and Math.random repeat, but crypto, the network, and files that an earlier run has changed do not.';
    return { code: 'flaky', message, help };
  }

  /** All that the trust check has found. */
  get doubts(): Problem[] {
    return [...doubtsOf(this.diverged.values()), ...[...this.#strayed.keys()].map((test) => this.flaky(test))];
  }
}

export function withSession<T>(
  options: SwitchOptions,
  use: (session: Session) => Promise<T>,
  keepsSteps?: boolean,
): Promise<T> {
  return stoppable(options, async () => {
    const session = await Session.open(options, keepsSteps);
    try {
      return await use(session);
    } finally {
      await session.engine.close();
    }
  });
}
