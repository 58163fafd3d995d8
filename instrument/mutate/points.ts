// A mutation point is the expression that is replaced by a choice between itself and its mutants. It is the changed node,
// or the nearest expression around that which means the same in parentheses:
//
//   a.b(x)   with `b` changed   =>   (mutates(0) ? (a.c(x)) : a.b(x))
//
// A choice around `a.b` alone would lose the `this` of the call.
import { isFunction, mayBeQuoted, parentOf, unwrap, walk, type Node } from '../ast.ts';
import { bareAssertionOf } from '../test-code.ts';

const EXPRESSION = /Expression$|^(Identifier|Literal|TemplateLiteral)$/;
/** Each mutant is a copy of its mutation point. */
const LONGEST_POINT = 400;

/** Whether a node is evaluated for its value, and is no name, pattern or target. */
export function isValue(node: Node): boolean {
  const parent = parentOf(node) as Node & Record<string, unknown>;
  if (!EXPRESSION.test(node.type) || isFunction(node) || node.type === 'ClassExpression' || node.type.startsWith('JSX'))
    return false;
  if (parent.type.startsWith('TS')) return unwrap(parent) !== parent && parent.expression === node && isValue(parent);
  if (parent.key === node || parent.property === node) return parent.computed === true && parent.value !== node;
  if (parent.id === node || parent.label === node || parent.param === node || parent.directive != null) return false;
  if (parent.type === 'Property') return !parent.shorthand && parentOf(parent)!.type === 'ObjectExpression';
  if (parent.left === node) return /^(Binary|Logical)Expression$/.test(parent.type);
  if (isFunction(parent)) return parent.body === node;
  if (parent.type === 'UnaryExpression' && parent.operator === 'delete') return false;
  return !/^(UpdateExpression|RestElement|ArrayPattern|MetaProperty|JSXAttribute|TaggedTemplateExpression|Import\w+|Export(?!Default)\w+)$/.test(
    parent.type,
  );
}

/** Operator chains can be thousands long. */
const quoted = new WeakMap<Node, boolean>();

/** Like `mayBeQuoted`, with the parts of arrays, templates and assignments, which V8 shows too. */
function isQuoted(node: Node): boolean {
  const parent = parentOf(node)!;
  const isShown =
    /^(Logical|Member|Chain|Sequence|Binary|Unary|Update|Array)Expression$|^(TemplateLiteral|TS\w+)$/.test(
      parent.type,
    ) ||
    (parent.type === 'AssignmentExpression' && parent.left === node);
  if (!quoted.has(node)) quoted.set(node, isShown ? isQuoted(parent) : mayBeQuoted(node));
  return quoted.get(node)!;
}

/** Whether it means something else in parentheses, or after a `?`. */
function isBound(node: Node): boolean {
  const parent = parentOf(node)!;
  if (
    !isValue(node) ||
    parent.type === 'TSInstantiationExpression' ||
    ('callee' in parent && parent.callee === node) ||
    parent.type === 'ChainExpression'
  )
    return true;
  if (parent.type === 'UnaryExpression') return parent.operator === 'typeof' && node.type === 'Identifier';
  const isLink = /^(Member|Call|TSNonNull)Expression$/.test(node.type);
  return (
    isLink &&
    (parent.type.startsWith('TS') || (parent.type === 'MemberExpression' && parent.object === node)) &&
    isBound(parent)
  );
}

/** A copy goes on one line. */
function canBeCopied(point: Node, text: string): boolean {
  let fits = true;
  walk(point, (node) => {
    const keepsBreaks = /^(BlockStatement|ClassBody|TemplateElement|Literal|JSXText)$/.test(node.type);
    fits &&= !(keepsBreaks && /[\n\r\u2028\u2029]/.test(text.slice(node.start, node.end))) && node.type !== 'Super';
  });
  return fits;
}

/** Unless the run `steers`, nothing is changed that V8 may quote in a TypeError. */
export function mutationPointOf(node: Node, text: string, steers: boolean): Node | undefined {
  let point = node;
  const canRise = (): boolean =>
    /Expression$|^(SpreadElement|TemplateLiteral)$/.test(parentOf(point)!.type) && !isFunction(parentOf(point)!);
  const isLong = (): boolean => point.end - point.start > LONGEST_POINT;
  while (!isLong() && (isBound(point) || isQuoted(point)) && canRise()) point = parentOf(point)!;
  if (bareAssertionOf(point)) return undefined;
  return isLong() || isBound(point) || (isQuoted(point) && !steers) || !canBeCopied(point, text) ? undefined : point;
}
