// The backward closure over potential dependences too, with each step's distance from the criteria.
import type { Writes } from '../../trace/facts.ts';
import { ARITY_BITS, ARITY_MASK, COUNTED, FIRST_SITE, FIRST_STEP, type StepId } from '../../trace/format.ts';
import type { Leg } from '../../trace/links.ts';
import type { Stream, Trace } from '../../trace/trace.ts';
import type { Demand, Demands } from '../potential/demands.ts';
import { OpenReads } from '../potential/open-reads.ts';
import type { Potential } from '../potential/potential.ts';
import { Closure, Need, STRETCH, type RemoteVisit, type Seed, type Visit } from './backward.ts';
import type { Linked } from './linked.ts';

export class RelevantClosure extends Closure {
  readonly #potential: Potential;
  /** The seeds that the sweep has yet to reach, each with its last root. The next is last. */
  readonly #waiting: { seed: Seed; at: StepId }[];
  /** By step. */
  readonly #distances: Uint32Array;
  /** For a synthetic step, one of the program's that uses it. It goes by half the id, as a step takes two words or more. */
  readonly #users: Int32Array;
  readonly #spokenFor = new Set<StepId>();
  readonly #open = new OpenReads();
  /** The index of the last predicate that the sweep has not passed; missing until it has anything to do. */
  #next: number | undefined;
  // What the callbacks below work for. They are made once, as a closure for each step would cost more than its work.
  #now: StepId = 0;
  #user: StepId = 0;
  #userDistance = 0;
  #sourceDistance = 0;

  readonly #reach: Visit = (step, need) => this.#mark(step, need);

  readonly #reachRemote: RemoteVisit = (closure, step, need) => {
    const other = closure as RelevantClosure;
    other.#user = other.stream.ownStep(step);
    other.#sourceDistance = this.#sourceDistance;
    other.#mark(step, need);
  };

  readonly #demand: Demand = (locations, since) =>
    this.#open.add(locations, this.#user, since, this.#userDistance, this.#now);

  constructor(trace: Trace, stream: Stream, potential: Potential, seeds: Seed[], linked?: Linked<Closure>) {
    super(trace, stream, 'relevant', [], linked);
    this.#potential = potential;
    this.#waiting = seeds
      .flatMap((seed) => (seed.roots.length > 0 ? { seed, at: Math.max(...seed.roots.map(Math.abs)) } : []))
      .sort((a, b) => a.at - b.at);
    this.#distances = new Uint32Array(stream.words.length);
    this.#users = new Int32Array((stream.words.length >> 1) + 1);
  }

  /** By step, in dependences between the program's own steps, from 1 at a criterion. */
  get distances(): Uint32Array {
    while (this.advance());
    return this.#distances;
  }

  override *sweep({ from, to }: Leg): Generator<void> {
    const floor = Math.max(from, FIRST_STEP);
    // Until the sweep is under way, no read is open, and so no predicate matters.
    const first = Math.max(this.#waiting.at(-1)?.at ?? 0, this.marks.before(to, floor));
    const predicate = this.#next === undefined ? 0 : this.#potential.predicatesOf(this.stream).steps[this.#next];
    const last = Math.min(Math.max(first, predicate ?? 0), to - 1);
    if (last < floor) return;
    this.#next ??= this.#potential.predicatesOf(this.stream).steps.length - 1;
    for (let step = last; step >= floor; yield) step = this.#sweepStretch(step, floor);
  }

  /** Gives the next step to visit. */
  #sweepStretch(from: StepId, floor: StepId): StepId {
    const { steps: predicates, writes, demands } = this.#potential.predicatesOf(this.stream);
    let [step, next, seedAt] = [from, this.#next!, this.#waiting.at(-1)?.at ?? 0];
    for (let left = STRETCH; step >= floor && left > 0; left--) {
      this.#now = step;
      for (; seedAt >= step; seedAt = this.#waiting.at(-1)?.at ?? 0) this.#start(this.#waiting.pop()!.seed, demands);
      while (next >= 0 && predicates[next] > step) next--;
      if (next >= 0 && predicates[next] === step) this.#visitPredicate(step, writes[next--]);
      if (this.#distances[step] !== 0) this.#visit(step, demands);
      // The next mark may be far away, and must not be looked for anew from each predicate on the way.
      const due = Math.max(next < 0 ? 0 : predicates[next], seedAt);
      step = Math.max(this.marks.before(step, Math.max(floor, due)), due);
    }
    this.#next = next;
    return step;
  }

  #start(seed: Seed, demands: Demands): void {
    this.#user = seed.steps[0] ?? this.#now;
    this.#userDistance = this.#sourceDistance = 1;
    for (const root of seed.roots.filter((each) => this.stream.holds(Math.abs(each))))
      this.#mark(Math.abs(root), root < 0 ? Need.Presence : Need.Value);
    demands.ofCriterion(seed, this.#demand);
  }

  #visitPredicate(step: StepId, writes: Writes): void {
    const read = this.#open.nearest(step, writes);
    if (read === undefined) return;
    this.#sourceDistance = read.distance + 1;
    this.#mark(step, Need.Value);
    this.addPotential(step, read.reader, writes.get(read.location)!);
  }

  #visit(step: StepId, demands: Demands): void {
    const { words } = this.stream;
    const [header, needs] = [words.at(step), this.marks.at(step)];
    const [isOwn, arity] = [header >> ARITY_BITS >= FIRST_SITE, header & ARITY_MASK];
    this.#user = isOwn ? step : this.#users[step >> 1];
    this.#userDistance = this.#distances[step];
    this.#sourceDistance = this.#userDistance + Number(isOwn);
    // Nearly all steps are the program's own and needed whole. Going through their words directly is much quicker.
    const isPlain = isOwn && (needs & Need.Value) !== 0 && arity !== COUNTED;
    if (!isPlain) this.forEachActual(step, needs, this.#reach);
    else
      for (let at = step + 1; at < step + 2 + arity; at++) {
        const origin = words.at(at);
        if (origin >= FIRST_STEP) this.#mark(origin, Need.Value);
        else if (-origin >= FIRST_STEP) this.#mark(-origin, Need.Presence);
      }
    if (!isOwn && this.sources !== undefined) this.reachSources(step, needs, this.#reachRemote);
    if (isOwn ? !demands.mayDemand(header >> ARITY_BITS) : this.#spokenFor.size > 0 && this.#spokenFor.delete(step))
      return;
    for (let i = (isPlain ? arity : this.inputsNeeded(step, needs)) - 1; i >= 0; i--)
      demands.of(step, i, this.#demand, this.#spokenFor);
  }

  #mark(step: StepId, need: number): void {
    const known = this.#distances[step];
    this.marks.add(step, need);
    if (known === 0 || this.#sourceDistance < known) this.#distances[step] = this.#sourceDistance;
    if (known === 0 && this.stream.siteOf(step) < FIRST_SITE) this.#users[step >> 1] = this.#user;
  }
}
