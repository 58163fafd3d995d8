import { constants } from 'node:os';
import { Option, type Command } from 'commander';
import { run, type RunOptions } from '../index.ts';
import { MODES } from '../runners/protocol.ts';
import { tell } from './console.ts';
import { programOf, withProgram, withValueBudget, type CommonFlags } from './options.ts';

type Flags = CommonFlags & Pick<RunOptions, 'mode' | 'out'>;

export function addRun(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('run')
    .description('run a program instrumented, passing on its output and exit code')
    .option('--out <trace>', 'save the trace, for `slice --trace`')
    .addOption(new Option('--mode <mode>', 'what to record').choices(MODES).default('trace'));
  withValueBudget(withProgram(subcommand)).action(async (operands: string[], flags: Flags) => {
    const { exitCode, signal, warnings } = await run({
      ...programOf(operands, command, flags),
      mode: flags.mode,
      out: flags.out,
      valueBudget: flags.valueBudget,
    });
    for (const warning of warnings) tell(warning, 'warning');
    process.exitCode = exitCode ?? 128 + constants.signals[signal as NodeJS.Signals];
  });
}
