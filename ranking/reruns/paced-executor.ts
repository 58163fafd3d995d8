// Begins no task that would most likely be cut short by the end of the budget.
import { setImmediate } from 'node:timers/promises';
import { getOrInsert } from '../../support/maps.ts';
import type { Executor, Task, TaskResult } from './tasks.ts';

export class PacedExecutor implements Executor {
  /** Whether it has refused a task. */
  isOutOfTime = false;
  readonly #executor: Executor;
  readonly #budget: { seconds: number };
  readonly #stop: () => void;
  /** How long each task of a type has taken. */
  readonly #seconds = new Map<Task['type'], number[]>();
  readonly #running = new Set<Promise<unknown>>();

  /** `stop` ends the search. It is called when a task is refused, once those in progress have ended. */
  constructor(executor: Executor, budget: { seconds: number }, stop: () => void) {
    [this.#executor, this.#budget, this.#stop] = [executor, budget, stop];
  }

  get width(): number {
    return this.#executor.width;
  }

  async execute<T extends Task>(task: T): Promise<TaskResult<T> | undefined> {
    const earlier = getOrInsert(this.#seconds, task.type, () => []);
    const median = earlier.toSorted((a, b) => a - b)[(earlier.length - 1) >> 1] ?? 0;
    const left = this.#budget.seconds;
    this.isOutOfTime ||= median > left;
    if (this.isOutOfTime) {
      await Promise.allSettled(this.#running);
      // Their callers must take the results while the search still counts as running.
      await setImmediate();
      return void this.#stop();
    }
    const running = this.#executor.execute(task);
    this.#running.add(running);
    try {
      return await running;
    } finally {
      this.#running.delete(running);
      earlier.push(left - this.#budget.seconds);
    }
  }
}
