// Reads, writes and deletions of properties. A read that is not elided, and a write:
//
//   a.k       =>   d = get(READ, c, a$, a, 'k'), v = a.k, d = got(d, v)
//   a.k = b   =>   o = a, v = b, d = beginAccess(step(WRITE, c, v, a$, b$)), o.k = v,
//                  wroteNamed(d, o, 'k', v, …).k = d
//
// The access itself stays in the program's code, so a getter, setter or trap runs once, and a fault is V8's own.
import { UNWRITTEN, type Span } from '../../trace/format.ts';
import { parentOf, spanOf, unwrap, type Node, type NodeOf } from '../ast.ts';
import { isReplacedMeta, mayBeInlined } from '../compiler-syntax.ts';
import { chain, optionalLink } from './branches.ts';
import { global, probe, type Context } from './context.ts';
import { expression } from './expressions.ts';
import { foldedRead } from './folding.ts';
import {
  combine,
  discard,
  distinct,
  Effects,
  effectsOf,
  hold,
  leaf,
  pin,
  sequence,
  single,
  step,
  stepped,
  watchedWrite,
  type Traced,
  type Use,
} from './traced.ts';
import { thisUses } from './variables.ts';

export type PropertyKey = { name: string } | { private: string; slot: string } | { computed: Traced };

/** A property whose object and key have been evaluated, by `before`. */
export interface Member {
  before: string[];
  node: Node;
  object: Traced;
  isSuper?: boolean;
  key: PropertyKey;
  /** Where V8 would report a fault. */
  at: number;
}

/** Two classes can each put a `#name` on one object. */
export function privateSlot(context: Context, identifier: NodeOf<'PrivateIdentifier'>): string {
  let owner = parentOf(identifier)!;
  const declares = (element: Node): boolean =>
    'key' in element && element.key.type === 'PrivateIdentifier' && element.key.name === identifier.name;
  while (owner.type !== 'ClassBody' || !owner.body.some(declares)) owner = parentOf(owner)!;
  return context.quote(`#${identifier.name}@${owner.start}`);
}

/** `later` is the effects of what runs between this and the access. */
export function member(context: Context, node: NodeOf<'MemberExpression'>, later: number): Member {
  const { property } = node;
  const isSuper = node.object.type === 'Super';
  const base = isSuper
    ? leaf(context, node, 'this', { atom: 'stable', uses: thisUses(context, node.object) })
    : expression(context, node.object);
  let object = hold(context, pin(context, base, Math.max(later, node.computed ? effectsOf(context, property) : 0)));
  if (node.optional) object = optionalLink(context, node.object, object);
  const { before } = object;
  if (node.computed) {
    const computed = hold(context, pin(context, expression(context, property), later));
    before.push(...computed.before);
    return { before, node, object, isSuper, key: { computed }, at: node.object.end };
  }
  const key =
    property.type === 'PrivateIdentifier'
      ? { private: property.name, slot: privateSlot(context, property) }
      : { name: (property as NodeOf<'Identifier'>).name };
  return { before, node, object, isSuper, key, at: property.start };
}

interface Access {
  /** Converts the key, if it may be an object. */
  before: string[];
  /** The access itself. */
  code: string;
  key: string;
  addresses: Use[];
  lines: number[];
}

function bundled(value: Traced): Use {
  const origins = distinct(value.uses).map(({ origin }) => origin);
  return { ...single(value), ...(origins.length > 1 && { origin: probe('bundle', ...origins) }) };
}

function access(context: Context, { object, isSuper, key, at }: Member): Access {
  const base = `${context.mark(at)}${isSuper ? 'super' : object.code}`;
  const lines = [context.lineAt(at), ...object.lines];
  const addresses = [bundled(object)];
  if ('name' in key) return { before: [], code: `${base}.${key.name}`, key: context.quote(key.name), addresses, lines };
  if ('private' in key) return { before: [], code: `${base}.#${key.private}`, key: key.slot, addresses, lines };
  const { computed } = key;
  const code = computed.isPrimitive ? computed.code : context.fn.value();
  // `super[key]` finds its base before it converts the key, so there V8 converts an object, and the slot is not known.
  const guard = isSuper ? `typeof ${computed.code}=="object"||typeof ${computed.code}=="function"?"":` : '';
  const before = computed.isPrimitive ? [] : [`${code}=${guard}${probe('key', object.code, computed.code)}`];
  return {
    before,
    code: `${base}[${isSuper ? computed.code : code}]`,
    key: code,
    addresses: [...addresses, bundled(computed)],
    lines: [...lines, ...computed.lines],
  };
}

/** Code for the origin of a plain slot, else 0 or `undefined`. It stands at the site, where V8 caches its lookups. */
function slotOf(context: Context, { object, key, node }: Member): string {
  if ('computed' in key) return probe('slotAt', context.stampOf(object.code, 'SHADOW'), key.computed.code);
  if ('private' in key) return `${context.stampOf(object.code, 'SLOTS')}?.[${key.slot}]`;
  const parent = parentOf(node);
  const isMethod = parent?.type === 'CallExpression' && parent.callee === node;
  const inherited = isMethod ? [`${context.stampOf(object.code, 'SHADOW')}?.above?.quick.${key.name}`] : [];
  const slot = [`${context.stampOf(object.code, 'SLOTS')}?.${key.name}`, ...inherited].join('??');
  if (Object.hasOwn(String.prototype, key.name)) return `(typeof ${object.code}=="string"?${UNWRITTEN}:${slot})`;
  return isMethod ? `(${slot})` : slot;
}

const addressOf = ({ object, key }: Member): Use[] =>
  distinct([...object.uses, ...('computed' in key ? key.computed.uses : [])]);

/** With more inputs than this, a chain of reads bundles them. */
const MOST_USES = 6;

/**
 * Does not include the member's `before`. The step that takes the value also takes the origins of the object and the
 * key, so once values have ended the read of a plain slot needs no step of its own. The slot's origin is the last use.
 */
export function read(context: Context, target: Member): Traced {
  const folded = context.folds ? foldedRead(context, target) : undefined;
  if (folded !== undefined) return folded;
  const { object, key, node, isSuper } = target;
  const [value, origin] = [context.fn.value(), context.fn.origin()];
  const { before, code, key: name, addresses, lines } = context.fn.scoped(() => access(context, target));
  if (isSuper && addresses.length === 1) addresses.push(single({ uses: [] }));
  const inputs: Span[][] = [...addresses.map(({ spans }) => spans), [spanOf(node)]];
  const header = context.header('read', node, { inputs, lines, address: addresses.length });
  const given = [header, context.control, ...addresses.map((address) => address.origin), object.code, name];
  const begin = probe(isSuper ? 'getSuper' : 'computed' in key ? 'getAt' : 'get', ...given);
  const asStep = [...before, `${origin}=${begin}`, `${value}=${code}`, `${origin}=${probe('got', origin, value)}`];
  const uses = addressOf(target);
  if (isSuper || context.folds || uses.length >= MOST_USES) return stepped(asStep, value, origin, node, lines[0]);

  const result = (code: string[]): Traced => ({
    before: [code.join()],
    code: value,
    uses: [...uses, { origin, spans: [spanOf(node)] }],
    lines,
    atom: 'fixed',
  });
  // The path without a step more than doubles the code of a read.
  if (context.fn.isCold || context.options.isPortable) return result(asStep);

  // The same access runs with and without a step, so that V8 has seen it run by the time reads are elided.
  const isElided = context.fn.local('e');
  return result([
    ...('computed' in key && name !== key.computed.code ? [`${name}=${key.computed.code}`] : []),
    `(${origin}=${isElided}=${slotOf(context, target)}&${global('eliding')}.reads)||(${asStep.slice(0, -2).join()})`,
    asStep.at(-2)!,
    `${isElided}||(${asStep.at(-1)})`,
  ]);
}

function plainRead(context: Context, node: NodeOf<'MemberExpression'>): Traced {
  const target = member(context, node, Effects.None);
  const value = read(context, target);
  target.before.push(...value.before);
  return { ...value, before: target.before };
}

/** `E.name` is traced if `E` is there at run time. If not, the compiler has put a constant in the other branch. */
function readUnlessInlined(context: Context, node: NodeOf<'MemberExpression'>): Traced {
  const [value, origin] = [context.fn.value(), context.fn.origin()];
  const traced = context.fn.scoped(() => {
    const result = plainRead(context, node);
    return sequence([...result.before, `${origin}=${single(result).origin}`, `${value}=${result.code}`]);
  });
  const inlined = `(${origin}=0,${value}=${context.output.copy(node)})`;
  const either = `${probe('exists', `()=>${context.output.copy(node.object)}`)}?${traced}:${inlined}`;
  return stepped([either], value, origin, node, context.lineAt(node.property.start));
}

export function memberRead(context: Context, node: NodeOf<'MemberExpression'>): Traced {
  if (isReplacedMeta(node)) return leaf(context, node, `(${context.output.copy(node)})`);
  return mayBeInlined(node, context.file, context.scopes) ? readUnlessInlined(context, node) : plainRead(context, node);
}

/** Writes a held value. Includes neither the member's `before` nor the value's. */
export function write(context: Context, target: Member, whole: Node, value: Traced): Traced {
  const { object, key, node } = target;
  const { before, code, key: name, lines, addresses: both } = access(context, target);
  const origin = context.fn.origin();
  const addresses = context.folds ? both : addressOf(target);
  const made = step(context, 'write', whole, value, { addresses, lines, target: spanOf(node) });
  const args = [origin, object.code, name, value.code];
  const isPlainName = 'name' in key && key.name !== 'length' && key.name !== '__proto__';
  let record = probe('wroteAt', ...args, context.stampOf(object.code, 'SHADOW'));
  if ('private' in key) record = probe('wrotePrivate', ...args);
  else if (context.folds) record = probe('wrote', ...args);
  else if (isPlainName)
    record = `${probe('wroteNamed', ...args, context.stampOf(object.code, 'SLOTS'))}.${key.name}=${origin}`;
  before.push(`${origin}=${probe('beginAccess', made)}`, `${code}=${value.code}`, record);
  const watch = watchedWrite(context, node, value.code, origin);
  if (watch !== origin) before.push(watch);
  return { ...stepped(before, value.code, origin, whole, lines[0]), atom: value.atom, isPrimitive: value.isPrimitive };
}

export function deletion(context: Context, node: NodeOf<'UnaryExpression'>): Traced {
  const operand = unwrap(node.argument);
  const remove = (property: Node): Traced => {
    if (property.type === 'Identifier') return hold(context, leaf(context, node, `(delete ${property.name})`));
    if (property.type !== 'MemberExpression') {
      return leaf(context, node, 'true', { before: discard(expression(context, property)), atom: 'fixed' });
    }
    const target = member(context, property, Effects.None);
    const { before, code, key, addresses, lines } = access(context, target);
    const [result, origin] = [context.fn.value(), context.fn.origin()];
    const made = step(context, { kind: 'write', name: 'delete' }, node, leaf(context, node, 'void 0'), {
      addresses,
      lines,
    });
    target.before.push(...before, `${origin}=${probe('beginAccess', made)}`, `${result}=delete ${code}`);
    target.before.push(`${origin}=${probe('deleted', origin, target.object.code, key, result)}`);
    return stepped(target.before, result, origin, node, lines[0]);
  };
  return operand.type === 'ChainExpression'
    ? chain(context, node, () => remove(unwrap(operand.expression)), 'true')
    : remove(operand);
}

/** `key in object`. */
export function membership(context: Context, node: NodeOf<'BinaryExpression'>): Traced {
  if (node.left.type === 'PrivateIdentifier') {
    const object = expression(context, node.right);
    return combine([object], `(#${node.left.name} in ${object.code})`, { isPrimitive: true });
  }
  const given = hold(context, pin(context, expression(context, node.left), effectsOf(context, node.right)));
  const object = hold(context, expression(context, node.right));
  const [from, keyFrom] = [single(object), single(given)];
  const [key, result, origin] = [context.fn.value(), context.fn.value(), context.fn.origin()];
  const lines = [...given.lines, ...object.lines];
  const header = context.header('read', node, {
    inputs: [from.spans, keyFrom.spans, [spanOf(node)]],
    lines,
    address: 2,
  });
  const test = (name: string): string =>
    `${result}=(${name} ${context.mark(context.file.text.indexOf('in', node.left.end))}in ${object.code})`;
  const asStep = [
    `${key}=${probe('key', object.code, given.code)}`,
    `${origin}=${probe('has', header, context.control, from.origin, keyFrom.origin, object.code, key)}`,
    test(key),
    `${origin}=${probe('got', origin, result)}`,
  ];
  const slot = probe('slotAt', context.stampOf(object.code, 'SHADOW'), given.code);
  const presence = `${origin}=${origin}>0?-${origin}:${origin}`;
  const whole = combine([given, object], result, { atom: 'fixed', isPrimitive: true });
  whole.before.push(
    `(${origin}=${global('eliding')}.reads&&${slot})?(${presence},${test(given.code)}):(${asStep.join()})`,
  );
  whole.uses.push({ origin, spans: [spanOf(node)] });
  return whole;
}
