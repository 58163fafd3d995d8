// What the commands have in common.
import path from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ProgramOptions } from '../index.ts';
import { isNode } from '../runners/reach.ts';
import { looksLikeTests } from '../runners/tests/survey.ts';
import { KINDS } from '../slicer/result.ts';
import { refuse } from '../support/problem.ts';
import { nameFrom } from '../support/source-files.ts';
import { isNamedAsTest } from '../support/test-files.ts';

export interface CommonFlags {
  include?: string[];
  exclude?: string[];
  strict?: boolean;
  test?: string;
  valueBudget?: number;
  inputs?: string;
  verbose?: boolean;
}

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`Give a whole number from ${least}.`);
    return Number(text);
  };
}

function seconds(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) === 0)
    throw new InvalidArgumentError('Give a number of seconds above 0.');
  return Number(text);
}

export const SLICE_FORMATS = ['text', 'json', 'dot', 'svg', 'html'] as const;
export const PLAIN_FORMATS = ['text', 'json'] as const;
export const RANKING_FORMATS = ['text', 'json', 'sarif'] as const;

export const WHERE = [
  '--where <condition>',
  'only the occurrences at which this JavaScript expression is truthy',
] as const;

export const LAST = ['--last', "ask the project's last recording in place of a run"] as const;

export const STORY = ['--story', 'tell the story even if the listing of all lines would fit'] as const;
export const LINES = ['--lines', 'list every line of the slice, in place of its story'] as const;

export const VERBOSE = ['--verbose', "show the tests' own output"] as const;

export const kindOption = (...more: string[]): Option =>
  new Option(
    '--kind <kind>',
    'what a slice follows: data alone, control too (the default), or also what could have run',
  ).choices([...KINDS, ...more]);

export const topOption = (): Option =>
  new Option('--top <n>', 'how many suspects text and SARIF show (default: 10)').argParser(wholeNumber(1));

export const withValueBudget = (command: Command): Command =>
  command.option('--value-budget <steps>', 'how many steps keep their values', wholeNumber(0));

export const withGraph = (command: Command): Command =>
  command
    .addOption(
      new Option('--nodes <unit>', 'fold nothing, and draw the graph with a node for each of these').choices([
        'statement',
        'step',
      ]),
    )
    .option(
      '--max-nodes <n>',
      'fold nothing, and cut the graph to this many nodes (default with --nodes: 60)',
      wholeNumber(1),
    );

export const withLanes = (command: Command): Command =>
  command
    .option('--jobs <n>', 'how many re-runs go on at once (default: one for each core)', wholeNumber(1))
    .option('--seed <n>', 'seeds all that is random, so that runs repeat (default: 1)', wholeNumber(0));

export const withReruns = (command: Command, budget: number): Command =>
  withLanes(command.option('--budget <seconds>', `how long to spend on re-runs (default: ${budget})`, seconds));

/** The variable keeps a password out of the list of processes. */
export const queueOption = (description: string): Option =>
  new Option('--queue <redis-url>', description).env('WHYSLICE_QUEUE');

export const withGlobs = (command: Command): Command =>
  command
    .option('--include <glob>', 'also trace these files, such as node_modules/qs (repeatable)', repeatable)
    .option('--exclude <glob>', 'do not trace these files (repeatable)', repeatable);

export function withFiles(command: Command, operand = 'a JavaScript or TypeScript file'): Command {
  return withGlobs(command)
    .usage('[options] PROGRAM | [options] -- COMMAND...')
    .argument('[program...]', operand)
    .option('--strict', 'make a file that cannot be instrumented an error');
}

export const withProgram = (command: Command, operand?: string): Command =>
  withFiles(command.option('--test <name>', 'only the tests with this name, or with this in their name'), operand);

/** A file that is named as a test may be run by Node alone. */
function runsTests(program: string | undefined, command: string[]): boolean {
  const script =
    program ?? (isNode(command[0] ?? '') ? command.slice(1).find((word) => !word.startsWith('-')) : undefined);
  return (
    looksLikeTests({ command }) ||
    (script !== undefined && isNamedAsTest(nameFrom(process.cwd(), path.resolve(script))))
  );
}

/** The answer is what the user has asked for, so the output of tests must not bury it. */
export const outputOf = (
  operands: string[],
  command: string[],
  { inputs, verbose }: CommonFlags,
): Pick<ProgramOptions, 'output'> =>
  !verbose && (inputs !== undefined || runsTests(operands[0], command)) ? { output: 'quiet' } : {};

export function programOf(
  operands: string[],
  command: string[],
  { include, exclude, strict, test }: CommonFlags,
): ProgramOptions & { test?: string } {
  if (operands.length > 1) {
    const words = /\.[cm]?[jt]sx?$/.test(operands[0]) ? ['node', ...operands] : operands;
    const help = `To give the program arguments, put a whole command last: \`-- ${words.join(' ')}\`. Quote a glob or an expression with spaces.`;
    refuse('usage', `Expected one program, but got ${operands.join(', ')}`, help);
  }
  return { program: operands[0], command, include, exclude, strict, test, handleSignals: true };
}
