// Functions: a probe on entry gives the call that governs the body, and a `return` hands over its step.
//
//   function g(p) { return p; }   =>   function g(p) {
//                                        c = enter(TAG); p$ = parameter(PARAMETER, c, p, 0);
//                                        return (frame.result = step(RETURN, c, p, p$), p);
//                                      }
//
// No function is wrapped, so each keeps its identity, `name`, `length` and `this`.
import type { MethodDefinition } from 'oxc-parser';
import { FunctionFlag } from '../../trace/format.ts';
import {
  directivesOf,
  keyName,
  parentOf,
  spanOf,
  type ClassNode,
  type FunctionNode,
  type Node,
  type NodeOf,
} from '../ast.ts';
import { withTypes } from '../compiler-syntax.ts';
import { doneOf, isTestBody } from '../test-code.ts';
import { Activation } from './activation.ts';
import { FRAME, probe, type Context } from './context.ts';
import { resumption } from './coroutines.ts';
import { expression } from './expressions.ts';
import { parameterProperties, parameters } from './parameters.ts';
import { statements } from './statements.ts';
import { hold, sequence, step, type Traced } from './traced.ts';

/** Methods that the engine calls to convert an object, with no step of the program to take their result. */
const CONVERSION = /(^|\.)(valueOf|toString)$|Symbol\.(toPrimitive|hasInstance)/;

export interface Method {
  isSetter?: boolean;
  /** For a constructor. */
  owner?: { node: ClassNode; tag: string; onTag(tag: string): void };
}

/** Emits code that has locals of its own. */
export function within<T>(context: Context, body: Node[], emit: (fn: Activation) => T): T {
  const { fn, control, guard, statement, chain } = context;
  context.fn = new Activation(context.folds ? [] : body, fn);
  const result = emit(context.fn);
  Object.assign(context, { fn, control, guard, statement, chain });
  return result;
}

/** Declares the locals of the current function, whose variables' shadows have `home` as theirs. */
export function locals(context: Context, home: Node): string[] {
  return [...context.fn.declarators(), ...context.shadowsIn(home)];
}

export const declare = (keyword: string, declarators: string[]): string =>
  declarators.length > 0 ? `${keyword} ${declarators.join()};` : '';

export function prologueOf(context: Context, directives: Node[]): string {
  return directives
    .map((each) => `${context.output.copy((each as NodeOf<'ExpressionStatement'>).expression)};`)
    .join('');
}

/** Code that hands over a function's result, given as a step, or that says that there is none. */
export function handOver(context: Context, made?: string, value = 'void 0'): string[] {
  const { fn } = context;
  if (context.folds) made ??= probe('returned', context.fold, 0, fn.tag);
  if (fn.has('co')) return [`${fn.coroutine}.give(${made ?? probe('governed', context.control)},${value})`];
  const code = made === undefined ? probe('leave', context.control) : `${FRAME}.result=${made}`;
  return fn.isConversion ? [code, probe('converted', fn.local('converting'))] : [code];
}

export function returning(context: Context, node: Node, argument: Node): string {
  const value: Traced = hold(context, expression(context, argument));
  const made = step(context, 'return', node, value, { operand: spanOf(argument), lines: [context.lineAt(node.start)] });
  return `${context.mark(node)}return(${[...value.before, ...handOver(context, made, value.code), value.code].join()});`;
}

/** In a block, a function declaration may not share its name with another declaration. */
function survivesWrapping(context: Context, body: Node[]): boolean {
  const declared = (node: Node): Node => (node.type === 'LabeledStatement' ? declared(node.body) : node);
  return body
    .map(declared)
    .every((node) => node.type !== 'FunctionDeclaration' || context.scopes.resolve(node.id!)!.declarations === 1);
}

function flagsOf(node: FunctionNode, whole: Node, name: string, method: Method): number {
  const isOrdinary = node === whole && node.type !== 'ArrowFunctionExpression' && !node.async && !node.generator;
  return (
    (node.async ? FunctionFlag.Async : 0) |
    (node.generator ? FunctionFlag.Generator : 0) |
    (isOrdinary || method.owner ? FunctionFlag.Constructor : 0) |
    (CONVERSION.test(name) && !node.async && !node.generator ? FunctionFlag.Conversion : 0)
  );
}

/** The parameters, in parentheses, and the body. `whole` is what `toString` shows. */
export function signatureAndBody(
  context: Context,
  node: FunctionNode,
  whole: Node,
  name: string,
  method: Method,
): [string, string] {
  const block = node.body!;
  const all = block.type === 'BlockStatement' ? block.body : [block];
  const directives = directivesOf(all);
  const body = all.slice(directives.length);
  const flags = flagsOf(node, whole, name, method);
  const site = context.site({ kind: 'function', name }, whole);
  const tag = context.output.header(site, flags);
  method.owner?.onTag(tag);

  return within(context, body, (fn) => {
    Object.assign(fn, {
      site,
      tag,
      isArrow: node.type === 'ArrowFunctionExpression',
      isCold: isTestBody(node),
      classTag: method.owner?.tag ?? '0',
    });
    fn.isConversion = (flags & FunctionFlag.Conversion) !== 0;
    const entry = fn.local(context.folds ? 'f' : 'entry');
    const start = [`${entry}=${context.folds ? probe('enterPackage', tag) : fn.govern('entry', probe('enter', tag))}`];
    if (node.async || node.generator) start.push(`${fn.coroutine}=${probe('coroutine', tag)}`);
    if (fn.isConversion) start.push(`${fn.local('converting')}=${probe('converting')}`);

    Object.assign(context, { control: entry, guard: [], statement: [whole.start, block.start] });
    const { list, place, bindings } = parameters(context, node, method.isSetter ?? false);
    const done = doneOf(node);
    if (done !== undefined) bindings.run(probe('mayEndTest', done));
    const properties = parameterProperties(context, node);
    if (method.owner?.node.superClass) fn.afterSuper = properties;
    else bindings.run(...properties);

    let code = node.generator ? `${resumption(context).join()};` : '';
    if (block.type === 'BlockStatement') {
      code += statements(context, body);
      context.enter('end');
      code += context.mark(block.end - 1);
      if (body.at(-1)?.type !== 'ReturnStatement') code += handOver(context).join();
    } else {
      context.enter(block, spanOf(block));
      code += returning(context, block, block);
    }
    if (node.async && survivesWrapping(context, body)) {
      const error = fn.name('error');
      code = `try{${code}}catch(${error}){throw ${fn.coroutine}.fail(${error})}`;
    }

    if (fn.has('this')) start.push(`${fn.local('this')}=${FRAME}.self`);
    const prologue = prologueOf(context, directives);
    if (place === 'head') {
      const items = [...locals(context, node), `{}=${sequence([...start, '0'])}`, ...bindings.items()];
      return [
        `(${[...list, `...{${items.map((item) => `${fn.name('none')}:${item}`).join()}}`].join()})`,
        `{${prologue}${code}}`,
      ];
    }
    const setUp = `${declare('var', locals(context, node))}${start.join()};${bindings.statement('let')}`;
    return [`(${list.join()})`, `{${prologue}${setUp}${code}}`];
  });
}

export function functionCode(context: Context, node: FunctionNode, label = ''): string {
  const [signature, body] = signatureAndBody(context, node, node, node.id?.name ?? label, {});
  const head = `${context.mark(node)}${node.async ? 'async ' : ''}`;
  if (node.type === 'ArrowFunctionExpression') return `${head}${signature}=>${body}`;
  return `${head}function${node.generator ? '*' : ''} ${node.id?.name ?? ''}${signature}${body}`;
}

/** What follows the key of a method. */
export function methodCode(
  context: Context,
  node: FunctionNode,
  holder: NodeOf<'Property'> | MethodDefinition,
  method: Method = {},
): string {
  const { key } = holder;
  const own = holder.computed ? `[${context.file.text.slice(key.start, key.end)}]` : keyName(key);
  const owner = holder.type === 'MethodDefinition' ? (parentOf(parentOf(holder)!) as ClassNode).id?.name : undefined;
  const name = owner === undefined ? own : method.owner ? `new ${owner}` : `${owner}.${own}`;
  const [list, body] = signatureAndBody(context, node, holder, name, { ...method, isSetter: holder.kind === 'set' });
  return withTypes(context.output, node, list) + body;
}
