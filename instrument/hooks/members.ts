// Properties and calls, with the optional chains that they form.
//
//   a.x      =>   get(at(read(a), "x"))
//   a.f(b)   =>   call(load(at(read(a), "f")), [read(b)])
//   a?.x     =>   (present(read(a)) ? get(at(held, "x")) : void 0)
//
// A method is read before its arguments are evaluated, and keeps its object as `this`. A `?.` skips the rest of its chain.
import type { HookSite } from '../../analysis/hooks/format.ts';
import { RUNTIME } from '../../trace/format.ts';
import { keyName, unwrap, type Node, type NodeOf } from '../ast.ts';
import { isMacro, isReplacedMeta, mayBeInlined } from '../compiler-syntax.ts';
import { notSpreadable, quote } from '../quotes.ts';
import { isDirectEval } from '../scopes.ts';
import { bareAssertionOf } from '../test-code.ts';
import { HELD, probe, type Context } from './context.ts';
import { condition, expression, item, template } from './expressions.ts';

type Member = NodeOf<'MemberExpression'>;
type Call = NodeOf<'CallExpression' | 'NewExpression' | 'TaggedTemplateExpression'>;

/** The tests of the `?.` so far. Each holds its operand for what follows. */
type Cuts = string[];

const isLink = (node: Node): boolean => /^(Member|Call|New|TaggedTemplate)Expression$/.test(node.type);
const positionOf = (node: Member): number => (node.computed ? node.object.end : node.property.start);

export const keyOf = (context: Context, { computed, property }: Member): string =>
  computed ? expression(context, property) : context.output.quote(keyName(property));

function objectOf(context: Context, node: Member, cuts: Cuts): string {
  const object = link(context, node.object, cuts);
  if (!node.optional) return object;
  cuts.push(condition(context, node.object, object, 'present'));
  return HELD;
}

/** Code that evaluates the object and the key. */
export function place(context: Context, node: Member, cuts: Cuts = []): string {
  const isSuper = node.object.type === 'Super';
  const parts = [isSuper ? 'this' : objectOf(context, node, cuts), keyOf(context, node)];
  if (!isSuper && node.property.type !== 'PrivateIdentifier') return probe('at', ...parts);
  const access = context.output.mark(positionOf(node)) + (isSuper ? 'super[k]' : `o.${keyName(node.property)}`);
  return probe('at', ...parts, `(o,k)=>${access}`, `(o,k,v)=>${access}=v`);
}

/** Likewise, and reads the property. `whole` is where that is reported. */
export function loaded(context: Context, node: Member, details: Partial<HookSite>, cuts?: Cuts): string {
  const code = place(context, node, cuts);
  const site = context.site(node, { isComputed: node.computed, ...details });
  return context.output.mark(positionOf(node)) + probe('load', site, code);
}

const guarded = (cuts: Cuts, code: string, skipped = 'void 0'): string =>
  cuts.length === 0 ? code : `(${cuts.join('&&')}?${code}:${skipped})`;

/** For a method, its place. */
function calleeOf(context: Context, given: Node, cuts: Cuts): { code: string; isMethod: boolean } {
  const node = unwrap(given);
  if (node.type === 'MemberExpression')
    return { code: loaded(context, node, { isMethod: true }, cuts), isMethod: true };
  if (node.type !== 'ChainExpression') return { code: link(context, node, cuts), isMethod: false };
  const own: Cuts = [];
  const { code, isMethod } = calleeOf(context, node.expression, own);
  return { code: guarded(own, code), isMethod };
}

function call(context: Context, node: Call, cuts: Cuts): string {
  const target = node.type === 'TaggedTemplateExpression' ? node.tag : node.callee;
  const args = (): string[] =>
    'arguments' in node ? node.arguments.map((each) => item(context, each, notSpreadable)) : [];
  const start = context.output.mark(node.start);
  if (target.type === 'Super') return `${start}super(${args().join()})`;
  if (node.type !== 'NewExpression' && isMacro(node, context.scopes)) return context.output.copy(node);
  if (isDirectEval(node)) {
    const [code, ...rest] = args();
    if (code === undefined || code.startsWith('...')) return `${start}eval(${[code ?? [], ...rest].join()})`;
    const site = context.site((node as NodeOf<'CallExpression'>).arguments[0], { isSloppy: context.isSloppy(node) });
    return `${start}eval(${[probe('code', site, 'eval', code), ...rest].join()})`;
  }

  const { code, isMethod } = calleeOf(context, target, cuts);
  const isOptional = 'optional' in node && node.optional;
  if (isOptional)
    cuts.push(probe(isMethod ? 'presentAt' : 'present', context.site(target, { family: 'condition' }), code));
  const list =
    node.type === 'TaggedTemplateExpression' ? `${RUNTIME}.list${template(context, node.quasi)}` : `[${args().join()}]`;
  const isNew = node.type === 'NewExpression';
  const text = bareAssertionOf(node) && context.file.text.slice(node.start, node.end);
  const site = context.site(node, { isMethod, isNew, quote: quote(target), text });
  const at =
    isNew || target.type === 'Identifier'
      ? node.start
      : target.type === 'MemberExpression'
        ? positionOf(target)
        : target.end;
  return context.output.mark(at) + probe('call', site, isOptional ? HELD : code, list);
}

function link(context: Context, given: Node, cuts: Cuts): string {
  const node = unwrap(given);
  if (!isLink(node)) return expression(context, node);
  if (node.type !== 'MemberExpression') return call(context, node as Call, cuts);
  if (isReplacedMeta(node)) return `(${context.output.copy(node)})`;
  const code = place(context, node, cuts);
  const read =
    context.output.mark(positionOf(node)) + probe('get', context.site(node, { isComputed: node.computed }), code);
  if (!mayBeInlined(node, context.file, context.scopes)) return read;
  return `(${probe('exists', `()=>${context.output.copy(node.object)}`)}?${read}:${context.output.copy(node)})`;
}

export function chain(context: Context, given: Node): string {
  const node = given.type === 'ChainExpression' ? unwrap(given.expression) : given;
  if (!isLink(node)) throw new Error(`whyslice does not know the syntax ${node.type}`);
  const cuts: Cuts = [];
  const code = link(context, node, cuts);
  return guarded(cuts, code);
}

export function deletion(context: Context, node: NodeOf<'UnaryExpression'>): string {
  const given = unwrap(node.argument);
  const operand = given.type === 'ChainExpression' ? unwrap(given.expression) : given;
  if (operand.type === 'Identifier') return `(delete ${operand.name})`;
  if (operand.type !== 'MemberExpression') return `(${expression(context, given)},true)`;
  if (operand.object.type === 'Super') return `(${context.output.copy(node)})`;
  const cuts: Cuts = [];
  const parts = [objectOf(context, operand, cuts), keyOf(context, operand)];
  const details = { operator: 'delete', isComputed: operand.computed, isSloppy: context.isSloppy(node) };
  const code = probe('binary', context.site(node, { ...details, family: 'operator' }), ...parts);
  return guarded(cuts, context.output.mark(node.start) + code, 'true');
}
