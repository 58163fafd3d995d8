// The worker's end of the queue.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job, Worker } from 'bullmq';
import { briefly, ignore, type Link } from './link.ts';
import { Refusal, type JobData, type Reply } from './messages.ts';
import { Presence } from './presence.ts';
import type { Terms } from './terms.ts';

/** A killed worker's jobs go to another once their locks have run out. A live one renews its locks. */
const STALLING = { lockDuration: 5000, stalledInterval: 1000, maxStalledCount: 5, runRetryDelay: 1000 };
/** Refusing is quick, so a worker that refuses all would otherwise take most of the jobs. */
const REFUSAL_MS = 500;

export class Consumer {
  /** How many jobs it has done. */
  done = 0;
  readonly #link: Link;
  readonly #hash: string;
  readonly #worker: Worker<JobData, Reply>;
  readonly #presence: Presence;
  readonly #execute: (task: unknown) => Promise<unknown>;
  readonly #refusals = new Set<string>();

  /** `execute` gives nothing if the worker is stopping, and the job then goes back. */
  constructor(link: Link, terms: Terms, lanes: number, execute: (task: unknown) => Promise<unknown>) {
    [this.#link, this.#hash, this.#execute] = [link, terms.hash, execute];
    const options = { connection: link.redis, prefix: link.prefix, concurrency: lanes, ...STALLING };
    this.#worker = new link.bullmq.Worker<JobData, Reply>(
      terms.hash,
      (job, token) => this.#process(job, token),
      options,
    );
    this.#worker.on('error', ignore);
    this.#presence = new Presence(link, 'worker', terms, lanes);
  }

  async #refuse(why: string): Promise<Reply> {
    if (!this.#refusals.has(why))
      this.#link.tell({ code: 'job-refused', message: `This worker refused a job: ${why}` });
    this.#refusals.add(why);
    await sleep(REFUSAL_MS);
    return { type: 'refused', why };
  }

  async #process(job: Job<JobData>, token?: string): Promise<Reply> {
    if (job.data?.sources !== this.#hash) return this.#refuse('the hash of its sources differs');
    let result: unknown;
    try {
      result = await this.#execute(job.data.task);
    } catch (error) {
      return this.#refuse(error instanceof Refusal ? error.message : `whyslice failed: ${(error as Error).message}`);
    }
    if (result !== undefined) {
      this.done++;
      return { type: 'found', finding: result };
    }
    await this.#worker.pause(true);
    await job.moveToWait(token);
    throw new this.#link.bullmq.WaitingError();
  }

  async close(): Promise<void> {
    await Promise.all([this.#presence.close(), briefly(this.#worker.close())]);
  }
}
