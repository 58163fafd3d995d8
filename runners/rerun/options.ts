// What every command that runs changed code takes.
import { demand, demandCount, type AnyProblem, type Problem } from '../../support/problem.ts';
import type { SuiteOptions } from '../tests/suite.ts';

export interface RerunOptions extends SuiteOptions {
  /** How many re-runs go on at once. The default is one for each core. */
  jobs?: number;
  /** Of `Math.random`, and of the choice of mutants. The default is 1. */
  seed?: number;
  /** Told before the first run of changed code, and of what a queue is waiting for. */
  onNotice?(notice: AnyProblem): void;
}

export const REAL_EFFECTS: Problem = {
  code: 'real-effects',
  message:
    'Changed code runs in a copy of the project, but its network calls, and other programs that it starts, are real',
};

export function checkReruns({ budget, jobs, seed }: RerunOptions & { budget?: number }): void {
  demand(budget === undefined || budget > 0, `${budget} is no valid budget`, 'Give a number of seconds above 0.');
  demandCount('number of jobs', jobs, 1);
  demandCount('seed', seed, 0);
}
