// Calls: a probe that passes the origins, the call itself, and a probe that takes the result's origin.
//
//   f(a)   =>   callee = f,
//               (token = call(CALL, c, f$, 0, callee, callee?.[CALLEE], void 0, 1, a, a$)) === void 0 ||
//                 (callee = frame.target),
//               v = callee(a), d = done(token, v)
//
// The callee is evaluated before the arguments. It is called by the program's own code, so no probe is on the stack.
// A traced function needs no token. For any other, a model may have put another function in its place.
import { Role } from '../../trace/format.ts';
import { isFunction, spanOf, unwrap, type Node, type NodeOf } from '../ast.ts';
import { isMacro } from '../compiler-syntax.ts';
import { notSpreadable, quote } from '../quotes.ts';
import { isDirectEval } from '../scopes.ts';
import { roleOf } from '../test-code.ts';
import { chain, optionalLink } from './branches.ts';
import { FRAME, probe, type Context } from './context.ts';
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
  /** How many of the last ones have their steps made by the probe of the call. */
  relayed?: number;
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

/** The call probes take up to so many arguments one by one. */
const MOST_ARGUMENTS = 6;

const isOnLine = (context: Context, node: Node, line: number): boolean =>
  context.lineAt(node.start) === line && context.lineAt(node.end) === line;

/** Whether the step of an argument would only pass an origin on. */
const isRelay = (context: Context, node: Node, value: Traced, line: number): boolean =>
  !context.folds && !isFunction(node) && isOnLine(context, node, line) && distinct(value.uses).length <= 1;

/** Whether an argument is a relay that runs no code, so that the steps of those before it can wait. */
function isInert(context: Context, node: Node, line: number): boolean {
  if (!isOnLine(context, node, line) || effectsOf(context, node) !== Effects.None) return false;
  if (node.type !== 'Identifier') return node.type === 'Literal' || node.type === 'ThisExpression';
  return node.name === 'undefined' || context.scopes.resolve(node) !== undefined;
}

/** Passing an argument is a step on the call's line. Gives code for its origin, or for its input if the step `waits`. */
function passing(context: Context, node: Node, value: Traced, line: number, waits: boolean): string {
  if (context.folds) return step(context, 'argument', node, value);
  if (isFunction(node))
    return step(context, { kind: 'argument', name: 'function' }, node, value, { lines: [value.lines[0], line] });
  if (!isRelay(context, node, value, line))
    return step(context, 'argument', node, value, { lines: [value.lines[0], line] });
  const { origin, spans } = single(value);
  const header = context.header('argument', node, { inputs: [spans] });
  return waits ? origin : probe('relay', header, context.control, value.code, origin);
}

/** If `relays`, the site of the call must be the next to be added. */
function argumentsOf(context: Context, nodes: Node[], line: number, relays = false): Arguments {
  if (nodes.some(({ type }) => type === 'SpreadElement')) {
    const { before, code, origins } = list(context, nodes, 'argument', { lines: [line] }, notSpreadable);
    return { before, values: code, origins };
  }
  const lastActive = nodes.findLastIndex((node) => !isInert(context, node, line));
  const before: string[] = [];
  let relayed = 0;
  const each = nodes.map((node, i): [string, string] => {
    const { value, made, waits } = context.fn.scoped(() => {
      const value = hold(context, expression(context, node));
      const waits = relays && nodes.length <= MOST_ARGUMENTS && i >= lastActive && isRelay(context, node, value, line);
      return { value, waits, made: passing(context, node, value, line, waits) };
    });
    if (waits) relayed++;
    const isConstant = unwrap(node).type === 'Literal' && value.isPrimitive;
    const isVariable =
      value.before.length === 0 && (value.atom === 'stable' || (value.atom === 'variable' && i >= lastActive));
    const kept = isConstant || isVariable ? value.code : context.fn.value();
    const origin = made === '0' || (waits && !context.fn.isTemporary(made)) ? made : context.fn.origin();
    before.push(...value.before);
    if (origin !== made) before.push(`${origin}=${made}`);
    if (kept !== value.code) before.push(`${kept}=${value.code}`);
    return [kept, origin];
  });
  return { ...listed(before, each), relayed };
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
  const line = context.lineAt(at);
  const details = {
    inputs: [from.spans, self.spans].slice(0, self.origin !== '0' ? 2 : from.origin !== '0' ? 1 : 0),
    lines: [line, ...value.lines],
    target: spanOf(target),
    quote: quote(target),
  };
  const header = context.header('call', node, details);
  const { each } = args;
  const isReused = !context.folds && context.fn.isTemporary(value.code);
  const [called, token] = [isReused ? value.code : context.fn.value(), context.fn.value()];
  const object = receiver?.code ?? 'void 0';
  const values = each?.map(([argument]) => argument) ?? [];
  let code = probe('apply', called, object, args.values);
  if (each) code = receiver ? probe('invoke', called, object, ...values) : `${called}(${values.join()})`;
  const { before } = value;
  before.push(...args.before);
  if (context.folds) {
    const prepared = foldedCall(context, [header, value.code, from.origin, object, self.origin], args);
    before.push(`${called}=${context.mark(at)}${prepared}`, `${token}=${FRAME}.token`);
    return { before, token, code: context.mark(at) + code, line };
  }
  if (!isReused) before.push(`${called}=${value.code}`);
  const given = [header, context.control, from.origin, self.origin];
  const begin = `${token}=${context.mark(at)}${callProbe(context, given, called, object, args)}`;
  const role = node.type === 'CallExpression' ? roleOf(node) : Role.None;
  if (role !== Role.None) before.push(probe('announce', role), begin, probe('announce', Role.None));
  before.push(`${role === Role.None ? `(${begin})` : token}===void 0||(${called}=${FRAME}.target)`);
  return { before, token, code: context.mark(at) + code, line };
}

function callProbe(context: Context, given: string[], called: string, object: string, args: Arguments): string {
  const { each, relayed = 0 } = args;
  if (each === undefined || each.length > MOST_ARGUMENTS)
    return probe('callN', ...given, called, object, args.values, args.origins);
  const common = [...given, called, context.stampOf(called, 'CALLEE'), object];
  if (each.length === 0) return probe('call0', ...common);
  if (each.length > 3) return probe('call6', ...common, relayed, each.length, ...each.flat());
  return probe(`call${each.length as 1 | 2 | 3}`, ...common, relayed, ...each.flat());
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
      argumentsOf(context, node.arguments, context.lineAt(called.at), true),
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
