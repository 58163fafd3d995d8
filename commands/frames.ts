// The call stack at an occurrence of a line, with the variables of each frame, as plain data.
import type { Criterion } from '../slicer/criteria/criterion.ts';
import { resolve } from '../slicer/criteria/resolve.ts';
import type { Choice, LineStart } from '../slicer/criteria/start.ts';
import type { SliceLine } from '../slicer/result.ts';
import { framesOf, type Variable } from '../trace/frames.ts';
import { preview } from '../trace/preview.ts';
import type { Recording } from '../trace/recording.ts';

export interface FramesQuestion extends Choice {
  /** `FILE:LINE[:EXPR]`, or its parts. The variables are as they were just after that was evaluated. */
  at: string | Criterion;
}

export interface FrameVariable {
  name: string;
  /** A preview; null if it was not recorded. */
  value: string | null;
  scope: Variable['scope'];
  /** The line that wrote it last. */
  line: number;
}

export interface CallFrame extends SliceLine {
  /** Nothing at the top level. */
  function?: string;
  variables: FrameVariable[];
}

/** A deep recursion has thousands, which say the same. */
const MOST_FRAMES = 100;
const VALUE_WIDTH = 200;

/** The innermost comes first. There are none in a test that cannot be trusted. */
export function framesAt(recording: Recording, start: LineStart): CallFrame[] {
  const [finding] = resolve(recording, start);
  if (finding === undefined) return [];
  const { stream } = finding;
  const [frames, now] = [framesOf(recording), finding.steps.at(-1)!];
  return frames.stackAt({ stream, step: now }, MOST_FRAMES).map((frame) => ({
    file: frame.located.file.path,
    line: frame.located.site.lines[0],
    function: frame.function,
    variables: frames.variablesAt(frame, now).map(({ name, value, scope, step }) => ({
      name,
      value: value === undefined ? null : preview(stream.values, value, VALUE_WIDTH),
      scope,
      line: recording.trace.sites[stream.siteOf(step)]!.site.lines[0],
    })),
  }));
}
