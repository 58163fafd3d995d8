// Gathers the notes of one stream by scope.
import type { StepId } from '../format.ts';
import type { Note } from '../notes.ts';
import type { Blame, Failure, ScopeId, TestNote, Verdict } from '../test-notes.ts';

type NoteOf<T extends TestNote['type']> = TestNote & { type: T };

/** What a scope did, either until its first failure or after it. */
export interface Work {
  /** Lists of pairs: a counter, and how much it rose. */
  counts: number[][];
  spans: [from: StepId, to: StepId][];
}

export interface Attempt extends Pick<NoteOf<'open'>, 'kind' | 'key' | 'name' | 'file' | 'position'> {
  parent?: Attempt;
  early: Work;
  late: Work;
  /** The counts of the suites and tests around it, as they were when it failed or ended. */
  inherited?: Record<Attempt['kind'], number[][]>;
  /** The counts of the processes that it started before it failed. */
  spawned: number[][];
  checks: Blame[];
  failure?: Failure;
  verdict?: Verdict;
  isClosed: boolean;
}

export interface Thread {
  process: NoteOf<'process'>;
  root: Attempt;
  /** In the order that they started, with the root first. */
  attempts: Map<ScopeId, Attempt>;
  hasEnded: boolean;
}

const attemptAt = ({ kind, key, name, file, position }: Partial<NoteOf<'open'>>, parent?: Attempt): Attempt => ({
  ...{ kind: kind ?? 'suite', key: key ?? '', name: name ?? '', file, position, parent },
  ...{ early: { counts: [], spans: [] }, late: { counts: [], spans: [] }, spawned: [], checks: [], isClosed: false },
});

export const ancestorsOf = ({ parent }: Attempt): Attempt[] => (parent ? [parent, ...ancestorsOf(parent)] : []);

export function inherit(attempt: Attempt): NonNullable<Attempt['inherited']> {
  const countsOf = (kind: Attempt['kind']): number[][] =>
    ancestorsOf(attempt).flatMap((each) => (each.kind === kind ? [...each.early.counts, ...each.late.counts] : []));
  return (attempt.inherited ??= { suite: countsOf('suite'), test: countsOf('test') });
}

/** Nothing for the stream of a package manager, or of a trace that knows no tests. */
export function threadOf(notes: Note[]): Thread | undefined {
  const process = notes.find((note) => note.type === 'process');
  if (process === undefined) return undefined;
  const root = attemptAt({});
  const attempts = new Map([[0, root]]);
  for (const note of notes) {
    if (note.type === 'open') attempts.set(note.scope, attemptAt(note, attempts.get(note.parent) ?? root));
    const attempt = 'scope' in note ? attempts.get(note.scope) : undefined;
    if (attempt === undefined) continue;
    const work = attempt.failure ? attempt.late : attempt.early;
    if (note.type === 'counts') work.counts.push(note.counts);
    else if (note.type === 'span') work.spans.push([note.from, note.to]);
    else if (note.type === 'check') attempt.checks.push(note);
    else if (note.type === 'failure') {
      inherit(attempt);
      attempt.failure ??= note;
      // A failure can come after the end: of a subtest, say.
      if (attempt.verdict === 'passed') attempt.verdict = undefined;
    } else if (note.type === 'close') {
      inherit(attempt);
      Object.assign(attempt, { isClosed: true, verdict: note.verdict });
    }
  }
  return { process, root, attempts, hasEnded: notes.some(({ type }) => type === 'end') };
}
