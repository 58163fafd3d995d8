// Writes to variables and properties, and patterns.
//
//   a = b      =>   (a = write(read(b), a))
//   a.x = b    =>   set(at(read(a), "x"), read(b))
//   a.x += b   =>   modify(load(at(read(a), "x")), read(b))
//
// The object and the key are evaluated once, and before the value.
import type { HookSite } from '../../analysis/hooks/format.ts';
import { RUNTIME } from '../../trace/format.ts';
import { keyName, spanOf, targetsOf, unwrap, WRAPPER_NAMES, type Node, type NodeOf } from '../ast.ts';
import { arrayPatternError, objectPatternError } from '../quotes.ts';
import { HELD, probe, type Context } from './context.ts';
import { expression, logical, source, variable, withChildren } from './expressions.ts';
import { keyOf, loaded, place } from './members.ts';

type Identifier = NodeOf<'Identifier'>;

function previousOf(context: Context, target: Identifier): string {
  const { name } = target;
  if (context.variable(target).scope !== 'global') return name;
  const mayBeLocal = context.options.isDirectEval || WRAPPER_NAMES.has(name);
  return mayBeLocal ? `typeof ${name}=="undefined"?void 0:${name}` : probe('global', context.output.quote(name));
}

/** Code for what is to be written to a variable. With `declares`, it has no value yet. */
export function written(
  context: Context,
  target: Identifier,
  at: Node,
  value: string,
  details: Partial<HookSite> = {},
): string {
  const site = context.site(at, { ...context.variable(target), ...details });
  return probe('write', site, value, ...(details.declares ? [] : [previousOf(context, target)]));
}

/** Tells of the variables that the engine has just bound from a pattern, or in the head of a loop. */
export function announced(context: Context, pattern: Node, isLexical: boolean): string[] {
  return targetsOf(pattern).flatMap((target) => {
    if (target.type !== 'Identifier') return [];
    const details = { ...context.variable(target), declares: isLexical ? ('variable' as const) : undefined };
    return probe('write', context.site(target, details), previousOf(context, target));
  });
}

/** The engine takes values apart by itself. Only the expressions inside the pattern get hooks. */
export function pattern(context: Context, given: Node): string {
  const node = unwrap(given);
  if (node.type === 'Identifier') return context.output.copy(node);
  if (node.type === 'MemberExpression') {
    const object = node.object.type === 'Super' ? 'super' : expression(context, node.object);
    return node.computed ? `${object}[${keyOf(context, node)}]` : `${object}.${keyName(node.property)}`;
  }
  if (node.type === 'Property') {
    const key = node.computed ? `[${expression(context, node.key)}]` : context.output.copy(node.key);
    return `${key}:${pattern(context, node.value)}`;
  }
  if (node.type !== 'AssignmentPattern') return withChildren(context, node, (child) => pattern(context, child));
  const { left, right } = node;
  const naming = left.type === 'Identifier' && left.start === node.start ? context.output.quote(left.name) : undefined;
  return withChildren(context, node, (child) =>
    child === right ? expression(context, right, naming) : pattern(context, left),
  );
}

export function destructuring(context: Context, target: Node, value: Node, declares: boolean): string {
  const quote =
    target.type === 'ObjectPattern' ? objectPatternError(target, value) : arrayPatternError(value, declares);
  const code = pattern(context, target);
  return `${code}=${source(context, target, expression(context, value), quote, target.type === 'ArrayPattern')}`;
}

/** `target = value`. */
export function store(context: Context, given: Node, at: Node, value: () => string, operand?: Node): string {
  const target = unwrap(given);
  if (target.type === 'Identifier') {
    const code = written(context, target, at, value(), { operand: operand && spanOf(operand) });
    return `(${context.output.mark(target.start)}${target.name}=${code})`;
  }
  if (target.type !== 'MemberExpression')
    return probe('first', destructuring(context, target, operand!, false), ...announced(context, target, false));
  const parts = [place(context, target), value()];
  return context.output.mark(target.end) + probe('set', setting(context, target, at, false), ...parts);
}

function setting(context: Context, target: NodeOf<'MemberExpression'>, at: Node, isCompound: boolean): string {
  return context.site(at, { isComputed: target.computed, isCompound, isSloppy: context.isSloppy(at) });
}

export function assignment(context: Context, node: NodeOf<'AssignmentExpression'>): string {
  const target = unwrap(node.left);
  const operator = node.operator.slice(0, -1);
  const isLogical = operator === '&&' || operator === '||' || operator === '??';
  const isNamed = target.type === 'Identifier' && target.start === node.start && (isLogical || operator === '');
  const right = (): string => expression(context, node.right, isNamed ? context.output.quote(target.name) : undefined);
  if (operator === '') return store(context, target, node, right, node.right);

  if (target.type !== 'MemberExpression') {
    const old = variable(context, target as Identifier);
    if (isLogical) return logical(context, node, operator, old, store(context, target, node, right));
    return store(context, target, node, () => {
      const operands = [old, right()];
      return probe(
        'binary',
        context.site(node, { operator, family: 'operator', operand: spanOf(node.right) }),
        ...operands,
      );
    });
  }
  const old = loaded(context, target, { isCompound: true, operand: spanOf(node) });
  const [value, site] = [right(), setting(context, target, node, true)];
  if (isLogical)
    return `(${probe('assigns', context.site(node, { operator, family: 'condition' }), old)}?${probe('set', site, HELD, value)}:${HELD})`;
  const operation = context.site(node, { operator, family: 'operator', isCompound: true });
  return context.output.mark(target.end) + probe('modify', operation, site, old, value);
}

export function update(context: Context, node: NodeOf<'UpdateExpression'>): string {
  const target = unwrap(node.argument);
  const isCompound = target.type === 'MemberExpression';
  const site = context.site(node, { operator: node.operator, family: 'operator', isPrefix: node.prefix, isCompound });
  if (isCompound) {
    const old = loaded(context, target, { isCompound, operand: spanOf(node) });
    return probe('updateAt', site, setting(context, target, node, true), old);
  }
  const value = `${RUNTIME}value`;
  return probe(
    'update',
    site,
    variable(context, target as Identifier),
    `${value}=>${store(context, target, node, () => value)}`,
  );
}
