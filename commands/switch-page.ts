// The report of a run beside those with outcomes forced.
import { partingOf, type ComparedRuns } from '../predswitch/comparison.ts';
import type { Observation } from '../predswitch/session.ts';
import { withoutSecrets } from '../runners/standings.ts';
import { pack } from '../slicer/portable/pack.ts';
import { Slicing } from '../slicer/slicing.ts';
import type { AnyProblem } from '../support/problem.ts';
import { clip } from '../support/wording.ts';
import type { Report, ShownRun } from '../viz/html/report.ts';
import { reportOfSlice } from '../viz/html/slice.ts';
import { verdictOf } from '../viz/switch.ts';

/** Of a run's output, in a page. */
export const MOST_CHARACTERS = 20_000;

function endingOf(test: string | undefined, { outcome, message, rerun, recording }: Observation): Partial<ShownRun> {
  const files = recording.trace.files.map(({ source }) => source);
  return {
    verdict: { isGood: outcome === 'passed', text: verdictOf(test, outcome), message },
    // What a test runner prints is mostly its own.
    output: test === undefined ? clip(withoutSecrets(rerun.finished.stdout, files), MOST_CHARACTERS) : undefined,
  };
}

export async function reportOfSwitch(
  { test, original, critical, switched }: ComparedRuns,
  summary: string[],
  warnings: AnyProblem[],
): Promise<Report> {
  const { recording, finding } = original;
  const kind = critical.length > 0 ? 'relevant' : 'full';
  const partings = switched.map(({ observation }) => partingOf(recording, observation.recording));
  const slicing = new Slicing(recording, [finding ?? [], critical].flat(), kind);
  const marks = partings.map((each) => each?.original);
  const failure = new Slicing(recording, [finding ?? []].flat(), 'relevant');
  const report = reportOfSlice(slicing, warnings, marks, failure);
  const others = switched.map(({ forces, observation }, i) => ({
    packed: pack(observation.recording, [observation.finding ?? []].flat(), [partings[i]?.switched]),
    forces,
    ...endingOf(test, observation),
  }));
  return {
    ...report,
    summary,
    isOfSomeTests: test !== undefined,
    runs: [{ ...report.runs[0], ...endingOf(test, original) }, ...others],
  };
}
