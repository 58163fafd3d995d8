// The instances that are worth flipping, in the order to try them.
import { RelevantClosure } from '../slicer/closure/relevant.ts';
import type { Finding } from '../slicer/criteria/criterion.ts';
import { canBeFlipped, instancesOf, type Instance } from '../slicer/criteria/instances.ts';
import { potentialOf } from '../slicer/potential/potential.ts';
import type { Coverage } from '../trace/coverage.ts';
import type { Span, StepId } from '../trace/format.ts';
import type { Recording } from '../trace/recording.ts';
import type { Test } from '../trace/tests/results.ts';
import type { Located } from '../trace/trace.ts';
import type { Order } from './result.ts';
import { withSuspectsEarly } from './suspects.ts';

/** A failure, as a trace has it. */
export interface TracedFailure {
  recording: Recording;
  test: Test;
  /** Missing if no traced code had a part in it. */
  finding?: Finding;
  isTestCode(file: string): boolean;
  /** With this, the predicates that it suspects come early in the order `distance`. */
  coverage?: Coverage;
}

export interface Candidates {
  instances: Instance[];
  /** What a run must get to as often as the failing one did. Else it has only skipped the assertion. */
  assertion?: { file: string; span: Span };
}

const GIVES_UP = /^throw\b|\bexit(Code)?\b|\bfail\s*\(|^[\w.]+\(\s*(false|0)\s*[,)]/;

/** The predicates that govern a step within its own call, nearest first. */
function guardsOf({ trace }: Recording, { stream, steps }: Finding): StepId[] {
  const guards: StepId[] = [];
  for (let step = steps[0]; ; guards.push(step)) {
    step = Math.abs(stream.controlOf(step));
    if (trace.sites[stream.siteOf(step)]?.site.kind !== 'predicate') return guards;
  }
}

/** A `throw` or a `fail()` is no assertion by itself, but with the `if` around it, it is. */
function assertionOf({
  recording,
  test,
  finding,
  isTestCode,
}: TracedFailure): { located: Located; guards: StepId[]; isGuard: boolean } | undefined {
  const { reason, blame, message = '' } = test.failure ?? {};
  if (finding === undefined || blame === undefined || reason === 'output') return undefined;
  const siteOf = (step: StepId): Located => recording.trace.sites[finding.stream.siteOf(step)]!;
  const located = siteOf(finding.steps[0]);
  const guards = guardsOf(recording, finding);
  const isProgram = test.key === '' && test.file === undefined;
  if (!isProgram && !isTestCode(located.file.path)) return undefined;
  if (GIVES_UP.test(located.file.quote(located.site.span))) {
    const isCheck = guards.length > 0 && (!isProgram || located.site.owner === undefined || /^Assert/.test(message));
    return isCheck ? { located: siteOf(guards[0]), guards, isGuard: true } : undefined;
  }
  const isAssertion = blame.compares || /^\w*Assert|expect\(/.test(message) || (!blame.raised && blame.step > 0);
  return isAssertion ? { located, guards, isGuard: false } : undefined;
}

/** The first step that came too late to cause the failure. */
function endOf({ test, finding }: TracedFailure): StepId {
  if (finding === undefined || test.failure === undefined) return Infinity;
  if (test.key === '') return test.failure.reason === 'output' ? finding.steps[0] : Infinity;
  return test.early.spans.at(-1)?.[1] ?? Infinity;
}

export async function candidatesOf(traced: TracedFailure, order: Order): Promise<Candidates> {
  const { recording, test, finding, isTestCode, coverage } = traced;
  const assertion = assertionOf(traced);
  const [end, guards] = [endOf(traced), new Set(assertion?.guards)];
  const isPartOfGuard = ({ file, site }: Located): boolean =>
    assertion?.isGuard === true &&
    file === assertion.located.file &&
    site.statement[0] === assertion.located.site.statement[0];
  const instances = instancesOf(recording, test, (located) => canBeFlipped(located) && !isPartOfGuard(located))
    .filter(({ stream, step }) => stream !== finding?.stream || (step < end && !guards.has(step)))
    .reverse();

  if (order === 'distance' && finding !== undefined) {
    const { distances } = new RelevantClosure(recording.trace, finding.stream, potentialOf(recording), [finding]);
    const inTests = new Set(recording.trace.files.filter(({ path }) => test.key !== '' && isTestCode(path)));
    const distanceOf = ({ stream, step }: Instance): number =>
      (stream === finding.stream && distances[step]) || 2 ** 32;
    instances.sort(
      (a, b) =>
        Number(inTests.has(a.located.file)) - Number(inTests.has(b.located.file)) || distanceOf(a) - distanceOf(b),
    );
  }
  const { file, site } = assertion?.located.asRun ?? assertion?.located ?? {};
  const ordered = order === 'distance' && coverage ? withSuspectsEarly(instances, coverage) : instances;
  return { instances: ordered, assertion: file && { file: file.path, span: site!.span } };
}
