// One slice of one trace. Each view of it is worked out when it is asked for.
import type { Census } from './census.ts';
import { Closure, type SliceKind } from './closure.ts';
import type { Finding } from './criterion.ts';
import { buildGraph, type GraphOptions, type SliceGraph } from './graph.ts';
import { contributionsOf, countExecutedLines, explainLine, groupByLine, type Contribution } from './lines.ts';
import { preview } from './preview.ts';
import type { ExplainedLine, SliceCriterion, SliceData } from './result.ts';

const VALUE_WIDTH = 200;

function valueOf({ error, values, stream }: Finding, room: number): string | null {
  if (error !== undefined) return error;
  return values.every((value) => value !== undefined)
    ? values.map((value) => preview(stream.values, value, room)).join(', ')
    : null;
}

function criterionOf(census: Census, finding: Finding): SliceCriterion {
  const { file, line, expression, occurrence, occurrences, stream, error } = finding;
  return {
    ...{ file: file.path, line, expression, occurrence, occurrences, value: valueOf(finding, VALUE_WIDTH) },
    ...(error !== undefined && { uncaught: true }),
    ...(census.streams.length > 1 && { process: census.streams.indexOf(stream) + 1 }),
  };
}

function answerOf(finding: Finding): string {
  const value = valueOf(finding, 40);
  if (finding.error !== undefined) return `throws ${value}`;
  return value === null ? finding.expression : `${finding.expression} = ${value}`;
}

export class Slicing {
  readonly data: SliceData;
  readonly #census: Census;
  readonly #findings: Finding[];
  readonly #closures: Closure[];
  readonly #sites: Contribution[];

  constructor(census: Census, findings: Finding[], kind: SliceKind) {
    this.#census = census;
    this.#findings = findings;
    this.#closures = [...new Set(findings.map(({ stream }) => stream))].map((stream) => {
      const roots = findings.flatMap((finding) => (finding.stream === stream ? finding.roots : []));
      return new Closure(census.trace, stream, kind, roots);
    });
    const { sites, approximate } = contributionsOf(census, this.#closures);
    this.#sites = sites;
    const lines = groupByLine(sites, findings).map(([file, line]) => ({ file: file.path, line }));
    const criteria = findings.map((finding) => criterionOf(census, finding));
    this.data = {
      version: 1,
      kind,
      criteria,
      lines,
      approximate,
      executedLines: Math.max(countExecutedLines(census), lines.length),
    };
  }

  explain(): ExplainedLine[] {
    return groupByLine(this.#sites, this.#findings).map(([file, line, sites]) => {
      const asked = this.#findings.filter((finding) => finding.file === file && finding.line === line);
      return explainLine(
        this.#census,
        file,
        line,
        sites,
        asked.length > 0 ? asked.map(answerOf).join('; ') : undefined,
      );
    });
  }

  graph(options: GraphOptions): SliceGraph {
    const findings = this.#findings;
    return buildGraph(
      {
        trace: this.#census.trace,
        closures: this.#closures,
        sites: this.#sites,
        findings,
        answers: findings.map(answerOf),
      },
      options,
    );
  }
}
