// Runs mutants: on the failing tests, and then on the passing ones that reach them.
import type { CountedMutant, CountedSource } from '../analysis/coverage/format.ts';
import { groupBy } from '../analysis/group-by.ts';
import type { Engine, Subject } from '../runners/rerun/engine.ts';
import { totalsOf, type Attempted, type Rerun } from '../runners/rerun/outcome.ts';
import { lineOf } from '../runners/tests/repeat.ts';
import type { Test } from '../runners/tests/results.ts';
import type { Statement, Statements } from '../spectrum/statements.ts';

export interface Mutant extends CountedMutant {
  /** The file as it ran. */
  source: CountedSource;
  within: Statement;
}

/** What a mutant does to a failing test. */
export type Effect = 'fixed' | 'changed' | 'same';

export interface Trial {
  mutant: Mutant;
  /** Of the failing tests that reach it. */
  effects: Map<Test, Effect>;
  /** Of the passing tests that reach it: how many there are, were run, and then failed. */
  reaching: number;
  ran: number;
  broken: number;
}

export const hostOf = ({ host, job }: Test): string | number => host ?? job;

/** The paths in a message differ between copies of the project, and its stack between processes. */
const gistOf = (message = ''): string => message.replace(/\n\s+at .*/g, '');

function effectOf(before: Attempted, after: Attempted): Effect {
  if (after.outcome === 'passed') return 'fixed';
  const [was, is] = [before, after].map(({ test }) => Number(test && lineOf(test)));
  const isSame = gistOf(before.message) === gistOf(after.message) && Object.is(was, is);
  return isSame || after.outcome === 'not-reached' ? 'same' : 'changed';
}

export interface Suite {
  failing: Subject[];
  passing: Test[];
  /** The passing tests that run a statement. */
  reaching(statement: Statement): Test[];
  /** A test that passes has not been fixed if it has only skipped its assertion. */
  reachesAssertion(test: Test, rerun: Rerun): boolean;
}

export class Trials {
  readonly #engine: Engine;
  readonly #suite: Suite;
  readonly #passing: Map<string | number, Test[]>;
  readonly #subjects = new Map<string | number, Promise<Subject>>();
  /** For some tests of one host, those that pass by themselves. */
  readonly #controls = new Map<string, Promise<Set<Test>>>();
  /** For each failing test, the counters that it raises before it fails. */
  readonly #reached = new Map<Test, Map<number, number>>();

  constructor(engine: Engine, suite: Suite) {
    this.#engine = engine;
    this.#suite = suite;
    this.#passing = groupBy(suite.passing, hostOf);
    for (const { tests, baseline } of suite.failing) {
      for (const test of tests) {
        const { setUp, enclosing, early } = baseline.tests.get(test)!.test!;
        this.#reached.set(test, totalsOf([...setUp, ...enclosing, ...early.counts]));
      }
    }
  }

  /** Those that some failing test reaches. */
  async mutantsOf(statements: Statements): Promise<Mutant[]> {
    const { counted } = await this.#engine.tables();
    return counted.flatMap((source) =>
      source.mutants.flatMap((mutant) => {
        const within = statements.around(source.path, source.statements[mutant.statement].span);
        return within && [...this.#reached.values()].some((reached) => reached.has(mutant.counter))
          ? { ...mutant, source, within }
          : [];
      }),
    );
  }

  async onFailing(mutant: Mutant): Promise<Trial> {
    const effects = new Map<Test, Effect>();
    for (const subject of this.#suite.failing) {
      const all = subject.tests.filter((test) => this.#reached.get(test)!.has(mutant.counter));
      // A crash in one test would hide what becomes of the next.
      for (let tests = all; tests.length > 0;) {
        const rerun = await this.#engine.rerun(subject, tests, { mutant });
        const started = tests.filter((test) => rerun.tests.get(test)!.test !== undefined);
        const settled = started.length > 0 ? started : tests;
        for (const test of settled) {
          const effect = effectOf(subject.baseline.tests.get(test)!, rerun.tests.get(test)!);
          effects.set(test, effect === 'fixed' && !this.#suite.reachesAssertion(test, rerun) ? 'changed' : effect);
        }
        tests = tests.filter((test) => !settled.includes(test));
      }
    }
    return { mutant, effects, reaching: this.#suite.reaching(mutant.within).length, ran: 0, broken: 0 };
  }

  /** Whether all these failing tests pass, in fresh processes. */
  async fixesAll(mutant: Mutant, failing: Test[]): Promise<boolean> {
    for (const tests of groupBy(failing, hostOf).values()) {
      const known = this.#suite.failing.find((each) => tests.every((test) => each.tests.includes(test)));
      const subject = known ?? (await this.#engine.subjectOf(tests));
      if (subject.tests.length < tests.length) return false;
      const rerun = await this.#engine.rerun(subject, tests, { mutant }, true);
      if (tests.some((test) => rerun.tests.get(test)!.outcome !== 'passed')) return false;
    }
    return true;
  }

  /** A test may need an earlier one that does not reach the mutant, and so is left out. */
  #passingAlone(subject: Subject, tests: Test[]): Promise<Set<Test>> {
    const key = `${hostOf(tests[0])} ${tests.map((test) => subject.tests.indexOf(test)).join()}`;
    const run = async (): Promise<Set<Test>> => {
      const rerun =
        tests.length === subject.tests.length ? subject.baseline : await this.#engine.rerun(subject, tests, {});
      return new Set(tests.filter((test) => rerun.tests.get(test)!.outcome === 'passed'));
    };
    return this.#controls.get(key) ?? this.#controls.set(key, run()).get(key)!;
  }

  /** Goes on from host to host for as long as `goesOn`, first where most tests reach the mutant. */
  async onPassing(trial: Trial, goesOn: () => boolean): Promise<void> {
    const groups = [...groupBy(this.#suite.reaching(trial.mutant.within), hostOf)].sort(
      ([, a], [, b]) => b.length - a.length,
    );
    for (const [host, group] of groups) {
      if (!goesOn()) return;
      if (!this.#subjects.has(host)) this.#subjects.set(host, this.#engine.subjectOf(this.#passing.get(host)!));
      const subject = await this.#subjects.get(host)!;
      const tests = group.filter((test) => subject.tests.includes(test));
      const rerun = tests.length > 0 ? await this.#engine.rerun(subject, tests, trial) : undefined;
      const failed = tests.filter((test) => rerun!.tests.get(test)!.outcome !== 'passed');
      const steady = failed.length > 0 ? await this.#passingAlone(subject, tests) : undefined;
      trial.broken += failed.filter((test) => steady!.has(test)).length;
      trial.ran += group.length;
    }
  }
}
