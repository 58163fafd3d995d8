// A function's static graphs, for Graphviz and for the terminal.
import picocolors from 'picocolors';
import type { FunctionData, FunctionEdge, FunctionNode } from '../slicer/static/graphs.ts';
import { groupBy } from '../support/maps.ts';
import {
  attributes,
  cluster,
  CONTROL_EDGE,
  DATA_EDGE,
  digraph,
  INK,
  leftAligned,
  PREDICATE,
  quoted,
  type Attributes,
} from './graphviz.ts';
import { printable } from './printable.ts';
import type { TextOptions } from './style.ts';

export const GRAPH_KINDS = ['flow', 'postdominators', 'dependence'] as const;
export type GraphKind = (typeof GRAPH_KINDS)[number];

export interface FunctionRenderOptions extends TextOptions {
  /** The default is all three. */
  kind?: GraphKind;
}

export const GRAPH_TITLES = { flow: 'Control flow', postdominators: 'Post-dominator tree', dependence: 'Dependences' };

const titleOf = (data: FunctionData): string => `${data.function ?? 'The top level'} in ${data.file}`;
const labelOf = ({ line, text }: FunctionNode): string => (line === null ? text : `${line}  ${text}`);

function edgesOf(data: FunctionData, kind: GraphKind): [FunctionEdge, Attributes][] {
  const plain = { color: quoted(INK), fontcolor: quoted(INK) };
  if (kind === 'flow') return data.flow.map((edge) => [edge, plain]);
  if (kind === 'postdominators') return data.postDominators.map((edge) => [edge, { ...plain, arrowhead: 'none' }]);
  return data.dependences.map((edge) => [edge, edge.kind === 'data' ? DATA_EDGE : CONTROL_EDGE]);
}

function rowsOf(data: FunctionData, kind: GraphKind, prefix: string = kind): string[] {
  const shown = kind === 'dependence' ? data.nodes.slice(0, -1) : data.nodes;
  const nodes = shown.map((node, i) => {
    const isEnd = i === 0 || i === data.nodes.length - 1;
    const look = isEnd ? { style: '"filled,rounded,bold"' } : node.isPredicate && PREDICATE;
    return `${prefix}${i} [${attributes({ label: leftAligned([labelOf(node)]), ...look })}];`;
  });
  const edges = edgesOf(data, kind).map(([{ from, to, labels }, look]) => {
    const label = labels.length > 0 && { label: leftAligned([` ${labels.join(', ')}`]) };
    // The text runs down the page, so an edge that goes against it is laid out in reverse.
    const isBack = kind !== 'postdominators' && from > to;
    const [upper, lower] = isBack ? [to, from] : [from, to];
    return `${prefix}${upper} -> ${prefix}${lower} [${attributes({ ...look, ...label, ...(isBack && { dir: 'back' }) })}];`;
  });
  return [...nodes, ...edges];
}

export function renderFunctionDot(data: FunctionData, only?: GraphKind): string {
  const legend = only === undefined || only === 'dependence' ? ['Solid blue: data. Dashed: control.'] : [];
  if (only !== undefined) return digraph(only, [titleOf(data), GRAPH_TITLES[only], ...legend, ' '], rowsOf(data, only));
  const rows = GRAPH_KINDS.flatMap((kind, i) => cluster(i, GRAPH_TITLES[kind], rowsOf(data, kind)));
  return digraph('graphs', [titleOf(data), ...legend, ' '], rows);
}

/** For a page, which has its own caption and less room. The node `n3` is the one at 3 of `data.nodes`. */
export const renderBareFunctionDot = (data: FunctionData, kind: GraphKind): string =>
  digraph(kind, [], ['graph [ranksep=0.2];', 'node [height=0.3];', ...rowsOf(data, kind, 'n')]);

/** A node goes by its line, and by a letter too if others share that. */
function namesOf({ nodes }: FunctionData): string[] {
  const inner = nodes.slice(1, -1);
  const byLine = groupBy(inner, ({ line }) => line);
  const letterOf = (i: number): string => (i < 26 ? String.fromCharCode(97 + i) : `.${i + 1}`);
  const names = inner.map((node) => {
    const same = byLine.get(node.line)!;
    return `${node.line}${same.length > 1 ? letterOf(same.indexOf(node)) : ''}`;
  });
  return ['entry', ...names, 'exit'];
}

export function renderFunctionText(data: FunctionData, { kind, color = false }: FunctionRenderOptions): string {
  const names = namesOf(data);
  const list = (edges: FunctionEdge[], end: 'from' | 'to'): string =>
    edges.map((edge) => names[edge[end]] + (edge.labels.length > 0 ? ` (${edge.labels.join(', ')})` : '')).join(', ');
  const causes = (node: number, sort: string): string =>
    list(
      data.dependences.filter((edge) => edge.to === node && edge.kind === sort),
      'from',
    );
  const all: [GraphKind, string, (node: number) => string][] = [
    [
      'flow',
      'next',
      (node) =>
        list(
          data.flow.filter(({ from }) => from === node),
          'to',
        ),
    ],
    [
      'postdominators',
      'post-dominator',
      (node) =>
        list(
          data.postDominators.filter(({ to }) => to === node),
          'from',
        ),
    ],
    ['dependence', 'governed by', (node) => causes(node, 'control')],
    ['dependence', 'may use', (node) => causes(node, 'data')],
  ];
  const columns = all.filter(([each]) => (kind ?? each) === each);
  const table = [
    ['', '', ...columns.map(([, heading]) => heading)],
    ...data.nodes
      .slice(0, -1)
      .map(({ text }, i) => [
        names[i],
        text.replace(/^entry ?/, (word) => (i === 0 ? '' : word)),
        ...columns.map(([, , cell]) => cell(i)),
      ]),
  ].map((row) => row.map(printable));
  const widths = table[0].map((_, i) => Math.max(...table.map((row) => row[i].length)));
  const [head, ...rows] = table.map((row) =>
    row
      .map((cell, i) => (i === 0 ? cell.padStart(widths[i]) : cell.padEnd(widths[i])))
      .join('  ')
      .trimEnd(),
  );
  const colors = picocolors.createColors(color);
  return `${[colors.bold(printable(titleOf(data))), '', colors.dim(head), ...rows].join('\n')}\n`;
}
