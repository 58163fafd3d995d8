// A folded graph for Graphviz. Its node `n3` is the one at 3 among the leaves of its parts.
import type { GraphNode, SliceGraph } from '../slicer/explain/graph.ts';
import { edgesOf, type FoldedEdge } from '../slicer/folding/edges.ts';
import { leavesOf, type Box, type Fold, type Folded, type Part } from '../slicer/folding/folds.ts';
import type { SliceData } from '../slicer/result.ts';
import { groupBy } from '../support/maps.ts';
import { clip, plural } from '../support/wording.ts';
import { edgeStyle, labelsOf, nodeStyle } from './dot.ts';
import { attributes, cluster, DATA_EDGE, digraph, leftAligned, quoted, type Attributes } from './graphviz.ts';

export interface Layout {
  /** Of a node's text, in characters. */
  width: number;
  /** Whether the nodes stand one under another, so that the picture is tall and narrow. */
  isColumn: boolean;
  /** Which edges have labels. A short one joins neighbours; the label of a longer one makes a column wider. */
  labelled: 'all' | 'short' | 'none';
  /** Set where no source is beside the graph. */
  wrapsCode?: boolean;
}

export const FONT_SIZE = 11;
/** In points, as the size of the font is. */
export const CHARACTER_WIDTH = 0.6 * FONT_SIZE;
const LABEL_WIDTH = 16;
/** The label of a loop stands beside its node. */
const LOOP_LABEL_WIDTH = 7;
const CODE_ROWS = 2;
/** As a multiple of the nodes' width. */
const CAPTION_WIDTH = 1.25;
/** What a second row had best start with. */
const BREAKS = [' → ', ' (', ' {', ' '];

const GREY = '"#5b6877"';
const FOLD = { shape: 'folder', color: GREY, fillcolor: '"#e4e8ec"', class: '"fold"' };
const OMISSION = { style: '"filled,dashed"', color: GREY, penwidth: 1.5 };
const FOLDED_EDGE = { color: '"#8793a1"', fontcolor: GREY, arrowhead: 'vee', arrowtail: 'vee', class: '"folded"' };

/** A path loses its folders before its name, and those of a package last. */
function fittedTitle(title: string, width: number): string {
  const forms = [title, title.replace(/\S*node_modules\//, ''), title.replace(/\S+\/(?=\S+$)/, '…/')];
  return forms.find((form) => form.length <= width) ?? clip(forms[2], width);
}

/** In two rows at most. Of a detail that is longer still, the result after its arrow is kept. */
function wrapped(row: string, width: number): string[] {
  if (row.length <= width) return [row];
  const indent = ' '.repeat(/^\d*\s*/.exec(row)![0].length + 2);
  const end = BREAKS.map((text) => row.lastIndexOf(text, width)).find((at) => at > width / 2) ?? width;
  const [rest, room] = [row.slice(end).trim(), width - indent.length];
  const arrow = rest.length > room ? rest.lastIndexOf(' → ') : -1;
  return [row.slice(0, end), indent + clip(arrow < 0 ? rest : `…${rest.slice(arrow)}`, room)];
}

/** What a fold holds, as its title and its size. */
export function wordsOf(graph: SliceGraph, { title, members }: Fold): string[] {
  const nodes = members.map((id) => graph.node(id));
  const unit = graph.graph()!.nodes;
  const functions = new Set(nodes.map((node) => `${node.function} ${node.file}`)).size;
  const criteria = nodes.filter(({ isCriterion }) => isCriterion).length;
  const size = [
    plural(nodes.length, title === undefined ? `more ${unit}` : unit),
    functions > 1 ? ` in ${functions} functions` : '',
    criteria > 0 ? `, ${criteria} asked about` : '',
  ].join('');
  return title === undefined ? [size] : [title, size];
}

function foldStyle(graph: SliceGraph, fold: Fold, width: number): Attributes {
  const words = wordsOf(graph, fold);
  const rows = fold.isOpen
    ? [`− fold ${plural(fold.members.length, graph.graph()!.nodes)}`]
    : words.flatMap((text, i) =>
        i < words.length - 1 ? `+ ${fittedTitle(text, width - 2)}` : wrapped(`${i === 0 ? '+' : ' '} ${text}`, width),
      );
  return { label: leftAligned(rows), tooltip: quoted(words.join(': ')), ...FOLD };
}

function shownStyle(slice: SliceData, node: GraphNode, { width, wrapsCode }: Layout): Attributes {
  const code = node.code.length > CODE_ROWS ? [node.code[0], `${node.code[1]} …`] : node.code;
  return {
    ...nodeStyle({ ...node, code }, slice.criteria.length, (row, isDetail) =>
      isDetail || wrapsCode ? wrapped(row, width) : [clip(row, width)],
    ),
    tooltip: quoted(`${node.file}:${node.line}  ${node.code.join(' ')}${node.detail && `  » ${node.detail}`}`),
  };
}

function lookOf({ from, to, direct, via }: FoldedEdge, isLabelled: boolean): Attributes {
  // Graphviz makes no room for an `xlabel`, so even an edge that may have no label can say that it is indirect.
  if (direct === undefined)
    return { ...FOLDED_EDGE, ...(via > 0 && { [isLabelled ? 'label' : 'xlabel']: quoted(` via ${via}`) }) };
  const labels = labelsOf(direct);
  if (direct.kind !== 'data') return edgeStyle(direct);
  const short = labels.map((label) => clip(label, from === to ? LOOP_LABEL_WIDTH : LABEL_WIDTH));
  return {
    ...(isLabelled ? edgeStyle({ ...direct, labels: short }) : DATA_EDGE),
    ...(labels.length > 0 && { tooltip: quoted(labels.join(', ')) }),
  };
}

function edgeRows(folded: Folded, boxes: Box[], index: Map<string, number>, layout: Layout): string[] {
  const boxOf = new Map(boxes.flatMap((box, i) => leavesOf(box.parts).map(({ id }) => [id, i] as const)));
  const isCall = ({ from, to, direct }: FoldedEdge): boolean =>
    direct?.kind === 'control' && boxOf.get(to) !== boxOf.get(from) && folded.graph.node(to).function !== undefined;
  // A call governs a whole body, which one edge to the function's box says best.
  const bundles = groupBy(edgesOf(folded), (edge) => (isCall(edge) ? `${boxOf.get(edge.to)} ${edge.from}` : edge));
  const lengthOf = ({ from, to }: FoldedEdge): number => Math.abs(index.get(from)! - index.get(to)!);
  return [...bundles.values()].map((bundle) => {
    const [edge, ...others] = bundle.sort((a, b) => lengthOf(a) - lengthOf(b));
    const [from, to] = [index.get(edge.from)!, index.get(edge.to)!];
    const look = {
      ...lookOf(edge, layout.labelled === 'all' || (layout.labelled === 'short' && lengthOf(edge) <= 1)),
      ...(from === to && layout.isColumn && { tailport: 'ne', headport: 'se' }),
      // Time runs down the page, so an edge that goes against it is laid out in reverse.
      ...(from > to && { dir: 'back' }),
      ...(others.length > 0 && { [from > to ? 'ltail' : 'lhead']: `cluster_${boxOf.get(edge.to)}` }),
    };
    return `n${Math.min(from, to)} -> n${Math.max(from, to)} [${attributes(look)}];`;
  });
}

function settingsOf({ width, isColumn, labelled }: Layout): string[] {
  // Graphviz takes a character such as `…` for several, so equal nodes need a little to spare.
  const inches = (((width + 4) * CHARACTER_WIDTH) / 72).toFixed(2);
  return [
    // Nodes then come in the order of the picture, which is the one that the Tab key takes.
    `graph [outputorder=nodesfirst, pad=0.08${isColumn ? `, nodesep=0.1, ranksep=${labelled === 'none' ? 0.24 : 0.14}` : ''}];`,
    `node [height=0.25, margin="0.08,0.04"${isColumn ? `, group=column, width=${inches}` : ''}];`,
    `edge [fontsize=${FONT_SIZE}];`,
  ];
}

export function renderFolded(folded: Folded, layout: Layout, caption: string[] = []): string {
  const { slice, graph, parts } = folded;
  const leaves = leavesOf(parts);
  const index = new Map(leaves.map(({ id }, i) => [id, i]));
  const boxes: Box[] = [];
  function rowsOf(part: Part): string[] {
    if (part.kind === 'box')
      return cluster(boxes.push(part) - 1, fittedTitle(part.title, layout.width), part.parts.flatMap(rowsOf));
    const look = part.kind === 'fold' ? foldStyle(graph, part, layout.width) : shownStyle(slice, part.node, layout);
    // What did not happen has no step, and so no edge.
    const isOmission = part.kind === 'node' && !graph.hasNode(part.id);
    return [`n${index.get(part.id)} [${attributes({ ...look, ...(isOmission && OMISSION) })}];`];
  }
  const nodes = parts.flatMap(rowsOf);
  // Heavy edges that are not drawn hold the nodes in line.
  const line = layout.isColumn ? leaves.slice(1).map((_, i) => `n${i} -> n${i + 1} [style=invis, weight=100];`) : [];
  // A long row of the caption would make the picture as wide.
  const sentences = caption.flatMap(
    (text) => text.match(new RegExp(`\\S.{0,${Math.round(CAPTION_WIDTH * layout.width)}}(?= |$)|\\S+`, 'g')) ?? [],
  );
  return digraph('slice', sentences.length > 0 ? [...sentences, ' '] : [], [
    ...settingsOf(layout),
    ...nodes,
    ...line,
    ...edgeRows(folded, boxes, index, layout),
  ]);
}
