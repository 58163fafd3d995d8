// Executes tasks on this machine. A local search and a worker both use it, so they get the same results.
import { mainProcessOf, Trials, type Mutant } from '../../mutation/trials.ts';
import { assertionCheck, flipperOf } from '../../predswitch/flipper.ts';
import { pinsFor } from '../../runners/protocol.ts';
import { Refusal } from '../../runners/queue/messages.ts';
import { Engine, type Forcing } from '../../runners/rerun/engine.ts';
import type { PreparedTests } from '../../runners/rerun/preparation.ts';
import type { RerunOptions } from '../../runners/rerun/options.ts';
import type { Survey } from '../../runners/tests/survey.ts';
import type { Statement, Statements } from '../../spectrum/statements.ts';
import { getOrInsert, groupBy } from '../../support/maps.ts';
import { rootOf, workingDirectory } from '../../support/paths.ts';
import { nameFrom } from '../../support/source-files.ts';
import type { CountedMutant } from '../../trace/counters.ts';
import { isFailing, type Test } from '../../trace/tests/results.ts';
import { nameOfMutant, type Executor, type FailureName, type MutantName, type Task, type TaskResult } from './tasks.ts';

/** Stands for the path of the checkout. */
const ROOT = '<project>';

const keyOf = ({ file, span, digest }: MutantName): string => `${span.join()} ${digest} ${file}`;

/** By file, where the chosen statements start. */
function startsOf({ counted }: Survey, { byCounter }: Statements, chosen: Statement[]): Map<string, number[]> {
  const set = new Set<Statement | undefined>(chosen);
  return new Map(
    counted.map(({ path, statements }) => [
      path,
      statements.flatMap(({ counter, span }) => (set.has(byCounter[counter]) ? span[0] : [])),
    ]),
  );
}

export class LocalExecutor implements Executor {
  readonly engine: Engine;
  readonly #root: string;
  readonly #trials: Trials;
  /** Those that the tests have loaded. A task cannot make it read any other. */
  readonly #files: Set<string>;
  readonly #tests = new Map<string, Test>();
  readonly #names = new Map<Test, string>();
  readonly #mutants = new Map<string, CountedMutant>();
  readonly #prepared = new Map<string, Promise<PreparedTests>>();

  /** Only the `mutable` statements can be mutated. Call `engine.close` at the end. */
  constructor(options: RerunOptions, surveyed: Survey, statements: Statements, mutable: Statement[] | undefined) {
    const cwd = workingDirectory(options);
    this.engine = new Engine(options, surveyed, {
      pins: pinsFor(options),
      mutable: mutable && startsOf(surveyed, statements, mutable),
    });
    this.#root = rootOf(cwd);
    this.#files = new Set(surveyed.counted.map(({ path }) => path));
    this.#trials = new Trials(
      this.engine,
      surveyed.tests.filter(({ verdict }) => verdict === 'passed'),
    );
    const nameOf = ({ job, file, key }: Test): string =>
      `${job} ${file === undefined ? '' : nameFrom(cwd, file)} ${this.#portable(key)}`;
    // One command may run a file twice.
    for (const [name, namesakes] of groupBy(surveyed.tests, nameOf))
      namesakes.forEach((test, i) => this.#names.set(test, `${name} ${i}`));
    for (const [test, name] of this.#names) this.#tests.set(name, test);
  }

  get width(): number {
    return this.engine.lanes.width;
  }

  #portable(text: string): string {
    return text.replaceAll(this.#root, ROOT);
  }

  nameOf(test: Test): string {
    return this.#names.get(test)!;
  }

  nameOfFlip({ file, span, instance, region, test, thread }: Forcing): Omit<Forcing, 'outcome'> {
    return {
      file,
      span,
      instance,
      region,
      test: test && this.#portable(test),
      thread: thread && this.#portable(thread),
    };
  }

  /** One for each process that these failing tests ran in. */
  prepareByProcess(tests: Test[]): Promise<PreparedTests[]> {
    const prepareTests = (group: Test[]): Promise<PreparedTests> => {
      const key = JSON.stringify(group.map((test) => this.nameOf(test)).sort());
      return getOrInsert(this.#prepared, key, () => this.engine.prepareTests(group));
    };
    return Promise.all([...groupBy(tests, mainProcessOf).values()].map(prepareTests));
  }

  /** Those that these failing tests reach. */
  async mutantsOf(failing: Test[], statements: Statements): Promise<Mutant[]> {
    const mutants = await this.#trials.mutantsOf(await this.prepareByProcess(failing), statements);
    for (const mutant of mutants) this.#mutants.set(keyOf(nameOfMutant(mutant.source.path, mutant)), mutant);
    return mutants;
  }

  #testNamed(name: string, fails: boolean): Test {
    const test = this.#tests.get(name);
    if (test === undefined) throw new Refusal('its test command did not run one of the tests');
    if (fails ? isFailing(test) : test.verdict === 'passed') return test;
    throw new Refusal(`"${test.name}" did not ${fails ? 'fail' : 'pass'} there`);
  }

  async #mutantNamed(name: MutantName): Promise<CountedMutant> {
    if (!this.#files.has(name.file)) throw new Refusal('its tests did not load one of the files');
    const key = keyOf(name);
    if (!this.#mutants.has(key)) {
      const [source] = await this.engine.counted([name.file]);
      for (const mutant of source?.mutants ?? []) this.#mutants.set(keyOf(nameOfMutant(name.file, mutant)), mutant);
    }
    if (!this.#mutants.has(key)) throw new Refusal(`no failing test ran that part of ${name.file} there`);
    return this.#mutants.get(key)!;
  }

  #failures(names: FailureName[]): Map<Test, FailureName['assertion']> {
    return new Map(
      names.map(({ test, assertion }) => [
        this.#testNamed(test, true),
        this.#files.has(assertion?.file ?? '') ? assertion : undefined,
      ]),
    );
  }

  async #flip({ failing, test: name, flip: named }: Task & { type: 'flip' }): Promise<TaskResult> {
    if (!this.#files.has(named.file)) return 'innocent';
    const [failures, test] = [this.#failures(failing), this.#testNamed(name, true)];
    const [prepared] = await this.prepareByProcess(
      [...failures.keys()].filter((each) => mainProcessOf(each) === mainProcessOf(test)),
    );
    if (!prepared?.tests.includes(test)) throw new Refusal(`"${test.name}" did not fail again there`);
    const { attempt, confirm } = await flipperOf({
      engine: this.engine,
      prepared,
      test,
      assertion: failures.get(test),
    });
    const [key, thread] = [named.test, named.thread].map((text) => text?.replaceAll(ROOT, () => this.#root));
    const flip: Forcing = { ...named, test: key, thread, outcome: 'flip' };
    const confirmed = (await attempt([flip])).effect === 'passes' ? await confirm([flip]) : undefined;
    return confirmed === 'flaky' ? confirmed : (confirmed?.original ?? 'innocent');
  }

  async #onFailing(mutant: CountedMutant, failing: FailureName[]): Promise<TaskResult> {
    const failures = this.#failures(failing);
    const allPrepared = await this.prepareByProcess([...failures.keys()]);
    const steady = new Set(allPrepared.flatMap(({ tests }) => tests));
    const lost = [...failures.keys()].find((test, i) => failing[i].isRepeated && !steady.has(test));
    if (lost !== undefined) throw new Refusal(`"${lost.name}" did not fail again there`);
    const effects = await this.#trials.onFailing(mutant, allPrepared, async (prepared, test, rerun) =>
      (await assertionCheck({ engine: this.engine, prepared, test, assertion: failures.get(test) }))(rerun),
    );
    return [...failures.keys()].map((test) =>
      this.engine.chance.flaky.has(test) ? 'flaky' : (effects.get(test) ?? 'unreached'),
    );
  }

  async #resultOf(task: Task): Promise<TaskResult> {
    if (task.type === 'flip') return this.#flip(task);
    const mutant = await this.#mutantNamed(task.mutant);
    if (task.type === 'on-failing') return this.#onFailing(mutant, task.failing);
    const tests = task.tests.map((name) => this.#testNamed(name, task.type === 'fixes-all'));
    if (task.type === 'on-passing') return this.#trials.onPassing(mutant, tests);
    for (const group of groupBy(tests, mainProcessOf).values())
      if (!(await this.#trials.fixesAll(mutant, (await this.prepareByProcess(group))[0], group))) return false;
    return true;
  }

  /** Rejects with a Refusal if this checkout has no such test or mutant. */
  async execute<T extends Task>(task: T): Promise<TaskResult<T> | undefined> {
    const { engine } = this;
    try {
      const result = engine.isInterrupted ? undefined : await this.#resultOf(task);
      // Each run is then cut short, and says nothing.
      return engine.isInterrupted ? undefined : (result as TaskResult<T>);
    } catch (error) {
      if (error instanceof Refusal && engine.isInterrupted) return undefined;
      throw error;
    }
  }
}
