import type { Command } from 'commander';
import { values } from '../index.ts';
import { deliver, formatOf, withAnswer, type AnswerFlags } from './answer.ts';
import { warnOf } from './console.ts';
import { LAST, PLAIN_FORMATS, WHERE, wholeNumber, withProgram } from './options.ts';
import { runningSuite, withSuite, type SuiteFlags } from './suite.ts';

type Flags = SuiteFlags &
  AnswerFlags<'text' | 'json'> & { at: string; where?: string; distinct?: boolean; last?: boolean; top?: number };

export function addValues(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('values')
    .description('list every value of an expression, with the tests that saw it')
    .requiredOption('--at <file:line[:expr]>', 'a variable, or any piece of the line')
    .option(...WHERE)
    .option('--distinct', 'one row for each value, in place of the order of the run')
    .option('--top <n>', 'how many rows text shows (default: 20)', wholeNumber(1))
    .option('--trace <trace>', 'read a saved trace in place of a run')
    .option(...LAST);
  withSuite(withProgram(withAnswer(subcommand, PLAIN_FORMATS))).action(async (operands: string[], flags: Flags) => {
    const { at, where, distinct, trace, last, top } = flags;
    const format = formatOf(flags, PLAIN_FORMATS);
    const result = await runningSuite(operands, command, flags, (options) =>
      values({ ...options, at, where, distinct, trace, last, keep: true }),
    );
    warnOf(result.warnings);
    process.exitCode = result.matched === 0 ? 1 : 0;
    await deliver(flags, (terminal) => result.render(format, { top, ...terminal }), `${result.matched} occurrences`);
  });
}
