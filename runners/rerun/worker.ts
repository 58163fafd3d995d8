// One process tree of a re-run. If it is warm, it may take further runs.
import { closeSync, fstatSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Writable } from 'node:stream';
import { loadStream } from '../../trace/file.ts';
import type { Ending } from '../../trace/format.ts';
import type { Note } from '../../trace/notes.ts';
import { parseNotes, type StreamBytes } from '../../trace/trace.ts';
import { killDetached } from '../endings/sweep.ts';
import { JobProcess, type Confined, type Finished, type Job } from '../launch.ts';
import { isDiskFull } from '../no-room.ts';
import { ORDERS_PIPE, RUN_END, type Orders, type Readiness } from '../protocol.ts';
import type { Recorder } from '../record.ts';
import { hasEndedAll, watchLingering } from '../tests/lingering.ts';

/** What one re-run has written, before its tests are judged. */
export interface RawRerun {
  job: number;
  finished: Finished;
  /** Of each stream. */
  notes: Note[][];
  /** Only in the trace mode. */
  streams: StreamBytes[];
  ms: number;
  /** Whether the temporary folder had no room left as it ended. */
  isDiskFull: boolean;
  readiness: Readiness;
}

/** Runners leak a little with each run. A worker that is kept leaks less, and its runs are short beside a new start. */
const MOST_RUNS = 400;
const MOST_KEPT_RUNS = 4000;
const MOST_GROWTH_BYTES = 1 << 29;

function readFrom(name: string, offset: number): Buffer {
  const file = openSync(name, 'r');
  const bytes = Buffer.allocUnsafe(fstatSync(file).size - offset);
  readSync(file, bytes, 0, bytes.length, offset);
  closeSync(file);
  return bytes;
}

export class Worker {
  runs = 0;
  /** What it said after its last run, and the files of tests that were in that. */
  readiness: Readiness = {};
  files: string[] | undefined;
  readonly #recorder: Recorder;
  readonly #process: JobProcess;
  readonly #stopWatching: () => void;
  readonly #job: number;
  /** The programs that a run starts take their orders from this file. */
  readonly #ordersFile: string | undefined;
  readonly #isTracing: boolean;
  readonly #isWarm: boolean;
  readonly #ended: Promise<void>;
  /** How much has been read of its own notes, and of those of a worker that it keeps. Each of Jest's realms may have a file of them. */
  readonly #offsets = new Map<string, number>();
  /** What its largest process took after the first run, and after the last. */
  #memory: { first: number; last: number } | undefined;
  #onEnd: (ending: Ending) => void = () => {};

  /** Its first run starts at once. */
  constructor(recorder: Recorder, job: Job, confined: Confined, echo?: (text: string) => void) {
    const settings = recorder.settingsFor(job, confined);
    this.#recorder = recorder;
    this.#job = settings.job;
    this.#ordersFile = settings.orders;
    this.#isTracing = settings.mode === 'trace';
    this.#isWarm = confined.isWarm === true;
    this.#process = new JobProcess(job, settings, {
      stdio: Array<'pipe'>(this.#isWarm ? 4 : 3).fill('pipe'),
      hasGroup: true,
      onOutput: (name, text) => {
        echo?.(text);
        const end = name === 'stdout' && this.#isWarm ? text.lastIndexOf(RUN_END) : -1;
        if (end < 0) return text;
        const [, code, readiness] = /^(-?\d+) (.*)/.exec(text.slice(end + RUN_END.length)) ?? [];
        if (code === undefined) return text;
        this.readiness = JSON.parse(readiness) as Readiness;
        this.#onEnd({ exitCode: Number(code), signal: null });
        return text.slice(0, end);
      },
    });
    this.#stopWatching = watchLingering(
      job,
      () => recorder.streamsOf(this.#job),
      () => void this.stop('timed-out'),
    );
    const { child } = this.#process.tree;
    child.stdio[ORDERS_PIPE]?.on('error', () => {});
    // Re-runs are many, so none waits for the output of what it has left running.
    child.on('exit', () => this.#process.kill());
    this.#ended = this.#process.ended
      .catch(() => ({ exitCode: null, signal: 'SIGKILL' }))
      .then((ending) => this.#onEnd(ending));
  }

  get canRunAgain(): boolean {
    const { hasEnded, stopped } = this.#process;
    const { first = 0, last = 0 } = this.#memory ?? {};
    const isKept = this.readiness.stream !== undefined && last - first < MOST_GROWTH_BYTES;
    return !hasEnded && stopped === undefined && this.#isWarm && this.runs < (isKept ? MOST_KEPT_RUNS : MOST_RUNS);
  }

  /** Waits for the first run, or starts another with `orders`. */
  async run(orders: Orders, seconds: number | undefined): Promise<RawRerun> {
    const started = performance.now();
    const end = new Promise<Ending>((resolve) => (this.#onEnd = resolve));
    const pipe = this.#process.tree.child.stdio[ORDERS_PIPE] as Writable;
    this.files = orders.only?.files;
    if (this.runs++ > 0) {
      const text = JSON.stringify(orders);
      writeFileSync(this.#ordersFile!, text);
      pipe.write(`${text}\n`);
    }
    const finished = await this.#process.finish(seconds, end);
    this.#stopWatching();
    const collected = { isDiskFull: isDiskFull(), ...this.#collect() };
    const last = Math.max(0, ...collected.notes.flat().flatMap((note) => (note.type === 'usage' ? note.memory : [])));
    this.#memory = { first: this.#memory?.first ?? last, last };
    return { job: this.#job, finished, readiness: this.readiness, ...collected, ms: performance.now() - started };
  }

  /** Changed code often fails a test before that has closed its server, and the run would then wait for its time limit. */
  endIfLingering({ only, steering, worker }: Orders): void {
    const isChanged = Boolean(steering?.mutant ?? steering?.forces.length);
    // A hit is confirmed in a fresh process, which has all its time. Jest and Vitest end their runs themselves.
    if (!isChanged || this.runs === 1 || worker !== undefined) return;
    const files = this.#recorder.streamsOf(this.#job).map(({ notes }) => notes);
    const notes = files.map((file) => readFrom(file, this.#offsets.get(file) ?? 0));
    if (hasEndedAll(notes, only)) void this.stop('timed-out');
  }

  /** Takes the files of the run away, and kills what it has left running in process groups of their own. */
  #collect(): Pick<RawRerun, 'notes' | 'streams'> {
    const all = this.#recorder.streamsOf(this.#job);
    const streams = this.#isTracing ? all.map(loadStream) : [];
    const notes = all.map((files) => {
      const name = path.basename(files.notes, '.notes');
      const isOwn =
        name === this.readiness.stream || name.startsWith(`${this.#job}-${this.#process.tree.child.pid}-0-`);
      const offset = this.#offsets.get(files.notes) ?? 0;
      const bytes = readFrom(files.notes, offset);
      if (isOwn) this.#offsets.set(files.notes, offset + bytes.length);
      if (!isOwn || this.#process.hasEnded) for (const file of Object.values(files)) rmSync(file, { force: true });
      return parseNotes(bytes);
    });
    killDetached(notes.flat());
    return { notes, streams };
  }

  /** Resolves once it is gone. */
  stop(why: NonNullable<Finished['stopped']>): Promise<void> {
    this.#process.kill(why);
    return this.#ended;
  }
}
