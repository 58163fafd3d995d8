// The search's end of the queue. Redis may lose anything: what is still owed is kept here, and is sent again.
import { randomUUID } from 'node:crypto';
import type { Queue, QueueEvents } from 'bullmq';
import { isRecord } from '../../support/is-record.ts';
import type { Problem } from '../../support/problem.ts';
import { briefly, ignore, type Link } from './link.ts';
import type { JobData, Reply } from './messages.ts';
import { Presence } from './presence.ts';
import type { Terms } from './terms.ts';

interface Owed {
  data: JobData;
  sentAt: number;
  settle(reply: Reply | undefined): void;
}

/** BullMQ ignores a job whose id it still has, so sending one again is cheap. */
const RESEND_MS = 2000;
const PATIENCE_MS = 3000;
const START_ONE = 'In a checkout of the same sources, run `whyslice worker --queue URL -- TEST-COMMAND`.';

export class Dispatcher {
  readonly #link: Link;
  readonly #hash: string;
  readonly #queue: Queue<JobData>;
  readonly #events: QueueEvents;
  readonly #presence: Presence;
  readonly #owed = new Map<string, Owed>();
  readonly #id = randomUUID();
  #sent = 0;
  #replies = 0;
  #lastAttended = performance.now();
  #hasComplained = false;

  constructor(link: Link, terms: Terms) {
    const { Queue, QueueEvents } = link.bullmq;
    const options = { connection: link.redis, prefix: link.prefix };
    [this.#link, this.#hash] = [link, terms.hash];
    this.#queue = new Queue<JobData>(terms.hash, options).on('error', ignore);
    // From the start, as a reply may come before this has connected.
    this.#events = new QueueEvents(terms.hash, { ...options, lastEventId: '0-0' })
      .on('error', ignore)
      .on('completed', ({ jobId, returnvalue }) => this.#take(jobId, returnvalue))
      .on('failed', ({ jobId, failedReason }) => this.#take(jobId, { type: 'refused', why: failedReason }));
    this.#presence = new Presence(link, 'search', terms, 0, () => this.#review());
  }

  /** One more than each worker has lanes, so that none waits for the round trip. */
  get width(): number {
    return this.#presence.partners.reduce((sum, { lanes }) => sum + (Number(lanes) || 0) + 1, 0) || 1;
  }

  /** A job may run twice, but only its first reply counts. */
  #take(id: string, reply: unknown): void {
    const owed = this.#owed.get(id);
    if (owed === undefined) return;
    this.#owed.delete(id);
    this.#replies++;
    owed.settle(isRecord(reply) ? (reply as Reply) : { type: 'found', finding: undefined });
  }

  #add(jobId: string, owed: Owed): void {
    owed.sentAt = performance.now();
    this.#queue.add('task', owed.data, { jobId, removeOnComplete: true, removeOnFail: true }).catch((error: Error) => {
      // A server that is full or read-only answers with an error.
      if (error.name === 'ReplyError') this.#take(jobId, { type: 'refused', why: `Redis said "${error.message}"` });
    });
  }

  #review(): void {
    const now = performance.now();
    for (const [id, owed] of this.#owed) if (now - owed.sentAt > RESEND_MS) this.#add(id, owed);
    if (this.#presence.partners.length > 0) [this.#lastAttended, this.#hasComplained] = [now, false];
    else if (now - this.#lastAttended > PATIENCE_MS && this.#owed.size > 0 && !this.#hasComplained) {
      this.#hasComplained = true;
      this.#link.tell({ code: 'no-worker', message: `Waiting for a worker at ${this.#link.name}`, help: START_ONE });
    }
  }

  /** Nothing if it is abandoned. */
  send(task: unknown): Promise<Reply | undefined> {
    return new Promise((settle) => {
      const [id, owed] = [`${this.#id}-${this.#sent++}`, { data: { sources: this.#hash, task }, sentAt: 0, settle }];
      this.#owed.set(id, owed);
      this.#add(id, owed);
    });
  }

  abandon(): void {
    for (const { settle } of this.#owed.values()) settle(undefined);
  }

  get warnings(): Problem[] {
    if (this.#sent === 0 || this.#replies > 0) return [];
    const [why] = this.#presence.differences.values();
    const message = `No worker did any job${why === undefined ? '' : `; one had other sources: ${why}`}`;
    return [{ code: 'no-worker', message, help: START_ONE }];
  }

  async close(): Promise<void> {
    const unwanted = [...this.#owed.keys()];
    this.#owed.clear();
    await Promise.all([this.#presence.close(), ...unwanted.map((id) => briefly(this.#queue.remove(id)))]);
    await Promise.all([briefly(this.#queue.close()), briefly(this.#events.close())]);
  }
}
