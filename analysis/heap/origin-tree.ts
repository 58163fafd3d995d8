// A sequence of origins as a balanced tree. To move a range, or to join one, takes a number of steps that is only
// logarithmic in its length, and each element still depends on exactly the moves that it has had a part in.
import type { Origin } from '../../trace/format.ts';
import { append } from '../intrinsics.ts';
import { derive, join, joinAll } from '../record/steps.ts';

class Node {
  origin: Origin;
  left: Node | undefined = undefined;
  right: Node | undefined = undefined;
  size = 1;
  /** The moves that its whole subtree has made and that no origin in it shows yet, and the latest of those. */
  moves: Origin = 0;
  lastMove: Origin = 0;
  /** The join of its subtree without `moves`, once asked for. */
  joined: Origin | undefined = undefined;

  constructor(origin: Origin) {
    this.origin = origin;
  }
}

type Tree = Node | undefined;

const sizeOf = (tree: Tree): number => (tree === undefined ? 0 : tree.size);

function linked(node: Node, left: Tree, right: Tree): Node {
  node.left = left;
  node.right = right;
  node.size = sizeOf(left) + 1 + sizeOf(right);
  node.joined = undefined;
  return node;
}

/** Indexes past the end of `origins` get no origin. */
function built(origins: Origin[], from: number, to: number): Tree {
  if (from >= to) return undefined;
  const middle = (from + to) >> 1;
  const node = new Node(middle < origins.length ? origins[middle] : 0);
  return linked(node, built(origins, from, middle), built(origins, middle + 1, to));
}

function addMoves(tree: Tree, moves: Origin, lastMove: Origin): void {
  if (tree === undefined || moves === 0) return;
  tree.moves = join(tree.moves, moves);
  tree.lastMove = lastMove;
}

/** Hands a node's moves to its own origin and its children. The new step's control tells when the element last moved. */
function pushDown(node: Node): void {
  const { moves, lastMove } = node;
  if (moves === 0) return;
  node.origin = derive(lastMove, node.origin, moves === lastMove ? 0 : moves);
  addMoves(node.left, moves, lastMove);
  addMoves(node.right, moves, lastMove);
  node.moves = 0;
  node.joined = undefined;
}

/** The first `count` elements, and the rest. */
function split(tree: Tree, count: number): { head: Tree; rest: Tree } {
  if (tree === undefined || count <= 0) return { head: undefined, rest: tree };
  if (count >= tree.size) return { head: tree, rest: undefined };
  pushDown(tree);
  const before = sizeOf(tree.left);
  const parts = count <= before ? split(tree.left, count) : split(tree.right, count - before - 1);
  if (count <= before) parts.rest = linked(tree, parts.rest, tree.right);
  else parts.head = linked(tree, tree.left, parts.head);
  return parts;
}

// The program may have replaced `Math.random`, and two runs should write the same steps.
let seed = 1;
function randomBelow(limit: number): number {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  seed ^= seed << 5;
  return (seed >>> 1) % limit;
}

/** Choosing the root at random, weighted by size, keeps the tree balanced (Martínez and Roura 1998). */
function merged(head: Tree, rest: Tree): Tree {
  if (head === undefined || rest === undefined) return head ?? rest;
  const root = randomBelow(head.size + rest.size) < head.size ? head : rest;
  pushDown(root);
  return root === head
    ? linked(head, head.left, merged(head.right, rest))
    : linked(rest, merged(head, rest.left), rest.right);
}

/** Adds to `origins` what the elements from `from` up to `to` depend on. */
function gather(tree: Tree, from: number, to: number, origins: Origin[]): void {
  if (tree === undefined || to <= 0 || from >= tree.size) return;
  append(origins, tree.moves);
  if (from <= 0 && to >= tree.size) return append(origins, (tree.joined ??= joinedBelow(tree)));
  const own = sizeOf(tree.left);
  gather(tree.left, from, to, origins);
  if (from <= own && own < to) append(origins, tree.origin);
  gather(tree.right, from - own - 1, to - own - 1, origins);
}

function joinedBelow({ origin, left, right, size }: Node): Origin {
  const origins: Origin[] = [];
  gather(left, 0, size, origins);
  append(origins, origin);
  gather(right, 0, size, origins);
  return joinAll(origins);
}

function list(tree: Tree, origins: Origin[]): void {
  if (tree === undefined) return;
  pushDown(tree);
  list(tree.left, origins);
  append(origins, tree.origin);
  list(tree.right, origins);
}

export class OriginTree {
  #root: Tree;

  constructor(origins: Origin[]) {
    this.#root = built(origins, 0, origins.length);
  }

  get size(): number {
    return sizeOf(this.#root);
  }

  /** The node of an element, with all its moves in its origin. */
  #find(index: number, willChange: boolean): Tree {
    let node = index < this.size ? this.#root : undefined;
    for (let at = index; node !== undefined;) {
      pushDown(node);
      if (willChange) node.joined = undefined;
      const own = sizeOf(node.left);
      if (at === own) break;
      node = at < own ? node.left : node.right;
      if (at > own) at -= own + 1;
    }
    return node;
  }

  at(index: number): Origin {
    return this.#find(index, false)?.origin ?? 0;
  }

  set(index: number, origin: Origin): void {
    if (index >= this.size) this.resize(index + 1);
    this.#find(index, true)!.origin = origin;
  }

  resize(size: number): void {
    const missing = size - this.size;
    if (missing !== 0)
      this.#root = missing < 0 ? split(this.#root, size).head : merged(this.#root, built([], 0, missing));
  }

  /** Puts `count` elements without origins in place of a range. Those after it depend on `move` from now on. */
  splice(from: number, to: number, count: number, move: Origin): void {
    const { head, rest } = split(this.#root, from);
    const moved = split(rest, to - from).rest;
    addMoves(moved, move, move);
    this.#root = merged(merged(head, built([], 0, count)), moved);
  }

  joinRange(from: number, to: number): Origin {
    const origins: Origin[] = [];
    if (from < to) gather(this.#root, from, to, origins);
    return joinAll(origins);
  }

  toArray(): Origin[] {
    const origins: Origin[] = [];
    list(this.#root, origins);
    return origins;
  }
}
