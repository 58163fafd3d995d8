// Which nodes a graph opens on: all of a small one, and else those of the story, or the nearest to the criterion.
import { linksOf } from '../../trace/links.ts';
import type { Moment } from '../../trace/trace.ts';
import { faultOf, statementOf, type GraphNode, type SliceGraph } from '../explain/graph.ts';
import { isOmission, type StoryEntry } from '../result.ts';
import type { Slicing } from '../slicing.ts';

/** A graph of up to this many nodes is drawn whole. */
export const MOST_UNFOLDED = 20;
/** So many nodes are shown where there is no story, and come out of a fold at a time. */
export const NEAREST = 12;
/** Beside a story, more criteria than this would crowd it out. */
const MOST_CRITERIA = 3;

/** As much of a story as a graph needs. */
export interface Told {
  /** The index of the finding that it is about. */
  told: number;
  entries: StoryEntry[];
  moments: Moment[];
}

export interface Focus {
  basis: 'all' | 'story' | 'nearest';
  /** A node of the story has the values of its entry. What did not happen may be no node of the slice. */
  nodes: Map<string, GraphNode>;
  /** The criterion that the story is about. */
  asked?: string;
}

export const packageOf = ({ file }: GraphNode): string | undefined =>
  /^(?:.*\/)?node_modules\/((?:@[^/]+\/)?[^/]+)\//.exec(file)?.[1];

export const nearestFirst = (graph: SliceGraph, ids: string[]): string[] =>
  ids.toSorted((a, b) => graph.node(a).distance - graph.node(b).distance || graph.node(b).time - graph.node(a).time);

const labelled = (graph: SliceGraph, ids: string[]): Focus['nodes'] => new Map(ids.map((id) => [id, graph.node(id)]));

function askedOf(graph: SliceGraph, { recording, findings }: Slicing, told: number): string {
  const { stream, steps } = findings[told];
  return graph.hasNode(faultOf(told)) ? faultOf(told) : statementOf(recording.trace.sites[stream.siteOf(steps[0])]!);
}

function storyNodes(graph: SliceGraph, { recording: { trace } }: Slicing, story: Told): Focus['nodes'] {
  const nodes: Focus['nodes'] = new Map();
  for (const [i, entry] of story.entries.entries()) {
    // An error that no step has raised is the first entry, and has a node of its own.
    if (i === 0 && graph.hasNode(faultOf(story.told))) continue;
    const { stream, step } = story.moments[i];
    const located = trace.sites[stream.siteOf(step)]!;
    const id = statementOf(located);
    const known = graph.node(id) as GraphNode | undefined;
    const { file, line, code, count = 1 } = entry;
    // The graph has those of the statement's last execution, which may be in another test.
    const own = {
      detail: entry.detail.replace(/^→ /, '') + (count > 1 ? ` (${count} times)` : ''),
      time: linksOf(trace).timeOf({ stream, step }),
    };
    if (isOmission(entry) && (known === undefined || known.isCriterion)) {
      const role = { isPredicate: false, isCriterion: false, distance: Infinity };
      nodes.set(`omission ${i}`, { file, line, function: entry.function, code: [code], ...role, ...own });
    } else if (known !== undefined && (isOmission(entry) || !nodes.has(id))) {
      // An entry may be about a later line of a long statement.
      nodes.set(id, { ...known, code: line === known.line ? [code] : [known.code[0], `  ${code}`], ...own });
    }
  }
  return nodes;
}

/** A package stays folded, unless the question is about its code. */
function nearestNodes(graph: SliceGraph): Focus['nodes'] {
  const all = nearestFirst(graph, graph.nodes());
  const asked = new Set(all.flatMap((id) => (graph.node(id).isCriterion ? [packageOf(graph.node(id))] : [])));
  const isOwn = (node: GraphNode): boolean => packageOf(node) === undefined || asked.has(packageOf(node));
  return labelled(graph, all.filter((id) => isOwn(graph.node(id))).slice(0, NEAREST));
}

/** The story is asked for only if the graph is large, and is one of statements. */
export function focusOf(graph: SliceGraph, slicing: Slicing, storyOf?: () => Told | undefined): Focus {
  if (graph.nodeCount() <= MOST_UNFOLDED) return { basis: 'all', nodes: labelled(graph, graph.nodes()) };
  const story = graph.graph()!.nodes === 'statement' ? storyOf?.() : undefined;
  const nodes = story && storyNodes(graph, slicing, story);
  if (story === undefined || !nodes?.size) return { basis: 'nearest', nodes: nearestNodes(graph) };

  const asked = askedOf(graph, slicing, story.told);
  const criteria = graph.nodes().filter((id) => graph.node(id).isCriterion);
  // The story's values are those of one test, and would be taken for another's.
  const areAllShown = criteria.length <= MOST_CRITERIA && slicing.findings[story.told].test === undefined;
  const kept = criteria.filter((id) => areAllShown || id === asked || graph.node(id).isCritical);
  // The story ends in its criterion, whatever ran later.
  for (const id of kept) nodes.set(id, { ...graph.node(id), ...(id === asked && { time: Infinity }) });
  return { basis: 'story', nodes, asked };
}

/** Up to how many edges from a criterion the focus has every node. */
export function hopsOf(graph: SliceGraph, { nodes }: Focus): number {
  const all = nearestFirst(graph, graph.nodes());
  const missing = all.find((id) => !nodes.has(id));
  if (missing !== undefined) return Math.max(graph.node(missing).distance - 1, 0);
  return all.length > 0 ? graph.node(all.at(-1)!).distance : 0;
}

/** Grows or shrinks a focus to so many edges from a criterion, by `most` nodes at most. The story's nodes always stay. */
export function withinHops(graph: SliceGraph, focus: Focus, hops: number, most: number): Focus {
  const near = graph.nodes().filter((id) => graph.node(id).distance <= hops);
  const nodes = labelled(graph, nearestFirst(graph, near).slice(0, most));
  return focus.basis === 'story' || hops >= hopsOf(graph, focus)
    ? { ...focus, nodes: new Map([...nodes, ...focus.nodes]) }
    : { ...focus, basis: 'nearest', nodes };
}
