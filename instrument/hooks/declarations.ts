// What a function, a file or a block declares before its first statement.
//
//   function (a) { var v; }   =>   … declare(arguments), a = declare(a), declare(v) … var v;
//   function f() {}           =>   var f; f = declare(closure(function () { … }))
//
// Analyses hear of a hoisted name before any statement runs, and a function can still be called above its declaration.
import type { HookSite } from '../../analysis/hooks/format.ts';
import { RUNTIME } from '../../trace/format.ts';
import {
  isFunction,
  isTypeOnly,
  parentOf,
  targetsOf,
  walk,
  type FunctionNode,
  type Node,
  type NodeOf,
} from '../ast.ts';
import { probe, SELF, type Context } from './context.ts';
import { closure, functionCode } from './functions.ts';

const namesIn = (node: Node): string[] =>
  targetsOf(node).flatMap((each) => (each.type === 'Identifier' ? each.name : []));

/** Looks through labels and `export`. */
export function functionDeclaredBy(node: Node): FunctionNode | undefined {
  if (node.type === 'LabeledStatement') return functionDeclaredBy(node.body);
  const declared = 'declaration' in node ? node.declaration : node;
  return declared?.type === 'FunctionDeclaration' && declared.body ? declared : undefined;
}

/** A declaration that stays one knows itself by a variable that `announcements` makes beside it. */
const aliasOf = (node: Node): string => `${RUNTIME}self${node.start}`;
const sites = new WeakMap<Node, string>();

export function functionDeclaration(context: Context, node: FunctionNode): string {
  let holder = parentOf(node)!;
  while (/^(Labeled|Export)/.test(holder.type)) holder = parentOf(holder)!;
  const isAnnounced = node.id && holder.type !== 'IfStatement' && holder.type !== 'SwitchCase';
  const { site, code } = functionCode(context, node, node.id?.name ?? '', isAnnounced ? aliasOf(node) : 'void 0');
  sites.set(node, site);
  return code;
}

const declaring = (context: Context, at: Node, name: string, details: Partial<HookSite>, value: string): string =>
  probe('declare', context.site(at, { name, ...details }), value);

/** For the functions of a list of statements that has been emitted. */
export function announcements(context: Context, at: Node, body: Node[]): string {
  const functions = body.flatMap((each) => functionDeclaredBy(each) ?? []).filter(({ id }) => id);
  // In a cycle of imports, a function may be called before its module has started.
  const keyword = at.type === 'Program' ? 'var' : 'let';
  const parts = functions.map((node) => {
    const { name } = node.id!;
    const isLast = functions.findLast(({ id }) => id!.name === name) === node;
    const told = declaring(context, at, name, { declares: 'function' }, probe('closure', sites.get(node)!, name));
    return `${keyword} ${aliasOf(node)}=${name};${context.quietly(isLast ? [told] : [])}`;
  });
  return parts.join('');
}

function variablesIn(body: Node[]): [string, FunctionNode | undefined][] {
  const found: [string, FunctionNode | undefined][] = [];
  for (const statement of body) {
    const declared = functionDeclaredBy(statement);
    if (declared?.id) found.push([declared.id.name, declared]);
    walk(statement, (node) => {
      if (isFunction(node) || isTypeOnly(node) || /^(Class|TSModule|With)|Expression$/.test(node.type)) return false;
      if (node.type === 'VariableDeclaration' && node.kind === 'var')
        found.push(...namesIn(node).map((name): [string, undefined] => [name, undefined]));
    });
  }
  return found;
}

/**
 * Declares in the order that Jalangi2 does. In a body that `isFramed`, a function declaration would belong to the
 * block of the `try`, so it becomes a `var`.
 */
export function hoisted(
  context: Context,
  node: FunctionNode | NodeOf<'Program'>,
  body: Node[],
  isFramed: boolean,
): string {
  const parts: string[] = [];
  const declare = (name: string, details: Partial<HookSite>, value = name): string =>
    declaring(context, node, name, details, value);
  const variables = variablesIn(body);
  const names = new Set(variables.map(([name]) => name));
  // What the body declares with `let` would hide these, and they would be read too early.
  const lexical = new Set(
    body.flatMap((each) => (each.type === 'VariableDeclaration' && each.kind !== 'var' ? namesIn(each) : [])),
  );
  const parameters = node.type === 'Program' ? [] : node.params.map(namesIn).filter(([name]) => name !== 'this');

  if (node.type !== 'Program') {
    if (node.type !== 'ArrowFunctionExpression' && !lexical.has('arguments'))
      parts.push(declare('arguments', { declares: 'arguments' }));
    const own = node.type === 'FunctionExpression' ? node.id?.name : undefined;
    if (own !== undefined && !names.has(own) && !parameters.flat().includes(own))
      parts.push(declare(own, { declares: 'function' }, SELF));
    parameters.forEach((each, index) =>
      parts.push(...each.map((name) => `${name}=${declare(name, { declares: 'parameter', index })}`)),
    );
  }
  const functions = new Map(variables.filter(([, declared]) => declared));
  for (const name of names) {
    const declared = functions.get(name);
    if (declared === undefined && !parameters.flat().includes(name))
      parts.push(declare(name, { declares: 'variable' }));
    if (declared === undefined || !isFramed) continue;
    parts.push(
      `${name}=${declare(name, { declares: 'function' }, closure(context, declared, context.output.quote(name)))}`,
    );
  }
  for (const each of body) {
    const imported = each.type === 'ImportDeclaration' ? each.specifiers : [];
    parts.push(...imported.map(({ local }) => declare(local.name, { declares: 'variable' }, 'void 0')));
  }
  const converted = isFramed && functions.size > 0 ? `var ${[...functions.keys()].join()};` : '';
  return converted + context.quietly(parts) + (isFramed ? '' : announcements(context, node, body));
}
