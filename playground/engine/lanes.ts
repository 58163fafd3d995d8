// Stands for runners/rerun/lanes.ts. Every re-run has a fresh worker, which needs no copy and is never kept warm.
import { isStopped, onStop, type StopOptions } from '../../runners/endings/stopping.ts';
import type * as Node from '../../runners/rerun/lanes.ts';
import type { Problem } from '../../support/problem.ts';
import { parseNotes } from '../../trace/trace.ts';
import type { Recorder } from './recorder.ts';

export class Lanes implements Omit<Node.Lanes, never> {
  problem: Problem | undefined;
  readonly count: number;
  readonly #release: () => void;
  readonly #running = new Set<Promise<unknown>>();
  #interruption = new AbortController();

  constructor(_: unknown, count: number, stop: StopOptions) {
    this.count = count;
    this.#release = onStop(stop, () => this.interrupt());
    if (isStopped(stop)) this.interrupt();
  }

  get interruption(): AbortSignal {
    return this.#interruption.signal;
  }

  interrupt(): void {
    this.#interruption.abort();
  }

  resume(): void {
    if (this.interruption.aborted) this.#interruption = new AbortController();
  }

  halt(problem: Problem): void {
    this.problem ??= problem;
    this.interrupt();
  }

  async run({ recorder, job, orders, seconds }: Node.RerunRequest): Promise<Node.LaneRun> {
    while (this.#running.size >= this.count) await Promise.race(this.#running);
    const started = performance.now();
    const running = (recorder as unknown as Recorder).execute(
      { ...job, orders, seconds: seconds?.cold },
      this.interruption,
    );
    const settled: Promise<unknown> = running.catch(() => {}).then(() => this.#running.delete(settled));
    this.#running.add(settled);
    const { outcomes, ...run } = await running;
    const streams = outcomes.map(({ parts }) => parts);
    const notes = streams.map((each) => parseNotes(each.notes));
    return { ...run, streams, notes, ms: performance.now() - started, readiness: {}, isDiskFull: false, isWarm: false };
  }

  async prepare(): Promise<void> {}

  isWarm(): boolean {
    return false;
  }

  cool(): void {}

  async close(): Promise<void> {
    this.interrupt();
    this.#release();
  }
}
