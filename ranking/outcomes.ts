// What to tell the user when there is little or nothing to rank by.
import { stripVTControlCharacters } from 'node:util';
import type { Survey } from '../runners/tests/survey.ts';
import type { Problem } from '../support/problem.ts';
import { plural } from '../support/wording.ts';
import type { LocateData } from './result.ts';

const ALL_FAILING: Problem = {
  code: 'all-failing',
  message: 'Every test fails',
  help: 'With no passing test to compare with, coverage says little. Slices and stacks still do.',
};

const FLAKY: Problem = {
  code: 'not-repeated',
  message: 'No failure repeats itself in a copy of the project, so the ranking uses no flips or mutants',
  help: 'The tests may be flaky, or may need to write outside the project and the temporary folder.',
};

function lastWords({ finished }: Survey): string {
  const lines = stripVTControlCharacters(finished.tail).split(/[\r\n]+/);
  const telling =
    lines.find((line) => /no test|no spec|not find|error/i.test(line)) ?? lines.findLast((line) => line.trim());
  return telling === undefined ? '' : ` It said: ${telling.trim().slice(0, 200)}`;
}

export function outcomeOf(
  suspects: number,
  failures: number,
  tests: number,
  wasInterrupted: boolean,
): LocateData['outcome'] {
  if (suspects > 0) return 'ranked';
  if (failures > 0) return 'no-suspect';
  if (wasInterrupted) return 'interrupted';
  return tests > 0 ? 'no-failure' : 'no-tests';
}

export function problemsOf({ outcome, tests, reruns }: LocateData, survey: Survey, ranAnySource: boolean): Problem[] {
  const { exitCode, stopped } = survey.finished;
  switch (outcome) {
    // The survey's own warning says it all.
    case 'interrupted':
      return [];
    case 'no-tests': {
      const skipped = tests.skipped > 0 ? `; ${plural(tests.skipped, 'test')} skipped` : '';
      return [
        {
          code: outcome,
          message: `No test ran${skipped}`,
          help: `Check that the command finds its tests.${lastWords(survey)}`,
        },
      ];
    }
    case 'no-failure': {
      if (tests.failed > 0)
        return [
          { code: outcome, message: 'No test of that name fails', help: 'Leave out `{ test }` to see those that do.' },
        ];
      if (stopped === 'timed-out')
        return [{ code: outcome, message: `${plural(tests.passed, 'test')} had passed by then, and none had failed` }];
      const message = `No test fails: ${survey.isWhole ? 'the command succeeded' : `${plural(tests.passed, 'test')} passed`}`;
      const help = exitCode
        ? `The command exited with code ${exitCode}, so something other than a test failed.${lastWords(survey)}`
        : "Write a test that shows the bug, or slice from a wrong value with `slice({ at: 'FILE:LINE' })`.";
      return [{ code: outcome, message, help }];
    }
    case 'no-suspect': {
      const message = ranAnySource
        ? 'These techniques found no suspect'
        : 'The failing tests ran no source that whyslice counts';
      const isUntouched = survey.warnings.some(({ code }) => code === 'not-attached');
      const why = isUntouched ? 'What runs untouched is not counted.' : 'Files in node_modules need `{ include }`.';
      const help = ranAnySource ? 'Leave out `{ technique }` for the default ones.' : why;
      return [{ code: outcome, message, help }];
    }
    case 'ranked': {
      const isAll = tests.passed === 0 && !survey.isWhole && stopped === undefined;
      return [...(isAll ? [ALL_FAILING] : []), ...(reruns?.ending === 'flaky' ? [FLAKY] : [])];
    }
  }
}

export function problemsOfImport({ outcome, tests }: LocateData): Problem[] {
  switch (outcome) {
    case 'ranked':
      return tests.passed === 0
        ? [{ ...ALL_FAILING, help: 'With no passing test to compare with, coverage says little.' }]
        : [];
    case 'no-suspect':
      return [
        {
          code: outcome,
          message: 'Nothing sets the failing tests apart',
          help: 'Check that the coverage is of the code under test. Files named like tests need `{ include }`.',
        },
      ];
    default: {
      const message =
        tests.failed > 0 ? 'No test of that name fails' : `No test fails: ${plural(tests.passed, 'test')} passed`;
      return [{ code: outcome, message, help: 'Ranking needs the coverage of a test that fails.' }];
    }
  }
}
