// The library. Whatever is exported here keeps working in every later release.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { demand, demandOneOf, WhysliceError, type Problem } from './analysis/problem.ts';
import { isTraceFile, saveTrace } from './analysis/trace/file.ts';
import type { LocateOptions } from './ranking/locate.ts';
import type { LocateData, Ranked, Suspect } from './ranking/result.ts';
import { MODES, type Mode } from './runners/protocol.ts';
import { withRecorder, workingDirectory, type ProgramOptions } from './runners/record.ts';
import { testsNamed } from './runners/tests/names.ts';
import type { Progress } from './runners/tests/progress.ts';
import { onlyThese } from './runners/tests/repeat.ts';
import type { SuiteOptions } from './runners/tests/suite.ts';
import { survey } from './runners/tests/survey.ts';
import type { SliceKind } from './slicer/closure.ts';
import { parseCriterion, type Criterion } from './slicer/criterion.ts';
import type { GraphOptions, SliceGraph } from './slicer/graph.ts';
import { nothingToSlice, howItEnded } from './slicer/never-ran.ts';
import type { Combination, SliceData } from './slicer/result.ts';
import { Slicing } from './slicer/slicing.ts';
import { fromFile, fromRun } from './slicer/sources.ts';
import type { Counts } from './spectrum/formulas.ts';
import type { StackData, StackOptions } from './stacktrace/analyse.ts';
import { renderDot, renderSvg } from './viz/dot.ts';
import { renderRanking, TOP, type RankingOptions } from './viz/ranking.ts';
import { annotationOf, renderSarif, type Annotation } from './viz/sarif.ts';
import { renderStack } from './viz/stack.ts';
import { renderText, type TextOptions } from './viz/terminal.ts';

export { WhysliceError };
export type { Combination, Criterion, GraphOptions, Problem, ProgramOptions, SliceGraph, SliceKind };
export type { Counts, LocateOptions, Progress, Ranked, RankingOptions, StackOptions, SuiteOptions, Suspect };

/** Values cost far more time and space than steps. A saved trace keeps more, as it has no watches to fall back on. */
const VALUE_BUDGET = { slice: 50_000, run: 2_000_000 };

export interface RunOptions extends ProgramOptions {
  /** What is recorded. The default is `trace`, which alone can be saved. */
  mode?: Mode;
  /** Runs only the tests with this name, or with this in their name. */
  test?: string;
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

export interface SliceOptions extends SuiteOptions {
  /** Each is `FILE:LINE[:EXPR]` or its parts. Without any, slices start from failing tests or the uncaught error. */
  at?: string | Criterion | (string | Criterion)[];
  /** Which execution of the line, from 1. The default is the last, in a failing test if there is one. */
  occurrence?: number;
  /** The default is `full`. */
  kind?: SliceKind;
  /** How the slices of several criteria are joined. The default is `union`. */
  combine?: Combination;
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

export type RankingFormat = 'text' | 'json' | 'sarif';

interface Report {
  warnings: Problem[];
  render(format: RankingFormat, options?: RankingOptions): Promise<string>;
}

export type Location = LocateData & Report;
export type StackReport = StackData & Report;

const json = (data: object): string => `${JSON.stringify(data, null, 2)}\n`;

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
  const { mode = 'trace', test } = options;
  demandOneOf('mode', mode, MODES);
  demand(out === undefined || mode === 'trace', 'Only a trace can be saved', 'Leave out `--out` or `--mode`.');
  // The names of subtests are known only once they have run.
  const chosen =
    test === undefined ? undefined : testsNamed((await survey({ ...options, output: 'ignore' })).tests, test);
  const purpose = out === undefined ? 'run' : 'save';
  return withRecorder(options, { mode, watches: [], purpose, valueBudget }, async (recorder) => {
    await recorder.run({ ...recorder.job, orders: chosen && { only: onlyThese(chosen) } });
    const { sources, streams, ending, warnings } = await recorder.finish();
    if (out !== undefined) saveTrace(out, sources, streams, ending);
    return { ...ending, warnings };
  });
}

/** Runs a program once, or reads a trace, and slices backwards. Rejects with a WhysliceError on bad input. */
export async function slice(options: SliceOptions): Promise<Slice> {
  const { at = [], occurrence, kind = 'full', combine = 'union', trace, valueBudget = VALUE_BUDGET.slice } = options;
  const criteria = [at].flat().map((each) => (typeof each === 'string' ? parseCriterion(each) : each));
  for (const { line } of criteria) demandCount('line', line, 1);
  demandCount('occurrence', occurrence, 1);
  demandCount('value budget', valueBudget, 0);
  demandOneOf('kind of slice', kind, ['full', 'data']);
  demandOneOf('way to combine', combine, ['union', 'intersection', 'frequency']);
  demand(occurrence === undefined || criteria.length > 0, 'An occurrence needs a line', 'Add `--at FILE:LINE`.');
  demand(
    trace === undefined || (options.program === undefined && !options.command?.length),
    'Both a trace and a program were given',
    'Leave out one of them.',
  );

  const query = { criteria, occurrence, kind };
  const { census, findings, warnings } =
    trace === undefined ? await fromRun(options, query, valueBudget) : await fromFile(options, trace, query);
  if (findings.length === 0) warnings.push(nothingToSlice(census));
  else if (census.trace.ending.signal !== null)
    warnings.push({ code: 'interrupted', message: `The slice covers what was recorded until ${howItEnded(census)}` });

  const slicing = new Slicing(census, findings, kind, combine);
  const { data } = slicing;
  return {
    ...data,
    warnings: [...warnings, ...findings.flatMap((finding) => finding.warnings)],
    graph: (graphOptions = {}) => slicing.graph(graphOptions),
    async render(format, renderOptions = {}) {
      if (format === 'json') return json(data);
      if (format === 'text') return renderText(data, slicing.explain(), renderOptions);
      demandOneOf('format', format, ['text', 'json', 'dot', 'svg']);
      const dot = renderDot(data, slicing.graph(renderOptions));
      return format === 'dot' ? dot : renderSvg(dot);
    },
  };
}

function renderer(
  options: ProgramOptions,
  data: object,
  annotations: Annotation[],
  asText: (options: RankingOptions) => string,
): Report['render'] {
  return async (format, renderOptions = {}) => {
    demandOneOf('format', format, ['text', 'json', 'sarif']);
    demandCount('number of suspects', renderOptions.top, 1);
    if (format === 'sarif')
      return renderSarif(workingDirectory(options), annotations.slice(0, renderOptions.top ?? TOP));
    return format === 'json' ? json(data) : asText(renderOptions);
  };
}

/** Runs tests, and ranks the code behind those that fail. Rejects with a WhysliceError on bad input. */
export async function locate(options: LocateOptions): Promise<Location> {
  const { data, linesOf, warnings } = await (await import('./ranking/locate.ts')).locateFaults(options);
  const annotations = data.rankings.combined.map(annotationOf);
  return {
    ...data,
    warnings,
    render: renderer(options, data, annotations, (how) => renderRanking(data, linesOf, how)),
  };
}

/** Finds the suspects in stack text, or in the crash of a program. Rejects with a WhysliceError on bad input. */
export async function stack(options: StackOptions): Promise<StackReport> {
  const analysis = await (await import('./stacktrace/analyse.ts')).analyseStack(options, VALUE_BUDGET.run);
  const { data, warnings } = analysis;
  const render = renderer(options, data, data.suspects.map(annotationOf), (how) => renderStack(analysis, how));
  return { ...data, warnings, render };
}
