// Performs tasks on this machine. A local search and a worker both use it, so they find the same.
import { mainProcessOf, Trials, type Mutant } from '../../mutation/trials.ts';
import { assertionCheck, flipperOf } from '../../predswitch/flipper.ts';
import { pinsFor } from '../../runners/protocol.ts';
import { Refusal } from '../../runners/queue/messages.ts';
import { Engine, type Forcing, type Subject } from '../../runners/rerun/engine.ts';
import type { RerunOptions } from '../../runners/rerun/options.ts';
import type { Survey } from '../../runners/tests/survey.ts';
import type { Statement, Statements } from '../../spectrum/statements.ts';
import { groupBy } from '../../support/maps.ts';
import { rootOf, workingDirectory } from '../../support/paths.ts';
import { nameFrom } from '../../support/source-files.ts';
import type { CountedMutant } from '../../trace/counters.ts';
import { isFailing, type Test } from '../../trace/tests/results.ts';
import {
  nameOfMutant,
  type FailureName,
  type MutantName,
  type Performer,
  type Task,
  type TaskResult,
} from './tasks.ts';

/** Stands for the path of the checkout. */
const ROOT = '<project>';

const keyOf = ({ file, span, digest }: MutantName): string => `${span.join()} ${digest} ${file}`;

export class Lab implements Performer {
  readonly engine: Engine;
  readonly #surveyed: Survey;
  readonly #root: string;
  readonly #trials: Trials;
  /** Those that the tests have loaded. A task cannot make it read any other. */
  readonly #files: Set<string>;
  readonly #tests = new Map<string, Test>();
  readonly #names = new Map<Test, string>();
  readonly #mutants = new Map<string, CountedMutant>();
  readonly #subjects = new Map<string, Promise<Subject>>();

  constructor(options: RerunOptions, surveyed: Survey) {
    const cwd = workingDirectory(options);
    this.engine = new Engine(options, pinsFor(options));
    this.#surveyed = surveyed;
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

  /** Only the statements that are `wanted` can be mutated. */
  start(statements: Statements, wanted: Statement[] | undefined): void {
    const chosen = new Set<Statement | undefined>(wanted);
    const startsOf = (source: Survey['counted'][number]): number[] =>
      source.statements.flatMap(({ counter, span }) => (chosen.has(statements.byCounter[counter]) ? span[0] : []));
    const { counted } = this.#surveyed;
    this.engine.start(this.#surveyed, wanted && new Map(counted.map((source) => [source.path, startsOf(source)])));
  }

  get width(): number {
    return this.engine.lanes.count;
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
  subjectsOf(tests: Test[]): Promise<Subject[]> {
    const subjectOf = (hosted: Test[]): Promise<Subject> => {
      const key = JSON.stringify(hosted.map((test) => this.nameOf(test)).sort());
      return this.#subjects.get(key) ?? this.#subjects.set(key, this.engine.subjectOf(hosted)).get(key)!;
    };
    return Promise.all([...groupBy(tests, mainProcessOf).values()].map(subjectOf));
  }

  /** Those that these failing tests reach. */
  async mutantsOf(failing: Test[], statements: Statements): Promise<Mutant[]> {
    const mutants = await this.#trials.mutantsOf(await this.subjectsOf(failing), statements);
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
    const [subject] = await this.subjectsOf(
      [...failures.keys()].filter((each) => mainProcessOf(each) === mainProcessOf(test)),
    );
    if (!subject?.tests.includes(test)) throw new Refusal(`"${test.name}" did not fail again there`);
    const { attempt, confirm } = await flipperOf({ engine: this.engine, subject, test, assertion: failures.get(test) });
    const [key, thread] = [named.test, named.thread].map((text) => text?.replaceAll(ROOT, () => this.#root));
    const flip: Forcing = { ...named, test: key, thread, outcome: 'flip' };
    const hit = (await attempt([flip])).effect === 'passes' ? await confirm([flip]) : undefined;
    return hit === 'flaky' ? hit : (hit?.original ?? 'innocent');
  }

  async #onFailing(mutant: CountedMutant, failing: FailureName[]): Promise<TaskResult> {
    const failures = this.#failures(failing);
    const subjects = await this.subjectsOf([...failures.keys()]);
    const steady = new Set(subjects.flatMap(({ tests }) => tests));
    const lost = [...failures.keys()].find((test, i) => failing[i].isRepeated && !steady.has(test));
    if (lost !== undefined) throw new Refusal(`"${lost.name}" did not fail again there`);
    const effects = await this.#trials.onFailing(mutant, subjects, async (subject, test, rerun) =>
      (await assertionCheck({ engine: this.engine, subject, test, assertion: failures.get(test) }))(rerun),
    );
    return [...failures.keys()].map((test) =>
      this.engine.chance.flaky.has(test) ? 'flaky' : (effects.get(test) ?? 'unreached'),
    );
  }

  async #find(task: Task): Promise<TaskResult> {
    if (task.type === 'flip') return this.#flip(task);
    const mutant = await this.#mutantNamed(task.mutant);
    if (task.type === 'on-failing') return this.#onFailing(mutant, task.failing);
    const tests = task.tests.map((name) => this.#testNamed(name, task.type === 'fixes-all'));
    if (task.type === 'on-passing') return this.#trials.onPassing(mutant, tests);
    for (const hosted of groupBy(tests, mainProcessOf).values())
      if (!(await this.#trials.fixesAll(mutant, (await this.subjectsOf(hosted))[0], hosted))) return false;
    return true;
  }

  /** Rejects with a Refusal if this checkout has no such test or mutant. */
  async perform<T extends Task>(task: T): Promise<TaskResult<T> | undefined> {
    const { engine } = this;
    try {
      const finding = engine.isInterrupted ? undefined : await this.#find(task);
      // Each run is then cut short, and says nothing.
      return engine.isInterrupted ? undefined : (finding as TaskResult<T>);
    } catch (error) {
      if (error instanceof Refusal && engine.isInterrupted) return undefined;
      throw error;
    }
  }
}
