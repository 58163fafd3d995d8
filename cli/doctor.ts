import type { Command } from 'commander';
import { doctor } from '../index.ts';
import { deliver, formatOf, withAnswer, type AnswerFlags } from './answer.ts';
import { warnOf } from './console.ts';
import { outputOf, PLAIN_FORMATS, programOf, VERBOSE, wholeNumber, withFiles, type CommonFlags } from './options.ts';

type Flags = CommonFlags & AnswerFlags<'text' | 'json'> & { top?: number };

export function addDoctor(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('doctor')
    .description('run a command, and list its test runner, the files instrumented, those skipped, and stale builds')
    .option('--top <n>', 'how many files of each list text shows (default: 20)', wholeNumber(1))
    .option(...VERBOSE);
  withFiles(withAnswer(subcommand, PLAIN_FORMATS)).action(async (operands: string[], flags: Flags) => {
    const format = formatOf(flags, PLAIN_FORMATS);
    const result = await doctor({ ...programOf(operands, command, flags), ...outputOf(operands, command, flags) });
    warnOf(result.warnings);
    await deliver(
      flags,
      (terminal) => result.render(format, { top: flags.top, ...terminal }),
      `${result.instrumented.length} files instrumented`,
    );
  });
}
