// Two runs step by step, from just before they part.
import { diffArrays } from 'diff';
import { describeStep } from '../../../slicer/explain/describe.ts';
import type { Located, Moment } from '../../../trace/trace.ts';
import type { Run } from './run.ts';
import { Timeline } from './timeline.ts';

export interface ShownStep extends Moment {
  located: Located;
  text: string;
  isParting: boolean;
}

const BEFORE = 3;
export const AFTER = 200;

function shownStepsOf(run: Run, { stream, step: parting }: Moment): ShownStep[] {
  const timeline = Timeline.of(run, stream);
  const index = timeline.stops.indexOf(parting);
  return timeline.stops.slice(Math.max(index - BEFORE, 0), index + AFTER).map((step) => {
    const located = timeline.at(step);
    return { stream, step, located, text: describeStep(located, stream, step), isParting: step === parting };
  });
}

/** A row has both if they ran the same code there. */
export function align(sides: [Run, Moment][]): (ShownStep | undefined)[][] {
  const [left, right] = sides.map(([run, parting]) => shownStepsOf(run, parting));
  const [one, other] = [left, right].map((steps) => steps.map(({ located }) => located.id));
  let [i, k] = [0, 0];
  return diffArrays(one, other).flatMap(({ added, removed, value }) =>
    value.map(() => [added ? undefined : left[i++], removed ? undefined : right[k++]]),
  );
}
