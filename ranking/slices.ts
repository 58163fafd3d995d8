// The statements in the slice of each test.
import type { Test } from '../runners/tests/results.ts';
import { Census } from '../slicer/census.ts';
import type { Seed, SliceKind } from '../slicer/closure.ts';
import { closuresOf, prepareRelevant } from '../slicer/closures.ts';
import { findFailure, rootsOf } from '../slicer/failures.ts';
import { contributionsOf } from '../slicer/lines.ts';
import type { TracedTests } from '../slicer/traced-tests.ts';
import type { Row } from '../spectrum/matrix.ts';
import type { Statements } from '../spectrum/statements.ts';

export interface Slices extends Pick<TracedTests, 'flaky' | 'warnings'> {
  /** By the test of the survey. A failing test whose slice has no statement of a source is missing. */
  rows: Map<Test, Row>;
}

export async function slicesOf(
  { trace, tests, flaky, warnings }: TracedTests,
  statements: Statements,
  kind: SliceKind,
): Promise<Slices> {
  const census = new Census(trace, [...tests.values()]);
  if (kind === 'relevant') await prepareRelevant(census);
  const rows = new Map<Test, Row>();
  for (const [surveyed, test] of tests) {
    const stream = census.streamNamed(test.stream);
    if (stream === undefined) continue;
    const failed = test.failure !== undefined;
    const seeds: Seed[] = failed
      ? [findFailure(census, test) ?? []].flat()
      : [{ stream, steps: [], roots: test.checks.flatMap((check) => rootsOf(census, stream, check)) }];
    const { sites } = contributionsOf(census, closuresOf(census, kind, seeds));
    const held = new Set(
      sites.flatMap(({ located }) => statements.around(located.file.path, located.site.span)?.index ?? []),
    );
    if (held.size > 0 || !failed) rows.set(surveyed, { name: test.name, failed, covered: () => [...held] });
  }
  return { rows, flaky, warnings };
}
