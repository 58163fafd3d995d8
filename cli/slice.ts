import { Option, type Command } from 'commander';
import { slice, type Format, type GraphOptions, type SliceOptions } from '../index.ts';
import { DIRECTIONS } from '../slicer/result.ts';
import { deliver, formatOf, withAnswer, type AnswerFlags } from './answer.ts';
import { tell } from './console.ts';
import {
  kindOption,
  repeatable,
  SLICE_FORMATS,
  wholeNumber,
  withGraph,
  withProgram,
  withValueBudget,
} from './options.ts';
import { runningSuite, withSuite, type SuiteFlags } from './suite.ts';

type Passed =
  'at' | 'occurrence' | 'kind' | 'direction' | 'combine' | 'predicate' | 'whyNot' | 'affectedBy' | 'through';
type Flags = SuiteFlags & GraphOptions & AnswerFlags<Format> & Pick<SliceOptions, Passed>;

async function answer(operands: string[], command: string[], flags: Flags): Promise<void> {
  const { at, occurrence, kind, combine, trace, valueBudget, nodes, maxNodes } = flags;
  const { direction, predicate, whyNot, affectedBy, through } = flags;
  const format = formatOf(flags, SLICE_FORMATS);
  const result = await runningSuite(operands, command, flags, (options) =>
    slice({
      ...options,
      at,
      occurrence,
      kind,
      combine,
      trace,
      valueBudget,
      direction,
      predicate,
      whyNot,
      affectedBy,
      through,
    }),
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
    .option('--predicate <file:line[:column][#n]>', 'slice from an instance of a predicate')
    .option('--why-not <file:line>', 'slice from the predicate that kept this line from running')
    .addOption(kindOption())
    .addOption(
      new Option('--direction <direction>', 'toward causes (the default), effects, or both').choices(DIRECTIONS),
    )
    .option('--affected-by <file:line[:expr]>', 'keep to the lines that this input affects')
    .option('--through <predicate|critical>', 'keep to the two-way slice of this predicate, or of a critical one')
    .addOption(
      new Option('--combine <how>', 'how to join several slices (default: union)').choices([
        'union',
        'intersection',
        'frequency',
      ]),
    )
    .option('--trace <trace>', 'read a saved trace in place of a run');
  withGraph(withAnswer(subcommand, SLICE_FORMATS));
  withValueBudget(withSuite(withProgram(subcommand))).action((operands: string[], flags: Flags) =>
    answer(operands, command, flags),
  );
}
