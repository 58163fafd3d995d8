import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import type { Command } from 'commander';
import { stack, type RankingFormat } from '../index.ts';
import { decodeText } from '../support/decode.ts';
import { existingFile } from '../support/paths.ts';
import { demand } from '../support/problem.ts';
import { plural } from '../support/wording.ts';
import { deliver, formatOf, withAnswer, type AnswerFlags } from './answer.ts';
import { warnOf } from './console.ts';
import { outputOf, programOf, RANKING_FORMATS, topOption, VERBOSE, withProgram, type CommonFlags } from './options.ts';

type Flags = CommonFlags & AnswerFlags<RankingFormat> & { top?: number };

async function textOf(file: string | undefined): Promise<string> {
  if (file !== undefined && file !== '-') return decodeText(readFileSync(existingFile(process.cwd(), file)));
  if (process.stdin.isTTY) process.stderr.write('Paste a stack trace, then press Ctrl-D.\n');
  return decodeText(await buffer(process.stdin));
}

async function answer(operands: string[], command: string[], flags: Flags): Promise<void> {
  const isProgram = command.length > 0 || /\.[cm]?[jt]sx?$/.test(operands[0] ?? '');
  demand(
    isProgram || operands.length < 2,
    `Expected one file, but got ${operands.join(', ')}`,
    'Join them: `cat FILES | whyslice stack`.',
  );
  const format = formatOf({ ...flags, trace: operands[0] }, RANKING_FORMATS);
  const result = await stack(
    isProgram
      ? { ...programOf(operands, command, flags), ...outputOf(operands, command, flags) }
      : { text: await textOf(operands[0]) },
  );
  warnOf(result.warnings);
  process.exitCode = result.suspects.length > 0 || result.slice !== undefined ? 0 : 1;
  const summary = plural(result.suspects.length, 'suspect');
  await deliver(flags, (terminal) => result.render(format, { top: flags.top, ...terminal }), summary);
}

export function addStack(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('stack')
    .description('show the suspects in a crash, or in stack text from a file or standard input')
    .option(...VERBOSE)
    .addOption(topOption());
  withProgram(withAnswer(subcommand, RANKING_FORMATS), 'a JavaScript or TypeScript file to run, or any other to read')
    .usage('[options] [TEXT-FILE] | [options] PROGRAM | [options] -- COMMAND...')
    .action((operands: string[], flags: Flags) => answer(operands, command, flags));
}
