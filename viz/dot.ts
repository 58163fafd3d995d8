// A slice's graph for Graphviz.
import type { GraphEdge, GraphNode, SliceGraph } from '../slicer/explain/graph.ts';
import type { SliceData } from '../slicer/result.ts';
import { plural } from '../support/wording.ts';
import { missingSentence } from './caveats.ts';
import {
  attributes,
  cluster,
  CONTROL_EDGE,
  DATA_EDGE,
  digraph,
  leftAligned,
  PREDICATE,
  quoted,
  type Attributes,
} from './graphviz.ts';
import { headingsOf } from './heading.ts';

const CRITERION = '#c0262d';
const CRITICAL = '#6b2fb3';
const MOST_LABELS = 2;

const LEGENDS = {
  data: 'Data dependences only.',
  full: 'Solid: data. Dashed: control.',
  relevant: 'Solid: data. Dashed: control. Dotted: the other outcome could have changed it.',
  static: 'What may happen in any run. Solid: data. Dashed: control.',
};

/** `fit` may clip or wrap the rows of the code and of the detail. */
export function nodeStyle(
  { file, line, code, detail, count, ...node }: GraphNode,
  slices: number,
  fit: (row: string, isDetail: boolean) => string[] = (row) => [row],
): Attributes {
  const { isCriterion, isPredicate, isCritical } = node;
  const indent = ' '.repeat(String(line).length + 2);
  const rows = [
    ...code.flatMap((text, i) => fit(i === 0 ? `${line}  ${text}` : indent + text, false)),
    ...(detail ? fit(`${indent}» ${detail}`, true) : []),
    ...(isCritical ? fit(`${indent}CRITICAL: the other outcome succeeds`, true) : []),
    ...(count === undefined ? [] : [`${indent}in ${count} of ${plural(slices, 'slice')}`]),
  ];
  const weight = count !== undefined && { penwidth: (0.5 + (2.5 * count) / slices).toFixed(1) };
  const look: Attributes | false = isCriterion
    ? { color: quoted(CRITERION), fillcolor: '"#fdeaea"', penwidth: 2, peripheries: 2 }
    : isPredicate && PREDICATE;
  const mark = isCritical && {
    color: quoted(CRITICAL),
    fillcolor: '"#f1e8fc"',
    style: '"filled,rounded"',
    class: '"critical"',
  };
  return { label: leftAligned(rows), tooltip: quoted(`${file}:${line}`), ...weight, ...look, ...mark };
}

/** `a.b` says all that `a` does. */
export const labelsOf = ({ labels }: GraphEdge): string[] =>
  labels.filter((label) => !labels.some((other) => other.startsWith(`${label}.`) || other.startsWith(`${label}[`)));

export function edgeStyle(edge: GraphEdge): Attributes {
  if (edge.kind === 'potential')
    return { style: 'dotted', color: quoted(CRITICAL), penwidth: 1.6, arrowhead: 'odot', arrowtail: 'odot' };
  if (edge.kind === 'control') return CONTROL_EDGE;
  const labels = labelsOf(edge);
  const shown = labels.length > MOST_LABELS ? [...labels.slice(0, MOST_LABELS), '…'] : labels;
  return { ...DATA_EDGE, label: leftAligned(shown.map((label) => ` ${label}`)) };
}

function sizeOf(graph: SliceGraph): string {
  const { nodes, total } = graph.graph()!;
  const furthest = Math.max(0, ...graph.nodes().map((id) => graph.node(id).distance));
  return graph.nodeCount() < total
    ? `Cut: the ${graph.nodeCount()} of ${plural(total, nodes)} nearest to the criterion, up to ${plural(furthest, 'edge')} away`
    : plural(total, nodes);
}

export function captionOf(slice: SliceData, size: string): string[] {
  const shared = slice.combine === 'intersection' ? ': the criteria, and what all their slices hold' : '';
  const legend = LEGENDS[slice.kind];
  const missing = missingSentence(slice);
  const guessed =
    slice.approximate.length > 0
      ? [`Approximate at ${plural(slice.approximate.length, 'call')} into code that is not traced.`]
      : [];
  return [...headingsOf(slice), `${size}${shared}. ${legend}`, ...guessed, ...(missing ? [missing] : [])];
}

function edgeRows(graph: SliceGraph, names: Map<string, string>, clusterOf: (id: string) => number): string[] {
  const timeOf = (id: string): number => graph.node(id).time;
  const calls = new Set<string>();
  return graph
    .edges()
    .sort((a, b) => timeOf(a.w) - timeOf(b.w))
    .flatMap(({ v: from, w: to, name: kind }) => {
      // A call governs a whole body, which one edge to the function's box says best.
      const isCall = kind === 'control' && clusterOf(to) !== clusterOf(from) && graph.node(to).function !== undefined;
      if (isCall && calls.has(`${from}>${clusterOf(to)}`)) return [];
      if (isCall) calls.add(`${from}>${clusterOf(to)}`);
      // Time runs down the page, so an edge that goes against it is laid out in reverse.
      const isBack = timeOf(from) > timeOf(to);
      const [upper, lower] = (isBack ? [to, from] : [from, to]).map((id) => names.get(id));
      const extra = [
        ...(isBack ? ['dir=back'] : []),
        ...(isCall ? [`${isBack ? 'ltail' : 'lhead'}=cluster_${clusterOf(to)}`] : []),
      ];
      return `${upper} -> ${lower} [${[attributes(edgeStyle(graph.edge(from, to, kind))), ...extra].join(', ')}];`;
    });
}

const nodesInOrder = (graph: SliceGraph): string[] =>
  graph
    .nodes()
    .sort((a, b) => graph.node(a).file.localeCompare(graph.node(b).file) || graph.node(a).line - graph.node(b).line);

export function renderDot(slice: SliceData, graph: SliceGraph): string {
  const ids = nodesInOrder(graph);
  const names = new Map(ids.map((id, i) => [id, `n${i}`]));
  const manyFiles = new Set(ids.map((id) => graph.node(id).file)).size > 1;
  const clusters = new Map<string, string[]>();
  const clusterOf = new Map<string, string>();
  for (const id of ids) {
    const node = graph.node(id);
    const title =
      node.function === undefined ? node.file : manyFiles ? `${node.function} in ${node.file}` : node.function;
    // The top level of a single file frames nothing, and the layout is better without the box.
    const key = node.function === undefined && !manyFiles ? '' : title;
    clusterOf.set(id, key);
    clusters.set(key, [
      ...(clusters.get(key) ?? []),
      `${names.get(id)} [${attributes(nodeStyle(node, slice.criteria.length))}];`,
    ]);
  }

  const titles = [...clusters.keys()];
  return digraph(
    'slice',
    [...captionOf(slice, sizeOf(graph)), ' '],
    [
      ...[...clusters].flatMap(([title, nodes], i) => (title === '' ? nodes : cluster(i, title, nodes))),
      ...edgeRows(graph, names, (id) => (clusterOf.get(id) === '' ? -1 : titles.indexOf(clusterOf.get(id)!))),
    ],
  );
}
