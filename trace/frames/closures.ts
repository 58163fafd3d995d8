// Which of the many runs of an outer scope a frame sees. A trace does not record that, so it is told from the step
// that made the frame's function, or else from the writes that the frame's reads of outer variables lead back to.
//
// A run of a scope is named by a *point*: any step of the scope's own frame at which it was the current one.
import { countUpTo } from '../../support/sorted.ts';
import { copiesBehind } from '../copies.ts';
import { Synthetic, type Origin, type StepId } from '../format.ts';
import type { StepsBySite } from '../steps-by-site.ts';
import type { Trace } from '../trace.ts';
import type { Calls, FrameId } from './calls.ts';
import type { Scope, ScopeFacts } from './scopes.ts';

/** From a method to its object, from that to its class, and so on. */
const MOST_HOPS = 6;

export class Closures {
  readonly #sites: Trace['sites'];
  readonly #facts: ScopeFacts;
  readonly #calls: Calls;
  readonly #steps: StepsBySite;
  /** For each frame, a point for the outer scopes whose depth is less than its `#known`. */
  readonly #point: Int32Array;
  readonly #known: Int32Array;
  /** For each body, the first steps of its first two frames. */
  readonly #starts: StepId[][];

  constructor({ sites }: Trace, facts: ScopeFacts, calls: Calls, steps: StepsBySite) {
    this.#sites = sites;
    this.#facts = facts;
    this.#calls = calls;
    this.#steps = steps;
    this.#point = new Int32Array(calls.count + 1);
    this.#known = new Int32Array(calls.count + 1);
    this.#starts = facts.scopes.map(() => []);
    calls.stream.forEachStep((step, id) => {
      const known = facts.sites[id];
      if (known === undefined) return;
      const frame = calls.frameOf(step);
      if (calls.first[frame] === step) this.#start(frame, step);
      if (known.captures) for (const [input, variable] of known.captures) this.#read(frame, step, input, variable);
    });
  }

  /** A point for the run of a scope that the code at a step sees; 0 if that is not known. */
  pointIn(scope: Scope, from: StepId): StepId {
    const calls = this.#calls;
    for (let step = from; ;) {
      const frame = calls.frameOf(step);
      if (calls.body[frame] === scope.body) return step;
      if (scope.depth >= this.#known[frame]) return this.#onlyRun(scope, calls.first[frame]);
      step = this.#point[frame];
    }
  }

  /** The steps between which a scope stays the one that it is at a point. */
  roundAt({ rounds }: Scope, point: StepId): [from: StepId, to: StepId] {
    const calls = this.#calls;
    const frame = calls.frameOf(point);
    let [from, to] = [calls.first[frame], Infinity];
    for (const site of rounds) {
      const steps = this.#steps.of(site);
      const next = countUpTo(steps, point);
      for (let i = next - 1; steps[i] > from; i--) if (calls.frameOf(steps[i]) === frame) from = steps[i];
      const end = Math.min(to, calls.lastOf(frame) + 1);
      for (let i = next; steps[i] < end && steps[i] < to; i++) if (calls.frameOf(steps[i]) === frame) to = steps[i];
    }
    return [from, to];
  }

  /** If a scope has run only once before a step, there is no doubt. */
  #onlyRun({ body, rounds, depth }: Scope, before: StepId): StepId {
    const [first = 0, second = Infinity] = this.#starts[body];
    const isComplete = depth === 0 || !(this.#calls.gaps[0] < before);
    return rounds.length === 0 && first < before && before < second && isComplete ? first : 0;
  }

  #learn(frame: FrameId, point: StepId, depth: number): void {
    if (point === 0 || depth < this.#known[frame]) return;
    this.#point[frame] = point;
    this.#known[frame] = depth + 1;
  }

  #start(frame: FrameId, step: StepId): void {
    const { scopes } = this.#facts;
    const body = this.#calls.body[frame];
    if (this.#starts[body].length < 2) this.#starts[body].push(step);
    const { parent } = scopes[body];
    if (parent === undefined) return;
    const outer = scopes[parent];
    const only = this.#onlyRun(outer, step);
    const maker = only === 0 ? this.#makerBehind(Math.abs(this.#calls.entry[frame]), body) : 0;
    this.#learn(frame, only || (maker && this.pointIn(outer, maker)), outer.depth);
  }

  #read(frame: FrameId, step: StepId, input: number, variable: number): void {
    const { scopes, variables, sites } = this.#facts;
    const { stream } = this.#calls;
    const scope = scopes[variables[variable].scope];
    if (scope.depth < this.#known[frame]) return;
    const write = stream.ownStep(stream.inputsOf(step)[input] ?? 0);
    const writer = write === 0 ? undefined : sites[stream.siteOf(write)];
    if (writer?.writes !== variable) return;
    const point = this.pointIn(scope, write);
    if (!scope.isCopied || point === 0) return this.#learn(frame, point, scope.depth);
    // A write in the head of a loop is copied into later rounds, until the head's third part writes the variable again.
    const isAdvanced = variables[variable].writers.some((id) => sites[id]?.advances);
    if (!isAdvanced) return this.#learn(frame, point, scope.depth - 1);
    const isAhead = writer.advances || variables[variable].writers[0] === stream.siteOf(write);
    const round = isAhead ? this.roundAt(scope, point)[1] : point;
    if (round < Infinity) this.#learn(frame, round, scope.depth);
  }

  /** The step that took in the function which an entry has started; 0 if there is none, or more than one. */
  #makerBehind(entry: StepId, body: number): StepId {
    const { stream } = this.#calls;
    if (entry === 0) return 0;
    const [first = 0, second = 0] = stream.inputsOf(entry);
    switch (stream.siteOf(entry)) {
      case Synthetic.Builtin:
        return this.#makerOf(first, body) || this.#makerOf(stream.controlOf(entry), body);
      case Synthetic.Approximate: {
        const makers = new Set(this.#partsOf(first).map((argument) => this.#makerOf(argument, body)));
        makers.delete(0);
        return makers.size === 1 ? [...makers][0] : 0;
      }
      case Synthetic.Join: {
        // A callback of a built-in; or untraced code that is running, joined to the calls that gave it the function.
        const site = first === 0 ? 0 : stream.siteOf(Math.abs(first));
        if (site === Synthetic.Builtin) return this.#makerBehind(first, body);
        return this.#sites[site] === undefined ? 0 : this.#makerBehind(second, body);
      }
      default:
        return this.#makerOf(entry, body);
    }
  }

  #partsOf(origin: Origin): Origin[] {
    const { stream } = this.#calls;
    return origin > 0 && stream.siteOf(origin) === Synthetic.Join ? stream.inputsOf(origin) : [origin];
  }

  /** No step makes a method, so there the search goes on from its object, and from the class of that. */
  #makerOf(origin: Origin, body: number, hops = 0): StepId {
    const { stream } = this.#calls;
    const copies = copiesBehind(stream, this.#sites, origin);
    const end = copies.at(-1);
    if (end === undefined || hops > MOST_HOPS) return 0;
    const site = this.#sites[stream.siteOf(end)]?.site;
    const leadsOn = site?.kind === 'call' || site?.address !== undefined;
    const makes = (step: StepId): boolean => this.#facts.sites[stream.siteOf(step)]?.makes?.includes(body) ?? false;
    const isUse = (step: StepId): boolean => step !== end && this.#sites[stream.siteOf(step)]?.site.kind === 'read';
    return (
      (leadsOn && this.#makerOf(stream.inputsOf(end)[0] ?? 0, body, hops + 1)) ||
      (copies.findLast((step) => makes(step) && !isUse(step)) ?? 0)
    );
  }
}
