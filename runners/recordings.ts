// Gets a recording, by running a program or from a file.
import path from 'node:path';
import { getOrInsert } from '../support/maps.ts';
import { existingFile, workingDirectory } from '../support/paths.ts';
import { WhysliceError } from '../support/problem.ts';
import { coverageOf, type Coverage } from '../trace/coverage.ts';
import type { Facts } from '../trace/facts.ts';
import { loadStream, openTrace } from '../trace/file.ts';
import type { Recording, RecordingDetails } from '../trace/recording.ts';
import { testsNamed } from '../trace/tests/names.ts';
import { canBeTraced, isFailing, Results, type Test } from '../trace/tests/results.ts';
import { Trace } from '../trace/trace.ts';
import { StandardInput } from './input.ts';
import { withRecorder, type Recorder, type RecordingPlan } from './record.ts';
import { recordingOf } from './recording-of.ts';
import { isDoubt } from './tests/divergence.ts';
import { testCodeIn } from './tests/roles.ts';
import type { SuiteOptions } from './tests/suite.ts';
import { looksLikeTests, survey, type Survey } from './tests/survey.ts';
import { checkWholeTrace, traceTests } from './tests/traced.ts';

/** What a run is to record, beside its steps. */
export interface TracingPlan extends Pick<
  RecordingPlan,
  'watches' | 'elision' | 'valueBudget' | 'occurrence' | 'keepsOutput' | 'pins'
> {
  /** Whether only the failing tests of a suite are wanted. */
  isOfFailures?: boolean;
  /** How long a program has. */
  seconds?: number;
}

type Recorded = Pick<RecordingDetails, 'tests' | 'only' | 'coverage' | 'untrusted' | 'warnings'> & {
  trace: Trace;
  facts?: Facts;
};

const focusedRecordings = (): Map<string, Recording> => new Map();

/** The recording, with only the tests of a name if there is one. */
export const focused = (recording: Recording, name: string | undefined): Recording =>
  name === undefined
    ? recording
    : getOrInsert(recording.index(focusedRecordings), name, () =>
        recording.with({ tests: testsNamed(recording.tests, name), isFocused: true, only: 'some' }),
      );

function reportedIn(trace: Trace): Test[] {
  const tests = new Results(trace.streams.map(({ notes }) => notes)).reported(0, trace.ending.signal !== null);
  for (const test of tests) test.name ||= path.basename(test.file ?? 'the program');
  return tests;
}

export const coverageIn = (surveyed: Survey, options: SuiteOptions): Coverage =>
  coverageOf(surveyed.counted, surveyed.tests, testCodeIn(workingDirectory(options), surveyed, options.include));

/** Tests then run untraced too, for the trust check. Any other program runs only once, as it may do what cannot be undone. */
async function traceOnce(recorder: Recorder, options: SuiteOptions, { seconds, pins }: TracingPlan): Promise<Recorded> {
  const { stdin } = options;
  // A stream is this process's own standard input, which the program reads by itself.
  const input = stdin === undefined || typeof stdin === 'function' ? undefined : new StandardInput(stdin);
  await recorder.run({ ...recorder.job, input, seconds });
  const { sources, streams, ending, warnings } = await recorder.finish();
  const trace = new Trace(sources, streams.map(loadStream), ending);
  const recorded = { trace, tests: reportedIn(trace), warnings };
  if (!looksLikeTests(options) || ending.signal !== null || recorder.finished[0].stopped !== undefined) return recorded;
  const untraced = { ...options, output: 'ignore', stdin: input && stdin } as const;
  const surveyed = await survey(untraced, { pins: pins && { seed: pins.seed } });
  const checked = await checkWholeTrace(recorder, surveyed, options);
  return {
    ...recorded,
    coverage: coverageIn(surveyed, options),
    untrusted: checked.untrusted,
    warnings: [...checked.warnings, ...warnings],
  };
}

/** Counters find the tests that matter, and only those are traced. */
async function traceChosen(recorder: Recorder, options: SuiteOptions, plan: TracingPlan): Promise<Recorded> {
  const { pins } = plan;
  await recorder.ready;
  const surveyed = await survey(options, { pins: pins && { seed: pins.seed }, next: recorder });
  const { tests, finished, warnings } = surveyed;
  const chosen = options.test === undefined ? tests.filter(isFailing) : testsNamed(tests, options.test);
  const wanted = chosen.filter(canBeTraced);
  for (const { name } of chosen.filter((test) => !canBeTraced(test)))
    warnings.push({
      code: 'no-slice',
      message: `"${name}" was killed, and is not traced`,
      help: '`locate()` ranks what it ran.',
    });
  const only = options.test === undefined ? 'failing' : 'some';
  if (wanted.length === 0 || finished.stopped === 'interrupted')
    return { trace: new Trace([], [], finished), tests: tests.some(isFailing) ? chosen : tests, only, warnings };
  const traced = await traceTests(recorder, surveyed, wanted, options, {
    use: plan.isOfFailures ? 'story' : undefined,
  });
  return {
    trace: traced.recording.trace,
    facts: traced.recording.facts,
    tests: traced.recording.tests,
    only: surveyed.isWhole ? undefined : only,
    coverage: coverageIn(surveyed, options),
    warnings: [...warnings, ...traced.warnings],
  };
}

/** Whether a run traces only some tests. */
export const tracesChosen = (options: SuiteOptions, isOfFailures = false): boolean =>
  (options.test ?? options.inputs ?? options.expectedOutput) !== undefined || (isOfFailures && looksLikeTests(options));

export async function recordRun(options: SuiteOptions, plan: TracingPlan): Promise<Recording> {
  const { isOfFailures, seconds, ...recorded } = plan;
  const isSuite = looksLikeTests(options);
  const isChosen = tracesChosen(options, isOfFailures);
  const output = options.onProgress && isSuite ? 'ignore' : 'stderr';
  const { trace, facts, ...details } = await withRecorder(
    { output, ...options },
    { mode: 'trace', ...recorded },
    (recorder) =>
      isChosen ? traceChosen(recorder, options, plan) : traceOnce(recorder, options, { seconds, pins: plan.pins }),
  );
  const doubt = details.warnings?.find(isDoubt);
  // With no trace left to ask, any other error would blame the question.
  if (doubt && trace.streams.length === 0 && (!isOfFailures || plan.watches?.length)) throw new WhysliceError(doubt);
  return recordingOf(
    trace,
    { ...details, cwd: workingDirectory(options), isFocused: options.test !== undefined },
    facts,
  );
}

/** Checks the whole file. `name` is its path as the user gave it. */
export function openRecording(cwd: string, name: string): Recording {
  const trace = openTrace(existingFile(cwd, name), name);
  const recording = recordingOf(trace, { cwd, savedAs: name, tests: reportedIn(trace) });
  const isCut =
    trace.ending.signal === null &&
    // Test runners kill their workers.
    recording.tests.length === 0 &&
    recording.streams.some((stream) => stream.notesOf('end').length === 0 && !stream.notesOf('window').at(0)?.isLive);
  const message = 'A process or thread stopped recording before its end, so the trace lacks its last steps';
  return isCut ? recording.with({ warnings: [{ code: 'recording-stopped', message }] }) : recording;
}
