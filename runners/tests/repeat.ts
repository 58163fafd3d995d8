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

type CommandOf = typeof aloneCommand;

const leanIfManyFiles: CommandOf = (survey, test) => leanCommand(survey, test, MANY_FILES);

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
  /** For each test that has ended as in the survey, the cheapest command in which it did. */
  readonly #commands: Map<Test, CommandOf>;

  /** `seconds` is for a command that has no limit of its own. */
  constructor(recorder: Recorder, survey: Survey, seconds?: number, commands = new Map<Test, CommandOf>()) {
    this.#recorder = recorder;
    this.#survey = survey;
    this.#seconds = seconds;
    this.#commands = commands;
  }

  /** One that starts each test in the same way, under another recorder. */
  under(recorder: Recorder, seconds: number): Repeater {
    return new Repeater(recorder, this.#survey, seconds, this.#commands);
  }

  get isInterrupted(): boolean {
    return this.#recorder.isStopped;
  }

  /** Runs one command for each group of tests. */
  async #run(groups: Iterable<Test[]>, commandOf: CommandOf): Promise<Repeats> {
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

  #runByProcess(tests: Test[], commandOf: CommandOf): Promise<Repeats> {
    return this.#run(groupBy(tests, (test) => test.mainProcess).values(), commandOf);
  }

  runWhole(tests: Test[]): Promise<Repeats> {
    return this.#run(groupBy(tests, (test) => test.job).values(), wholeCommand);
  }

  /** Runs the tests that `commandOf` is known or still hoped to repeat, and notes those that it does. */
  async #tryAlone(tests: Test[], commandOf: CommandOf): Promise<Repeats> {
    const due = tests.filter((test) => (this.#commands.get(test) ?? commandOf) === commandOf);
    const repeats = await this.#runByProcess(due, commandOf);
    for (const [test, again] of repeats) if (endsSame(test, again)) this.#commands.set(test, commandOf);
    // A fuller command is no help to a test that ends in a new way each time, as a flaky one does.
    const unclear = due.filter((test) => {
      const again = repeats.get(test);
      return !this.#commands.has(test) && again !== undefined && again.failure?.reason !== 'killed';
    });
    for (const [test, again] of await this.#runByProcess(unclear, commandOf))
      if (endsAlike(test, again) && !endsSame(repeats.get(test)!, again)) this.#commands.set(test, commandOf);
    return repeats;
  }

  /** A test that ends otherwise alone may need another file of tests, an earlier test or a build, so each try runs more. */
  async run(tests: Test[]): Promise<Repeats> {
    const alone = [...(await this.#tryAlone(tests, leanIfManyFiles)), ...(await this.#tryAlone(tests, aloneCommand))];
    const whole = await this.runWhole(
      tests.filter((test) => (this.#commands.get(test) ?? wholeCommand) === wholeCommand),
    );
    for (const [test, again] of whole) if (endsAlike(test, again)) this.#commands.set(test, wholeCommand);
    return new Map([...alone, ...whole]);
  }
}
