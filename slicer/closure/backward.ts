// The backward closure of some steps over their dependences. A step's id is its offset, and each dependence points to an
// earlier step. So one sweep from the last root to the start, which marks the causes of each marked step, finds them all.
import { getOrInsert } from '../../support/maps.ts';
import {
  ARITY_BITS,
  ARITY_MASK,
  COUNTED,
  FIRST_SITE,
  FIRST_STEP,
  Synthetic,
  type Origin,
  type StepId,
} from '../../trace/format.ts';
import type { Leg, Sent } from '../../trace/links.ts';
import type { Stream, Trace } from '../../trace/trace.ts';
import { PAGE_MASK, PAGE_WORDS } from '../../trace/words.ts';
import type { Finding } from '../criteria/criterion.ts';
import type { SliceKind } from '../result.ts';
import { Linked } from './linked.ts';
import { Marks } from './marks.ts';
import { Tally } from './tally.ts';

/** What a closure starts from. */
export type Seed = Pick<Finding, 'stream' | 'roots' | 'steps' | 'direction'> & { keys?: string[] };

/** `input` is an index, or one of the two below. */
export type Visit = (step: StepId, need: number, input: number) => void;
export type RemoteVisit = (closure: Closure, step: StepId, need: number) => void;
export const CONTROL = -1;
export const POTENTIAL = -3;

/** How much of a step is needed. A step can be reached in several ways. */
export const Need = {
  Value: 1,
  /** Only that it ran, and what it touched. */
  Presence: 2,
  /** Its value, as the carrier of a JSON text whose paths are followed one by one. */
  JsonText: 4,
} as const;

const mostOf = (needs: number): number =>
  needs & Need.Value ? Need.Value : needs & Need.JsonText ? Need.JsonText : Need.Presence;

/** A sweep pauses after this many steps, so that a long one can be given up. */
export const STRETCH = 1 << 16;

/** It sweeps when it is first looked at, unless `advance` has done so bit by bit. */
export class Closure {
  readonly stream: Stream;
  /** It is one of these, which are swept together. */
  readonly linked: Linked<Closure>;
  /** Its steps that a link has led to. */
  readonly sent = new Set<StepId>();
  /** For each site of a predicate that is here for its other outcome, what that could have written. */
  readonly couldWrite = new Map<number, string>();
  protected readonly trace: Trace;
  protected readonly marks: Marks;
  /** For each step that stands for something received, what was sent. */
  protected readonly sources: Map<StepId, Sent[]> | undefined;
  readonly #kind: SliceKind;
  /** For each step, the predicates that it depends on in that way. */
  readonly #potential = new Map<StepId, StepId[]>();
  /** The texts that Carried steps stand for. */
  readonly #carried = new Set<StepId>();
  #isSwept = false;
  #tally: Tally | undefined;

  constructor(trace: Trace, stream: Stream, kind: SliceKind, roots: Origin[], linked = new Linked<Closure>(trace)) {
    this.trace = trace;
    this.stream = stream;
    this.marks = new Marks(stream.words.length);
    this.sources = linked.links.sourcesIn(stream);
    this.linked = linked;
    linked.members.set(stream, this);
    this.#kind = kind;
    for (const root of roots.filter((each) => stream.holds(Math.abs(each))))
      this.marks.add(Math.abs(root), root < 0 ? Need.Presence : Need.Value);
  }

  *sweep({ from, to }: Leg): Generator<void> {
    const { marks } = this;
    const reach: Visit = (step, need) => marks.add(step, need);
    const floor = Math.max(from, FIRST_STEP);
    const tally = (this.#tally ??= new Tally(this.trace.sites.length));
    for (let step = marks.before(to, floor); step >= floor; yield) step = this.#sweepPage(step, floor, reach, tally);
  }

  /** Gives the next step to visit. V8 optimises this loop better outside the generator. */
  #sweepPage(from: StepId, floor: StepId, reach: Visit, tally: Tally): StepId {
    const { marks } = this;
    const page = this.stream.words.borrow(from);
    const base = from & ~PAGE_MASK;
    const lowest = Math.max(base, floor);
    const first = this.#kind === 'data' ? 2 : 1;
    let step = from;
    for (; step >= lowest; step = marks.before(step, floor)) {
      const header = page[step - base];
      const site = header >> ARITY_BITS;
      const needs = marks.at(step);
      const end = step - base + 2 + (header & ARITY_MASK);
      tally.add(step, site);
      // Nearly all steps are the program's own and needed whole. Marking their words directly halves the time.
      if (needs & Need.Value && site >= FIRST_SITE && (header & ARITY_MASK) !== COUNTED && end <= PAGE_WORDS) {
        for (let at = step - base + first; at < end; at++) {
          const origin = page[at];
          if (origin >= FIRST_STEP) marks.add(origin, Need.Value);
          else if (origin <= -FIRST_STEP) marks.add(-origin, Need.Presence);
        }
      } else {
        this.forEachActual(step, needs, reach);
        if (this.sources !== undefined)
          this.reachSources(step, needs, (other, sent, need) => other.marks.add(sent, need));
      }
    }
    return step;
  }

  /** Sweeps one more stretch. False if there was none. */
  advance(): boolean {
    return this.linked.advance();
  }

  /** The Needs of each step. */
  get needs(): Marks {
    while (!this.#isSwept) this.#isSwept = !this.advance();
    return this.marks;
  }

  /** The sweep of a backward slice keeps this as it goes. Any other kind takes one more pass. */
  get tally(): Tally {
    const { needs, stream } = this;
    if (this.#tally === undefined) {
      const tally = (this.#tally = new Tally(this.trace.sites.length));
      needs.forEach((step) => tally.add(step, stream.siteOf(step)));
    }
    return this.#tally;
  }

  /** Visits what was sent to a step, in this stream or another. */
  protected forEachSource(step: StepId, needs: number, visit: RemoteVisit): void {
    for (const { stream, origin } of this.sources?.get(step) ?? []) {
      const other = this.linked.members.get(stream);
      if (other !== undefined) visit(other, Math.abs(origin), origin < 0 ? Need.Presence : mostOf(needs));
    }
  }

  /** The same during a backward sweep, for the other streams. */
  protected reachSources(step: StepId, needs: number, visit: RemoteVisit): void {
    this.forEachSource(step, needs, (other, sent, need) => {
      if (other === this) return;
      other.sent.add(sent);
      visit(other, sent, need);
    });
  }

  /** Visits what a step of the closure depends on in other streams. */
  forEachRemote(step: StepId, visit: RemoteVisit): void {
    if (this.sources === undefined) return;
    this.forEachSource(step, this.needs.at(step), (other, sent, need) => {
      if (other !== this && other.marks.at(sent) !== 0) visit(other, sent, need);
    });
  }

  protected addPotential(predicate: StepId, reader: StepId, written: string): void {
    getOrInsert(this.#potential, reader, () => []).push(predicate);
    if (!this.couldWrite.has(this.stream.siteOf(predicate)))
      this.couldWrite.set(this.stream.siteOf(predicate), written);
  }

  /** Visits what a step of the closure depends on in its own stream. */
  forEachDependence(step: StepId, visit: Visit): void {
    this.forEachActual(step, this.needs.at(step), visit);
    if (this.#potential.size === 0) return;
    for (const predicate of this.#potential.get(step) ?? []) visit(predicate, Need.Value, POTENTIAL);
  }

  /** How many leading inputs of a step matter. */
  protected inputsNeeded(step: StepId, needs: number): number {
    const all = this.stream.endOf(step) - this.stream.firstInput(step);
    const site = this.trace.sites[this.stream.siteOf(step)]?.site;
    return needs === Need.Presence && site !== undefined ? (site.address ?? 0) : all;
  }

  /** Visits the dependences that the trace holds, as far as `needs` go. */
  protected forEachActual(step: StepId, needs: number, visit: Visit): void {
    const { words } = this.stream;
    const header = words.at(step);
    const site = header >> ARITY_BITS;
    const isCounted = (header & ARITY_MASK) === COUNTED;
    const first = step + (isCounted ? 3 : 2);
    let end = first + (isCounted ? words.at(step + 2) : header & ARITY_MASK);
    let need = mostOf(needs);

    // What a built-in makes belongs to its call, even in a data slice.
    const control = words.at(step + 1);
    if (Math.abs(control) >= FIRST_STEP && (this.#kind !== 'data' || (site < FIRST_SITE && site !== Synthetic.Join))) {
      visit(
        Math.abs(control),
        control < 0 ? Need.Presence : site < FIRST_SITE && need === Need.JsonText ? need : Need.Value,
        CONTROL,
      );
    }
    if (site < FIRST_SITE && this.sources?.has(step)) this.#visitOwnSources(step, needs, visit, end - first);
    if (need === Need.Presence && site !== Synthetic.Join) {
      // Of generated code it is not known which inputs are the address.
      if (site !== Synthetic.Approximate && site > 0) end = first + (this.trace.sites[site]?.site.address ?? 0);
      need = Need.Value;
    } else if (site === Synthetic.Carried) {
      this.#carry(words.at(--end));
      need = Need.JsonText;
    } else if (need === Need.JsonText && this.#carried.has(step)) end = first;
    for (let at = first; at < end; at++) {
      const input = words.at(at);
      // A package's test of a JSON text, as for being empty, is no test of each field that is followed by itself.
      if (site === Synthetic.Folded && at > first) need = Need.JsonText;
      if (input >= FIRST_STEP) visit(input, need, at - first);
      else if (-input >= FIRST_STEP) visit(-input, Need.Presence, at - first);
    }
  }

  /** What the stream has sent to itself counts as one more input. */
  #visitOwnSources(step: StepId, needs: number, visit: Visit, input: number): void {
    this.forEachSource(step, needs, (other, sent, need) => void (other === this && visit(sent, need, input)));
  }

  /** The text may have been made in another stream. Then the step only stands for it. */
  #carry(text: StepId): void {
    this.#carried.add(text);
    if (this.sources !== undefined) this.forEachSource(text, Need.Value, (other, sent) => other.#carried.add(sent));
  }

  /** In the order of the run. */
  forEachStep(visit: (step: StepId) => void): void {
    this.needs.forEach(visit);
  }
}

/** The steps of a slice in streams that are linked, with each cause before its effects. */
export function forEachLinkedStep(linked: Linked<Closure>, visit: (closure: Closure, step: StepId) => void): void {
  for (const { stream, from, to } of linked.legs) {
    const closure = linked.members.get(stream)!;
    closure.needs.forEach((step) => visit(closure, step), from, to);
  }
}
