// The dependence graph of a slice. Edges run from a cause to what depends on it.
import { Graph } from '@dagrejs/graphlib';
import { getOrInsert, groupBy } from '../../support/maps.ts';
import { clip } from '../../support/wording.ts';
import { FIRST_STEP, type StepId } from '../../trace/format.ts';
import { linksOf } from '../../trace/links.ts';
import { isOptionalParameter } from '../../trace/sites.ts';
import type { Located, Moment, Trace } from '../../trace/trace.ts';
import type { Closure } from '../closure/backward.ts';
import { ForwardClosure } from '../closure/forward.ts';
import { groupsOf } from '../closure/sweep.ts';
import { isCritical, type Finding } from '../criteria/criterion.ts';
import type { CountedLine } from '../result.ts';
import { describeStep } from './describe.ts';
import { byTelling, type Contribution } from './lines.ts';
import { siteEdges, stepCauses, type Dependence } from './projection.ts';
import { withRequest } from './requests.ts';

export interface GraphOptions {
  /** What a node stands for. The default is a statement, with all its executions. */
  nodes?: 'statement' | 'step';
  /** Beyond this many, the nodes furthest from the criterion are left out. The default is 60. */
  maxNodes?: number;
}

export interface GraphNode extends CountedLine {
  /** Lines of source. */
  code: string[];
  /** What it did, the last time that it mattered. */
  detail: string;
  /** Nothing at the top level. */
  function?: string;
  isPredicate: boolean;
  isCriterion: boolean;
  /** Set on a predicate whose flip makes the run succeed. */
  isCritical?: true;
  /** Orders the nodes by when they last mattered. */
  time: number;
  /** In edges, to the nearest criterion. */
  distance: number;
}

export interface GraphEdge {
  kind: Dependence['kind'];
  /** For a data edge, the variables or expressions that carried the value. */
  labels: string[];
}

export interface GraphSummary {
  nodes: 'statement' | 'step';
  /** How many nodes the whole slice has; the graph has fewer if it was cut. */
  total: number;
}

/** A multigraph: each edge is named after its kind. */
export type SliceGraph = Graph<GraphSummary, GraphNode, GraphEdge>;

export const MAX_NODES = 60;
/** A graph of steps goes forward through no more than this many of them. */
const MOST_LATER = 20_000;
const CODE_LINES = 4;
const CODE_WIDTH = 56;

/** A graph before it is cut. */
interface Projection {
  total: number;
  /** The criteria's nodes, each with the index of its finding. */
  roots: Map<string, number>;
  nodeOf(moment: Moment): string;
  /** The nodes that may depend on a criterion, nearest first. */
  later(): string[];
  causes(node: string): { from: string; dependence: Dependence }[];
  /** The file of a node, and the lines that its sites are reported on: not those of parameters that they only use. */
  linesOf(node: string): [file: string, lines: number[]];
  describe(node: string): Omit<GraphNode, 'isCriterion' | 'distance'>;
}

export interface GraphInput {
  trace: Trace;
  closures: Closure[];
  sites: Contribution[];
  findings: Finding[];
  /** One for each finding. */
  answers: string[];
  /** For an intersection: whether a node with these lines is in it. */
  keeps?(file: string, lines: number[]): boolean;
  countOf(file: string, lines: number[]): Pick<CountedLine, 'count'>;
}

function placeOf({ site, file }: Located, line: number): Pick<GraphNode, 'file' | 'line' | 'function'> {
  return { file: file.path, line, function: file.functionOf(site) };
}

/** The lines of a statement that the slice uses. */
function codeOf({ site, file }: Located, used: number[]): string[] {
  const [start, end] = site.statement;
  const [first, last] = [file.lines.lineOf(start), file.lines.lineOf(end)];
  const lines = [...new Set([first, ...used])].filter((line) => line >= first && line <= last).sort((a, b) => a - b);
  const textOf = (line: number): string =>
    file.quote([Math.max(start, file.lines.startOf(line)), Math.min(end, file.lines.startOf(line + 1))], CODE_WIDTH);
  const code = lines.slice(0, CODE_LINES).map((line, i) => (i > 0 ? `  ${textOf(line)}` : textOf(line)));
  return lines.length > CODE_LINES ? [...code, '  …'] : code;
}

/** The id of a site's node in a graph of statements. */
export const statementOf = ({ file, site }: Located): string =>
  `${file.path}@${site.statement[0]}-${site.statement[1]}`;

/** The id of the node for an error that no step has raised, by the index of its finding. */
export const faultOf = (finding: number): string => `error ${finding}`;

function statements({ trace, closures, sites, findings, keeps }: GraphInput): Projection {
  const members = new Map<string, Contribution[]>();
  const add = (each: Contribution): string => {
    const key = statementOf(each.located);
    getOrInsert(members, key, () => []).push(each);
    return key;
  };
  sites.forEach(add);
  const roots = new Map<string, number>();
  findings.forEach(({ stream, steps }, i) => {
    for (const last of steps) roots.set(add({ located: trace.sites[stream.siteOf(last)]!, stream, count: 1, last }), i);
  });

  const causes = new Map<string, ReturnType<Projection['causes']>>();
  for (const linked of groupsOf(closures)) {
    for (const { from, to, dependence } of siteEdges(trace, linked, findings)) {
      // Within a statement only a value that goes round a loop is worth an edge.
      if (
        statementOf(from) === statementOf(to) &&
        (dependence.kind !== 'data' || from.site.kind !== 'write' || to.site.kind === 'watch')
      )
        continue;
      getOrInsert(causes, statementOf(to), () => []).push({ from: statementOf(from), dependence });
    }
  }
  const linesOf: Projection['linesOf'] = (node) => {
    const all = members.get(node) ?? [];
    return [all[0]?.located.file.path, all.map(({ located }) => located.site.lines[0])];
  };
  return {
    total: [...members.keys()].filter((node) => roots.has(node) || (keeps?.(...linesOf(node)) ?? true)).length,
    roots,
    nodeOf: ({ stream, step }) => statementOf(trace.sites[stream.siteOf(step)]!),
    later: () => [...members.keys()],
    causes: (node) => causes.get(node) ?? [],
    linesOf,
    describe(node) {
      const all = members.get(node)!.sort(byTelling);
      const { located, stream, last, count } = all[0];
      return {
        ...placeOf(located, located.file.lines.lineOf(located.site.statement[0])),
        code: codeOf(
          located,
          all.flatMap((each) => each.located.site.lines),
        ),
        detail: clip(
          `${withRequest(stream, last, describeStep(located, stream, last))}${count > 1 ? ` (${count} times)` : ''}`.trim(),
          CODE_WIDTH,
        ),
        isPredicate: located.site.kind === 'predicate',
        time: linksOf(trace).timeOf({ stream, step: last }),
      };
    },
  };
}

function steps({ trace, closures, sites, findings, keeps }: GraphInput): Projection {
  const keyOf = ({ stream }: Pick<Closure, 'stream'>, step: StepId): string =>
    `${closures.findIndex((each) => each.stream === stream)}:${step}`;
  const stepOf = (key: string): [Closure, StepId] => [closures[Number(key.split(':')[0])], Number(key.split(':')[1])];
  const roots = findings.flatMap(({ stream, steps: marked }, i) =>
    marked.map((step): [string, number] => [keyOf({ stream }, step), i]),
  );
  return {
    total: sites
      .filter(({ located }) => keeps?.(located.file.path, [located.site.lines[0]]) ?? true)
      .reduce((total, { count }) => total + count, 0),
    roots: new Map(roots),
    nodeOf: ({ stream, step }) => keyOf({ stream }, step),
    later: () =>
      closures.flatMap((closure) => {
        const keys: string[] = [];
        const isOwn = (step: StepId): boolean => trace.sites[closure.stream.siteOf(step)] !== undefined;
        if (closure instanceof ForwardClosure)
          closure.forEachStep(
            (step) => void (keys.length < MOST_LATER && isOwn(step) && keys.push(keyOf(closure, step))),
          );
        return keys;
      }),
    causes(node) {
      const [{ stream }, step] = stepOf(node);
      return closures
        .filter((closure) => closure.stream === stream)
        .flatMap((closure) =>
          stepCauses(trace, closure, findings, step).map(({ from, dependence }) => ({
            from: keyOf(from, from.step),
            dependence,
          })),
        );
    },
    linesOf(node) {
      const [{ stream }, step] = stepOf(node);
      const { site, file } = trace.sites[stream.siteOf(step)]!;
      return [file.path, site.isMadeUp ? [] : [site.lines[0]]];
    },
    describe(node) {
      const [{ stream }, step] = stepOf(node);
      const located = trace.sites[stream.siteOf(step)]!;
      const { site, file } = located;
      const code = [file.quote(site.span, CODE_WIDTH)];
      return {
        ...placeOf(located, site.lines[0]),
        code,
        detail: clip(withRequest(stream, step, describeStep(located, stream, step)), CODE_WIDTH),
        isPredicate: site.kind === 'predicate',
        time: linksOf(trace).timeOf({ stream, step }),
      };
    },
  };
}

/** An error that no step has raised gets a node of its own, which depends on its finding's roots. */
function withFaults(projection: Projection, { trace, findings }: GraphInput): Projection {
  const faults = new Map(
    findings.flatMap((finding, i) => {
      const located = finding.kind === 'error' && finding.fault && trace.sites[finding.fault.site];
      return located ? [[faultOf(i), { finding, located, i }] as const] : [];
    }),
  );
  function causesOf({ stream, roots }: Finding): ReturnType<Projection['causes']> {
    return roots.flatMap((root) => {
      const step = stream.ownStep(root);
      const kind = trace.sites[stream.siteOf(step)]?.site.kind;
      if (step < FIRST_STEP || kind === undefined) return [];
      const isControl = step === Math.abs(root) && (kind === 'call' || kind === 'predicate');
      return {
        from: projection.nodeOf({ stream, step }),
        dependence: { kind: isControl ? 'control' : 'data', label: '' },
      };
    });
  }
  return {
    ...projection,
    total: projection.total + faults.size,
    roots: new Map([...projection.roots, ...[...faults].map(([node, { i }]) => [node, i] as const)]),
    causes: (node) => (faults.has(node) ? causesOf(faults.get(node)!.finding) : projection.causes(node)),
    linesOf(node) {
      const { finding } = faults.get(node) ?? {};
      return finding ? [finding.file.path, [finding.line]] : projection.linesOf(node);
    },
    describe(node) {
      const { finding, located } = faults.get(node) ?? {};
      if (finding === undefined || located === undefined) return projection.describe(node);
      const code = codeOf(located, [finding.line]);
      return {
        ...placeOf(located, finding.line),
        code,
        detail: '',
        isPredicate: false,
        time: linksOf(trace).timeOf({ stream: finding.stream, step: finding.stream.words.length }),
      };
    },
  };
}

type Keeps = NonNullable<GraphInput['keeps']>;

function isShown(projection: Projection, keeps: Keeps, node: string): boolean {
  const [file, lines] = projection.linesOf(node);
  return projection.roots.has(node) || (lines.length > 0 && keeps(file, lines));
}

/** Leaves out nodes, and joins what they depend on to what depends on them. The criteria stay. */
function narrowed(projection: Projection, keeps: Keeps): Projection['causes'] {
  return (node) => {
    const reached = projection.causes(node).slice();
    const passed = new Set<string>();
    for (const { from, dependence } of reached) {
      if (isShown(projection, keeps, from) || passed.has(from)) continue;
      passed.add(from);
      for (const further of projection.causes(from))
        reached.push(dependence.kind !== 'data' ? { ...further, dependence } : further);
    }
    return reached.filter(({ from }) => isShown(projection, keeps, from));
  };
}

export function addEdge(graph: SliceGraph, from: string, to: string, { kind, label }: Dependence): void {
  const labels = graph.edge(from, to, kind)?.labels ?? [];
  graph.setEdge(from, to, { kind, labels: label === '' || labels.includes(label) ? labels : [...labels, label] }, kind);
}

/** The step of a plain parameter puts no line in a slice. Where nothing else has, it gets no node either. */
function keepsOf({ sites, findings, keeps }: GraphInput): Keeps {
  const held = new Set([
    ...sites.flatMap(({ located: { site, file } }) =>
      isOptionalParameter(site) ? [] : site.lines.map((line) => `${line}:${file.path}`),
    ),
    ...findings.flatMap(({ file, line, lines = [] }) => [line, ...lines].map((each) => `${each}:${file.path}`)),
  ]);
  return (file, lines) => lines.some((line) => held.has(`${line}:${file}`)) && (keeps?.(file, lines) ?? true);
}

export function buildGraph(given: GraphInput, { nodes = 'statement', maxNodes = MAX_NODES }: GraphOptions): SliceGraph {
  const keeps = keepsOf(given);
  const findings = given.findings.map((each) => (each.kind === 'error' && each.fault ? { ...each, steps: [] } : each));
  const input = { ...given, findings, keeps };
  const projection = withFaults(nodes === 'statement' ? statements(input) : steps(input), input);
  const causesOf = narrowed(projection, keeps);
  const graph: SliceGraph = new Graph({ multigraph: true });
  const distances = new Map([...projection.roots.keys()].map((root) => [root, 0]));
  const isForward = input.findings.some(({ direction = 'backward' }) => direction !== 'backward');
  const later = isForward ? projection.later().filter((node) => isShown(projection, keeps, node)) : [];
  const effects = groupBy(
    later.flatMap((node) => causesOf(node).map(({ from }) => ({ from, node }))),
    ({ from }) => from,
  );
  const edges: [string, string, Dependence][] = [];
  for (const [node, distance] of distances) {
    const causes = causesOf(node);
    for (const next of [...causes.map(({ from }) => from), ...(effects.get(node) ?? []).map((effect) => effect.node)])
      if (!distances.has(next) && distances.size < maxNodes) distances.set(next, distance + 1);
    for (const { from, dependence } of causes) edges.push([from, node, dependence]);
  }

  for (const [node, distance] of distances) {
    const description = projection.describe(node);
    const index = projection.roots.get(node) ?? -1;
    const answer = input.answers[index] as string | undefined;
    graph.setNode(node, {
      ...description,
      ...input.countOf(...projection.linesOf(node)),
      detail: clip(answer ?? description.detail, CODE_WIDTH),
      isCriterion: answer !== undefined,
      ...(isCritical(input.findings[index]) && { isCritical: true }),
      distance,
    });
  }
  for (const [from, to, dependence] of edges) if (distances.has(from)) addEdge(graph, from, to, dependence);
  return graph.setGraph({ nodes, total: Math.max(projection.total, distances.size) });
}
