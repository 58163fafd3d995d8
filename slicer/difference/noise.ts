// Tells the differences that can explain a wrong value from those that only restate another input.
import { FIRST_SITE, Synthetic, type Origin, type StepId } from '../../trace/format.ts';
import { contentsOf } from '../../trace/preview.ts';
import { CONTROL, Need, POTENTIAL, type Closure } from '../closure/backward.ts';
import { Marks } from '../closure/marks.ts';
import { StepMap } from './step-map.ts';

/**
 * Gives whether a step reaches the wrong value by some way other than a decision that came out the same in both runs.
 * Of such a decision it only matters that it ran, so the sweep goes on to what controls it, and not to its operands.
 */
export function reachingSteps(
  closure: Closure,
  roots: Origin[],
  isSameDecision: (step: StepId) => boolean,
): (step: StepId) => boolean {
  const { stream } = closure;
  const marks = new Marks(stream.words.length);
  const starts = roots.map(Math.abs).filter((root) => stream.holds(root));
  for (const root of starts) marks.add(root, Need.Value);
  const reaches = (step: StepId): boolean => (marks.at(step) & Need.Value) !== 0;
  const end = starts.reduce((most, root) => Math.max(most, root + 2), 0);
  for (let step = marks.before(end); step > 0; step = marks.before(step)) {
    const site = stream.siteOf(step);
    // What a built-in makes takes its value from its control parent.
    const isGoverned = site >= FIRST_SITE || site === Synthetic.Join;
    closure.forEachDependence(step, (from, _, input) => {
      if (input !== CONTROL && !reaches(step)) return;
      const isDecided = input === POTENTIAL || (input === CONTROL && isGoverned);
      marks.add(from, isDecided && isSameDecision(from) ? Need.Presence : Need.Value);
    });
  }
  return reaches;
}

/** For each step that is one of `differing`, or was worked out from some, the earliest of those. */
export function inputsBehind(closure: Closure, differing: Set<StepId>): StepMap {
  const inputs = new StepMap(closure.stream);
  closure.forEachStep((step) => {
    const isSynthetic = closure.stream.siteOf(step) < FIRST_SITE;
    let first = differing.has(step) ? step : Infinity;
    closure.forEachDependence(step, (from, _, input) => {
      if (input >= 0 || (input === CONTROL && isSynthetic)) first = Math.min(first, inputs.get(from) ?? Infinity);
    });
    // An object differs by what it holds, which its own step does not depend on.
    const value = first === step ? closure.stream.values.valueOf(step) : undefined;
    for (const origin of value ? contentsOf(closure.stream.values, value) : [])
      first = Math.min(first, inputs.get(Math.abs(origin)) ?? Infinity);
    if (first < Infinity) inputs.set(step, first);
  });
  return inputs;
}
