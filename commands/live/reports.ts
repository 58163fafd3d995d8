// What a live page shows of a program: its runs, a search among them, or a ranking.
import { compare } from '../../predswitch/comparison.ts';
import { evaluationsOf } from '../../predswitch/experiment.ts';
import { nameOf, parseForce } from '../../predswitch/forces.ts';
import type { Searched } from '../../predswitch/result.ts';
import type { Examined, Observation, Session } from '../../predswitch/session.ts';
import { searchIn } from '../../predswitch/switch.ts';
import { locateFaults } from '../../ranking/locate.ts';
import { Budget } from '../../runners/rerun/budget.ts';
import { coverageIn } from '../../runners/recordings.ts';
import { withoutSecrets } from '../../runners/standings.ts';
import { traceTests } from '../../runners/tests/traced.ts';
import { findFailure } from '../../slicer/criteria/failures.ts';
import { Slicing } from '../../slicer/slicing.ts';
import { groupBy } from '../../support/maps.ts';
import { escapeRegExp } from '../../support/patterns.ts';
import { refuse } from '../../support/problem.ts';
import { clip, plural } from '../../support/wording.ts';
import { followMaps } from '../../trace/source-maps/follow.ts';
import { canBeTraced, isFailing } from '../../trace/tests/results.ts';
import { SEARCH_SECONDS, type Condition, type Report, type RunRequest, type ShownRun } from '../../viz/html/report.ts';
import { reportOfSlice } from '../../viz/html/slice.ts';
import { claimOf } from '../../viz/switch.ts';
import { reportOfRanking } from '../locate-page.ts';
import { MOST_CHARACTERS, reportOfSwitch } from '../switch-page.ts';
import { refuseIfEndless } from './limits.ts';

/** The page shows no more of one predicate. */
const MOST_INSTANCES = 24;

function conditionsOf(session: Session, observation: Observation): Condition[] {
  const known = evaluationsOf(session, observation).filter(({ outcome }) => outcome !== undefined);
  return [...groupBy(known, ({ predicate }) => predicate)].map(([{ file, line, name, text }, all]) => ({
    file,
    line,
    name,
    text,
    count: all.length,
    instances: all.slice(0, MOST_INSTANCES).map(({ predicate, number, isSetUp, outcome, isForced, describe }) => ({
      name: nameOf({ predicate, instances: [number], isSetUp }),
      number,
      outcome: outcome!,
      isForced,
      why: describe(),
    })),
  }));
}

function endOfSearch({ tried, total, ending }: Searched, found: number): string {
  const count = `Tried ${tried} of ${plural(total, 'instance')}.`;
  if (ending === 'flaky') return 'The program does not run the same way each time, so nothing is claimed.';
  if (tried < total) return `The search ended early, so a flip that was not tried may make it succeed. ${count}`;
  return found === 0 ? `No single flip makes it succeed. ${count}` : count;
}

/** The copy that a program runs in means nothing to its reader. */
const withoutFolder = (text: string, cwd: string): string =>
  text.replace(new RegExp(`(?<![\\w/.-])(?:file://)?${escapeRegExp(cwd)}[\\\\/](?=[^\\s:]+:\\d)`, 'g'), '');

/** A student expects to see all that a terminal would show. Of a long output, only the end of that is known. */
function withErrorOutput(run: ShownRun, { rerun, recording }: Observation, cwd: string): ShownRun {
  const { stdout, tail } = rerun.finished;
  if (stdout.endsWith(tail)) return run;
  const output = withoutSecrets(
    withoutFolder(tail, cwd),
    recording.trace.files.map(({ source }) => source),
  );
  const hasAsserted = run.verdict!.isGood && /^Assertion failed/m.test(tail) && !stdout.includes('Assertion failed');
  const message = hasAsserted
    ? 'A console.assert has failed, but that only prints. Use assert to make it fail.'
    : run.verdict!.message;
  return { ...run, output, verdict: { ...run.verdict!, message } };
}

function search(session: Session, examined: Examined, seconds = SEARCH_SECONDS): ReturnType<typeof searchIn> {
  if (examined.original!.outcome === 'passed')
    refuse('no-failure', 'The program succeeds as it is', 'Add an assertion that fails, or say what it should print.');
  return searchIn(session, examined, new Budget(seconds), true);
}

/** Of the program, or of the one test that is examined, with the runs that its forces or a search lead to. */
export async function reportOfRuns(session: Session, examined: Examined, order: RunRequest): Promise<Report> {
  const userForces = order.forces.map((text) => parseForce(session.predicates, text));
  await refuseIfEndless(session, examined, userForces);
  const { searched, explained = [] } = order.searches ? await search(session, examined, order.seconds) : {};
  const summary = searched && [
    ...explained.map(({ critical }) => claimOf(critical)),
    endOfSearch(searched, explained.length),
  ];
  const comparison = await compare(session, examined, explained, userForces);
  const report = await reportOfSwitch(comparison, summary ?? [], session.engine.warnings);
  const observations = [comparison.original, ...comparison.switched.map(({ observation }) => observation)];
  return {
    ...report,
    isSearchCut: searched?.ending === 'budget',
    runs: report.runs.map((run, i) => ({
      ...(session.survey.isWhole ? withErrorOutput(run, observations[i], session.cwd) : run),
      conditions: conditionsOf(session, observations[i]),
    })),
  };
}

/** Each test with its verdict, and then what they have printed. */
function endingOfTests({ tests: all, failing, survey, cwd }: Session): Pick<ShownRun, 'verdict' | 'output'> {
  const tests = all.filter((test) => isFailing(test) || test.failure === undefined);
  const rows = tests.map(({ name, failure }) =>
    failure ? `✗ ${name}\n${failure.message.trimEnd().replace(/^(?=.)/gm, '    ')}` : `✓ ${name}`,
  );
  const printed = withoutSecrets(withoutFolder(survey.finished.tail, cwd), survey.counted).trimEnd();
  if (printed !== '') rows.push('', 'Printed:', printed);
  const count = plural(tests.length, 'test');
  const text = failing.length === 0 ? `${count} passed` : `${failing.length} of ${count} failed`;
  return { verdict: { isGood: failing.length === 0, text }, output: clip(rows.join('\n'), MOST_CHARACTERS) };
}

/** Of all failing tests together, or of all tests if none fails. Only the examined one has conditions to force. */
export async function reportOfTests(session: Session, { original, test }: Examined): Promise<Report> {
  const { options, survey, failing, tests, engine } = session;
  const wanted = (failing.length > 0 ? failing : tests).filter(canBeTraced);
  const traced = await traceTests(engine.tracer, survey, wanted, options);
  const only = failing.length > 0 ? 'failing' : undefined;
  const recording = await followMaps(traced.recording.with({ only, coverage: coverageIn(survey, options) }), []);
  const findings = recording.tests.flatMap((each) => findFailure(recording, each) ?? []);
  const message = `The conditions that can be forced, and the search, are those of the test "${test.name}"`;
  const notices = tests.length > 1 ? [{ code: 'one-test', message }] : [];
  const told = new Slicing(recording, findings, 'relevant');
  const report = reportOfSlice(new Slicing(recording, findings, 'full'), [...traced.warnings, ...notices], [], told);
  const conditions = conditionsOf(session, original!);
  return {
    ...report,
    runs: [{ ...report.runs[0], ...endingOfTests(session), conditions }],
  };
}

/** It has the ranking of every technique, so that a reader can compare them. */
export async function reportOfRanks(session: Session, budget = SEARCH_SECONDS): Promise<Report> {
  if (session.failing.length === 0)
    refuse('no-failure', 'No test fails, so there is nothing to rank', 'Add a test that shows the fault.');
  const options = {
    ...session.options,
    technique: 'all',
    explorable: true,
    since: false,
    resume: false,
    budget,
  } as const;
  const located = await locateFaults(options);
  const report = await reportOfRanking(located, options);
  const { ending } = located.data.reruns ?? {};
  const message = 'The time ran out before all flips and mutants were tried, so the rankings by those are unfinished';
  return {
    ...report,
    isSearchCut: ending === 'budget',
    warnings: [...report.warnings, ...(ending === 'budget' ? [{ code: 'ranking-cut', message }] : [])],
    runs: report.runs.map((run) => ({ ...run, ...endingOfTests(session) })),
  };
}
