// The steps that depend on some criteria. Here a step's Needs say which sides of it they affect.
import type { MemoryLocation } from '../../trace/facts.ts';
import { FIRST_SITE, FIRST_STEP, Synthetic, type StepId } from '../../trace/format.ts';
import type { Leg } from '../../trace/links.ts';
import { contentsOf } from '../../trace/preview.ts';
import { contains } from '../../trace/spans.ts';
import type { Stream, Trace } from '../../trace/trace.ts';
import type { Potential } from '../potential/potential.ts';
import type { SliceKind } from '../result.ts';
import { Closure, Need, STRETCH, type Seed, type Visit } from './backward.ts';
import type { Linked } from './linked.ts';
import { Marks } from './marks.ts';

const ALL = Need.Value | Need.Presence | Need.JsonText;
const SHOWS = /^(console\.|assert\b|expect\b|t\.)/;

/** The step that takes in the expression which a watch is on. */
function consumerOf({ sites }: Trace, stream: Stream, watch: StepId): StepId[] {
  const { site, file } = sites[stream.siteOf(watch)]!;
  for (let step = stream.endOf(watch); stream.endOf(step) <= stream.words.length; step = stream.endOf(step)) {
    const other = sites[stream.siteOf(step)];
    if (other?.file === file && other.site.kind !== 'watch' && contains(other.site.span, site.span)) return [step];
  }
  return [];
}

/** In a saved trace, a variable or property that a line only uses stands for the write that it sees. */
function writesBehind(sites: Trace['sites'], stream: Stream, step: StepId): StepId[] {
  const { site } = sites[stream.siteOf(step)] ?? {};
  const used = site?.operand ?? site?.span;
  const isUse = site?.kind !== 'write' && site?.inputs.at(-1)?.some((span) => contains(span, used!));
  if (!isUse && site?.kind !== 'read') return [];
  const from = Math.abs(stream.inputsOf(step).at(-1) ?? 0);
  if (from < FIRST_STEP) return [];
  const isRead = sites[stream.siteOf(from)]?.site.kind === 'read';
  return [from, ...(isRead ? writesBehind(sites, stream, from) : [])];
}

/** Nothing depends on a watch, so the steps that made its value stand for it. */
function sourcesOf(trace: Trace, stream: Stream, root: StepId): StepId[] {
  const { site } = trace.sites[stream.siteOf(root)] ?? {};
  if (site?.kind !== 'watch') return [root, ...writesBehind(trace.sites, stream, root)];
  const spans = site.inputs[0] ?? [];
  const isComputed = site.target === undefined && !spans.some((span) => contains(span, site.span));
  // Of `a.b`, only what has written `b` counts, and not how `a` was found.
  const [value, contents] = stream.inputsOf(root);
  const isPath = spans.length > 1 && stream.siteOf(Math.abs(value)) === Synthetic.Join;
  const own = isComputed
    ? consumerOf(trace, stream, root)
    : [isPath ? stream.inputsOf(Math.abs(value)).at(-1)! : value];
  const sources = new Set([...own, contents].map(Math.abs));
  for (const step of sources) {
    const id = step < FIRST_STEP ? 0 : stream.siteOf(step);
    if (id === Synthetic.Join) for (const input of stream.inputsOf(step)) sources.add(Math.abs(input));
    else if (trace.sites[id]?.site.kind === 'read') sources.add(Math.abs(stream.inputsOf(step).at(-1)!));
  }
  return [...sources].filter((step) => step >= FIRST_STEP);
}

/** The sites of the arguments that are printed or asserted. No step reads their contents, but the user sees those. */
function shownIn(trace: Trace): Set<number> {
  const ids = trace.files.flatMap((file) => {
    const sites = trace.sitesOf(file);
    const calls = sites.filter(({ site }) => site.kind === 'call' && SHOWS.test(file.quote(site.target ?? site.span)));
    const statements = new Set(calls.map(({ site }) => site.statement[0]));
    return sites
      .filter(({ site }) => site.kind === 'argument' && statements.has(site.statement[0]))
      .map(({ id }) => id);
  });
  return new Set(ids);
}

export class ForwardClosure extends Closure {
  readonly #affected: Marks;
  /** For each source that came before its criterion, the step that is shown in its place. */
  readonly #standIns = new Map<StepId, StepId>();

  readonly #potential: Potential | undefined;
  /** The seeds that the sweep has yet to reach. The next is last. */
  readonly #starts: Seed[];
  /** Nothing before this step can be affected. */
  readonly #first: StepId;
  #visit: ((step: StepId) => void) | undefined;

  constructor(
    trace: Trace,
    stream: Stream,
    kind: SliceKind,
    potential: Potential | undefined,
    seeds: Seed[],
    linked: Linked<Closure>,
  ) {
    super(trace, stream, kind, [], linked);
    this.#affected = new Marks(stream.words.length);
    this.#potential = potential;
    this.#starts = seeds.filter(({ steps }) => steps.length > 0).sort((a, b) => b.steps[0] - a.steps[0]);
    const received = [...(this.sources?.keys() ?? [])];
    this.#first = received.reduce((least, step) => Math.min(least, step), this.#starts.at(-1)?.steps[0] ?? Infinity);
  }

  override *sweep({ from, to }: Leg): Generator<void> {
    const { stream } = this;
    for (let step = Math.max(this.#first, from, FIRST_STEP), count = 1; step < to && stream.holds(step); count++) {
      (this.#visit ??= this.#visitor())(step);
      step = stream.endOf(step);
      if (count % STRETCH === 0) yield;
    }
  }

  /** Gives a function that must be called for each step in turn. */
  #visitor(): (step: StepId) => void {
    const { trace, stream, marks } = this;
    const [affected, potential, starts] = [this.#affected, this.#potential, this.#starts];
    const { steps: predicates = [], writes = [] } = potential?.predicatesOf(stream) ?? {};
    /** The last affected predicate that could have written each location. */
    const latest = new Map<MemoryLocation, { step: StepId; text: string }>();
    let next = 0;
    const shown = shownIn(trace);
    const showsAffected = (step: StepId): boolean => {
      const value = shown.has(stream.siteOf(step)) ? stream.values.valueOf(step) : undefined;
      return (
        value !== undefined &&
        contentsOf(stream.values, value).some((origin) => affected.at(Math.abs(origin)) & Need.Value)
      );
    };

    return (step) => {
      while (starts.at(-1)?.steps[0] === step) this.#start(trace, starts.pop()!);
      affected.add(step, this.#sidesOf(step));
      for (let i = latest.size > 0 ? this.inputsNeeded(step, Need.Value) - 1 : -1; i >= 0; i--) {
        potential!.demandsOf(stream, step, i, (locations, since) => {
          const found = locations.map((each) => latest.get(each)).find((each) => each && each.step > since);
          if (found === undefined) return;
          affected.add(step, Need.Value | Need.JsonText);
          this.addPotential(found.step, step, found.text);
        });
      }
      if ((affected.at(step) & (Need.Value | Need.Presence)) !== 0 || showsAffected(step)) marks.add(step, Need.Value);
      // What a built-in has made or moved is shown on the line of its call.
      if (marks.at(step) !== 0 && stream.siteOf(step) < FIRST_SITE && stream.siteOf(step) !== Synthetic.Join)
        marks.add(stream.ownStep(step), stream.ownStep(step) && Need.Value);
      while (predicates[next] < step) next++;
      if (predicates[next] === step && affected.at(step) !== 0)
        for (const [location, text] of writes[next]) latest.set(location, { step, text });
    };
  }

  #start(trace: Trace, { roots, steps }: Seed): void {
    for (const step of steps) this.#affected.add(step, ALL);
    for (const source of roots.flatMap((root) => sourcesOf(trace, this.stream, Math.abs(root)))) {
      this.#affected.add(source, Need.Value | Need.JsonText);
      if (source < steps[0]) this.#standIns.set(source, steps[0]);
    }
  }

  #sidesOf(step: StepId): number {
    const { words } = this.stream;
    const affected = this.#affected;
    const isReceived = this.sources?.has(step) ?? false;
    let isNear = isReceived;
    for (let at = step + 1, end = this.stream.endOf(step); at < end; at++)
      isNear ||= affected.at(Math.abs(words.at(at))) > 0;
    if (!isNear) return 0;
    let sides = 0;
    for (const side of [Need.Value, Need.Presence, Need.JsonText]) {
      // A JSON text carries its paths one by one, and each of those has its own dependences.
      const asked = side === Need.JsonText && this.stream.siteOf(step) === Synthetic.Serialized ? Need.Presence : side;
      this.forEachActual(step, asked, (from, need) => void (affected.at(from) & need && (sides |= side)));
      if (isReceived)
        this.forEachSource(step, asked, (other, sent, need) => {
          if ((other as ForwardClosure).#affected.at(sent) & need) sides |= side;
        });
    }
    return sides;
  }

  override forEachDependence(step: StepId, visit: Visit): void {
    super.forEachDependence(step, (given, need, input) => {
      const from = this.#standIns.get(given) ?? given;
      if (from < step && this.needs.at(from) !== 0) visit(from, need, input);
    });
  }
}
