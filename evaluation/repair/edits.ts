// The edits that turn one syntax tree into another.
import { diffArrays } from 'diff';
import { isCallable, isStatement, likeness, nodesOf, type Tree } from './tree.ts';

export interface TreeEdit {
  /** `update` changes a node's own label or flags; `replace` puts another kind of node in its place. */
  kind: 'insert' | 'delete' | 'update' | 'replace' | 'move' | 'wrap' | 'unwrap';
  before?: Tree;
  after?: Tree;
  /** For `wrap` and `unwrap`: what is inside the wrapper, and is not new or gone. */
  kept?: Tree[];
}

/** The least likeness at which two nodes are one that was edited: in its place, and inside a new wrapper. */
const ALIKE = { inPlace: 0.3, wrapped: 0.6 };
const WRAPPER = /^(If|Try|For|ForIn|ForOf|While|DoWhile|Switch|Block)Statement$/;
const LIST = /^(body|consequent|cases|arguments|params|properties|elements|declarations|specifiers|members|children)$/;

const isContainer = ({ type }: Tree): boolean => /^(Program|BlockStatement|ClassBody)$/.test(type);

/** The same expression, a little way down in another. */
function copyIn(outer: Tree, inner: Tree): Tree | undefined {
  if (isStatement(inner) || isStatement(outer) || isContainer(inner) || isCallable(outer)) return undefined;
  const near = outer.children.flatMap((child) => [child, ...child.children]);
  const copies = near.filter(({ shape, role }) => shape === inner.shape && role !== 'property' && role !== 'key');
  return copies.at(-1);
}

function compare(before: Tree, after: Tree, edits: TreeEdit[]): void {
  if (before.shape === after.shape) return;
  const [wrapped, unwrapped] = [copyIn(after, before), copyIn(before, after)];
  if (wrapped) edits.push({ kind: 'wrap', before, after, kept: [wrapped] });
  else if (unwrapped) edits.push({ kind: 'unwrap', before, after, kept: [unwrapped] });
  else if (before.type !== after.type && !(isCallable(before) && isCallable(after)))
    edits.push({ kind: 'replace', before, after });
  else {
    if (before.label !== after.label || before.type !== after.type || String(before.flags) !== String(after.flags))
      edits.push({ kind: 'update', before, after });
    for (const role of new Set([...before.children, ...after.children].map((child) => child.role))) {
      const [old, fresh] = [before, after].map(({ children }) => children.filter((child) => child.role === role));
      const isSingle = old.length === 1 && fresh.length === 1 && (!LIST.test(role) || isContainer(old[0]));
      if (isSingle) compare(old[0], fresh[0], edits);
      else align(old, fresh, edits);
    }
  }
}

function best(tree: Tree, among: Iterable<Tree>): { match?: Tree; score: number } {
  let found: { match?: Tree; score: number } = { score: 0 };
  for (const match of among) {
    const score = match.type === tree.type ? likeness(tree, match) : 0;
    if (score > found.score) found = { match, score };
  }
  return found;
}

const headOf = ({ type, children }: Tree): string =>
  `${type} ${children.filter((child) => !isStatement(child) && child.role !== 'handler').map(({ shape }) => shape)}`;

/** An `if` or a loop whose head is on both sides was edited inside, however like its own body it is. */
const survives = (tree: Tree, others: Set<Tree>): boolean =>
  WRAPPER.test(tree.type) && [...others].some((other) => headOf(other) === headOf(tree));

/** Takes out of both sets each of `outers` that holds some of `inners`, and those that it holds. */
function findWrappers(kind: 'wrap' | 'unwrap', outers: Set<Tree>, inners: Set<Tree>, edits: TreeEdit[]): void {
  for (const outer of outers) {
    if (!WRAPPER.test(outer.type) || survives(outer, inners)) continue;
    const inside = new Set(nodesOf(outer).slice(1).filter(isStatement));
    const pairs = [...inners].flatMap((inner) => {
      const { match, score } = best(inner, inside);
      const isEdited = best(outer, inners).score > Math.max(score, ALIKE.wrapped) || best(inner, outers).score >= score;
      if (score < ALIKE.wrapped || isEdited || survives(inner, outers)) return [];
      inside.delete(match!);
      return [[inner, match!]];
    });
    if (pairs.length === 0) continue;
    const sides = (plain: Tree, wrapped: Tree): [Tree, Tree] => (kind === 'wrap' ? [plain, wrapped] : [wrapped, plain]);
    const [before, after] = sides(pairs[0][0], outer);
    edits.push({ kind, before, after, kept: pairs.map(([, match]) => match) });
    outers.delete(outer);
    for (const [inner, match] of pairs) {
      inners.delete(inner);
      compare(...sides(inner, match), edits);
    }
  }
}

/** Explains a run of siblings that went, and the run that came in its place. */
function pairUp(gone: Set<Tree>, come: Set<Tree>, edits: TreeEdit[]): void {
  findWrappers('wrap', come, gone, edits);
  findWrappers('unwrap', gone, come, edits);
  const take = (before: Tree, after: Tree): void => {
    gone.delete(before);
    come.delete(after);
    compare(before, after, edits);
  };
  for (const before of gone) {
    const { match, score } = best(before, come);
    if ((score >= ALIKE.inPlace || (match && survives(before, new Set([match])))) && best(match!, gone).score <= score)
      take(before, match!);
  }
  if (gone.size === come.size) {
    const others = [...come];
    [...gone].forEach((before, i) => {
      if (!isStatement(before) || (others.length === 1 && before.type === others[0].type)) take(before, others[i]);
    });
  }
  for (const before of gone) edits.push({ kind: 'delete', before });
  for (const after of come) edits.push({ kind: 'insert', after });
}

function align(old: Tree[], fresh: Tree[], edits: TreeEdit[]): void {
  const shapesOf = (trees: Tree[]): number[] => trees.map(({ shape }) => shape);
  const gaps = [{ gone: new Set<Tree>(), come: new Set<Tree>() }];
  let [i, j] = [0, 0];
  for (const { added, removed, count } of diffArrays(shapesOf(old), shapesOf(fresh))) {
    if (removed) gaps.at(-1)!.gone = new Set(old.slice(i, i + count));
    else if (added) gaps.at(-1)!.come = new Set(fresh.slice(j, j + count));
    else gaps.push({ gone: new Set(), come: new Set() });
    if (!added) i += count;
    if (!removed) j += count;
  }
  const arrivals = gaps.flatMap(({ come }) => [...come].map((after) => ({ after, come })));
  for (const { gone } of gaps) {
    for (const before of gone) {
      const found = arrivals.find(({ after, come }) => after.shape === before.shape && come.has(after));
      if (found === undefined) continue;
      edits.push({ kind: 'move', before, after: found.after });
      gone.delete(before);
      found.come.delete(found.after);
    }
  }
  for (const { gone, come } of gaps) pairUp(gone, come, edits);
}

/** A statement that leaves one block and turns up in another has moved. */
export function editsOf(pairs: [Tree, Tree][]): TreeEdit[] {
  const edits: TreeEdit[] = [];
  for (const [before, after] of pairs) compare(before, after, edits);
  const absorbed = new Set<TreeEdit>();
  for (const edit of edits) {
    if (edit.kind !== 'delete' || !isStatement(edit.before!)) continue;
    const arrival = edits.find(
      (each) => each.kind === 'insert' && each.after!.shape === edit.before!.shape && !absorbed.has(each),
    );
    if (arrival === undefined) continue;
    absorbed.add(arrival);
    Object.assign(edit, { kind: 'move', after: arrival.after });
  }
  return edits.filter((edit) => !absorbed.has(edit));
}

/** The nodes that an edit takes away, and those that it brings. */
export function nodesChanged({ kind, before, after, kept }: TreeEdit): { gone: Tree[]; come: Tree[] } {
  if (kind === 'move') return { gone: [], come: [] };
  if (kind === 'update') return { gone: [before!], come: [after!] };
  if (kind === 'wrap') return { gone: [], come: nodesOf(after, kept) };
  if (kind === 'unwrap') return { gone: nodesOf(before, kept), come: [] };
  const [old, fresh] = [nodesOf(before), nodesOf(after)];
  const only = (ours: Tree[], theirs: Tree[]): Tree[] => {
    const shapes = new Set(theirs.map(({ shape }) => shape));
    return ours.filter(({ shape }) => !shapes.has(shape));
  };
  return { gone: only(old, fresh), come: only(fresh, old) };
}
