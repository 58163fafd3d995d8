// Some of V8's TypeErrors quote the source, which in instrumented code would be a temporary. The runtime throws
// those errors itself, with the texts made here.
import { DESCRIBED, NULLISH, NULLISH_FORM } from '../trace/format.ts';
import { keyName, unwrap, type Node, type NodeOf } from './ast.ts';

const INTERMEDIATE = '(intermediate value)';
/** Every call of a long chain quotes the chain so far, which would take quadratic space. */
const DEEPEST = 40;

/** An expression as V8's CallPrinter shows it. */
export function quote(given: Node, depth = 0): string {
  const node = unwrap(given);
  const inner = (child: Node | null): string =>
    child === null || depth > DEEPEST ? INTERMEDIATE : quote(child, depth + 1);
  switch (node.type) {
    case 'Identifier':
      return node.name;
    case 'ThisExpression':
      return 'this';
    case 'Literal':
      if ('regex' in node) return node.raw ?? INTERMEDIATE;
      return typeof node.value === 'string' ? `"${node.value}"` : 'bigint' in node ? INTERMEDIATE : String(node.value);
    case 'TemplateLiteral':
      return node.expressions.length > 0 ? node.expressions.map(inner).join('') : `"${node.quasis[0].value.cooked}"`;
    case 'ChainExpression':
      return depth === 0 ? inner(node.expression) : INTERMEDIATE;
    case 'MemberExpression': {
      const { property, optional } = node;
      const named = node.computed
        ? property.type === 'Literal' && typeof property.value === 'string'
        : property.type === 'Identifier';
      if (named) return `${inner(node.object)}${optional ? '?.' : '.'}${keyName(property)}`;
      return `${inner(node.object)}${optional ? '?.' : ''}[${node.computed ? inner(property) : keyName(property)}]`;
    }
    case 'CallExpression':
      return `${inner(node.callee)}(...)`;
    case 'TaggedTemplateExpression':
      return `${inner(node.tag)}(...)`;
    case 'BinaryExpression':
    case 'LogicalExpression':
      return `(${inner(node.left)} ${node.operator} ${inner(node.right)})`;
    case 'SequenceExpression':
      return `(${node.expressions.map(inner).join(' , ')})`;
    case 'UnaryExpression':
      return `(${node.operator}${node.operator.length > 1 ? ' ' : ''}${inner(node.argument)})`;
    case 'UpdateExpression':
      return node.prefix ? `(${node.operator}${inner(node.argument)})` : `(${inner(node.argument)}${node.operator})`;
    case 'AssignmentExpression':
      return inner(node.left);
    case 'ConditionalExpression':
      return INTERMEDIATE.repeat(3);
    case 'ArrayExpression':
      return `[${node.elements.map(inner).join()}]`;
    case 'SpreadElement':
      return `(...${inner(node.argument)})`;
    case 'ObjectExpression':
      return `{${INTERMEDIATE.repeat(node.properties.length)}}`;
    default:
      return INTERMEDIATE;
  }
}

/** For `for-of` and spread in an array. */
export function notIterable(source: Node, isAsync = false): string {
  const node = unwrap(source);
  const what = isAsync ? 'async iterable' : 'iterable';
  if (node.type !== 'CallExpression') return `${quote(node)} is not ${what}`;
  return `${quote(node.callee)} is not a function or its return value is not ${what}`;
}

export function notSpreadable(source: Node): string {
  const nullish = `${quote(source)} is not iterable (cannot read property ${NULLISH})`;
  return `Spread syntax requires ...iterable[Symbol.iterator] to be a function${NULLISH_FORM}${nullish}`;
}

/** Where a pattern gets its value: an expression, a parameter, the head of a loop, a `catch`, or an outer pattern. */
export type PatternSource = Node | 'parameter' | '.for' | '.catch' | 'nested';

export function arrayPatternError(source: PatternSource, declares: boolean): string {
  if (source === '.for') return '.for is not iterable';
  const isQuoted = declares && typeof source !== 'string' && unwrap(source).type !== 'MemberExpression';
  return isQuoted ? notIterable(source) : `${DESCRIBED} is not iterable (cannot read property Symbol(Symbol.iterator))`;
}

export function objectPatternError(pattern: NodeOf<'ObjectPattern'>, source: PatternSource): string {
  const [first] = pattern.properties as Partial<typeof pattern.properties>;
  const name = first?.type === 'Property' && !first.computed ? keyName(first.key) : undefined;
  if (source === 'nested' && name !== undefined) return `Cannot read properties of ${NULLISH} (reading '${name}')`;
  const quoted =
    source === 'parameter' || source === 'nested' ? DESCRIBED : typeof source === 'string' ? source : quote(source);
  return `Cannot destructure ${name === undefined ? '' : `property '${name}' of `}'${quoted}' as it is ${NULLISH}.`;
}
