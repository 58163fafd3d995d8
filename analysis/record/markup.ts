// A node of jsdom or happy-dom as markup, read from the fields in which each keeps its tree.
import { memberIterator } from '../heap/entries.ts';
import { symbolField, targetOf } from '../heap/internals.ts';
import { append, indexOf, isMap, isObject, isPlainArray, isProxy, peekOwn, sliceText } from '../intrinsics.ts';
import { cut, quoted, SUMMARY_WIDTH } from './summary-text.ts';

const NodeType = { Element: 1, Attribute: 2, Text: 3, Comment: 8, Document: 9, Fragment: 11 } as const;
/** No more children or attributes than this can fit. */
const MOST = 40;
const VOID_ELEMENTS = ' area base br col embed hr img input link meta source track wbr ';

interface Dom {
  type(node: unknown): unknown;
  /** Of an element or an attribute. */
  name(node: unknown): unknown;
  /** Of an attribute, a text or a comment. */
  text(node: unknown): unknown;
  attributes(node: unknown): unknown;
  children(node: unknown): unknown;
}

const linkOf = (node: unknown, name: string): unknown => peekOwn(symbolField(node, 'DOM SymbolTree'), name);

const JSDOM: Dom = {
  type: (node) => peekOwn(node, 'nodeType'),
  name: (node) => peekOwn(node, '_localName'),
  text: (node) => peekOwn(node, '_data') ?? peekOwn(node, '_value'),
  attributes: (node) => peekOwn(node, '_attributeList'),
  children(node) {
    if (symbolField(node, 'DOM SymbolTree') === undefined) return undefined;
    const children: unknown[] = [];
    for (let child = linkOf(node, 'firstChild'); child && children.length <= MOST; child = linkOf(child, 'nextSibling'))
      append(children, child);
    return children;
  },
};

/** Forms and selects are proxies. */
const fieldOf = (node: unknown, name: string): unknown =>
  symbolField(isObject(node) && isProxy(node) ? targetOf(node) : node, name);

const HAPPY_DOM: Dom = {
  type: (node) => fieldOf(node, 'nodeType'),
  name: (node) => fieldOf(node, 'name') ?? fieldOf(node, 'localName'),
  text: (node) => fieldOf(node, 'data') ?? fieldOf(node, 'value'),
  attributes(node) {
    const owner = fieldOf(node, 'attributes');
    const map = fieldOf(owner, 'items') ?? fieldOf(owner, 'namedItems');
    if (!isMap(map)) return undefined;
    const attributes: unknown[] = [];
    const next = memberIterator(map as object);
    for (let entry = next(); entry !== undefined && attributes.length <= MOST; entry = next())
      append(attributes, isPlainArray(entry[1]) ? peekOwn(entry[1], 0) : entry[1]);
    return attributes;
  },
  children: (node) => fieldOf(node, 'nodeArray') ?? fieldOf(node, 'childNodes'),
};

const textOr = (text: unknown, room: number): string => (typeof text === 'string' ? cut(text, room) : '…');

/** The texts of a list's items, and `…` for those that do not fit or cannot be read. */
function joined(list: unknown, room: number, textOf: (item: unknown, left: number) => string): string {
  if (!isPlainArray(list)) return '…';
  let text = '';
  for (let i = 0; i < list.length; i++) {
    if (text.length >= room || i === MOST) return `${text}…`;
    text += textOf(peekOwn(list, i), room - text.length);
  }
  return text;
}

function markup(dom: Dom, node: unknown, room: number): string {
  const inner = (left: number): string => joined(dom.children(node), left, (child, rest) => markup(dom, child, rest));
  switch (dom.type(node)) {
    case NodeType.Element: {
      const name = textOr(dom.name(node), room + MOST);
      const tag = `<${name}${joined(dom.attributes(node), room / 2, (each) => ` ${markup(dom, each, MOST)}`)}>`;
      return indexOf(VOID_ELEMENTS, ` ${name} `) >= 0 ? tag : `${tag}${inner(room - tag.length)}</${name}>`;
    }
    case NodeType.Attribute:
      return `${textOr(dom.name(node), MOST)}="${textOr(dom.text(node), room)}"`;
    case NodeType.Text: {
      // Escaped as a string is, so that it stays on one line.
      const text = dom.text(node);
      return typeof text === 'string' ? unquoted(quoted(text, room)) : '…';
    }
    case NodeType.Comment:
      return '<!--…-->';
    case NodeType.Document:
    case NodeType.Fragment:
      return inner(room);
    default:
      return '';
  }
}

const unquoted = (text: string): string => sliceText(text, 1, -1);

/** The nodes of a `NodeList`. Nothing for a live one of jsdom's, which is brought up to date only when it is read. */
export function nodesOf(list: object): unknown[] | undefined {
  const inside = symbolField(list, 'impl');
  const nodes = peekOwn(inside, '_isLive') === false ? peekOwn(inside, '_list') : symbolField(list, 'items');
  if (!isPlainArray(nodes)) return undefined;
  const first: unknown[] = [];
  for (let i = 0; i < nodes.length && i <= SUMMARY_WIDTH / 3; i++)
    append(first, symbolField(peekOwn(nodes, i), 'wrapper') ?? peekOwn(nodes, i));
  return first;
}

/** An element needs no `name` of its class before it. Nothing if it is a node of neither library. */
export function markupOf(object: object, name: string): string | undefined {
  const inside = symbolField(object, 'impl');
  const dom = inside === undefined ? HAPPY_DOM : JSDOM;
  const node = inside ?? object;
  const type = dom.type(node);
  if (typeof type !== 'number') return undefined;
  const text = type === NodeType.Text || type === NodeType.Comment ? dom.text(node) : undefined;
  if (typeof text === 'string') return `${name} ${quoted(text, SUMMARY_WIDTH - MOST)}`;
  const shown = markup(dom, node, SUMMARY_WIDTH - MOST);
  return type === NodeType.Element ? shown : shown === '' ? name : `${name} ${shown}`;
}
