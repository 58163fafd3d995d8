// Where re-runs happen. A lane is one sandbox with its warm workers, and takes one run at a time.
import type { StopOptions } from '../endings/stopping.ts';
import { NEVER_STARTED, optionsFor, type Job } from '../launch.ts';
import { isCannotWrite, isDiskFull, isNoRoom, noRoom } from '../no-room.ts';
import type { Orders } from '../protocol.ts';
import type { Recorder } from '../record.ts';
import { LONGEST_TIMER_MS } from './budget.ts';
import { Copies, type Original } from './copies.ts';
import { Interruptible } from './interruptible.ts';
import { OVERDUE } from './limits.ts';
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
  /** Set for a changed run. If its worker cannot put all back, this run follows it there. */
  control?: Control;
}

/** An unchanged run, which tells whether a worker still behaves as a new one does. */
export interface Control {
  request: RerunRequest;
  holds(raw: LaneRun): boolean;
}

/** `isWarm` says whether the process of its tests had run before. */
export type LaneRun = RawRerun & { isWarm: boolean };

interface Lane {
  sandbox: Sandbox;
  /** The least recently used is first. */
  warm: Map<object, Worker>;
  isBusy: boolean;
  /** The key of the warm worker that it is busy with. */
  running?: object;
}

/** Each holds some tens of megabytes. */
const MOST_WARM_PER_LANE = 16;

const NOT_RUN: LaneRun = {
  job: -1,
  readiness: {},
  finished: NEVER_STARTED,
  notes: [],
  streams: [],
  ms: 0,
  isDiskFull: false,
  isWarm: false,
};

const isSameJson = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

function unchanged(request: RerunRequest): RerunRequest {
  const { steering } = request.orders;
  const limits = steering && { forces: [], predicates: steering.predicates, memory: steering.memory };
  return { ...request, orders: { ...request.orders, steering: limits }, control: undefined };
}

/** Whether a runner's main process may have to start a worker for these orders. */
const startsWorker = ({ readiness, files }: Worker, { worker, only }: Orders): boolean =>
  worker === 'kept'
    ? readiness.stream === undefined || !isSameJson(files, only?.files)
    : worker === 'new' || readiness.stream !== undefined;

export class Lanes extends Interruptible {
  readonly #count: number;
  readonly #spare: number;
  #overdue = 0;
  readonly #copies: Copies;
  readonly #lanes: Lane[] = [];
  readonly #workers = new Set<Worker>();
  readonly #waiting: (() => void)[] = [];
  readonly #running = new Set<Promise<unknown>>();
  #exclusive: Promise<unknown> = Promise.resolve();
  /** Set while a lane is being added. */
  #adding: Promise<void> | undefined;
  #mayGrow = true;
  #isClosed = false;

  constructor(original: Original, count: number, stop: StopOptions, spare = 0) {
    super(stop);
    this.#count = count;
    this.#spare = spare;
    this.#copies = new Copies(original, () => this.#isStopped);
  }

  /** How many runs may go on now. One that is overdue leaves its core to a spare lane. */
  get width(): number {
    return this.#count + Math.min(this.#overdue, this.#spare);
  }

  get #isStopped(): boolean {
    return this.interruption.aborted || this.#isClosed;
  }

  override interrupt(): void {
    for (const worker of this.#workers) void worker.stop('interrupted');
    this.#wake();
    super.interrupt();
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

  /**
   * A run that has to wait takes whichever comes first: a lane that another has left, or a new one. Starting a worker takes
   * as long as many warm runs, so while one lane is warm for the run, another is warmed up without holding the run back.
   */
  async #take(request: RerunRequest): Promise<Lane | undefined> {
    const { warmKey, isExclusive } = request;
    let mayWarmUp = warmKey !== undefined && !isExclusive;
    if (this.#lanes.length === 0) await this.prepare();
    while (!this.#isStopped) {
      const idle = this.#lanes.filter(({ isBusy }) => !isBusy);
      const free = this.#lanes.length - idle.length < this.width ? idle : [];
      const warm = free.find((lane) => lane.warm.has(warmKey!));
      const lane = warm ?? free.at(0);
      if (lane !== undefined) {
        Object.assign(lane, { isBusy: true, running: warm && warmKey });
        if (warm !== undefined || !mayWarmUp || !this.#lanes.some(({ running }) => running === warmKey)) return lane;
        mayWarmUp = false;
        this.#track(this.#using(lane, () => this.#runIn(lane, unchanged(request))));
      } else if (this.#mayGrow && this.#lanes.length < this.width && this.#copies.hasRoomForMore)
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
  async #runPrimed(lane: Lane, request: RerunRequest): Promise<LaneRun> {
    const { orders, warmKey } = request;
    const primer = unchanged(request);
    const isReady = (): boolean => lane.warm.get(warmKey!)?.canRunAgain === true;
    if (warmKey === undefined || isReady() || isSameJson(primer.orders.steering, orders.steering))
      return this.#runIn(lane, request);
    await this.#runIn(lane, primer);
    return this.#runIn(lane, isReady() ? request : { ...request, warmKey: undefined });
  }

  /** A control that fails cannot tell whether the worker was spoilt by the changed run or before it, so that is made again. */
  async #runControlled(lane: Lane, request: RerunRequest): Promise<LaneRun> {
    const { control, orders } = request;
    const run = await this.#runPrimed(lane, request);
    const isInDoubt = run.readiness.holdsState && lane.warm.has(request.warmKey!);
    if (!control || !isInDoubt || control.holds(await this.#runIn(lane, control.request))) return run;
    return this.#runPrimed(lane, { ...request, orders: { ...orders, worker: undefined } });
  }

  async #timed(worker: Worker, orders: Orders, seconds: number | undefined): Promise<RawRerun> {
    if (!seconds) return worker.run(orders, seconds);
    let isOverdue = false;
    const onOverdue = (): void => {
      if (!isOverdue) this.#overdue++;
      isOverdue = true;
      worker.endIfLingering(orders);
      this.#wake();
    };
    const timer = setInterval(onOverdue, Math.min(1000 * OVERDUE * seconds, LONGEST_TIMER_MS));
    try {
      return await worker.run(orders, seconds);
    } finally {
      clearInterval(timer);
      if (isOverdue) this.#overdue--;
    }
  }

  async #runIn(lane: Lane, request: RerunRequest): Promise<LaneRun> {
    const { sandbox, warm } = lane;
    if (!(await this.#mend(lane))) return NOT_RUN;
    const worker = this.#workerFor(lane, request);
    const isWarm = worker.runs > 0 && !startsWorker(worker, request.orders);
    const raw = await this.#timed(worker, request.orders, request.seconds?.[isWarm ? 'warm' : 'cold']);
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

  /** Frees the lane afterwards. */
  async #using(lane: Lane, work: () => Promise<LaneRun>): Promise<LaneRun> {
    try {
      return await work();
    } catch (error) {
      if (!isNoRoom(error)) throw error;
      this.halt(noRoom(error));
      return NOT_RUN;
    } finally {
      Object.assign(lane, { isBusy: false, running: undefined });
      this.#wake();
    }
  }

  /** The lanes are closed only once it has settled. */
  #track(running: Promise<unknown>): Promise<unknown> {
    const settled: Promise<unknown> = running.catch(() => {}).then(() => this.#running.delete(settled));
    this.#running.add(settled);
    return settled;
  }

  run(request: RerunRequest): Promise<LaneRun> {
    const start = async (): Promise<LaneRun> => {
      const lane = await this.#take(request);
      return lane === undefined ? NOT_RUN : this.#using(lane, () => this.#runControlled(lane, request));
    };
    const running = request.isExclusive ? this.#exclusive.then(start) : start();
    const settled = this.#track(running);
    if (request.isExclusive) this.#exclusive = settled;
    return running;
  }

  /** Whether some worker with this key has outlived its run. */
  isWarm(warmKey: object): boolean {
    return this.#lanes.some(({ warm, running }) => warm.has(warmKey) || running === warmKey);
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
    await this.#copies.remove().finally(this.release);
  }
}
