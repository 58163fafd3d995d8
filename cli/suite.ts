// What the commands that run tests have in common.
import { fstatSync } from 'node:fs';
import type { Command } from 'commander';
import type { Progress } from '../index.ts';
import type { RerunOptions } from '../runners/rerun/options.ts';
import { renderProblem } from '../viz/problem.ts';
import { renderProgress } from '../viz/progress.ts';
import { wantsColor } from './console.ts';
import { outputOf, programOf, VERBOSE, wholeNumber, type CommonFlags } from './options.ts';

export interface SuiteFlags extends CommonFlags {
  timeout?: number;
}

export function withSuite(command: Command): Command {
  return command
    .option('--inputs <folder>', 'test the program with each input in this folder, against its expected output')
    .option(
      '--timeout <seconds>',
      'kill the command after this long (default: 10 for each input, else never)',
      wholeNumber(1),
    )
    .option(...VERBOSE);
}

function hasInput(): boolean {
  try {
    return !fstatSync(0).isCharacterDevice();
  } catch {
    return false;
  }
}

const CLEAR_LINE = '\r\x1b[K';

/** On a terminal, a progress bar takes the place of the tests' output, and is gone before the answer comes. */
export async function runningSuite<T>(
  operands: string[],
  command: string[],
  flags: SuiteFlags,
  use: (options: RerunOptions, say: (text: string) => void) => Promise<T>,
): Promise<T> {
  const { inputs, timeout, verbose } = flags;
  const { stderr } = process;
  const started = performance.now();
  let isShown = false;
  const onProgress = (progress: Progress): void => {
    isShown = true;
    stderr.write(
      CLEAR_LINE + renderProgress(progress, performance.now() - started).slice(0, (stderr.columns || Infinity) - 1),
    );
  };
  const say = (text: string): void => void stderr.write((isShown ? CLEAR_LINE : '') + text);
  let stdin: NodeJS.ReadStream | undefined;
  try {
    return await use(
      {
        ...programOf(operands, command, flags),
        ...outputOf(operands, command, flags),
        inputs,
        timeout,
        // Opening it is put off, since a program that runs only once reads it by itself.
        stdin: hasInput() ? () => (stdin = process.stdin) : undefined,
        onNotice: (notice) => say(renderProblem(notice, 'note', wantsColor(stderr))),
        onProgress: stderr.isTTY && process.env.TERM !== 'dumb' && !verbose ? onProgress : undefined,
      },
      say,
    );
  } finally {
    if (isShown) stderr.write(CLEAR_LINE);
    stdin?.destroy();
  }
}
