// The steps of a test or a run, as a tree of calls and rounds of loops. Two executions are aligned by it: steps match
// if they are the same execution of one site under steps that match.
import { getOrInsert } from '../../support/maps.ts';
import { refuse } from '../../support/problem.ts';
import type { StepId } from '../../trace/format.ts';
import { framesOf } from '../../trace/frames.ts';
import type { Calls } from '../../trace/frames/calls.ts';
import type { Recording } from '../../trace/recording.ts';
import { isLoopTest } from '../../trace/sites.ts';
import type { Located, Stream, Trace } from '../../trace/trace.ts';
import { outcomeOf } from '../explain/describe.ts';

const MOST_STEPS = 3_000_000;

export class Execution {
  readonly stream: Stream;
  /** For each step of the program's own, in order: the call or the round that it is in, or 0. */
  readonly parents = new Map<StepId, StepId>();
  readonly #trace: Trace;
  readonly #calls: Calls;
  /** For the test of a loop: what the whole loop is in. */
  readonly #outsides = new Map<StepId, StepId>();
  readonly #children = new Map<string, StepId[]>();

  constructor(recording: Recording, stream: Stream, spans: [from: StepId, to: StepId][]) {
    const trace = (this.#trace = recording.trace);
    this.#calls = framesOf(recording).callsIn(stream);
    this.stream = stream;
    for (const [from, to] of spans) stream.forEachStep((step, id) => trace.sites[id] && this.#add(step), from, to);
  }

  at(step: StepId): Located {
    return this.#trace.sites[this.stream.siteOf(step)]!;
  }

  #parentOf(step: StepId): StepId {
    const calls = this.#calls;
    const frame = calls.frameOf(step);
    let control = this.stream.ownStep(this.stream.controlOf(step));
    // A `catch` is in the call and the round that its `try` is in, wherever the error has come from.
    if (this.at(step).site.kind === 'catch') {
      while (control !== 0 && calls.frameOf(control) !== frame) control = this.parents.get(control) ?? 0;
      if (control === 0) return calls.callOf(frame);
    }
    if (control === 0 || calls.frameOf(control) !== frame) return control;
    const governor = this.at(control);
    if (!isLoopTest(governor.site)) return this.parents.get(control) ?? 0;
    return outcomeOf(governor, this.stream, control) === false ? this.outsideOf(control) : control;
  }

  #add(step: StepId): void {
    if (this.parents.size >= MOST_STEPS) {
      const message = `There are over ${MOST_STEPS.toLocaleString('en')} steps to compare`;
      refuse('too-large', message, 'Pick a smaller test or input.');
    }
    const parent = this.#parentOf(step);
    this.parents.set(step, parent);
    if (isLoopTest(this.at(step).site))
      this.#outsides.set(step, parent !== 0 && this.at(parent) === this.at(step) ? this.outsideOf(parent) : parent);
    getOrInsert(this.#children, `${parent} ${this.stream.siteOf(step)}`, () => []).push(step);
  }

  /** Like its parent, but the earlier rounds of a loop are passed over. */
  outsideOf(step: StepId): StepId {
    return this.#outsides.get(step) ?? this.parents.get(step) ?? 0;
  }

  /** For each of its steps, the one of `other` that matches, given some pairs that do. */
  alignWith(other: Execution, anchors: Map<StepId, StepId>): Map<StepId, StepId> {
    const partners = new Map(anchors);
    const seen = new Map<string, number>();
    for (const [step, parent] of this.parents) {
      const above = partners.get(parent);
      if (above === undefined) continue;
      const site = this.stream.siteOf(step);
      const earlier = seen.get(`${parent} ${site}`) ?? 0;
      seen.set(`${parent} ${site}`, earlier + 1);
      const partner = other.#children.get(`${above} ${site}`)?.[earlier];
      if (partner !== undefined && !partners.has(step)) partners.set(step, partner);
    }
    return partners;
  }
}
