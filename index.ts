// The library. Whatever is exported here keeps working in every later release.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { WhysliceError, type Problem } from './analysis/problem.ts';
import { isTraceFile, saveTrace } from './analysis/trace/file.ts';
import { record, workingDirectory, type ProgramOptions } from './runners/record.ts';
import type { SliceKind } from './slicer/closure.ts';
import { parseCriterion, type Criterion } from './slicer/criterion.ts';
import type { GraphOptions, SliceGraph } from './slicer/graph.ts';
import { howItEnded } from './slicer/never-ran.ts';
import type { SliceData } from './slicer/result.ts';
import { Slicing } from './slicer/slicing.ts';
import { fromFile, fromRun } from './slicer/sources.ts';
import { findUncaught } from './slicer/uncaught.ts';
import { renderDot, renderSvg } from './viz/dot.ts';
import { renderText, type TextOptions } from './viz/terminal.ts';

export { WhysliceError };
export type { Criterion, GraphOptions, Problem, ProgramOptions, SliceGraph, SliceKind };

/** Values cost far more time and space than steps. A saved trace keeps more, as it has no watches to fall back on. */
const VALUE_BUDGET = { slice: 50_000, run: 2_000_000 };

export interface RunOptions extends ProgramOptions {
  /** Where to save the trace. */
  out?: string;
  /** How many steps keep their values. */
  valueBudget?: number;
}

export interface RunResult {
  /** One of these two is null. */
  exitCode: number | null;
  signal: string | null;
  warnings: Problem[];
}

export interface SliceOptions extends ProgramOptions {
  /** Each is `FILE:LINE[:EXPR]` or its parts. Without any, the slice starts from the uncaught error. */
  at?: string | Criterion | (string | Criterion)[];
  /** Which execution of the line, from 1. The default is the last. */
  occurrence?: number;
  /** The default is `full`. */
  kind?: SliceKind;
  /** A saved trace to read, in place of a run. */
  trace?: string;
  /** How many steps keep their values. The criterion's is always kept. */
  valueBudget?: number;
}

export type Format = 'text' | 'json' | 'dot' | 'svg';
export type RenderOptions = GraphOptions & TextOptions;

export interface Slice extends SliceData {
  warnings: Problem[];
  graph(options?: GraphOptions): SliceGraph;
  render(format: Format, options?: RenderOptions): Promise<string>;
}

function demand(condition: boolean, message: string, help: string): void {
  if (!condition) throw new WhysliceError({ code: 'usage', message, help });
}

function demandCount(name: string, value: number | undefined, least: number): void {
  demand(
    value === undefined || (Number.isSafeInteger(value) && value >= least),
    `${value} is no valid ${name}`,
    `Give a whole number from ${least}.`,
  );
}

/** Refuses before the run, so that the run is not wasted. */
function checkTraceTarget(file: string, name: string): void {
  const help = 'Give `--out` a new file in a folder that you can write to.';
  const isOther = existsSync(file) && (!statSync(file).isFile() || (statSync(file).size > 0 && !isTraceFile(file)));
  if (isOther) throw new WhysliceError({ code: 'cannot-write', message: `${name} exists, and is not a trace`, help });
  try {
    accessSync(path.dirname(file), constants.W_OK);
  } catch {
    throw new WhysliceError({ code: 'cannot-write', message: `Cannot write to the folder of ${name}`, help });
  }
}

/** Runs a program instrumented. Rejects with a WhysliceError on bad input, but not when the program fails. */
export async function run(options: RunOptions): Promise<RunResult> {
  demandCount('value budget', options.valueBudget, 0);
  const out = options.out === undefined ? undefined : path.resolve(workingDirectory(options), options.out);
  if (out !== undefined) checkTraceTarget(out, options.out!);
  const valueBudget = out === undefined ? 0 : (options.valueBudget ?? VALUE_BUDGET.run);
  return record(
    options,
    { watches: [], purpose: out === undefined ? 'run' : 'save', valueBudget },
    ({ sources, streams, ending, warnings }) => {
      if (out !== undefined) saveTrace(out, sources, streams, ending);
      return { ...ending, warnings };
    },
  );
}

/** Runs a program once, or reads a trace, and slices backwards. Rejects with a WhysliceError on bad input. */
export async function slice(options: SliceOptions): Promise<Slice> {
  const { at = [], occurrence, kind = 'full', trace, valueBudget = VALUE_BUDGET.slice } = options;
  const criteria = [at].flat().map((each) => (typeof each === 'string' ? parseCriterion(each) : each));
  for (const { line } of criteria) demandCount('line', line, 1);
  demandCount('occurrence', occurrence, 1);
  demandCount('value budget', valueBudget, 0);
  demand(kind === 'full' || kind === 'data', `There is no kind of slice \`${String(kind)}\``, 'Pick `full` or `data`.');
  demand(occurrence === undefined || criteria.length > 0, 'An occurrence needs a line', 'Add `--at FILE:LINE`.');
  demand(
    trace === undefined || (options.program === undefined && !options.command?.length),
    'Both a trace and a program were given',
    'Leave out one of them.',
  );

  const query = { criteria, occurrence, kind };
  const { census, findings, warnings } =
    trace === undefined
      ? await fromRun({ output: 'stderr', ...options }, query, valueBudget)
      : await fromFile(workingDirectory(options), trace, query);
  const crash = criteria.length === 0 ? findUncaught(census) : undefined;
  if (crash !== undefined) findings.push(crash);
  if (findings.length === 0) {
    const message = `There is nothing to slice from: ${howItEnded(census)}, and no error of traced code went uncaught`;
    warnings.push({
      code: 'no-criterion',
      message,
      help: 'Say which value is wrong, with `--at FILE:LINE:EXPRESSION`.',
    });
  } else if (census.trace.ending.signal !== null) {
    warnings.push({ code: 'interrupted', message: `The slice covers what was recorded until ${howItEnded(census)}` });
  }

  const slicing = new Slicing(census, findings, kind);
  const { data } = slicing;
  return {
    ...data,
    warnings: [...warnings, ...findings.flatMap((finding) => finding.warnings)],
    graph: (graphOptions = {}) => slicing.graph(graphOptions),
    async render(format, renderOptions = {}) {
      if (format === 'json') return `${JSON.stringify(data, null, 2)}\n`;
      if (format === 'text') return renderText(data, slicing.explain(), renderOptions);
      demand(
        format === 'dot' || format === 'svg',
        `There is no format \`${String(format)}\``,
        'Pick `text`, `json`, `dot` or `svg`.',
      );
      const dot = renderDot(data, slicing.graph(renderOptions));
      return format === 'dot' ? dot : renderSvg(dot);
    },
  };
}
