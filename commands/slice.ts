// The library's `slice`.
import { buffer } from 'node:stream/consumers';
import { Elision } from '../analysis/host.ts';
import type { KeptStory } from '../runners/last.ts';
import { pinsFor } from '../runners/protocol.ts';
import { VALUE_BUDGET, WHOLE_VALUE_BUDGET } from '../runners/record.ts';
import { tracesChosen, type TracingPlan } from '../runners/recordings.ts';
import { isDoubt, withDoubtsFirst } from '../runners/tests/divergence.ts';
import { nothingToSlice } from '../slicer/criteria/never-ran.ts';
import type { GraphOptions, SliceGraph } from '../slicer/explain/graph.ts';
import { askAbortably, lineStartsOf, type Question } from '../slicer/question.ts';
import type { SliceData } from '../slicer/result.ts';
import { Slicing } from '../slicer/slicing.ts';
import type { Story } from '../slicer/story/story.ts';
import { once } from '../support/once.ts';
import { workingDirectory } from '../support/paths.ts';
import { demand, demandCount, demandOneOf, refuse, WhysliceError, type Problem } from '../support/problem.ts';
import type { Recording } from '../trace/recording.ts';
import { followMaps } from '../trace/source-maps/follow.ts';
import { renderDot } from '../viz/dot.ts';
import { renderDoubts } from '../viz/doubts.ts';
import { renderGraph } from '../viz/drawing.ts';
import { renderSlice } from '../viz/slice.ts';
import { draw, FORMATS, json, pageOf, type Answer, type Format, type RenderOptions } from './answer.ts';
import { archiveOf, type LastOptions, type Obtained } from './last.ts';
import { checkQuestion, questionOf, soleCriterionOf, type SliceOptions } from './slice-options.ts';
import { answerFrom, lastRecordingFor, namerFor } from './source.ts';

export interface Slice extends SliceData, Answer<Format | 'html', RenderOptions> {
  graph(options?: GraphOptions): SliceGraph;
}

interface Sliced {
  data: SliceData;
  views: Pick<Slicing, 'explain' | 'graph'>;
  /** Missing if the slice has none. It is worked out when it is first wanted. */
  story?: () => Story;
  /** Set if the recording holds all that a page needs. */
  explorable?: Slicing;
  warnings: Problem[];
}

export function sliceAnswer(sliced: Sliced): Slice {
  const { data, views, story, explorable, warnings } = withDoubtsFirst(sliced);
  const withStory = (): SliceData =>
    story ? { ...data, story: story().entries, ...(data.criteria.length > 1 && { told: story().told }) } : data;
  const answer: Slice = {
    ...data,
    warnings,
    graph: (options = {}) => views.graph(options),
    async render(format, options = {}) {
      demandOneOf('format', format, [...FORMATS, 'html']);
      if (format === 'json') return json(withStory());
      if (format === 'text')
        return (
          renderDoubts(warnings, options) + renderSlice(withStory(), views.explain(), story?.().compounds, options)
        );
      // A static slice lies within one function, so there is nothing to fold it by.
      if (format !== 'html')
        return draw(
          views instanceof Slicing ? renderGraph(views, options, story) : renderDot(data, views.graph(options)),
          format,
        );
      return pageOf(explorable !== undefined, async () => ({
        ...(await import('../viz/html/slice.ts')).reportOfSlice(explorable!, warnings),
        isExercise: options.exercise,
      }));
    },
  };
  // A caller that wants only the lines does not wait for the story.
  for (const key of story ? (data.criteria.length > 1 ? (['story', 'told'] as const) : (['story'] as const)) : [])
    Object.defineProperty(answer, key, { enumerable: true, configurable: true, get: () => withStory()[key] });
  return answer;
}

export async function sliceStatically(options: SliceOptions): Promise<Slice> {
  const { occurrence, where, process, narrate, emit, explorable } = options;
  const criterion = soleCriterionOf(options);
  demand(
    criterion !== undefined,
    'A static slice goes backward from one line',
    "Give one `{ at: 'FILE:LINE:EXPRESSION' }`, and no other question.",
  );
  demandCount('line', criterion.line, 1);
  demand(
    (occurrence ?? where ?? process) === undefined && !narrate && !emit && !explorable,
    'A static slice is about no run, so it has no occurrence, story, program or page',
    "Leave out `{ kind: 'static' }`, or ask for text, JSON, DOT or SVG.",
  );
  const source = (await import('../slicer/static/open.ts')).openSource(workingDirectory(options), criterion.file);
  const views = new (await import('../slicer/static/slice.ts')).StaticSlicing(source, criterion);
  return sliceAnswer({ data: views.data, views, warnings: [] });
}

/** Predicates are named in the files that ran, so a question about one is answered in those. */
const isAboutPredicates = (question: Question): boolean =>
  question.starts.some(({ kind }) => kind === 'predicate') ||
  (question.kind === 'multiple-point' && !!question.through);

/** The files that decide how source maps are followed. Nothing if none are followed. */
const namesOf = (question: Question, { emit }: SliceOptions): string[] | undefined =>
  emit || isAboutPredicates(question) ? undefined : lineStartsOf(question).map(({ file }) => file);

export async function sliceRecording(
  asRun: Recording,
  question: Question,
  options: SliceOptions,
  { names }: Pick<KeptStory, 'names'> = { names: namesOf(question, options) },
): Promise<Sliced & { views: Slicing }> {
  const { narrate, explorable, signal } = options;
  const recording = names === undefined ? asRun : await followMaps(asRun, names);
  const { slicing, warnings: own } = await askAbortably(recording, question, signal);
  const warnings = [...recording.warnings, ...own];
  // The trust check has said why there is nothing, if it has spoken.
  if (slicing.findings.length === 0 && !warnings.some(isDoubt)) warnings.push(nothingToSlice(recording));
  const data = { ...slicing.data, ...(narrate && { narration: slicing.narrate() }) };
  const { hasStory, storyOf, withOmissions } = await import('../slicer/story/story.ts');
  const story = hasStory(slicing) ? once(() => storyOf(slicing)) : undefined;
  // No step of a slice stands for what did not happen, though that may be the very fault behind a failing test.
  if (
    story &&
    question.starts[0].kind === 'failure' &&
    question.dependences === undefined &&
    slicing.kind === 'relevant'
  )
    data.lines = withOmissions(data.lines, story().entries);
  return { data, views: slicing, story, explorable: explorable ? slicing : undefined, warnings };
}

/** Makes the story of a slice the one that `why` goes on from. */
export function keepStoryOf(
  options: LastOptions,
  { recording, id }: Obtained,
  { story, views }: Sliced & { views: Slicing },
  names?: string[],
): void {
  if (id === undefined || story === undefined) return;
  const moments = story().moments.map(({ stream, step }) => ({
    stream: recording.trace.streams.indexOf(stream),
    step,
  }));
  archiveOf(options).keepStory({ id, kind: views.kind, names, moments }, views);
}

/** The options with the first critical predicate in place of the word, and what repeats its run. */
async function withCritical(options: SliceOptions): Promise<Partial<SliceOptions>> {
  demand(
    options.trace === undefined && !options.last,
    'A saved trace cannot be run again',
    'Name the predicate, or give the program.',
  );
  const { critical, warnings, tried, total } = await (
    await import('./switch.ts')
  ).switchPredicates({
    ...options,
    at: undefined,
    occurrence: undefined,
    explorable: false,
  });
  if (critical.length > 0) return { through: critical[0].force.replace(/=\w+$/, ''), test: critical[0].test };
  const message = `No critical predicate was found, in ${tried} of ${total} instances`;
  const cause = (warnings as Problem[]).find(isDoubt) ?? (warnings.at(-1) as Problem | undefined);
  if (cause !== undefined) throw new WhysliceError(cause);
  refuse('no-critical', message, 'Leave out `{ through }`, or name a predicate.');
}

/** Records little more than the question needs. */
function planFor(question: Question, options: SliceOptions): TracingPlan {
  const isOfFailures = question.starts[0].kind === 'failure';
  // Only the failing tests of a suite are traced, so it costs little to keep all that their story may need.
  const isWhole = options.explorable || (isOfFailures && tracesChosen(options, true) && !options.last);
  const { narrate, emit, valueBudget = isWhole ? WHOLE_VALUE_BUDGET : VALUE_BUDGET } = options;
  const isBackward = question.kind === 'plain' && (question.direction ?? 'backward') === 'backward';
  const isFull = isBackward && !isOfFailures && (question.dependences ?? 'full') === 'full';
  return {
    isOfFailures,
    valueBudget,
    elision: isWhole || narrate || emit ? Elision.None : isFull ? Elision.Arguments : Elision.Reads,
    keepsOutput: question.starts.some(({ kind }) => kind === 'output'),
    // The run must repeat that of a search, so that its instances are the same.
    pins: emit || isAboutPredicates(question) ? pinsFor({}) : undefined,
  };
}

/** Runs a program once, or reads a trace, and slices it. Rejects with a WhysliceError on bad input. */
export async function slice(given: SliceOptions): Promise<Slice> {
  checkQuestion(given);
  given.signal?.throwIfAborted();
  if (given.kind === 'static') return sliceStatically(given);
  const { program, command = [], emit, test, inputs, stdin } = given;
  const isOneFile = program !== undefined || (command[0] === 'node' && !command[1]?.startsWith('-'));
  demand(
    !emit || (soleCriterionOf(given) !== undefined && isOneFile && (test ?? inputs) === undefined),
    'Only the slice of one value in one program can be written as a program',
    "Write `slice({ program: 'PROGRAM', at: 'FILE:LINE:EXPRESSION', emit: true })`.",
  );
  const isCritical = given.through === 'critical';
  const options = { ...given };
  // The search or the sliced program will read it too.
  if ((isCritical || emit) && typeof stdin === 'function') options.stdin = await buffer(stdin());
  if (isCritical) Object.assign(options, await withCritical(options));

  const last = lastRecordingFor(options);
  const question = await questionOf(options, workingDirectory(options), namerFor(options, last), last?.root);
  if (question.kind === 'multiple-point') question.isCritical = isCritical;
  const [plan, lines, started] = [planFor(question, options), lineStartsOf(question), performance.now()];
  return answerFrom(options, last, lines, plan, async (obtained) => {
    const sliced = await sliceRecording(obtained.recording, question, options);
    if (options.keep) keepStoryOf(options, obtained, sliced, namesOf(question, options));
    if (emit) {
      const seconds = (performance.now() - started) / 1000;
      const occurrence = options.where === undefined ? options.occurrence : sliced.data.criteria[0].occurrence;
      const start = { ...lines[0], where: undefined, occurrence };
      sliced.data.emitted = await (await import('./emit.ts')).emit(sliced.views, { options, start, plan, seconds });
    }
    return sliceAnswer(sliced);
  });
}
