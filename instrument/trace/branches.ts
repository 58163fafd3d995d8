// Branches inside expressions: `?:`, `&&`, `||`, `??` and `?.`.
//
//   a ? b : 0   =>   d = step(PREDICATE, c, a, a$), v = a,
//                    v ? (d = step(VALUE, d, b, b$), v = b) : (d = step(VALUE, d, 0), v = 0)
//
// The predicate's step governs the side that is taken, and the other side is never evaluated.
import type { PredicateKind } from '../../trace/format.ts';
import { spanOf, type Node, type NodeOf } from '../ast.ts';
import { standsAsCondition, startsChain } from '../operands.ts';
import { probe, type Context } from './context.ts';
import { expression } from './expressions.ts';
import { hold, sequence, step, stepped, type Traced } from './traced.ts';

/** Emits code that the latest site, a predicate whose step is in `predicate`, governs. */
export function governed<T>(context: Context, predicate: string, site: number, emit: () => T): T {
  const { control, guard } = context;
  context.control = predicate;
  context.guard = [site];
  const result = context.fn.scoped(emit);
  context.control = control;
  context.guard = guard;
  return result;
}

export interface Fork {
  before: string[];
  /** Temporaries for the result. Until a side is taken they hold the tested value and the predicate's step. */
  value: string;
  origin: string;
  /** What goes before the first side: the tested value, and the operator. */
  test: string;
  /** Code that takes a side. */
  side(node: Node, emit: () => Traced): string;
  result(): Traced;
}

/** Code for an expression whose left side may have been forced to skip the right one. Unforced, it changes nothing. */
function afterSkip(whole: Node, value: string, operator: string): string | undefined {
  if (whole.type !== 'LogicalExpression' && whole.type !== 'AssignmentExpression') return undefined;
  if (standsAsCondition(whole)) return operator === '&&' ? `${value}=${value}&&false` : `${value}=${value}||true`;
  return startsChain(whole) ? probe('carry', String(operator !== '&&')) : undefined;
}

/** Evaluates `tested` as a predicate. */
export function fork(context: Context, whole: Node, tested: Node, name: PredicateKind, emit: () => Traced): Fork {
  const { before, code, made, line } = context.fn.scoped(() => {
    const test = hold(context, emit());
    return { ...test, line: test.lines[0], made: step(context, { kind: 'predicate', name }, tested, test) };
  });
  const site = context.sites.length - 1;
  const [value, origin] = [context.fn.value(), context.fn.origin()];
  before.push(`${origin}=${made}`);
  if (value !== code) before.push(`${value}=${code}`);
  const operator = name === '?:' ? '?' : name;
  let test = value + operator;
  if (context.options.steers && name !== 'default') {
    const decided = context.decided(origin, name === '??' ? `${value}!==void 0&&${value}!==null` : value);
    const skip = afterSkip(whole, value, name);
    if (skip === undefined) test = decided + operator.replace('??', '||');
    else test = `${name === '&&' ? '!' : ''}${decided}?${skip}:`;
  }
  return {
    before,
    value,
    origin,
    test,
    side: (node, emitSide) =>
      governed(context, origin, site, () => {
        const taken = hold(context, emitSide());
        return sequence([
          ...taken.before,
          `${origin}=${step(context, 'value', node, taken)}`,
          `${value}=${taken.code}`,
        ]);
      }),
    result: () => stepped(before, value, origin, whole, line),
  };
}

export function logical(context: Context, node: NodeOf<'LogicalExpression'>): Traced {
  const branch = fork(context, node, node.left, node.operator, () => expression(context, node.left));
  branch.before.push(`${branch.test}${branch.side(node.right, () => expression(context, node.right))}`);
  return branch.result();
}

export function conditional(context: Context, node: NodeOf<'ConditionalExpression'>): Traced {
  const branch = fork(context, node, node.test, '?:', () => expression(context, node.test));
  const [yes, no] = [node.consequent, node.alternate].map((side) => branch.side(side, () => expression(context, side)));
  branch.before.push(`${branch.test}${yes}:${no}`);
  return branch.result();
}

/** In a `before` list, this and a condition mean that the rest of the chain is skipped if the condition holds. */
const CUT = '?.';

/** The object of a `?.`, which must be held. What follows in the chain depends on it. */
export function optionalLink(context: Context, node: Node, object: Traced): Traced {
  const predicate = context.chain!;
  object.before.push(
    `${predicate}=${step(context, { kind: 'predicate', name: '?.' }, node, object)}`,
    `${CUT}${object.code}==null`,
  );
  context.control = predicate;
  context.guard = [context.sites.length - 1];
  return object;
}

export function chain(context: Context, node: Node, emit: () => Traced, skipped = 'void 0'): Traced {
  const { control, guard, chain: outer } = context;
  const [value, origin] = [context.fn.value(), context.fn.origin()];
  context.chain = origin;
  const end = hold(context, emit());
  let rest = [`${value}=${end.code}`, `${origin}=${step(context, 'value', node, end)}`];
  for (const part of end.before.toReversed()) {
    if (part.startsWith(CUT)) rest = [`${part.slice(CUT.length)}?${value}=${skipped}:${sequence(rest.reverse())}`];
    else rest.push(part);
  }
  Object.assign(context, { control, guard, chain: outer });
  return stepped(rest.reverse(), value, origin, spanOf(node), context.lineAt(node.start));
}
