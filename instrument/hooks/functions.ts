// Functions and methods.
//
//   function (a) {        function (a) { body: for (;;) {
//     …              =>     const frame = enter(self, this, arguments);
//   }                       try { … } catch (error) { throw fail(frame, error) }
//                           finally { switch (exit(frame)) { case 1: continue body; case 2: return frame.result } }
//                           break } }
//
// The body runs in a loop around a `try`, so that the exit hook sees every way out, and can run the body again.
import type { MethodDefinition } from 'oxc-parser';
import { Exit, type HookSite } from '../../analysis/hooks/format.ts';
import { RUNTIME } from '../../trace/format.ts';
import {
  directivesOf,
  parentOf,
  targetsOf,
  type ClassNode,
  type FunctionNode,
  type Node,
  type NodeOf,
} from '../ast.ts';
import { decoratorsBefore, superCallOf, withTypes } from '../compiler-syntax.ts';
import { pattern } from './assignments.ts';
import { FRAME, probe, SELF, type Context } from './context.ts';
import { hoisted } from './declarations.ts';
import { expression, named, type Naming } from './expressions.ts';
import { returning, statements } from './statements.ts';

const [LOOP, ERROR] = [`${RUNTIME}body`, `${RUNTIME}error`];

/** `entry` makes the frame, and `exit` ends it. `changed` is the statement that takes a changed ending. */
export function framed(entry: string, code: string, exit: string, changed: string): string {
  const ending = `switch(${exit}){case ${Exit.Again}:continue ${LOOP};case ${Exit.Changed}:${changed || `break ${LOOP}`}}`;
  return `${LOOP}:for(;;){const ${FRAME}=${entry};try{${code}}catch(${ERROR}){throw ${probe('fail', FRAME, ERROR)}}finally{${ending}}break}`;
}

export function prologueOf(context: Context, body: Node[]): string {
  return directivesOf(body)
    .map((each) => `${context.output.copy((each as NodeOf<'ExpressionStatement'>).expression)};`)
    .join('');
}

/** The parameters, in parentheses, and the body. `self` is code for the function itself. */
function signatureAndBody(
  context: Context,
  node: FunctionNode,
  site: string,
  self: string,
  lacksThis: boolean,
): [string, string] {
  const block = node.body!;
  const body = block.type === 'BlockStatement' ? block.body : [];
  return context.within({ canSuspend: node.async || node.generator, lacksThis }, () => {
    const parameters = node.params.filter((each) => each.type !== 'Identifier' || each.name !== 'this');
    const list = parameters.map((each) => decoratorsBefore(context.output, each) + pattern(context, each)).join();
    const names = parameters.flatMap(targetsOf).map((each) => (each as NodeOf<'Identifier'>).name);
    const args = node.type === 'ArrowFunctionExpression' ? `[${names.join()}]` : 'arguments';
    const code =
      block.type === 'BlockStatement'
        ? `${statements(context, body, true)}${FRAME}.result=void 0`
        : returning(context, block, block);
    const entry = probe('enter', site, self, lacksThis ? 'void 0' : 'this', args);
    const [inside, exit] = [hoisted(context, node, body, true) + code, probe('exit', site, FRAME)];
    // In a `try`, a compiler would not find the `super()` that it puts the fields after.
    const whole =
      context.file.needsCompiling && body.some(superCallOf)
        ? `const ${FRAME}=${entry};${inside};${exit}`
        : framed(entry, inside, exit, `return ${FRAME}.result`);
    return [`(${list})`, `{${prologueOf(context, body)}${whole}}`];
  });
}

const siteOf = (context: Context, node: FunctionNode, whole: Node, details: Partial<HookSite> = {}): string =>
  context.site(whole, { canSuspend: node.async || node.generator, ...details });

/** `name` is empty for one that is to be anonymous. */
export function functionCode(
  context: Context,
  node: FunctionNode,
  name: string,
  self: string,
): { site: string; code: string } {
  const site = siteOf(context, node, node);
  const isArrow = node.type === 'ArrowFunctionExpression';
  const [signature, body] = signatureAndBody(context, node, site, self, isArrow && context.lacksThis);
  const head = `${context.output.mark(node.start)}${node.async ? 'async ' : ''}`;
  return {
    site,
    code: isArrow
      ? `${head}${signature}=>${body}`
      : `${head}function${node.generator ? '*' : ''} ${name}${signature}${body}`,
  };
}

/** A strict function or an arrow cannot name itself, so each closure is made in a scope that does. */
export function closure(context: Context, node: FunctionNode, naming: Naming): string {
  const own = node.type === 'FunctionExpression' ? node.id?.name : undefined;
  const { site, code } = functionCode(context, node, own ?? '', SELF);
  return `(${SELF}=>${probe('closure', site, `${SELF}=${named(code, own === undefined ? naming : undefined)}`)})()`;
}

/** The text of a method, from its modifiers on. */
export function method(context: Context, node: NodeOf<'Property'> | MethodDefinition): string {
  const value = node.value as FunctionNode;
  const isNew = node.kind === 'constructor';
  const key: [Node, string][] = node.computed ? [[node.key, expression(context, node.key)]] : [];
  const site = siteOf(context, value, node, { holder: context.holder, isNew, operand: [value.start, value.end] });
  const isDerived = isNew && (parentOf(parentOf(node)!) as ClassNode).superClass !== null;
  const [list, body] = signatureAndBody(context, value, site, 'void 0', isDerived);
  return context.output.splice(node, [...key, [value, withTypes(context.output, value, list) + body]]);
}
