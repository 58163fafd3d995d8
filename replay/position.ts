// Where a replay stands, and the one order that it gives to the steps of all threads.
import { linksOf, type Leg } from '../trace/links.ts';
import type { Recording } from '../trace/recording.ts';
import type { Located, Moment, Stream } from '../trace/trace.ts';

/** Just before one of the program's own steps, as a debugger stops before a statement runs. */
export interface Position extends Moment {
  /** Set if the step is done, as it is at the end of a thread. */
  isAfter?: boolean;
  /** Set where an operator has thrown after the step. It has no step of its own. */
  fault?: { located: Located; line: number };
}

/** Orders the positions of one stream. A step takes two words or more, so the one after its id belongs to no other. */
export const offsetOf = ({ step, isAfter }: Position): number => step + Number(isAfter ?? false);

export type Direction = 'forward' | 'backward';

/** A trace has no clock. This order keeps each cause before its effects, and otherwise one thread after another. */
export class Order {
  readonly #legs: (Leg & { time: number })[] = [];

  constructor({ trace, streams }: Recording) {
    let time = 0;
    for (const leg of linksOf(trace).legsOf(streams)) {
      this.#legs.push({ ...leg, time });
      time += leg.to - leg.from;
    }
  }

  timeOf(position: Position): number {
    const leg = this.#legs.findLast(({ stream, from }) => stream === position.stream && from <= position.step)!;
    return leg.time + offsetOf(position) - leg.from;
  }

  /** How far a stream has got by a time. */
  offsetIn(stream: Stream, time: number): number {
    const leg = this.#legs.findLast((each) => each.stream === stream && each.time <= time);
    return leg === undefined ? 0 : Math.min(leg.from + time - leg.time, leg.to);
  }

  /** All that lies on one side of a time, the nearest first. */
  beyond(time: number, direction: Direction): Leg[] {
    const cut = this.#legs.map(({ stream, from, to, time: start }) =>
      direction === 'forward'
        ? { stream, from: Math.max(from, from + time - start + 1), to }
        : { stream, from, to: Math.min(to, from + time - start) },
    );
    const legs = cut.filter(({ from, to }) => from < to);
    return direction === 'forward' ? legs : legs.reverse();
  }
}
