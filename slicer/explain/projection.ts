// Dependences between the program's own steps and sites, looking through the synthetic steps between them.
import { getOrInsert } from '../../support/maps.ts';
import { FIRST_SITE, FIRST_STEP, type Span, type StepId } from '../../trace/format.ts';
import type { Located, Moment, SourceFile, Trace } from '../../trace/trace.ts';
import { CONTROL, forEachLinkedStep, POTENTIAL, type Closure } from '../closure/backward.ts';
import type { Linked } from '../closure/linked.ts';
import type { Finding } from '../criteria/criterion.ts';

export interface Dependence {
  kind: 'data' | 'control' | 'potential';
  label: string;
}

/** Stands for the input of what a criterion depends on apart from its own step: an object's contents, say. */
const ASKED = -2;
const LABEL_WIDTH = 24;

/** A call is labelled by its callee. */
function labelOf(file: SourceFile, span: Span): string {
  const [, callee] = /^((?:await |new )?[\w$.#]+)\([^]+\)$/.exec(file.source.text.slice(...span)) ?? [];
  return callee === undefined
    ? file.quote(span, LABEL_WIDTH)
    : `${file.quote([span[0], span[0] + callee.length], LABEL_WIDTH)}(…)`;
}

/** One input may bundle several operands. Then the cause tells which it has given, if it goes by the same text. */
function operandOf({ site, file }: Located, input: number, cause: Located): Span | undefined {
  const spans = site.inputs[input] ?? [];
  if (spans.every((span) => file.quote(span) === file.quote(spans[0]))) return spans[0];
  const text = cause.file.quote(cause.site.target ?? cause.site.span);
  const isResult = (span: Span): boolean =>
    cause.site.kind === 'return' && file.quote(span).startsWith(`${cause.file.functionOf(cause.site)}(`);
  return spans.find((span) => file.quote(span) === text) ?? spans.find(isResult);
}

function dependenceOf(effect: Located, input: number, cause: Located): Dependence {
  const { site, file } = effect;
  if (input === CONTROL) return { kind: 'control', label: '' };
  if (input === POTENTIAL) return { kind: 'potential', label: '' };
  const span =
    operandOf(effect, input, cause) ??
    (site.kind === 'watch' || site.kind === 'parameter' ? (site.target ?? site.span) : undefined);
  return { kind: 'data', label: span === undefined ? '' : labelOf(file, span) };
}

/** A criterion's roots that its marked step does not lead to, each with the input that it stands for. */
function extraRoots({ stream, needs }: Closure, findings: Finding[], step: StepId): [root: StepId, input: number][] {
  const marked = findings.filter(
    (each) => each.stream === stream && each.steps[0] === step && each.direction !== 'forward',
  );
  return marked.flatMap(({ kind, roots, steps }) => {
    const inputs = stream.inputsOf(step).map(Math.abs);
    // An operand starts from some inputs of the step that takes it, and from that step's control parent.
    const inputOf = (root: StepId): number =>
      inputs.includes(root) ? inputs.indexOf(root) : root === Math.abs(stream.controlOf(step)) ? CONTROL : ASKED;
    return roots
      .map(Math.abs)
      .filter((root) => root >= FIRST_STEP && !steps.includes(root) && needs.at(root) !== 0)
      .map((root): [StepId, number] => [root, kind === 'value' ? inputOf(root) : ASKED]);
  });
}

export function stepCauses(
  trace: Trace,
  closure: Closure,
  findings: Finding[],
  step: StepId,
): { from: Moment; dependence: Dependence }[] {
  const located = trace.sites[closure.stream.siteOf(step)]!;
  const inputs = new Map(extraRoots(closure, findings, step));
  if (closure.needs.at(step) !== 0) closure.forEachDependence(step, (from, _, input) => inputs.set(from, input));
  const reached = [...inputs].map(([from, input]) => ({ holder: closure, from, input }));
  const seen = new Map([[closure, new Set(inputs.keys())]]);
  const causes = [];
  for (const { holder, from, input } of reached) {
    const { stream } = holder;
    const reach = (other: Closure, further: StepId): void => {
      const known = getOrInsert(seen, other, () => new Set());
      if (!known.has(further)) reached.push({ holder: other, from: further, input });
      known.add(further);
    };
    if (stream.siteOf(from) >= FIRST_SITE) {
      const dependence = dependenceOf(located, input, trace.sites[stream.siteOf(from)]!);
      causes.push({ from: { stream, step: from }, dependence });
    } else {
      holder.forEachDependence(from, (further) => reach(holder, further));
      holder.forEachRemote(from, reach);
    }
  }
  return causes;
}

/** Sets of sites, each stored once and known by a number: a long run has millions of joins but few different sets. */
class SiteSets {
  readonly members: number[][] = [[]];
  readonly #byMembers = new Map([['', 0]]);
  readonly #unions = new Map<number, Map<number, number>>();
  readonly #singles: number[] = [];

  #intern(members: number[]): number {
    const key = members.join();
    if (!this.#byMembers.has(key)) this.#byMembers.set(key, this.members.push(members) - 1);
    return this.#byMembers.get(key)!;
  }

  of(site: number): number {
    return (this.#singles[site] ??= this.#intern([site]));
  }

  union(a: number, b: number): number {
    if (a === b || a === 0 || b === 0) return a || b;
    const known = (this.#unions.has(a) ? this.#unions : this.#unions.set(a, new Map())).get(a)!;
    if (!known.has(b))
      known.set(b, this.#intern([...new Set([...this.members[a], ...this.members[b]])].sort((x, y) => x - y)));
    return known.get(b)!;
  }
}

export function siteEdges(
  trace: Trace,
  linked: Linked<Closure>,
  findings: Finding[],
): { from: Located; to: Located; dependence: Dependence }[] {
  const closures = [...linked.members.values()];
  const sets = new SiteSets();
  // Steps are at least two words apart.
  const behind = new Map(closures.map((each) => [each, new Int32Array((each.stream.words.length >> 1) + 1)]));
  const setOf = (closure: Closure, step: StepId): number => {
    const site = closure.stream.siteOf(step);
    return site >= FIRST_SITE ? sets.of(site) : behind.get(closure)![step >> 1];
  };
  /** For each site, the set that each input led to, from POTENTIAL upwards. */
  const inputs = new Map<number, number[]>();
  const note = (site: number, input: number, set: number): void => {
    const known = (inputs.has(site) ? inputs : inputs.set(site, [])).get(site)!;
    known[input - POTENTIAL] = sets.union(known[input - POTENTIAL] ?? 0, set);
  };

  forEachLinkedStep(linked, (closure, step) => {
    const site = closure.stream.siteOf(step);
    if (site >= FIRST_SITE)
      return closure.forEachDependence(step, (from, _, input) => note(site, input, setOf(closure, from)));
    let set = 0;
    closure.forEachDependence(step, (from) => (set = sets.union(set, setOf(closure, from))));
    closure.forEachRemote(step, (other, from) => (set = sets.union(set, setOf(other, from))));
    behind.get(closure)![step >> 1] = set;
  });
  for (const closure of closures)
    for (const step of findings.flatMap(({ steps }) => steps.slice(0, 1)))
      for (const [root, input] of extraRoots(closure, findings, step))
        note(closure.stream.siteOf(step), input, setOf(closure, root));

  return [...inputs].flatMap(([site, known]) => {
    const to = trace.sites[site]!;
    return known.flatMap((set, i) =>
      sets.members[set].map((from) => ({
        from: trace.sites[from]!,
        to,
        dependence: dependenceOf(to, i + POTENTIAL, trace.sites[from]!),
      })),
    );
  });
}
