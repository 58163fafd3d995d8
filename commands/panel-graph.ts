// The graph of a story's slice, for the panel of an editor.
import { focusOf } from '../slicer/folding/focus.ts';
import { foldGraph, leavesOf } from '../slicer/folding/folds.ts';
import type { SliceData, SliceLine } from '../slicer/result.ts';
import { foldedCaption, renderForPanel } from '../viz/drawing.ts';
import type { Told } from './memory.ts';

/** In points: about half of a laptop's window. */
const ROOM = 500;

export interface PanelGraph {
  svg: string;
  /** For each node `n3`, at 3: its line, and its id if it is a fold. */
  lines: SliceLine[];
  folds: (string | null)[];
  /** The index of the node to open on. */
  criterion: number;
}

export async function panelGraph(slice: SliceData, { slicing, story }: Told, opened?: string[]): Promise<PanelGraph> {
  const graph = slicing.graph({ maxNodes: Infinity });
  const { streams } = slicing.recording.trace;
  const moments = story.moments.map(({ stream, step }) => ({ stream: streams[stream], step }));
  const focus = focusOf(graph, slicing, () => slice.story && { told: slice.told ?? 0, entries: slice.story, moments });
  const folded = foldGraph(slicing.data, graph, focus, opened);
  const leaves = leavesOf(folded.parts);
  return {
    svg: await renderForPanel(folded, ROOM, foldedCaption(folded)),
    lines: leaves.map((leaf) => (leaf.kind === 'node' ? leaf.node : graph.node(leaf.members[0]))),
    folds: leaves.map(({ kind, id }) => (kind === 'fold' ? id : null)),
    criterion: leaves.findIndex(
      (leaf) => leaf.kind === 'node' && (focus.asked === undefined ? leaf.node.isCriterion : leaf.id === focus.asked),
    ),
  };
}
