// The edges of a folded graph: all direct ones between the nodes that are shown, and just enough others to join each
// part to the criterion. No path leads through a fold, since what enters one of its statements need not leave another.
import type { GraphEdge } from '../explain/graph.ts';
import { leavesOf, type Folded } from './folds.ts';

export interface FoldedEdge {
  from: string;
  to: string;
  /** Set if both ends are shown, and one depends on the other directly. */
  direct?: GraphEdge;
  /** How many folded nodes are between its ends, on the shortest way. */
  via: number;
}

type Next = (id: string) => string[];

/** How many edges each node is from the nearest of `starts`. The nearest come first. */
function distancesFrom(starts: string[], next: Next): Map<string, number> {
  const distances = new Map(starts.map((id) => [id, 0]));
  for (const [id, distance] of distances)
    for (const other of next(id)) if (!distances.has(other)) distances.set(other, distance + 1);
  return distances;
}

export function edgesOf({ graph, parts, isForward }: Folded): FoldedEdge[] {
  const leaves = leavesOf(parts);
  const shown = new Set(leaves.flatMap(({ kind, id }) => (kind === 'node' && graph.hasNode(id) ? id : [])));
  const criteria = [...shown].filter((id) => graph.node(id).isCriterion);
  const effectsOf: Next = (id) => graph.successors(id) ?? [];
  const causesOf: Next = (id) => graph.predecessors(id) ?? [];
  const causes = distancesFrom(isForward ? [] : criteria, causesOf);
  const effects = distancesFrom(criteria, effectsOf);

  /** The edge that leads from a node or a fold towards the criterion, or that comes from there if it is an effect. */
  function wayOf(id: string, members: string[]): FoldedEdge[] {
    const isCause = members.some((each) => causes.has(each));
    const [next, distances] = isCause ? [effectsOf, causes] : [causesOf, effects];
    const own = shown.has(id) ? (distances.get(id) ?? 0) : Infinity;
    const isNearer = (other: string): boolean => shown.has(other) && (distances.get(other) ?? Infinity) < own;
    const nextShown: Next = (each) => next(each).filter((other) => shown.has(other));
    if (shown.has(id) && [...distancesFrom([id], nextShown).keys()].some(isNearer)) return [];

    const nextFolded: Next = (each) => (each === id || !shown.has(each) ? next(each) : []);
    const way = [...distancesFrom(members, nextFolded)].find(([other]) => isNearer(other));
    if (way === undefined) return [];
    const [end, via] = [way[0], way[1] - 1];
    return [isCause ? { from: id, to: end, via } : { from: end, to: id, via }];
  }

  return [
    ...graph
      .edges()
      .filter(({ v, w }) => shown.has(v) && shown.has(w))
      .map((edge) => ({ from: edge.v, to: edge.w, direct: graph.edge(edge), via: 0 })),
    ...[...shown].flatMap((id) => wayOf(id, [id])),
    ...leaves.flatMap((leaf) => (leaf.kind === 'fold' && !leaf.isOpen ? wayOf(leaf.id, leaf.members) : [])),
  ];
}
