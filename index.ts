// The library. Whatever is exported here keeps working in every later release.
import { accessSync, constants, existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { demand, demandCount, demandOneOf, WhysliceError, type Problem } from './analysis/problem.ts';
import { isTraceFile, saveTrace } from './analysis/trace/file.ts';
import type { Critical, SwitchData } from './predswitch/result.ts';
import type { SwitchOptions } from './predswitch/session.ts';
import type { Located } from './ranking/locate.ts';
import type { LocateOptions as RankOptions } from './ranking/options.ts';
import type { LocateData, Ranked, Suspect } from './ranking/result.ts';
import { existingFile } from './runners/paths.ts';
import { MODES, type Mode } from './runners/protocol.ts';
import { WHOLE_VALUE_BUDGET, withRecorder, workingDirectory, type ProgramOptions } from './runners/record.ts';
import { testsNamed } from './runners/tests/names.ts';
import type { Progress } from './runners/tests/progress.ts';
import { onlyThese } from './runners/tests/repeat.ts';
import type { SuiteOptions } from './runners/tests/suite.ts';
import { survey } from './runners/tests/survey.ts';
import { sliceDynamically, sliceStatically, type Answer } from './slicer/answer.ts';
import { checkQuestion, type SliceOptions } from './slicer/ask.ts';
import type { SliceKind } from './slicer/closure.ts';
import type { Criterion } from './slicer/criterion.ts';
import type { GraphOptions, SliceGraph } from './slicer/graph.ts';
import type { Combination, Direction, SliceData } from './slicer/result.ts';
import type { FunctionData, FunctionOptions } from './slicer/static/graphs.ts';
import type { Counts } from './spectrum/formulas.ts';
import type { StackData, StackOptions } from './stacktrace/analyse.ts';
import { renderDot } from './viz/dot.ts';
import {
  GRAPH_KINDS,
  renderFunctionDot,
  renderFunctionText,
  type FunctionRenderOptions,
  type GraphKind,
} from './viz/function-graphs.ts';
import { renderSvg } from './viz/graphviz.ts';
import type { Report as Page } from './viz/html/report.ts';
import { renderRanking, TOP, type RankingOptions } from './viz/ranking.ts';
import { annotationOf, renderSarif, type Annotation } from './viz/sarif.ts';
import { renderStack } from './viz/stack.ts';
import { renderText, type TextOptions } from './viz/terminal.ts';

export { WhysliceError };
export type * from './analysis/hooks/api.ts';
export { evaluate, type EvaluateOptions, type Evaluation } from './viz/evaluation-report.ts';
export type { Combination, Criterion, GraphOptions, Problem, ProgramOptions, SliceGraph, SliceKind };
export type { Critical, Direction, FunctionOptions, GraphKind, SliceOptions, SwitchOptions };
export type { Counts, Progress, Ranked, RankingOptions, StackOptions, SuiteOptions, Suspect };

/** Values cost far more time and space than steps. */
const VALUE_BUDGET = 50_000;

export interface RunOptions extends ProgramOptions {
  /** What is recorded. The default is `trace`, which alone can be saved. */
  mode?: Mode;
  /** Runs only the tests with this name, or with this in their name. */
  test?: string;
  /** Files with analyses to run on the program, in place of recording it. */
  analysis?: string | string[];
  /** What those get as they start. */
  analysisParameters?: Record<string, string>;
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

export type Format = 'text' | 'json' | 'dot' | 'svg';

export interface RenderOptions extends GraphOptions, TextOptions {
  /** For `html`: hides the slice until the reader has guessed it. */
  exercise?: boolean;
}

export interface FunctionGraphs extends FunctionData {
  render(format: Format, options?: FunctionRenderOptions): Promise<string>;
}

export interface Slice extends SliceData {
  warnings: Problem[];
  graph(options?: GraphOptions): SliceGraph;
  render(format: Format | 'html', options?: RenderOptions): Promise<string>;
}

export interface Switching extends SwitchData {
  warnings: Problem[];
  render(format: Format | 'html', options?: RenderOptions): Promise<string>;
}

export type RankingFormat = 'text' | 'json' | 'sarif';

interface Report<Formats = RankingFormat> {
  warnings: Problem[];
  render(format: Formats, options?: RankingOptions): Promise<string>;
}

export type Location = LocateData & Report<RankingFormat | 'html'>;
export type StackReport = StackData & Report;

export interface LocateOptions extends RankOptions {
  /** Gets the answer of the cheap techniques, if re-runs are to follow. */
  onPreliminary?(location: Location): void | Promise<void>;
}

const json = (data: object): string => `${JSON.stringify(data, null, 2)}\n`;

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
  const valueBudget = out === undefined ? 0 : (options.valueBudget ?? WHOLE_VALUE_BUDGET);
  const { mode = 'trace', test } = options;
  demandOneOf('mode', mode, MODES);
  demand(out === undefined || mode === 'trace', 'Only a trace can be saved', 'Leave out `--out` or `--mode`.');
  const files = [options.analysis ?? []].flat().map((file) => existingFile(workingDirectory(options), file));
  const analyses = files.length > 0 ? { files, parameters: options.analysisParameters ?? {} } : undefined;
  demand(!analyses || (out === undefined && mode === 'trace'), 'A run with an analysis records nothing', 'Leave out `--out` and `--mode`.');
  // The names of subtests are known only once they have run.
  const chosen =
    test === undefined ? undefined : testsNamed((await survey({ ...options, output: 'ignore' })).tests, test);
  const purpose = out === undefined ? 'run' : 'save';
  return withRecorder(options, { mode: analyses ? 'hooks' : mode, analyses, watches: [], purpose, valueBudget }, async (recorder) => {
    await recorder.run({ ...recorder.job, orders: chosen && { only: onlyThese(chosen) } });
    const { sources, streams, ending, warnings } = await recorder.finish();
    if (out !== undefined) saveTrace(out, sources, streams, ending);
    return { ...ending, warnings };
  });
}

const FORMATS = ['text', 'json', 'dot', 'svg'];

function draw(
  { data, views }: Pick<Answer, 'data' | 'views'>,
  format: Format,
  options: GraphOptions,
): string | Promise<string> {
  const dot = renderDot(data, views.graph(options));
  return format === 'dot' ? dot : renderSvg(dot);
}

/** The modules of pages are loaded only when one is asked for. */
async function pageOf(canExplore: boolean | undefined, make: () => Promise<Page>): Promise<string> {
  demand(canExplore === true, 'The run was not recorded for a page', 'Pass `explorable: true`.');
  return (await import('./viz/html/render.ts')).renderHtml(await make());
}

/** The options with the first critical predicate in place of the word, and what repeats its run. */
async function withCritical(options: SliceOptions): Promise<Partial<SliceOptions>> {
  const { critical, warnings, tried, total } = await switchPredicates({
    ...options,
    at: undefined,
    occurrence: undefined,
    explorable: false,
  });
  if (critical.length > 0) return { through: critical[0].force.replace(/=\w+$/, ''), test: critical[0].test };
  const message = `No critical predicate was found, in ${tried} of ${total} instances`;
  throw new WhysliceError(
    warnings.at(-1) ?? { code: 'no-critical', message, help: 'Leave out `--through`, or name a predicate.' },
  );
}

/** Runs a program once, or reads a trace, and slices it. Rejects with a WhysliceError on bad input. */
export async function slice(given: SliceOptions): Promise<Slice> {
  checkQuestion(given);
  const isCritical = given.through === 'critical' && given.kind !== 'static';
  const options = {
    ...given,
    valueBudget: given.valueBudget ?? (given.explorable ? WHOLE_VALUE_BUDGET : VALUE_BUDGET),
  };
  if (isCritical) {
    // Two commands will read it.
    if (typeof given.stdin === 'function') options.stdin = await buffer(given.stdin());
    Object.assign(options, await withCritical(options));
  }
  const answer = await (options.kind === 'static' ? sliceStatically(options) : sliceDynamically(options, isCritical));
  const { data, views, slicing, warnings } = answer;
  return {
    ...data,
    warnings,
    graph: (graphOptions = {}) => views.graph(graphOptions),
    async render(format, renderOptions = {}) {
      demandOneOf('format', format, [...FORMATS, 'html']);
      if (format === 'json') return json(data);
      if (format === 'text') return renderText(data, views.explain(), renderOptions);
      if (format !== 'html') return draw(answer, format, renderOptions);
      return pageOf(options.explorable, async () => ({
        ...(await import('./viz/html/slice.ts')).reportOfSlice(slicing!, warnings),
        isExercise: renderOptions.exercise,
      }));
    },
  };
}

/** The static graphs of a function. Nothing is run. Rejects with a WhysliceError on bad input. */
export async function graph(options: FunctionOptions): Promise<FunctionGraphs> {
  const data = (await import('./slicer/static/graphs.ts')).graphsOf(options);
  return {
    ...data,
    async render(format, renderOptions = {}) {
      demandOneOf('format', format, FORMATS);
      demandOneOf('kind of graph', renderOptions.kind ?? 'flow', GRAPH_KINDS);
      if (format === 'json') return json(data);
      if (format === 'text') return renderFunctionText(data, renderOptions);
      const dot = renderFunctionDot(data, renderOptions.kind);
      return format === 'dot' ? dot : renderSvg(dot);
    },
  };
}

/** Searches for critical predicates, or runs once with outcomes forced. Rejects with a WhysliceError on bad input. */
export async function switchPredicates(options: SwitchOptions): Promise<Switching> {
  const [{ withSession }, { switchOutcomes }, { renderForced, renderSearch, summaryOf }] = await Promise.all([
    import('./predswitch/session.ts'),
    import('./predswitch/switch.ts'),
    import('./viz/switch.ts'),
  ]);
  const { data, explained, overview, comparison, warnings } = await withSession(options, switchOutcomes);
  return {
    ...data,
    warnings,
    async render(format, renderOptions = {}) {
      demandOneOf('format', format, [...FORMATS, 'html']);
      if (format === 'json') return json(data);
      if (format === 'html')
        return pageOf(options.explorable, async () => {
          demand(comparison !== undefined, 'There is no run to show', 'Ask for `text` or `json`.');
          return (await import('./viz/html/switch.ts')).reportOfSwitch(
            comparison,
            summaryOf(data, comparison.test),
            warnings,
          );
        });
      if (format === 'text')
        return data.forced
          ? renderForced(data.forced, renderOptions)
          : renderSearch(data.searches, explained, data.order, renderOptions);
      const slicing = await overview();
      demand(slicing !== undefined, 'There is no failure to draw', 'Ask for `text` or `json`.');
      return draw({ data: slicing.data, views: slicing }, format, renderOptions);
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
  const locationOf = (located: Located): Location => {
    const { data, linesOf, warnings } = located;
    const annotations = data.rankings.combined.map(annotationOf);
    const render = renderer(options, data, annotations, (how) => renderRanking(data, linesOf, how));
    const page = async (): Promise<Page> => (await import('./viz/html/locate.ts')).reportOfRanking(located, options);
    return {
      ...data,
      warnings,
      render: (format, how) => (format === 'html' ? pageOf(options.explorable, page) : render(format, how)),
    };
  };
  const { locateFaults } = await import('./ranking/locate.ts');
  return locationOf(await locateFaults(options, (cheap) => options.onPreliminary?.(locationOf(cheap))));
}

/** Finds the suspects in stack text, or in the crash of a program. Rejects with a WhysliceError on bad input. */
export async function stack(options: StackOptions): Promise<StackReport> {
  const analysis = await (await import('./stacktrace/analyse.ts')).analyseStack(options, WHOLE_VALUE_BUDGET);
  const { data, warnings } = analysis;
  const render = renderer(options, data, data.suspects.map(annotationOf), (how) => renderStack(analysis, how));
  return { ...data, warnings, render };
}
