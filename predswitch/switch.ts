// From a failing program or failing tests to their critical predicates.
import { Budget } from '../runners/rerun/budget.ts';
import type { TestResult } from '../runners/rerun/outcome.ts';
import type { Divergence } from '../runners/tests/divergence.ts';
import { Slicing } from '../slicer/slicing.ts';
import type { Problem } from '../support/problem.ts';
import { plural } from '../support/wording.ts';
import { canBeTraced, type Test } from '../trace/tests/results.ts';
import { candidatesOf } from './candidates.ts';
import { compare, type ComparedRuns } from './comparison.ts';
import { explain, type Explained } from './explain.ts';
import { runForced } from './forced.ts';
import { nearMissesOf } from './near-misses.ts';
import type { Searched, SwitchData } from './result.ts';
import { search } from './search.ts';
import type { Examined, Session } from './session.ts';

export interface Switched {
  data: SwitchData;
  explained: Explained[];
  /** The relevant slice of the first failure that has critical predicates, with those. */
  overview(): Promise<Slicing | undefined>;
  /** Only on request, and if there is a run to show. */
  comparison?: ComparedRuns;
  warnings: Problem[];
}

export const SECONDS = 60;

function flakinessOf(session: Session, { test, original }: Examined, fluke: TestResult): Divergence {
  const divergence = session.engine.flakinessOf(test, fluke.test);
  if (!session.hasGoal) return divergence;
  // An expected value takes the place of the test's own verdict.
  return { ...divergence, first: { verdict: 'failed', message: original!.message }, again: { verdict: 'passed' } };
}

export async function searchIn(
  session: Session,
  examined: Examined,
  budget: Budget,
  findsAll: boolean,
): Promise<{ searched: Searched; explained: Explained[] }> {
  const { engine, options } = session;
  const { test, prepared, original } = examined;
  const traced = session.tracedOf(original!);
  const candidates = await candidatesOf(traced, options.order ?? 'distance');
  const total = candidates.instances.length;
  const found = await search({
    engine,
    prepared,
    test,
    candidates,
    budget,
    findsAll,
    isTestCode: traced.isTestCode,
    judge: session.hasGoal ? async (forces) => (await session.observe(examined, forces)).outcome : undefined,
    onTried: (tests) => options.onProgress?.({ phase: 'switching', tests, total }),
  });
  const { criticalFlips, tried, ending, outcomes, fluke } = found;
  if (fluke !== undefined) session.diverged.set(test, flakinessOf(session, examined, fluke));
  const explained = await explain(session, examined, criticalFlips);
  // With all of them at hand, the order of the run reads best.
  if (findsAll) explained.sort((a, b) => a.finding.steps[0] - b.finding.steps[0]);
  const searched = { test: session.nameOf(test), message: original!.message ?? '', tried, total, ending, outcomes };
  return { searched: { ...searched, ...(await nearMissesOf(session, examined, found)) }, explained };
}

function nothingFails({ survey, hasGoal, options, tests }: Session): Problem {
  const help =
    "Say what is wrong with `{ expectedOutput: 'TEXT' }`, or `{ at: 'FILE:LINE:EXPRESSION', expect: 'VALUE' }`. `{ force }` needs no failure.";
  if (hasGoal) return { code: 'no-failure', message: `The value is ${options.expect} already` };
  if (survey.finished.stopped === 'timed-out')
    return { code: 'no-failure', message: `${plural(tests.length, 'test')} had passed by then, and none had failed` };
  if (survey.isWhole) return { code: 'no-failure', message: 'The program succeeds as it is', help };
  return tests.length === 0
    ? { code: 'no-tests', message: 'No test ran', help: 'Check that the command finds its tests.' }
    : { code: 'no-failure', message: `No test fails: ${plural(tests.length, 'test')} passed` };
}

export async function switchOutcomes(session: Session): Promise<Switched> {
  const { options, engine, forces: userForces } = session;
  const warnings = [...session.survey.warnings];
  const searches: Searched[] = [];
  const explained: Explained[] = [];
  let first: { examined: Examined; explained: Explained[] } | undefined;

  async function investigate(test: Test, budget: Budget): Promise<void> {
    const untried = (ending: Searched['ending']): void =>
      void searches.push({
        test: session.nameOf(test),
        message: test.failure?.message ?? '',
        tried: 0,
        total: 0,
        ending,
        outcomes: {},
      });
    if (!canBeTraced(test)) return untried('untraceable');
    if (searches.length > 0 && budget.isSpent) return untried('budget');
    const started = performance.now();
    const examined = engine.isInterrupted ? undefined : await session.examine(test);
    if (engine.isInterrupted) return untried('interrupted');
    if (examined!.original === undefined) return untried('flaky');
    if (examined!.original.outcome === 'passed') return;
    if (searches.length === 0) budget.extend((performance.now() - started) / 1000);
    const found = await searchIn(session, examined!, budget, options.all ?? false);
    searches.push(found.searched);
    explained.push(...found.explained);
    if (first === undefined || (first.explained.length === 0 && found.explained.length > 0))
      first = { examined: examined!, explained: found.explained };
  }

  const run = userForces.length > 0 && session.tests.length > 0 ? await runForced(session, userForces) : undefined;
  const forced = engine.isInterrupted ? undefined : run;
  if (forced !== run)
    warnings.push({ code: 'interrupted', message: 'The forced run was cut short, and so says nothing' });
  const failing = run ? [] : session.failing;
  const budget = new Budget(options.budget ?? SECONDS, options.maxRuns);
  for (const [i, test] of failing.entries()) {
    await budget.share(failing.length - i, (part) => investigate(test, part));
  }
  if (forced === undefined && searches.length === 0 && !engine.isInterrupted) warnings.push(nothingFails(session));

  // Of several tests, one that the forces have changed tells most.
  const changed = forced?.results.find(({ before, after }) => before !== after);
  const [shown] = [...session.tests.filter(({ name }) => name === changed?.test), ...session.failing, ...session.tests];
  if (options.explorable && forced && canBeTraced(shown)) first = { examined: await session.examine(shown), explained };
  const canCompare = options.explorable && first?.examined.original !== undefined && !engine.isInterrupted;
  const comparison = canCompare ? await compare(session, first!.examined, first!.explained, userForces) : undefined;

  const sum = (key: 'tried' | 'total'): number => searches.reduce((total, each) => total + each[key], 0);
  const complete =
    !(engine.isInterrupted && searches.length === 0) &&
    searches.every(({ ending, tried, total }) => tried === total && (ending === 'found' || ending === 'exhausted'));
  const critical = explained.map((each) => each.critical);
  return {
    data: {
      version: 1,
      critical,
      tried: sum('tried'),
      total: sum('total'),
      complete,
      order: options.order ?? 'distance',
      searches,
      forced,
    },
    explained,
    comparison,
    warnings: [...session.doubts, ...warnings, ...engine.warnings],
    async overview() {
      if (first === undefined) return undefined;
      const { recording, finding } = first.examined.original!;
      return new Slicing(recording, [finding ?? [], first.explained.map((each) => each.finding)].flat(), 'relevant');
    },
  };
}
