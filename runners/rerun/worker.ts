// One process tree of a re-run. If it is warm, it may take further runs.
import type { ChildProcess } from 'node:child_process';
import { closeSync, fstatSync, openSync, readSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Writable } from 'node:stream';
import { loadStream } from '../../trace/file.ts';
import type { Note } from '../../trace/notes.ts';
import { parseNotes, type StreamBytes } from '../../trace/trace.ts';
import type { ProcessTree } from '../endings/process-tree.ts';
import { DRAIN_MS, MOST_STDOUT, spawnJob, TAIL, type Confined, type Finished, type Job } from '../launch.ts';
import { isDiskFull } from '../no-room.ts';
import { ORDERS_PIPE, RUN_END, type Orders } from '../protocol.ts';
import { killDetached, type Recorder } from '../record.ts';
import { watchLingering } from '../tests/lingering.ts';

/** What one run has left. */
export interface Remains {
  job: number;
  finished: Finished;
  /** Of each stream. */
  notes: Note[][];
  /** Only in the trace mode. */
  streams: StreamBytes[];
  ms: number;
  /** Whether the temporary folder had no room left as it ended. */
  isDiskFull: boolean;
}

/** Runners leak a little with each run. */
const MOST_RUNS = 400;

function readFrom(name: string, offset: number): Buffer {
  const file = openSync(name, 'r');
  const bytes = Buffer.allocUnsafe(fstatSync(file).size - offset);
  readSync(file, bytes, 0, bytes.length, offset);
  closeSync(file);
  return bytes;
}

export class Worker {
  runs = 0;
  #isAlive = true;
  readonly #recorder: Recorder;
  readonly #tree: ProcessTree;
  readonly #child: ChildProcess;
  readonly #stopWatching: () => void;
  readonly #job: number;
  readonly #isTracing: boolean;
  readonly #isWarm: boolean;
  readonly #ended: Promise<void>;
  /** How much has been read of its own notes. Each of Jest's realms may have a file of them. */
  readonly #offsets = new Map<string, number>();
  #kept = { stdout: '', tail: '' };
  #stopped: Finished['stopped'];
  #onEnd: (ending: Pick<Finished, 'exitCode' | 'signal'>) => void = () => {};

  /** Its first run starts at once. */
  constructor(recorder: Recorder, job: Job, confined: Confined, echo?: (text: string) => void) {
    const settings = recorder.settingsFor(job, confined);
    this.#recorder = recorder;
    this.#job = settings.job;
    this.#isTracing = settings.mode === 'trace';
    this.#isWarm = confined.isWarm === true;
    this.#tree = spawnJob(job, settings, Array<'pipe'>(this.#isWarm ? 4 : 3).fill('pipe'), true);
    const child = (this.#child = this.#tree.child);
    this.#stopWatching = watchLingering(recorder, this.#job, job, () => void this.stop('timed-out'));
    job.input!.feed(child.stdin!);
    child.stdio[ORDERS_PIPE]?.on('error', () => {});
    for (const name of ['stdout', 'stderr'] as const) {
      child[name]!.setEncoding('utf8').on('data', (text: string) => {
        echo?.(text);
        this.#keep(name, text);
      });
    }
    this.#ended = new Promise((resolve) => {
      const end = (exitCode: number | null, signal: string | null): void => {
        this.#isAlive = false;
        this.#onEnd({ exitCode, signal });
        resolve();
      };
      child.on('error', () => end(null, 'SIGKILL'));
      child.on('close', end);
      child.on('exit', () => {
        this.#tree.signal('SIGKILL');
        this.#tree.release();
        setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), DRAIN_MS).unref();
      });
    });
  }

  get canRunAgain(): boolean {
    return this.#isAlive && this.#isWarm && this.#stopped === undefined && this.runs < MOST_RUNS;
  }

  #keep(name: 'stdout' | 'stderr', text: string): void {
    const kept = this.#kept;
    const end = name === 'stdout' && this.#isWarm ? text.lastIndexOf(RUN_END) : -1;
    const own = end < 0 ? text : text.slice(0, end);
    if (name === 'stdout' && kept.stdout.length < MOST_STDOUT) kept.stdout += own;
    kept.tail = (kept.tail + own).slice(-TAIL);
    if (end >= 0) this.#onEnd({ exitCode: parseInt(text.slice(end + RUN_END.length)), signal: null });
  }

  /** Waits for the first run, or starts another with `orders`. */
  async run(orders: Orders, seconds: number | undefined): Promise<Remains> {
    const started = performance.now();
    const ended = new Promise<Pick<Finished, 'exitCode' | 'signal'>>((resolve) => (this.#onEnd = resolve));
    if (this.runs++ > 0) (this.#child.stdio[ORDERS_PIPE] as Writable).write(`${JSON.stringify(orders)}\n`);
    const timer = seconds && setTimeout(() => void this.stop('timed-out'), seconds * 1000);
    const ending = await ended;
    clearTimeout(timer);
    this.#stopWatching();
    const finished = { ...ending, ...this.#kept, stopped: this.#stopped };
    this.#kept = { stdout: '', tail: '' };
    return { job: this.#job, finished, isDiskFull: isDiskFull(), ...this.#collect(), ms: performance.now() - started };
  }

  /** Takes the files of the run away, and kills what it has left running in process groups of their own. */
  #collect(): Pick<Remains, 'notes' | 'streams'> {
    const all = this.#recorder.streamsOf(this.#job);
    const streams = this.#isTracing ? all.map(loadStream) : [];
    const notes = all.map((files) => {
      const isOwn = path.basename(files.notes).startsWith(`${this.#job}-${this.#child.pid}-0-`);
      const offset = this.#offsets.get(files.notes) ?? 0;
      const bytes = readFrom(files.notes, offset);
      if (isOwn) this.#offsets.set(files.notes, offset + bytes.length);
      if (!isOwn || !this.#isAlive) for (const file of Object.values(files)) rmSync(file, { force: true });
      return parseNotes(bytes);
    });
    killDetached(notes.flat());
    return { notes, streams };
  }

  /** Resolves once it is gone. */
  stop(why: NonNullable<Finished['stopped']>): Promise<void> {
    this.#stopped ??= why;
    if (this.#isAlive) this.#tree.signal('SIGKILL');
    return this.#ended;
  }
}
