import { constants } from 'node:os';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { run, type RunOptions } from '../index.ts';
import { MODES } from '../runners/protocol.ts';
import { parseSize } from '../support/sizes.ts';
import { note, warnOf } from './console.ts';
import { programOf, repeatable, withProgram, withValueBudget, type CommonFlags } from './options.ts';

type Flags = CommonFlags &
  Pick<RunOptions, 'mode' | 'out' | 'analysis' | 'keepLast'> & { param?: Record<string, string> };

function parameter(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value] = /^([^=:]+)[=:]([^]*)$/.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Write NAME=VALUE.');
  return { ...earlier, [name]: value };
}

function size(text: string): number {
  const bytes = parseSize(text);
  if (bytes === undefined) throw new InvalidArgumentError('Give a size, such as 200MB.');
  return bytes;
}

export function addRun(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('run')
    .description('run a program instrumented, passing on its output and exit code')
    .option('--out <trace>', 'save the trace, for `slice --trace`')
    .option('--keep-last <size>', 'keep only the latest steps, such as 200MB, and save them on SIGUSR2 too', size)
    .option('--analysis <file>', 'run your own analysis, or one for Jalangi2, on the program (repeatable)', repeatable)
    .option('--param <name=value>', 'a parameter for the analyses (repeatable)', parameter)
    .addOption(new Option('--mode <mode>', 'what to record').choices(MODES).default('trace'));
  withValueBudget(withProgram(subcommand)).action(async (operands: string[], flags: Flags) => {
    const { exitCode, signal, warnings } = await run({
      ...programOf(operands, command, flags),
      mode: flags.mode,
      out: flags.out,
      analysis: flags.analysis,
      analysisParameters: flags.param,
      valueBudget: flags.valueBudget,
      keepLast: flags.keepLast,
      onNotice: note,
    });
    warnOf(warnings);
    process.exitCode = exitCode ?? 128 + constants.signals[signal as NodeJS.Signals];
  });
}
