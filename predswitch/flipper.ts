// Flips one instance in one failing test, and judges the run.
import type { Engine, Forcing, Subject } from '../runners/rerun/engine.ts';
import { notesOf, totalsOf, type Outcome, type Rerun } from '../runners/rerun/outcome.ts';
import type { Test } from '../runners/tests/results.ts';
import type { Candidates } from './candidates.ts';

export interface Flipping extends Pick<Candidates, 'assertion'> {
  engine: Engine;
  subject: Subject;
  /** Of the survey. */
  test: Test;
  /** In place of the test's own verdict. */
  judge?(forces: Forcing[]): Promise<Outcome>;
}

/** The runs that have shown an instance to be critical. */
export interface Confirmed {
  original: boolean;
  switched: Rerun;
  /** With the same force, but keeping the outcome. */
  control: Rerun;
}

export interface Flipper {
  attempt(flip: Forcing): Promise<{ outcome: Outcome; mayBeCritical: boolean }>;
  /** A hit must come again in a fresh process, and the failure must come again without it. */
  confirm(flip: Forcing): Promise<Confirmed | 'flaky' | undefined>;
}

/** Tells whether a run has got to the failing assertion as often as the baseline had when it failed. */
export async function assertionCheck({
  engine,
  subject,
  test,
  assertion,
}: Flipping): Promise<(rerun: Rerun) => boolean> {
  const [source] = await engine.counted(assertion ? [assertion.file] : []);
  const statement = source?.statements.findLast(
    ({ span }) => span[0] <= assertion!.span[0] && assertion!.span[1] <= span[1],
  );
  if (statement === undefined) return () => true;
  const timesIn = ({ tests }: Rerun): number =>
    totalsOf(tests.get(test)!.test!.early.counts).get(statement.counter) ?? 0;
  const needed = timesIn(subject.baseline);
  return (rerun) => timesIn(rerun) >= needed;
}

export async function flipperOf(how: Flipping): Promise<Flipper> {
  const { engine, subject, test, judge } = how;
  const reachesAssertion = await assertionCheck(how);
  const outcomeOf = (rerun: Rerun): Outcome => rerun.tests.get(test)!.outcome;
  const run = (force: Forcing, isFresh: boolean): Promise<Rerun> =>
    engine.rerun(subject, [test], { forces: [force] }, isFresh);

  return {
    async attempt(flip) {
      if (judge !== undefined)
        return judge([flip]).then((outcome) => ({ outcome, mayBeCritical: outcome === 'passed' }));
      const rerun = await run(flip, false);
      return { outcome: outcomeOf(rerun), mayBeCritical: outcomeOf(rerun) === 'passed' && reachesAssertion(rerun) };
    },
    async confirm(flip) {
      const [switched, control] = await Promise.all([run(flip, true), run({ ...flip, outcome: 'keep' }, false)]);
      const [again, unflipped] = judge
        ? await Promise.all([judge([flip]), judge([])])
        : [outcomeOf(switched), outcomeOf(control)];
      if (unflipped === 'passed') return 'flaky';
      const [forced] = notesOf(switched, 'forced');
      const isConfirmed =
        again === 'passed' && forced !== undefined && (judge !== undefined || reachesAssertion(switched));
      return isConfirmed ? { original: forced.original, switched, control } : undefined;
    },
  };
}
