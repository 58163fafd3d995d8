// Where re-runs happen. A lane is one sandbox with its warm workers, and takes one run at a time.
import type { Problem } from '../../support/problem.ts';
import { isStopped, onStop, type StopOptions } from '../endings/stopping.ts';
import { NEVER_STARTED, optionsFor, type Job } from '../launch.ts';
import { isCannotWrite, isDiskFull, isNoRoom, noRoom } from '../no-room.ts';
import type { Orders } from '../protocol.ts';
import type { Recorder } from '../record.ts';
import { Copies, type Original } from './copies.ts';
import type { Sandbox } from './sandbox.ts';
import { Worker, type RawRerun } from './worker.ts';

/** One run for a lane to make. */
export interface RerunRequest {
  recorder: Recorder;
  job: Job;
  orders: Orders;
  /** Runs with one key can share a warm worker. Without a key, a run gets a fresh process. */
  warmKey?: object;
  /** Whether it must not overlap with others that say so, as when they listen on one port. */
  isExclusive?: boolean;
  /** The time that it has, in a new process and in a warm one. */
  seconds?: { cold: number; warm: number };
  echo?(text: string): void;
}

interface Lane {
  sandbox: Sandbox;
  /** The least recently used is first. */
  warm: Map<object, Worker>;
  isBusy: boolean;
}

/** Each holds some tens of megabytes. */
const MOST_WARM_PER_LANE = 16;

const NOT_RUN = { job: -1, finished: NEVER_STARTED, notes: [], streams: [], ms: 0, isDiskFull: false, isWarm: false };

const isSameJson = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export class Lanes {
  /** Why the runs were ended early, if a full disk was the cause. */
  problem: Problem | undefined;
  readonly count: number;
  readonly #copies: Copies;
  readonly #release: () => void;
  readonly #lanes: Lane[] = [];
  readonly #workers = new Set<Worker>();
  readonly #waiting: (() => void)[] = [];
  readonly #running = new Set<Promise<unknown>>();
  #exclusive: Promise<unknown> = Promise.resolve();
  /** Set while a lane is being added. */
  #adding: Promise<void> | undefined;
  #interruption = new AbortController();
  #mayGrow = true;
  #isClosed = false;

  constructor(original: Original, count: number, stop: StopOptions) {
    this.count = count;
    this.#copies = new Copies(original, () => this.#isStopped);
    this.#release = onStop(stop, () => this.interrupt());
    if (isStopped(stop)) this.interrupt();
  }

  /** Aborted once the runs are interrupted, for whatever reason. Each run then ends at once, and says nothing. */
  get interruption(): AbortSignal {
    return this.#interruption.signal;
  }

  get #isStopped(): boolean {
    return this.interruption.aborted || this.#isClosed;
  }

  interrupt(): void {
    for (const worker of this.#workers) void worker.stop('interrupted');
    this.#wake();
    this.#interruption.abort();
  }

  /** Lets runs start again after an interruption. */
  resume(): void {
    if (this.interruption.aborted) this.#interruption = new AbortController();
  }

  /** Ends the runs as Ctrl-C does, so that what they have found is kept. */
  halt(problem: Problem): void {
    this.problem ??= problem;
    this.interrupt();
  }

  /** Makes the first copy, as the first run would. Rejects with a WhysliceError if there can be none. */
  async prepare(): Promise<void> {
    while (this.#lanes.length === 0 && !this.#isStopped) await this.#add();
  }

  #wake(): void {
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  #add(): Promise<void> {
    const add = async (): Promise<void> => {
      const sandbox = await this.#copies.add();
      if (sandbox !== undefined) this.#lanes.push({ sandbox, warm: new Map(), isBusy: false });
    };
    return (this.#adding ??= add().finally(() => {
      this.#adding = undefined;
      this.#wake();
    }));
  }

  /** A run that has to wait takes whichever comes first: a lane that another has left, or a new one. */
  async #take(warmKey: object | undefined): Promise<Lane | undefined> {
    if (this.#lanes.length === 0) await this.prepare();
    while (!this.#isStopped) {
      const free = this.#lanes.filter(({ isBusy }) => !isBusy);
      const lane = free.find(({ warm }) => warm.has(warmKey!)) ?? free.at(0);
      if (lane !== undefined) return Object.assign(lane, { isBusy: true });
      if (this.#mayGrow && this.#lanes.length < this.count && this.#copies.hasRoomForMore)
        this.#add().catch(() => (this.#mayGrow = false));
      await new Promise<void>((resolve) => this.#waiting.push(resolve));
    }
    return undefined;
  }

  /** False if the runs have been ended meanwhile. */
  async #mend({ sandbox }: Lane): Promise<boolean> {
    try {
      await this.#copies.mend(sandbox);
    } catch (error) {
      if (!isCannotWrite(error)) throw error;
      this.halt(error.problem);
    }
    return !this.#isStopped;
  }

  /** A changed run may well fill the disk with files of its own. Only if something else has is the search over. */
  async #onFullDisk(lane: Lane, { streams }: RawRerun): Promise<void> {
    const mayBeOwn = streams.length === 0 && lane.sandbox.isDirty && (await this.#mend(lane));
    if (!mayBeOwn || isDiskFull()) this.halt(noRoom(new Error('it is full')));
  }

  #retire(worker: Worker): void {
    void worker.stop('interrupted').then(() => this.#workers.delete(worker));
  }

  #workerFor({ sandbox, warm }: Lane, { recorder, job, orders, warmKey, echo }: RerunRequest): Worker {
    const known = warm.get(warmKey!);
    warm.delete(warmKey!);
    if (known?.canRunAgain) return known;
    if (known !== undefined) this.#retire(known);
    const confined = { confinement: sandbox.confinement, isWarm: warmKey !== undefined };
    const worker = new Worker(
      recorder,
      sandbox.place({ ...job, orders }),
      confined,
      echo && ((text) => echo(sandbox.unplace(text))),
    );
    this.#workers.add(worker);
    return worker;
  }

  /** A warm worker is put back to where its first run has left it, so that run must be of unchanged code. */
  async #runPrimed(lane: Lane, request: RerunRequest): Promise<RawRerun & { isWarm: boolean }> {
    const { orders, warmKey } = request;
    const steering = orders.steering && {
      forces: [],
      predicates: orders.steering.predicates,
      memory: orders.steering.memory,
    };
    const isReady = (): boolean => lane.warm.get(warmKey!)?.canRunAgain === true;
    if (warmKey === undefined || isReady() || isSameJson(steering, orders.steering)) return this.#runIn(lane, request);
    await this.#runIn(lane, { ...request, orders: { ...orders, steering } });
    return this.#runIn(lane, isReady() ? request : { ...request, warmKey: undefined });
  }

  async #runIn(lane: Lane, request: RerunRequest): Promise<RawRerun & { isWarm: boolean }> {
    const { sandbox, warm } = lane;
    if (!(await this.#mend(lane))) return NOT_RUN;
    const worker = this.#workerFor(lane, request);
    const isWarm = worker.runs > 0;
    const raw = await worker.run(request.orders, request.seconds?.[isWarm ? 'warm' : 'cold']);
    // Only Node says what it writes.
    sandbox.isDirty =
      optionsFor(request.job.command).length === 0 ||
      raw.notes.some((notes) => notes.some((note) => note.type === 'effect' && note.effect === 'files'));
    if (worker.canRunAgain) warm.set(request.warmKey!, worker);
    else this.#retire(worker);
    for (const [key, oldest] of [...warm].slice(0, -MOST_WARM_PER_LANE)) {
      warm.delete(key);
      this.#retire(oldest);
    }
    if (raw.isDiskFull) await this.#onFullDisk(lane, raw);
    const [stdout, tail] = [raw.finished.stdout, raw.finished.tail].map((text) => sandbox.unplace(text));
    return { ...raw, finished: { ...raw.finished, stdout, tail }, isWarm };
  }

  /** `isWarm` says whether its process had run before. */
  run(request: RerunRequest): Promise<RawRerun & { isWarm: boolean }> {
    const start = async (): ReturnType<Lanes['run']> => {
      const lane = await this.#take(request.warmKey);
      if (lane === undefined) return NOT_RUN;
      try {
        return await this.#runPrimed(lane, request);
      } catch (error) {
        if (!isNoRoom(error)) throw error;
        this.halt(noRoom(error));
        return NOT_RUN;
      } finally {
        lane.isBusy = false;
        this.#wake();
      }
    };
    const running = request.isExclusive ? this.#exclusive.then(start) : start();
    const settled: Promise<unknown> = running.catch(() => {}).then(() => this.#running.delete(settled));
    this.#running.add(settled);
    if (request.isExclusive) this.#exclusive = settled;
    return running;
  }

  /** Whether some worker with this key has outlived its run. */
  isWarm(warmKey: object): boolean {
    return this.#lanes.some(({ warm }) => warm.has(warmKey));
  }

  /** Ends the warm workers that have this key. */
  cool(warmKey: object): void {
    for (const { warm } of this.#lanes) {
      if (warm.has(warmKey)) this.#retire(warm.get(warmKey)!);
      warm.delete(warmKey);
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.#wake();
    await Promise.all([...this.#workers].map((worker) => worker.stop('interrupted')));
    await Promise.allSettled([this.#adding, ...this.#running]);
    await this.#copies.remove().finally(this.#release);
  }
}
