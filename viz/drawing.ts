// How a slice's graph is drawn for a file, and for a panel of the page or of an editor.
import type { GraphOptions } from '../slicer/explain/graph.ts';
import { focusOf, MOST_UNFOLDED, type Told } from '../slicer/folding/focus.ts';
import { foldGraph, leavesOf, type Folded } from '../slicer/folding/folds.ts';
import type { Slicing } from '../slicer/slicing.ts';
import { plural } from '../support/wording.ts';
import { captionOf, renderDot } from './dot.ts';
import { CHARACTER_WIDTH, renderFolded, type Layout } from './folded-dot.ts';
import { renderSvg } from './graphviz.ts';

/** Of the nodes in a file, in characters. */
const FILE_WIDTH = 72;
/** Of the nodes in a panel, in characters. The source is beside the graph, so a node need only recall its line. */
const WIDTHS = { least: 28, free: [48, 32], most: 64 };
/** The share of a panel that a column's nodes take. The edges run beside them. */
const NODES_SHARE = 0.57;

/** Graphviz takes seconds for a column of more nodes than these. It lays them out freely in a fraction of one. */
const LONGEST_COLUMN = { labelled: 45, unlabelled: 80 };

function narrowest({ parts }: Folded, width: number): Layout {
  const { length } = leavesOf(parts);
  if (length > LONGEST_COLUMN.unlabelled) return { width, isColumn: false, labelled: 'all' };
  return { width, isColumn: true, labelled: length > LONGEST_COLUMN.labelled ? 'none' : 'short' };
}

/** How many of the slice's nodes are drawn as themselves. */
export const countShown = ({ graph, parts }: Folded): number =>
  leavesOf(parts).filter(({ id }) => graph.hasNode(id)).length;

export const FOLDED_LEGEND =
  'Grey: the shortest way to the criterion, from a fold or via folded nodes. Other such ways are not drawn.';

/** The question, and what is left out. */
export function foldedCaption(folded: Folded): string[] {
  const { slice, graph } = folded;
  const [{ nodes, total }, shown, held] = [graph.graph()!, countShown(folded), graph.nodeCount()];
  return [
    ...captionOf(slice, shown < total ? `${shown} of ${plural(total, nodes)}` : plural(total, nodes)),
    ...(shown < held ? [FOLDED_LEGEND] : []),
    ...(held < total ? [`The furthest ${total - held} are left out.`] : []),
  ];
}

export const renderForFile = (folded: Folded, advice: string[] = []): string =>
  renderFolded(folded, { ...narrowest(folded, FILE_WIDTH), wrapsCode: true }, [...foldedCaption(folded), ...advice]);

/** As DOT. A large graph is folded, unless one of the options is given. */
export function renderGraph(slicing: Slicing, options: GraphOptions, story?: () => Told | undefined): string {
  const slice = slicing.data;
  if ((options.nodes ?? options.maxNodes) !== undefined) return renderDot(slice, slicing.graph(options));
  const graph = slicing.graph({ maxNodes: Infinity });
  const focus = focusOf(graph, slicing, story);
  if (focus.basis === 'all') return renderDot(slice, graph);
  const advice = 'An HTML report opens the folds, and --max-nodes draws the graph without them.';
  return renderForFile(foldGraph(slice, graph, focus), [advice]);
}

/** As SVG, in the first layout that is at most `room` points wide, or else in the narrowest. */
export async function renderForPanel(folded: Folded, room: number, caption: string[] = []): Promise<string> {
  const fitting = Math.floor((NODES_SHARE * room) / CHARACTER_WIDTH);
  const width = Math.min(Math.max(fitting, WIDTHS.least), WIDTHS.most);
  // A column keeps its order as folds open, where a free layout would shuffle the nodes.
  const leaves = leavesOf(folded.parts);
  const isSmall = leaves.length <= MOST_UNFOLDED && leaves.every(({ kind }) => kind === 'node');
  const wider: Layout[] = [
    ...WIDTHS.free.map((each): Layout => ({ width: each, isColumn: false, labelled: 'all' })),
    { width, isColumn: true, labelled: 'all' },
  ];
  for (const layout of isSmall ? wider : []) {
    const svg = await renderSvg(renderFolded(folded, layout, caption));
    if (Number(/<svg width="(\d+)pt"/.exec(svg)![1]) <= room) return svg;
  }
  return renderSvg(renderFolded(folded, narrowest(folded, width), caption));
}
