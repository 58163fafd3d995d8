import type { StepId } from '../../trace/format.ts';
import type { Stream } from '../../trace/trace.ts';

/** A map from the steps of a stream, and 0, to steps. A `Map` would take ten times the memory. */
export class StepMap {
  /** By half a step's id, as a step takes two words or more. It holds each value plus 1, so that 0 is none. */
  readonly #values: Int32Array;

  constructor(stream: Stream) {
    this.#values = new Int32Array((stream.words.length >> 1) + 1);
  }

  get(step: StepId): StepId | undefined {
    const value = this.#values[step >> 1];
    return value ? value - 1 : undefined;
  }

  set(step: StepId, value: StepId): void {
    this.#values[step >> 1] = value + 1;
  }
}
