// The statements in the slice of each test.
import type { StepId } from '../analysis/trace/format.ts';
import type { Test } from '../runners/tests/results.ts';
import { Census } from '../slicer/census.ts';
import type { Seed, SliceKind } from '../slicer/closure.ts';
import { closuresOf } from '../slicer/closures.ts';
import type { Finding } from '../slicer/criterion.ts';
import { findFailure, rootsOf } from '../slicer/failures.ts';
import { contributionsOf } from '../slicer/lines.ts';
import { prepareRelevant } from '../slicer/potential/prepare.ts';
import { Slicing } from '../slicer/slicing.ts';
import type { TracedTests } from '../slicer/traced-tests.ts';
import type { Row } from '../spectrum/matrix.ts';
import type { Statements } from '../spectrum/statements.ts';
import type { LineGraph } from './result.ts';

export interface FailureSlice {
  census: Census;
  /** As it was traced. */
  test: Test;
  /** Missing if no traced code had a part in the failure. */
  finding?: Finding;
  /** For each statement that it holds, the last step of that statement that mattered. */
  held: Map<number, StepId>;
  /** The same for its relevant slice, if that was asked for. */
  relevant: Map<number, StepId>;
}

export interface Slices extends Pick<TracedTests, 'flaky' | 'warnings'> {
  /** By the test of the survey. A failing test whose slice has no statement of a source is missing. */
  rows: Map<Test, Row>;
  failures: Map<Test, FailureSlice>;
}

export function statementsIn(
  census: Census,
  statements: Statements,
  kind: SliceKind,
  seeds: Seed[],
): Map<number, StepId> {
  const held = new Map<number, StepId>();
  for (const { located, last } of contributionsOf(census, closuresOf(census, kind, seeds)).sites) {
    const index = statements.around(located.file.path, located.site.span)?.index;
    if (index !== undefined) held.set(index, Math.max(last, held.get(index) ?? 0));
  }
  return held;
}

export async function slicesOf(
  { trace, tests, flaky, warnings }: TracedTests,
  statements: Statements,
  kind: SliceKind,
  andRelevant: boolean,
): Promise<Slices> {
  const census = new Census(trace, [...tests.values()]);
  if (kind === 'relevant' || andRelevant) await prepareRelevant(census);
  const slices: Slices = { rows: new Map(), failures: new Map(), flaky, warnings };
  for (const [surveyed, test] of tests) {
    const stream = census.streamNamed(test.stream);
    if (stream === undefined) continue;
    const failed = test.failure !== undefined;
    const finding = failed ? findFailure(census, test) : undefined;
    const seeds: Seed[] = failed
      ? [finding ?? []].flat()
      : [{ stream, steps: [], roots: test.checks.flatMap((check) => rootsOf(census, stream, check)) }];
    const held = statementsIn(census, statements, kind, seeds);
    if (failed) {
      const relevant =
        andRelevant && kind === 'relevant'
          ? held
          : statementsIn(census, statements, 'relevant', andRelevant ? seeds : []);
      slices.failures.set(surveyed, { census, test, finding, held, relevant });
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
  const [{ census }] = failures.values();
  const graph = new Slicing(census, findings, kind).graph({ maxNodes: Number.MAX_SAFE_INTEGER });
  const indexes = new Map(graph.nodes().map((name, index) => [name, index]));
  const pairs = new Map(
    graph.edges().map(({ v, w }): [string, [number, number]] => [`${v}\n${w}`, [indexes.get(v)!, indexes.get(w)!]]),
  );
  return {
    nodes: graph.nodes().map((name) => ({ file: graph.node(name).file, line: graph.node(name).line })),
    edges: [...pairs.values()],
  };
}

export const noSlices = (): Slices => ({ rows: new Map(), failures: new Map(), flaky: new Set(), warnings: [] });
