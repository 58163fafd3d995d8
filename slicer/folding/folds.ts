// A graph with all but its focus folded, by package, file and function. A fold that is opened stays, to be closed again.
import { groupBy } from '../../support/maps.ts';
import type { GraphNode, SliceGraph } from '../explain/graph.ts';
import type { SliceData } from '../result.ts';
import { nearestFirst, NEAREST, packageOf, type Focus } from './focus.ts';

/** Beyond this many folds side by side, the furthest become one. */
export const MOST_FOLDS = 5;

export interface Shown {
  kind: 'node';
  id: string;
  node: GraphNode;
}

export interface Fold {
  kind: 'fold';
  /** It stays the same as other folds open and close. */
  id: string;
  /** A package, a file or a function. It is missing for what is left over. */
  title?: string;
  /** The nearest to the criterion comes first. */
  members: string[];
  isOpen: boolean;
}

export interface Box {
  kind: 'box';
  title: string;
  /** Set if it is a function, all of which a call governs. */
  isFunction: boolean;
  parts: Part[];
}

export type Part = Shown | Fold | Box;

/** In the order that they are drawn, from the top. */
export const leavesOf = (parts: Part[]): (Shown | Fold)[] =>
  parts.flatMap((part) => (part.kind === 'box' ? leavesOf(part.parts) : part));

/** From the widest to the narrowest. Each gives the title of a node's fold. */
const LEVELS: ((node: GraphNode) => string)[] = [
  (node) => (packageOf(node) === undefined ? node.file : `package ${packageOf(node)}`),
  ({ file }) => file,
  (node) => (node.function === undefined ? `top level of ${node.file}` : `${node.function} in ${node.file}`),
];
const [PACKAGE, FILE, FUNCTION] = LEVELS.keys();

class Folder {
  readonly #graph: SliceGraph;
  readonly #focus: Focus['nodes'];
  readonly #opened: ReadonlySet<string>;
  readonly #hasOneFile: boolean;

  constructor(graph: SliceGraph, focus: Focus, opened: ReadonlySet<string>) {
    [this.#graph, this.#focus, this.#opened] = [graph, focus.nodes, opened];
    this.#hasOneFile = new Set([...graph.nodes(), ...focus.nodes.keys()].map((id) => this.#node(id).file)).size === 1;
  }

  #node(id: string): GraphNode {
    return this.#focus.get(id) ?? this.#graph.node(id);
  }

  #titleOf(id: string, level: number): string {
    const node = this.#node(id);
    return this.#hasOneFile && level === FUNCTION ? (node.function ?? 'top level') : LEVELS[level](node);
  }

  /** Statements are in the order of their source, and steps in that of time. */
  #shown(ids: string[]): Shown[] {
    const key = this.#graph.graph()!.nodes === 'statement' ? 'line' : 'time';
    return ids
      .map((id): Shown => ({ kind: 'node', id, node: this.#node(id) }))
      .sort((a, b) => a.node[key] - b.node[key] || a.node.time - b.node.time);
  }

  #fold(id: string, members: string[], title?: string): Fold {
    return { kind: 'fold', id, title, members, isOpen: this.#opened.has(id) };
  }

  /** The nodes of one function: the `shown` ones, and a fold for the `rest`, which gives up the nearest few at a time. */
  #body(id: string, shown: string[], rest: string[]): Part[] {
    // A fold would take as much room as the one node in it.
    if (rest.length <= 1) return this.#shown([...shown, ...rest]);
    const fold = this.#fold(`${id}+`, rest);
    if (!fold.isOpen) return [fold, ...this.#shown(shown)];
    return [fold, ...this.#body(fold.id, [...shown, ...rest.slice(0, NEAREST)], rest.slice(NEAREST))];
  }

  /** A fold, or if it is open a box with what it holds. */
  #group(members: string[], level: number): Part {
    // A level is skipped if it would open to a single fold, as a file with one function in the slice would.
    const isOne = (each: number): boolean => new Set(members.map((id) => this.#titleOf(id, each))).size === 1;
    const isPackage = level === PACKAGE && packageOf(this.#node(members[0])) !== undefined;
    if (level < FUNCTION && !isPackage && isOne(level + 1)) return this.#group(members, level + 1);
    const title = this.#titleOf(members[0], level);
    const fold = this.#fold(`${level} ${title}`, members, title);
    if (!fold.isOpen) return fold;
    const inner = level === PACKAGE && isOne(FILE) ? FUNCTION : level + 1;
    const inside =
      level === FUNCTION
        ? this.#body(fold.id, members.slice(0, NEAREST), members.slice(NEAREST))
        : this.#groups(fold.id, [...groupBy(members, (id) => this.#titleOf(id, inner)).values()], () => inner);
    const isFunction = level === FUNCTION && this.#node(members[0]).function !== undefined;
    return { kind: 'box', title, isFunction, parts: [fold, ...inside] };
  }

  #groups(id: string, groups: string[][], levelOf: (members: string[]) => number): Part[] {
    const count = groups.length > MOST_FOLDS ? MOST_FOLDS - 1 : MOST_FOLDS;
    const near = groups.slice(0, count).map((members) => this.#group(members, levelOf(members)));
    const far = groups.slice(count);
    if (far.length === 0) return near.reverse();
    const fold = this.#fold(`${id}+`, nearestFirst(this.#graph, far.flat()));
    return [fold, ...(fold.isOpen ? this.#groups(fold.id, far, levelOf) : []), ...near.reverse()];
  }

  /** The folds of all functions that have no node in the focus. */
  #others(ids: string[]): Part[] {
    const isInPackage = (id: string): boolean => packageOf(this.#node(id)) !== undefined;
    const groupsBy = (own: number): string[][] => [
      ...groupBy(ids, (id) => this.#titleOf(id, isInPackage(id) ? PACKAGE : own)).values(),
    ];
    const own = this.#hasOneFile || groupsBy(FUNCTION).length <= MOST_FOLDS ? FUNCTION : PACKAGE;
    return this.#groups('', groupsBy(own), ([first]) => (isInPackage(first) ? PACKAGE : own));
  }

  parts(isForward: boolean): Part[] {
    const homeOf = (id: string): string => this.#titleOf(id, FUNCTION);
    const homes = groupBy(this.#focus.keys(), homeOf);
    const folded = nearestFirst(
      this.#graph,
      this.#graph.nodes().filter((id) => !this.#focus.has(id)),
    );
    const rests = groupBy(folded, (id) => (homes.has(homeOf(id)) ? homeOf(id) : ''));
    const timed = [...homes].flatMap(([title, ids]): [Part, number][] => {
      const parts = this.#body(`${FUNCTION} ${title}`, ids, rests.get(title) ?? []);
      const isFunction = this.#node(ids[0]).function !== undefined;
      // The top level of a single file frames nothing, so a function can stand between its statements.
      if (this.#hasOneFile && !isFunction)
        return parts.map((part) => [part, part.kind === 'node' ? part.node.time : -1]);
      return [
        [
          { kind: 'box', title, isFunction, parts },
          (isForward ? Math.min : Math.max)(...ids.map((id) => this.#node(id).time)),
        ],
      ];
    });
    const own = timed.sort((a, b) => a[1] - b[1]).map(([part]) => part);
    const others = this.#others(rests.get('') ?? []);
    return isForward ? [...own, ...others] : [...others, ...own];
  }
}

export interface Folded {
  slice: SliceData;
  /** The whole graph. */
  graph: SliceGraph;
  /** From the top. The functions of the focus are in the order of time, after folded causes and before folded effects. */
  parts: Part[];
  /** Whether all nodes are effects of the criteria. */
  isForward: boolean;
}

export function foldGraph(slice: SliceData, graph: SliceGraph, focus: Focus, opened: string[] = []): Folded {
  const isForward = slice.criteria.every(({ direction }) => direction === 'forward');
  return { slice, graph, parts: new Folder(graph, focus, new Set(opened)).parts(isForward), isForward };
}
