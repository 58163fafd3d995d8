// Code that stays as the user wrote it, and is approximated like a call into a library: `eval`, `with` and macros.
//
//   eval(a)   =>   token = opaque(step(CALL, c, void 0, x$, a$), [() => x, () => a]), v = eval(a),
//                  d = x$ = a$ = done(token, v)
//
// It may have read or written any variable in reach, here `x` and `a`, so a slice is too large rather than too small.
import { isTypeOnly, walk, type Node, type NodeOf } from '../ast.ts';
import type { Binding } from '../scopes.ts';
import { FRAME, probe, type Context } from './context.ts';
import { operands } from './expressions.ts';
import { combine, Effects, leaf, step, stepped, type Traced } from './traced.ts';
import { originOfVariable } from './variables.ts';

/** The variables from outside that code mentions. */
export function freeVariables(context: Context, root: Node): Binding[] {
  const visible = new Set(context.scopes.visibleAt(root));
  const names = new Set<string>();
  walk(root, (node) => {
    if (node.type === 'Identifier' || node.type === 'JSXIdentifier') names.add(node.name);
    return !isTypeOnly(node) && node.type !== 'Decorator';
  });
  return [...visible].filter(({ name }) => names.has(name));
}

interface Opaque {
  before: string[];
  /** Code that ends it, given its result, and evaluates to the result's origin. */
  finish(result: string): string;
}

/** `parts` were evaluated for it; it may read `variables`, and write those of them that are `writable`. */
export function beginOpaque(
  context: Context,
  node: Node,
  name: string,
  parts: Traced[],
  variables: Binding[],
  writable: boolean,
): Opaque {
  const readers = [...parts.map(({ code }) => code), ...variables.map((variable) => variable.name)];
  const uses = variables.flatMap((variable) => {
    const origin = originOfVariable(context, variable.name, variable);
    return origin === undefined ? [] : { origin, spans: [] };
  });
  const first = context.lineAt(node.start);
  const lines = Array.from({ length: context.lineAt(node.end) - first + 1 }, (_, i) => first + i);
  const inputs = combine([leaf(context, node, '', { uses, lines }), ...parts], 'void 0');
  const token = context.fn.value();
  const made = step(context, { kind: 'call', name }, node, inputs);
  const written = variables.filter((variable) => writable && variable.written && !variable.constant);
  return {
    before: [...inputs.before, `${token}=${probe('opaque', made, `[${readers.map((code) => `()=>${code}`).join()}]`)}`],
    finish: (result) =>
      [...written.map((variable) => context.shadowOf(variable)), probe('done', token, result)].join('='),
  };
}

function evaluate(context: Context, node: Node, { before, finish }: Opaque, code: string): Traced {
  const [value, origin] = [context.fn.value(), context.fn.origin()];
  return stepped(
    [...before, `${value}=${code}`, `${origin}=${finish(value)}`],
    value,
    origin,
    node,
    context.lineAt(node.start),
  );
}

export function directEval(context: Context, node: NodeOf<'CallExpression'>): Traced {
  const sources = node.arguments.map((each) => (each.type === 'SpreadElement' ? each.argument : each));
  const parts = operands(context, sources, Effects.Writes);
  const args = parts.map(({ code }, i) => (sources[i] === node.arguments[i] ? code : `...${code}`));
  const opaque = beginOpaque(context, node, 'eval', parts, context.scopes.visibleAt(node), true);
  return evaluate(context, node, opaque, `${context.mark(node)}eval(${args.join()})`);
}

/** A macro's own name is left out, since it stands for nothing at run time. */
export function macro(context: Context, node: Node): Traced {
  const variables = freeVariables(context, node).filter(({ importedBy }) => importedBy === undefined);
  return evaluate(context, node, beginOpaque(context, node, 'macro', [], variables, false), context.output.copy(node));
}

/** Any name in its body may be a property, which even a probe's name would be looked up as. */
export function withStatement(context: Context, node: NodeOf<'WithStatement'>): string {
  const parts = operands(context, [node.object], Effects.Writes);
  const code = context.output.splice(node, [[node.object, parts[0].code]]);
  const { before, finish } = beginOpaque(context, node, 'with', parts, freeVariables(context, node), true);
  return `${before.join()};try{${code}\n}finally{${FRAME}.result=${finish('void 0')}}`;
}
