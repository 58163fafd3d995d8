// Breakpoints on errors: at each `throw`, and where a test or a program has failed.
import type { Finding } from '../../slicer/criteria/criterion.ts';
import { findFailure } from '../../slicer/criteria/failures.ts';
import { findUncaught } from '../../slicer/criteria/uncaught.ts';
import { describeStep } from '../../slicer/explain/describe.ts';
import type { Recording } from '../../trace/recording.ts';
import { isFailing } from '../../trace/tests/results.ts';
import type { Stream } from '../../trace/trace.ts';
import { offsetOf, type Position } from '../position.ts';
import { hitBefore, stepsOf, type Breakpoint, type Hit } from './breakpoint.ts';

/** On each `throw` statement, whether or not its error is caught. */
export function throwBreakpoint(recording: Recording): Breakpoint {
  const { trace } = recording;
  const sites = trace.sites.flatMap((each) => (each?.site.kind === 'throw' && !each.site.isMadeUp ? each.id : []));
  return {
    offsetsIn: (stream) => stepsOf(recording, stream, sites),
    hitAt(stream, step) {
      const text = `This ${describeStep(trace.sites[stream.siteOf(step)]!, stream, step)}`;
      return { ...hitBefore(stream, step), text, failure: { name: 'throw', message: text } };
    },
  };
}

export function positionOf({ trace }: Recording, finding: Finding): Position {
  const { stream, steps, line } = finding;
  if (finding.kind !== 'error' || finding.fault === undefined) return { stream, step: steps[0] };
  const { site, after } = finding.fault;
  return { stream, step: stream.ownStep(after), isAfter: true, fault: { located: trace.sites[site]!, line } };
}

/** On the assertion or the error that each failing test fails with, or else on the error that ends the program. */
export function failureBreakpoint(recording: Recording): Breakpoint {
  const tests = recording.tests.filter((test) => isFailing(test) && recording.isTrusted(test));
  const ofTests = tests.flatMap((test) => {
    const { message } = test.failure!;
    const finding = findFailure(recording, test);
    return finding ? { finding, failure: { name: test.name, message } } : [];
  });
  const uncaught = ofTests.length > 0 ? undefined : findUncaught(recording);
  const all =
    uncaught?.kind === 'error'
      ? [{ finding: uncaught, failure: { name: 'Uncaught error', message: uncaught.error } }]
      : ofTests;
  const hits = all
    .map(({ finding, failure }): Hit => ({ position: positionOf(recording, finding), text: failure.message, failure }))
    .filter(({ position }) => position.step > 0);
  const hitsIn = (stream: Stream): Hit[] => hits.filter(({ position }) => position.stream === stream);
  return {
    offsetsIn: (stream) => Int32Array.from(hitsIn(stream), ({ position }) => offsetOf(position)).sort(),
    hitAt: (stream, offset) => hitsIn(stream).find(({ position }) => offsetOf(position) === offset),
  };
}
