// JSX stays JSX, for the program's own compiler. Its tags, attributes and children are each a step.
//
//   <a k={x}>hi</a>   =>   d = [0], v1 = x, d[0] = step(ELEMENT, c, v1, x$),
//                          token = element([step(ELEMENT, c, '<a>'), [['k', d[0]]], [step(ELEMENT, c, 'hi')]], [v1]),
//                          v = <a k={v1}>hi</a>, d = done(token, v)
//
// Only the expressions in braces are moved out, since plug-ins such as styled-jsx look at the whole tree.
import type { Span } from '../../trace/format.ts';
import { parentOf, spanOf, type Node, type NodeOf } from '../ast.ts';
import { isStyledJsx } from '../compiler-syntax.ts';
import type { Replacement } from '../output.ts';
import { probe, type Context } from './context.ts';
import { expression } from './expressions.ts';
import { Effects, hold, leaf, pin, step, stepped, type StepDetails, type Traced } from './traced.ts';
import { originOfVariable } from './variables.ts';

type Element = NodeOf<'JSXElement' | 'JSXFragment'>;

const PART = { kind: 'element', name: 'jsx' } as const;
const TAG = { kind: 'element', name: 'tag' } as const;

const isElement = (node: Node): node is Element => node.type === 'JSXElement' || node.type === 'JSXFragment';

/** Compilers drop the blanks around each line break, and with them a text that has nothing else. */
const visibleText = (raw: string): string =>
  raw
    .split(/[ \t]*(?:\r\n|[\r\n])[ \t]*/)
    .filter(Boolean)
    .join(' ');

class Tree {
  readonly before: string[] = [];
  readonly holes: Replacement[] = [];
  readonly values: string[] = [];
  readonly #context: Context;
  /** A temporary for the list of the holes' steps. */
  readonly origins: string;

  constructor(context: Context) {
    this.#context = context;
    this.origins = context.fn.value();
  }

  /** Code for the step of a piece that has no expression. */
  #constant(span: Span, text: string, details: StepDetails): string {
    const context = this.#context;
    const lines = [context.lineAt(span[0])];
    return step(context, PART, span, { before: [], code: context.quote(text), uses: [], lines }, details);
  }

  /** Evaluates an expression beforehand, and gives code for its step. `site` is the whole attribute or child. */
  #hole(node: Node, site: Node, details: StepDetails = {}): string {
    const context = this.#context;
    const origin = `${this.origins}[${this.holes.length}]`;
    const value = hold(context, pin(context, expression(context, node), Effects.Writes));
    const made = step(context, PART, site, value, { lines: [context.lineAt(site.start)], ...details });
    this.before.push(...value.before, `${origin}=${made}`);
    this.values.push(value.code);
    // An element may be the value of an attribute with no braces, and a temporary may not.
    this.holes.push([node, parentOf(node)?.type === 'JSXAttribute' ? `{${value.code}}` : value.code]);
    return origin;
  }

  #tag(node: Element): string {
    const context = this.#context;
    if (node.type === 'JSXFragment') return step(context, TAG, node.openingFragment, leaf(context, node, '"<>"'));
    const { name } = node.openingElement;
    let root: Node = name;
    while (root.type === 'JSXMemberExpression') root = root.object;
    const binding = root.type === 'JSXIdentifier' ? context.scopes.resolve(root) : undefined;
    const origin = binding && originOfVariable(context, binding.name, binding);
    const text = `<${context.file.text.slice(name.start, name.end)}>`;
    const uses = origin ? [{ origin, spans: [spanOf(root)] }] : [];
    return step(context, TAG, [node.start, name.end], leaf(context, node, context.quote(text), { uses }));
  }

  #attribute(node: NodeOf<'JSXAttribute' | 'JSXSpreadAttribute'>): string {
    const context = this.#context;
    if (node.type === 'JSXSpreadAttribute')
      return `[null,${this.#hole(node.argument, node.argument)},${this.values.at(-1)}]`;
    const name = context.quote(context.file.text.slice(node.name.start, node.name.end));
    const value = node.value?.type === 'JSXExpressionContainer' ? node.value.expression : node.value;
    const target = spanOf(node.name);
    if (value === null) return `[${name},${step(context, PART, node, leaf(context, node, 'true'), { target })}]`;
    const details = { target, operand: spanOf(value) };
    if (value === node.value && value.type === 'Literal')
      return `[${name},${this.#constant(spanOf(node), String(value.value), details)}]`;
    return `[${name},${this.#hole(value, node, details)}]`;
  }

  /** Nothing for a child that compilers drop. */
  #child(node: Element['children'][number]): string[] {
    if (isElement(node)) return [this.parts(node)];
    if (node.type !== 'JSXText')
      return node.expression.type === 'JSXEmptyExpression' ? [] : [this.#hole(node.expression, node.expression)];
    const raw = this.#context.file.text.slice(node.start, node.end);
    const [start, end] = [node.start + Math.max(raw.search(/\S/), 0), node.start + (raw.trimEnd() || raw).length];
    const [first, last] = [start, end].map((offset) => this.#context.lineAt(offset));
    const lines = Array.from({ length: last - first + 1 }, (_, i) => first + i);
    return visibleText(raw) === '' ? [] : [this.#constant([start, end], visibleText(raw), { lines })];
  }

  /** Code for the steps of an element, as the probe takes them. */
  parts(node: Element): string {
    if (isStyledJsx(node)) return this.#tag(node);
    const attributes =
      node.type === 'JSXElement' ? node.openingElement.attributes.map((each) => this.#attribute(each)) : [];
    const children = node.children.flatMap((each) => this.#child(each));
    return `[${this.#tag(node)},[${attributes.join()}],[${children.join()}]]`;
  }
}

export function jsx(context: Context, node: Element): Traced {
  const tree = new Tree(context);
  const parts = isStyledJsx(node) ? `[${tree.parts(node)},[],[]]` : tree.parts(node);
  const [token, value, origin] = [context.fn.value(), context.fn.value(), context.fn.origin()];
  const before = [
    `${tree.origins}=[${tree.holes.map(() => 0).join()}]`,
    ...tree.before,
    `${token}=${probe('element', parts, `[${tree.values.join()}]`)}`,
    `${value}=(${context.output.splice(node, tree.holes)})`,
    `${origin}=${probe('done', token, value)}`,
  ];
  return stepped(before, value, origin, node, context.lineAt(node.start));
}
