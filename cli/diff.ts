import type { Command } from 'commander';
import { diff, type DiffOptions } from '../index.ts';
import { deliver, formatOf, withAnswer, type AnswerFlags } from './answer.ts';
import { warnOf } from './console.ts';
import { LAST, WHERE, wholeNumber, withProgram, withValueBudget } from './options.ts';
import { runningSuite, withSuite, type SuiteFlags } from './suite.ts';

const FORMATS = ['text', 'json', 'html'] as const;

type Flags = SuiteFlags &
  AnswerFlags<(typeof FORMATS)[number]> &
  Pick<DiffOptions, 'at' | 'occurrence' | 'where' | 'against' | 'since' | 'last'> & { top?: number };

export function addDiff(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('diff')
    .description('show where a failing test parts from a passing one, or one occurrence of a line from another')
    .option('--against <test|n>', 'the passing test, or with --at the good occurrence (default: the nearest)')
    .option('--since <ref>', 'compare the failing test with its own run at this commit')
    .option('--at <file:line[:expr]>', 'compare two occurrences of this value')
    .option('--occurrence <n>', 'the bad occurrence (default: the last, in a failing test if any)', wholeNumber(1))
    .option(...WHERE)
    .option('--top <n>', 'how many branches and how many values text shows (default: 6)', wholeNumber(1))
    .option('--trace <trace>', 'with --at, read a saved trace in place of a run')
    .option(...LAST);
  withValueBudget(withSuite(withProgram(withAnswer(subcommand, FORMATS)))).action(
    async (operands: string[], flags: Flags) => {
      const { at, occurrence, where, against, since, trace, last, valueBudget, top } = flags;
      const format = formatOf(flags, FORMATS);
      const result = await runningSuite(operands, command, flags, (options) =>
        diff({ ...options, at, occurrence, where, against, since, trace, last, valueBudget, keep: true }),
      );
      warnOf(result.warnings);
      process.exitCode = result.differences.length === 0 ? 1 : 0;
      if (result.bad === undefined && format !== 'json') return;
      await deliver(
        flags,
        (terminal) => result.render(format, { top, ...terminal }),
        `${result.differences.length} differences`,
      );
    },
  );
}
