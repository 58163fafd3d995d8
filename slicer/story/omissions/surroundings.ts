// The steps among which an omission can matter: those that the wrong value came through, and the nearest decisions.
import { FIRST_STEP, Synthetic, type StepId } from '../../../trace/format.ts';
import type { Recording } from '../../../trace/recording.ts';
import type { Located } from '../../../trace/trace.ts';
import type { Value } from '../../../trace/value-reader.ts';
import type { Finding } from '../../criteria/criterion.ts';
import { potentialOf } from '../../potential/potential.ts';
import type { StoryEntry } from '../../result.ts';
import { isUndefined, Steps } from './steps.ts';

export interface Omission extends Pick<StoryEntry, 'kind' | 'detail'> {
  /** The site to tell it at. */
  located: Located;
  /** The step to go on from, which also places it in the story. */
  step: StepId;
}

/** The decisions behind so many of the nearest steps of the flow are looked at. */
const MOST_DECIDED = 40;
/** How many dependences are followed back from a decision, and how many steps that may add in all. */
const DEEPEST = 8;
const MOST_ADDED = 2000;
/** No search goes through more words of a stream than this. */
export const LONGEST_SEARCH = 1 << 24;

/** What an operator makes of `undefined`. */
const isSpoilt = (value: Value | undefined): boolean =>
  value?.type === 'string'
    ? /undefined|NaN/.test(value.text)
    : value?.type === 'primitive' && Number.isNaN(value.value);

const isNullish = (value: Value | undefined): boolean => value?.type === 'primitive' && (value.value ?? null) === null;

export class Surroundings extends Steps {
  readonly finding: Finding;
  /** The flow comes first. */
  readonly steps: Set<StepId>;
  /** Those of them that are not there only for a decision. */
  readonly flow: Set<StepId>;
  /** Those of them through which an `undefined` reaches the criterion, or spoils a number or a text. */
  readonly exposed = new Set<StepId>();

  constructor(recording: Recording, finding: Finding, flow: StepId[]) {
    super(recording, finding.stream);
    this.finding = finding;
    this.steps = new Set(flow);
    // The flow leaves out what gave no value: a function that just ended, or an iterator that was done.
    this.#addBehind(flow, (step) => this.at(step) === undefined);
    const blamed = this.#nullishOperands();
    for (const step of blamed) this.steps.add(step);
    this.#addBehind(blamed, () => true);
    this.#expose(new Set([...finding.roots.map(Math.abs), ...blamed]));
    this.flow = new Set(this.steps);
    const nearest = flow.slice(0, MOST_DECIDED);
    const controls = nearest.map((step) => this.stream.ownStep(this.stream.controlOf(step)));
    const decisions = [...controls, ...this.#skipping(nearest)].filter(
      (step) => this.at(step)?.site.kind === 'predicate',
    );
    for (const step of decisions) this.steps.add(step);
    this.#addBehind(decisions, () => true);
  }

  /** What a step's value was made from. That of a built-in is made by its call. */
  #sourcesOf(step: StepId): StepId[] {
    const site = this.at(step)?.site;
    if (site?.kind === 'call') return [];
    const inputs = this.stream.inputsOf(step).slice(site?.address);
    const isBuiltIn = site === undefined && inputs.length > 0;
    return [...inputs, isBuiltIn ? this.stream.controlOf(step) : 0].map(Math.abs).filter((each) => each >= FIRST_STEP);
  }

  #addBehind(from: StepId[], isWanted: (step: StepId) => boolean): void {
    const most = this.steps.size + MOST_ADDED;
    for (let [depth, layer] = [0, from]; depth < DEEPEST; depth++) {
      const sources = new Set(layer.flatMap((step) => this.#sourcesOf(step)));
      layer = [...sources].filter((step) => !this.steps.has(step) && isWanted(step)).slice(0, most - this.steps.size);
      for (const step of layer) this.steps.add(step);
    }
  }

  /** An error about a missing object or callee is about that value, which the flow takes for mere context. */
  #nullishOperands(): StepId[] {
    const { kind, roots } = this.finding;
    const failed = kind === 'error' ? roots.map(Math.abs).filter((step) => this.at(step) !== undefined) : [];
    const operands = failed.flatMap((step) => this.stream.inputsOf(step)).map((origin) => this.unbundled(origin));
    return operands.filter((step) => isNullish(this.valueOf(step)));
  }

  #expose(roots: Set<StepId>): void {
    const { exposed } = this;
    for (const step of [...this.steps].sort((a, b) => b - a)) {
      const value = this.valueOf(step);
      // What untraced code has made is only guessed to depend on all that it was given.
      const isGuess = this.stream.siteOf(step) === Synthetic.Approximate;
      const canHold = isUndefined(value) || (!isGuess && (value === undefined || value.type === 'object'));
      if (isSpoilt(value) || (roots.has(step) && canHold)) exposed.add(step);
      else if (!canHold) exposed.delete(step);
      if (exposed.has(step)) for (const source of this.#sourcesOf(step)) exposed.add(source);
    }
  }

  /** The predicates that last kept a write from coming before these steps, or before the criterion. */
  #skipping(readers: StepId[]): StepId[] {
    if (this.stream.words.length > LONGEST_SEARCH) return [];
    return potentialOf(this.recording).lastSkipping(this.finding, readers);
  }
}
