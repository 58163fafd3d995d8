// What is shown of a test command whose output was held back.
import { stripVTControlCharacters } from 'node:util';
import type { Test } from '../trace/tests/results.ts';
import { show, type Finished, type OutputOptions } from './launch.ts';

const MOST_ROWS = 40;
const MOST_STRAYS = 5;

/** How node:test, Vitest and AVA announce an error that is no test's failure. */
const STRAY_ERROR =
  /generated asynchronous activity after the test ended|Vitest caught \d+ unhandled error|^\s*(?:Uncaught exception|Unhandled rejection) in \S+$/;

/** A file that cannot be compiled or loaded fails as a whole, and so has no key. */
const hasCrashed = ({ key, failure }: Test): boolean =>
  failure !== undefined && failure.reason !== 'subtests' && (key === '' || /exit|killed/.test(failure.reason ?? ''));

function wentWrong({ exitCode, stopped }: Finished, tests: Test[]): boolean {
  if (stopped !== undefined) return stopped === 'timed-out';
  if (exitCode === null || tests.every(({ verdict }) => verdict === 'skipped') || tests.some(hasCrashed)) return true;
  return exitCode !== 0 && tests.every(({ verdict }) => verdict !== 'failed');
}

const rowsOf = (output: string): string[] => stripVTControlCharacters(output).trimEnd().split(/\r?\n/);

/** A failed test explains the exit code, so only the runner's own words tell of these errors. */
function strayErrorsIn({ stdout, tail }: Finished, shown: string[]): string[] {
  const rows = [stdout, tail].flatMap(rowsOf).filter((row) => STRAY_ERROR.test(row) && !shown.includes(row));
  if (rows.length === 0) return [];
  return [
    ...[...new Set(rows)].slice(0, MOST_STRAYS),
    "The runner reported an error outside any test. The rest of the tests' output was held back.",
  ];
}

/** `tests` are those that a runner has reported. That some of them fail is no fault of the run. */
export function showEndIfWrong(finished: Finished, tests: Test[], options: OutputOptions): void {
  const rows = wentWrong(finished, tests) ? rowsOf(finished.tail) : [];
  const end = rows.length > MOST_ROWS ? ['…', ...rows.slice(-MOST_ROWS)] : rows;
  const text = [...end, ...strayErrorsIn(finished, end)].join('\n');
  // A progress bar may be on the terminal's last line.
  if (text !== '') show(options, 'stderr', `${process.stderr.isTTY ? '\n' : ''}${text}\n`);
}
