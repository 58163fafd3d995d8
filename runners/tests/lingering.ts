// Tells when a command has run its tests and only fails to exit, as when a test has left a server open.
import { readFileSync, statSync } from 'node:fs';
import type { StreamFiles } from '../../trace/file.ts';
import { threadOf, type Attempt } from '../../trace/tests/attempts.ts';
import { parseNotes } from '../../trace/trace.ts';
import type { Job } from '../launch.ts';
import type { Orders } from '../protocol.ts';

const POLL_MS = 100;
/** How many polls must find no new note, so that hooks after the last test have their time. */
const QUIET_POLLS = 3;

function hasRunAll(attempts: Attempt[], only: Orders['only'], count: number): boolean {
  const tests = attempts.filter(({ kind }) => kind === 'test');
  if (tests.some(({ isClosed }) => !isClosed)) return false;
  // An empty key stands for a whole file.
  const keys = only?.keys.filter((key) => key !== '') ?? [];
  return keys.length > 0 ? keys.every((key) => tests.some((test) => test.key === key)) : tests.length >= count;
}

const attemptsIn = (notes: Buffer[]): Attempt[] =>
  notes.flatMap((bytes) => [...(threadOf(parseNotes(bytes))?.attempts.values() ?? [])]);

/** Whether the tests that were ordered by name have ended, and their suites too. */
export function hasEndedAll(notes: Buffer[], only: Orders['only']): boolean {
  const attempts = attemptsIn(notes);
  const areClosed = attempts.every(({ parent, isClosed }) => isClosed || parent === undefined);
  return areClosed && !only?.keys.includes('') && hasRunAll(attempts, only, Infinity);
}

/** Calls `end` once a job with `lingersAfter` has run its tests. Returns what stops watching. */
export function watchLingering(job: Job, streams: () => StreamFiles[], end: () => void): () => void {
  const { lingersAfter, orders } = job;
  if (lingersAfter === undefined) return () => {};
  let [lastSize, quiet] = [0, 0];
  const timer = setInterval(() => {
    const files = streams().map(({ notes }) => notes);
    const size = files.reduce((sum, file) => sum + statSync(file).size, 0);
    [lastSize, quiet] = [size, size === lastSize ? quiet + 1 : 0];
    if (quiet !== QUIET_POLLS) return;
    const attempts = attemptsIn(files.map((file) => readFileSync(file)));
    if (hasRunAll(attempts, orders?.only, lingersAfter)) end();
  }, POLL_MS);
  return () => clearInterval(timer);
}
