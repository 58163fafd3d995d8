// How far each site of a slice is from the wrong value. Following the value itself costs least, so the nearest sites
// are those of its thin slice (Sridharan, Fink and Bodík 2007): what produced it, without what only found its object.
// Dependences point backwards, so one sweep gives every step its shortest distance.
import { copiesBehind } from '../../trace/copies.ts';
import { ARITY_BITS, FIRST_SITE, FIRST_STEP, Synthetic, type StepId } from '../../trace/format.ts';
import type { Leg } from '../../trace/links.ts';
import { keepingAt } from '../../trace/missing.ts';
import { isLoopTest } from '../../trace/sites.ts';
import type { Located, Moment, Stream, Trace } from '../../trace/trace.ts';
import type { Value, ValueLog } from '../../trace/value-reader.ts';
import { PAGE_MASK } from '../../trace/words.ts';
import { CONTROL, Need, POTENTIAL, type Closure, type RemoteVisit, type Visit } from '../closure/backward.ts';
import type { Finding } from '../criteria/criterion.ts';
import { recordsValue } from '../criteria/sites.ts';
import { outcomeOf } from '../explain/describe.ts';
import { passesElement } from './jsx.ts';

/** What it costs to go from a step to one that it depends on. */
export const COSTS = {
  /** An argument, a parameter, a `return` or an assignment that only passes a value on. */
  copy: 0,
  /** An operand of an operator or a built-in. */
  operand: 1,
  /** The key of a property, which picks a value and is no part of it. */
  key: 1,
  /** What untraced code was given. It may have used any of that, or none. */
  guess: 2,
  /** A condition that made a step run, or that kept a write from happening. */
  decision: 1,
  /** How an object or a callee was found, who called a function, and why a loop went on. */
  context: 3,
};

/** After so many steps of a slice, only those within `NEAR` of the wrong value are followed. The others are just counted. */
const MOST_FOLLOWED = 1 << 14;
const NEAR = 8;

/** The step that stands for a site, or for one outcome of a predicate: the nearest, and of those the last. */
export interface Reached extends Moment {
  located: Located;
  distance: number;
  /** Whether the wrong value has come through it. */
  isFlow: boolean;
  /** Whether it has only passed a value on. */
  isCopy: boolean;
  /** Whether it has raised the error that the story is about, or is a read that has failed on the way. */
  isThrower: boolean;
  outcome?: boolean;
  /** Set for a decision that is here for its other outcome: what that could have written. */
  couldWrite?: string;
  /** How many of its steps are in the slice. */
  count: number;
}

export interface Distances {
  /** The last to matter comes first. */
  reached: Reached[];
  /** The first few steps of the criterion's stream that the wrong value has come through, synthetic ones too, from the criterion back. */
  flow: StepId[];
}

const MOST_FLOW = 2000;
const FARTHEST = 0x7fff;

/** A watch is no code of the program's, and a callback and a JSX element have sites of their own. */
function tellsAnything(located: Located): boolean {
  const { site } = located;
  return site.kind !== 'watch' && !(site.kind === 'argument' && site.name === 'function') && !passesElement(located);
}

function passesOn(located: Located): boolean {
  const { site } = located;
  if (/^(read|parameter|watch|catch)$/.test(site.kind)) return true;
  const used = site.inputs.slice(site.address).flat();
  // The step of a call is about its callee, and that of a predicate about which way to go.
  if (site.kind === 'call' || site.kind === 'predicate' || used.length === 0) return false;
  // A call's result is worth telling where it is taken, since that is where its arguments are.
  return used.some((span) => recordsValue(located, span) && !located.file.source.text.slice(...span).endsWith(')'));
}

/** In `text.trim()` and `pattern.test(text)` the receiver is an operand. In `cart.total()` it only says where to look. */
const isOperand = (log: ValueLog, receiver: Value | undefined): boolean =>
  receiver?.type === 'object' ? log.typeOf(receiver).label.startsWith('/') : receiver !== undefined;

/** Gives the cost of each dependence of a step. */
function costsIn(
  { sites }: Trace,
  { stream, linked }: Closure,
  copies: (boolean | undefined)[],
): (step: StepId, from: StepId, need: number, input: number) => keyof typeof COSTS {
  return (step, from, need, input) => {
    const id = stream.siteOf(step);
    const site = sites[id]?.site;
    if (input === POTENTIAL) return 'decision';
    if (id === Synthetic.Inside) return input === CONTROL ? 'decision' : 'copy';
    // What a package has looked at is all there is to a value that it has made up, such as `true`.
    if (id === Synthetic.Folded)
      return input !== 1 ? 'copy' : Math.abs(stream.inputsOf(step)[0]) < FIRST_STEP ? 'guess' : 'context';
    if (input === CONTROL) {
      // What was received comes from its sender, and not from the call that has waited for it.
      if (id === Synthetic.Approximate && linked.links.isSettled(stream, step)) return 'context';
      if (site === undefined && id !== Synthetic.Join) return 'copy';
      const parent = sites[stream.siteOf(from)]?.site;
      if (parent === undefined || parent.kind === 'call' || isLoopTest(parent)) return 'context';
      return parent.kind === 'predicate' ? 'decision' : 'operand';
    }
    if (site?.kind === 'call') return isOperand(stream.values, stream.values.valueOf(from)) ? 'copy' : 'context';
    if (need === Need.Presence || (input === 0 && site?.address)) return 'context';
    if (input < (site?.address ?? 0)) return 'key';
    if (id === Synthetic.Approximate) return linked.links.isSettled(stream, step) ? 'copy' : 'guess';
    return id === Synthetic.Join || copies[id] ? 'copy' : 'operand';
  };
}

/** What the sweep keeps for one stream. */
class Nearness {
  readonly closure: Closure;
  readonly costOf: ReturnType<typeof costsIn>;
  /** The decisions that have kept a write from reaching the wrong value's own flow. */
  readonly skipping = new Set<StepId>();
  /** By half a step's id, as a step takes two words or more: how near it is, twice over, and 1 if it is in the flow. */
  readonly #known: Uint16Array;

  constructor(trace: Trace, closure: Closure, copies: (boolean | undefined)[]) {
    this.closure = closure;
    this.costOf = costsIn(trace, closure, copies);
    this.#known = new Uint16Array((closure.stream.words.length >> 1) + 1);
  }

  reach(step: StepId, distance: number, isFlow: boolean): void {
    const known = this.#known[step >> 1];
    this.#known[step >> 1] = Math.max(known & ~1, Math.max(FARTHEST - distance, 1) << 1) | (known & 1) | Number(isFlow);
  }

  distanceOf(step: StepId): number {
    return FARTHEST - (this.#known[step >> 1] >> 1);
  }

  isFlow(step: StepId): boolean {
    return (this.#known[step >> 1] & 1) === 1;
  }
}

/** Whether a step has read from `null` or `undefined`. A framework may have caught the error, and made a status of it. */
function isFailedRead({ sites }: Trace, stream: Stream, step: StepId): boolean {
  const { site } = sites[stream.siteOf(step)]!;
  if (site.kind !== 'read' || !site.address || stream.values.valueOf(step) !== undefined) return false;
  const copies = copiesBehind(stream, sites, stream.inputsOf(step)[0]).slice(0, 2);
  const base = copies.map((each) => stream.values.valueOf(each)).find(Boolean);
  return base?.type === 'primitive' && (base.value ?? null) === null && keepingAt(stream, step).isKept;
}

/** It goes through the closures that are linked with the finding's own too. */
export function distancesOf(trace: Trace, { linked }: Closure, finding: Finding): Distances {
  const copies = trace.sites.map((located) => located && passesOn(located));
  const all = new Map([...linked.members].map(([stream, each]) => [stream, new Nearness(trace, each, copies)]));
  const home = all.get(finding.stream)!;
  const thrower = finding.kind === 'error' && finding.isRaised && !finding.fault ? finding.steps[0] : undefined;
  const starts = [...finding.roots, thrower ?? 0].map(Math.abs).filter((root) => finding.stream.holds(root));
  const possible = new Set(finding.possible);
  for (const root of starts) home.reach(root, possible.has(root) ? COSTS.decision : 0, !possible.has(root));

  const reached = new Map<number, Reached>();
  /** The same, by the same keys, where they are quicker to find. */
  const tallies = new Array<Reached | undefined>(2 * trace.sites.length).fill(undefined);
  const predicates = trace.sites.map((located) => (located?.site.kind === 'predicate' ? located : undefined));
  const telling = new Array<boolean | undefined>(trace.sites.length).fill(undefined);
  let left = MOST_FOLLOWED;
  const flow: StepId[] = [];
  let [here, step, distance, isFlow] = [home, 0, 0, false];
  const isCall = (each: StepId): boolean =>
    /^(call|argument)$/.test(trace.sites[here.closure.stream.siteOf(each)]?.site.kind ?? '');
  const isMarked = (each: StepId): boolean => here === home && finding.steps.includes(each);
  const visit: Visit = (from, need, input) => {
    const kind = here.costOf(step, from, need, input);
    here.reach(from, distance + COSTS[kind], isFlow && (kind === 'copy' || kind === 'operand' || kind === 'guess'));
    // All that a call can reach counts as read by it, which says too little to tell.
    if (input === POTENTIAL && isFlow && (isMarked(step) || !isCall(step))) here.skipping.add(from);
  };
  const visitRemote: RemoteVisit = ({ stream }, from) => all.get(stream)!.reach(from, distance, isFlow);
  /** A saved trace answers for `x` with the step of `return x`. The story is about what came before, as for a watched `x`. */
  const isAsked = (located: Located, each: StepId): boolean =>
    isMarked(each) &&
    each !== thrower &&
    passesOn(located) &&
    located.site.operand !== undefined &&
    located.file.quote(located.site.operand) === finding.expression;
  function tell({ closure, skipping }: Nearness, id: number, isFar: boolean): void {
    const { stream } = closure;
    distance = here.distanceOf(step);
    isFlow = here.isFlow(step);
    if (!isFar) closure.forEachDependence(step, visit);
    if (!isFar && id < FIRST_SITE) closure.forEachRemote(step, visitRemote);
    if (isFlow && here === home && flow.length < MOST_FLOW) flow.push(step);
    const located = trace.sites[id];
    if (located === undefined || located.site.isMadeUp || !(telling[id] ??= tellsAnything(located))) return;
    if (isAsked(located, step)) return;
    const outcome = located.site.kind === 'predicate' ? outcomeOf(located, stream, step) : undefined;
    const key = 2 * located.id + Number(outcome === true);
    const known = reached.get(key);
    const couldWrite = skipping.delete(step) ? closure.couldWrite.get(located.id) : undefined;
    if (known !== undefined) known.count++;
    if (known !== undefined && (isFlow === known.isFlow ? distance >= known.distance : !isFlow)) return;
    const isThrower = (here === home && step === thrower) || isFailedRead(trace, stream, step);
    const isCopy = !isThrower && (passesOn(located) || (located.site.kind === 'call' && !isFlow));
    const entry: Reached = {
      located,
      stream,
      step,
      distance,
      isFlow,
      isCopy,
      isThrower,
      outcome,
      couldWrite,
      count: known?.count ?? 1,
    };
    reached.set(key, entry);
    tallies[key] = entry;
  }

  function sweep(near: Nearness, { from, to }: Leg): void {
    const { needs, stream } = near.closure;
    const floor = Math.max(from, FIRST_STEP);
    for (let each = needs.before(to, floor); each >= floor; each = needs.before(each, floor)) {
      const id = stream.words.borrow(each)[each & PAGE_MASK] >> ARITY_BITS;
      const isFar = --left < 0 && near.distanceOf(each) > NEAR;
      const predicate = isFar && id >= FIRST_SITE ? predicates[id] : undefined;
      const known =
        isFar &&
        id >= FIRST_SITE &&
        tallies[2 * id + Number(predicate !== undefined && outcomeOf(predicate, stream, each) === true)];
      if (known) known.count++;
      else {
        step = each;
        tell(near, id, isFar);
      }
    }
  }

  const end = starts.reduce((most, root) => Math.max(most, root + 2), 0);
  for (const leg of linked.legs.reverse()) {
    here = all.get(leg.stream)!;
    sweep(here, here === home ? { ...leg, to: Math.min(leg.to, end) } : leg);
  }
  return { reached: [...reached.values()], flow };
}
