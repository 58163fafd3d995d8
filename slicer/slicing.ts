// One slice of one trace. Each view of it is worked out when it is asked for.
import { once } from '../support/once.ts';
import { clip } from '../support/wording.ts';
import { firstDifference } from '../trace/difference.ts';
import { preview } from '../trace/preview.ts';
import type { Recording } from '../trace/recording.ts';
import type { Closure } from './closure/backward.ts';
import { closuresOf } from './closure/sweep.ts';
import type { Finding } from './criteria/criterion.ts';
import { expiredIn } from './explain/expired.ts';
import { buildGraph, type GraphOptions, type SliceGraph } from './explain/graph.ts';
import { incompleteIn } from './explain/incomplete.ts';
import { contributionsOf, countExecutedLines, explainLine, groupByLine } from './explain/lines.ts';
import { narrate } from './explain/narration.ts';
import { requestAt, requestsIn, withRequests } from './explain/requests.ts';
import type {
  Combination,
  ExplainedLine,
  Sentence,
  SliceCriterion,
  SliceData,
  SliceKind,
  SliceLine,
} from './result.ts';

const VALUE_WIDTH = 200;

function valueOf(finding: Finding, room: number): string | null {
  if (finding.kind === 'output') return finding.shown && clip(finding.shown, room);
  if (finding.kind === 'error') return finding.error;
  const { values, stream } = finding;
  return values.every((value) => value !== undefined)
    ? values.map((value) => preview(stream.values, value, room)).join(', ')
    : null;
}

/** The fields that only one kind of criterion has. */
function detailsOf(finding: Finding): Partial<SliceCriterion> {
  switch (finding.kind) {
    case 'value':
      return {};
    case 'error':
      return finding.isRaised ? { uncaught: true } : { failed: true };
    case 'comparison': {
      const { stream, values, expected, keys } = finding;
      if (expected === undefined) return { asserted: true };
      const difference = values[0] && firstDifference(stream.values, values[0], expected, keys);
      return {
        asserted: true,
        expected: preview(stream.values, expected, VALUE_WIDTH),
        ...(difference && { difference }),
      };
    }
    case 'output':
      return { output: finding.to, field: finding.field };
    case 'predicate': {
      const { outcome, blocks } = finding;
      return {
        ...(outcome !== undefined && { outcome }),
        ...(blocks && { blocks }),
        ...(finding.isCritical && { critical: true }),
      };
    }
  }
}

export function describeFinding(recording: Recording, finding: Finding): SliceCriterion {
  const { file, line, expression, occurrence, occurrences, stream, test, direction = 'backward' } = finding;
  const request = requestAt(stream, finding.steps[0]);
  return {
    ...{ file: file.path, line, expression, occurrence, occurrences, value: valueOf(finding, VALUE_WIDTH) },
    ...(direction !== 'backward' && { direction }),
    ...detailsOf(finding),
    ...(test !== undefined && { test }),
    ...(recording.streams.length > 1 && { process: recording.streams.indexOf(stream) + 1 }),
    ...(request && { request }),
  };
}

function answerOf(finding: Finding): string {
  const value = valueOf(finding, 40);
  if (finding.kind === 'predicate' && finding.outcome !== undefined) return finding.outcome;
  if (finding.kind === 'output' && finding.field === undefined) return `writes ${value}`;
  if (finding.kind === 'error') return `${finding.isRaised ? 'throws' : 'fails:'} ${finding.error.split('\n', 1)[0]}`;
  return value === null ? finding.expression : `${finding.expression} = ${value}`;
}

const keyOf = (file: string, line: number): string => `${line}:${file}`;

export class Slicing {
  readonly recording: Recording;
  readonly findings: Finding[];
  readonly kind: SliceKind;
  readonly closures: Closure[];
  readonly #combine: Combination;
  /** Unless it is a union: the closures of each finding by itself. */
  readonly #apart: Closure[][];
  /** For each line, how many of those hold it. */
  readonly #counts = new Map<string, number>();

  constructor(recording: Recording, findings: Finding[], kind: SliceKind, combine: Combination = 'union') {
    this.recording = recording;
    this.findings = findings;
    this.kind = kind;
    this.closures = closuresOf(recording, kind, findings);
    this.#combine = combine;
    this.#apart = combine === 'union' ? [] : findings.map((finding) => closuresOf(recording, kind, [finding]));
  }

  /** Sweeps one more stretch. False if there was none. */
  advance(): boolean {
    if (this.closures.some((closure) => closure.advance())) return true;
    const apart = this.#apart.at(-1);
    if (apart === undefined || apart.some((closure) => closure.advance())) return apart !== undefined;
    // Each is counted and let go in turn, as it has marks for the whole stream.
    const { sites } = contributionsOf(this.recording, this.#apart.pop()!);
    for (const [{ path }, line] of groupByLine(sites, [this.findings[this.#apart.length]]))
      this.#counts.set(keyOf(path, line), (this.#counts.get(keyOf(path, line)) ?? 0) + 1);
    return true;
  }

  readonly #contributions = once(() => {
    while (this.advance());
    return contributionsOf(this.recording, this.closures);
  });

  readonly #data = once((): SliceData => {
    const { recording, closures, findings, kind } = this;
    const lines = this.#lines().map(([{ path }, line]) => ({ file: path, line, ...this.#countOf(path, [line]) }));
    const requests = requestsIn(recording.trace, closures, (file, line) => this.#keeps(file, [line]));
    const expired = expiredIn(recording.trace, closures, findings);
    const { approximate, guesses } = this.#contributions();
    return {
      version: 1,
      kind,
      ...(this.#combine !== 'union' && { combine: this.#combine }),
      criteria: findings.map((finding) => describeFinding(recording, finding)),
      lines,
      approximate,
      incomplete: incompleteIn(recording.trace, guesses, findings).filter(({ file, line }) =>
        this.#keeps(file, [line]),
      ),
      executedLines: Math.max(recording.index(countExecutedLines), lines.length),
      ...(requests.length > 0 && { requests }),
      ...(expired.length > 0 && { expired }),
    };
  });

  get data(): SliceData {
    return this.#data();
  }

  /** Of a statement's lines, the one that most slices hold speaks for it. */
  #mostOf(file: string, lines: number[]): number {
    return Math.max(...lines.map((line) => this.#counts.get(keyOf(file, line)) ?? 0));
  }

  #countOf(file: string, lines: number[]): { count?: number } {
    return this.#combine === 'frequency' ? { count: this.#mostOf(file, lines) } : {};
  }

  #keeps(file: string, lines: number[]): boolean {
    return this.#combine !== 'intersection' || this.#mostOf(file, lines) === this.findings.length;
  }

  #lines(): ReturnType<typeof groupByLine> {
    return groupByLine(this.#contributions().sites, this.findings).filter(([{ path }, line]) =>
      this.#keeps(path, [line]),
    );
  }

  explain(): ExplainedLine[] {
    const lines = this.#lines().map(([file, line, sites]) => {
      const asked = this.findings.filter((finding) => finding.file === file && finding.line === line);
      const answer = asked.length > 0 ? [...new Set(asked.map(answerOf))].join('; ') : undefined;
      return { ...explainLine(this.recording, file, line, sites, answer), ...this.#countOf(file.path, [line]) };
    });
    return withRequests(this.data.requests ?? [], lines);
  }

  narrate(): Sentence[] {
    const kept = new Set(this.data.lines.map(({ file, line }) => keyOf(file, line)));
    const isKept = ({ file, line }: SliceLine): boolean =>
      this.#combine !== 'intersection' || kept.has(keyOf(file, line));
    const all = narrate(this.recording.trace, this.closures, this.findings);
    return all.filter(({ cause, effect }) => isKept(cause) && isKept(effect));
  }

  graph(options: GraphOptions): SliceGraph {
    const findings = this.findings;
    return buildGraph(
      {
        trace: this.recording.trace,
        closures: this.closures,
        sites: this.#contributions().sites,
        findings,
        answers: findings.map(answerOf),
        keeps: this.#combine === 'intersection' ? (file, lines) => this.#keeps(file, lines) : undefined,
        countOf: (file, lines) => this.#countOf(file, lines),
      },
      options,
    );
  }
}
