import type { StepId } from '../../trace/format.ts';

/**
 * Three flags for each step of a stream. Steps are at least two words apart, so each pair of words gets four bits: the
 * flags, and which of the two is the step. That comes to about a byte a step.
 */
export class Marks {
  readonly #groups: Int32Array;

  constructor(words: number) {
    this.#groups = new Int32Array((words >> 4) + 1);
  }

  at(step: StepId): number {
    return (this.#groups[step >> 4] >> ((step & 14) << 1)) & 7;
  }

  add(step: StepId, flags: number): void {
    if (flags !== 0) this.#groups[step >> 4] |= (flags | ((step & 1) << 3)) << ((step & 14) << 1);
  }

  /** The last marked step before `step`, or 0. If there is none from `floor` on, the result is below that. */
  before(step: StepId, floor = 0): StepId {
    let index = step >> 4;
    let group = this.#groups[index] & ~(-1 << ((step & 14) << 1));
    while (group === 0 && index > floor >> 4) group = this.#groups[--index];
    return group === 0 ? 0 : stepAt(index, group, (31 - Math.clz32(group)) & 28);
  }

  /** In the order of the run. */
  forEach(visit: (step: StepId) => void, from = 0, to = 2 ** 31 - 1): void {
    const groups = this.#groups;
    for (let index = from >> 4; index < groups.length && index <= to >> 4; index++) {
      for (let group = groups[index]; group !== 0;) {
        const shift = (31 - Math.clz32(group & -group)) & 28;
        const step = stepAt(index, group, shift);
        if (step >= from && step < to) visit(step);
        group &= ~(15 << shift);
      }
    }
  }
}

const stepAt = (index: number, group: number, shift: number): StepId =>
  (index << 4) | (shift >> 1) | ((group >> (shift + 3)) & 1);
