// What a spy has been told to do. A runner may reset it unseen, so this only gives candidates, in the order in which a
// library would try them. What the call then does picks among those.
import type { Origin } from '../../trace/format.ts';
import { append, SafeMap, tail } from '../intrinsics.ts';
import type { Behaviour } from './libraries.ts';

export interface SetUp {
  behaviour: Behaviour;
  /** The value, the error or the implementation. */
  value: unknown;
  origin: Origin;
  /** For `yields`: the origin of each argument of the callback. */
  handed?: Origin[];
}

export class SetUps {
  /** What it did when it was made, to which some libraries go back at a reset. */
  initial: SetUp | undefined = undefined;
  /** The function that it stands in for. */
  original: unknown = undefined;
  /** The call that last took its set-ups away. */
  reset: Origin = 0;
  /** Whether it matters how many calls came before. */
  isOrdered = false;
  isSetUp = false;
  /** To call back does not undo what it returns. */
  #yielding: SetUp | undefined = undefined;
  #standing: SetUp | undefined = undefined;
  #once: SetUp[] = [];
  #byIndex = new SafeMap<number, SetUp[]>();

  add(setUp: SetUp, when: 'always' | 'once' | number): void {
    this.isSetUp = true;
    this.isOrdered ||= when !== 'always';
    if (when === 'once') append(this.#once, setUp);
    else if (when !== 'always') this.#byIndex.set(when, withFirst(setUp, this.#byIndex.get(when) ?? []));
    else if (setUp.behaviour === 'yields') this.#yielding = setUp;
    else this.#standing = setUp;
  }

  clear(origin: Origin): void {
    this.#yielding = this.#standing = undefined;
    this.#once = [];
    this.#byIndex.clear();
    this.isOrdered = false;
    this.reset = origin;
  }

  /** Adds the candidates for the call with this index to a list. */
  gather(index: number, candidates: SetUp[]): void {
    const ofIndex = this.#byIndex.get(index) ?? [];
    for (let i = 0; i < ofIndex.length; i++) append(candidates, ofIndex[i]);
    for (let i = 0; i < this.#once.length && i < MOST_QUEUED; i++) append(candidates, this.#once[i]);
    const others = [this.#yielding, this.#standing, this.initial];
    for (let i = 0; i < others.length; i++) if (others[i] !== undefined) append(candidates, others[i]!);
  }

  /** Once a set-up has served, it is gone from the queue. So are those before it, which a reset must have taken. */
  use(setUp: SetUp): void {
    for (let i = 0; i < this.#once.length; i++) if (this.#once[i] === setUp) this.#once = tail(this.#once, i + 1);
  }

  skipOnce(): void {
    this.#once = tail(this.#once, 1);
  }
}

/** Of a long queue, only so many are candidates for one call. */
const MOST_QUEUED = 64;

function withFirst(first: SetUp, others: SetUp[]): SetUp[] {
  return others.length === 0 || (others[0].behaviour === 'yields') === (first.behaviour === 'yields')
    ? [first]
    : [first, others[0]];
}
