// The closures that one slice has in streams which are linked. They take turns, so that each step is still visited once.
import { linksOf, type Leg, type Links } from '../../trace/links.ts';
import type { Stream, Trace } from '../../trace/trace.ts';

/** Gives way after each stretch of its work. */
export interface Sweeper {
  sweep(leg: Leg): Generator<void>;
}

export class Linked<Member extends Sweeper> {
  readonly links: Links;
  readonly members = new Map<Stream, Member>();
  readonly #direction: 'backward' | 'forward';
  #rest: Iterator<void> | undefined = this.#sweep();

  constructor(trace: Trace, direction: 'backward' | 'forward' = 'backward') {
    this.links = linksOf(trace);
    this.#direction = direction;
  }

  /** In the order of the run. */
  get legs(): Leg[] {
    return this.links.legsOf([...this.members.keys()]);
  }

  *#sweep(): Generator<void> {
    for (const leg of this.#direction === 'forward' ? this.legs : this.legs.reverse())
      yield* this.members.get(leg.stream)!.sweep(leg);
  }

  /** Sweeps one more stretch. False if there was none. */
  advance(): boolean {
    if (this.#rest?.next().done) this.#rest = undefined;
    return this.#rest !== undefined;
  }
}
