// Runs a program once, traced.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { WhysliceError, type Problem } from '../analysis/problem.ts';
import type { StreamFiles } from '../analysis/trace/file.ts';
import { STREAM_PARTS, type Ending, type Source } from '../analysis/trace/format.ts';
import { launch, optionsFor, type ProgramOutput } from './launch.ts';
import { existingFile, globPattern, selectionFor } from './paths.ts';
import { ANSWERS, QUESTIONS, slashed, STREAMS, type Purpose } from './protocol.ts';
import type { Watch } from './server/files.ts';
import { Server } from './server/server.ts';

export interface ProgramOptions {
  /** A JavaScript or TypeScript file to run. */
  program?: string;
  /** In place of `program`: any command and its arguments, such as `['npm', 'start']`. No shell reads it. */
  command?: string[];
  /** What relative paths start from, and where the program runs. */
  cwd?: string;
  /** Globs of files to trace as well as the project's own. */
  include?: string[];
  /** Globs of files to leave untraced. */
  exclude?: string[];
  /** Makes a file that cannot be instrumented an error. */
  strict?: boolean;
  /** Where the program's standard output goes. `ignore` drops its standard error too. */
  output?: ProgramOutput;
}

export interface Recording {
  sources: Source[];
  /** These files last only as long as the callback of `record`. */
  streams: StreamFiles[];
  ending: Ending;
  warnings: Problem[];
}

export interface Wanted {
  watches: Watch[];
  purpose: Purpose;
  valueBudget: number;
  /** The one occurrence of the watches that matters, if that is known. */
  occurrence?: number;
}

export const workingDirectory = ({ cwd }: ProgramOptions): string => realpathSync(cwd ?? process.cwd());

function commandOf({ program, command }: ProgramOptions, cwd: string): { command: string[]; entry: string[] } {
  if ((program === undefined) === !command?.length) {
    const message = program === undefined ? 'There is nothing to run' : 'Both a program and a command were given';
    const help =
      'Name a file, as in `app.js`, or put a command with its arguments after `--`, as in `-- node app.js input.txt`.';
    throw new WhysliceError({ code: 'usage', message, help });
  }
  if (program !== undefined)
    return { command: [process.execPath, path.resolve(cwd, program)], entry: [existingFile(cwd, program)] };
  const script = command![1] ?? '';
  const isScript =
    optionsFor(command!).length > 0 && /\.[cm]?[jt]sx?$/.test(script) && existsSync(path.resolve(cwd, script));
  return { command: command!, entry: isScript && !script.includes('node_modules') ? [existingFile(cwd, script)] : [] };
}

function streamsIn(directory: string): StreamFiles[] {
  const names = readdirSync(directory).filter((name) => name.endsWith(`.${STREAM_PARTS.at(-1)}`));
  return names.map(
    (name) =>
      Object.fromEntries(
        STREAM_PARTS.map((part) => [part, path.join(directory, name.replace(/\w+$/, part))]),
      ) as StreamFiles,
  );
}

function unmatched(cwd: string, include: string[], sources: Source[]): Problem[] {
  const paths = sources.map((source) => slashed(path.resolve(cwd, source.path)));
  return include
    .filter((glob) => !paths.some((each) => new RegExp(globPattern(cwd, glob)).test(each)))
    .map((glob) => ({
      code: 'nothing-included',
      message: `\`--include ${glob}\` matched no file that the program loaded`,
      help: 'A glob starts from the working directory, as in `node_modules/qs` or `"**/vendor/*.js"`.',
    }));
}

export async function record<T>(
  options: ProgramOptions,
  { watches, ...wanted }: Wanted,
  use: (recording: Recording) => T,
): Promise<T> {
  const cwd = workingDirectory(options);
  const { include = [], exclude = [], strict = false, output = 'inherit' } = options;
  const { command, entry } = commandOf(options, cwd);
  const named = [...new Set([...entry, ...watches.map((watch) => watch.path)])];
  const selection = selectionFor(cwd, named, include, exclude);

  const directory = mkdtempSync(path.join(tmpdir(), 'whyslice-'));
  for (const folder of [QUESTIONS, ANSWERS, STREAMS]) mkdirSync(path.join(directory, folder));
  const server = new Server({ cwd, selection, watches, directory, named, strict });
  try {
    // Node can start up meanwhile if the entry is ours: it runs nothing until that file is served.
    if (entry.length === 0) await server.ready();
    const settings = {
      directory,
      server: process.pid,
      selection,
      ...wanted,
      added: optionsFor(command),
    };
    const { child, ended } = launch(command, cwd, output, settings);
    server.failure.catch(() => child.kill('SIGKILL'));
    const ending = await ended;
    const { sources, warnings } = await server.finish();
    const streams = streamsIn(path.join(directory, STREAMS));
    if (streams.length === 0 && ending.signal === null) {
      const help =
        'whyslice reaches Node through NODE_OPTIONS. If a script sets that variable, make it keep the old value, or run the file directly.';
      throw new WhysliceError({
        code: 'no-process',
        message: `No Node process checked in from \`${command.join(' ')}\``,
        help,
      });
    }
    if (sources.length === 0 && warnings.length === 0) {
      const help = 'Files in node_modules need `--include`. A script that sets NODE_OPTIONS must keep the old value.';
      warnings.push({ code: 'nothing-traced', message: 'The command loaded no file that whyslice traces', help });
    }
    return use({ sources, streams, ending, warnings: [...warnings, ...unmatched(cwd, include, sources)] });
  } finally {
    await server.close();
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
  }
}
