// The library. Whatever is exported here keeps working in every later release.
import { buffer } from 'node:stream/consumers';
import {
  demand,
  demandCount,
  demandOneOf,
  refuse,
  WhysliceError as OwnError,
  type AnyProblem as Problem,
  type ProblemCode,
} from './analysis/problem.ts';
import type { Critical, SwitchData } from './predswitch/result.ts';
import type { SwitchOptions } from './predswitch/session.ts';
import type { Located } from './ranking/locate.ts';
import type { LocateOptions as RankOptions } from './ranking/options.ts';
import type { LocateData, Ranked, Suspect } from './ranking/result.ts';
import type { DoctorData } from './runners/doctor.ts';
import { WHOLE_VALUE_BUDGET, workingDirectory, type ProgramOptions } from './runners/record.ts';
import { isDoubt, withDoubtsFirst, type Checked, type Divergence } from './runners/tests/divergence.ts';
import type { Progress } from './runners/tests/progress.ts';
import type { SuiteOptions } from './runners/tests/suite.ts';
import { sliceDynamically, sliceStatically, type Answer } from './slicer/answer.ts';
import { checkQuestion, type SliceOptions } from './slicer/ask.ts';
import type { SliceKind } from './slicer/closure.ts';
import type { Criterion } from './slicer/criterion.ts';
import type { DiffData, DiffOptions } from './slicer/difference/compare.ts';
import type { GraphOptions, SliceGraph } from './slicer/graph.ts';
import type { Combination, Direction, SliceData } from './slicer/result.ts';
import type { FunctionData, FunctionOptions } from './slicer/static/graphs.ts';
import type { ValuesData, ValuesOptions } from './slicer/values.ts';
import type { Counts } from './spectrum/formulas.ts';
import type { StackData, StackOptions } from './stacktrace/analyse.ts';
import { renderDot } from './viz/dot.ts';
import { renderDoubts, type DoubtOptions } from './viz/doubts.ts';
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

export type * from './analysis/hooks/api.ts';
export { run, type RunOptions, type RunResult } from './runners/run.ts';
export { evaluate, type EvaluateOptions, type Evaluation } from './viz/evaluation-report.ts';
export type { Combination, Criterion, GraphOptions, Problem, ProblemCode, ProgramOptions, SliceGraph, SliceKind };
export type { Critical, Direction, FunctionOptions, GraphKind, SliceOptions, SwitchOptions };
export type { Counts, Progress, Ranked, RankingOptions, StackOptions, SuiteOptions, Suspect };
export type { DiffOptions, Divergence, ValuesOptions };

/** Bad input, or a limit that was reached. Any other error is a fault of whyslice. */
export interface WhysliceError extends Error {
  readonly name: 'WhysliceError';
  readonly problem: Problem;
}

// It is the class that whyslice throws, with a type that lets callers make and compare any code.
export const WhysliceError = OwnError as Omit<typeof OwnError, 'prototype'> & {
  new (problem: Problem): WhysliceError;
  prototype: WhysliceError;
};

/** Values cost far more time and space than steps. */
const VALUE_BUDGET = 50_000;

export type Format = 'text' | 'json' | 'dot' | 'svg';

export interface RenderOptions extends GraphOptions, TextOptions, DoubtOptions {
  /** For `html`: hides the slice until the reader has guessed it. */
  exercise?: boolean;
}

export interface FunctionGraphs extends FunctionData {
  render(format: Format, options?: FunctionRenderOptions): Promise<string>;
}

export interface Slice extends SliceData, Checked {
  warnings: Problem[];
  graph(options?: GraphOptions): SliceGraph;
  render(format: Format | 'html', options?: RenderOptions): Promise<string>;
}

export interface Switching extends SwitchData, Checked {
  warnings: Problem[];
  render(format: Format | 'html', options?: RenderOptions): Promise<string>;
}

type PlainFormat = 'text' | 'json';
export type RankingFormat = PlainFormat | 'sarif';

interface Report<Formats = RankingFormat> extends Checked {
  warnings: Problem[];
  render(format: Formats, options?: RankingOptions & DoubtOptions): Promise<string>;
}

export interface Location extends LocateData, Report<RankingFormat | 'html'> {
  /** With `from`, the files that were read. */
  inputs?: string[];
}

export type StackReport = StackData & Report;
export type Values = ValuesData & Report<PlainFormat>;
export type Differences = DiffData & Report<PlainFormat | 'html'>;
export type Checkup = DoctorData & Report<PlainFormat>;

export interface LocateOptions extends RankOptions {
  /** Gets the answer of the cheap techniques, if re-runs are to follow. */
  onPreliminary?(location: Location): void | Promise<void>;
}

const json = (data: object): string => `${JSON.stringify(data, null, 2)}\n`;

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
  const cause = warnings.find(isDoubt) ?? warnings.at(-1);
  if (cause !== undefined) throw new WhysliceError(cause);
  refuse('no-critical', message, 'Leave out `{ through }`, or name a predicate.');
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
  const { data, views, slicing, warnings } = withDoubtsFirst(answer);
  return {
    ...data,
    warnings,
    graph: (graphOptions = {}) => views.graph(graphOptions),
    async render(format, renderOptions = {}) {
      demandOneOf('format', format, [...FORMATS, 'html']);
      if (format === 'json') return json(data);
      if (format === 'text')
        return renderDoubts(warnings, renderOptions) + renderText(data, views.explain(), renderOptions);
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
  const { data, explained, overview, comparison, warnings } = withDoubtsFirst(
    await withSession(options, switchOutcomes),
  );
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
        return (
          renderDoubts(warnings, renderOptions) +
          (data.forced
            ? renderForced(data.forced, renderOptions)
            : renderSearch(data.searches, explained, data.order, renderOptions))
        );
      const slicing = await overview();
      demand(slicing !== undefined, 'There is no failure to draw', 'Ask for `text` or `json`.');
      return draw({ data: slicing.data, views: slicing }, format, renderOptions);
    },
  };
}

function renderer(
  options: ProgramOptions,
  { data, warnings }: { data: object; warnings: Problem[] },
  annotations: Annotation[],
  asText: (options: RankingOptions) => string,
): Report['render'] {
  return async (format, renderOptions = {}) => {
    demandOneOf('format', format, ['text', 'json', 'sarif']);
    demandCount('number of suspects', renderOptions.top, 1);
    if (format === 'sarif')
      return renderSarif(
        workingDirectory(options),
        annotations.slice(0, renderOptions.top ?? TOP),
        warnings.filter(isDoubt),
      );
    return format === 'json' ? json(data) : renderDoubts(warnings, renderOptions) + asText(renderOptions);
  };
}

/** Runs tests, or reads their coverage, and ranks the code behind those that fail. Rejects with a WhysliceError on bad input. */
export async function locate(options: LocateOptions): Promise<Location> {
  const locationOf = (given: Located): Location => {
    const located = withDoubtsFirst(given);
    const { data, linesOf, warnings, inputs } = located;
    const annotations = data.rankings.combined.map(annotationOf);
    const render = renderer(options, located, annotations, (how) => renderRanking(data, linesOf, how));
    const page = async (): Promise<Page> => (await import('./viz/html/locate.ts')).reportOfRanking(located, options);
    return {
      ...data,
      warnings,
      ...(inputs && { inputs }),
      render: (format, how) =>
        format === 'html' ? pageOf(options.explorable || options.from !== undefined, page) : render(format, how),
    };
  };
  const { locateFaults } = await import('./ranking/locate.ts');
  return locationOf(await locateFaults(options, (cheap) => options.onPreliminary?.(locationOf(cheap))));
}

/** Finds the suspects in stack text, or in the crash of a program. Rejects with a WhysliceError on bad input. */
export async function stack(options: StackOptions): Promise<StackReport> {
  const analysis = withDoubtsFirst(
    await (await import('./stacktrace/analyse.ts')).analyseStack(options, WHOLE_VALUE_BUDGET),
  );
  const { data, warnings } = analysis;
  const render = renderer(options, analysis, data.suspects.map(annotationOf), (how) => renderStack(analysis, how));
  return { ...data, warnings, render };
}

function plainReport<Data extends object>(
  { data, warnings }: { data: Data; warnings: Problem[] },
  asText: (data: Data, options: RankingOptions) => string,
): Data & Report<PlainFormat> {
  const render = async (format: PlainFormat, options: RankingOptions & DoubtOptions = {}): Promise<string> => {
    demandOneOf('format', format, ['text', 'json']);
    demandCount('number of rows', options.top, 1);
    return format === 'json' ? json(data) : renderDoubts(warnings, options) + asText(data, options);
  };
  return { ...data, warnings, render };
}

/** Runs a program once, or reads a trace, and lists the values of an expression. Rejects with a WhysliceError on bad input. */
export async function values(options: ValuesOptions): Promise<Values> {
  const [{ listValues }, { renderValues }] = await Promise.all([
    import('./slicer/values.ts'),
    import('./viz/values.ts'),
  ]);
  return plainReport(withDoubtsFirst(await listValues(options)), renderValues);
}

/** Shows where a failing test parts from a passing one, or one occurrence from another. Rejects with a WhysliceError on bad input. */
export async function diff(options: DiffOptions): Promise<Differences> {
  const [{ compare }, { renderDifferences }] = await Promise.all([
    import('./slicer/difference/compare.ts'),
    import('./viz/differences.ts'),
  ]);
  const compared = withDoubtsFirst(await compare(options));
  const report = plainReport(compared, renderDifferences);
  const page = async (): Promise<Page> => {
    demand(compared.slicing !== undefined, 'There is no failure to show', 'Ask for `text` or `json`.');
    return (await import('./viz/html/differences.ts')).reportOfDiff(compared);
  };
  return { ...report, render: (format, how) => (format === 'html' ? pageOf(true, page) : report.render(format, how)) };
}

/** Runs a command, and tells what whyslice can see of it. Rejects with a WhysliceError on bad input. */
export async function doctor(options: ProgramOptions): Promise<Checkup> {
  const [{ examine }, { renderDoctor }] = await Promise.all([import('./runners/doctor.ts'), import('./viz/doctor.ts')]);
  return plainReport(await examine(options), renderDoctor);
}
