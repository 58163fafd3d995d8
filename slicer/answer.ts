// A slice with what a teacher may ask for besides: its story, or the slice as a program.
import { buffer } from 'node:stream/consumers';
import { demand, type Problem } from '../analysis/problem.ts';
import { pinsFor } from '../runners/protocol.ts';
import { workingDirectory } from '../runners/record.ts';
import { criterionOf, sliceAsAsked, type SliceOptions } from './ask.ts';
import type { GraphOptions, SliceGraph } from './graph.ts';
import type { ExplainedLine, SliceData } from './result.ts';
import type { Slicing } from './slicing.ts';

export interface Answer {
  data: SliceData;
  views: { explain(): ExplainedLine[]; graph(options: GraphOptions): SliceGraph };
  /** Missing for a static slice. */
  slicing?: Slicing;
  warnings: Problem[];
}

/** Whether the question is where one value comes from, and nothing else. */
function isPlain({ at = [], predicate, whyNot, through, affectedBy, direction = 'backward' }: SliceOptions): boolean {
  return (
    [at].flat().length === 1 && (predicate ?? whyNot ?? through ?? affectedBy) === undefined && direction === 'backward'
  );
}

export async function sliceStatically(options: SliceOptions): Promise<Answer> {
  const { at = [], occurrence, narrate, emit, explorable } = options;
  demand(
    isPlain(options),
    'A static slice goes backward from one line',
    "Give one `{ at: 'FILE:LINE:EXPRESSION' }`, and no other question.",
  );
  demand(
    (occurrence ?? options.where ?? options.process) === undefined && !narrate && !emit && !explorable,
    'A static slice is about no run, so it has no occurrence, story, program or page',
    "Leave out `{ kind: 'static' }`, or ask for text, JSON, DOT or SVG.",
  );
  const { StaticSlicing } = await import('./static/slice.ts');
  const views = new StaticSlicing(workingDirectory(options), criterionOf([at].flat()[0]));
  return { data: views.data, views, warnings: [] };
}

export async function sliceDynamically(
  given: SliceOptions & { valueBudget: number },
  isCritical: boolean,
): Promise<Answer> {
  const { at = [], occurrence, emit, narrate } = given;
  const isOneFile =
    given.program !== undefined || (given.command?.[0] === 'node' && !given.command[1]?.startsWith('-'));
  demand(
    !emit || (isPlain(given) && isOneFile && (given.test ?? given.inputs) === undefined),
    'Only the slice of one value in one program can be written as a program',
    "Write `slice({ program: 'PROGRAM', at: 'FILE:LINE:EXPRESSION', emit: true })`.",
  );
  // The sliced program will read it too.
  const options = emit && typeof given.stdin === 'function' ? { ...given, stdin: await buffer(given.stdin()) } : given;
  const pins = emit || (options.predicate ?? options.through) !== undefined ? pinsFor({}) : undefined;
  const started = performance.now();
  const { slicing, warnings } = await sliceAsAsked(options, { pins, isCritical });
  const data = { ...slicing.data, ...(narrate && { narration: slicing.narrate() }) };
  if (emit) {
    const original = {
      options,
      criterion: criterionOf([at].flat()[0]),
      occurrence: given.where === undefined ? occurrence : data.criteria[0].occurrence,
      pins,
    };
    const seconds = (performance.now() - started) / 1000;
    data.emitted = await (await import('./emit/emit.ts')).emit(slicing, { ...original, seconds });
  }
  return { data, views: slicing, slicing, warnings };
}
