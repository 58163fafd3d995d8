// Forces outcomes in one failing test, and judges the run.
import { isDeepStrictEqual } from 'node:util';
import { Chance, type Claim } from '../runners/rerun/chance.ts';
import type { Engine, Forcing } from '../runners/rerun/engine.ts';
import type { PreparedTests } from '../runners/rerun/preparation.ts';
import { notesOf, totalsOf, type Outcome, type Rerun, type TestResult } from '../runners/rerun/outcome.ts';
import { endsSame, isSameLine, linesOf, placeOf } from '../runners/tests/endings.ts';
import { contains } from '../trace/spans.ts';
import type { Test } from '../trace/tests/results.ts';
import type { Candidates } from './candidates.ts';

export interface Flipping extends Pick<Candidates, 'assertion'> {
  engine: Engine;
  prepared: PreparedTests;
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

export interface FlipResult extends TestResult {
  /** With `later-assertion`, the test got past the assertion that had failed, and failed at another. */
  effect: 'passes' | 'later-assertion' | 'other-failure' | 'none';
  /** The outcome that the first forced instance had. */
  original?: boolean;
}

export interface Flipper {
  chance: Chance;
  attempt(forces: Forcing[]): Promise<FlipResult>;
  /** The pass must come again in a fresh process, the failure must come again without the flip, and both too often for chance. */
  confirm(forces: Forcing[]): Promise<Confirmed | 'flaky' | undefined>;
  /** Whether these forces take the test to a later assertion too often for chance. */
  confirmLead(forces: Forcing[]): Promise<boolean>;
}

/** Tells how much more often than the baseline a run has got to the failing assertion. Nothing if there is none. */
async function surplusOf({
  engine,
  prepared,
  test,
  assertion,
}: Flipping): Promise<((again: Test) => number) | undefined> {
  const [source] = await engine.counted(assertion ? [assertion.file] : []);
  const statement = source?.statements.findLast(({ span }) => contains(span, assertion!.span));
  if (statement === undefined) return undefined;
  const timesIn = ({ early }: Test): number => totalsOf(early.counts).get(statement.counter) ?? 0;
  const needed = timesIn(prepared.baseline.tests.get(test)!.test!);
  return (again) => timesIn(again) - needed;
}

/** Tells whether a run has got to the failing assertion as often as the baseline had when it failed. */
export async function assertionCheck(how: Flipping): Promise<(rerun: Rerun) => boolean> {
  const surplus = await surplusOf(how);
  return ({ tests }) => surplus === undefined || surplus(tests.get(how.test)!.test!) >= 0;
}

export async function flipperOf(how: Flipping): Promise<Flipper> {
  const { engine, prepared, test, judge } = how;
  const surplus = await surplusOf(how);
  const baseline = prepared.baseline.tests.get(test)!.test!;
  // The engine counts the test's own failures, which say nothing of an expected value.
  const chance = judge ? new Chance() : engine.chance;
  const run = (forces: Forcing[], isFresh = false): Promise<Rerun> =>
    engine.rerun(prepared, [test], { forces }, isFresh);

  function effectOf({ outcome, test: again }: TestResult): FlipResult['effect'] {
    if (again === undefined || outcome === 'timed-out' || outcome === 'not-reached') return 'none';
    const more = surplus?.(again);
    if (outcome === 'passed') return (more ?? 0) >= 0 ? 'passes' : 'none';
    const [was, is] = [placeOf(baseline), placeOf(again)];
    const isElsewhere = was && is && !isSameLine(was, is) && !linesOf(again).includes(was.line);
    if (outcome === 'failed' && more !== undefined && (more > 0 || (more === 0 && isElsewhere)))
      return 'later-assertion';
    return endsSame(baseline, again) && isDeepStrictEqual(linesOf(baseline), linesOf(again)) ? 'none' : 'other-failure';
  }

  function resultIn(rerun: Rerun): FlipResult {
    const result = rerun.tests.get(test)!;
    return { ...result, effect: effectOf(result), original: notesOf(rerun, 'forced').at(0)?.original };
  }

  async function attempt(forces: Forcing[]): Promise<FlipResult> {
    if (judge === undefined) return resultIn(await run(forces));
    const outcome = await judge(forces);
    if (outcome === 'failed' || outcome === 'crashed') chance.noteFailure(test);
    return { outcome, test: baseline, effect: outcome === 'passed' ? 'passes' : 'none' };
  }

  const claimOf = (forces: Forcing[], effect: FlipResult['effect']): Claim => ({
    changed: async () => new Map([[test, await attempt(forces)]]),
    unchanged: async () => new Map([[test, await attempt([])]]),
    holds: (result) => (result as FlipResult).effect === effect,
  });

  return {
    chance,
    attempt,
    async confirm(forces) {
      const kept = forces.map((force): Forcing => ({ ...force, outcome: 'keep' }));
      const [switched, control] = await Promise.all([run(forces, true), run(kept)]);
      const [again, unflipped] = judge
        ? await Promise.all([attempt(forces), attempt([])])
        : [resultIn(switched), resultIn(control)];
      chance.noteControl(test, unflipped);
      const claim = claimOf(forces, 'passes');
      const [forced] = notesOf(switched, 'forced');
      let isConfirmed = false;
      if (again.effect === 'passes') isConfirmed = (await chance.confirm([test], claim, 1)).length > 0;
      else if (again.outcome !== 'timed-out') await chance.suspect([test], claim);
      if (chance.flaky.has(test)) return 'flaky';
      return isConfirmed && forced !== undefined ? { original: forced.original, switched, control } : undefined;
    },
    confirmLead: async (forces) => (await chance.confirm([test], claimOf(forces, 'later-assertion'))).length > 0,
  };
}
