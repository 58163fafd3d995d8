// Rules out chance, before a change is said to make a failing test pass.
import type { Test } from '../../trace/tests/results.ts';
import { endsAlike } from '../tests/endings.ts';
import type { TestResult } from './outcome.ts';

/** That a change has some effect on tests, with the ways to run them with and without it. */
export interface Claim {
  changed(): Promise<Map<Test, TestResult>>;
  unchanged(): Promise<Map<Test, TestResult>>;
  /** Whether a changed run bears the claim out. The default is that the test passes. */
  holds?(result: TestResult): boolean;
}

/** A claim stands once a test that does not depend on the change would bear it out at most this often. */
const MOST_CHANCE = 1 / 500;
/** While a failure has been seen less often than this, an unchanged run tells about as much as a changed one. */
const FEW_FAILURES = 7;
/** How many unchanged runs follow a claim that did not hold again. */
const CONTROLS = 8;

export class Chance {
  /** The tests that have ended otherwise with nothing changed, with that run. */
  readonly flaky = new Map<Test, TestResult>();
  /** How many runs, changed or not, have had each test's failure. */
  readonly #failures = new Map<Test, number>();
  /** How many claims about each test have not held again. */
  readonly #flukes = new Map<Test, number>();

  noteFailure(test: Test): void {
    this.#failures.set(test, (this.#failures.get(test) ?? 0) + 1);
  }

  /** Takes the result of an unchanged run. One that was cut short says nothing. */
  noteControl(test: Test, result: TestResult): void {
    const { outcome, test: again } = result;
    const failsOtherwise = outcome === 'failed' && test.failure !== undefined && !endsAlike(test, again);
    if (outcome === 'passed' || failsOtherwise) this.flaky.set(test, result);
  }

  /** The chance of so many passes in a row if the change has no effect, by Laplace's rule of succession. */
  #chanceOf(test: Test, passes: number): number {
    const [failures, flukes] = [this.#failures.get(test) ?? 0, this.#flukes.get(test) ?? 0];
    let chance = 1;
    for (let i = 1; i <= passes; i++) chance *= (flukes + i) / (flukes + failures + i + 1);
    return chance;
  }

  async #control(tests: Test[], { unchanged }: Claim): Promise<void> {
    const results = await unchanged();
    for (const test of tests) this.noteControl(test, results.get(test)!);
  }

  /** For tests that have borne a claim out once and then not: they may be flaky. */
  async suspect(tests: Test[], claim: Claim): Promise<void> {
    for (const test of tests) this.#flukes.set(test, (this.#flukes.get(test) ?? 0) + 1);
    for (let i = 0; i < CONTROLS && tests.some((test) => !this.flaky.has(test)); i++) await this.#control(tests, claim);
  }

  /**
   * Repeats a change until chance is ruled out, and gives the tests that it has held for each time. The run that gave
   * rise to the claim does not count, as it was picked from many; `passes` is how many have followed it already.
   */
  async confirm(tests: Test[], claim: Claim, passes = 0): Promise<Test[]> {
    const { changed, holds = ({ outcome }) => outcome === 'passed' } = claim;
    let left = tests;
    const isOpen = (test: Test): boolean => !this.flaky.has(test) && this.#chanceOf(test, passes) > MOST_CHANCE;
    for (; left.some(isOpen); passes++) {
      const needsControl = left.some((test) => (this.#failures.get(test) ?? 0) < FEW_FAILURES);
      const [results] = await Promise.all([changed(), needsControl && this.#control(left, claim)]);
      const lost = left.filter((test) => !holds(results.get(test)!));
      await this.suspect(
        lost.filter((test) => results.get(test)!.outcome !== 'timed-out'),
        claim,
      );
      left = left.filter((test) => !lost.includes(test));
    }
    return left.filter((test) => !this.flaky.has(test));
  }
}
