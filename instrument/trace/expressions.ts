// Dispatches on the kind of expression, and rewrites those that make no steps.
//
//   x = a + b * 2   =>   v = a + b * 2, x = v, x$ = step(WRITE, c, v, a$, b$)
//
// An operator passes the origins of its operands on to the step that takes its result. Operands keep their order:
// one is put in a temporary if what follows could change it.
import { isFunction, spanOf, unwrap, type Node, type NodeOf } from '../ast.ts';
import { assignment, update } from './assignments.ts';
import { chain, conditional, logical } from './branches.ts';
import { call, construction, dynamicImport, taggedTemplate } from './calls.ts';
import { classCode } from './classes.ts';
import { global, probe, type Context } from './context.ts';
import { awaiting, yielding } from './coroutines.ts';
import { functionCode } from './functions.ts';
import { jsx } from './jsx.ts';
import { array, object } from './literals.ts';
import { deletion, memberRead, membership } from './members.ts';
import { combine, discard, Effects, effectsOf, hold, leaf, pin, watched, type Traced } from './traced.ts';
import { thisUses, variable } from './variables.ts';

/** What a function or class without a name is called: code for its `name`, or only a label for stack traces. */
export type Naming = { key: string; label: string } | { key?: undefined; label: string };

export function expression(context: Context, given: Node, naming?: Naming): Traced {
  const node = unwrap(given);
  const value = watched(context, node, visit(context, node, naming));
  return node === given ? value : watched(context, given, value);
}

/** Rewrites expressions that are evaluated in order. `later` is the effects of what follows them. */
export function operands(
  context: Context,
  nodes: Node[],
  later: number = Effects.None,
  each = (value: Traced): Traced => value,
): Traced[] {
  const following: number[] = [];
  nodes.reduceRight((effects, node, i) => Math.max((following[i] = effects), effectsOf(context, node)), later);
  return nodes.map((node, i) => pin(context, each(expression(context, node)), following[i]));
}

function visit(context: Context, node: Node, naming?: Naming): Traced {
  if (isFunction(node))
    return leaf(context, node, named(context, node, functionCode(context, node, naming?.label), naming));
  switch (node.type) {
    case 'Literal':
      return leaf(
        context,
        node,
        `(${context.output.copy(node)})`,
        'regex' in node ? {} : { atom: 'fixed', isPrimitive: true },
      );
    case 'Identifier':
      return variable(context, node);
    case 'ThisExpression':
      return leaf(context, node, 'this', { atom: 'stable', uses: thisUses(context, node) });
    case 'MetaProperty':
      return leaf(context, node, `${node.meta.name}.${node.property.name}`);
    case 'ClassExpression':
      return hold(context, leaf(context, node, named(context, node, classCode(context, node, naming?.label), naming)));
    case 'TemplateLiteral':
      return template(context, node);
    case 'UnaryExpression':
      return node.operator === 'delete' ? deletion(context, node) : unary(context, node);
    case 'BinaryExpression':
      return node.operator === 'in' ? membership(context, node) : binary(context, node);
    case 'SequenceExpression': {
      const before = node.expressions
        .slice(0, -1)
        .flatMap((each) => context.fn.scoped(() => discard(expression(context, each))));
      const last = expression(context, node.expressions.at(-1)!);
      // The comma makes a value of a reference, which `typeof` can tell.
      return { ...last, before: [...before, ...last.before], code: last.atom ? last.code : `(0,${last.code})` };
    }
    case 'LogicalExpression':
      return logical(context, node);
    case 'ConditionalExpression':
      return conditional(context, node);
    case 'ChainExpression':
      return chain(context, node, () => expression(context, node.expression));
    case 'MemberExpression':
      return memberRead(context, node);
    case 'AssignmentExpression':
      return assignment(context, node);
    case 'UpdateExpression':
      return update(context, node);
    case 'CallExpression':
      return call(context, node);
    case 'NewExpression':
      return construction(context, node);
    case 'TaggedTemplateExpression':
      return taggedTemplate(context, node);
    case 'ImportExpression':
      return dynamicImport(context, node);
    case 'ArrayExpression':
      return array(context, node);
    case 'ObjectExpression':
      return object(context, node);
    case 'AwaitExpression':
      return awaiting(context, node);
    case 'YieldExpression':
      return yielding(context, node);
    case 'JSXElement':
    case 'JSXFragment':
      return jsx(context, node);
    default:
      throw new Error(`whyslice does not know the syntax ${node.type}`);
  }
}

/** Gives a function the name that it would have had, and never that of a temporary. */
function named(context: Context, node: Node & { id: unknown }, code: string, naming?: Naming): string {
  if (node.id || naming === undefined) return probe('same', code);
  if (naming.key === undefined) return `(${global('names')}[${context.quote(naming.label)}]=${code})`;
  const isLiteral = naming.key.startsWith('"') && naming.key !== '"__proto__"';
  return `({${isLiteral ? naming.key : `[${naming.key}]`}:${code}})[${naming.key}]`;
}

export const namedAs = (context: Context, name: string): Naming => ({ key: context.quote(name), label: name });

/** Code for a value that an operator will convert to a primitive. */
function converted(value: Traced): string {
  if (value.isPrimitive) return value.code;
  value.converts = true;
  const told = probe('operand', value.code);
  // The test costs less than the call, and V8 compiles only the side that has run.
  return value.atom === undefined ? told : `(typeof ${value.code}=="object"?${told}:${value.code})`;
}

/** Those that are used on dates and arrays, whose contents then count. */
const CONVERTING = new Set(['+', '-', '<', '>', '<=', '>=', '==', '!=']);

export function operate(
  context: Context,
  left: Traced,
  operator: string,
  right: Traced,
  at: number,
  leftOperator?: string,
): Traced {
  const converts =
    (context.folds ? operator === '+' : CONVERTING.has(operator)) &&
    !/^\(?.*\bnull\)$/.test(right.atom === 'fixed' ? right.code : '');
  let a = converts ? converted(left) : left.code;
  const b = converts ? converted(right) : right.code;
  // `a + b + c` needs no parentheses, and V8 parses a long one without recursion only if it has none.
  if (leftOperator === operator && operator !== '**' && left.atom === undefined) a = a.slice(1, -1);
  // A compiler's source map may put an operator's error at its left operand.
  if (left.atom !== undefined) a = context.mark(at) + a;
  return combine([left, right], `(${a} ${context.mark(at)}${operator} ${b})`, { isPrimitive: true });
}

function binary(context: Context, node: NodeOf<'BinaryExpression'>): Traced {
  const [left, right] = operands(context, [node.left, node.right]);
  const inner = unwrap(node.left);
  const at = context.file.text.indexOf(node.operator, node.left.end);
  return operate(
    context,
    left,
    node.operator,
    right,
    at,
    inner.type === 'BinaryExpression' ? inner.operator : undefined,
  );
}

function unary(context: Context, node: NodeOf<'UnaryExpression'>): Traced {
  const value = expression(context, node.argument);
  const code = `(${context.mark(node)}${node.operator} ${node.operator === '+' ? converted(value) : value.code})`;
  const constant = node.operator !== '+' && node.argument.type === 'Literal' && value.atom;
  return combine([value], code, { isPrimitive: true, atom: constant || undefined });
}

function template(context: Context, node: NodeOf<'TemplateLiteral'>): Traced {
  // Each part becomes text before the next is evaluated.
  const parts = operands(context, node.expressions, Effects.None, (value) =>
    value.isPrimitive ? value : combine([value], `\`\${${converted(value)}}\``),
  );
  const text = node.quasis.map(({ value }, i) => value.raw + (i < parts.length ? `\${${parts[i].code}}` : '')).join('');
  const whole = combine(parts, `${context.mark(node)}\`${text}\``, { isPrimitive: true });
  const [first, last] = spanOf(node).map((offset) => context.lineAt(offset));
  whole.lines.unshift(...Array.from({ length: last - first + 1 }, (_, i) => first + i));
  return whole;
}
