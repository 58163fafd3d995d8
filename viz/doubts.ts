// What the trust check has found, at the top of a text.
import { isDoubt } from '../runners/tests/divergence.ts';
import type { AnyProblem } from '../support/problem.ts';
import { renderProblem } from './problem.ts';

export interface DoubtOptions {
  color?: boolean;
  /** Whether text starts with the tests that ended otherwise in a later run. The default is true. */
  diverged?: boolean;
}

export function renderDoubts(warnings: AnyProblem[], { color = false, diverged = true }: DoubtOptions): string {
  const doubts = diverged ? warnings.filter(isDoubt) : [];
  return doubts.map((doubt) => `${renderProblem(doubt, 'warning', color)}\n`).join('');
}
