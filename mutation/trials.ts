// Runs mutants: on the failing tests, and then on the passing ones that reach them.
import type { CodeChange, Engine } from '../runners/rerun/engine.ts';
import type { PreparedTests } from '../runners/rerun/preparation.ts';
import { totalsOf, type Rerun, type TestResult } from '../runners/rerun/outcome.ts';
import { linesOf } from '../runners/tests/endings.ts';
import type { Statement, Statements } from '../spectrum/statements.ts';
import { getOrInsert, groupBy } from '../support/maps.ts';
import type { CountedMutant, CountedSource } from '../trace/counters.ts';
import type { Test } from '../trace/tests/results.ts';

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

export const mainProcessOf = ({ mainProcess, job }: Test): string | number => mainProcess ?? job;

/** The paths in a message differ between copies of the project, and its stack between processes. */
const gistOf = (message = ''): string => message.replace(/\n\s+at .*/g, '');

function effectOf(before: TestResult, after: TestResult): Effect {
  if (after.outcome === 'passed') return 'fixed';
  const [was, is] = [before, after].map(({ test }) => test && linesOf(test)[0]);
  const isSame = gistOf(before.message) === gistOf(after.message) && was === is;
  return isSame || after.outcome === 'not-reached' ? 'same' : 'changed';
}

/** The counters that a failing test raises before it fails. */
function reachedBy({ baseline }: PreparedTests, test: Test): Map<number, number> {
  const { setUp, enclosing, early } = baseline.tests.get(test)!.test!;
  return totalsOf([...setUp, ...enclosing, ...early.counts]);
}

export class Trials {
  readonly #engine: Engine;
  readonly #passing: Map<string | number, Test[]>;
  readonly #prepared = new Map<string | number, Promise<PreparedTests>>();
  /** For some tests of one main process, those that pass by themselves. */
  readonly #controls = new Map<string, Promise<Set<Test>>>();
  readonly #reached = new Map<Test, Map<number, number>>();

  constructor(engine: Engine, passing: Test[]) {
    this.#engine = engine;
    this.#passing = groupBy(passing, mainProcessOf);
  }

  #reaching(prepared: PreparedTests, { counter }: CountedMutant): Test[] {
    return prepared.tests.filter((test) =>
      getOrInsert(this.#reached, test, () => reachedBy(prepared, test)).has(counter),
    );
  }

  /** Those that some failing test reaches. */
  async mutantsOf(failing: PreparedTests[], statements: Statements): Promise<Mutant[]> {
    const { counted } = await this.#engine.tables();
    return counted.flatMap((source) =>
      source.mutants.flatMap((mutant) => {
        const within = statements.around(source.path, source.statements[mutant.statement].span);
        return within && failing.some((prepared) => this.#reaching(prepared, mutant).length > 0)
          ? { ...mutant, source, within }
          : [];
      }),
    );
  }

  /** A test that passes has not been fixed if it has only skipped its assertion, or if it does not pass every time. */
  async onFailing(
    mutant: CountedMutant,
    failing: PreparedTests[],
    reachesAssertion: (prepared: PreparedTests, test: Test, rerun: Rerun) => Promise<boolean>,
  ): Promise<Trial['effects']> {
    const effects = new Map<Test, Effect>();
    for (const prepared of failing) {
      // A crash in one test would hide what becomes of the next.
      for (let tests = this.#reaching(prepared, mutant); tests.length > 0;) {
        const rerun = await this.#engine.rerun(prepared, tests, { mutant });
        const started = tests.filter((test) => rerun.tests.get(test)!.test !== undefined);
        const settled = started.length > 0 ? started : tests;
        for (const test of settled) {
          const effect = effectOf(prepared.baseline.tests.get(test)!, rerun.tests.get(test)!);
          effects.set(
            test,
            effect === 'fixed' && !(await reachesAssertion(prepared, test, rerun)) ? 'changed' : effect,
          );
        }
        const fixed = settled.filter((test) => effects.get(test) === 'fixed');
        const confirmed = await this.#confirm(mutant, prepared, tests, fixed);
        for (const test of fixed) if (!confirmed.includes(test)) effects.set(test, 'changed');
        tests = tests.filter((test) => !settled.includes(test));
      }
    }
    return effects;
  }

  #confirm(mutant: CountedMutant, prepared: PreparedTests, tests: Test[], fixed: Test[]): Promise<Test[]> {
    const run = async (change: CodeChange): Promise<Rerun['tests']> =>
      (await this.#engine.rerun(prepared, tests, change)).tests;
    return this.#engine.chance.confirm(fixed, { changed: () => run({ mutant }), unchanged: () => run({}) });
  }

  /** Whether all these failing tests pass, in a fresh process. */
  async fixesAll(mutant: CountedMutant, prepared: PreparedTests, tests: Test[]): Promise<boolean> {
    if (tests.some((test) => !prepared.tests.includes(test))) return false;
    const rerun = await this.#engine.rerun(prepared, tests, { mutant }, true);
    return tests.every((test) => rerun.tests.get(test)!.outcome === 'passed');
  }

  /** A test may need an earlier one that does not reach the mutant, and so is left out. */
  #passingAlone(prepared: PreparedTests, tests: Test[]): Promise<Set<Test>> {
    const key = `${mainProcessOf(tests[0])} ${tests.map((test) => prepared.tests.indexOf(test)).join()}`;
    const run = async (): Promise<Set<Test>> => {
      const rerun =
        tests.length === prepared.tests.length ? prepared.baseline : await this.#engine.rerun(prepared, tests, {});
      return new Set(tests.filter((test) => rerun.tests.get(test)!.outcome === 'passed'));
    };
    return getOrInsert(this.#controls, key, run);
  }

  /** Gives how many of these passing tests it breaks. */
  async onPassing(mutant: CountedMutant, passing: Test[]): Promise<number> {
    let broken = 0;
    for (const [id, group] of groupBy(passing, mainProcessOf)) {
      const prepared = await getOrInsert(this.#prepared, id, () => this.#engine.prepareTests(this.#passing.get(id)!));
      const tests = group.filter((test) => prepared.tests.includes(test));
      const rerun = tests.length > 0 ? await this.#engine.rerun(prepared, tests, { mutant }) : undefined;
      const failed = tests.filter((test) => rerun!.tests.get(test)!.outcome !== 'passed');
      const steady = failed.length > 0 ? await this.#passingAlone(prepared, tests) : undefined;
      broken += failed.filter((test) => steady!.has(test)).length;
    }
    return broken;
  }
}
