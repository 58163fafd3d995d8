// One run with the outcomes that the user has chosen.
import type { Forcing } from '../runners/rerun/engine.ts';
import { notesOf, type Rerun, type TestResult } from '../runners/rerun/outcome.ts';
import { withoutSecrets } from '../runners/standings.ts';
import { groupBy } from '../support/maps.ts';
import { isFailing, type Test } from '../trace/tests/results.ts';
import { forcingsOf, textOf, type Setting, type UserForce } from './forces.ts';
import type { Changed, ForcedRun } from './result.ts';
import type { Session } from './session.ts';

export const allForcings = (userForces: UserForce[], setting: Setting): Forcing[] =>
  userForces.flatMap((userForce) => forcingsOf(userForce, setting));

export function effectsOf(userForces: UserForce[], setting: Setting, reruns: Rerun[]): ForcedRun['forces'] {
  const owners = userForces.flatMap((userForce) => forcingsOf(userForce, setting).map(() => userForce));
  const notes = groupBy(
    reruns.flatMap((rerun) => notesOf(rerun, 'forced')),
    ({ force }) => owners[force],
  );
  return userForces.map((userForce) => ({
    force: textOf(userForce),
    changed: notes.get(userForce)?.filter(({ original, outcome }) => original !== outcome).length ?? null,
  }));
}

export function changeOf(name: string | undefined, before: TestResult, after: TestResult): Changed {
  // Tests of one process that no force has reached are as they were.
  const { outcome, message } =
    after.outcome === 'not-reached' && after.test !== undefined && name !== undefined ? before : after;
  return { test: name, before: before.outcome, after: outcome, message };
}

export async function runForced(session: Session, userForces: UserForce[]): Promise<ForcedRun> {
  const { engine, survey } = session;
  const tests = session.hasGoal ? session.failing : session.tests;
  const setting = session.settingOf(tests);
  const forces = allForcings(userForces, setting);

  async function runGroup(group: Test[]): Promise<{ before: Rerun; after: Rerun; results: Changed[] }[]> {
    const prepared = await engine.prepareTests(group);
    const trusted = await session.check(prepared, prepared.baseline, 'repeated');
    if (trusted.length === 0) return [];
    if (session.hasGoal) {
      const [before, after] = await Promise.all(
        [[], forces].map((each) => session.observe({ test: group[0], prepared }, each)),
      );
      return [
        { before: before.rerun, after: after.rerun, results: [changeOf(session.nameOf(group[0]), before, after)] },
      ];
    }
    const [before, after] = [prepared.baseline, await engine.rerun(prepared, group, { forces }, true)];
    const fixed = trusted.filter((test) => isFailing(test) && after.tests.get(test)!.outcome === 'passed');
    const run = async (some: Forcing[]): Promise<Rerun['tests']> =>
      (await engine.rerun(prepared, group, { forces: some })).tests;
    const confirmed = await engine.chance.confirm(fixed, { changed: () => run(forces), unchanged: () => run([]) });
    const flukes = fixed.filter((test) => !confirmed.includes(test) && !engine.isInterrupted);
    for (const test of flukes) {
      const { test: again } = engine.chance.flaky.get(test) ?? after.tests.get(test)!;
      session.diverged.set(test, engine.flakinessOf(test, again));
    }
    const results = trusted
      .filter((test) => !flukes.includes(test))
      .map((test) => changeOf(session.nameOf(test), before.tests.get(test)!, after.tests.get(test)!));
    return [{ before, after, results }];
  }

  const groups = [...groupBy(tests, ({ mainProcess, job }) => mainProcess ?? job).values()];
  const runs = (await Promise.all(groups.map(runGroup))).flat();
  const [only] = survey.isWhole ? runs : [];
  const printedBy = ({ finished }: Rerun): string => withoutSecrets(finished.stdout, survey.counted);
  return {
    forces: effectsOf(
      userForces,
      setting,
      runs.map(({ after }) => after),
    ),
    results: runs.flatMap(({ results }) => results),
    output: only && { before: printedBy(only.before), after: printedBy(only.after) },
  };
}
