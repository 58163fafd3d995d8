import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { Option, type Command } from 'commander';
import { slice, type Format, type GraphOptions, type SliceOptions } from '../index.ts';
import { COMBINATIONS, DIRECTIONS, type Emitted, type SliceCriterion } from '../slicer/result.ts';
import { demand, refuse } from '../support/problem.ts';
import { printable } from '../viz/printable.ts';
import { checkFolderOf, deliver, formatOf, withAnswer, type AnswerFlags } from './answer.ts';
import { tell, warnOf } from './console.ts';
import {
  kindOption,
  LAST,
  LINES,
  repeatable,
  SLICE_FORMATS,
  STORY,
  WHERE,
  wholeNumber,
  withGraph,
  withProgram,
  withValueBudget,
} from './options.ts';
import { runningSuite, withSuite, type SuiteFlags } from './suite.ts';
import { WATCH, watching, type Round } from './watch.ts';

type Passed =
  | 'at'
  | 'occurrence'
  | 'kind'
  | 'direction'
  | 'combine'
  | 'predicate'
  | 'whyNot'
  | 'affectedBy'
  | 'through'
  | 'narrate'
  | 'where'
  | 'process'
  | 'field'
  | 'last';
type Flags = SuiteFlags &
  GraphOptions &
  AnswerFlags<Format | 'html'> &
  Pick<SliceOptions, Passed> & {
    emit?: string;
    exercise?: boolean;
    lines?: boolean;
    story?: boolean;
    output?: string;
    watch?: boolean;
  };

const MARK = '// A slice by whyslice';

/** Refuses before the run. Only a file that an earlier `--emit` has made is written over. */
function checkProgramTarget(file: string): void {
  const isOwn = !existsSync(file) || (statSync(file).isFile() && readFileSync(file, 'utf8').includes(`\n${MARK}`));
  if (!isOwn) refuse('cannot-write', `whyslice will not write over ${file}`, 'Give `--emit` a new file.');
  checkFolderOf(file, '--emit');
}

function saveProgram(file: string, { text, added, reason }: Emitted, [criterion]: SliceCriterion[]): void {
  if (text === undefined) {
    process.exitCode = 1;
    return tell({ code: 'not-emitted', message: `${file} was not written. ${reason}` }, 'error');
  }
  const { file: source, line, expression, value } = criterion;
  writeFileSync(file, `${text}\n${MARK}, for ${printable(`\`${expression}\` at ${source}:${line}`)}\n`);
  const more = added.length > 0 ? ` To run, it also needs line${added.length > 1 ? 's' : ''} ${added.join(', ')}.` : '';
  process.stderr.write(
    `${printable(`Wrote ${file}, and checked that \`${expression}\` is ${value} there too.${more}`)}\n`,
  );
}

export async function answerSlice(operands: string[], command: string[], flags: Flags, round?: Round): Promise<void> {
  const { at, occurrence, kind, combine, trace, valueBudget, nodes, maxNodes } = flags;
  const { direction, predicate, whyNot, affectedBy, through, narrate, emit, exercise } = flags;
  const format = formatOf(flags, SLICE_FORMATS);
  demand(!exercise || format === 'html', 'An exercise is a page', 'Add `-o exercise.html`.');
  if (emit !== undefined) checkProgramTarget(emit);
  const result = await runningSuite(operands, command, flags, (options) =>
    slice({
      ...options,
      ...round,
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
      where: flags.where,
      process: flags.process,
      written: flags.output,
      field: flags.field,
      last: flags.last,
      keep: true,
      narrate,
      emit: emit !== undefined,
      explorable: format === 'html',
    }),
  );
  warnOf(result.warnings);
  const isEmpty = result.criteria.length === 0;
  process.exitCode = isEmpty ? 1 : 0;
  if (isEmpty && format !== 'json') return;
  const summary = `${result.lines.length} of ${result.executedLines} ${kind === 'static' ? '' : 'executed '}lines`;
  await deliver(
    flags,
    (terminal) =>
      result.render(format, { nodes, maxNodes, exercise, lines: flags.lines, story: flags.story, ...terminal }),
    summary,
  );
  if (emit !== undefined) saveProgram(emit, result.emitted!, result.criteria);
}

function watch(operands: string[], command: string[], flags: Flags): Promise<void> {
  const { trace, last, at, predicate, whyNot, output, inputs, o, emit } = flags;
  demand(
    trace === undefined && !last,
    'A recording does not change with a save',
    'Give `--watch` a program or a command.',
  );
  const answer = (round: Round): Promise<void> => answerSlice(operands, command, flags, round);
  // Any test may come to a line or write a text.
  const isOfFailures = (at ?? predicate ?? whyNot ?? output ?? inputs) === undefined;
  return watching({ answer, retell: isOfFailures ? answer : undefined, outputs: [o, emit] });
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
    .option(...WHERE)
    .option('--process <n>', 'count occurrences in this process of the run, as `values` numbers them', wholeNumber(1))
    .option('--output <text>', 'slice from where this text was last written, to standard output or an HTTP response')
    .option('--field <path>', 'slice from this field of the JSON that was written, such as items[0].price')
    .option('--predicate <file:line[:column][#n]>', 'slice from an instance of a predicate')
    .option('--why-not <file:line>', 'slice from the predicate that kept this line from running')
    .addOption(kindOption('static'))
    .addOption(
      new Option('--direction <direction>', 'toward causes (the default), effects, or both').choices(DIRECTIONS),
    )
    .option('--affected-by <file:line[:expr]>', 'keep to the lines that this input affects')
    .option('--through <predicate|critical>', 'keep to the two-way slice of this predicate, or of a critical one')
    .addOption(new Option('--combine <how>', 'how to join several slices (default: union)').choices(COMBINATIONS))
    .option(...LINES)
    .option(...STORY)
    .option('--narrate', 'also tell the slice, one dependence a sentence')
    .option('--emit <file>', 'also write the slice as a program, and check that it gives the same value')
    .option('--exercise', 'make the HTML page hide the slice until its reader has guessed')
    .option('--trace <trace>', 'read a saved trace in place of a run')
    .option(...LAST)
    .option(...WATCH);
  withGraph(withAnswer(subcommand, SLICE_FORMATS));
  withValueBudget(withSuite(withProgram(subcommand))).action((operands: string[], flags: Flags) =>
    flags.watch ? watch(operands, command, flags) : answerSlice(operands, command, flags),
  );
}
