// The backward closure over potential dependences too, with each step's distance from the criteria.
import type { MemoryLocation } from '../../trace/facts.ts';
import { FIRST_SITE, FIRST_STEP, type StepId } from '../../trace/format.ts';
import type { Stream, Trace } from '../../trace/trace.ts';
import type { Demand, Potential } from '../potential/potential.ts';
import { Closure, Need, STRETCH, type Seed } from './backward.ts';

/** A read that the sweep has passed, and whose write it has yet to reach. */
interface OpenRead {
  reader: StepId;
  since: StepId;
  distance: number;
}

export class RelevantClosure extends Closure {
  readonly #potential: Potential;
  readonly #seeds: Seed[];
  readonly #distances: Uint32Array;
  /** No read in a list is both further from the criteria and shorter than another. */
  readonly #open = new Map<MemoryLocation, OpenRead[]>();

  constructor(trace: Trace, stream: Stream, potential: Potential, seeds: Seed[]) {
    super(trace, stream, 'relevant', []);
    this.#potential = potential;
    this.#seeds = seeds;
    this.#distances = new Uint32Array(stream.words.length);
  }

  /** By step, in dependences between the program's own steps, from 1 at a criterion. */
  get distances(): Uint32Array {
    while (this.advance());
    return this.#distances;
  }

  protected override *sweep(): Generator<void> {
    const { stream, marks } = this;
    const [potential, seeds, distances] = [this.#potential, this.#seeds, this.#distances];
    /** For a synthetic step, one of the program's that uses it. */
    const users = new Map<StepId, StepId>();
    const spokenFor = new Set<StepId>();
    const reach = (step: StepId, need: number, distance: number, user: StepId): void => {
      if (!stream.holds(step)) return;
      marks.add(step, need);
      if (distances[step] === 0 || distance < distances[step]) distances[step] = distance;
      if (stream.siteOf(step) < FIRST_SITE && !users.has(step)) users.set(step, user);
    };
    const waiting = seeds.flatMap((seed) =>
      seed.roots.length > 0 ? { seed, at: Math.max(...seed.roots.map(Math.abs)) } : [],
    );
    waiting.sort((a, b) => a.at - b.at);
    const { steps: predicates, writes } = potential.predicatesOf(stream);
    let next = predicates.length - 1;

    const visit = (step: StepId): void => {
      while ((waiting.at(-1)?.at ?? 0) >= step) {
        const { seed } = waiting.pop()!;
        const [reader = step] = seed.steps;
        for (const root of seed.roots) reach(Math.abs(root), root < 0 ? Need.Presence : Need.Value, 1, reader);
        potential.demandsOfCriterion(seed, this.#demanding(reader, 1, step));
      }
      while (predicates[next] > step) next--;
      const read = predicates[next] === step ? this.#nearestRead(step, writes[next]) : undefined;
      if (read !== undefined) {
        reach(step, Need.Value, read.distance + 1, step);
        this.addPotential(step, read.reader, writes[next].get(read.location)!);
      }
      if (distances[step] === 0) return;
      const isOwn = stream.siteOf(step) >= FIRST_SITE;
      const user = isOwn ? step : users.get(step)!;
      users.delete(step);
      const distance = distances[step];
      this.forEachActual(step, marks.at(step), (from, need) => reach(from, need, distance + Number(isOwn), user));
      const demand = this.#demanding(user, distance, step);
      for (let i = this.inputsNeeded(step, marks.at(step)) - 1; i >= 0; i--)
        potential.demandsOf(stream, step, i, demand, spokenFor);
      spokenFor.delete(step);
    };
    let step = Math.min(waiting.at(-1)?.at ?? 0, distances.length - 1);
    for (let count = 1; step >= FIRST_STEP; count++) {
      visit(step);
      if (predicates[next] === step) next--;
      step = Math.max(marks.before(step), predicates[next] ?? 0, waiting.at(-1)?.at ?? 0);
      if (count % STRETCH === 0) yield;
    }
  }

  #demanding(reader: StepId, distance: number, now: StepId): Demand {
    return (locations, since) => {
      for (const location of locations) {
        const known = this.#open.get(location) ?? [];
        if (known.some((each) => each.since <= since && each.distance <= distance)) continue;
        const others = known.filter((each) => each.since < now && (each.since < since || each.distance < distance));
        this.#open.set(location, [...others, { reader, since, distance }]);
      }
    };
  }

  #nearestRead(
    predicate: StepId,
    writes: Map<MemoryLocation, string>,
  ): (OpenRead & { location: MemoryLocation }) | undefined {
    let nearest: (OpenRead & { location: MemoryLocation }) | undefined;
    for (const location of (writes.size < this.#open.size ? writes : this.#open).keys()) {
      for (const read of (writes.has(location) && this.#open.get(location)) || [])
        if (read.since < predicate && read.distance < (nearest?.distance ?? Infinity)) nearest = { ...read, location };
    }
    return nearest;
  }
}
