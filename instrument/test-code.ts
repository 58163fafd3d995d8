// What is special about the code of tests.
import { Role } from '../trace/format.ts';
import { isFunction, parentOf, unwrap, type FunctionNode, type Node, type NodeOf } from './ast.ts';

/** The names along `a.b(c).d`, with `()` for each call: `a.b().d`. */
export function chainOf(given: Node): string {
  const node = unwrap(given);
  if (node.type === 'Identifier') return node.name;
  if (node.type === 'MetaProperty') return `${node.meta.name}.${node.property.name}`;
  if (node.type === 'CallExpression') return `${chainOf(node.callee)}()`;
  if (node.type === 'AwaitExpression') return chainOf(node.argument);
  if (node.type !== 'MemberExpression') return '?';
  return `${chainOf(node.object)}.${node.computed ? '?' : chainOf(node.property)}`;
}

/** Longer chains are no assertions, and looking at each call of one would take quadratic time. */
const LONGEST_CHAIN = 12;

function isShort(given: Node, left = LONGEST_CHAIN): boolean {
  const node = unwrap(given);
  const inner =
    node.type === 'CallExpression' ? node.callee : node.type === 'MemberExpression' ? node.object : undefined;
  return inner === undefined || (left > 0 && isShort(inner, left - 1));
}

const TEST = /^(?:(?:t|tap)\.test|[fx]?(?:it|describe)|test|tape|suite)(?:\.(?:only|serial|concurrent))*$/;
const HOOK = /^(?:before|after)(?:All|Each)?$/;
const SUBJECT = /^(?:(?:\w*chai\w*|vitest|Code|t|ctx|context)\.)?(?:expect|expectAsync|assume)(?:\.soft)?(?:$|\(\))/;

/** It counts only where the callee turns out to be neither traced nor modelled. */
export function roleOf({ callee, arguments: args }: NodeOf<'CallExpression'>): Role {
  const chain = isShort(callee) ? chainOf(callee) : '';
  if (TEST.test(chain) ? args.some(isFunction) : HOOK.test(chain) && args[0] && isFunction(args[0]))
    return Role.Declaration;
  const [subject] = SUBJECT.exec(chain) ?? [];
  if (subject !== undefined) return subject.endsWith(')') ? Role.Matcher : Role.Subject;
  if (chain.includes('.should.')) return Role.Should;
  return /^(?:(?:\w+\.)?assert|should)(?:\.\w+)*$/.test(chain) ? Role.Assertion : Role.None;
}

/** Whether a function is that of a test, a suite or a hook. */
export function isTestBody(node: FunctionNode): boolean {
  const call = parentOf(node);
  return call?.type === 'CallExpression' && roleOf(call) === Role.Declaration;
}

/** For the function of a test or a hook: the name of the parameter that may be the callback which ends it. */
export function doneOf(node: FunctionNode): string | undefined {
  const last = node.params.at(-1);
  return last?.type === 'Identifier' && isTestBody(node) && last.name !== 'this' ? last.name : undefined;
}

const READ_BY_COMPILER =
  /^(?:(?:jest|vi|vitest)\.(?:mock|unmock|deepUnmock|enableAutomock|disableAutomock|hoisted)|import\.meta\.glob)\(\)/;

/** Jest and Vitest find these statements by their syntax, to hoist or expand them, so they stay as they are. */
export function isReadByCompiler(node: Node): boolean {
  const values =
    node.type === 'VariableDeclaration'
      ? node.declarations.map(({ init }) => init)
      : [node.type === 'ExpressionStatement' ? node.expression : null];
  return values.some((value) => value !== null && isShort(value) && READ_BY_COMPILER.test(chainOf(value)));
}

/** Whether a statement declares a test, a hook or a mock. */
export function isTestDeclaration(statement: Node): boolean {
  const call = statement.type === 'ExpressionStatement' ? statement.expression : undefined;
  return call?.type === 'CallExpression' && (roleOf(call) === Role.Declaration || isReadByCompiler(statement));
}

/** The leftmost operand of a condition such as `a && b` or `a !== undefined`. */
function firstOperandOf(given: Node): Node {
  const node = unwrap(given);
  const isGuard = 'operator' in node && 'left' in node && /^(?:&&|!==?)$/.test(node.operator);
  return isGuard ? firstOperandOf(node.left) : node;
}

/** Whether a statement holds the tests that Vitest finds inside a source: `if (import.meta.vitest) { … }`. */
export function isInSourceTest(statement: Node): boolean {
  if (parentOf(statement)?.type !== 'Program') return false;
  const guard =
    statement.type === 'IfStatement'
      ? statement.test
      : statement.type === 'ExpressionStatement' && statement.expression;
  const first = guard && firstOperandOf(guard);
  return first && isShort(first) && chainOf(first) === 'import.meta.vitest';
}

/** Node words the message of `assert(x)` from the file's text at the call's column, so nothing should go before it. */
export function bareAssertionOf(node: Node): Node | undefined {
  if (node.type === 'ExpressionStatement') return bareAssertionOf(node.expression);
  const isBare = node.type === 'CallExpression' && node.arguments.length === 1 && roleOf(node) === Role.Assertion;
  return isBare && node.arguments[0].type !== 'SpreadElement' ? node.arguments[0] : undefined;
}
