// Stands for runners/recorder.ts. Where Node would start a process, this starts a worker in a sandbox.
import { isStopped } from '../../runners/endings/stopping.ts';
import type { Finished, Job } from '../../runners/launch.ts';
import type { Mode } from '../../runners/protocol.ts';
import type * as Node from '../../runners/recorder.ts';
import type { Server } from '../../runners/server/server.ts';
import { WhysliceError } from '../../support/problem.ts';
import { isNamedAsTest } from '../../support/test-files.ts';
import type { StreamFiles } from '../../trace/file.ts';
import { STREAM_PARTS } from '../../trace/format.ts';
import type { Note } from '../../trace/notes.ts';
import { parseNotes } from '../../trace/trace.ts';
import { FOLDER } from '../messages.ts';
import { files } from '../node/fs.ts';
import { instrumentAll } from './instrumenter.ts';
import { runInSandbox, type Outcome } from './sandboxes.ts';

/** For a job that has no limit of its own. */
const SECONDS = 60;
const NEVER = new AbortController().signal;

let recorders = 0;

export const noProcess = (): WhysliceError =>
  new WhysliceError({ code: 'no-process', message: 'The program could not be started in this browser' });

type Shared = Omit<Node.Recorder, 'server' | 'selection' | 'settingsFor' | 'streamsOf' | 'directory'>;

export class Recorder implements Shared {
  readonly job: Job;
  readonly finished: Finished[] = [];
  readonly ready: ReturnType<typeof instrumentAll>;
  readonly streams: StreamFiles[] = [];
  readonly server: Pick<Server, 'tables' | 'failure' | 'foresee'>;
  #options: Node.ProgramOptions;
  #plan: Node.RecordingPlan;
  readonly #folder = `/tmp/${++recorders}`;
  readonly #loaded = new Set<string>();
  #jobs = 0;
  #started = 0;

  constructor(options: Node.ProgramOptions, plan: Node.RecordingPlan) {
    const { mode, watches = [], steers = false, mutable } = plan;
    [this.#options, this.#plan] = [options, plan];
    this.job = { command: options.command ?? [process.execPath, options.program!], cwd: FOLDER, output: 'ignore' };
    this.ready = instrumentAll({ cwd: FOLDER, mode, watches, steers, mutable });
    this.ready.catch(() => {});
    this.server = {
      failure: new Promise(() => {}),
      foresee: async () => [],
      tables: async (included = []) => {
        for (const { file } of included) this.#loaded.add(file);
        const { sources = [], counted = [] } = (await this.ready).rewriter;
        const wasLoaded = ({ path }: { path: string }): boolean => this.#loaded.has(`${FOLDER}/${path}`);
        const tables = { sources: sources.filter(wasLoaded), counted: counted.filter(wasLoaded) };
        return { ...tables, hooked: [], folded: [], warnings: [] };
      },
    };
  }

  get isStopped(): boolean {
    return isStopped(this.#options);
  }

  /** Each file that the command names has a worker of its own, as each file of tests has a process under Node. */
  async execute(job: Job, signal: AbortSignal): Promise<{ job: number; finished: Finished; outcomes: Outcome[] }> {
    const { scripts, data } = await this.ready;
    const { mode, valueBudget, elision, occurrence, keepsChecks } = this.#plan;
    // Timers take no real time here, so even a first run must go by the pinned clock.
    const pins = { seed: 1, epoch: Date.now(), ...this.#plan.pins };
    const settings = { job: this.#jobs++, mode: mode as Mode, valueBudget, elision, occurrence, keepsChecks, pins };
    const common = { settings, orders: job.orders ?? {}, seconds: job.seconds ?? SECONDS, scripts, data };
    const outcomes: Outcome[] = [];
    for (const given of job.command
      .slice(1)
      .filter((each) => !each.startsWith('--test') || !job.command.includes('--test'))) {
      const [name, time] = [given.split('/').at(-1)!, ++this.#started];
      const own = {
        main: `${FOLDER}/${name}`,
        isTestFile: isNamedAsTest(name),
        time,
        stream: `${settings.job}-${time}`,
      };
      outcomes.push(await runInSandbox({ ...common, ...own }, signal));
      for (const path of outcomes.at(-1)!.loaded) this.#loaded.add(path);
      if (outcomes.at(-1)!.stopped !== undefined) break;
    }
    const { exitCode, signal: killer, stopped } = outcomes.findLast((each) => each.exitCode !== 0) ?? outcomes[0];
    const [stdout, tail] = (['stdout', 'tail'] as const).map((key) => outcomes.map((each) => each[key]).join(''));
    return { job: settings.job, finished: { exitCode, signal: killer, stopped, stdout, tail }, outcomes };
  }

  async run(given: Job): Promise<number> {
    const { job, finished, outcomes } = await this.execute(given, this.#options.signal ?? NEVER);
    this.#options.signal?.throwIfAborted();
    this.finished[job] = finished;
    for (const { parts } of outcomes) {
      const paths = STREAM_PARTS.map((part) => [part, `${this.#folder}/${this.streams.length}.${part}`] as const);
      for (const [part, path] of paths) files.set(path, parts[part]);
      this.streams.push(Object.fromEntries(paths) as StreamFiles);
    }
    return job;
  }

  notes(job?: number): Note[][] {
    const all = this.streams.map(({ notes }) => parseNotes(files.get(notes)!));
    return all.filter(
      (notes) => job === undefined || notes.some((note) => note.type === 'process' && note.job === job),
    );
  }

  async finish(): Promise<Node.RecordedFiles> {
    const { sources, counted } = await this.server.tables();
    const { exitCode, signal } = this.finished.at(-1)!;
    return { sources, counted, streams: [...this.streams], ending: { exitCode, signal }, warnings: [] };
  }

  follow(): void {}

  async dismissStandby(): Promise<void> {}

  async startOver(options: Node.ProgramOptions, plan: Node.Detail): Promise<void> {
    await this.close();
    this.streams.length = 0;
    [this.#options, this.#plan] = [options, { ...this.#plan, ...plan }];
  }

  async stopFolding(): Promise<boolean> {
    return false;
  }

  async close(): Promise<void> {
    for (const path of this.streams.flatMap(Object.values)) files.delete(path);
  }
}
