// What `run` and `slice` have in common.
import { InvalidArgumentError, type Command } from 'commander';
import { WhysliceError, type ProgramOptions } from '../index.ts';

export interface CommonFlags {
  include?: string[];
  exclude?: string[];
  strict?: boolean;
  valueBudget?: number;
}

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least)
      throw new InvalidArgumentError(`Give a whole number from ${least}.`);
    return Number(text);
  };
}

export function withProgram(command: Command): Command {
  return command
    .usage('[options] PROGRAM | [options] -- COMMAND...')
    .argument('[program...]', 'a JavaScript or TypeScript file')
    .option('--include <glob>', 'also trace these files, such as node_modules/qs (repeatable)', repeatable)
    .option('--exclude <glob>', 'do not trace these files (repeatable)', repeatable)
    .option('--strict', 'make a file that cannot be instrumented an error')
    .option('--value-budget <steps>', 'how many steps keep their values', wholeNumber(0));
}

export function programOf(
  operands: string[],
  command: string[],
  { include, exclude, strict }: CommonFlags,
): ProgramOptions {
  if (operands.length > 1) {
    const words = /\.[cm]?[jt]sx?$/.test(operands[0]) ? ['node', ...operands] : operands;
    const help = `To give the program arguments, put a whole command last: \`-- ${words.join(' ')}\`. Quote a glob or an expression with spaces.`;
    throw new WhysliceError({ code: 'usage', message: `Expected one program, but got ${operands.join(', ')}`, help });
  }
  return { program: operands[0], command, include, exclude, strict };
}
