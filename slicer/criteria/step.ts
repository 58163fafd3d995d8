// The criterion of one recorded step. A decision is asked as a predicate, and a call as its result.
import { callResultOf } from '../../trace/call-result.ts';
import type { StepId } from '../../trace/format.ts';
import { contentsOf } from '../../trace/preview.ts';
import type { Recording } from '../../trace/recording.ts';
import { forEachStepAt } from '../../trace/steps-by-site.ts';
import type { Located, Stream } from '../../trace/trace.ts';
import type { CriterionSite, Finding } from './criterion.ts';
import { findingFor } from './finding.ts';
import { findingOf } from './instances.ts';
import type { HeldStart, StepStart } from './start.ts';

/** Whether elision leaves out steps of this site. */
export const canBeElided = ({ site }: Located): boolean => /^(read|parameter|argument)$/.test(site.kind);

/** Which of its site's steps it is. As for a line, only those in tests count if some tests were picked. */
function countAt(recording: Recording, stream: Stream, step: StepId): { number: number; count: number } {
  const site = stream.siteOf(step);
  const isInTestsOnly = recording.isFocused && recording.testsAlong(stream)(step) !== undefined;
  const testAt = recording.testsAlong(stream);
  let [number, count] = [0, 0];
  forEachStepAt(recording, stream, [site], (each) => {
    if (isInTestsOnly && testAt(each) === undefined) return;
    count++;
    if (each === step) number = count;
  });
  return { number, count };
}

export function findStep(recording: Recording, { stream: index, step }: StepStart, followsControl: boolean): Finding {
  const { trace } = recording;
  const stream = trace.streams[index];
  const located = trace.sites[stream.siteOf(step)]!;
  const { site, file } = located;
  const { number, count } = countAt(recording, stream, step);
  const test = recording.testsAlong(stream)(step)?.test;
  if (site.kind === 'predicate')
    return findingOf({ stream, step, located, number, countedIn: { region: 'outside' } }, count, test);

  const { result = step, roots = [] } = site.kind === 'call' ? callResultOf(trace, stream, step) : {};
  const span = (site.kind === 'write' ? site.target : site.operand) ?? site.span;
  const via: CriterionSite = { located, span, value: 'step' };
  const finding = findingFor(
    { file, line: site.lines[0], sites: [via], countsEachStep: true },
    { stream, hits: [{ via, step: result, time: step }], number, count, test, isSuspect: false, isMatch: true },
    followsControl,
  );
  if (recording.details.isElided && canBeElided(located)) {
    const message = `The run left out some steps of \`${finding.expression}\`, so it may have had more occurrences`;
    finding.warnings.push({ code: 'not-in-trace', message });
  }
  return { ...finding, steps: [step], roots: [step, ...roots, ...finding.roots] };
}

export function findHeld(recording: Recording, { stream: index, step, origin, value, ...named }: HeldStart): Finding {
  const stream = recording.trace.streams[index];
  const { file } = recording.trace.sites[stream.siteOf(step)]!;
  const roots = [origin, ...(value ? contentsOf(stream.values, value) : [])];
  const test = recording.testsAlong(stream)(step)?.test.name;
  const only = { occurrence: 1, occurrences: 1, steps: [step], values: [value], warnings: [] };
  return { ...named, ...only, kind: 'value', file, stream, roots, test };
}
