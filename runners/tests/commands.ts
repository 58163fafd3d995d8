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

/** The cheapest first. Each is for the case that those before it do not repeat the test. */
export function commandsFor(survey: Survey, test: Test): TestCommand[] {
  const [alone, whole] = [aloneCommand(survey, test), wholeCommand(survey, test)];
  if (alone === undefined) return [whole];
  const neighbours = survey.tests.filter(({ mainProcess }) => mainProcess === test.mainProcess);
  const optionalFiles = [...new Set(neighbours.flatMap(({ file }) => file ?? []))];
  return optionalFiles.length > 1 ? [{ ...alone, optionalFiles }, alone, whole] : [alone, whole];
}

export function ordersFor(survey: Survey, { job, isAlone, optionalFiles }: TestCommand, tests: Test[]): Orders {
  const others = optionalFiles.filter((file) => tests.every((test) => (test.file ?? file) !== file));
  const only = isAlone ? { ...onlyThese(survey, tests), others } : undefined;
  return { ...job.orders, only, known: knownAround(survey, tests) };
}
