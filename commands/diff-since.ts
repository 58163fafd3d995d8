// The library's `diff` of one test before and after the changes since a commit.
import { traceBefore } from '../regression/before.ts';
import { changesSince, noChangesSince } from '../regression/changes.ts';
import { pinsFor } from '../runners/protocol.ts';
import { withRecorder, type RecordingPlan } from '../runners/record.ts';
import { coverageIn, type TracingPlan } from '../runners/recordings.ts';
import { survey } from '../runners/tests/survey.ts';
import { traceTests } from '../runners/tests/traced.ts';
import { compareVersions, nothingCompared, type Compared } from '../slicer/difference/compare.ts';
import { workingDirectory } from '../support/paths.ts';
import { WhysliceError } from '../support/problem.ts';
import { nameFrom } from '../support/source-files.ts';
import { followMaps } from '../trace/source-maps/follow.ts';
import { failingTestIn, refuseIfFlaky } from './diff-failure.ts';
import { keeperFor } from './last.ts';
import type { SourceOptions } from './source.ts';

export function diffSince(options: SourceOptions, ref: string, given: TracingPlan): Promise<Compared> {
  const cwd = workingDirectory(options);
  const changes = changesSince(cwd, ref);
  if (changes.files.length === 0) throw new WhysliceError(noChangesSince(ref));
  // With one seed and one starting time, random numbers and dates make few differences.
  const pins = pinsFor({});
  const plan: RecordingPlan = { mode: 'trace', ...given, pins };
  return withRecorder(options, plan, async (recorder) => {
    const keeper = options.keep ? keeperFor(options, given, []) : undefined;
    const surveyed = await survey({ ...options, onStart: keeper?.onStart }, { pins: { seed: pins.seed } });
    const failing = failingTestIn(surveyed, options.test);
    if (Array.isArray(failing)) return nothingCompared(failing);
    const traced = await traceTests(recorder, surveyed, [failing], options);
    refuseIfFlaky(traced);
    const [test, warnings] = [traced.tests.get(failing), [...surveyed.warnings, ...traced.warnings]];
    if (test === undefined) return nothingCompared(warnings);
    const recording = traced.recording.with({ only: 'some', coverage: coverageIn(surveyed, options), warnings });
    keeper?.keep(recording);

    const before = await traceBefore(options, surveyed, changes, failing, plan);
    if (before === undefined)
      return nothingCompared([...warnings, { code: 'interrupted', message: `The run at ${ref} was interrupted` }]);
    const formerNames = new Map(
      changes.files.flatMap(({ name, before: was }) => (was ? [[name, nameFrom(cwd, was.file)] as const] : [])),
    );
    return compareVersions({ recording: await followMaps(recording, []), test }, before, formerNames, ref);
  });
}
