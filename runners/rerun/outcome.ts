// What became of a test in a re-run.
import type { Note } from '../../trace/notes.ts';
import type { SteeringNote } from '../../trace/steering.ts';
import type { Failure } from '../../trace/test-notes.ts';
import { identityOf, isFailing, Results, type Test } from '../../trace/tests/results.ts';
import type { Finished } from '../launch.ts';
import { testsOf, type Part } from '../tests/suite.ts';
import type { RawRerun } from './worker.ts';

export type Outcome = 'passed' | 'failed' | 'crashed' | 'timed-out' | 'not-reached';

export interface TestResult {
  outcome: Outcome;
  /** Why it did not pass. */
  message?: string;
  /** As it went this time; missing if it never started. */
  test?: Test;
}

export interface Rerun {
  /** By the test of the survey. */
  tests: Map<Test, TestResult>;
  finished: Finished;
  /** Of all its streams. */
  notes: Note[];
  isWarm: boolean;
  ms: number;
}

export const notesOf = <T extends SteeringNote['type']>(
  { notes }: Pick<Rerun, 'notes'>,
  type: T,
): (Note & { type: T })[] => notes.filter((note): note is Note & { type: T } => note.type === type);

export const hasTakenPort = (rerun: Rerun): boolean => notesOf(rerun, 'effect').some(({ effect }) => effect === 'port');

/** An error of the language, or one that was thrown on purpose, but not an assertion's. */
const isCrash = ({ reason, message }: Failure): boolean =>
  reason === 'killed' || /^(?!\w*Assert)\w*Error\b(?!: expect)/.test(message);

function cutShort(notes: Note[], { stopped }: Finished): TestResult | undefined {
  const [{ budget } = { budget: undefined }] = notesOf({ notes }, 'exhausted');
  if (budget === 'memory') return { outcome: 'crashed', message: 'It took too much memory' };
  if (budget === 'predicates') return { outcome: 'timed-out', message: 'It took too many steps' };
  return (
    stopped && { outcome: 'timed-out', message: stopped === 'timed-out' ? 'It took too long' : 'It was interrupted' }
  );
}

/** `isForced` says that the run means nothing unless some force has taken effect. */
export function rerunOf(part: Part, wanted: Test[], raw: RawRerun & { isWarm: boolean }, isForced: boolean): Rerun {
  const { job, finished, isWarm, ms } = raw;
  const notes = raw.notes.flat();
  const ran = testsOf(part, new Results(raw.notes), job, finished).tests;
  const byIdentity = new Map(ran.map((test) => [`${test.file} ${identityOf(test)}`, test]));
  const cut = cutShort(notes, finished);

  function judge(test: Test | undefined): TestResult {
    if (isForced && notesOf({ notes }, 'forced').length === 0) return { outcome: 'not-reached' };
    const hasEnded = test !== undefined && test.verdict !== 'skipped' && test.failure?.reason !== 'killed';
    // A program may catch the error that stops it.
    const isSpared =
      hasEnded && test.key !== '' && (finished.stopped ?? (wanted.length > 1 && test.verdict === 'passed'));
    if (cut !== undefined && !isSpared) return cut;
    if (test?.verdict === 'passed') return { outcome: 'passed' };
    if (test?.failure) return { outcome: isCrash(test.failure) ? 'crashed' : 'failed', message: test.failure.message };
    // Something before it has taken the process down.
    const other = ran.find((each) => isFailing(each) && (test === undefined || each.key === ''));
    return other ? { outcome: 'crashed', message: other.failure!.message } : { outcome: 'not-reached' };
  }

  const tests = new Map(
    wanted.map((surveyed) => {
      const test = byIdentity.get(`${surveyed.file} ${identityOf(surveyed)}`);
      return [surveyed, { ...judge(test), test }];
    }),
  );
  return { tests, finished, notes, isWarm, ms };
}

/** How often each counter has risen in these lists of pairs. */
export function totalsOf(lists: number[][]): Map<number, number> {
  const totals = new Map<number, number>();
  for (const pairs of lists)
    for (let i = 0; i < pairs.length; i += 2) totals.set(pairs[i], (totals.get(pairs[i]) ?? 0) + pairs[i + 1]);
  return totals;
}

export const countsOf = (rerun: Pick<Rerun, 'notes'>): Map<number, number> =>
  totalsOf(rerun.notes.flatMap((note) => (note.type === 'counts' ? [note.counts] : [])));
