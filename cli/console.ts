import { withoutPasswords } from '../runners/queue/address.ts';
import { problemOf, type AnyProblem, type Problem } from '../support/problem.ts';
import { renderProblem } from '../viz/problem.ts';

/** The exit code of every error. */
export const BAD_USAGE = 2;

export function wantsColor(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  return FORCE_COLOR === undefined
    ? stream.isTTY === true && TERM !== 'dumb'
    : FORCE_COLOR !== '0' && FORCE_COLOR !== 'false';
}

function write(problem: AnyProblem, severity: 'error' | 'warning' | 'note'): void {
  process.stderr.write(withoutPasswords(renderProblem(problem, severity, wantsColor(process.stderr))));
}

/** For a problem that the command line makes, whose code must be in the catalogue. */
export const tell: (problem: Problem, severity: 'error' | 'warning' | 'note') => void = write;

export function tellError(error: unknown): void {
  const problem = problemOf(error);
  tell(problem, 'error');
  if (problem.code === 'internal' && process.env.WHYSLICE_DEBUG)
    console.error(withoutPasswords(String((error as Error).stack)));
}

export function warnOf(warnings: AnyProblem[]): void {
  for (const warning of warnings) write(warning, 'warning');
}

export const note = (notice: AnyProblem): void => write(notice, 'note');
