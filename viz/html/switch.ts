// The report of a run beside those with outcomes forced.
import type { AnyProblem } from '../../analysis/problem.ts';
import { clip } from '../../analysis/words.ts';
import { partingOf, type Comparison } from '../../predswitch/comparison.ts';
import type { Observation } from '../../predswitch/session.ts';
import { withoutSecrets } from '../../runners/standings.ts';
import { pack } from '../../slicer/portable/pack.ts';
import { prepareRelevant } from '../../slicer/potential/prepare.ts';
import { Slicing } from '../../slicer/slicing.ts';
import { verdictOf } from '../switch.ts';
import type { Report, ShownRun } from './report.ts';
import { reportOfSlice } from './slice.ts';

const MOST_CHARACTERS = 20_000;

function endingOf(test: string | undefined, { outcome, message, rerun, census }: Observation): Partial<ShownRun> {
  const files = census.trace.files.map(({ source }) => source);
  return {
    verdict: { isGood: outcome === 'passed', text: verdictOf(test, outcome), message },
    // What a test runner prints is mostly its own.
    output: test === undefined ? clip(withoutSecrets(rerun.finished.stdout, files), MOST_CHARACTERS) : undefined,
  };
}

export async function reportOfSwitch(
  { test, original, critical, switched }: Comparison,
  summary: string[],
  warnings: AnyProblem[],
): Promise<Report> {
  const { census, finding } = original;
  const kind = critical.length > 0 ? 'relevant' : 'full';
  if (kind === 'relevant') await prepareRelevant(census);
  const partings = switched.map(({ observation }) => partingOf(census, observation.census));
  const slicing = new Slicing(census, [finding ?? [], critical].flat(), kind);
  const marks = partings.map((each) => each?.original);
  const report = reportOfSlice(slicing, warnings, marks);
  const others = switched.map(({ forces, observation }, i) => ({
    packed: pack(observation.census, [observation.finding ?? []].flat(), [partings[i]?.switched]),
    forces,
    ...endingOf(test, observation),
  }));
  return { ...report, summary, runs: [{ ...report.runs[0], ...endingOf(test, original) }, ...others] };
}
