// Tells changes to the code under test from changes to the tests.
import path from 'node:path';
import type { RerunOptions } from '../runners/rerun/options.ts';
import { testCodeIn } from '../runners/tests/roles.ts';
import type { Survey } from '../runners/tests/survey.ts';
import { workingDirectory } from '../support/paths.ts';
import { isIn } from '../support/places.ts';
import { isFailing } from '../trace/tests/results.ts';
import type { Hunk } from './hunks.ts';

/** A failing test cannot pass once its file is gone, so the hunk that adds that file is on neither side. */
export function bySide(options: RerunOptions, survey: Survey, hunks: Hunk[]): { sources: Hunk[]; ofTests: Hunk[] } {
  const cwd = workingDirectory(options);
  const isTestCode = testCodeIn(cwd, survey, options.include);
  const inputs = options.inputs && path.resolve(cwd, options.inputs);
  const isOfTests = ({ change: { name } }: Hunk): boolean =>
    isTestCode(name) || name.endsWith('.snap') || Boolean(inputs && isIn(inputs, path.resolve(cwd, name)));
  const failing = new Set(survey.tests.filter(isFailing).map(({ file }) => file));
  const undoable = hunks.filter(({ change: { before, after } }) => before !== undefined || !failing.has(after!.file));
  return { sources: undoable.filter((hunk) => !isOfTests(hunk)), ofTests: undoable.filter(isOfTests) };
}
