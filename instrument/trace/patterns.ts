// Destructuring, lowered to one read and one write at a time.
//
//   const { k } = a   =>   const k = (o = a, o == null && refusePattern(…),
//                            d = get(READ, c, a$, o, 'k'), v = o.k, d = got(d, v), k$ = step(WRITE, c, v, a$, d), v)
//
// Keys, getters, defaults and targets are evaluated in the language's order, and each of them once.
import { keyName, spanOf, type Node, type NodeOf } from '../ast.ts';
import { arrayPatternError, objectPatternError, type PatternSource } from '../quotes.ts';
import { reference } from './assignments.ts';
import { fork } from './branches.ts';
import { probe, type Context } from './context.ts';
import { expression, namedAs } from './expressions.ts';
import { asCaller } from './folding.ts';
import { read } from './members.ts';
import { Effects, hold, leaf, pin, sequence, single, step, type Traced } from './traced.ts';
import { recordWrite } from './variables.ts';

/** Collects `target = value` items, which serve as declarators and as the elements of a pattern alike. */
export class Bindings {
  readonly mode: 'declare' | 'parameter' | 'assign';
  readonly #items: string[] = [];
  /** Code to run before the next item. An assignment is nothing else. */
  pending: string[] = [];

  constructor(mode: Bindings['mode']) {
    this.mode = mode;
  }

  run(...code: string[]): void {
    for (const each of code) this.pending.push(each);
  }

  bind(target: string, value: string): void {
    if (this.mode === 'assign') return this.run(`${target}=${value}`);
    this.#items.push(`${target}=${sequence([...this.pending, value])}`);
    this.pending = [];
  }

  /** As statements. */
  statement(keyword: string): string {
    const declaration = this.#items.length > 0 ? `${keyword} ${this.#items.join()};` : '';
    return this.pending.length > 0 ? `${declaration}(${this.pending.join()});` : declaration;
  }

  /** An empty pattern binds nothing, and runs what is left. */
  items(): string[] {
    return this.pending.length > 0 ? [...this.#items, `{}=${sequence([...this.pending, '0'])}`] : this.#items;
  }
}

/** Evaluates `value`, and binds it to a name or a pattern. `whole` is the site of a plain write. */
export function destructure(
  context: Context,
  bindings: Bindings,
  pattern: Node,
  value: Traced,
  source: PatternSource,
  whole = pattern,
): void {
  if (pattern.type === 'ObjectPattern' || pattern.type === 'ArrayPattern') {
    const pinned = pin(context, value, Effects.Writes);
    bindings.run(...pinned.before);
    const held = { ...pinned, before: [] };
    if (pattern.type === 'ObjectPattern') objectPattern(context, bindings, pattern, held, source);
    else arrayPattern(context, bindings, pattern, held, source);
  } else if (pattern.type === 'Identifier' && bindings.mode !== 'assign') {
    const { before, code } = hold(context, value);
    bindings.run(
      ...before,
      recordWrite(context, pattern, whole, value, bindings.mode === 'parameter' ? 'parameter' : 'write'),
    );
    bindings.bind(pattern.name, code);
  } else element(context, bindings, pattern, () => value, source);
}

/** One part of a pattern: its target is evaluated, then its value, then its default. */
export function element(
  context: Context,
  bindings: Bindings,
  node: Node,
  emit: () => Traced,
  source: PatternSource = 'nested',
): void {
  const left = node.type === 'AssignmentPattern' ? node.left : node;
  const isReference = bindings.mode === 'assign' && left.type !== 'ObjectPattern' && left.type !== 'ArrayPattern';
  context.fn.scoped(() => {
    const target = isReference ? reference(context, left, Effects.Writes) : undefined;
    const value = node.type === 'AssignmentPattern' ? withDefault(context, node, emit) : emit();
    if (target === undefined) destructure(context, bindings, left, value, source, node);
    else bindings.run(...target.before, ...target.write(node, value).before);
  });
}

function withDefault(context: Context, node: NodeOf<'AssignmentPattern'>, emit: () => Traced): Traced {
  const { left, right } = node;
  const naming = left.type === 'Identifier' && left.start === node.start ? namedAs(context, left.name) : undefined;
  const branch = fork(context, node, left, 'default', emit);
  branch.before.push(`${branch.value}===void 0&&${branch.side(right, () => expression(context, right, naming))}`);
  return branch.result();
}

/** A computed key, evaluated and converted. */
export function computedKey(context: Context, node: Node): Traced {
  const given = expression(context, node);
  const key = given.isPrimitive
    ? given
    : { ...given, code: probe('key', 0, given.code), atom: undefined, converts: true };
  return { ...pin(context, key, Effects.Writes), isPrimitive: true };
}

function objectPattern(
  context: Context,
  bindings: Bindings,
  pattern: NodeOf<'ObjectPattern'>,
  object: Traced,
  source: PatternSource,
): void {
  const { origin, spans } = single(object);
  const header = context.header('value', pattern, { inputs: [spans], quote: objectPatternError(pattern, source) });
  bindings.run(
    `${object.code}==null&&${context.mark(pattern)}${probe('refusePattern', header, context.control, object.code, origin)}`,
  );
  const taken: string[] = [];
  for (const property of pattern.properties) {
    if (property.type === 'RestElement') {
      element(context, bindings, property.argument, () => {
        const made = context.fn.origin();
        const before = [
          `${made}=${step(context, 'value', property, object, { lines: [context.lineAt(property.start)] })}`,
        ];
        const uses = [{ origin: made, spans: [spanOf(property)] }];
        return leaf(context, property, probe('copyRest', made, object.code, `[${taken.join()}]`), { before, uses });
      });
      continue;
    }
    const { key, value } = property;
    const computed = property.computed || key.type !== 'Identifier' ? computedKey(context, key) : undefined;
    bindings.run(...(computed?.before ?? []));
    taken.push(computed?.code ?? context.quote(keyName(key)));
    const target = {
      before: [],
      node: key,
      object,
      key: computed ? { computed } : { name: keyName(key) },
      at: key.start,
    };
    element(context, bindings, value, () => read(context, target));
  }
}

function arrayPattern(
  context: Context,
  outer: Bindings,
  pattern: NodeOf<'ArrayPattern'>,
  list: Traced,
  source: PatternSource,
): void {
  const cursor = openCursor(context, pattern, list, arrayPatternError(source, outer.mode === 'declare'));
  outer.run(cursor.open);
  // If something between the items can throw, a real pattern around them closes the iterator.
  const isPlain =
    outer.mode !== 'assign' && pattern.elements.every((each) => each === null || each.type === 'Identifier');
  const bindings = isPlain ? outer : new Bindings(outer.mode);
  if (!isPlain) bindings.run(`${cursor.name}.isInPattern=true`);
  for (const each of pattern.elements) {
    if (each === null) bindings.run(`${cursor.name}.skip()`);
    else if (each.type === 'RestElement') {
      const uses = [{ origin: `${cursor.name}.step`, spans: single(list).spans }];
      element(context, bindings, each.argument, () => leaf(context, each, probe('drain', cursor.name), { uses }));
    } else
      element(context, bindings, each, () =>
        leaf(context, each, `${cursor.name}.take()`, { uses: itemUses(cursor.name, list) }),
      );
  }
  if (!isPlain) outer.bind(`[${bindings.items().join()}]`, `${cursor.name}.guard()`);
  outer.run(`${cursor.name}.return()`);
}

/** Code that starts to iterate over a held value, and the temporary that the cursor goes to. */
export function openCursor(
  context: Context,
  node: Node,
  source: Traced,
  quote: string,
  isAsync = false,
): { open: string; name: string } {
  const { origin, spans } = single(source);
  const header = context.header({ kind: 'call', name: 'iterator' }, node, {
    inputs: [spans],
    lines: source.lines,
    quote,
  });
  const name = context.fn.value();
  return {
    name,
    open: `${asCaller(context)}${name}=${context.mark(node)}${probe(isAsync ? 'iterateAsync' : 'iterate', header, context.control, source.code, origin)}`,
  };
}

export function itemUses(cursor: string, source: Traced, part: 'origin' | 'more' = 'origin'): Traced['uses'] {
  const { spans } = single(source);
  return [
    { origin: `${cursor}.step`, spans },
    { origin: `${cursor}.${part}`, spans, volatile: true },
  ];
}
