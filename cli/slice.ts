import { Option, type Command } from 'commander';
import { slice, type Combination, type Format, type GraphOptions, type SliceKind } from '../index.ts';
import { deliver, formatOf, withAnswer, type AnswerFlags } from './answer.ts';
import { tell } from './console.ts';
import { kindOption, repeatable, wholeNumber, withProgram, withValueBudget } from './options.ts';
import { runningSuite, withSuite, type SuiteFlags } from './suite.ts';

interface Flags extends SuiteFlags, GraphOptions, AnswerFlags<Format> {
  at?: string[];
  occurrence?: number;
  kind: SliceKind;
  combine?: Combination;
}

const FORMATS = ['text', 'json', 'dot', 'svg'] as const;

async function answer(operands: string[], command: string[], flags: Flags): Promise<void> {
  const { at, occurrence, kind, combine, trace, valueBudget, nodes, maxNodes } = flags;
  const format = formatOf(flags, FORMATS);
  const result = await runningSuite(operands, command, flags, (options) =>
    slice({ ...options, at, occurrence, kind, combine, trace, valueBudget }),
  );
  for (const warning of result.warnings) tell(warning, 'warning');
  const isEmpty = result.criteria.length === 0;
  process.exitCode = isEmpty ? 1 : 0;
  if (isEmpty && format !== 'json') return;
  const summary = `${result.lines.length} of ${result.executedLines} executed lines`;
  await deliver(flags, (terminal) => result.render(format, { nodes, maxNodes, ...terminal }), summary);
}

export function addSlice(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('slice')
    .description('show the lines that produced a value, the uncaught error, or what failing tests found wrong')
    .option('--at <file:line[:expr]>', 'the value to explain (repeatable)', repeatable)
    .option(
      '--occurrence <n>',
      'which execution of the line (default: the last, in a failing test if any)',
      wholeNumber(1),
    )
    .addOption(kindOption())
    .addOption(
      new Option('--combine <how>', 'how to join several slices (default: union)').choices([
        'union',
        'intersection',
        'frequency',
      ]),
    )
    .option('--trace <trace>', 'read a saved trace in place of a run');
  withAnswer(subcommand, FORMATS)
    .addOption(
      new Option('--nodes <unit>', 'what a node of the graph stands for')
        .choices(['statement', 'step'])
        .default('statement'),
    )
    .option('--max-nodes <n>', 'cut the graph to this many nodes (default: 60)', wholeNumber(1));
  withValueBudget(withSuite(withProgram(subcommand))).action((operands: string[], flags: Flags) =>
    answer(operands, command, flags),
  );
}
