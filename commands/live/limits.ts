// Refuses a program that would keep a live page waiting, and says where it was busy.
import { allForcings } from '../../predswitch/forced.ts';
import type { UserForce } from '../../predswitch/forces.ts';
import type { Examined, Session } from '../../predswitch/session.ts';
import { pinsFor } from '../../runners/protocol.ts';
import { withRecorder } from '../../runners/record.ts';
import { countsOf, notesOf, totalsOf } from '../../runners/rerun/outcome.ts';
import { withoutSecrets } from '../../runners/standings.ts';
import { overflowsStack } from '../../runners/tests/endings.ts';
import { partsOf, type SuiteOptions } from '../../runners/tests/suite.ts';
import { LineIndex } from '../../support/line-index.ts';
import { refuse, type Problem } from '../../support/problem.ts';
import { clip, plural } from '../../support/wording.ts';
import type { CountedSource } from '../../trace/counters.ts';

/** Statements and outcomes. A trace of more would take too long for someone who waits. */
const MOST_EXECUTED = 3_000_000;
/** Conditions and rounds of loops. */
const MOST_DECISIONS = 1_000_000;
/** Of a program that was stopped. */
const SHOWN_OUTPUT = 200;

/** That of the statement which has run most often. The test of a loop counts for the loop. */
function busiestPlace(counted: CountedSource[], counts: Map<number, number>): Problem['place'] {
  const countOf = (counter: number): number => counts.get(counter) ?? 0;
  const candidates = counted.flatMap((source) => [
    ...source.predicates.map(({ span, counter }) => ({ source, span, count: countOf(counter) + countOf(counter + 1) })),
    ...source.statements.map(({ span, counter }) => ({ source, span, count: countOf(counter) })),
  ]);
  const [busiest] = candidates.filter(({ count }) => count > 1).sort((a, b) => b.count - a.count);
  if (busiest === undefined) return undefined;
  const lines = new LineIndex(busiest.source.text);
  const line = lines.lineOf(busiest.span[0]);
  return { file: busiest.source.path, line, text: lines.textOf(line) };
}

function printed(stdout: string, counted: CountedSource[]): string {
  const start = clip(withoutSecrets(stdout.slice(0, 2 * SHOWN_OUTPUT), counted), SHOWN_OUTPUT);
  return stdout && ` It had printed ${JSON.stringify(start)}.`;
}

function refuseTimedOut({ timeout }: SuiteOptions, stdout: string, counted: CountedSource[]): never {
  refuse(
    'runaway',
    `The program was still running after ${plural(timeout!, 'second')}, and was stopped`,
    `Look for a timer that is never cleared, or other work that does not end.${printed(stdout, counted)}`,
  );
}

/** Runs the program with counters, which stop it at the step limit. */
export async function refuseIfBusy(options: SuiteOptions): Promise<void> {
  await withRecorder(options, { mode: 'switch', steers: true, pins: pinsFor({}) }, async (recorder) => {
    const [{ job }] = partsOf(options, recorder.job).parts;
    const steering = { forces: [], predicates: MOST_DECISIONS, memory: Number.MAX_SAFE_INTEGER };
    await recorder.ready;
    const number = await recorder.run({ ...job, orders: { steering } });
    const notes = recorder.notes().flat();
    const { counted } = await recorder.server.tables();
    const { stdout, stopped } = recorder.finished[number];
    if (notesOf({ notes }, 'exhausted').length === 0) {
      if (stopped === 'timed-out') refuseTimedOut(options, stdout, counted);
      return;
    }
    refuse(
      'runaway',
      `The program was stopped after ${MOST_DECISIONS / 1e6} million conditions`,
      `Look for a loop that never ends, or give it a smaller input.${printed(stdout, counted)}`,
      busiestPlace(counted, countsOf({ notes })),
    );
  });
}

/** For a session whose first run is over. */
export async function refuseIfTooLong({ options, survey, tests }: Session): Promise<void> {
  const { stopped, signal, stdout } = survey.finished;
  if (stopped === 'timed-out') {
    await refuseIfBusy(options);
    refuseTimedOut(options, stdout, survey.counted);
  }
  if (signal !== null) refuse('runaway', `The program was stopped by ${signal}`, 'It may have run out of memory.');
  if (tests.length === 0) refuse('runaway', 'The program ran no test', 'All its tests are skipped.');
  const counts = totalsOf(tests.flatMap(({ early, late }) => [...early.counts, ...late.counts]));
  if ([...counts.values()].reduce((a, b) => a + b, 0) > MOST_EXECUTED)
    refuse(
      'too-large',
      'The program runs too long to explore live',
      'Give it a smaller input.',
      busiestPlace(survey.counted, counts),
    );
}

/** Counters find that out quickly, while a trace of it would be long and say nothing. */
export async function refuseIfEndless(
  session: Session,
  { test, prepared }: Examined,
  userForces: UserForce[],
): Promise<void> {
  if (userForces.length === 0) return;
  const forces = allForcings(userForces, session.settingOf([test]));
  const { tests } = await session.engine.rerun(prepared, [test], { forces });
  if (tests.get(test)!.outcome === 'timed-out')
    refuse('runaway', 'With that outcome forced, the program does not end', 'The page still shows the run before it.');
}

/** `doubt` says why a later run has ended otherwise than the first. Its own help names options that a page lacks. */
export function refuseUnrepeated(doubt: Problem): never {
  if (overflowsStack(doubt.message))
    refuse(
      'too-large',
      'The program recurses too deeply to be traced',
      'A traced call takes more of the stack. Give it a smaller input.',
    );
  refuse(doubt.code, doubt.message, doubt.code === 'flaky' ? doubt.help : undefined);
}
