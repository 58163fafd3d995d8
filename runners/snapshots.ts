// Saves the moving window of a program, on a signal and at its end.
import { existsSync, renameSync, rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Problem } from '../support/problem.ts';
import { saveTrace } from '../trace/file.ts';
import type { Ending } from '../trace/format.ts';
import { joinSegments } from '../trace/window.ts';
import type { Recorder } from './record.ts';

/** Node keeps SIGUSR1 for its debugger. */
const SIGNAL = 'SIGUSR2';
/** Windows has no such signal, so a file of this name in the run's folder asks for a snapshot too. */
const REQUEST = 'snapshot';
const POLL_MS = 200;
/** Longer than a waiting program takes to write out its last steps. */
const SETTLE_MS = 150;
const STILL_RUNNING: Ending = { exitCode: null, signal: null };

export class Snapshots {
  readonly #recorder: Recorder;
  readonly #file: string;
  readonly #name: string;
  readonly #tell: (notice: Problem) => void;
  #saved = 0;
  #queue = Promise.resolve();

  /** `name` is the file as the user gave it. */
  constructor(recorder: Recorder, file: string, name: string, tell: (notice: Problem) => void = () => {}) {
    this.#recorder = recorder;
    this.#file = file;
    this.#name = name;
    this.#tell = tell;
  }

  /** An earlier one of this run gets a number, since it may hold what the window has lost. */
  async save(ending: Ending): Promise<void> {
    const { sources } = await this.#recorder.server.tables();
    const isLive = ending === STILL_RUNNING;
    const streams = this.#recorder.streams.map((files, i) =>
      joinSegments(files, path.join(this.#recorder.directory, `joined-${i}`), isLive),
    );
    let number = this.#saved;
    while (existsSync(`${this.#file}.${number}`)) number++;
    const keepsEarlier = this.#saved > 0 && existsSync(this.#file);
    try {
      saveTrace(
        this.#file,
        sources,
        streams,
        ending,
        () => keepsEarlier && renameSync(this.#file, `${this.#file}.${number}`),
      );
    } finally {
      for (const file of streams.flatMap(Object.values)) rmSync(file);
    }
    this.#saved++;
    const earlier = keepsEarlier ? `; the snapshot before it is now ${this.#name}.${number}` : '';
    this.#tell({ code: 'snapshot', message: `Wrote ${this.#name}${earlier}` });
  }

  /** Answers requests until the program has ended. A snapshot that fails does not end it. */
  async during(running: Promise<unknown>): Promise<void> {
    const take = (): void => {
      this.#queue = this.#queue
        .then(() => sleep(SETTLE_MS))
        .then(() => this.save(STILL_RUNNING))
        .catch(({ message }: Error) =>
          this.#tell({ code: 'cannot-write', message: `No snapshot was written: ${message}` }),
        );
    };
    process.on(SIGNAL, take);
    const request = path.join(this.#recorder.directory, REQUEST);
    const timer = setInterval(() => {
      if (!existsSync(request)) return;
      rmSync(request, { force: true });
      take();
    }, POLL_MS);
    const command = process.platform === 'win32' ? `echo 1 > "${request}"` : `kill -USR2 ${process.pid}`;
    this.#tell({ code: 'window', message: `\`${command}\` writes a snapshot to ${this.#name}` });
    try {
      await running.finally(() => clearInterval(timer));
      await this.#queue;
    } finally {
      process.off(SIGNAL, take);
    }
  }
}
