// Spends a budget on flips and mutants, statement by statement, the most suspect first.
import { groupBy } from '../../analysis/group-by.ts';
import type { Problem } from '../../analysis/problem.ts';
import { sample } from '../../mutation/sample.ts';
import { countOf, isClean, isKilled } from '../../mutation/scores.ts';
import { hostOf, Trials, type Mutant, type Trial } from '../../mutation/trials.ts';
import { assertionCheck } from '../../predswitch/search.ts';
import { pinsFor } from '../../runners/protocol.ts';
import { Budget, inOrder } from '../../runners/rerun/budget.ts';
import { Engine, type Subject } from '../../runners/rerun/engine.ts';
import type { Test } from '../../runners/tests/results.ts';
import type { Survey } from '../../runners/tests/survey.ts';
import { canBeTraced } from '../../slicer/traced-tests.ts';
import type { Statement } from '../../spectrum/statements.ts';
import type { Evidence, FailingTest, Tried } from '../evidence.ts';
import type { LocateOptions } from '../options.ts';
import type { Reruns } from '../result.ts';
import { flip, flippableOf, type Flippable } from './flips.ts';

export interface Plan {
  /** The most suspect first. */
  statements: Statement[];
  failing: FailingTest[];
  /** Which instances of a predicate are flipped. */
  flips?: 'ends' | 'all';
  /** Which mutants go on to the passing tests: those that fix a failing test, those that change one, or all. */
  mutants?: 'fixing' | 'killed' | 'all';
  /** Asked after each statement, with those that are left. */
  isClear?(left: Statement[]): boolean;
}

export interface Investigated {
  reruns: Reruns;
  /** The mutants with which no test fails. */
  fixes: Mutant[];
  warnings: Problem[];
}

const SECONDS = 30;
const MUTANTS = 12;
/** In a search for fixes: how many of one statement are taken to the passing tests, and how many of those may break. */
const FIXING = { tried: 3, broken: 3 };

class Investigation {
  readonly fixes: Mutant[] = [];
  readonly #engine: Engine;
  readonly #evidence: Evidence;
  readonly #plan: Plan;
  readonly #options: LocateOptions;
  readonly #budget: Budget;
  #flippable: Flippable[] = [];
  #trials!: Trials;
  #mutants = new Map<Statement, Mutant[]>();

  constructor(engine: Engine, evidence: Evidence, plan: Plan, options: LocateOptions, budget: Budget) {
    [this.#engine, this.#evidence, this.#plan, this.#options, this.#budget] = [engine, evidence, plan, options, budget];
  }

  /** Once this is so, each run is cut short, and says nothing. */
  get #isOver(): boolean {
    return this.#engine.lanes.isInterrupted;
  }

  async prepare(isTestCode: (file: string) => boolean): Promise<void> {
    const [engine, { statements, repeated, rows }] = [this.#engine, this.#evidence];
    const hosted = [
      ...groupBy(
        this.#plan.failing.map(({ test }) => test),
        hostOf,
      ).values(),
    ];
    const subjects: Subject[] = await Promise.all(hosted.map((tests) => engine.subjectOf(tests)));
    if (this.#isOver) return;
    for (const failing of this.#plan.failing) {
      const subject = subjects.find(({ tests }) => tests.includes(failing.test));
      if (subject === undefined) continue;
      repeated.add(failing.test);
      this.#flippable.push(await flippableOf(failing, subject, statements, isTestCode));
    }
    if (this.#plan.mutants === undefined) return;
    const checks = new Map<Test, Awaited<ReturnType<typeof assertionCheck>>>();
    for (const each of this.#flippable)
      checks.set(each.test, await assertionCheck({ ...each, engine, candidates: each }));

    const reaching = new Map(this.#plan.statements.map(({ index }): [number, Test[]] => [index, []]));
    const passing = rows.filter(({ failed }) => !failed);
    for (const { test, covered } of passing) for (const index of covered()) reaching.get(index)?.push(test);
    this.#trials = new Trials(engine, {
      ...{ failing: subjects, passing: passing.map(({ test }) => test) },
      reaching: ({ index }) => reaching.get(index)!,
      reachesAssertion: (test, rerun) => checks.get(test)!(rerun),
    });
    this.#mutants = groupBy(await this.#trials.mutantsOf(statements), ({ within }) => within);
  }

  async flip(statement: Statement, which: 'ends' | 'others', { flips }: Tried): Promise<void> {
    for (const each of this.#flippable) {
      if (flips.get(each.test) !== undefined || !each.instances.has(statement.index)) continue;
      const hit = await flip(this.#engine, each, statement, which, this.#budget);
      if (!this.#isOver) flips.set(each.test, hit);
    }
  }

  async #tryOnPassing(trial: Trial, mostBroken: number): Promise<Trial | undefined> {
    await this.#trials.onPassing(trial, () => !this.#isOver && trial.broken < mostBroken);
    return this.#isOver ? undefined : trial;
  }

  async mutate(statement: Statement, { trials }: Tried): Promise<void> {
    const { mutants: most = MUTANTS, seed = 1 } = this.#options;
    const { mutants: wanted } = this.#plan;
    for (const mutant of sample(this.#mutants.get(statement) ?? [], most, seed)) {
      const trial = await this.#trials.onFailing(mutant);
      const fixing = trials.filter((each) => countOf(each, 'fixed') >= countOf(trial, 'fixed'));
      const isWorthIt = countOf(trial, 'fixed') > 0 && fixing.length < FIXING.tried && !fixing.some(isClean);
      const goesOn = wanted === 'all' || (wanted === 'killed' ? isKilled(trial) : isWorthIt);
      if (goesOn) await this.#tryOnPassing(trial, wanted === 'fixing' ? FIXING.broken : Infinity);
      if (this.#isOver) return;
      trials.push(trial);
    }
  }

  /** Of one statement, one is enough. */
  async findFix({ trials }: Tried): Promise<void> {
    const failing = this.#evidence.failing.map(({ test }) => test);
    const { mutant } =
      trials.find((each) => isClean(each) && countOf(each, 'fixed') === this.#evidence.repeated.size) ?? {};
    if (mutant === undefined || !failing.every(canBeTraced)) return;
    if ((await this.#trials.fixesAll(mutant, failing)) && !this.#isOver) this.fixes.push(mutant);
  }

  /** Gives how many statements it has got through. */
  async examine(use: (statement: Statement, tried: Tried) => Promise<void>): Promise<number> {
    const { statements, isClear } = this.#plan;
    const known = this.#evidence.tried;
    let done = 0;
    await inOrder(
      statements,
      { width: this.#engine.lanes.count, mayStart: () => !this.#isOver },
      async (statement) => {
        const tried = known.get(statement.index) ?? { flips: new Map(), trials: [] };
        await use(statement, tried);
        return { tried, isWhole: !this.#isOver };
      },
      async ({ tried, isWhole }, { index }) => {
        if (!known.has(index) && !this.#isOver) await this.findFix(tried);
        known.set(index, tried);
        if (isWhole) done++;
        this.#options.onProgress?.({ phase: 'examining', tests: done, total: statements.length });
        return isClear?.(statements.slice(done)) !== true;
      },
    );
    return done;
  }
}

function mutableOf({ counted }: Survey, { statements }: Evidence, wanted: Statement[]): Map<string, number[]> {
  const chosen = new Set<Statement | undefined>(wanted);
  const startsOf = (source: Survey['counted'][number]): number[] =>
    source.statements.flatMap(({ counter, span }) => (chosen.has(statements.byCounter[counter]) ? span[0] : []));
  return new Map(counted.map((source) => [source.path, startsOf(source)]));
}

/** Fills in `repeated` and `tried` of the evidence. */
export async function investigate(
  options: LocateOptions,
  surveyed: Survey,
  evidence: Evidence,
  plan: Plan,
  isTestCode: (file: string) => boolean,
): Promise<Investigated> {
  const { budget: seconds = SECONDS } = options;
  const total = plan.statements.length;
  const engine = new Engine(options, pinsFor(options));
  const budget = new Budget(seconds);
  const investigation = new Investigation(engine, evidence, plan, options, budget);
  const timer = setTimeout(() => engine.lanes.interrupt(), Math.min(1000 * seconds + 1, 2 ** 31 - 1));
  try {
    options.onProgress?.({ phase: 'examining', tests: 0, total });
    engine.start(surveyed, plan.mutants && mutableOf(surveyed, evidence, plan.statements));
    await investigation.prepare(isTestCode);
    let examined = 0;
    if (evidence.repeated.size > 0) {
      examined = await investigation.examine(async (statement, tried) => {
        if (plan.flips) await investigation.flip(statement, 'ends', tried);
        if (plan.mutants) await investigation.mutate(statement, tried);
      });
      // So one long loop does not keep the other statements from their turn.
      if (plan.flips === 'all')
        await investigation.examine((statement, tried) => investigation.flip(statement, 'others', tried));
    }
    const ending = engine.lanes.isInterrupted
      ? budget.isSpent
        ? 'budget'
        : 'interrupted'
      : evidence.repeated.size === 0
        ? 'flaky'
        : examined < total
          ? 'clear'
          : 'exhausted';
    const mutants = [...evidence.tried.values()].reduce((sum, { trials }) => sum + trials.length, 0);
    return { reruns: { examined, total, mutants, ending }, fixes: investigation.fixes, warnings: engine.warnings };
  } finally {
    clearTimeout(timer);
    await engine.close();
  }
}
