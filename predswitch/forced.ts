// One run with the outcomes that the user has chosen.
import type { Forcing } from '../runners/rerun/engine.ts';
import { notesOf, type Attempted, type Rerun } from '../runners/rerun/outcome.ts';
import { withoutSecrets } from '../runners/standings.ts';
import { groupBy } from '../support/maps.ts';
import { isFailing, type Test } from '../trace/tests/results.ts';
import { forcingsOf, textOf, type Choice, type Setting } from './forces.ts';
import type { Changed, ForcedRun } from './result.ts';
import type { Session } from './session.ts';

export const allForcings = (choices: Choice[], setting: Setting): Forcing[] =>
  choices.flatMap((choice) => forcingsOf(choice, setting));

export function effectsOf(choices: Choice[], setting: Setting, reruns: Rerun[]): ForcedRun['forces'] {
  const owners = choices.flatMap((choice) => forcingsOf(choice, setting).map(() => choice));
  const notes = groupBy(
    reruns.flatMap((rerun) => notesOf(rerun, 'forced')),
    ({ force }) => owners[force],
  );
  return choices.map((choice) => ({
    force: textOf(choice),
    changed: notes.get(choice)?.filter(({ original, outcome }) => original !== outcome).length ?? null,
  }));
}

export function changeOf(name: string | undefined, before: Attempted, after: Attempted): Changed {
  // Tests of one process that no force has reached are as they were.
  const { outcome, message } =
    after.outcome === 'not-reached' && after.test !== undefined && name !== undefined ? before : after;
  return { test: name, before: before.outcome, after: outcome, message };
}

export async function runForced(session: Session, choices: Choice[]): Promise<ForcedRun> {
  const { engine, survey } = session;
  const tests = session.hasGoal ? session.failing : session.tests;
  const setting = session.settingOf(tests);
  const forces = allForcings(choices, setting);

  async function runGroup(group: Test[]): Promise<{ before: Rerun; after: Rerun; results: Changed[] }[]> {
    const subject = await engine.subjectOf(group);
    const trusted = await session.check(subject, subject.baseline, 'repeated');
    if (trusted.length === 0) return [];
    if (session.hasGoal) {
      const [before, after] = await Promise.all(
        [[], forces].map((each) => session.observe({ test: group[0], subject }, each)),
      );
      return [
        { before: before.rerun, after: after.rerun, results: [changeOf(session.nameOf(group[0]), before, after)] },
      ];
    }
    const [before, after] = [subject.baseline, await engine.rerun(subject, group, { forces }, true)];
    const fixed = trusted.filter((test) => isFailing(test) && after.tests.get(test)!.outcome === 'passed');
    const run = async (some: Forcing[]): Promise<Rerun['tests']> =>
      (await engine.rerun(subject, group, { forces: some })).tests;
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

  const groups = [...groupBy(tests, ({ mainProcess: host, job }) => host ?? job).values()];
  const runs = (await Promise.all(groups.map(runGroup))).flat();
  const [only] = survey.isWhole ? runs : [];
  const printedBy = ({ finished }: Rerun): string => withoutSecrets(finished.stdout, survey.counted);
  return {
    forces: effectsOf(
      choices,
      setting,
      runs.map(({ after }) => after),
    ),
    results: runs.flatMap(({ results }) => results),
    output: only && { before: printedBy(only.before), after: printedBy(only.after) },
  };
}
