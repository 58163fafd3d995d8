// The failing test that `diff` explains.
import type { Survey } from '../runners/tests/survey.ts';
import type { TracedTests } from '../runners/tests/traced.ts';
import { WhysliceError, type Problem } from '../support/problem.ts';
import { testsNamed } from '../trace/tests/names.ts';
import { canBeTraced, isFailing, type Test } from '../trace/tests/results.ts';

/** If there is none, it gives the warnings that say why. */
export function failingTestIn({ tests, finished, warnings }: Survey, name: string | undefined): Test | Problem[] {
  const failing = (name === undefined ? tests : testsNamed(tests, name)).filter(isFailing).find(canBeTraced);
  // A test that was stopped may well be the one that fails.
  if (failing === undefined && finished.stopped === undefined)
    return [
      ...warnings,
      { code: 'no-failure', message: name === undefined ? 'No test fails' : `"${name}" does not fail` },
    ];
  return failing === undefined || finished.stopped === 'interrupted' ? warnings : failing;
}

export function refuseIfFlaky({ warnings }: TracedTests): void {
  const flaky = warnings.find(({ code }) => code === 'flaky');
  if (flaky !== undefined) throw new WhysliceError({ ...flaky, help: 'Pick another test.' });
}
