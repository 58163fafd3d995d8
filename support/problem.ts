import type { ProblemCode } from './problem-codes.ts';

export type { ProblemCode };

/** A place in the user's source. Lines and columns count from 1. */
export interface Place {
  file: string;
  line?: number;
  column?: number;
  /** The text of that line, for a code frame. */
  text?: string;
}

/** Something that the user should know or mend, as data: where, why and what next. */
export interface AnyProblem {
  /** Stable, so that programs can branch on it. A later release may add to those of `ProblemCode`. */
  code: string;
  message: string;
  place?: Place;
  /** Names options and functions as JavaScript in backticks: `{ at: 'FILE:LINE' }`, `{ occurrence }`, `locate()`. */
  help?: string;
}

/** Within whyslice a code must be in the catalogue. Its callers get `AnyProblem`, as they may have codes of their own. */
export interface Problem extends AnyProblem {
  code: ProblemCode;
}

/** Bad input, or a limit that was reached. Any other error is a fault of whyslice. */
export class WhysliceError extends Error {
  override readonly name = 'WhysliceError';
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function refuse(code: ProblemCode, message: string, help?: string, place?: Place): never {
  throw new WhysliceError({ code, message, ...(place && { place }), ...(help !== undefined && { help }) });
}

/** Refuses an option that makes no sense. */
export function demand(condition: boolean, message: string, help: string): asserts condition {
  if (!condition) refuse('usage', message, help);
}

export function demandOneOf(name: string, value: unknown, choices: readonly string[]): void {
  const help = `Pick ${choices
    .map((choice) => `\`${choice}\``)
    .join(', ')
    .replace(/, (?=[^,]*$)/, ' or ')}.`;
  demand(choices.includes(value as string), `There is no ${name} \`${String(value)}\``, help);
}

export function demandCount(name: string, value: number | undefined, least: number): void {
  demand(
    value === undefined || (Number.isSafeInteger(value) && value >= least),
    `${value} is no valid ${name}`,
    `Give a whole number from ${least}.`,
  );
}

/** What to tell the user of any error. */
export function problemOf(error: unknown): Problem {
  if (error instanceof WhysliceError) return error.problem;
  const { syscall, message } = error as NodeJS.ErrnoException;
  if (syscall !== undefined)
    return { code: 'system', message, help: 'Check the path, its permissions, and the space on its disk.' };
  const help = 'This is a fault of whyslice. WHYSLICE_DEBUG=1 shows where.';
  return { code: 'internal', message: `whyslice failed: ${message}`, help };
}
