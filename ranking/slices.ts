// The statements in the slice of each test.
import type { TracedTests } from '../runners/tests/traced.ts';
import type { Seed } from '../slicer/closure/backward.ts';
import { closuresOf } from '../slicer/closure/sweep.ts';
import type { Finding } from '../slicer/criteria/criterion.ts';
import { findFailure, rootsOf } from '../slicer/criteria/failures.ts';
import { contributionsOf } from '../slicer/explain/lines.ts';
import type { SliceKind } from '../slicer/result.ts';
import { Slicing } from '../slicer/slicing.ts';
import type { Row } from '../spectrum/matrix.ts';
import type { Run } from '../spectrum/mining/run.ts';
import type { Statements } from '../spectrum/statements.ts';
import { linksOf } from '../trace/links.ts';
import type { Recording } from '../trace/recording.ts';
import type { Test } from '../trace/tests/results.ts';
import { timeBeforeCarrying, withCarriersFirst } from './carried.ts';
import { withoutRendering } from './rendered.ts';
import type { LineGraph } from './result.ts';
import { runsOf } from './runs.ts';

export interface FailureSlice {
  recording: Recording;
  /** As it was traced. */
  test: Test;
  /** Missing if no traced code had a part in the failure. */
  finding?: Finding;
  /** For each statement that it holds, when that statement last mattered. */
  held: Map<number, number>;
  /** The same for its relevant slice, if that was asked for. What only carried the wrong value has a time of 0 or less. */
  relevant: Map<number, number>;
}

export interface Slices extends Pick<TracedTests, 'flaky' | 'warnings'> {
  /** By the test of the survey. A failing test whose slice has no statement of a source is missing. */
  rows: Map<Test, Row>;
  failures: Map<Test, FailureSlice>;
  runs: Run[];
}

function statementsIn(
  recording: Recording,
  statements: Statements,
  kind: SliceKind,
  seeds: Seed[],
): Map<number, number> {
  const held = new Map<number, number>();
  for (const { located, stream, last } of contributionsOf(recording, closuresOf(recording, kind, seeds)).sites) {
    const index = statements.around(located.file.path, located.site.span)?.index;
    const time = linksOf(recording.trace).timeOf({ stream, step: last });
    if (index !== undefined) held.set(index, Math.max(time, held.get(index) ?? 0));
  }
  return held;
}

export function slicesOf(
  { recording, tests, flaky, warnings }: TracedTests,
  statements: Statements,
  kind: SliceKind,
  andRelevant: boolean,
): Slices {
  const traced = [...tests.values()].filter(({ stream }) => recording.streamNamed(stream));
  const slices: Slices = { ...noSlices(), runs: runsOf(recording, statements, traced), flaky, warnings };
  for (const [surveyed, test] of tests) {
    const stream = recording.streamNamed(test.stream);
    if (stream === undefined) continue;
    const failed = test.failure !== undefined;
    const finding = failed ? findFailure(recording, test) : undefined;
    const seeds: Seed[] = failed
      ? [finding ?? []].flat()
      : [{ stream, steps: [], roots: test.checks.flatMap((check) => rootsOf(recording, stream, check)) }];
    const held = statementsIn(recording, statements, kind, seeds);
    if (failed) {
      const relevant =
        andRelevant && kind === 'relevant'
          ? held
          : statementsIn(recording, statements, 'relevant', andRelevant ? seeds : []);
      const made = finding && andRelevant ? timeBeforeCarrying(recording, finding) : undefined;
      const times = withoutRendering(withCarriersFirst(relevant, made), recording, statements, finding);
      slices.failures.set(surveyed, { recording, test, finding, held, relevant: times });
    }
    if (held.size > 0 || !failed)
      slices.rows.set(surveyed, { name: test.name, failed, covered: () => [...held.keys()] });
  }
  return slices;
}

/** Of the union of the failures' slices. */
export function graphOf({ failures }: Slices, kind: SliceKind): LineGraph {
  const findings = [...failures.values()].flatMap(({ finding }) => finding ?? []);
  if (findings.length === 0) return { nodes: [], edges: [] };
  const [{ recording }] = failures.values();
  const graph = new Slicing(recording, findings, kind).graph({ maxNodes: Number.MAX_SAFE_INTEGER });
  const indexes = new Map(graph.nodes().map((name, index) => [name, index]));
  const pairs = new Map(
    graph.edges().map(({ v, w }): [string, [number, number]] => [`${v}\n${w}`, [indexes.get(v)!, indexes.get(w)!]]),
  );
  return {
    nodes: graph.nodes().map((name) => ({ file: graph.node(name).file, line: graph.node(name).line })),
    edges: [...pairs.values()],
  };
}

export const noSlices = (): Slices => ({
  rows: new Map(),
  failures: new Map(),
  runs: [],
  flaky: new Set(),
  warnings: [],
});
