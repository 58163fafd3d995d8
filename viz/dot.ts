// A slice's graph for Graphviz.
import { plural } from '../analysis/words.ts';
import type { GraphEdge, GraphNode, SliceGraph } from '../slicer/graph.ts';
import type { SliceData } from '../slicer/result.ts';
import { headingsOf } from './heading.ts';
import { printable } from './printable.ts';

const INK = '#1f2933';
const DATA = '#1565a8';
const CONTROL = '#a35a00';
const CRITERION = '#c0262d';
const CRITICAL = '#6b2fb3';
const MOST_LABELS = 2;

const LEGENDS = {
  data: 'Data dependences only.',
  full: 'Solid: data. Dashed: control.',
  relevant: 'Solid: data. Dashed: control. Dotted: the other outcome could have changed it.',
  static: 'What may happen in any run. Solid: data. Dashed: control.',
};

/** Graphviz reads backslash escapes and HTML entities inside a string. */
const escape = (text: string): string => printable(text).replace(/[\\"]/g, '\\$&').replaceAll('&', '&amp;');
const quoted = (text: string): string => `"${escape(text)}"`;
const leftAligned = (rows: string[]): string => `"${rows.map((row) => `${escape(row)}\\l`).join('')}"`;

const attributes = (all: Record<string, string | number>): string =>
  Object.entries(all)
    .map(([name, value]) => `${name}=${value}`)
    .join(', ');

function nodeStyle({ file, line, code, detail, count, ...node }: GraphNode, slices: number): string {
  const { isCriterion, isPredicate, isCritical } = node;
  const indent = ' '.repeat(String(line).length + 2);
  const rows = [
    ...code.map((text, i) => (i === 0 ? `${line}  ${text}` : indent + text)),
    ...(detail ? [`${indent}» ${detail}`] : []),
    ...(isCritical ? [`${indent}CRITICAL: the other outcome succeeds`] : []),
    ...(count === undefined ? [] : [`${indent}in ${count} of ${plural(slices, 'slice')}`]),
  ];
  const weight = count !== undefined && { penwidth: (0.5 + (2.5 * count) / slices).toFixed(1) };
  const look: Record<string, string | number> | false = isCriterion
    ? { color: quoted(CRITERION), fillcolor: '"#fdeaea"', penwidth: 2, peripheries: 2 }
    : isPredicate && { color: quoted(CONTROL), fillcolor: '"#fff5e0"', style: '"filled,rounded"' };
  const mark = isCritical && {
    color: quoted(CRITICAL),
    fillcolor: '"#f1e8fc"',
    style: '"filled,rounded"',
    class: '"critical"',
  };
  return attributes({ label: leftAligned(rows), tooltip: quoted(`${file}:${line}`), ...weight, ...look, ...mark });
}

function edgeStyle({ kind, labels: all }: GraphEdge): string {
  if (kind === 'potential')
    return attributes({
      style: 'dotted',
      color: quoted(CRITICAL),
      penwidth: 1.6,
      arrowhead: 'odot',
      arrowtail: 'odot',
    });
  if (kind === 'control')
    return attributes({ style: 'dashed', color: quoted(CONTROL), arrowhead: 'empty', arrowtail: 'empty' });
  const labels = all.filter(
    (label) => !all.some((other) => other.startsWith(`${label}.`) || other.startsWith(`${label}[`)),
  );
  const shown = labels.length > MOST_LABELS ? [...labels.slice(0, MOST_LABELS), '…'] : labels;
  return attributes({
    style: 'solid',
    color: quoted(DATA),
    fontcolor: quoted(DATA),
    label: leftAligned(shown.map((label) => ` ${label}`)),
  });
}

function caption(slice: SliceData, graph: SliceGraph): string[] {
  const { nodes, total } = graph.graph()!;
  const furthest = Math.max(0, ...graph.nodes().map((id) => graph.node(id).distance));
  const size =
    graph.nodeCount() < total
      ? `Cut: the ${graph.nodeCount()} of ${plural(total, nodes)} nearest to the criterion, up to ${plural(furthest, 'edge')} away`
      : plural(total, nodes);
  const shared = slice.combine === 'intersection' ? ': the criteria, and what all their slices hold' : '';
  const legend = LEGENDS[slice.kind];
  const guessed =
    slice.approximate.length > 0
      ? [`Approximate at ${plural(slice.approximate.length, 'call')} into code that is not traced.`]
      : [];
  return [...headingsOf(slice), `${size}${shared}. ${legend}`, ...guessed, ' '];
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
      return `${upper} -> ${lower} [${[edgeStyle(graph.edge(from, to, kind)), ...extra].join(', ')}];`;
    });
}

export function renderDot(slice: SliceData, graph: SliceGraph): string {
  const ids = graph
    .nodes()
    .sort((a, b) => graph.node(a).file.localeCompare(graph.node(b).file) || graph.node(a).line - graph.node(b).line);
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
    clusters.set(key, [...(clusters.get(key) ?? []), `${names.get(id)} [${nodeStyle(node, slice.criteria.length)}];`]);
  }

  const titles = [...clusters.keys()];
  const common = { fontname: '"Helvetica"', fontcolor: quoted(INK) };
  const rows = [
    `graph [${attributes({ ...common, label: leftAligned(caption(slice, graph)), labelloc: 't', labeljust: 'l', fontsize: 13, pad: 0.25, nodesep: 0.3, ranksep: 0.35, newrank: 'true', compound: 'true' })}];`,
    `node [${attributes({ ...common, fontname: '"Courier"', fontsize: 11, shape: 'box', style: 'filled', fillcolor: 'white', color: '"#7b8794"', margin: '"0.12,0.07"' })}];`,
    `edge [${attributes({ fontname: '"Courier"', fontsize: 10, arrowsize: 0.7 })}];`,
    ...[...clusters].flatMap(([title, nodes], i) => {
      if (title === '') return nodes;
      const look = attributes({
        label: quoted(title),
        fontsize: 11,
        style: '"filled,rounded"',
        fillcolor: '"#f3f5f7"',
        color: '"#cbd2d9"',
      });
      return [`subgraph cluster_${i} {`, `  graph [${look}];`, ...nodes.map((node) => `  ${node}`), '}'];
    }),
    ...edgeRows(graph, names, (id) => (clusterOf.get(id) === '' ? -1 : titles.indexOf(clusterOf.get(id)!))),
  ];
  return `digraph slice {\n${rows.map((row) => `  ${row}\n`).join('')}}\n`;
}

export async function renderSvg(dot: string): Promise<string> {
  const { instance } = await import('@viz-js/viz');
  return (await instance()).renderString(dot, { format: 'svg' });
}
