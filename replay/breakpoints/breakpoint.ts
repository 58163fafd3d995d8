// What makes a replay stop, and the conditions that any such thing may have.
import { getOrInsert } from '../../support/maps.ts';
import { refuse, WhysliceError } from '../../support/problem.ts';
import type { StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import { forEachStepAt } from '../../trace/steps-by-site.ts';
import type { Stream } from '../../trace/trace.ts';
import type { Expression } from '../evaluate.ts';
import type { Position } from '../position.ts';

export interface Hit {
  position: Position;
  /** What happens there, or why its condition could not be tested. */
  text?: string;
  /** Set at a failure. */
  failure?: { name: string; message: string };
}

export interface Breakpoint {
  /** Where it may be hit, in ascending order, as `offsetOf` gives them. */
  offsetsIn(stream: Stream): ArrayLike<number>;
  /** Nothing if it is not hit there after all. */
  hitAt(stream: Stream, offset: number): Hit | undefined;
}

export const hitBefore = (stream: Stream, step: StepId): Hit => ({ position: { stream, step } });

export function stepsOf(recording: Recording, stream: Stream, sites: number[]): StepId[] {
  const steps: StepId[] = [];
  forEachStepAt(recording, stream, sites, (step) => steps.push(step));
  return steps;
}

/** A condition that throws does not hold. One that needs what was not recorded stops the replay, as it may hold. */
export function withCondition(recording: Recording, breakpoint: Breakpoint, condition: Expression): Breakpoint {
  return {
    ...breakpoint,
    hitAt(stream, step) {
      const hit = breakpoint.hitAt(stream, step);
      try {
        return hit && condition.holdsAt({ recording, stream, step, now: step - 1 }) ? hit : undefined;
      } catch (error) {
        if (!(error instanceof WhysliceError)) return undefined;
        return { ...hit!, text: `The condition \`${condition.text}\` could not be tested. ${error.message}` };
      }
    },
  };
}

/** Hits count from the start of their thread, so a count means the same in both directions. */
export function withHitCount(breakpoint: Breakpoint, text: string): Breakpoint {
  const [, operator = '=', digits] = /^\s*(>=?|<=?|%|={1,3})?\s*(\d+)\s*$/.exec(text) ?? [];
  if (digits === undefined) refuse('usage', `\`${text}\` is no hit count`, 'Write one such as `3`, `>= 3` or `% 3`.');
  const n = Number(digits);
  const fits = (count: number): boolean =>
    ({ '>': count > n, '>=': count >= n, '<': count < n, '<=': count <= n, '%': count % n === 0 })[operator] ??
    count === n;
  const offsets = new Map<Stream, number[]>();
  const find = (stream: Stream): number[] =>
    Array.from(breakpoint.offsetsIn(stream))
      .filter((offset) => breakpoint.hitAt(stream, offset))
      .filter((_, i) => fits(i + 1));
  return {
    ...breakpoint,
    offsetsIn: (stream) => getOrInsert(offsets, stream, () => find(stream)),
  };
}
