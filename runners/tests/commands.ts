// The commands that can run some tests of a survey again.
import type { Test } from '../../trace/tests/results.ts';
import type { Job } from '../launch.ts';
import type { Orders } from '../protocol.ts';
import { knownAround, onlyThese } from './selection.ts';
import type { Survey } from './survey.ts';

export interface TestCommand {
  job: Job;
  /** Whether the other tests are skipped. */
  isAlone: boolean;
  /** The files of tests that need be loaded only if one of their tests is to run. */
  optionalFiles: string[];
}

/** The user's own command, for a test that needs a build or an earlier test. */
export const wholeCommand = ({ parts }: Survey, test: Test): TestCommand => ({
  job: parts[test.job].job,
  isAlone: false,
  optionalFiles: [],
});

/** Starts the test's own process with the other tests skipped, which leaves out npm and builds. Nothing if it had none. */
export function aloneCommand({ parts, launches }: Survey, test: Test): TestCommand | undefined {
  const launch = launches.get(test.mainProcess!);
  if (launch === undefined) return undefined;
  const { command, cwd, env } = launch;
  return { job: { ...parts[test.job].job, command, cwd, env }, isAlone: true, optionalFiles: [] };
}

/** Like `aloneCommand`, and loads no other file of tests. Nothing unless its process had more than `files` of those. */
export function leanCommand(survey: Survey, test: Test, files = 1): TestCommand | undefined {
  const alone = aloneCommand(survey, test);
  const neighbours = survey.tests.filter(({ mainProcess }) => mainProcess === test.mainProcess);
  const optionalFiles = [...new Set(neighbours.flatMap(({ file }) => file ?? []))];
  return alone && optionalFiles.length > files ? { ...alone, optionalFiles } : undefined;
}

/** The cheapest first. Each is for the case that those before it do not repeat the test. */
export function commandsFor(survey: Survey, test: Test): TestCommand[] {
  return [leanCommand, aloneCommand, wholeCommand].flatMap((commandOf) => commandOf(survey, test) ?? []);
}

export function ordersFor(survey: Survey, { job, isAlone, optionalFiles }: TestCommand, tests: Test[]): Orders {
  const needed = new Set(tests.map(({ file }) => file));
  const others = needed.has(undefined) ? [] : optionalFiles.filter((file) => !needed.has(file));
  const only = isAlone ? { ...onlyThese(survey, tests), others } : undefined;
  return { ...job.orders, only, known: knownAround(survey, tests) };
}
