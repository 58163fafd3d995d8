// Loops. Each test is a predicate, and that of a `for-of` or `for-in` is whether another item has come.
//
//   for (const e of a) …   =>   cursor = iterate(CALL, c, a, a$);
//                               exit: {
//                                 for (v of cursor) {
//                                   v = cursor.value, c1 = d = step(PREDICATE, c1, true, cursor.step, cursor.more);
//                                   const e = (e$ = step(WRITE, d, v, cursor.step, cursor.origin), v); …
//                                 }
//                                 step(PREDICATE, c1, false, cursor.step, cursor.more);
//                               }
//
// It stays a real loop, so the engine closes the iterator. A `break` leaves `exit`, and so skips the last test.
import type { Span } from '../../trace/format.ts';
import { targetsOf, walk, type Node, type NodeOf } from '../ast.ts';
import { notIterable } from '../quotes.ts';
import { probe, type Context } from './context.ts';
import { expression } from './expressions.ts';
import { declare } from './functions.ts';
import { watchesBefore } from './paths.ts';
import { Bindings, destructure, itemUses, openCursor } from './patterns.ts';
import { declarators, nested, predicate } from './statements.ts';
import { discard, Effects, leaf, pin, sequence, single, step, type Traced, type Use } from './traced.ts';

type Loop = NodeOf<'ForStatement' | 'ForInStatement' | 'ForOfStatement' | 'WhileStatement' | 'DoWhileStatement'>;
type EachLoop = NodeOf<'ForInStatement' | 'ForOfStatement'>;

const headOf = (node: Loop): Span =>
  node.type === 'DoWhileStatement' ? [node.body.end, node.end] : [node.start, node.body.start];
const prefixOf = (labels: string[]): string => labels.map((label) => `${label}:`).join('');

function bodyOf(context: Context, node: Loop, labels: string[], exit?: string): string {
  context.fn.jumps.push({ labels, exit });
  const code = nested(context, node.body);
  context.fn.jumps.pop();
  const hasTest = 'test' in node && node.test !== null;
  return context.options.steers && !hasTest ? `{${probe('tick')};${code}}` : code;
}

export function loop(context: Context, node: Node, labels: string[]): string {
  const { fn } = context;
  const { isCold } = fn;
  fn.isCold = false;
  const code = visitLoop(context, node as Loop, labels);
  fn.isCold = isCold;
  return code;
}

function visitLoop(context: Context, node: Loop, labels: string[]): string {
  const first = node.type === 'ForStatement' ? (node.init ?? node) : 'right' in node ? node.right : node;
  context.enter(first, headOf(node));
  const watches = watchesBefore(context, node);
  switch (node.type) {
    case 'WhileStatement':
      return `${watches}${prefixOf(labels)}while(${predicate(context, node, node.test, 'while')})${bodyOf(context, node, labels)}`;
    case 'DoWhileStatement': {
      const body = bodyOf(context, node, labels);
      context.enter(node, headOf(node));
      return `${watches}${prefixOf(labels)}do${body.startsWith('{') ? body : `{${body}}`}while(${predicate(context, node, node.test, 'while')});`;
    }
    case 'ForStatement':
      return watches + forLoop(context, node, labels);
    default:
      return watches + eachLoop(context, node, labels);
  }
}

function forLoop(context: Context, node: NodeOf<'ForStatement'>, labels: string[]): string {
  const { init, test, update } = node;
  const effects = (part: Node): string =>
    context.mark(part) + sequence([...context.fn.scoped(() => discard(expression(context, part))), '0']);
  const declared = init?.type === 'VariableDeclaration' ? declarators(context, init) : undefined;
  let start = init && !declared ? effects(init) : '';

  context.enter(node);
  if (!test) context.definePredicate(node, 'transparent');
  const condition = test ? predicate(context, node, test, 'for') : `(${context.fn.govern(node, context.control)},true)`;
  if (update) context.enter(update);
  const next = update ? effects(update) : '';
  const body = bodyOf(context, node, labels);

  if (init?.type !== 'VariableDeclaration') return `${prefixOf(labels)}for(${start};${condition};${next})${body}`;
  // In a `let` head, shadows are copied for each pass along with their variables. Constants need only one.
  const shadows = context.shadowsIn(node);
  start = `${init.kind} ${[...(init.kind === 'let' ? shadows : []), ...declared!].join()}`;
  const code = `${prefixOf(labels)}for(${start};${condition};${next})${body}`;
  return init.kind === 'let' || shadows.length === 0 ? code : `{${declare('let', shadows)}${code}}`;
}

/** How a `for-in` or `for-of` loop gets its items. */
interface Rounds {
  before: string[];
  head: string;
  /** Code for the predicate's step, once an item has arrived or it is known that none will. */
  test(more: boolean): string[];
  uses: Use[];
}

function enumeration(context: Context, node: EachLoop, source: Traced, item: string, made: string): Rounds {
  const { origin, spans } = single(source);
  context.enter(node);
  const header = context.header({ kind: 'predicate', name: 'for-in' }, headOf(node), {
    inputs: [spans, spans],
    lines: source.lines,
  });
  const { control } = context;
  return {
    before: [],
    head: `for(${item} in ${source.code})`,
    test(more) {
      const round = probe('enumerate', header, control, origin, source.code, ...(more ? [item] : []));
      return [`${made}=${context.folds ? probe('tested', context.fold, round) : round}`];
    },
    uses: [{ origin: made, spans }],
  };
}

function iteration(
  context: Context,
  node: NodeOf<'ForOfStatement'>,
  source: Traced,
  item: string,
  made: string,
): Rounds {
  const cursor = openCursor(context, node.right, source, notIterable(node.right, node.await), node.await);
  context.enter(node);
  const more = context.fn.value();
  const tested = leaf(context, node, more, { uses: itemUses(cursor.name, source, 'more') });
  const code = `${made}=${step(context, { kind: 'predicate', name: 'for-of' }, headOf(node), tested)}`;
  return {
    before: [cursor.open],
    head: node.await ? `for await(${item} of ${cursor.name}.source)` : `for(${item} of ${cursor.name})`,
    test(another) {
      const taken = another ? [`${item}=${cursor.name}.value`] : [];
      const arrival = node.await ? [`${cursor.name}.arrived(${another ? item : ''})`] : taken;
      return [...arrival, `${more}=${another}`, code];
    },
    uses: itemUses(cursor.name, source),
  };
}

/** While its source is evaluated, a loop's own variables exist but are not initialised. */
function deadZone({ left, right }: EachLoop): string {
  if (left.type !== 'VariableDeclaration' || left.kind === 'var') return '';
  const names = targetsOf(left).map((target) => (target as NodeOf<'Identifier'>).name);
  let mentioned = false;
  walk(right, (each) => void (mentioned ||= each.type === 'Identifier' && names.includes(each.name)));
  return mentioned ? declare('let', names) : '';
}

function eachLoop(context: Context, node: EachLoop, labels: string[]): string {
  const { left } = node;
  const declaration = left.type === 'VariableDeclaration' ? left : undefined;
  const initialiser = declaration?.declarations[0].init ? declare('var', declarators(context, declaration)) : '';
  const source = pin(context, expression(context, node.right), Effects.Writes);
  const [item, made] = [context.fn.value(), context.fn.origin()];
  const rounds =
    node.type === 'ForInStatement'
      ? enumeration(context, node, source, item, made)
      : iteration(context, node, source, item, made);
  context.definePredicate(node, 'latest site');
  const test = (more: boolean): string => `${[...rounds.test(more), context.fn.govern(node, made)].join()};`;

  Object.assign(context, { control: made, guard: [node] });
  const bindings = new Bindings(declaration ? 'declare' : 'assign');
  const value = leaf(context, left, item, { atom: 'fixed', uses: rounds.uses });
  context.fn.scoped(() => destructure(context, bindings, declaration?.declarations[0].id ?? left, value, '.for'));
  const exit = context.fn.name(`exit${node.start}`);
  const body = bodyOf(context, node, labels, exit);

  const unborn = deadZone(node);
  const setUp = `${exit}:{${context.mark(node.right)}${[...source.before, ...rounds.before, '0'].join()};${unborn && `break ${exit};${unborn}`}}`;
  const pass = `${declare('let', context.shadowsIn(node))}${test(true)}${bindings.statement(declaration?.kind ?? '')}${body}`;
  return `{${declare('let', unborn ? context.shadowsIn(node) : [])}${initialiser}${setUp}${exit}:{${prefixOf(labels)}${context.mark(node)}${rounds.head}{${pass}}${test(false)}}}`;
}
