import { accessSync, constants, existsSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Option, type Command } from 'commander';
import { slice, WhysliceError, type Format, type GraphOptions, type SliceKind } from '../index.ts';
import { tell, wantsColor } from './console.ts';
import { programOf, repeatable, wholeNumber, withProgram, type CommonFlags } from './options.ts';

interface Flags extends CommonFlags, GraphOptions {
  at?: string[];
  occurrence?: number;
  kind: SliceKind;
  trace?: string;
  format?: Format;
  o?: string;
}

const FORMATS: Record<string, Format> = { '.txt': 'text', '.json': 'json', '.dot': 'dot', '.gv': 'dot', '.svg': 'svg' };

function refuse(message: string, help: string): never {
  throw new WhysliceError({ code: 'cannot-write', message, help });
}

/** Refuses before the run, so that the run is not wasted. */
function formatFor(file: string, { format, trace }: Flags): Format {
  const isInput =
    /\.[cm]?[jt]sx?$|(^|[\\/])(package|tsconfig)\.json$/.test(file) ||
    (trace !== undefined && path.resolve(trace) === path.resolve(file));
  if (existsSync(file) && (isInput || statSync(file).isDirectory()))
    refuse(`whyslice will not write over ${file}`, 'Give `-o` another file.');
  try {
    accessSync(path.dirname(file), constants.W_OK);
  } catch {
    refuse(`Cannot write to the folder of ${file}`, 'Give `-o` a file in a folder that you can write to.');
  }
  const help = `End its name in ${Object.keys(FORMATS).join(', ')}, or add \`--format\`.`;
  return (
    format ?? FORMATS[path.extname(file).toLowerCase()] ?? refuse(`Cannot tell the format from the name ${file}`, help)
  );
}

async function answer(operands: string[], command: string[], flags: Flags): Promise<void> {
  const { at, occurrence, kind, trace, valueBudget, nodes, maxNodes, o: file } = flags;
  const format = file === undefined ? (flags.format ?? 'text') : formatFor(file, flags);
  const result = await slice({ ...programOf(operands, command, flags), at, occurrence, kind, trace, valueBudget });
  for (const warning of result.warnings) tell(warning, 'warning');
  const isEmpty = result.criteria.length === 0;
  process.exitCode = isEmpty ? 1 : 0;
  if (isEmpty && format !== 'json') return;

  const terminal =
    file === undefined
      ? { color: wantsColor(process.stdout), width: process.stdout.columns || Number(process.env.COLUMNS) || undefined }
      : {};
  const rendered = await result.render(format, { nodes, maxNodes, ...terminal });
  if (file === undefined) process.stdout.write(rendered);
  else {
    writeFileSync(file, rendered);
    process.stderr.write(`Wrote ${file}: ${result.lines.length} of ${result.executedLines} executed lines\n`);
  }
}

export function addSlice(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('slice')
    .description('show the lines that produced a value, or the uncaught error')
    .option('--at <file:line[:expr]>', 'the value to explain (repeatable)', repeatable)
    .option('--occurrence <n>', 'which execution of the line (default: the last)', wholeNumber(1))
    .addOption(new Option('--kind <kind>', 'data alone, or with control').choices(['full', 'data']).default('full'))
    .option('--trace <trace>', 'read a saved trace in place of a run')
    .addOption(new Option('--format <format>', 'how to answer (default: text)').choices(['text', 'json', 'dot', 'svg']))
    .option('-o <file>', 'write the answer to a file, in the format that its name implies')
    .addOption(
      new Option('--nodes <unit>', 'what a node of the graph stands for')
        .choices(['statement', 'step'])
        .default('statement'),
    )
    .option('--max-nodes <n>', 'cut the graph to this many nodes (default: 60)', wholeNumber(1));
  withProgram(subcommand).action((operands: string[], flags: Flags) => answer(operands, command, flags));
}
