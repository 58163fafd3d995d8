// The steps of a test or a run, as a tree of calls and rounds of loops. Two executions are aligned by it: steps match
// if they are the same execution of one site under steps that match.
import { getOrInsert } from '../../support/maps.ts';
import type { StepId } from '../../trace/format.ts';
import { framesOf } from '../../trace/frames.ts';
import type { Calls } from '../../trace/frames/calls.ts';
import type { Recording } from '../../trace/recording.ts';
import { isLoopTest } from '../../trace/sites.ts';
import type { Located, Stream, Trace } from '../../trace/trace.ts';
import { outcomeOf } from '../explain/describe.ts';
import { StepMap } from './step-map.ts';

/** Many calls may be aligned with one, so a grouping of more sibling steps than this is kept. */
const FEW_SIBLINGS = 64;

export class Execution {
  readonly stream: Stream;
  /** The program's own steps, in order. */
  readonly steps: StepId[] = [];
  /** For each of those, the call or the round that it is in, or 0. */
  readonly parents: StepMap;
  readonly #trace: Trace;
  readonly #calls: Calls;
  readonly #keyOfSite: (site: number) => number;
  /** For the test of a loop: what the whole loop is in. */
  readonly #outsides: StepMap;
  readonly #firstChild: StepMap;
  readonly #nextSibling: StepMap;
  readonly #groupings = new Map<StepId, Map<number, StepId[]>>();

  /** `keyOfSite` gives the id that a site has in the run that this one is compared with, if that is of other code. */
  constructor(
    recording: Recording,
    stream: Stream,
    spans: [from: StepId, to: StepId][],
    keyOfSite = (site: number): number => site,
  ) {
    this.#keyOfSite = keyOfSite;
    const trace = (this.#trace = recording.trace);
    this.#calls = framesOf(recording).callsIn(stream);
    this.stream = stream;
    this.parents = new StepMap(stream);
    this.#outsides = new StepMap(stream);
    this.#firstChild = new StepMap(stream);
    this.#nextSibling = new StepMap(stream);
    for (const [from, to] of spans) stream.forEachStep((step, id) => trace.sites[id] && this.#add(step), from, to);
    for (let i = this.steps.length - 1; i >= 0; i--) {
      const step = this.steps[i];
      const parent = this.parents.get(step)!;
      this.#nextSibling.set(step, this.#firstChild.get(parent) ?? 0);
      this.#firstChild.set(parent, step);
    }
  }

  at(step: StepId): Located {
    return this.#trace.sites[this.stream.siteOf(step)]!;
  }

  /** Equal for steps of one site, in any two executions that are compared. */
  keyOf(step: StepId): number {
    return this.#keyOfSite(this.stream.siteOf(step));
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
    const parent = this.#parentOf(step);
    this.parents.set(step, parent);
    if (isLoopTest(this.at(step).site))
      this.#outsides.set(step, parent !== 0 && this.at(parent) === this.at(step) ? this.outsideOf(parent) : parent);
    this.steps.push(step);
  }

  /** Like its parent, but the earlier rounds of a loop are passed over. */
  outsideOf(step: StepId): StepId {
    return this.#outsides.get(step) ?? this.parents.get(step) ?? 0;
  }

  /** A step and its later siblings, by their sites. */
  #bySite(first: StepId): Map<number, StepId[]> {
    if (this.#groupings.has(first)) return this.#groupings.get(first)!;
    const grouping = new Map<number, StepId[]>();
    let count = 0;
    for (let step = first; step !== 0; step = this.#nextSibling.get(step)!, count++)
      getOrInsert(grouping, this.keyOf(step), () => []).push(step);
    if (count > FEW_SIBLINGS) this.#groupings.set(first, grouping);
    return grouping;
  }

  /** Pairs a step and its later siblings with those of `other`. */
  #alignSiblings(first: StepId, other: Execution, theirFirst: StepId, partners: StepMap): void {
    const pair = (step: StepId, partner: StepId | undefined): void => {
      if (partner !== undefined && partners.get(step) === undefined) partners.set(step, partner);
    };
    let [ours, theirs] = [first, theirFirst];
    // Most often both run the same sites in the same order.
    while (ours !== 0 && theirs !== 0 && this.keyOf(ours) === other.keyOf(theirs)) {
      pair(ours, theirs);
      ours = this.#nextSibling.get(ours)!;
      theirs = other.#nextSibling.get(theirs)!;
    }
    if (ours === 0 || theirs === 0) return;
    const candidates = other.#bySite(theirs);
    for (const [site, steps] of this.#bySite(ours))
      for (const [i, step] of steps.entries()) pair(step, candidates.get(site)?.[i]);
  }

  /** For each of its steps, the one of `other` that matches, given some pairs that do. */
  alignWith(other: Execution, anchors: Map<StepId, StepId>): StepMap {
    const partners = new StepMap(this.stream);
    for (const [step, partner] of anchors) partners.set(step, partner);
    for (const step of this.steps) {
      const parent = this.parents.get(step)!;
      const above = this.#firstChild.get(parent) === step ? partners.get(parent) : undefined;
      if (above !== undefined) this.#alignSiblings(step, other, other.#firstChild.get(above) ?? 0, partners);
    }
    return partners;
  }
}
