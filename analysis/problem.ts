/** A place in the user's source. Lines and columns count from 1. */
export interface Place {
  file: string;
  line?: number;
  column?: number;
  /** The text of that line, for a code frame. */
  text?: string;
}

/** Something that the user should know or mend, as data: where, why and what next. */
export interface Problem {
  /** Stable, so that programs can branch on it. */
  code: string;
  message: string;
  place?: Place;
  help?: string;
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

/** Refuses an option that makes no sense. */
export function demand(condition: boolean, message: string, help: string): asserts condition {
  if (!condition) throw new WhysliceError({ code: 'usage', message, help });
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
