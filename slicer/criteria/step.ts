// The criterion of one recorded step. A decision is asked as a predicate, and a call as its result.
import { FIRST_SITE, type StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Located, Stream, Trace } from '../../trace/trace.ts';
import type { CriterionSite, Finding } from './criterion.ts';
import { findingFor } from './finding.ts';
import { findingOf } from './instances.ts';
import type { StepStart } from './start.ts';

/** Whether elision leaves out steps of this site. */
export const canBeElided = ({ site }: Located): boolean => /^(read|parameter|argument)$/.test(site.kind);

/** The step that has a call's result, if one has, and all that stands for what the call did. */
function outcomeOf({ sites }: Trace, stream: Stream, call: StepId): { result?: StepId; roots: StepId[] } {
  const inFrame = new Set([call]);
  /** What a built-in has made, and the parameters of a traced function. */
  const own: StepId[] = [];
  let callee: Located | undefined;
  let returned: StepId | undefined;
  stream.forEachStep((step, id) => {
    const [control, located] = [Math.abs(stream.controlOf(step)), sites[id]];
    if (returned !== undefined || !inFrame.has(control)) return;
    if (control === call && (located === undefined || located.site.kind === 'parameter')) own.push(step);
    if (located === undefined) return;
    callee ??= located;
    // A getter runs with no step for its call.
    if (located.file !== callee.file || located.site.owner !== callee.site.owner) return;
    if (located.site.kind === 'return') returned = step;
    else if (located.site.kind !== 'call') inFrame.add(step);
  }, call);
  const hasValue = (step: StepId): boolean => stream.values.valueOf(step) !== undefined;
  // The step of the call itself has the result if that is a new object.
  const made = own.findLast((step) => stream.siteOf(step) < FIRST_SITE && hasValue(step));
  return { result: hasValue(call) ? call : (returned ?? made), roots: returned === undefined ? own : [returned] };
}

/** Which of its site's steps it is. As for a line, only those in tests count if some tests were picked. */
function countAt(recording: Recording, stream: Stream, step: StepId): { number: number; count: number } {
  const site = stream.siteOf(step);
  const isInTestsOnly = recording.isFocused && recording.testsAlong(stream)(step) !== undefined;
  const testAt = recording.testsAlong(stream);
  let [number, count] = [0, 0];
  stream.forEachStep((each, id) => {
    if (id !== site || (isInTestsOnly && testAt(each) === undefined)) return;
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

  const { result = step, roots = [] } = site.kind === 'call' ? outcomeOf(trace, stream, step) : {};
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
