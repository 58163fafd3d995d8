// Operators, literals and reads of variables.
//
//   a + b    =>   binary(read(a), read(b))
//   a && b   =>   (test(read(a)) ? read(b) : held)
//
// Each expression becomes a call of a probe, or stands in parentheses, so that it fits wherever it was. `held` is the
// value that the last probe has put aside, so that no operand is evaluated twice.
import { childrenOf, isFunction, isTypeOnly, keyName, unwrap, type Node, type NodeOf } from '../ast.ts';
import { isStyledJsx } from '../compiler-syntax.ts';
import { notIterable } from '../quotes.ts';
import { assignment, update } from './assignments.ts';
import { classCode } from './classes.ts';
import { FRAME, HELD, probe, type Context } from './context.ts';
import { closure, method } from './functions.ts';
import { chain, deletion } from './members.ts';

/** Code for the key that an anonymous function or class takes its name from. */
export type Naming = string | undefined;

const CONSTANTS = new Set(['undefined', 'NaN', 'Infinity']);

export const isAnonymous = (given: Node): boolean => {
  const node = unwrap(given);
  return (isFunction(node) || node.type === 'ClassExpression') && !node.id;
};

export function named(code: string, naming: Naming): string {
  if (naming === undefined) return probe('first', code);
  // Under a computed key, V8 would write over a class's own static `name`.
  return probe('only', `{${naming === HELD || naming === '"__proto__"' ? `[${naming}]` : naming}:${code}}`);
}

/** An expression that is part of no other. `at` is where that is reported. */
export const ended = (context: Context, at: Node, code: string): string => probe('end', context.site(at), code);

export const condition = (context: Context, node: Node, code: string, kind: 'test' | 'present' = 'test'): string =>
  probe(kind, context.site(node, { family: 'condition' }), code);

/** `left && right`, `left || right` or `left ?? right`. */
export function logical(context: Context, node: Node, operator: string, left: string, right: string): string {
  const test = condition(context, node, left, operator === '??' ? 'present' : 'test');
  return operator === '&&' ? `(${test}?${right}:${HELD})` : `(${test}?${HELD}:${right})`;
}

export function variable(context: Context, node: NodeOf<'Identifier'>, mayBeMissing = false): string {
  const { name } = node;
  const details = context.variable(node);
  const code = context.output.mark(node.start) + name;
  if (details.scope === 'global' && CONSTANTS.has(name)) return probe('literal', context.site(node), code);
  const value =
    mayBeMissing && details.scope === 'global'
      ? `${probe('hasGlobal', context.output.quote(name))}||typeof ${name}!="undefined"?${code}:void 0`
      : code;
  return probe('read', context.site(node, details), value);
}

/** The text of a node, with what `emit` gives in place of each child that it gives something for. */
export function withChildren(context: Context, node: Node, emit: (child: Node) => string | undefined): string {
  const children = childrenOf(node).sort((a, b) => a.start - b.start);
  const replacements = children.flatMap((child): [Node, string][] => {
    const code = isTypeOnly(child) || child.type === 'Decorator' ? undefined : emit(child);
    return code === undefined ? [] : [[child, code]];
  });
  return context.output.splice(node, replacements);
}

/** An element of an array, or an argument. */
export function item(context: Context, node: Node, refusal: (source: Node) => string): string {
  if (node.type !== 'SpreadElement') return expression(context, node);
  return `...${source(context, node, expression(context, node.argument), refusal(node.argument))}`;
}

/** A value that is iterated over or taken apart. `quote` is the error if it cannot be. */
export const source = (context: Context, node: Node, code: string, quote: string, isIterated = true): string =>
  context.output.mark(node.start) + probe('source', context.site(node, { quote, isIterated }), code);

export function expression(context: Context, given: Node, naming?: Naming): string {
  const node = unwrap(given);
  const inner = (child: Node): string => expression(context, child);
  if (isFunction(node)) return closure(context, node, naming);
  switch (node.type) {
    case 'Identifier':
      return variable(context, node);
    case 'ThisExpression':
      return probe('read', context.site(node, { name: 'this', scope: 'local' }), 'this');
    case 'Literal':
      return probe('literal', context.site(node), context.output.copy(node));
    case 'TemplateLiteral': {
      const code = template(context, node);
      return probe('literal', context.site(node), code);
    }
    case 'ArrayExpression': {
      const items = node.elements.map((each) => `${each === null ? '' : item(context, each, notIterable)},`);
      return probe('literal', context.site(node), `[${items.join('')}]`);
    }
    case 'ObjectExpression':
      return object(context, node);
    case 'ClassExpression':
      return named(classCode(context, node), node.id ? undefined : naming);
    case 'UnaryExpression': {
      const { operator, argument } = node;
      if (operator === 'delete') return deletion(context, node);
      const operand = unwrap(argument);
      const code = operand.type === 'Identifier' ? variable(context, operand, operator === 'typeof') : inner(operand);
      return probe('unary', context.site(node, { operator, family: 'operator' }), code);
    }
    case 'BinaryExpression': {
      if (node.left.type === 'PrivateIdentifier') return `(#${node.left.name} in ${inner(node.right)})`;
      const operands = [inner(node.left), inner(node.right)];
      const site = context.site(node, { operator: node.operator, family: 'operator' });
      return context.output.mark(node.start) + probe('binary', site, ...operands);
    }
    case 'LogicalExpression':
      return logical(context, node, node.operator, inner(node.left), inner(node.right));
    case 'ConditionalExpression': {
      const [test, yes, no] = [node.test, node.consequent, node.alternate].map(inner);
      return `(${ended(context, node, condition(context, node.test, test))}?${yes}:${no})`;
    }
    case 'SequenceExpression':
      return `(${node.expressions.map((each, i, all) => (i < all.length - 1 ? ended(context, each, inner(each)) : inner(each))).join()})`;
    case 'AssignmentExpression':
      return assignment(context, node);
    case 'UpdateExpression':
      return update(context, node);
    case 'AwaitExpression':
    case 'YieldExpression': {
      const keyword = node.type === 'AwaitExpression' ? 'await' : node.delegate ? 'yield*' : 'yield';
      const operand = probe('suspend', context.site(node), FRAME, ...(node.argument ? [inner(node.argument)] : []));
      return probe('resume', FRAME, `${context.output.mark(node.start)}${keyword} ${operand}`);
    }
    case 'ImportExpression':
      return `(${withChildren(context, node, inner)})`;
    case 'JSXElement':
    case 'JSXFragment':
      return `(${jsx(context, node)})`;
    case 'MetaProperty':
      return `(${context.output.copy(node)})`;
    default:
      return chain(context, node);
  }
}

export function template(context: Context, { quasis, expressions }: NodeOf<'TemplateLiteral'>): string {
  const parts = quasis.map(
    ({ value }, i) => value.raw + (expressions[i] ? `\${${expression(context, expressions[i])}}` : ''),
  );
  return `\`${parts.join('')}\``;
}

function jsx(context: Context, node: Node): string {
  if (isStyledJsx(node)) return context.output.copy(node);
  return withChildren(context, node, (child) => {
    if (child.type.startsWith('JSX')) return jsx(context, child);
    return node.type === 'JSXAttribute' ? undefined : expression(context, child);
  });
}

function object(context: Context, node: NodeOf<'ObjectExpression'>): string {
  const methods = node.properties.filter((each) => each.type === 'Property' && (each.method || each.kind !== 'init'));
  const hasAccessors = methods.some((each) => each.type === 'Property' && !each.method);
  const site = context.site(node, { hasAccessors });
  const parts = context.within({ holder: context.sites.length - 1 }, () =>
    node.properties.map((each) => {
      if (each.type === 'SpreadElement') return `...${expression(context, each.argument)}`;
      if (methods.includes(each)) return method(context, each);
      if (each.computed) {
        const key = expression(context, each.key);
        return isAnonymous(each.value)
          ? `[${probe('key', key)}]:${expression(context, each.value, HELD)}`
          : `[${key}]:${expression(context, each.value)}`;
      }
      const name = context.output.quote(keyName(each.key));
      if (each.shorthand) return `[${name}]:${expression(context, each.value)}`;
      return `${context.output.copy(each.key)}:${expression(context, each.value, name === '"__proto__"' ? undefined : name)}`;
    }),
  );
  return probe(methods.length > 0 ? 'withMethods' : 'literal', site, `{${parts.join()}}`);
}
