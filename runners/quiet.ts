// What is shown of a test command whose output was held back.
import { stripVTControlCharacters } from 'node:util';
import type { Test } from '../trace/tests/results.ts';
import type { Finished } from './launch.ts';

const MOST_ROWS = 40;

/** A file that cannot be compiled or loaded fails as a whole, and so has no key. */
const hasCrashed = ({ key, failure }: Test): boolean =>
  failure !== undefined && failure.reason !== 'subtests' && (key === '' || /exit|killed/.test(failure.reason ?? ''));

function wentWrong({ exitCode, stopped }: Finished, tests: Test[]): boolean {
  if (stopped !== undefined) return stopped === 'timed-out';
  if (exitCode === null || tests.every(({ verdict }) => verdict === 'skipped') || tests.some(hasCrashed)) return true;
  return exitCode !== 0 && tests.every(({ verdict }) => verdict !== 'failed');
}

/** `tests` are those that a runner has reported. That some of them fail is no fault of the run. */
export function showEndIfWrong(finished: Finished, tests: Test[]): void {
  const text = stripVTControlCharacters(finished.tail).trimEnd();
  if (text === '' || !wentWrong(finished, tests)) return;
  const rows = text.split('\n');
  const shown = rows.length > MOST_ROWS ? ['…', ...rows.slice(-MOST_ROWS)] : rows;
  // A progress bar may be on the terminal's last line.
  process.stderr.write(`${process.stderr.isTTY ? '\n' : ''}${shown.join('\n')}\n`);
}
