// The code of a package, which passes origins on and makes no steps of its own. `f` is the call into the package that a
// function works for (analysis/packages/fold.ts).
//
//   if (a.k) x = b + c;   =>   if ((v = readName(f, a$, a, 'k'), d = frame.result, tested(f, d, 1), v))
//                                x = b + c, x$ = merged(f, b$, c$);
//
// It is written to be short, since most of a package is loaded and never run.
import type { Site } from '../../trace/format.ts';
import { unwrap, type Node, type NodeOf } from '../ast.ts';
import type { Binding } from '../scopes.ts';
import type { Arguments } from './calls.ts';
import { FRAME, probe, type Context, type Variant } from './context.ts';
import type { Member } from './members.ts';
import { distinct, stepped, type Traced, type Use } from './traced.ts';

function originOf({ fold }: Context, uses: Use[]): string {
  const origins = distinct(uses).map(({ origin }) => origin);
  // A long expression must not become a deep one.
  if (origins.length > 4) return probe('joinAll', `[${origins.join()}]`);
  return origins.length === 0 ? '0' : origins.reduce((all, origin) => probe('merged', fold, all, origin));
}

/** Whether a condition is a value itself, or the negation of one. */
function isBare(given: Node): boolean {
  const node = unwrap(given);
  if (node.type === 'UnaryExpression') return node.operator === '!' && isBare(node.argument);
  return node.type !== 'BinaryExpression';
}

/** Code for the origin that stands in the place of a step. `addresses` are the object and the computed key that it writes. */
export function foldedStep(
  context: Context,
  variant: Variant,
  node: Node | undefined,
  value: Traced,
  addresses: Use[] | undefined,
): string {
  const { fold } = context;
  const origin = originOf(context, value.uses);
  const kind: Site['kind'] = typeof variant === 'string' ? variant : variant.kind;
  switch (kind) {
    case 'predicate':
      return origin === '0' ? origin : probe('tested', fold, origin, ...(node && isBare(node) ? [1] : []));
    case 'return':
    case 'yield':
      return probe('returned', fold, origin, context.fn.tag);
    case 'throw':
      return probe('throwing', fold, origin, value.code);
    case 'write':
    case 'element':
      if (addresses === undefined) return probe('kept', fold, value.code, origin);
      return probe('writing', fold, value.code, origin, ...addresses.map((address) => address.origin));
    case 'call':
      return `${fold}.step(${origin})`;
    default:
      return origin;
  }
}

/** A write to a variable outlives the call if the variable is that of an outer function. */
export function isOuter({ fn, sites }: Context, binding: Binding | undefined): boolean {
  if (fn.site === undefined) return false;
  const [start, end] = sites[fn.site].span;
  return binding === undefined || binding.start < start || binding.start >= end;
}

/** Code that records `x = value` before it is done, if that may clear an outer variable which the same call has filled. */
export function foldedReplacement(
  context: Context,
  target: NodeOf<'Identifier'>,
  whole: Node,
  value: string,
  recording: string,
): string | undefined {
  const binding = context.scopes.resolve(target);
  if (whole.type !== 'AssignmentExpression' || whole.operator !== '=') return undefined;
  if (!binding?.written || !isOuter(context, binding)) return undefined;
  const shadow = context.shadowOf(binding);
  return `${shadow}=${probe('replacing', context.fold, `${context.mark(target)}${target.name}`, shadow, value, recording)}`;
}

/** Nothing for a private name or `super`, which only the package's own code can read. */
export function foldedRead(context: Context, { object, key, node, isSuper, at }: Member): Traced | undefined {
  if (isSuper || 'private' in key) return undefined;
  const [value, origin] = [context.fn.value(), context.fn.origin()];
  const given = [context.fold, originOf(context, object.uses), object.code];
  const read =
    'name' in key
      ? probe('readName', ...given, context.quote(key.name))
      : probe('readKey', ...given, key.computed.code, originOf(context, key.computed.uses));
  return stepped([`${value}=${context.mark(at)}${read}`, `${origin}=${FRAME}.result`], value, origin, node, 0);
}

/** Code that goes before a probe which the program's calls use too, as an item of the same sequence. */
export const asCaller = ({ folds, fold }: Context): string => (folds ? `${FRAME}.fold=${fold},` : '');

/** Code that prepares a call, and gives the function to call. */
export function foldedCall(context: Context, given: string[], { each, values, origins }: Arguments): string {
  const all = [context.fold, ...given];
  return each !== undefined && each.length <= 2
    ? probe(`callWith${each.length as 0 | 1 | 2}`, ...all, ...each.flat())
    : probe('callWithAll', ...all, values, origins);
}

/** Whether a literal holds nothing but constants, as a table of data does. */
export function isConstant(node: Node | null): boolean {
  if (node === null || node.type === 'Literal') return true;
  if (node.type === 'ArrayExpression') return node.elements.every(isConstant);
  if (node.type === 'UnaryExpression') return node.operator !== 'delete' && node.argument.type === 'Literal';
  const isPlain = (each: NodeOf<'Property' | 'SpreadElement'>): boolean =>
    each.type === 'Property' && !each.computed && isConstant(each.value);
  return node.type === 'ObjectExpression' && node.properties.every(isPlain);
}
