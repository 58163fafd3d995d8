// The statements in the slice of each test.
import type { Origin } from '../analysis/trace/format.ts';
import type { Test } from '../runners/tests/results.ts';
import { Census } from '../slicer/census.ts';
import { Closure, type SliceKind } from '../slicer/closure.ts';
import { findFailure, rootsOf } from '../slicer/failures.ts';
import { contributionsOf } from '../slicer/lines.ts';
import type { TracedTests } from '../slicer/traced-tests.ts';
import type { Row } from '../spectrum/matrix.ts';
import type { Statements } from '../spectrum/statements.ts';

export interface Slices extends Pick<TracedTests, 'flaky' | 'warnings'> {
  /** By the test of the survey. A failing test whose slice has no statement of a source is missing. */
  rows: Map<Test, Row>;
}

export function slicesOf(
  { trace, tests, flaky, warnings }: TracedTests,
  statements: Statements,
  kind: SliceKind,
): Slices {
  const census = new Census(trace, [...tests.values()]);
  const rows = new Map<Test, Row>();
  for (const [surveyed, test] of tests) {
    const stream = census.streamNamed(test.stream);
    if (stream === undefined) continue;
    const failed = test.failure !== undefined;
    const roots: Origin[] = failed
      ? (findFailure(census, test)?.roots ?? [])
      : test.checks.flatMap((check) => rootsOf(census, stream, check));
    const { sites } = contributionsOf(census, [new Closure(trace, stream, kind, roots)]);
    const held = new Set(
      sites.flatMap(({ located }) => statements.around(located.file.path, located.site.span)?.index ?? []),
    );
    if (held.size > 0 || !failed) rows.set(surveyed, { name: test.name, failed, covered: () => [...held] });
  }
  return { rows, flaky, warnings };
}
