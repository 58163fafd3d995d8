// Mutants that take a wrong variable, or a wrong property of the right object.
//
//   let a, b; f(a)     =>   f(b)
//   a.x + a.y          =>   a.y + a.y,  a.x + a.x
//
// The other name is one that the code nearby uses, and a variable must be in scope and declared earlier.
import { distance } from 'fastest-levenshtein';
import { getOrInsert } from '../../support/maps.ts';
import { isFunction, isTypeOnly, parentOf, spanOf, walk, type Node, type NodeOf } from '../ast.ts';
import type { Parsed } from '../parse.ts';
import type { Scopes } from '../scopes.ts';
import type { Operator } from './operators.ts';

const MOST_OTHERS = 2;

/** How many uses of names on each side are looked at. */
const NEIGHBOURS = 16;

const owners = new WeakMap<Node, Node>();

function functionAround(node: Node): Node {
  const parent = parentOf(node);
  if (!owners.has(node))
    owners.set(node, parent === undefined ? node : isFunction(parent) ? parent : functionAround(parent));
  return owners.get(node)!;
}

const isCalled = (node: Node): boolean =>
  'callee' in parentOf(node)! && (parentOf(node) as { callee: Node }).callee === node;

export function wrongVariables({ text, program }: Parsed, scopes: Scopes): Operator {
  const groupOf = (node: Node): Node | string | undefined => {
    if (node.type === 'Identifier') return scopes.resolve(node) && !isCalled(node) ? functionAround(node) : undefined;
    const isPlain =
      node.type === 'MemberExpression' && !node.computed && /^(Identifier|ThisExpression)$/.test(node.object.type);
    return isPlain && node.property.type === 'Identifier'
      ? `${isCalled(node)} ${text.slice(node.object.start, node.object.end)}`
      : undefined;
  };
  const nameOf = (node: Node): NodeOf<'Identifier'> =>
    (node.type === 'MemberExpression' ? node.property : node) as NodeOf<'Identifier'>;

  /** The uses of names in the order of the text: by the function around them, or by the text of their object. */
  const groups = new Map<Node | string, Node[]>();
  const positions = new Map<Node, number>();
  walk(program, (node) => {
    // To name an import that is only a type would keep a compiler from dropping it.
    if (isTypeOnly(node) || /^(Import|ExportSpecifier)/.test(node.type)) return false;
    const group = groupOf(node);
    if (group !== undefined) positions.set(node, getOrInsert(groups, group, () => []).push(node) - 1);
  });

  function isInScope(other: Node, at: Node): boolean {
    const binding = other.type === 'Identifier' ? scopes.resolve(other)! : undefined;
    return binding === undefined || (binding.start < at.start && scopes.lookUp(binding.name, at) === binding);
  }

  // People mix up names that look alike, and those that they have just used.
  return (node) => {
    const position = positions.get(node);
    if (position === undefined) return [];
    const own = nameOf(node).name;
    const around = groups.get(groupOf(node)!)!.slice(Math.max(position - NEIGHBOURS, 0), position + NEIGHBOURS);
    const near = around
      .filter((other) => nameOf(other).name !== own && isInScope(other, node))
      .sort((a, b) => Math.abs(a.start - node.start) - Math.abs(b.start - node.start));
    const names = [...new Set(near.map((other) => nameOf(other).name))];
    const unlike = (name: string): number => distance(name, own) / Math.max(name.length, own.length);
    const chosen = new Set([...names.toSorted((a, b) => unlike(a) - unlike(b)).slice(0, 1), ...names]);
    return [...chosen]
      .slice(0, node.type === 'Identifier' ? MOST_OTHERS : 1)
      .map((name) => [spanOf(nameOf(node)), name]);
  };
}
