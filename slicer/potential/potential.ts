// Potential dependences: a read depends on each predicate since its write whose other outcome could have written there.
import { getOrInsert } from '../../support/maps.ts';
import { countUpTo } from '../../support/sorted.ts';
import { decides, type Facts, type Writes } from '../../trace/facts.ts';
import { FIRST_SITE, type StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Located, Stream } from '../../trace/trace.ts';
import type { Seed } from '../closure/backward.ts';
import { Demands, type Demand } from './demands.ts';

/** The instances whose other outcome could have written something, in the order of the run. */
interface Predicates {
  steps: StepId[];
  writes: Writes[];
  demands: Demands;
}

/** `lastSkipping` looks at so many instances before each read. */
const MOST_PASSED = 1000;

export class Potential {
  readonly #sites: (Located | undefined)[];
  readonly #facts: Facts;
  readonly #predicates = new Map<Stream, Predicates>();

  constructor({ trace, facts }: Recording) {
    this.#sites = trace.sites;
    this.#facts = facts;
  }

  predicatesOf(stream: Stream): Predicates {
    return this.#predicates.get(stream) ?? getOrInsert(this.#predicates, stream, () => this.#find(stream));
  }

  #find(stream: Stream): Predicates {
    const [steps, writes]: [StepId[], Writes[]] = [[], []];
    /** For each site that decides, its writes by the site of the step that follows. */
    const known = Array.from(this.#sites, (each) => (each && decides(each) ? new Map<number, Writes>() : undefined));
    let pending = 0;
    const settle = (next: number): void => {
      const id = stream.siteOf(pending);
      const untaken = known[id]!.get(next) ?? getOrInsert(known[id]!, next, () => this.#facts.untaken(id, next));
      if (untaken.size > 0) writes[steps.push(pending) - 1] = untaken;
    };
    stream.forEachStep((step, id) => {
      if (id < FIRST_SITE || this.#sites[id] === undefined) return;
      if (pending !== 0) settle(id);
      pending = known[id] === undefined ? 0 : step;
    });
    if (pending !== 0) settle(0);
    const all = new Set(known.flatMap((each) => [...(each?.values() ?? [])]));
    const written = new Set([...all].flatMap((each) => [...each.keys()]));
    return { steps, writes, demands: new Demands(this.#sites, this.#facts, stream, written) };
  }

  /** What `step` demands through one of its inputs. */
  demandsOf(stream: Stream, step: StepId, input: number, demand: Demand): void {
    this.predicatesOf(stream).demands.of(step, input, demand);
  }

  /** For a criterion and for each of some steps, the last predicates that it potentially depends on. */
  lastSkipping(seed: Seed, readers: StepId[]): StepId[] {
    const { steps, writes, demands } = this.predicatesOf(seed.stream);
    const found = new Set<StepId>();
    const before =
      (reader: StepId): Demand =>
      (locations, since) => {
        const last = countUpTo(steps, reader - 1) - 1;
        for (let i = last; steps[i] > since && i > last - MOST_PASSED; i--)
          if (locations.some((location) => writes[i].has(location))) return void found.add(steps[i]);
      };
    demands.ofCriterion(seed, before(readers[0]));
    for (const step of readers) seed.stream.inputsOf(step).forEach((_, input) => demands.of(step, input, before(step)));
    return [...found];
  }
}

const build = (recording: Recording): Potential => new Potential(recording);
export const potentialOf = (recording: Recording): Potential => recording.index(build);
