// The means to end all re-runs at once, and to keep what they have found.
import type { Problem } from '../../support/problem.ts';
import { isStopped, onStop, type StopOptions } from '../endings/stopping.ts';

export class Interruptible {
  /** Why the runs were ended early, if a full disk was the cause. */
  problem: Problem | undefined;
  /** Stops listening to the caller's signals. */
  protected readonly release: () => void;
  #interruption = new AbortController();

  constructor(stop: StopOptions) {
    this.release = onStop(stop, () => this.interrupt());
    if (isStopped(stop)) this.#interruption.abort();
  }

  /** Aborted once the runs are interrupted, for whatever reason. Each run then ends at once, and says nothing. */
  get interruption(): AbortSignal {
    return this.#interruption.signal;
  }

  interrupt(): void {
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
}
