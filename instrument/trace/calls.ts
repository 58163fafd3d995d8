// Calls: a probe that passes the origins, the call itself, and a probe that takes the result's origin.
//
//   f(a)   =>   callee = f, d = relay(ARGUMENT, c, a, a$),
//               (token = call(CALL, c, f$, 0, callee?.[CALLEE], d)) && (callee = indirect(…), token = frame.token),
//               v = callee(a), d = done(token, v)
//
// The callee is evaluated before the arguments. A traced function is called by the program's own code, so no probe is
// on the stack. `indirect` is for all other callees, such as built-ins that have a model.
import { Role } from '../../trace/format.ts';
import { isFunction, spanOf, unwrap, type Node, type NodeOf } from '../ast.ts';
import { isMacro } from '../compiler-syntax.ts';
import { notSpreadable, quote } from '../quotes.ts';
import { isDirectEval } from '../scopes.ts';
import { roleOf } from '../test-code.ts';
import { chain, optionalLink } from './branches.ts';
import { FRAME, global, probe, type Context } from './context.ts';
import { expression, operands } from './expressions.ts';
import { asCaller, foldedCall } from './folding.ts';
import { list } from './literals.ts';
import { member, read } from './members.ts';
import { directEval, macro } from './opaque.ts';
import {
  combine,
  distinct,
  Effects,
  effectsOf,
  hold,
  leaf,
  pin,
  single,
  step,
  stepped,
  watched,
  type Traced,
} from './traced.ts';

interface Callee {
  value: Traced;
  receiver?: Traced;
  /** Where V8 would report the call. */
  at: number;
}

export interface Arguments {
  before: string[];
  /** Each value and its origin, unless some are spread. */
  each?: [value: string, origin: string][];
  /** Both, as arrays. */
  values: string;
  origins: string;
}

const effectsOfAll = (context: Context, nodes: Node[]): number =>
  nodes.reduce<number>(
    (most, node) => Math.max(most, effectsOf(context, node)),
    nodes.length > 0 ? Effects.Steps : Effects.None,
  );

function callee(context: Context, given: Node, later: number): Callee {
  const node = unwrap(given);
  if (node.type === 'MemberExpression') {
    // A getter for the method may change the variable that held the receiver.
    const target = member(context, node, Math.max(later, Effects.Steps));
    const value = pin(context, watched(context, node, read(context, target)), later);
    target.before.push(...value.before);
    return { value: { ...value, before: target.before }, receiver: target.object, at: target.at };
  }
  if (node.type === 'ChainExpression' && unwrap(node.expression).type === 'MemberExpression') {
    const receiver = leaf(context, node, context.fn.value());
    const value = chain(context, node, () => {
      const inner = callee(context, node.expression, later);
      inner.value.before.push(`${receiver.code}=${inner.receiver!.code}`);
      return inner.value;
    });
    return { value, receiver, at: node.end };
  }
  return {
    value: hold(context, pin(context, expression(context, given), later)),
    at: node.type === 'Identifier' ? node.start : node.end,
  };
}

/** Passing an argument is a step on the call's line. */
function passing(context: Context, node: Node, value: Traced, line: number): string {
  if (context.folds) return step(context, 'argument', node, value);
  if (isFunction(node))
    return step(context, { kind: 'argument', name: 'function' }, node, value, { lines: [value.lines[0], line] });
  const isOnLine = context.lineAt(node.start) === line && context.lineAt(node.end) === line;
  if (!isOnLine || distinct(value.uses).length > 1)
    return step(context, 'argument', node, value, { lines: [value.lines[0], line] });
  const { origin, spans } = single(value);
  return probe('relay', context.header('argument', node, { inputs: [spans] }), context.control, value.code, origin);
}

function argumentsOf(context: Context, nodes: Node[], line: number): Arguments {
  if (nodes.some(({ type }) => type === 'SpreadElement')) {
    const { before, code, origins } = list(context, nodes, 'argument', { lines: [line] }, notSpreadable);
    return { before, values: code, origins };
  }
  const before: string[] = [];
  const each = nodes.map((node, i): [string, string] => {
    const emitted = context.fn.scoped(() => {
      const value = hold(context, expression(context, node));
      return { value, made: passing(context, node, value, line) };
    });
    const { value, made } = emitted;
    const isConstant = unwrap(node).type === 'Literal' && value.isPrimitive;
    const isVariable =
      value.before.length === 0 && (value.atom === 'stable' || (value.atom === 'variable' && i === nodes.length - 1));
    const [kept, origin] = [isConstant || isVariable ? value.code : context.fn.value(), context.fn.origin()];
    if (made === '0')
      return (before.push(...value.before, ...(kept === value.code ? [] : [`${kept}=${value.code}`])), [kept, made]);
    before.push(...value.before, `${origin}=${made}`, ...(kept === value.code ? [] : [`${kept}=${value.code}`]));
    return [kept, origin];
  });
  return listed(before, each);
}

function listed(before: string[], each: [string, string][]): Arguments {
  return {
    before,
    each,
    values: `[${each.map(([value]) => value).join()}]`,
    origins: `[${each.map(([, origin]) => origin).join()}]`,
  };
}

interface Prepared {
  before: string[];
  token: string;
  /** The call itself. */
  code: string;
  line: number;
}

/** Makes the call. Its result takes the place of the temporaries that `prepare` used. */
function complete(context: Context, node: Node, prepare: () => Prepared): Traced {
  const { before, token, code, line } = context.fn.scoped(prepare);
  const [value, origin] = [context.fn.value(), context.fn.origin()];
  before.push(`${value}=${code}`, `${origin}=${probe('done', token, value)}`);
  return stepped(before, value, origin, node, line);
}

function invocation(
  context: Context,
  node: Node,
  target: Node,
  { value, receiver, at }: Callee,
  args: Arguments,
): Prepared {
  const ofReceiver = new Set(receiver?.uses.map(({ origin }) => origin));
  const from = single({ uses: value.uses.filter(({ origin }) => !ofReceiver.has(origin)) });
  const self = single(receiver ?? { uses: [] });
  if (ofReceiver.size > 1) {
    const joined = context.fn.origin();
    args.before.push(`${joined}=${self.origin}`);
    self.origin = joined;
  }
  const line = context.lineAt(at);
  const details = {
    inputs: [from.spans, self.spans].slice(0, self.origin !== '0' ? 2 : from.origin !== '0' ? 1 : 0),
    lines: [line, ...value.lines],
    target: spanOf(target),
    quote: quote(target),
  };
  const header = context.header('call', node, details);
  const given = [header, context.control, from.origin, self.origin];
  const { each } = args;
  const known = `${value.code}?.[${global('CALLEE')}]`;
  const origins = each?.map(([, origin]) => origin) ?? [];
  let begin = probe('callN', ...given);
  if (each && each.length <= 4)
    begin = probe(each.length > 2 ? 'call4' : `call${each.length as 0 | 1 | 2}`, ...given, known, ...origins);

  const [called, token] = [context.fn.value(), context.fn.value()];
  const object = receiver?.code ?? 'void 0';
  const values = each?.map(([argument]) => argument) ?? [];
  let code = probe('apply', called, object, args.values);
  if (each) code = receiver ? probe('invoke', called, object, ...values) : `${called}(${values.join()})`;
  const { before } = value;
  if (context.folds) {
    const prepared = foldedCall(context, [header, value.code, from.origin, object, self.origin], args);
    before.push(...args.before, `${called}=${context.mark(at)}${prepared}`, `${token}=${FRAME}.token`);
    return { before, token, code: context.mark(at) + code, line };
  }
  let slow = `${called}=${probe('indirect', token, header, called, known, object, self.origin, args.values, args.origins)}`;
  const role = node.type === 'CallExpression' ? roleOf(node) : Role.None;
  if (role !== Role.None) slow = [probe('announce', role), slow, probe('announce', Role.None)].join();
  before.push(...args.before, `${called}=${value.code}`);
  before.push(`(${token}=${context.mark(at)}${begin})&&(${slow},${token}=${FRAME}.token)`);
  return { before, token, code: context.mark(at) + code, line };
}

export function call(context: Context, node: NodeOf<'CallExpression'>): Traced {
  if (node.callee.type === 'Super') return superCall(context, node);
  if (isDirectEval(node)) return directEval(context, node);
  if (isMacro(node, context.scopes)) return macro(context, node);
  return complete(context, node, () => {
    const called = callee(context, node.callee, effectsOfAll(context, node.arguments));
    if (node.optional) optionalLink(context, node.callee, called.value);
    return invocation(
      context,
      node,
      node.callee,
      called,
      argumentsOf(context, node.arguments, context.lineAt(called.at)),
    );
  });
}

export function taggedTemplate(context: Context, node: NodeOf<'TaggedTemplateExpression'>): Traced {
  if (isMacro(node, context.scopes)) return macro(context, node);
  const { quasis, expressions } = node.quasi;
  return complete(context, node, () => {
    const called = callee(context, node.tag, effectsOfAll(context, expressions));
    const strings = context.fn.value();
    const { before, each } = argumentsOf(context, expressions, context.lineAt(called.at));
    before.push(`${strings}=${probe('strings').slice(0, -2)}\`${quasis.map(({ value }) => value.raw).join('${0}')}\``);
    return invocation(context, node, node.tag, called, listed(before, [[strings, '0'], ...each!]));
  });
}

export function construction(context: Context, node: NodeOf<'NewExpression'>): Traced {
  return complete(context, node, () => {
    const value = hold(context, pin(context, expression(context, node.callee), effectsOfAll(context, node.arguments)));
    const line = context.lineAt(node.start);
    const args = argumentsOf(context, node.arguments, line);
    const { origin, spans } = single(value);
    const details = {
      inputs: [spans],
      lines: [line, ...value.lines],
      target: spanOf(node.callee),
      quote: quote(node.callee),
    };
    const begin = probe(
      'create',
      context.header('call', node, details),
      context.control,
      value.code,
      origin,
      args.values,
      args.origins,
    );
    const [called, token] = [context.fn.value(), context.fn.value()];
    const code = args.each
      ? `new ${called}(${args.each.map(([each]) => each).join()})`
      : probe('construct', called, args.values);
    const before = [
      ...value.before,
      ...args.before,
      `${asCaller(context)}${called}=${context.mark(node)}${begin}`,
      `${token}=${FRAME}.token`,
    ];
    return { before, token, code: context.mark(node) + code, line };
  });
}

function prepareSuper(context: Context, node: NodeOf<'CallExpression'>): Prepared {
  const line = context.lineAt(node.start);
  const args = argumentsOf(context, node.arguments, line);
  const header = context.header('call', node, { inputs: [[]], target: spanOf(node.callee) });
  // The result goes to the first free temporary, which must not be the token's.
  const [, token] = [context.fn.value(), context.fn.value()];
  const { classTag } = context.fn.method;
  const begin = probe('callSuper', header, context.control, classTag, 'new.target', args.values, args.origins);
  const values = args.each?.map(([each]) => each).join() ?? `...${probe('each', args.values)}`;
  return {
    before: [...args.before, `${asCaller(context)}${token}=${begin}`],
    token,
    code: `${context.mark(node)}super(${values})`,
    line,
  };
}

function superCall(context: Context, node: NodeOf<'CallExpression'>): Traced {
  const result = complete(context, node, () => prepareSuper(context, node));
  result.before.push(...context.fn.method.afterSuper);
  return result;
}

/** A `super(…);` stays a statement by itself, between two others with its probes. */
export function superStatement(context: Context, node: NodeOf<'CallExpression'>): string {
  const { before, token, code, line } = prepareSuper(context, node);
  const origin = context.fn.origin();
  const after = [`${origin}=${probe('done', token, 'this')}`, ...context.fn.method.afterSuper];
  const result = watched(context, node, stepped(after, 'this', origin, node, line));
  return `(${before.join()});${code};(${result.before.join()});`;
}

export function dynamicImport(context: Context, node: NodeOf<'ImportExpression'>): Traced {
  const parts = operands(context, node.options ? [node.source, node.options] : [node.source], Effects.Steps);
  const code = `${context.mark(node)}import${node.phase ? `.${node.phase}` : ''}(${parts.map((part) => part.code).join()})`;
  const specifier = combine(parts, parts[0].code);
  const origin = context.fn.origin();
  specifier.before.push(`${origin}=${step(context, 'value', node, specifier)}`);
  const id = node.source.type === 'Literal' ? context.options.resolve(String(node.source.value)) : undefined;
  const promise = stepped(
    specifier.before,
    probe('importing', code, origin, context.quote(id ?? '')),
    origin,
    node,
    context.lineAt(node.start),
  );
  return hold(context, { ...promise, atom: undefined });
}
