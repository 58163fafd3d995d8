// From the notes of a run to its tests.
import { groupBy } from '../../support/maps.ts';
import type { Note } from '../notes.ts';
import type { Blame, Failure, Verdict } from '../test-notes.ts';
import { ancestorsOf, inherit, threadOf, type Attempt, type Thread, type Work } from './attempts.ts';

export interface Test {
  /** With `file`, this finds it again in another run. Empty for a whole file or command. */
  key: string;
  /** For it and each scope around it: the key, the parent's key, and the position in that parent. */
  lineage?: { key: string; parent: string; position: string }[];
  name: string;
  /** Absolute. */
  file?: string;
  verdict: Verdict;
  /** Set if and only if it failed. */
  failure?: Failure;
  job: number;
  /** The stream that its spans and its blame refer to. */
  stream: string;
  /** The stream of the process to start again, to repeat it. Missing if that is the whole command. */
  mainProcess?: string;
  /** The counts of what it shares with other tests: loading, and the hooks of its suites. */
  setUp: number[][];
  /** Those of the tests that it is a subtest of. */
  enclosing: number[][];
  /** With the counts of the processes that it started. */
  early: Work;
  late: Work;
  checks: Blame[];
}

/** A test that failed only because a subtest did says nothing of its own. */
export const isFailing = ({ failure }: Test): boolean => failure !== undefined && failure.reason !== 'subtests';

export const identityOf = ({ key, file }: Test): string => (key === '' ? (file ?? '') : key);

const KILLED: Failure = { message: 'Its process was killed before it had ended', stack: '', reason: 'killed' };
const UNEXPLAINED: Failure = { message: 'The test runner says that it failed', stack: '' };

function testOf({ process }: Thread, attempt: Attempt, verdict: Verdict, otherwise: Failure): Test {
  const { key, name, file, early, late, checks } = attempt;
  const { suite, test: enclosing } = inherit(attempt);
  const setUp = [...suite, ...ancestorsOf(attempt).flatMap(({ spawned }) => spawned)];
  const before = { ...early, counts: [...attempt.spawned, ...early.counts] };
  const lineage = [attempt, ...ancestorsOf(attempt)].flatMap(({ key, parent, position }) =>
    position === undefined ? [] : { key, parent: parent!.key, position },
  );
  const hasFailed = verdict === 'failed';
  return {
    ...{ key, lineage, name, file: file ?? process.file, verdict, checks, setUp, enclosing },
    ...{ job: process.job, stream: process.id, mainProcess: process.host ?? process.id },
    failure: hasFailed ? (attempt.failure ?? otherwise) : undefined,
    early: hasFailed ? before : { counts: [...before.counts, ...late.counts], spans: [...early.spans, ...late.spans] },
    late: hasFailed ? late : { counts: [], spans: [] },
  };
}

function testsIn(thread: Thread, wasInterrupted: boolean): Test[] {
  const { root, attempts, process, hasEnded } = thread;
  const tests: Test[] = [];
  /** The scopes whose being cut short is explained by one inside them. */
  const explained = new Set<Attempt>();
  for (const attempt of [...attempts.values()].slice(1).reverse()) {
    const { kind, failure, isClosed } = attempt;
    const isCutShort = !isClosed && !wasInterrupted && !explained.has(attempt);
    const verdict = attempt.verdict ?? (failure || isCutShort ? 'failed' : isClosed ? 'passed' : 'skipped');
    if (!isClosed) for (const each of ancestorsOf(attempt)) explained.add(each);
    if (kind === 'test' || (verdict === 'failed' && (failure || isCutShort)))
      tests.push(testOf(thread, attempt, verdict, isClosed ? UNEXPLAINED : KILLED));
  }
  tests.reverse();

  const isFile = process.file !== undefined;
  const hasOwnFailure = root.failure !== undefined && root.failure.reason !== 'exit' && (isFile || tests.length > 0);
  const hasDied = isFile && !wasInterrupted && (root.failure !== undefined || !hasEnded) && !tests.some(isFailing);
  if (hasOwnFailure || hasDied) tests.push(testOf(thread, root, 'failed', KILLED));
  else if (isFile && attempts.size === 1 && hasEnded) tests.push(testOf(thread, root, 'passed', KILLED));
  return tests;
}

export class Results {
  readonly #threads: Thread[];

  constructor(streams: Note[][]) {
    const started = (notes: Note[]): number => (notes[0]?.type === 'start' ? notes[0].time : 0);
    this.#threads = streams.toSorted((a, b) => started(a) - started(b)).flatMap((notes) => threadOf(notes) ?? []);
    const byId = new Map(this.#threads.map((thread) => [thread.process.id, thread]));
    for (const { process, root } of this.#threads) {
      const owner = process.inside && byId.get(process.inside.stream)?.attempts.get(process.inside.scope);
      (process.inside?.late ? owner?.late.counts : owner?.spawned)?.push(...root.early.counts, ...root.late.counts);
    }
  }

  #of(job: number): Thread[] {
    return this.#threads.filter(({ process }) => process.job === job && process.inside === undefined);
  }

  /** Whether any Node process checked in, other than a package manager. */
  hasProcess(job: number): boolean {
    return this.#of(job).length > 0;
  }

  /** What the test runners of a job have reported, by file. Of several attempts at a test, the last counts. */
  reported(job: number, wasInterrupted = false): Test[] {
    const attempts = this.#of(job).flatMap((thread) => testsIn(thread, wasInterrupted));
    const tests = [...groupBy(attempts, (test) => `${test.mainProcess} ${identityOf(test)}`).values()].map((all) =>
      all.at(-1)!,
    );
    // Workers run files in no fixed order.
    return tests.sort(({ file: a = '' }, { file: b = '' }) => (a < b ? -1 : a > b ? 1 : 0));
  }

  /** All that a job did, as one test. `failure` says how it is known to have failed, if it has. */
  whole(job: number, name: string, failure: Failure | undefined): Test {
    const threads = this.#of(job);
    const verdict = failure === undefined ? 'passed' : 'failed';
    const parts = threads.map((thread) => testOf(thread, thread.root, verdict, failure!));
    // A parent often fails because its child did.
    const main =
      parts.findLast((part) => part.failure !== failure && part.failure?.reason !== 'exit') ??
      parts.findLast((part) => part.failure !== failure || part.checks.length > 0) ??
      parts.at(-1);
    const work = (when: 'early' | 'late'): Work => ({
      counts: parts.flatMap((part) => part[when].counts),
      spans: [],
    });
    const own = main?.failure;
    return {
      ...{ key: '', name, verdict, job, stream: main?.stream ?? '', checks: main?.checks ?? [] },
      failure: own === undefined || own.reason === 'exit' ? failure && { ...failure, blame: own?.blame } : own,
      setUp: [],
      enclosing: [],
      early: work('early'),
      late: work('late'),
    };
  }
}

/** A test that was killed may have been looping, and would fill the disk with steps. */
export const canBeTraced = ({ failure }: Test): boolean => failure?.reason !== 'killed';
