// Statements keep their keywords, and the expressions in them get probes.
//
//   if (a) …     =>   if (end(test(read(a)))) { … }
//   let x = a;   =>   let x = end(write(read(a)));
//   return a;    =>   return end(give(frame, read(a)));
//
// The engine still does every jump itself, so labels, `finally` and the closing of iterators work as they did.
import { isTypeOnly, spanOf, type Node, type NodeOf } from '../ast.ts';
import { holdsExport, plainEnum, superCallOf } from '../compiler-syntax.ts';
import { notIterable } from '../quotes.ts';
import { isReadByCompiler } from '../test-code.ts';
import { announced, destructuring, pattern, store, written } from './assignments.ts';
import { classCode } from './classes.ts';
import { FRAME, HELD, probe, type Context } from './context.ts';
import { announcements, functionDeclaration, functionDeclaredBy } from './declarations.ts';
import { condition, ended, expression, source, withChildren } from './expressions.ts';

/** In a body that `isFramed`, the function declarations have been moved to the top. */
export function statements(context: Context, body: Node[], isFramed = false): string {
  const kept = isFramed ? body.filter((node) => !functionDeclaredBy(node) && node.type !== 'TSDeclareFunction') : body;
  return kept.map((node) => statement(context, node)).join('');
}

function block(context: Context, node: Node & { body: Node[] }, start = ''): string {
  const code = statements(context, node.body);
  return `{${start}${announcements(context, node, node.body)}${code}}`;
}

const resumption = (context: Context): string => context.quietly(context.canSuspend ? [probe('resume', FRAME)] : []);

export function returning(context: Context, node: Node, argument: Node | null): string {
  const value = argument ? [expression(context, argument)] : [];
  const code = ended(
    context,
    node,
    probe('give', context.site(node, { operand: spanOf(argument ?? node) }), FRAME, ...value),
  );
  // In an async generator, a `return` with an operand takes a turn longer.
  return argument || !context.canSuspend ? `return ${code};` : `{${code};return}`;
}

function declarators(context: Context, { kind, declarations }: NodeOf<'VariableDeclaration'>): string {
  const declares = kind === 'var' ? undefined : 'variable';
  const parts = declarations.map((declarator) => {
    const { id, init } = declarator;
    if (id.type !== 'Identifier') {
      const code = destructuring(context, id, init!, true);
      return `${code},{}=(${[...announced(context, id, kind !== 'var'), ended(context, init!, '0')].join()})`;
    }
    if (init === null)
      return declares ? `${id.name}=${probe('declare', context.site(id, { name: id.name, declares }))}` : id.name;
    const value = expression(context, init, context.output.quote(id.name));
    return `${id.name}=${ended(context, init, written(context, id, declarator, value, { declares, operand: spanOf(init) }))}`;
  });
  return `${kind} ${parts.join()}`;
}

function eachLoop(context: Context, node: NodeOf<'ForInStatement' | 'ForOfStatement'>, labels: string): string {
  const { left, right } = node;
  const isAwaited = node.type === 'ForOfStatement' && node.await;
  const hook = node.type === 'ForInStatement' ? '"forIn"' : '"forOf"';
  const passed = probe('pass', hook, context.site(right), expression(context, right));
  const items = node.type === 'ForInStatement' ? passed : source(context, right, passed, notIterable(right, isAwaited));
  const declared = left.type === 'VariableDeclaration' ? left : undefined;
  const target = declared?.declarations[0].id ?? left;
  // A variable that is fresh in each pass must be bound by the head.
  const isInHead = (declared !== undefined && declared.kind !== 'var') || target.type !== 'Identifier' || isAwaited;
  const head = isInHead ? `${declared?.kind ?? ''} ${pattern(context, target)}` : HELD;
  const binding = isInHead
    ? announced(context, target, declared !== undefined && declared.kind !== 'var')
    : [
        ended(
          context,
          node,
          store(context, target, node, () => HELD),
        ),
      ];
  const before = declared && !isInHead ? `${declarators(context, declared)};` : '';
  const body = statement(context, node.body);
  const keyword = node.type === 'ForInStatement' ? 'in' : 'of';
  const start = `${labels}${context.output.mark(node.start)}for`;
  if (!isAwaited) return `{${before}${start}(${head} ${keyword} ${items}){${context.quietly(binding)}${body}}}`;
  const suspend = (...value: string[]): string => probe('suspend', context.site(node), FRAME, ...value);
  const pass = `${resumption(context)}${context.quietly(binding)}try{${body}}finally{${suspend()}}`;
  return `try{${start} await(${head} of ${suspend(items)}){${pass}}}finally{${resumption(context)}}`;
}

function switchStatement(context: Context, node: NodeOf<'SwitchStatement'>): string {
  const subject = ended(context, node.discriminant, expression(context, node.discriminant));
  const cases = node.cases.map(({ test, consequent }) => {
    if (test === null) return `default:${statements(context, consequent)}`;
    const label = expression(context, test);
    const comparison = context.site(test, { operator: '===', family: 'operator', isCase: true });
    const matches = probe('matches', comparison, context.site(test, { family: 'condition' }), HELD, label);
    return `case ${ended(context, test, matches)}:${statements(context, consequent)}`;
  });
  return `switch(${probe('hold', subject)}){${cases.join('')}}`;
}

function tryStatement(context: Context, { block: body, handler, finalizer }: NodeOf<'TryStatement'>): string {
  let code = `try${block(context, body)}`;
  if (handler) {
    const { param } = handler;
    const told = !param
      ? []
      : param.type === 'Identifier'
        ? [
            `${param.name}=${probe('declare', context.site(handler, { name: param.name, declares: 'catch' }), param.name)}`,
          ]
        : announced(context, param, true);
    code += `catch${param ? `(${pattern(context, param)})` : ''}{${resumption(context)}${context.quietly(told)}${block(context, handler.body)}}`;
  }
  return finalizer ? `${code}finally${block(context, finalizer, resumption(context))}` : code;
}

function exporting(context: Context, node: NodeOf<'ExportNamedDeclaration' | 'ExportDefaultDeclaration'>): string {
  const { declaration } = node;
  if (!declaration) return `${context.output.copy(node)};`;
  const isDeclaration = declaration.type.endsWith('Declaration');
  const code = isDeclaration ? statement(context, declaration) : `${expression(context, declaration, '"default"')};`;
  if (holdsExport(declaration)) return code;
  return `export ${node.type === 'ExportDefaultDeclaration' ? 'default ' : ''}${code}`;
}

/** `labels` is the text of those that stand directly before it. */
function statement(context: Context, node: Node, labels = ''): string {
  if (isTypeOnly(node) || isReadByCompiler(node)) return `${context.output.copy(node)};`;
  const nested = (body: Node): string =>
    body.type === 'IfStatement' ? statement(context, body) : `{${statement(context, body)}}`;
  const test = (given: Node): string => ended(context, node, condition(context, given, expression(context, given)));
  const effect = (given: Node | null): string => (given ? ended(context, node, expression(context, given)) : '');
  switch (node.type) {
    case 'LabeledStatement':
      return statement(context, node.body, `${labels}${node.label.name}:`);
    case 'FunctionDeclaration':
      return functionDeclaration(context, node);
    case 'WhileStatement':
      return `${labels}while(${test(node.test)})${nested(node.body)}`;
    case 'DoWhileStatement':
      return `${labels}do{${statement(context, node.body)}}while(${test(node.test)});`;
    case 'ForStatement': {
      const init = node.init?.type === 'VariableDeclaration' ? declarators(context, node.init) : effect(node.init);
      return `${labels}for(${init};${node.test ? test(node.test) : ''};${effect(node.update)})${nested(node.body)}`;
    }
    case 'ForInStatement':
    case 'ForOfStatement':
      return eachLoop(context, node, labels);
  }
  if (labels !== '') return `${labels}{${statement(context, node)}}`;
  switch (node.type) {
    case 'BlockStatement':
      return block(context, node);
    case 'ExpressionStatement':
      if (superCallOf(node)) return `${expression(context, node.expression)};${ended(context, node, 'this')};`;
      return `${effect(node.expression)};`;
    case 'VariableDeclaration':
      return `${declarators(context, node)};`;
    case 'ClassDeclaration': {
      const { id } = node;
      return (
        classCode(context, node) +
        context.quietly(
          id ? [probe('declare', context.site(node, { name: id.name, declares: 'function' }), id.name)] : [],
        )
      );
    }
    case 'IfStatement':
      return `if(${test(node.test)}){${statement(context, node.consequent)}}${node.alternate ? `else ${nested(node.alternate)}` : ''}`;
    case 'ReturnStatement':
      return returning(context, node, node.argument);
    case 'ThrowStatement': {
      const value = expression(context, node.argument);
      const code = probe('pass', '"throw"', context.site(node, { operand: spanOf(node.argument) }), value);
      return `${context.output.mark(node.start)}throw ${ended(context, node, code)};`;
    }
    case 'SwitchStatement':
      return switchStatement(context, node);
    case 'TryStatement':
      return tryStatement(context, node);
    // Any name in its body may be a property, which even a probe's name would be looked up as.
    case 'WithStatement':
      return `{${context.output.splice(node, [[node.object, probe('pass', '"with"', context.site(node.object), expression(context, node.object))]])}\n}`;
    case 'ExportNamedDeclaration':
    case 'ExportDefaultDeclaration':
      return exporting(context, node);
    case 'TSModuleDeclaration':
      return withChildren(context, node, (child) =>
        child.type === 'TSModuleBlock' ? context.within({ lacksThis: true }, () => block(context, child)) : undefined,
      );
    case 'TSEnumDeclaration':
      return plainEnum(context.output, node);
    case 'TSExportAssignment':
      return `export=${expression(context, node.expression)};`;
    default:
      return `${context.output.copy(node)};`;
  }
}
