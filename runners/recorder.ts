// Runs commands instrumented, under one instrumenter.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { existingFile, globPattern, inOwnCase, workingDirectory } from '../support/paths.ts';
import { slashed } from '../support/places.ts';
import { refuse, WhysliceError, type Problem } from '../support/problem.ts';
import type { CountedSource } from '../trace/counters.ts';
import type { StreamFiles } from '../trace/file.ts';
import { STREAM_PARTS, type Ending, type Source } from '../trace/format.ts';
import type { Note } from '../trace/notes.ts';
import { Results } from '../trace/tests/results.ts';
import { parseNotes } from '../trace/trace.ts';
import { cacheFolder } from './cache-folder.ts';
import { isStopped, type StopOptions } from './endings/stopping.ts';
import { killDetached } from './endings/sweep.ts';
import { TemporaryFolder } from './endings/temporary-folder.ts';
import {
  launch,
  optionsFor,
  type Confined,
  type Finished,
  type Job,
  type OutputOptions,
  type ProgramOutput,
} from './launch.ts';
import { noRoom } from './no-room.ts';
import {
  BALLAST,
  PACKAGES,
  REQUESTS,
  RESPONSES,
  STREAMS,
  type Enclosure,
  type Selection,
  type Settings,
} from './protocol.ts';
import { showEndIfWrong } from './quiet.ts';
import { selectionFor } from './selection.ts';
import type { Rewriting, Watch } from './server/rewriter.ts';
import { Server } from './server/server.ts';
import { Standby } from './standby.ts';
import { watchLingering } from './tests/lingering.ts';
import { untouchedIn } from './untouched.ts';

export interface ProgramOptions extends StopOptions, OutputOptions {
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
  /** Where the program's standard output goes. `ignore` drops its standard error too, and so does `quiet`, unless the run goes wrong. */
  output?: ProgramOutput;
  /** @internal Is called when a process has started and no file that the user has named is refused. */
  onStart?(): void;
  /** @internal Confines all runs, for a project that is a copy already. */
  enclosure?: Enclosure;
}

export interface RecordedFiles {
  sources: Source[];
  counted: CountedSource[];
  /** These files last only as long as the recorder. */
  streams: StreamFiles[];
  ending: Ending;
  warnings: Problem[];
}

/** What the processes of a run record. */
export interface RecordingPlan extends Omit<
  Settings,
  'directory' | 'cache' | 'server' | 'selection' | 'isWarm' | 'standsBy' | 'job' | 'orders' | 'added'
> {
  watches?: Watch[];
  /** Whether some run may force an outcome. */
  steers?: boolean;
  mutable?: Rewriting['mutable'];
  /** Set if the files of the confinement's copy are what is to be instrumented, though they differ from the project's. */
  isOfCopy?: boolean;
}

/** The part of a plan that makes no difference to the instrumented text. */
export type Detail = Required<Pick<RecordingPlan, 'elision' | 'valueBudget' | 'keepsChecks'>>;

function commandOf({ program, command }: ProgramOptions, cwd: string): { command: string[]; entry: string[] } {
  if ((program === undefined) === !command?.length) {
    const message = program === undefined ? 'There is nothing to run' : 'Both a program and a command were given';
    const help =
      "Name a file, as in `{ program: 'app.js' }`, or a command with its arguments, as in `{ command: ['node', 'app.js', 'input.txt'] }`.";
    refuse('usage', message, help);
  }
  if (program !== undefined)
    return { command: [process.execPath, inOwnCase(path.resolve(cwd, program))], entry: [existingFile(cwd, program)] };
  const script = command![1] ?? '';
  const isScript =
    optionsFor(command!).length > 0 && /\.[cm]?[jt]sx?$/.test(script) && existsSync(path.resolve(cwd, script));
  return { command: command!, entry: isScript && !script.includes('node_modules') ? [existingFile(cwd, script)] : [] };
}

const BALLAST_BYTES = 1 << 16;

function makeFolder(): TemporaryFolder {
  const folder = new TemporaryFolder();
  try {
    for (const name of [REQUESTS, RESPONSES, STREAMS, PACKAGES]) mkdirSync(path.join(folder.path, name));
    writeFileSync(path.join(folder.path, BALLAST), Buffer.alloc(BALLAST_BYTES, 1));
    return folder;
  } catch (error) {
    folder.remove();
    throw new WhysliceError(noRoom(error));
  }
}

function streamsIn(directory: string, prefix: string): StreamFiles[] {
  const names = readdirSync(directory).filter(
    (name) => name.startsWith(prefix) && name.endsWith(`.${STREAM_PARTS.at(-1)}`),
  );
  return names.map(
    (name) =>
      Object.fromEntries(
        STREAM_PARTS.map((part) => [part, path.join(directory, name.replace(/\w+$/, part))]),
      ) as StreamFiles,
  );
}

function unmatched(cwd: string, include: string[], sources: { path: string }[]): Problem[] {
  const paths = sources.map((source) => slashed(path.resolve(cwd, source.path)));
  return include
    .filter((glob) => !paths.some((each) => new RegExp(globPattern(cwd, glob)).test(each)))
    .map((glob) => ({
      code: 'nothing-included',
      message: `The glob to include, \`${glob}\`, matched no file that the program loaded`,
      help: 'A glob starts from the working directory, as in `node_modules/qs` or `"**/vendor/*.js"`.',
    }));
}

export function noProcess({ job, directory }: Recorder): WhysliceError {
  const [untouched] = untouchedIn(directory, true);
  if (untouched !== undefined) return new WhysliceError({ ...untouched, code: 'no-process' });
  return new WhysliceError({
    code: 'no-process',
    message: `No Node process checked in from \`${job.command.join(' ')}\``,
    help: 'Check that the command starts Node. whyslice reaches Node through NODE_OPTIONS or PATH, so it misses a container, or a script that sets NODE_OPTIONS and names `node` by its path.',
  });
}

/** Close it when done. Its instrumenter starts at once, so making one early hides that cost. */
export class Recorder {
  /** What the user asked to run. */
  readonly job: Job;
  /** How each job has ended, by its number. */
  readonly finished: Finished[] = [];
  #options: ProgramOptions;
  readonly #folder: TemporaryFolder;
  readonly #settings: Omit<Settings, 'job' | 'added'>;
  readonly server: Server;
  /** Whether Node can start up before the instrumenter has checked the files that the user has named. */
  readonly #mayStartEarly: boolean;
  #jobs = 0;
  #standby: Standby | undefined;
  /** Whether the output of its first job was held back. */
  #isQuiet = false;

  constructor(options: ProgramOptions, { watches = [], steers = false, mutable, isOfCopy, ...plan }: RecordingPlan) {
    const cwd = workingDirectory(options);
    const { include = [], exclude = [], strict = false, output = 'inherit' } = options;
    const { command, entry } = commandOf(options, cwd);
    const named = [...new Set([...entry, ...watches.map((watch) => watch.path)])];
    const selection = selectionFor(cwd, named, include, exclude);

    this.#folder = makeFolder();
    const directory = this.#folder.path;
    this.job = { command, cwd, output };
    this.#options = options;
    this.#settings = { directory, cache: cacheFolder(), server: process.pid, selection, ...options.enclosure, ...plan };
    const nodeOptions = optionsFor(command);
    this.server = new Server({
      nodeOptions,
      cwd,
      mode: plan.mode,
      selection,
      watches,
      steers,
      mutable,
      isOfCopy,
      directory,
      named,
      strict,
    });
    // If the entry is ours, Node runs nothing until that file is served.
    this.#mayStartEarly = entry.length > 0 || named.length === 0;
  }

  /** Rejects if a file that the user has named is refused. */
  get ready(): Promise<unknown> {
    return this.server.ready;
  }

  /** Whether its call has been aborted or interrupted. No further job then starts. */
  get isStopped(): boolean {
    return isStopped(this.#options);
  }

  get directory(): string {
    return this.#settings.directory;
  }

  get selection(): Selection {
    return this.#settings.selection;
  }

  get streams(): StreamFiles[] {
    return this.streamsOf();
  }

  streamsOf(job?: number): StreamFiles[] {
    return streamsIn(path.join(this.#settings.directory, STREAMS), job === undefined ? '' : `${job}-`);
  }

  /** Those of each stream so far, of one job or of all. */
  notes(job?: number): Note[][] {
    return this.streamsOf(job).map(({ notes }) => parseNotes(readFileSync(notes)));
  }

  /** Gives a job its number. */
  settingsFor(job: Job, confined: Confined = {}): Settings {
    const number = this.#jobs++;
    const orders = job.orders && path.join(this.#settings.directory, `orders-${number}.json`);
    if (orders !== undefined) writeFileSync(orders, JSON.stringify(job.orders));
    return { ...this.#settings, ...confined, job: number, orders, added: optionsFor(job.command) };
  }

  /** Gets ready to repeat what another recorder runs: on a core that would be idle, it starts the runner and instruments. */
  follow({ server }: Recorder): void {
    if (availableParallelism() < 2) return;
    server.onLaunch((given) => (this.#standby ??= new Standby(given, (job) => this.settingsFor(job), this.#options)));
    server.onLoad((loaded) => this.server.draftAhead(loaded));
  }

  /** Drops what has been recorded, and records by another plan from now on. What has been instrumented is kept. */
  async startOver(options: ProgramOptions, plan: Detail): Promise<void> {
    await this.dismissStandby();
    for (const file of this.streams.flatMap(Object.values)) rmSync(file as string, { force: true });
    this.#options = options;
    Object.assign(this.#settings, plan);
  }

  async dismissStandby(): Promise<void> {
    const standby = this.#standby;
    this.#standby = undefined;
    await standby?.dismiss();
  }

  /** Resolves to the job's number. */
  async run(job: Job): Promise<number> {
    const standby = this.#standby?.canRun(job) ? this.#standby : undefined;
    if (standby !== undefined) this.#standby = undefined;
    const settings = standby?.settings ?? this.settingsFor(job);
    const number = settings.job;
    if (number === 0) this.#isQuiet = job.output === 'quiet';
    if (!this.#mayStartEarly) await this.ready;
    const { ended, hasStarted, kill } = standby?.release(job) ?? launch(job, settings, this.#options);
    // A process that starts early may yet be refused, before it has run any of the user's code.
    if (hasStarted) this.ready.then(this.#options.onStart, () => {});
    this.server.failure.catch(() => kill());
    const stopWatching = watchLingering(
      job,
      () => this.streamsOf(number),
      () => kill('timed-out'),
    );
    this.finished[number] = await ended.finally(stopWatching);
    if (this.finished[number].stopped !== undefined) killDetached(this.notes(number).flat());
    this.#options.signal?.throwIfAborted();
    return number;
  }

  async finish(): Promise<RecordedFiles> {
    const { sources, counted, hooked, warnings } = await this.server.tables();
    const { streams } = this;
    const { exitCode, signal, stopped } = this.finished.at(-1)!;
    const hasNoProcess = streams.length === 0 && signal === null && stopped === undefined;
    // A survey knows its tests better, and decides for itself.
    if (this.#isQuiet && (this.#settings.mode === 'trace' || hasNoProcess))
      showEndIfWrong(this.finished[0], new Results(this.notes(0)).reported(0), this.#options);
    if (hasNoProcess) throw noProcess(this);
    const loaded = [...sources, ...counted, ...hooked];
    warnings.push(...untouchedIn(this.directory, loaded.length === 0));
    if (loaded.length === 0 && warnings.length === 0 && stopped !== 'interrupted') {
      const help = 'Files in node_modules need `{ include }`.';
      warnings.push({ code: 'nothing-traced', message: 'The command loaded no file that whyslice traces', help });
    }
    warnings.push(...unmatched(this.job.cwd, this.#options.include ?? [], loaded));
    return { sources, counted, streams, ending: { exitCode, signal }, warnings };
  }

  /** Later jobs run all packages plain. Tells whether that is a change. */
  async stopFolding(): Promise<boolean> {
    const marks = path.join(this.directory, PACKAGES);
    if (!existsSync(marks) || (await this.server.tables()).folded.length === 0) return false;
    rmSync(marks, { recursive: true });
    return true;
  }

  async close(): Promise<void> {
    await Promise.all([this.dismissStandby(), this.server.close()]);
    this.#folder.remove();
  }
}
