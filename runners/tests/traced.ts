// Traces tests, and checks that each ends as it does untraced.
import { readFileSync } from 'node:fs';
import type { Problem } from '../../support/problem.ts';
import { loadStream } from '../../trace/file.ts';
import type { Recording } from '../../trace/recording.ts';
import { canBeTraced, Results, type Test } from '../../trace/tests/results.ts';
import { parseNotes, Trace } from '../../trace/trace.ts';
import type { Recorder } from '../record.ts';
import { recordingOf } from '../recording-of.ts';
import { doubtsOf } from './divergence.ts';
import { endsAlike } from './endings.ts';
import { factsFor, foresee, type Use } from './foresight.ts';
import { following } from './progress.ts';
import { counterpartsOf, Repeater, type Repeats } from './repeat.ts';
import { testsOf, type SuiteOptions } from './suite.ts';
import type { Survey } from './survey.ts';
import { checkRepeats, isTrusted } from './trust.ts';

export interface TracedTests {
  /** Its sites are in the files that ran. */
  recording: Recording;
  /** For each test that ended as it had before, how it went this time. */
  tests: Map<Test, Test>;
  /** Those that end now one way and now another, traced or not. */
  flaky: Set<Test>;
  warnings: Problem[];
}

const INTERRUPTED: Problem = { code: 'interrupted', message: 'Tracing was interrupted, so some tests have no slice' };

async function checkTraced(
  options: SuiteOptions,
  survey: Survey,
  repeater: Repeater,
  repeats: Repeats,
): Promise<Omit<TracedTests, 'recording'>> {
  const repeat = (tests: Test[]): Promise<Repeats> => repeater.run(tests);
  const isInterrupted = (): boolean => repeater.isInterrupted;
  const diverged = await checkRepeats({ options, survey, run: 'traced', repeater, repeat, isInterrupted }, repeats);
  const tests = new Map<Test, Test>();
  for (const [test, again] of repeats) if (isTrusted(test, again, diverged.get(test))) tests.set(test, again!);
  const isUndecided = [...repeats.keys()].some((test) => !tests.has(test) && !diverged.has(test));
  return {
    tests,
    flaky: new Set([...diverged.keys()].filter((test) => diverged.get(test)!.cause === 'flaky')),
    warnings: [...doubtsOf(diverged.values()), ...(isUndecided || isInterrupted() ? [INTERRUPTED] : [])],
  };
}

const UNFOLDED: Problem = {
  code: 'packages-not-folded',
  message: 'A test ended otherwise while its packages were traced, so they ran plain, and its slice stops at them',
  help: 'Traced code is slower. Raise a time limit of the test, or leave a busy package out with `{ exclude }`.',
};

/** A package that works out hashes, say, may be too slow for a test's time limit. An answer that stops at it beats none. */
async function retryUnfolded(
  recorder: Recorder,
  repeats: Repeats,
  trace: (tests: Test[]) => Promise<Repeats>,
): Promise<Problem[]> {
  const changed = [...repeats.keys()].filter((test) => !endsAlike(test, repeats.get(test)));
  if (changed.length === 0 || recorder.isStopped || !(await recorder.stopFolding())) return [];
  const mended = [...(await trace(changed))].filter(([test, again]) => endsAlike(test, again));
  for (const [test, again] of mended) repeats.set(test, again);
  return mended.length > 0 ? [UNFOLDED] : [];
}

interface Tracing {
  /** Whether to go straight to the whole command. */
  together?: boolean;
  /** With this, what that needs to know of the sources is worked out meanwhile. */
  use?: Use;
}

/** Traces no other tests if that can be helped. */
export async function traceTests(
  recorder: Recorder,
  survey: Survey,
  wanted: Test[],
  options: SuiteOptions,
  { together = false, use }: Tracing = {},
): Promise<TracedTests> {
  const repeater = new Repeater(recorder, survey);
  const { onProgress } = options;
  const tell = (started: number): void =>
    onProgress!({ phase: 'tracing', tests: Math.min(started, wanted.length), total: wanted.length });
  const trace = (tests: Test[]): Promise<Repeats> => (together ? repeater.runWhole(tests) : repeater.run(tests));
  const running = following(recorder, onProgress && tell, () => trace(wanted));
  if (use !== undefined) foresee(recorder, survey, wanted, running, use);
  const repeats = await running;
  const unfolded = await retryUnfolded(recorder, repeats, trace);
  const recorded = await recorder.finish();
  const { tests, flaky, warnings } = await checkTraced(options, survey, repeater, repeats);
  const jobs = new Set([...tests.values()].map(({ job }) => job));
  const streams = recorded.streams
    .filter(({ notes }) =>
      parseNotes(readFileSync(notes)).some((note) => note.type === 'process' && jobs.has(note.job)),
    )
    .map(loadStream);
  // The survey has given the others already.
  const own = recorded.warnings.filter(
    (warning) => !survey.warnings.some(({ message }) => message === warning.message),
  );
  return {
    recording: recordingOf(
      new Trace(recorded.sources, streams, recorded.ending),
      { cwd: recorder.job.cwd, tests: [...tests.values()] },
      factsFor(recorder, recorded.sources),
    ),
    tests,
    flaky,
    warnings: [...warnings, ...unfolded, ...own],
  };
}

/** For a recorder that has traced a whole test command once. Gives the traced tests that no answer may rest on. */
export async function checkWholeTrace(
  recorder: Recorder,
  survey: Survey,
  options: SuiteOptions,
): Promise<{ untrusted: Test[]; warnings: Problem[] }> {
  const ran = testsOf(survey.parts[0], new Results(recorder.notes()), 0, recorder.finished[0]).tests;
  const repeats = counterpartsOf(survey, survey.tests.filter(canBeTraced), ran);
  const { tests, warnings } = await checkTraced(options, survey, new Repeater(recorder, survey), repeats);
  return { untrusted: [...repeats].flatMap(([test, again]) => (tests.has(test) ? [] : (again ?? []))), warnings };
}
