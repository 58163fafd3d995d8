// The commands that make up the user's tests, and how to read the tests out of each.
import type { Readable } from 'node:stream';
import type { Problem } from '../../support/problem.ts';
import { nameFrom } from '../../support/source-files.ts';
import type { CountedSource } from '../../trace/counters.ts';
import type { Failure } from '../../trace/test-notes.ts';
import type { Results, Test } from '../../trace/tests/results.ts';
import { StandardInput } from '../input.ts';
import type { Finished, Job } from '../launch.ts';
import type { Orders } from '../protocol.ts';
import type { ProgramOptions } from '../record.ts';
import { casesIn, differenceOf } from './inputs.ts';
import type { Progress } from './progress.ts';

/** The tests of a run, and the files that it has loaded. */
export interface Found {
  tests: Test[];
  counted: CountedSource[];
}

export interface SuiteOptions extends ProgramOptions {
  /** A folder of inputs with expected outputs. Each is one test of the program. */
  inputs?: string;
  /** What the program should print. It is then judged by that, and not by its exit code. */
  expectedOutput?: string;
  /** How many seconds the command has. The default is 10 for each input, and else no limit. */
  timeout?: number;
  /** What the command reads. The default is nothing. */
  stdin?: string | Buffer | (() => Readable);
  /** Picks tests by their name, or by a part of it. */
  test?: string;
  /** If this is given, `output` is `ignore` by default while tests run. */
  onProgress?(progress: Progress): void;
  /** @internal Skips the other tests from the first run on. */
  only?: Orders['only'];
  /** @internal Gets what the first run has found. */
  onSurvey?(found: Found): void;
}

export interface Part {
  job: Job;
  /** What it is called if it is one test. */
  name: string;
}

const SECONDS = 10;
/** In a command, this stands for the path of the input. */
const PLACEHOLDER = '{}';

export function partsOf(options: SuiteOptions, job: Job): { parts: Part[]; warnings: Problem[] } {
  const { inputs, stdin, timeout, program, expectedOutput: expected, only } = options;
  if (inputs === undefined)
    return {
      parts: [
        {
          job: {
            ...job,
            input: new StandardInput(typeof stdin === 'function' ? stdin() : stdin),
            seconds: timeout,
            orders: (expected ?? only) === undefined ? undefined : { expected, only },
          },
          name: program ?? job.command.join(' '),
        },
      ],
      warnings: [],
    };
  const { cases, warnings } = casesIn(job.cwd, inputs);
  const parts = cases.map(({ name, input, expected }) => {
    const command = job.command.map((argument) => (argument === PLACEHOLDER ? name : argument));
    return {
      name,
      job: { ...job, command, input: new StandardInput(input), orders: { expected }, seconds: timeout ?? SECONDS },
    };
  });
  return { parts, warnings };
}

function failureOf(
  { orders, seconds }: Job,
  { exitCode, signal, stopped, stdout, tail }: Finished,
): Failure | undefined {
  const failure = (message: string): Failure => ({ message, stack: tail, reason: signal === null ? 'exit' : 'killed' });
  if (stopped === 'timed-out') return failure(`It was still running after ${seconds} seconds`);
  if (signal !== null) return failure(`It was stopped by ${signal}`);
  if (orders?.expected === undefined) return exitCode === 0 ? undefined : failure(`It exited with code ${exitCode}`);
  const difference = differenceOf(stdout, orders.expected);
  return difference === undefined ? undefined : failure(difference);
}

/** `isWhole` says that no runner reported any, so that the part is one test itself. */
export function testsOf(
  { job, name }: Part,
  results: Results,
  number: number,
  finished: Finished,
): { tests: Test[]; isWhole: boolean } {
  const isInterrupted = finished.stopped === 'interrupted';
  const isCase = job.orders?.expected !== undefined;
  const reported = isCase ? [] : results.reported(number, isInterrupted);
  for (const test of reported) {
    test.name ||= test.file === undefined ? name : nameFrom(job.cwd, test.file);
    // If no hook saw the error, whoever caught it has most likely printed it.
    if (test.failure?.reason === 'exit' || test.failure?.reason === 'killed')
      test.failure = { ...test.failure, stack: finished.tail };
  }
  if (reported.length > 0 || isInterrupted) return { tests: reported, isWhole: false };

  const failure = failureOf(job, finished);
  const whole = results.whole(number, name, failure);
  // The program knew when its output went wrong, but not how.
  if (isCase && whole.failure?.reason === 'output') whole.failure = { ...whole.failure, message: failure!.message };
  return { tests: [whole], isWhole: true };
}
