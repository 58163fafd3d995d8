import { Worker } from 'node:worker_threads';
import { WhysliceError } from '../../analysis/problem.ts';
import type { Report, Task } from './worker.ts';

/** Visitors recurse, and real code has operator and `else if` chains that are thousands long. */
const STACK_MB = 256;

/** The instrumenter of one run. */
export class Server {
  readonly #worker: Worker;
  /** Rejects if the instrumenter refuses a file or fails. */
  readonly failure: Promise<never>;
  /** Resolves once the files that the user has named are found to be in order. */
  readonly ready: Promise<unknown>;

  constructor(task: Task) {
    const options = { workerData: task, execArgv: [], resourceLimits: { stackSizeMb: STACK_MB } };
    this.#worker = new Worker(new URL('./worker.js', import.meta.url), options);
    this.failure = new Promise((_, reject) => {
      this.#worker.on('error', reject);
      this.#worker.on(
        'message',
        (report: Report) => report.type === 'refused' && reject(new WhysliceError(report.problem)),
      );
    });
    this.ready = this.#await('ready');
    this.ready.catch(() => {});
    this.failure.catch(() => {});
  }

  #await<T extends Report['type']>(type: T): Promise<Report & { type: T }> {
    const reported = new Promise<Report & { type: T }>((resolve) => {
      this.#worker.on('message', (report: Report) => report.type === type && resolve(report as Report & { type: T }));
    });
    return Promise.race([this.failure, reported]);
  }

  finish(): Promise<Report & { type: 'finished' }> {
    this.#worker.postMessage('finish');
    return this.#await('finished');
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }
}
