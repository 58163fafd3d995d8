// Runs some tests of a survey again.
import { groupBy } from '../../analysis/group-by.ts';
import type { Problem } from '../../analysis/problem.ts';
import type { Job } from '../launch.ts';
import type { Orders } from '../protocol.ts';
import type { Recorder } from '../record.ts';
import { following } from './progress.ts';
import { identityOf, Results, type Test } from './results.ts';
import { testsOf, type SuiteOptions } from './suite.ts';
import type { Survey } from './survey.ts';

/** Instrumented code is slower. */
const PATIENCE = 10;

export function onlyThese(tests: Test[]): Orders['only'] {
  const files = tests.map(({ file }) => file);
  const keys = tests.map(({ key }) => key);
  return { keys, files: files.includes(undefined) ? [] : [...new Set(files as string[])] };
}

/** Where the first frame in the test's own file is. */
export const lineOf = ({ failure, file }: Test): string | undefined =>
  file && failure?.stack.split(`${file}:`)[1]?.split(':', 1)[0];

/** Messages may hold times, ports and the like. */
export const gistOf = ({ failure }: Test): string | undefined => failure?.message.split('\n', 1)[0].replace(/\d+/g, '');

export function endsAlike(first: Test, again: Test): boolean {
  const isSamePlace = lineOf(first) !== undefined && lineOf(first) === lineOf(again);
  return first.verdict === again.verdict && (gistOf(first) === gistOf(again) || isSamePlace);
}

export interface Repeated {
  /** For each test that ended as it had before, how it went this time. */
  tests: Map<Test, Test>;
  /** Those that had failed, and passed when the whole command ran again. */
  flaky: Set<Test>;
  warnings: Problem[];
}

/**
 * First each test's own process is started, with the other tests skipped: that leaves out npm, builds and other files.
 * A test that needs any of those, or what an earlier test did, gets the whole command. `together` goes straight to that.
 */
export async function repeat(
  recorder: Recorder,
  { parts, launches }: Survey,
  wanted: Test[],
  { onProgress, together = false }: Pick<SuiteOptions, 'onProgress'> & { together?: boolean },
): Promise<Repeated> {
  const tests = new Map<Test, Test>();
  const flaky = new Set<Test>();
  const left = (): Test[] => wanted.filter((test) => !tests.has(test));

  async function attempt(group: Test[], changes: Partial<Job>, accepts: typeof endsAlike): Promise<void> {
    if (recorder.finished.at(-1)?.stopped === 'interrupted') return;
    const part = parts[group[0].job];
    const { seconds } = part.job;
    const number = await recorder.run({
      ...part.job,
      output: 'ignore',
      seconds: seconds && seconds * PATIENCE,
      ...changes,
    });
    const ran = testsOf(part, new Results(recorder.notes()), number, recorder.finished[number]).tests;
    const byIdentity = groupBy(ran, identityOf);
    for (const test of group) {
      const namesakes = byIdentity.get(identityOf(test)) ?? [];
      const again = namesakes.find((each) => each.file === test.file && accepts(test, each));
      if (again !== undefined) tests.set(test, again);
      else if (changes.orders === undefined && namesakes.some(({ verdict }) => verdict === 'passed')) flaky.add(test);
    }
  }

  const tell = (started: number): void => {
    const done = Math.min(together ? started : tests.size, wanted.length);
    onProgress!({ phase: 'tracing', tests: done, total: wanted.length });
  };
  await following(recorder, onProgress && tell, async () => {
    for (const [host, group] of together ? [] : groupBy(wanted, (test) => test.host)) {
      const { command, cwd, env } = launches.get(host!) ?? {};
      if (command) await attempt(group, { command, cwd, env, orders: { only: onlyThese(group) } }, endsAlike);
    }
    for (const group of groupBy(left(), (test) => test.job).values())
      await attempt(group, {}, (first, again) => first.verdict === again.verdict);
  });

  return { tests, flaky, warnings: warningsFor(left(), recorder.finished.at(-1)?.stopped === 'interrupted') };
}

function warningsFor([first, ...more]: Test[], wasInterrupted: boolean): Problem[] {
  if (wasInterrupted) return [{ code: 'interrupted', message: 'Tracing was interrupted, so some tests have no slice' }];
  if (first === undefined) return [];
  const which = `"${first.name}"${more.length > 0 ? ` and ${more.length} more` : ''}`;
  const message = `${which} did not end the same way when run again, and ${more.length > 0 ? 'have' : 'has'} no slice`;
  return [{ code: 'flaky', message, help: 'A test may be flaky, or may have run out of time while traced.' }];
}
