// Arrays and objects: each element and property is a step of its own.
//
//   [a]        =>   origins = [0], madeArray([(origins[0] = step(ELEMENT, c, a, a$), a)], origins, 0)
//   { k: a }   =>   slots = newSlots(), { k: (slots.k = step(ELEMENT, c, a, a$), a), [SLOTS]: slots }
//
// The object does not depend on what it holds, so a slice from one property leaves out the others.
import { keyName, spanOf, type Node, type NodeOf } from '../ast.ts';
import { notIterable } from '../quotes.ts';
import { global, probe, type Context } from './context.ts';
import { expression, namedAs } from './expressions.ts';
import { isConstant } from './folding.ts';
import { methodCode } from './functions.ts';
import { computedKey, openCursor } from './patterns.ts';
import { combine, hold, inline, leaf, sequence, step, type StepDetails, type Traced } from './traced.ts';

export interface List {
  before: string[];
  /** An array literal. */
  code: string;
  /** Temporaries for its items' origins, and for what its length depends on. */
  origins: string;
  extent: string;
}

/** The elements of an array, or arguments of which some are spread. */
export function list(
  context: Context,
  items: (Node | null)[],
  kind: 'element' | 'argument',
  details: StepDetails,
  refusal: (source: Node) => string,
): List {
  const origins = context.fn.value();
  const spreads = items.some((item) => item?.type === 'SpreadElement');
  const extent = spreads ? context.fn.origin() : '0';
  const cursors: string[] = [];
  const parts = items.map((item, i) => {
    if (item === null) return '';
    // A hole leaves no code to note it, so the items after it say how many came before them.
    let holes = 0;
    while (spreads && items[i - holes - 1] === null) holes++;
    const skip = holes > 0 ? [`${origins}.length+=${holes}`] : [];
    if (item.type === 'SpreadElement') {
      const source = hold(context, expression(context, item.argument));
      const cursor = openCursor(context, item, source, refusal(item.argument));
      cursors.push(cursor.name);
      return `...${sequence([...skip, ...source.before, cursor.open, probe('spread', cursor.name, origins)])}`;
    }
    return context.fn.scoped(() => {
      const value = hold(context, expression(context, item));
      const made = step(context, kind, item, value, {
        ...details,
        lines: [context.lineAt(item.start), ...(details.lines ?? [])],
      });
      return sequence([
        ...skip,
        ...value.before,
        spreads ? probe('append', origins, made) : `${origins}[${i}]=${made}`,
        value.code,
      ]);
    });
  });
  const code = `[${parts.join()}${items.at(-1) === null ? ',' : ''}]`;
  // With no holes to fill, a setter on an index of `Array.prototype` sees none of the writes.
  if (!spreads) return { before: [`${origins}=[${items.map(() => 0).join()}]`], code, origins, extent };
  const made = context.fn.value();
  const counted = probe('joinAll', `[${cursors.flatMap((cursor) => [`${cursor}.step`, `${cursor}.more`]).join()}]`);
  return { before: [`${origins}=[]`, `${made}=${code}`, `${extent}=${counted}`], code: made, origins, extent };
}

/** Puts what `emit` builds in a temporary, and frees the others. */
function built(context: Context, node: Node, emit: () => { before: string[]; code: string }): Traced {
  const { before, code } = context.fn.scoped(emit);
  return hold(context, leaf(context, node, code, { before }));
}

export function array(context: Context, node: NodeOf<'ArrayExpression'>): Traced {
  if (node.elements.length === 0) return leaf(context, node, '[]');
  if (context.folds && isConstant(node)) return leaf(context, node, `(${context.output.copy(node)})`);
  return built(context, node, () => {
    const { before, code, origins, extent } = list(context, node.elements, 'element', {}, notIterable);
    return { before, code: probe('madeArray', code, origins, extent) };
  });
}

export function object(context: Context, node: NodeOf<'ObjectExpression'>): Traced {
  if (node.properties.length === 0) return leaf(context, node, '({})');
  if (context.folds && isConstant(node)) return leaf(context, node, `(${context.output.copy(node)})`);
  return built(context, node, () => {
    const shadow = context.fn.value();
    const prototype = node.properties.some(setsPrototype) ? context.fn.origin() : undefined;
    const isPlain =
      !context.options.isPortable &&
      node.properties.every((each) => each.type === 'Property' && !each.computed && !/^\d/.test(keyName(each.key)));
    const afterSpread = node.properties.findIndex(({ type }) => type === 'SpreadElement');
    const parts = node.properties.map((each, i) =>
      context.fn.scoped(() => {
        if (each.type === 'SpreadElement') return spread(context, each, shadow);
        if (each.method || each.kind !== 'init')
          return method(context, each, shadow, afterSpread >= 0 && afterSpread < i);
        return property(context, each, shadow, isPlain, prototype);
      }),
    );
    const made = context.fn.value();
    if (isPlain) parts.push(`[${global('SLOTS')}]:${shadow}`);
    const before = [`${shadow}=${probe(isPlain ? 'newSlots' : 'draft')}`, `${made}={${parts.join()}}`];
    if (!isPlain) before.push(probe('madeObject', made, shadow));
    return { before: prototype === undefined ? before : [...before, probe('reparent', made, prototype)], code: made };
  });
}

function setsPrototype(node: Node): boolean {
  const isPlain = node.type === 'Property' && node.kind === 'init' && !node.method && !node.shorthand && !node.computed;
  return isPlain && keyName(node.key) === '__proto__';
}

function spread(context: Context, node: NodeOf<'SpreadElement'>, shadow: string): string {
  const source = hold(context, expression(context, node.argument));
  return `...${sequence([...source.before, context.mark(node) + probe('copy', shadow, step(context, 'value', node, source), source.code)])}`;
}

function method(context: Context, node: NodeOf<'Property'>, shadow: string, overrides: boolean): string {
  const value = node.value as NodeOf<'FunctionExpression'>;
  const prefix = node.kind === 'init' ? `${value.async ? 'async ' : ''}${value.generator ? '*' : ''}` : `${node.kind} `;
  let key = context.file.text.slice(node.key.start, node.key.end);
  if (node.computed) key = `[${inline(expression(context, node.key))}]`;
  else if (overrides)
    key = `[(${probe('put', shadow, context.quote(keyName(node.key)), 0)},${context.quote(keyName(node.key))})]`;
  return `${context.mark(node)}${prefix}${key}${methodCode(context, value, node)}`;
}

function property(
  context: Context,
  node: NodeOf<'Property'>,
  shadow: string,
  isPlain: boolean,
  prototype: string | undefined,
): string {
  const key = node.computed ? computedKey(context, node.key) : undefined;
  const name = key ? '[computed]' : keyName(node.key);
  const naming = setsPrototype(node) ? undefined : key ? { key: key.code, label: name } : namedAs(context, name);
  const value = hold(context, expression(context, node.value, naming));
  const inputs = combine(
    [{ ...value, before: [], uses: [...value.uses] }, ...(key ? [{ ...key, before: [] }] : [])],
    value.code,
  );
  const details = { target: spanOf(node.key), operand: spanOf(node.value), lines: [context.lineAt(node.start)] };
  const made = step(context, 'element', node, inputs, details);

  let record = probe('put', shadow, key?.code ?? context.quote(name), made);
  if (setsPrototype(node)) record = `${prototype}=${made}`;
  else if (isPlain) record = `${shadow}[${context.quote(name)}]=${made}`;
  const isShorthandProto = node.shorthand && name === '__proto__';
  const keyCode = key ? `[${inline(key)}]` : isShorthandProto ? '["__proto__"]' : context.output.copy(node.key);
  return `${keyCode}:${sequence([...value.before, record, value.code])}`;
}
