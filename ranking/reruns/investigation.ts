// Decides which flips and mutants to try, statement by statement, the most suspect first. Where they run is up to a
// performer.
import { thatCanBeMade } from '../../mutation/fixes.ts';
import { sample } from '../../mutation/sample.ts';
import { countOf, isClean, isKilled } from '../../mutation/scores.ts';
import { mainProcessOf, type Mutant, type Trial } from '../../mutation/trials.ts';
import { forcingOf } from '../../predswitch/forces.ts';
import { inOrder } from '../../runners/rerun/budget.ts';
import type { Divergence } from '../../runners/tests/divergence.ts';
import type { Statement } from '../../spectrum/statements.ts';
import { groupBy } from '../../support/maps.ts';
import { workingDirectory } from '../../support/paths.ts';
import { canBeTraced, type Test } from '../../trace/tests/results.ts';
import type { Evidence, Tried } from '../evidence.ts';
import type { LocalisationOptions } from '../options.ts';
import { firstCritical, flippableOf, instancesIn, type Flippable } from './flips.ts';
import type { Lab } from './lab.ts';
import type { Plan } from './plan.ts';
import { nameOfMutant, type FailureName, type MutantName, type Performer } from './tasks.ts';

const MUTANTS = 12;
/** In a search for fixes: how many of one statement are taken to the passing tests, and how many of those may break. */
const FIXING = { tried: 3, broken: 3 };

const nameOf = (mutant: Mutant): MutantName => nameOfMutant(mutant.source.path, mutant);

export class Investigation {
  readonly diverged = new Map<Test, Divergence>();
  readonly #fixes: Mutant[] = [];
  readonly #lab: Lab;
  readonly #performer: Performer;
  readonly #evidence: Evidence;
  readonly #plan: Plan;
  readonly #options: LocalisationOptions;
  readonly #flippable: Flippable[] = [];
  #failing: FailureName[] = [];
  #mutants = new Map<Statement, Mutant[]>();
  /** By the index of a statement, the passing tests that run it. */
  readonly #reaching = new Map<number, Test[]>();

  constructor(lab: Lab, performer: Performer, evidence: Evidence, plan: Plan, options: LocalisationOptions) {
    [this.#lab, this.#performer, this.#evidence, this.#plan, this.#options] = [lab, performer, evidence, plan, options];
  }

  /** With a flaky test among the failing ones, no mutant can be said to make all pass. */
  get fixes(): Mutant[] {
    return [...this.diverged.values()].every(({ cause }) => cause === 'varying-message') ? this.#fixes : [];
  }

  /** These two make it a pace for `inOrder`. */
  get width(): number {
    return this.#performer.width;
  }

  mayStart(): boolean {
    return !this.#lab.engine.isInterrupted;
  }

  async prepare(isTestCode: (file: string) => boolean): Promise<void> {
    const { statements, repeated, rows } = this.#evidence;
    const tests = this.#plan.failing.map(({ test }) => test);
    const steady = new Set<Test>();
    for (const subject of await this.#lab.subjectsOf(tests)) {
      const { trusted, diverged } = await this.#lab.engine.check(subject, subject.baseline, 'repeated');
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
      test: this.#lab.nameOf(test),
      isRepeated: steady.has(test),
      assertion: assertions.get(test),
    }));
    if (this.#plan.mutants === undefined) return;

    for (const { index } of this.#plan.statements) this.#reaching.set(index, []);
    for (const { test, covered } of rows.filter(({ failed }) => !failed))
      for (const index of covered()) this.#reaching.get(index)?.push(test);
    const mutants = thatCanBeMade(workingDirectory(this.#options), await this.#lab.mutantsOf(tests, statements));
    this.#mutants = groupBy(mutants, ({ within }) => within);
  }

  /** Takes back all that re-runs have shown about a test that turns out to be flaky. */
  #withdraw(test: Test): void {
    const { engine } = this.#lab;
    // A worker on the queue does not say how the test ended.
    const again = engine.chance.flaky.get(test)?.test ?? { ...test, verdict: 'passed', failure: undefined };
    this.diverged.set(test, engine.flakinessOf(test, again));
    this.#evidence.repeated.delete(test);
    for (const tried of this.#evidence.tried.values()) this.#prune(tried);
  }

  #prune({ flips, trials }: Tried): void {
    for (const findings of [flips, ...trials.map(({ effects }) => effects)])
      for (const test of findings.keys()) if (!this.#evidence.repeated.has(test)) findings.delete(test);
  }

  async flip(statement: Statement, which: 'ends' | 'others', { flips }: Tried): Promise<void> {
    for (const each of this.#flippable) {
      const isOpen = this.#evidence.repeated.has(each.test) && flips.get(each.test) === undefined;
      if (!isOpen || !each.instances.has(statement.index)) continue;
      const critical = await firstCritical(instancesIn(each, statement, which), this, (instance) =>
        this.#performer.perform({
          ...{ type: 'flip', failing: this.#failing, test: this.#lab.nameOf(each.test) },
          flip: this.#lab.nameOfFlip(forcingOf(instance, 'flip')),
        } as const),
      );
      if (critical === 'flaky') this.#withdraw(each.test);
      else if (this.mayStart()) flips.set(each.test, critical);
    }
  }

  async #onFailing(mutant: Mutant): Promise<Trial> {
    const found = await this.#performer.perform({ type: 'on-failing', mutant: nameOf(mutant), failing: this.#failing });
    const effects: Trial['effects'] = new Map();
    found?.forEach((effect, i) => {
      const { test } = this.#plan.failing[i];
      if (effect === 'flaky') this.#withdraw(test);
      else if (effect !== 'unreached' && this.#evidence.repeated.has(test)) effects.set(test, effect);
    });
    return { mutant, effects, reaching: this.#reaching.get(mutant.within.index)!.length, ran: 0, broken: 0 };
  }

  /** Goes from host to host, first where most tests reach the mutant. */
  async #onPassing(trial: Trial, mostBroken: number): Promise<void> {
    const groups = [...groupBy(this.#reaching.get(trial.mutant.within.index)!, mainProcessOf).values()];
    for (const group of groups.sort((a, b) => b.length - a.length)) {
      if (!this.mayStart() || trial.broken >= mostBroken) return;
      const tests = group.map((test) => this.#lab.nameOf(test));
      trial.broken += (await this.#performer.perform({ type: 'on-passing', mutant: nameOf(trial.mutant), tests })) ?? 0;
      trial.ran += group.length;
    }
  }

  async mutate(statement: Statement, { trials }: Tried): Promise<void> {
    const { mutants: most = MUTANTS, seed = 1 } = this.#options;
    const { mutants: wanted } = this.#plan;
    for (const mutant of sample(this.#mutants.get(statement) ?? [], most, seed)) {
      const trial = await this.#onFailing(mutant);
      const fixing = trials.filter((each) => countOf(each, 'fixed') >= countOf(trial, 'fixed'));
      const isWorthIt = countOf(trial, 'fixed') > 0 && fixing.length < FIXING.tried && !fixing.some(isClean);
      const goesOn = wanted === 'all' || (wanted === 'killed' ? isKilled(trial) : isWorthIt);
      if (goesOn) await this.#onPassing(trial, wanted === 'fixing' ? FIXING.broken : Infinity);
      if (!this.mayStart() || this.#evidence.repeated.size === 0) return;
      trials.push(trial);
    }
  }

  /** Of one statement, one is enough. */
  async #findFix({ trials }: Tried): Promise<void> {
    const failing = this.#evidence.failing.map(({ test }) => test);
    const { mutant } =
      trials.find((each) => isClean(each) && countOf(each, 'fixed') === this.#evidence.repeated.size) ?? {};
    if (mutant === undefined || !failing.every(canBeTraced)) return;
    const tests = failing.map((test) => this.#lab.nameOf(test));
    if (await this.#performer.perform({ type: 'fixes-all', mutant: nameOf(mutant), tests })) this.#fixes.push(mutant);
  }

  /** Gives how many statements it has got through. */
  async examine(use: (statement: Statement, tried: Tried) => Promise<void>): Promise<number> {
    const { statements, isClear } = this.#plan;
    const known = this.#evidence.tried;
    let done = 0;
    await inOrder(
      statements,
      this,
      async (statement) => {
        const tried = known.get(statement.index) ?? { flips: new Map(), trials: [] };
        await use(statement, tried);
        return { tried, isWhole: this.mayStart() };
      },
      async ({ tried, isWhole }, { index }) => {
        this.#prune(tried);
        if (!known.has(index) && this.mayStart()) await this.#findFix(tried);
        known.set(index, tried);
        if (isWhole) done++;
        this.#options.onProgress?.({ phase: 'examining', tests: done, total: statements.length });
        return this.#evidence.repeated.size > 0 && isClear?.(statements.slice(done)) !== true;
      },
    );
    return done;
  }
}
