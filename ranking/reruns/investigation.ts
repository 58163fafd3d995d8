// Tries the flips and mutants of the statements that a round names. Where they run is up to an executor.
import { thatCanBeMade } from '../../mutation/fixes.ts';
import { sample } from '../../mutation/sample.ts';
import { countOf, isClean, isKilled } from '../../mutation/scores.ts';
import { mainProcessOf, type Mutant, type Trial } from '../../mutation/trials.ts';
import { forcingOf } from '../../predswitch/forces.ts';
import { inOrder } from '../../runners/rerun/budget.ts';
import type { Divergence } from '../../runners/tests/divergence.ts';
import { rowsThatRan } from '../../spectrum/matrix.ts';
import type { Statement } from '../../spectrum/statements.ts';
import { groupBy } from '../../support/maps.ts';
import { workingDirectory } from '../../support/paths.ts';
import { canBeTraced, type Test } from '../../trace/tests/results.ts';
import type { Evidence, Tried } from '../evidence.ts';
import type { LocalisationOptions } from '../options.ts';
import { firstCritical, flippableOf, instancesIn, type Flippable } from './flips.ts';
import type { LocalExecutor } from './local-executor.ts';
import type { RerunPlan } from './plan.ts';
import type { Turn } from './rounds.ts';
import { nameOfMutant, type Executor, type FailureName, type MutantName } from './tasks.ts';

const MUTANTS = 12;
/** In a search for fixes: how many of one statement are taken to the passing tests, and how many of those may break. */
const FIXING = { tried: 3, broken: 3 };

const nameOf = (mutant: Mutant): MutantName => nameOfMutant(mutant.source.path, mutant);

export class Investigation {
  readonly diverged = new Map<Test, Divergence>();
  /** The statements that have had a whole turn. */
  readonly examined = new Set<Statement>();
  readonly #fixes: Mutant[] = [];
  /** The statements of which a mutant has been checked as a fix. One of each is enough. */
  readonly #checked = new Set<Statement>();
  readonly #local: LocalExecutor;
  readonly #executor: Executor;
  readonly #evidence: Evidence;
  readonly #plan: RerunPlan;
  readonly #options: LocalisationOptions;
  readonly #flippable: Flippable[] = [];
  #failing: FailureName[] = [];
  /** Of each statement, in the order to try them. */
  readonly #mutants = new Map<Statement, Mutant[]>();
  /** By the index of a statement, the passing tests that run it. */
  readonly #reaching = new Map<number, Test[]>();

  constructor(
    local: LocalExecutor,
    executor: Executor,
    evidence: Evidence,
    plan: RerunPlan,
    options: LocalisationOptions,
  ) {
    [this.#local, this.#executor, this.#evidence, this.#plan, this.#options] = [
      local,
      executor,
      evidence,
      plan,
      options,
    ];
  }

  /** With a flaky test among the failing ones, no mutant can be said to make all pass. */
  get fixes(): Mutant[] {
    return [...this.diverged.values()].every(({ cause }) => cause === 'varying-message') ? this.#fixes : [];
  }

  /** These two make it a pace for `inOrder`. */
  get width(): number {
    return this.#executor.width;
  }

  mayStart(): boolean {
    return !this.#local.engine.isInterrupted;
  }

  async prepare(isTestCode: (file: string) => boolean): Promise<void> {
    const { statements, repeated, rows } = this.#evidence;
    const tests = this.#plan.failing.map(({ test }) => test);
    const steady = new Set<Test>();
    for (const prepared of await this.#local.prepareByProcess(tests)) {
      const { trusted, diverged } = await this.#local.engine.check(prepared, prepared.baseline, 'repeated');
      for (const test of trusted) steady.add(test);
      for (const [test, divergence] of diverged) this.diverged.set(test, divergence);
    }
    if (!this.mayStart()) return;
    for (const failing of this.#plan.failing.filter(({ test }) => steady.has(test))) {
      repeated.add(failing.test);
      this.#flippable.push(await flippableOf(failing, statements, isTestCode));
    }
    const assertions = new Map(this.#flippable.map(({ test, assertion }) => [test, assertion]));
    this.#failing = tests.map((test) => ({
      test: this.#local.nameOf(test),
      isRepeated: steady.has(test),
      assertion: assertions.get(test),
    }));
    if (this.#plan.mutants === undefined) return;

    const [passing, indexes] = [rows.filter(({ failed }) => !failed), this.#plan.statements.map(({ index }) => index)];
    for (const [index, ran] of rowsThatRan(passing, indexes))
      this.#reaching.set(
        index,
        ran.map(({ test }) => test),
      );
    const mutants = thatCanBeMade(workingDirectory(this.#options), await this.#local.mutantsOf(tests, statements));
    const { mutants: most = MUTANTS, seed = 1 } = this.#options;
    for (const [statement, own] of groupBy(mutants, ({ within }) => within))
      this.#mutants.set(statement, sample(own, most, seed));
  }

  /** Takes back all that re-runs have shown about a test that turns out to be flaky. */
  #withdraw(test: Test): void {
    const { engine } = this.#local;
    // A worker on the queue does not say how the test ended.
    const again = engine.chance.flaky.get(test)?.test ?? { ...test, verdict: 'passed', failure: undefined };
    this.diverged.set(test, engine.flakinessOf(test, again));
    this.#evidence.repeated.delete(test);
    for (const tried of this.#evidence.tried.values()) this.#prune(tried);
  }

  #prune({ flips, trials }: Tried): void {
    for (const results of [flips, ...trials.map(({ effects }) => effects)])
      for (const test of results.keys()) if (!this.#evidence.repeated.has(test)) results.delete(test);
  }

  async #flip(statement: Statement, which: 'ends' | 'others', { flips }: Tried): Promise<void> {
    for (const each of this.#flippable) {
      const isOpen = this.#evidence.repeated.has(each.test) && flips.get(each.test) === undefined;
      if (!isOpen || !each.instances.has(statement.index)) continue;
      const critical = await firstCritical(instancesIn(each, statement, which), this, (instance) =>
        this.#executor.execute({
          type: 'flip',
          failing: this.#failing,
          test: this.#local.nameOf(each.test),
          flip: this.#local.nameOfFlip(forcingOf(instance, 'flip')),
        } as const),
      );
      if (critical === 'flaky') this.#withdraw(each.test);
      else if (this.mayStart()) flips.set(each.test, critical);
    }
  }

  async #onFailing(mutant: Mutant): Promise<Trial> {
    const found = await this.#executor.execute({ type: 'on-failing', mutant: nameOf(mutant), failing: this.#failing });
    const effects: Trial['effects'] = new Map();
    found?.forEach((effect, i) => {
      const { test } = this.#plan.failing[i];
      if (effect === 'flaky') this.#withdraw(test);
      else if (effect !== 'unreached' && this.#evidence.repeated.has(test)) effects.set(test, effect);
    });
    return { mutant, effects, reaching: this.#reaching.get(mutant.within.index)!.length, ran: 0, broken: 0 };
  }

  /** Takes one main process at a time, first that in which most tests reach the mutant. */
  async #onPassing(trial: Trial, mostBroken: number): Promise<void> {
    const groups = [...groupBy(this.#reaching.get(trial.mutant.within.index)!, mainProcessOf).values()];
    for (const group of groups.sort((a, b) => b.length - a.length)) {
      if (!this.mayStart() || trial.broken >= mostBroken) return;
      const tests = group.map((test) => this.#local.nameOf(test));
      trial.broken += (await this.#executor.execute({ type: 'on-passing', mutant: nameOf(trial.mutant), tests })) ?? 0;
      trial.ran += group.length;
    }
  }

  async #mutate(statement: Statement, most: number, { trials }: Tried): Promise<void> {
    const { mutants: which } = this.#plan;
    for (const mutant of this.#mutants.get(statement)?.slice(trials.length, most) ?? []) {
      const trial = await this.#onFailing(mutant);
      const fixing = trials.filter((each) => countOf(each, 'fixed') >= countOf(trial, 'fixed'));
      const isWorthIt = countOf(trial, 'fixed') > 0 && fixing.length < FIXING.tried && !fixing.some(isClean);
      const goesOn = which === 'all' || (which === 'killed' ? isKilled(trial) : isWorthIt);
      if (goesOn) await this.#onPassing(trial, which === 'fixing' ? FIXING.broken : Infinity);
      if (!this.mayStart() || this.#evidence.repeated.size === 0) return;
      trials.push(trial);
    }
  }

  async #findFix(statement: Statement, { trials }: Tried): Promise<void> {
    const failing = this.#evidence.failing.map(({ test }) => test);
    const { mutant } =
      trials.find((each) => isClean(each) && countOf(each, 'fixed') === this.#evidence.repeated.size) ?? {};
    if (mutant === undefined || this.#checked.has(statement) || !failing.every(canBeTraced)) return;
    this.#checked.add(statement);
    const tests = failing.map((test) => this.#local.nameOf(test));
    if (await this.#executor.execute({ type: 'fixes-all', mutant: nameOf(mutant), tests })) this.#fixes.push(mutant);
  }

  /** Whether a statement has had no turn, or has mutants that have not been tried. */
  hasMore(statement: Statement): boolean {
    const tried = this.#evidence.tried.get(statement.index)?.trials.length ?? 0;
    return !this.examined.has(statement) || tried < (this.#mutants.get(statement)?.length ?? 0);
  }

  async examine(round: Turn[]): Promise<void> {
    const known = this.#evidence.tried;
    await inOrder(
      round,
      this,
      async ({ statement, flips, mutants }) => {
        const tried = known.get(statement.index) ?? { flips: new Map(), trials: [] };
        if (flips) await this.#flip(statement, flips, tried);
        await this.#mutate(statement, mutants, tried);
        return { tried, isWhole: this.mayStart() };
      },
      async ({ tried, isWhole }, { statement }) => {
        this.#prune(tried);
        if (this.mayStart()) await this.#findFix(statement, tried);
        known.set(statement.index, tried);
        if (isWhole) this.examined.add(statement);
        const total = this.#plan.statements.length;
        this.#options.onProgress?.({ phase: 'examining', tests: this.examined.size, total });
        return this.#evidence.repeated.size > 0;
      },
    );
  }
}
