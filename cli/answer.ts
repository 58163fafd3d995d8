// Where an answer goes, and in which format.
import { accessSync, chmodSync, constants, existsSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Option, type Command } from 'commander';
import { refuse } from '../support/problem.ts';
import { wantsColor } from './console.ts';

export interface AnswerFlags<Format> {
  format?: Format;
  o?: string;
  /** An input, which must not be written over. */
  trace?: string;
}

const OWNER_ONLY = 0o600;

const BY_EXTENSION = {
  '.txt': 'text',
  '.json': 'json',
  '.dot': 'dot',
  '.gv': 'dot',
  '.svg': 'svg',
  '.html': 'html',
  '.sarif': 'sarif',
  '.csv': 'csv',
};

export function withAnswer(command: Command, formats: readonly string[]): Command {
  return command
    .addOption(new Option('--format <format>', 'how to answer (default: text)').choices(formats))
    .option('-o <file>', 'write the answer to a file, in the format that its name implies');
}

export function checkFolderOf(file: string, flag: string): void {
  try {
    accessSync(path.dirname(file), constants.W_OK);
  } catch {
    refuse(
      'cannot-write',
      `Cannot write to the folder of ${file}`,
      `Give \`${flag}\` a file in a folder that you can write to.`,
    );
  }
}

/** Refuses before the run, so that the run is not wasted. */
export function formatOf<Format extends string>(flags: AnswerFlags<Format>, formats: readonly Format[]): Format {
  const { format, o: file, trace } = flags;
  if (file === undefined) return format ?? formats[0];
  const isInput =
    /\.[cm]?[jt]sx?$|(^|[\\/])(package|tsconfig)\.json$/.test(file) ||
    (trace !== undefined && path.resolve(trace) === path.resolve(file));
  if (existsSync(file) && (isInput || statSync(file).isDirectory()))
    refuse('cannot-write', `whyslice will not write over ${file}`, 'Give `-o` another file.');
  checkFolderOf(file, '-o');
  const known = Object.entries(BY_EXTENSION).filter(([, each]) => formats.includes(each as Format));
  const [, implied] =
    known.findLast(([extension]) =>
      file
        .toLowerCase()
        .replace(/(?<=\.sarif)\.json$/, '')
        .endsWith(extension),
    ) ?? [];
  const help = `End its name in ${known.map(([extension]) => extension).join(', ')}, or add \`--format\`.`;
  return (
    format ??
    (implied as Format | undefined) ??
    refuse('cannot-write', `Cannot tell the format from the name ${file}`, help)
  );
}

/** For inputs that are known only once they are read. A link to one is the same file. */
export function spareInputs({ o: file }: AnswerFlags<string>, inputs: string[]): void {
  if (file === undefined || !existsSync(file)) return;
  const identityOf = (name: string): string => {
    const { dev, ino } = statSync(name, { bigint: true });
    return `${dev}:${ino}`;
  };
  if (inputs.map(identityOf).includes(identityOf(file)))
    refuse('cannot-write', `whyslice will not write over ${file}`, 'Give `-o` another file.');
}

/** An answer holds the program's values. A file that is there already gets the mode too, unless it is a device or another's. */
function writeForOwner(file: string, text: string): void {
  const existing = statSync(file, { throwIfNoEntry: false });
  if (existing?.isFile() && existing.uid === process.getuid?.()) chmodSync(file, OWNER_ONLY);
  writeFileSync(file, text, { mode: OWNER_ONLY });
}

/** `summary` says what a file holds. */
export async function deliver(
  { o: file }: AnswerFlags<string>,
  render: (terminal: { color?: boolean; width?: number; diverged?: boolean }) => Promise<string>,
  summary: string,
): Promise<void> {
  if (file === undefined) {
    const width = process.stdout.columns || Number(process.env.COLUMNS) || undefined;
    // The warnings have told of tests that diverged.
    return void process.stdout.write(await render({ color: wantsColor(process.stdout), width, diverged: false }));
  }
  writeForOwner(file, await render({}));
  process.stderr.write(`Wrote ${file}: ${summary}\n`);
}
