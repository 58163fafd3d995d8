// Runs some tests of a survey again.
import { groupBy } from '../../support/maps.ts';
import { identityOf, Results, type Test } from '../../trace/tests/results.ts';
import type { Recorder } from '../record.ts';
import { aloneCommand, leanCommand, ordersFor, wholeCommand } from './commands.ts';
import { endsAlike, endsSame } from './endings.ts';
import { testsOf } from './suite.ts';
import type { Survey } from './survey.ts';

/** By the test of the survey, how it went in a later run; nothing if it did not start. */
export type Repeats = Map<Test, Test | undefined>;

/** Instrumented code is slower. */
const PATIENCE = 10;
/** With more files of tests than this in one process, it is worth a try to load only those that are needed. */
const MANY_FILES = 50;

const positionOf = ({ lineage = [], file }: Test): string =>
  JSON.stringify([file, lineage.map(({ position }) => position)]);

/** Finds each test among those of another run: by its titles, or else, as titles may be random, by its position. */
export function counterpartsOf(survey: Survey, tests: Test[], ran: Test[]): Repeats {
  const nameOf = (test: Test): string => `${test.file} ${identityOf(test)}`;
  const [byName, names] = [groupBy(ran, nameOf), new Set(survey.tests.map(nameOf))];
  const byPosition = groupBy(
    ran.filter((test) => test.key !== '' && !names.has(nameOf(test))),
    positionOf,
  );
  return new Map(
    tests.map((test) => {
      const found = byName.get(nameOf(test)) ?? byPosition.get(positionOf(test)) ?? [];
      // One command may run a file twice.
      return [test, found.find((each) => endsAlike(test, each)) ?? found.at(0)];
    }),
  );
}

export class Repeater {
  readonly #recorder: Recorder;
  readonly #survey: Survey;
  readonly #seconds: number | undefined;
  /** For each test that has ended as in the survey: whether it did so with the other tests skipped. */
  readonly #isAlone: Map<Test, boolean>;
  readonly #needOtherFiles = new Set<Test>();

  /** `seconds` is for a command that has no limit of its own. */
  constructor(recorder: Recorder, survey: Survey, seconds?: number, isAlone = new Map<Test, boolean>()) {
    this.#recorder = recorder;
    this.#survey = survey;
    this.#seconds = seconds;
    this.#isAlone = isAlone;
  }

  /** One that starts each test in the same way, under another recorder. */
  under(recorder: Recorder, seconds: number): Repeater {
    return new Repeater(recorder, this.#survey, seconds, this.#isAlone);
  }

  get isInterrupted(): boolean {
    return this.#recorder.isStopped;
  }

  /** Runs one command for each group of tests. */
  async #run(groups: Iterable<Test[]>, commandOf: typeof aloneCommand): Promise<Repeats> {
    const [recorder, survey] = [this.#recorder, this.#survey];
    const repeats: Repeats = new Map();
    for (const tests of groups) {
      const command = commandOf(survey, tests[0]);
      if (command === undefined || this.isInterrupted) continue;
      const { seconds } = command.job;
      const number = await recorder.run({
        ...command.job,
        output: 'ignore',
        seconds: seconds === undefined ? this.#seconds : seconds * PATIENCE,
        orders: ordersFor(survey, command, tests),
      });
      const part = survey.parts[tests[0].job];
      const ran = testsOf(part, new Results(recorder.notes()), number, recorder.finished[number]).tests;
      for (const [test, again] of counterpartsOf(survey, tests, ran)) {
        if (again !== undefined) again.name = test.name;
        repeats.set(test, again);
      }
    }
    return repeats;
  }

  async #runAlone(tests: Test[]): Promise<Repeats> {
    const byProcess = (some: Test[]): Iterable<Test[]> => groupBy(some, (test) => test.mainProcess).values();
    const untried = tests.filter((test) => !this.#needOtherFiles.has(test));
    const lean = await this.#run(byProcess(untried), (survey, test) => leanCommand(survey, test, MANY_FILES));
    const rest = tests.filter((test) => !endsSame(test, lean.get(test)));
    for (const test of rest) this.#needOtherFiles.add(test);
    return new Map([...lean, ...(await this.#run(byProcess(rest), aloneCommand))]);
  }

  runWhole(tests: Test[]): Promise<Repeats> {
    return this.#run(groupBy(tests, (test) => test.job).values(), wholeCommand);
  }

  /** A test that ends otherwise alone may need a build or an earlier test, and gets the whole command. */
  async run(tests: Test[]): Promise<Repeats> {
    const untried = tests.filter((test) => !this.#isAlone.has(test));
    const repeats = await this.#runAlone(tests.filter((test) => this.#isAlone.get(test) !== false));
    // The whole command is no help to a test that ends in a new way each time, as a flaky one does.
    const unclear = untried.filter((test) => {
      const again = repeats.get(test);
      return again !== undefined && again.failure?.reason !== 'killed' && !endsSame(test, again);
    });
    for (const [test, again] of await this.#runAlone(unclear))
      if (endsAlike(test, again) && !endsSame(repeats.get(test)!, again)) this.#isAlone.set(test, true);
    for (const test of untried) if (endsSame(test, repeats.get(test))) this.#isAlone.set(test, true);

    for (const [test, again] of await this.runWhole(tests.filter((test) => this.#isAlone.get(test) !== true))) {
      repeats.set(test, again);
      if (endsAlike(test, again)) this.#isAlone.set(test, false);
    }
    return repeats;
  }
}
