// Traces a test as it ran before some changes.
import type { RecordingPlan } from '../runners/record.ts';
import { recordingOf } from '../runners/recording-of.ts';
import type { RerunOptions } from '../runners/rerun/options.ts';
import type { Survey } from '../runners/tests/survey.ts';
import type { Version } from '../slicer/difference/versions.ts';
import { refuse } from '../support/problem.ts';
import { loadStream } from '../trace/file.ts';
import type { Test } from '../trace/tests/results.ts';
import { Trace } from '../trace/trace.ts';
import type { Changes } from './changes.ts';
import { EarlierProject, type Way } from './earlier.ts';
import { hunksOf, type Hunk } from './hunks.ts';
import { bySide } from './sides.ts';

/**
 * The tests stay as they are now, so that both runs have the same inputs, unless only their earlier form passes.
 * Nothing if it was stopped.
 */
export async function traceBefore(
  options: RerunOptions,
  survey: Survey,
  changes: Changes,
  failing: Test,
  plan: RecordingPlan,
): Promise<Version | undefined> {
  const { sources, ofTests } = bySide(options, survey, changes.files.flatMap(hunksOf));
  const project = new EarlierProject(options, survey);
  const trace = (hunks: Hunk[], way: Way): Promise<Version | 'failed' | undefined> =>
    project.without(hunks, plan, async (recorder) => {
      const test = (await project.run(recorder, [failing], way)).get(failing);
      if (test?.verdict !== 'passed') return 'failed';
      const { sources: files, streams, ending } = await recorder.finish();
      const details = { cwd: recorder.job.cwd, tests: [test] };
      return { test, recording: recordingOf(new Trace(files, streams.map(loadStream), ending), details) };
    });
  try {
    for (const hunks of [sources, ofTests.length > 0 ? [...sources, ...ofTests] : []])
      for (const way of hunks.length > 0 ? project.waysFor([failing]) : []) {
        const traced = await trace(hunks, way);
        if (traced !== 'failed') return traced;
      }
  } finally {
    await project.close();
  }
  const help = 'Name an earlier commit, pick another test with `{ test }`, or leave out `{ since }`.';
  return refuse('fails-before', `"${failing.name}" does not pass with the sources of ${changes.ref} either`, help);
}
