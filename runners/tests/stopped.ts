// What to say of a test command that did not end by itself.
import type { Problem } from '../../support/problem.ts';
import { nameFrom } from '../../support/source-files.ts';
import type { Note } from '../../trace/notes.ts';
import { ancestorsOf, threadOf } from '../../trace/tests/attempts.ts';

const MOST_NAMED = 3;

/** The tests that were running, without those around them. A file stands for itself if none of its tests has started. */
function runningIn(notes: Note[], cwd: string): string[] {
  const thread = threadOf(notes);
  if (thread === undefined || thread.process.inside !== undefined) return [];
  const all = [...thread.attempts.values()];
  const open = all.filter(
    (attempt) => !attempt.isClosed && (attempt !== thread.root || (all.length === 1 && !thread.hasEnded)),
  );
  const around = new Set(open.flatMap(ancestorsOf));
  return open
    .filter((attempt) => !around.has(attempt))
    .flatMap(({ name, file = thread.process.file }) => {
      const place = file && nameFrom(cwd, file);
      return name === '' ? (place ?? []) : `"${name}"${place ? ` in ${place}` : ''}`;
    });
}

function whileRunning(names: string[]): string {
  if (names.length === 0) return '';
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : '';
  return ` while ${names.slice(0, MOST_NAMED).join(', ')}${more} ${names.length > 1 ? 'were' : 'was'} running`;
}

/** With a folder of inputs, `input` is the one that was running. */
export function interruptedWarning(streams: Note[][], cwd: string, input?: string): Problem {
  const running = input === undefined ? streams.flatMap((notes) => runningIn(notes, cwd)) : [input];
  const hasTests = running.length > 0 || streams.flat().some(({ type }) => type === 'open');
  if (!hasTests) {
    const help = 'If it never ends, add `{ timeout: SECONDS }`. It then counts as failing.';
    return { code: 'interrupted', message: 'The command was interrupted before it had passed or failed', help };
  }
  const message = `The tests were interrupted${whileRunning(running)}, so only those that had ended count`;
  const help =
    'If a test never ends, add `{ timeout: SECONDS }`. It then counts as failing, and `locate` ranks what it ran.';
  return { code: 'interrupted', message, ...(running.length > 0 && { help }) };
}

export function timedOutWarning(streams: Note[][], cwd: string, seconds: number, lingers: boolean): Problem {
  const running = streams.flatMap((notes) => runningIn(notes, cwd));
  const message = `The command was killed after ${seconds} seconds${whileRunning(running)}`;
  const help = 'No test was running then. One may have left a server or a timer open.';
  return { code: 'timed-out', message, ...(lingers && running.length === 0 && { help }) };
}

/** How many tests have ended, if some have and none was running. */
export function testsBeforeIdling(streams: Note[][]): number | undefined {
  const attempts = streams.flatMap((notes) => [...(threadOf(notes)?.attempts.values() ?? [])]);
  const tests = attempts.filter(({ kind }) => kind === 'test');
  return tests.length > 0 && tests.every(({ isClosed }) => isClosed) ? tests.length : undefined;
}
