// Static control dependence, from post-dominators (Ferrante, Ottenstein and Warren 1987).
//
//   if (a) f();      =>   `f()` depends on `if (a)`
//   if (b) return;        `if (b)` depends only on the entry
//   g();                  `g()` depends on `if (b)`, although it is not inside it
//
// A point depends on a predicate if one outcome always leads to it, and the other need not.
import { getOrInsert } from '../../support/maps.ts';
import type { Node } from '../ast.ts';
import { flowOf, type FlowGraph, type Point } from './flow.ts';

export type Key = Point['key'];

/** The points that depend on the same predicates. At run time, a region holds the latest evaluation of any of them. */
export interface Region {
  index: number;
  predicates: Key[];
}

/** In the reversed graph. */
function postOrder({ exit, points }: FlowGraph): Point[] {
  const predecessors = new Map(points.map((point) => [point, [] as Point[]]));
  for (const point of points) for (const successor of point.successors) predecessors.get(successor)!.push(point);
  const order: Point[] = [];
  const seen = new Set([exit]);
  for (const path = [exit]; path.length > 0;) {
    const next = predecessors.get(path.at(-1)!)!.pop();
    if (next === undefined) order.push(path.pop()!);
    else if (!seen.has(next)) {
      seen.add(next);
      path.push(next);
    }
  }
  return order;
}

/** Cooper, Harvey and Kennedy's iteration. */
export function postDominators(graph: FlowGraph): Map<Point, Point> {
  const order = postOrder(graph);
  const rank = new Map(order.map((point, i) => [point, i]));
  const parents = new Map([[graph.exit, graph.exit]]);
  const meet = (a: Point, b: Point): Point => {
    while (a !== b) {
      if (rank.get(a)! < rank.get(b)!) a = parents.get(a)!;
      else b = parents.get(b)!;
    }
    return a;
  };
  const downwards = order.toReversed().slice(1);
  for (let changed = true; changed;) {
    changed = false;
    for (const point of downwards) {
      const parent = point.successors.filter((successor) => parents.has(successor)).reduce(meet);
      changed ||= parents.get(point) !== parent;
      parents.set(point, parent);
    }
  }
  return parents;
}

/** For each point, the predicates that it is control dependent on. */
export function governorsOf(graph: FlowGraph): Map<Point, Point[]> {
  const parents = postDominators(graph);
  const governors = new Map(graph.points.map((point) => [point, [] as Point[]]));
  for (const predicate of graph.points) {
    for (const successor of predicate.successors) {
      for (let point = successor; point !== parents.get(predicate); point = parents.get(point)!)
        if (governors.get(point)!.at(-1) !== predicate) governors.get(point)!.push(predicate);
    }
  }
  return governors;
}

export class ControlDependence {
  readonly regions: Region[] = [];
  readonly #regionOf = new Map<Key, Region>();
  readonly #governed = new Map<Key, Region[]>();

  constructor(body: Node[]) {
    const graph = flowOf(body);
    const ids = new Map(graph.points.map((point, id) => [point, id]));
    const shared = new Map<string, Region>();
    for (const [point, governors] of governorsOf(graph)) {
      if (point === graph.exit || point === graph.entry) continue;
      const name = governors.map((each) => ids.get(each)).join();
      const region = getOrInsert(shared, name, () => this.#addRegion(governors.map(({ key }) => key)));
      this.#regionOf.set(point.key, region);
    }
  }

  #addRegion(predicates: Key[]): Region {
    const region = { index: this.regions.length, predicates };
    this.regions.push(region);
    for (const predicate of predicates) this.#governed.set(predicate, [...this.governedBy(predicate), region]);
    return region;
  }

  regionOf(key: Key): Region | undefined {
    return this.#regionOf.get(key);
  }

  governedBy(predicate: Key): Region[] {
    return this.#governed.get(predicate) ?? [];
  }
}
