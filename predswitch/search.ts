// Flips one instance after another, until the run succeeds.
import { inOrder, type Budget } from '../runners/rerun/budget.ts';
import type { Engine, Forcing, Subject } from '../runners/rerun/engine.ts';
import { notesOf, totalsOf, type Outcome, type Rerun } from '../runners/rerun/outcome.ts';
import type { Test } from '../runners/tests/results.ts';
import type { Instance } from '../slicer/instances.ts';
import type { Candidates } from './candidates.ts';
import { forcingOf } from './forces.ts';
import type { Searched } from './result.ts';

/** A critical instance, with the runs that have shown it to be one. */
export interface Hit {
  instance: Instance;
  original: boolean;
  switched: Rerun;
  /** With the same force, but keeping the outcome. */
  control: Rerun;
}

export interface Search {
  engine: Engine;
  subject: Subject;
  /** Of the survey. */
  test: Test;
  candidates: Candidates;
  budget: Budget;
  findsAll: boolean;
  /** In place of the test's own verdict. */
  judge?(forces: Forcing[]): Promise<Outcome>;
  onTried?(tried: number): void;
}

export interface Findings extends Pick<Searched, 'tried' | 'total' | 'ending' | 'outcomes'> {
  hits: Hit[];
}

/** Tells whether a run has got to the failing assertion as often as the baseline had when it failed. */
export async function assertionCheck({
  engine,
  subject,
  test,
  candidates: { assertion },
}: Pick<Search, 'engine' | 'subject' | 'test'> & { candidates: Pick<Candidates, 'assertion'> }): Promise<
  (rerun: Rerun) => boolean
> {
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

export async function search(how: Search): Promise<Findings> {
  const { engine, subject, test, candidates, budget, findsAll, judge } = how;
  const reachesAssertion = await assertionCheck(how);
  const found: Findings = { hits: [], tried: 0, total: candidates.instances.length, ending: 'exhausted', outcomes: {} };
  const outcomeOf = (rerun: Rerun): Outcome => rerun.tests.get(test)!.outcome;
  const run = (instance: Instance, outcome: 'flip' | 'keep', isFresh: boolean): Promise<Rerun> =>
    engine.rerun(subject, [test], { forces: [forcingOf(instance, outcome)] }, isFresh);

  async function attempt(instance: Instance): Promise<{ outcome: Outcome; mayBeCritical: boolean }> {
    budget.runs--;
    if (judge !== undefined)
      return judge([forcingOf(instance, 'flip')]).then((outcome) => ({ outcome, mayBeCritical: outcome === 'passed' }));
    const rerun = await run(instance, 'flip', false);
    return { outcome: outcomeOf(rerun), mayBeCritical: outcomeOf(rerun) === 'passed' && reachesAssertion(rerun) };
  }

  /** A hit must come again in a fresh process, and the failure must come again without it. */
  async function confirm(instance: Instance): Promise<Hit | 'flaky' | undefined> {
    const [switched, control] = await Promise.all([run(instance, 'flip', true), run(instance, 'keep', false)]);
    const [again, unflipped] = judge
      ? await Promise.all([judge([forcingOf(instance, 'flip')]), judge([])])
      : [outcomeOf(switched), outcomeOf(control)];
    if (unflipped === 'passed') return 'flaky';
    const [forced] = notesOf(switched, 'forced');
    const isConfirmed =
      again === 'passed' && forced !== undefined && (judge !== undefined || reachesAssertion(switched));
    return isConfirmed ? { instance, original: forced.original, switched, control } : undefined;
  }

  const { lanes } = engine;
  const mayStart = (): boolean => !budget.isSpent && !lanes.isInterrupted;
  await inOrder(
    candidates.instances,
    { width: lanes.count, mayStart },
    attempt,
    async ({ outcome, mayBeCritical }, instance) => {
      const hit = mayBeCritical ? await confirm(instance) : undefined;
      if (lanes.isInterrupted) return false;
      found.tried++;
      how.onTried?.(found.tried);
      found.outcomes[outcome] = (found.outcomes[outcome] ?? 0) + 1;
      if (hit === 'flaky') Object.assign(found, { hits: [], ending: 'flaky' });
      else if (hit !== undefined && found.hits.push(hit) && !findsAll) found.ending = 'found';
      return found.ending === 'exhausted';
    },
  );
  if (found.ending === 'exhausted' && found.tried < found.total)
    found.ending = lanes.isInterrupted ? 'interrupted' : 'budget';
  return found;
}
