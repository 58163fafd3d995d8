// Where a run kept values, and why a step has none.
import type { StepId } from './format.ts';
import type { Stream } from './trace.ts';

export interface Keeping {
  /** Whether values were being kept at the step. */
  isKept: boolean;
  /** Whether the value budget had run out before it. If so, even a value that was kept may lack some of its contents. */
  isPastBudget: boolean;
  /** Set if the step has no value for want of budget: why, in a few words for the user. */
  reason?: string;
}

export function keepingAt(stream: Stream, step: StepId): Keeping {
  const end = stream.notesOf('values-end').at(0)?.step ?? Infinity;
  const countOf = (type: 'values-resume' | 'values-pause'): number =>
    stream.notesOf(type).filter((note) => note.step <= step).length;
  const isPastBudget = end < step;
  const isKept = !isPastBudget || countOf('values-resume') > countOf('values-pause');
  if (isKept || stream.values.valueOf(step) !== undefined) return { isKept, isPastBudget };
  return { isKept, isPastBudget, reason: end === 0 ? 'no values were kept' : 'past the value budget' };
}
