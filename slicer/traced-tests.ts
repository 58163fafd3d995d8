// Traces chosen tests of a survey, and no others if that can be helped.
import { readFileSync } from 'node:fs';
import { loadStream } from '../analysis/trace/file.ts';
import { parseNotes, Trace } from '../analysis/trace/trace.ts';
import type { Recorder } from '../runners/record.ts';
import { repeat, type Repeated } from '../runners/tests/repeat.ts';
import type { Test } from '../runners/tests/results.ts';
import type { Survey } from '../runners/tests/survey.ts';

export interface TracedTests extends Repeated {
  trace: Trace;
}

/** A test that was killed may have been looping, and would fill the disk with steps. */
export const canBeTraced = ({ failure }: Test): boolean => failure?.reason !== 'killed';

export async function traceTests(
  recorder: Recorder,
  survey: Survey,
  wanted: Test[],
  how: Parameters<typeof repeat>[3],
): Promise<TracedTests> {
  const { tests, flaky, warnings } = await repeat(recorder, survey, wanted, how);
  const recording = await recorder.finish();
  const jobs = new Set([...tests.values()].map(({ job }) => job));
  const streams = recording.streams
    .filter(({ notes }) =>
      parseNotes(readFileSync(notes)).some((note) => note.type === 'process' && jobs.has(note.job)),
    )
    .map(loadStream);
  // The survey has given the others already.
  const own = recording.warnings.filter(
    (warning) => !survey.warnings.some(({ message }) => message === warning.message),
  );
  return {
    trace: new Trace(recording.sources, streams, recording.ending),
    tests,
    flaky,
    warnings: [...own, ...warnings],
  };
}
