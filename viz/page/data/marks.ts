// From a marked step, such as an entry of the story, to a criterion.
import type { Finding } from '../../../slicer/criteria/criterion.ts';
import { findingFor } from '../../../slicer/criteria/finding.ts';
import { describeOutcome } from '../../../slicer/explain/describe.ts';
import { refuse } from '../../../support/problem.ts';
import { FIRST_SITE, type StepId } from '../../../trace/format.ts';
import type { Moment } from '../../../trace/trace.ts';
import type { Run } from './run.ts';

/** The result of a built-in is on a synthetic step that its call has led to. */
function resultStepOf({ stream, step }: Moment): StepId {
  let result = step;
  for (let next = stream.endOf(step); stream.holds(next) && stream.siteOf(next) < FIRST_SITE; next = stream.endOf(next))
    if (stream.controlOf(next) === step && stream.values.valueOf(next)) result = next;
  return result;
}

/** Throws a WhysliceError if this run has no such mark. */
export function findMark(run: Run, index: number): Finding {
  const mark = run.markAt(index);
  const located = mark && run.locate(mark);
  if (mark === undefined || located === undefined)
    refuse('never-ran', 'This run has no step for that entry of the story');
  const { stream, step } = mark;
  const { id, site, file } = located;
  let [number, count] = [0, 0];
  stream.forEachStep((each, other) => {
    if (other === id) count++;
    if (each === step) number = count;
  });
  const isCall = site.kind === 'call';
  const span = isCall ? site.span : (site.target ?? site.operand ?? site.span);
  const via = { located, span, value: 'step' as const };
  const hits = [{ via, step: isCall ? resultStepOf(mark) : step, time: step }];
  const criterion = { file, line: site.lines[0], sites: [via], countsEachStep: true };
  const occurrence = { stream, hits, number, count, isSuspect: false, isMatch: true };
  const finding = { ...findingFor(criterion, occurrence, true), steps: [step] };
  return site.kind === 'predicate'
    ? { ...finding, kind: 'predicate', outcome: describeOutcome(located, stream, step) }
    : finding;
}
