// Stands for runners/rerun/lanes.ts. Every re-run has a fresh worker, which needs no copy and is never kept warm.
import type { StopOptions } from '../../runners/endings/stopping.ts';
import { Interruptible } from '../../runners/rerun/interruptible.ts';
import type * as Node from '../../runners/rerun/lanes.ts';
import { parseNotes } from '../../trace/trace.ts';
import type { Recorder } from './recorder.ts';

export class Lanes extends Interruptible implements Omit<Node.Lanes, never> {
  readonly width: number;
  readonly #running = new Set<Promise<unknown>>();

  constructor(_: unknown, count: number, stop: StopOptions) {
    super(stop);
    this.width = count;
  }

  async run({ recorder, job, orders, seconds }: Node.RerunRequest): Promise<Node.LaneRun> {
    while (this.#running.size >= this.width) await Promise.race(this.#running);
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
    this.release();
  }
}
