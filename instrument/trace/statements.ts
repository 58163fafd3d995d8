// Statements other than loops and module declarations.
//
//   if (a) x = b;   =>   if ((c1 = step(PREDICATE, c, a, a$), a)) { x = b, x$ = step(WRITE, c1, b, b$) }
//
// Each region of control dependence has a variable, here `c1`, with the latest predicate that governs it. The regions
// come from the flow graph, so code after an early `return` depends on the test before that.
import type { PredicateKind, Span } from '../../trace/format.ts';
import { isFunction, isLoop, isTypeOnly, parentOf, spanOf, type Node, type NodeOf } from '../ast.ts';
import { superCallOf } from '../compiler-syntax.ts';
import type { Key } from '../control/dependence.ts';
import { isReadByCompiler } from '../test-code.ts';
import { superStatement } from './calls.ts';
import { classCode } from './classes.ts';
import { FRAME, probe, type Context } from './context.ts';
import { expression, namedAs } from './expressions.ts';
import { declare, functionCode, handOver, returning } from './functions.ts';
import { loop } from './loops.ts';
import { moduleDeclaration } from './modules.ts';
import { withStatement } from './opaque.ts';
import { watchesBefore } from './paths.ts';
import { Bindings, destructure } from './patterns.ts';
import { combine, discard, Effects, effectsOf, hold, leaf, pin, sequence, step } from './traced.ts';
import { enumDeclaration, namespace } from './typescript.ts';
import { recordWrite } from './variables.ts';

export const statements = (context: Context, body: Node[]): string =>
  body.map((node) => statement(context, node)).join('');

/** `labels` are those that stand directly before it. */
export function statement(context: Context, node: Node, labels: string[] = []): string {
  if (isTypeOnly(node)) return `${context.output.copy(node)};`;
  if (node.type === 'LabeledStatement') return statement(context, node.body, [...labels, node.label.name]);
  if (isLoop(node)) return measured(context, () => loop(context, node, labels));
  context.enter(node, spanOf(node));
  const watches = watchesBefore(context, node);
  const emit = (): string => visit(context, node);
  const code = mayCallAtTop(context, node) ? measured(context, emit) : context.fn.scoped(emit);
  // A label on a declaration does nothing, and braces around one would change its scope.
  if (labels.length === 0 || isFunction(node)) return watches + code;
  return `${labels.map((label) => `${label}:`).join('')}{${watches}${code}}`;
}

/** A module's own statements run once, so it costs nothing to see whether their calls were long. */
function mayCallAtTop(context: Context, node: Node): boolean {
  const inner = node.type === 'ExportNamedDeclaration' ? node.declaration : node;
  const evaluates = inner?.type === 'ExpressionStatement' || inner?.type === 'VariableDeclaration';
  return evaluates && parentOf(node)?.type === 'Program' && effectsOf(context, inner) === Effects.Writes;
}

/** Tells the runtime how many steps a statement took, as what follows a long one gets an allowance of values. */
function measured(context: Context, emit: () => string): string {
  return context.fn.scoped(() => {
    const [start, first] = [context.fn.origin(), context.sites.length];
    const code = emit();
    if (context.sites.length === first || context.folds) return code;
    return `${start}=${probe('now')};${code};${probe('ended', context.output.site(first), start)};`;
  });
}

/** The body of an `if` or a loop. */
export function nested(context: Context, node: Node): string {
  const code = statement(context, node);
  const isOne =
    node.type === 'BlockStatement' || (node.type === 'IfStatement' && code.startsWith(`${context.mark(node)}if`));
  return isOne ? code : `{${code}}`;
}

export function block(context: Context, node: NodeOf<'BlockStatement'>): string {
  const code = statements(context, node.body);
  return `{${declare('let', context.shadowsIn(node))}${code}}`;
}

/** Evaluates the test of `key`, a point of the flow graph. */
export function predicate(context: Context, key: Key, test: Node, name: PredicateKind): string {
  return context.fn.scoped(() => {
    const value = hold(context, expression(context, test));
    const made = step(context, { kind: 'predicate', name }, test, value);
    context.definePredicate(key, 'latest site');
    const governing = context.fn.govern(key, made);
    const outcome = context.options.steers ? [context.decided(governing, value.code)] : [governing, value.code];
    return context.mark(test) + sequence([...value.before, ...outcome]);
  });
}

export function declarators(context: Context, node: NodeOf<'VariableDeclaration'>): string[] {
  return node.declarations.flatMap((declarator) =>
    context.fn.scoped(() => {
      const { id, init } = declarator;
      if (init === null && node.kind === 'var') return (id as NodeOf<'Identifier'>).name;
      const naming = id.type === 'Identifier' ? namedAs(context, id.name) : undefined;
      const value = init ? expression(context, init, naming) : leaf(context, id, '(void 0)', { atom: 'fixed' });
      const bindings = new Bindings('declare');
      destructure(context, bindings, id, value, init ?? id, declarator);
      return bindings.items().map((item, i) => (i === 0 ? context.mark(declarator) + item : item));
    }),
  );
}

const jump = (context: Context, node: Node): string => step(context, 'jump', node, leaf(context, node, 'void 0'));

function visit(context: Context, node: Node): string {
  if (isReadByCompiler(node)) return `${context.output.copy(node)};`;
  switch (node.type) {
    case 'BlockStatement':
      return block(context, node);
    case 'EmptyStatement':
      return ';';
    case 'DebuggerStatement':
      return 'debugger;';
    case 'ExpressionStatement': {
      const call = superCallOf(node);
      if (call !== undefined) return superStatement(context, call);
      const value = expression(context, node.expression);
      return `${context.mark(node)}(${[...discard(value), '0'].join()});`;
    }
    case 'VariableDeclaration':
      return declare(node.kind, declarators(context, node));
    case 'FunctionDeclaration':
      return functionCode(context, node, 'default');
    case 'ClassDeclaration':
      return classCode(context, node, 'default');
    case 'IfStatement': {
      context.statement = [node.start, node.consequent.start];
      const test = predicate(context, node, node.test, 'if');
      const consequent = statement(context, node.consequent);
      return `${context.mark(node)}if(${test}){${consequent}}${node.alternate ? `else ${nested(context, node.alternate)}` : ''}`;
    }
    case 'ReturnStatement':
      if (node.argument) return returning(context, node, node.argument);
      return `${[jump(context, node), ...handOver(context)].join()};return;`;
    case 'ThrowStatement': {
      const value = hold(context, expression(context, node.argument));
      const made = step(context, 'throw', node, value, {
        operand: spanOf(node.argument),
        lines: [context.lineAt(node.start)],
      });
      return `${context.mark(node)}throw(${[...value.before, probe('thrown', made, value.code)].join()});`;
    }
    case 'BreakStatement': {
      const label = node.label?.name;
      const target = context.fn.jumps.findLast(({ labels }) => label === undefined || labels.includes(label));
      return `${jump(context, node)};break ${target?.exit ?? label ?? ''};`;
    }
    case 'ContinueStatement':
      return `${jump(context, node)};continue ${node.label?.name ?? ''};`;
    case 'SwitchStatement':
      return switchStatement(context, node);
    case 'TryStatement':
      return tryStatement(context, node);
    case 'WithStatement':
      return withStatement(context, node);
    case 'TSEnumDeclaration':
      return enumDeclaration(context, node);
    case 'TSModuleDeclaration':
      return namespace(context, node as Parameters<typeof namespace>[1]);
    default:
      return moduleDeclaration(context, node, (declaration) => visit(context, declaration));
  }
}

function switchStatement(context: Context, node: NodeOf<'SwitchStatement'>): string {
  context.statement = [node.start, node.discriminant.end + 1];
  const subject = pin(context, expression(context, node.discriminant), Effects.Writes);
  const origin = context.fn.origin();
  subject.before.push(`${origin}=${step(context, 'value', node.discriminant, subject)}`);
  const uses = [{ origin, spans: [spanOf(node.discriminant)] }];

  const { steers } = context.options;
  context.fn.jumps.push({ labels: [] });
  const cases = node.cases.map((each) => {
    const { test } = each;
    if (test === null) return `default:${statements(context, each.consequent)}`;
    const head: Span = [each.start, test.end];
    context.enter(each, head);
    const label = context.fn.scoped(() => {
      const value = hold(context, expression(context, test));
      const comparison = combine(
        [leaf(context, each, '', { uses: [...uses] }), value],
        `${subject.code}===${value.code}`,
      );
      const made = step(context, { kind: 'predicate', name: 'case' }, head, comparison);
      context.definePredicate(each, 'latest site');
      const governing = context.fn.govern(each, made);
      const outcome = steers ? [context.decided(governing, comparison.code)] : [governing, value.code];
      return sequence([...comparison.before, ...outcome]);
    });
    return `case ${label}:${statements(context, each.consequent)}`;
  });
  context.fn.jumps.pop();
  return `{${declare('let', context.shadowsIn(node))}${context.mark(node)}switch(${[...subject.before, steers ? 'true' : subject.code].join()}){${cases.join('')}}}`;
}

function tryStatement(context: Context, node: NodeOf<'TryStatement'>): string {
  const { fn } = context;
  const [invocation, control] = [fn.value(), fn.origin()];
  const state = fn.has('co') ? [invocation, fn.coroutine] : [invocation];
  for (const key of [node, node.finalizer]) if (key) context.definePredicate(key, 'transparent');
  let code = `${invocation}=${FRAME}.invocation;${control}=${fn.govern(node, context.control)};try${block(context, node.block)}`;

  const { handler, finalizer } = node;
  if (handler) {
    const { param } = handler;
    context.enter(handler, [handler.start, handler.body.start]);
    const error = param?.type === 'Identifier' ? param.name : fn.name('error');
    const caught = fn.origin();
    const header = context.header('catch', context.statement, { inputs: [[]] });
    context.definePredicate(handler, 'latest site');
    const bindings = new Bindings('declare');
    const made = fn.govern(node, fn.govern(handler, probe('caught', header, error, ...state)));
    bindings.run(`${caught}=${context.folds ? probe('handling', context.fold, made) : made}`);
    context.control = caught;
    const value = leaf(context, param ?? handler, error, { atom: 'fixed', uses: [{ origin: caught, spans: [] }] });
    if (param?.type === 'Identifier') bindings.run(recordWrite(context, param, param, value));
    else if (param) destructure(context, bindings, param, value, '.catch');
    const body = block(context, handler.body);
    code += `catch(${error}){${declare('let', context.shadowsIn(handler))}${bindings.statement('let')}${body}}`;
  }
  if (finalizer) {
    const result = fn.origin();
    const start = `${fn.govern(finalizer, control)};${result}=${probe('finalize', ...state)};`;
    code += `finally{${start}${block(context, finalizer)}${FRAME}.result=${result}}`;
  }
  return code;
}
