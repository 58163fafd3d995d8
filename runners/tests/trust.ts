// The trust check: finds out why a test has ended otherwise than in the survey, by running it again both ways.
import { workingDirectory } from '../../support/paths.ts';
import type { Test } from '../../trace/tests/results.ts';
import { withRecorder, type RecordingPlan } from '../record.ts';
import { divergenceOf, type Divergence } from './divergence.ts';
import { endsAlike, endsSame } from './endings.ts';
import { Repeater, type Repeats } from './repeat.ts';
import type { SuiteOptions } from './suite.ts';
import type { Survey } from './survey.ts';

export interface TrustCheck {
  options: SuiteOptions;
  survey: Survey;
  /** How the runs that are checked differ from the survey. */
  run: Divergence['run'];
  /** Makes another such run. */
  repeat(tests: Test[]): Promise<Repeats>;
  isInterrupted(): boolean;
  /** The repeater behind `repeat`, if there is one. */
  repeater?: Repeater;
}

/** A flaky test keeps to one ending untraced and to another traced, through all rounds, at most once in 256 times. */
const ROUNDS = 4;
/** No round starts later than this. */
const MOST_MS = 60_000;
/** A test may hang without the others, so a control has a floor plus a multiple of what the survey took. */
const SECONDS = { floor: 10, times: 5 };

/** Costs no run if every test has ended as before. If it is interrupted, it leaves out the tests that are undecided. */
export async function checkRepeats(check: TrustCheck, repeats: Repeats): Promise<Map<Test, Divergence>> {
  const { options, survey, run } = check;
  const found = new Map<Test, Divergence>();
  const doubted = [...repeats.keys()].filter((test) => !endsSame(test, repeats.get(test)));
  if (doubted.length === 0 || check.isInterrupted()) return found;

  const left = (): Test[] => doubted.filter((test) => !found.has(test));
  const isAlike = (test: Test): boolean => endsAlike(test, repeats.get(test));
  const settle = (test: Test, cause: Divergence['cause'], again = repeats.get(test)): void =>
    void found.set(test, divergenceOf(workingDirectory(options), survey, { test, again, run, cause }));

  const plan: RecordingPlan = { mode: 'coverage', keepsLaunches: true };
  await withRecorder(options, plan, async (recorder) => {
    const seconds = SECONDS.floor + (SECONDS.times * survey.ms) / 1000;
    const controls = check.repeater?.under(recorder, seconds) ?? new Repeater(recorder, survey, seconds);
    const end = performance.now() + MOST_MS;
    for (let round = 0; round < ROUNDS && left().length > 0 && performance.now() < end; round++) {
      const controlled = await controls.run(left());
      if (controls.isInterrupted || check.isInterrupted()) return;
      for (const [test, control] of controlled) {
        if (!endsAlike(test, control)) settle(test, 'flaky', isAlike(test) ? control : repeats.get(test));
        else if (isAlike(test) && !endsSame(test, control)) settle(test, 'varying-message');
      }
      const repeated = left().length > 0 ? await check.repeat(left()) : [];
      if (check.isInterrupted()) return;
      for (const [test, again] of repeated) {
        if (!isAlike(test) && endsAlike(test, again)) settle(test, 'flaky');
        else if (endsSame(test, again)) settle(test, 'varying-message');
      }
    }
    for (const test of left()) settle(test, run === 'traced' ? 'whyslice' : 'copy');
  });
  return found;
}

/** Whether an answer may rest on this repeat of a test. */
export const isTrusted = (test: Test, again: Test | undefined, divergence: Divergence | undefined): boolean =>
  endsSame(test, again) || divergence?.cause === 'varying-message';
