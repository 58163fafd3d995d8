// Syntax trees in a form that is quick to compare, and blind to layout, quotes and optional braces.
import { visitorKeys } from 'oxc-parser';
import { isLoop, type Node } from '../../instrument/ast.ts';
import { getOrInsert } from '../../support/maps.ts';

export interface Tree {
  type: string;
  /** Its name, value or operator. */
  label: string;
  /** Such as `optional` and `async`. */
  flags: string[];
  /** The field of its parent that holds it. */
  role: string;
  parent?: Tree;
  children: Tree[];
  /** The same for trees that are equal. */
  shape: number;
}

const FLAGS = ['computed', 'optional', 'async', 'generator', 'static', 'delegate', 'await'];

function labelOf(node: Node): string {
  if (node.type === 'TemplateElement') return JSON.stringify(node.value.raw);
  if (node.type === 'JSXText') return node.value.trim().replace(/\s+/g, ' ');
  if (node.type === 'Literal')
    return /string|number/.test(typeof node.value) ? JSON.stringify(node.value) : String(node.raw);
  if (node.type === 'UpdateExpression') return node.prefix ? `${node.operator}x` : `x${node.operator}`;
  const { name, operator, kind } = node as unknown as Record<string, unknown>;
  return [name, operator, kind].find((each) => typeof each === 'string') ?? '';
}

/** Trees can be compared if they come from the same one. */
export class Forest {
  readonly #shapes = new Map<string, number>();

  #make(type: string, label: string, flags: string[], role: string, children: Tree[]): Tree {
    const key = `${type} ${flags} ${children.map((child) => child.role + child.shape)} ${label}`;
    const shape = getOrInsert(this.#shapes, key, () => this.#shapes.size);
    const tree = { type, label, flags, role, children, shape };
    for (const child of children) child.parent = tree;
    return tree;
  }

  add(node: Node, role = ''): Tree {
    if (node.type === 'ChainExpression') return this.add(node.expression, role);
    const fields = node as unknown as Record<string, Node | (Node | null)[] | null | undefined>;
    const children = visitorKeys[node.type].flatMap((key) => {
      const isBody = node.type === 'IfStatement' ? key !== 'test' : isLoop(node) && key === 'body';
      return [fields[key] ?? []]
        .flat()
        .filter((child): child is Node => child !== null && child.type !== 'EmptyStatement')
        .map((child) =>
          isBody && child.type !== 'BlockStatement'
            ? this.#make('BlockStatement', '', [], key, [this.add(child, 'body')])
            : this.add(child, key),
        )
        .filter(({ type, label }) => type !== 'JSXText' || label !== '');
    });
    const flags = FLAGS.filter((flag) => fields[flag]);
    return this.#make(node.type, labelOf(node), flags, role, children);
  }
}

/** A tree and all inside it, less the trees in `except`. */
export function nodesOf(tree: Tree | undefined, except: Tree[] = []): Tree[] {
  const nodes = tree === undefined || except.includes(tree) ? [] : [tree];
  for (const node of nodes) for (const child of node.children) if (!except.includes(child)) nodes.push(child);
  return nodes;
}

export const childOf = (tree: Tree, role: string): Tree | undefined => tree.children.find((each) => each.role === role);

export const isStatement = ({ type }: Tree): boolean => /(Statement|Declaration)$|^(SwitchCase|Program)$/.test(type);
export const isCallable = ({ type }: Tree): boolean => /^(Arrow)?Function(Expression|Declaration)$/.test(type);

/** A tree and those around it, up to its statement or function. */
export function pathOf(tree: Tree): Tree[] {
  return isStatement(tree) || isCallable(tree) || !tree.parent ? [tree] : [tree, ...pathOf(tree.parent)];
}

const words = new WeakMap<Tree, Set<string>>();

function wordsOf(tree: Tree): Set<string> {
  if (!words.has(tree))
    words.set(tree, new Set(nodesOf(tree).flatMap(({ label, shape }) => (label ? [label, `#${shape}`] : `#${shape}`))));
  return words.get(tree)!;
}

/** From 0 to 1: the share of names and subtrees that two trees have in common. */
export function likeness(a: Tree, b: Tree): number {
  const [ours, theirs] = [wordsOf(a), wordsOf(b)];
  return (2 * [...ours].filter((word) => theirs.has(word)).length) / (ours.size + theirs.size);
}
