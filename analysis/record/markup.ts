// A node of jsdom or happy-dom as markup, read from the fields in which each keeps its tree.
import { insideOf, NodeType, type Library } from '../dom/libraries.ts';
import { symbolField } from '../heap/internals.ts';
import { append, indexOf, isPlainArray, peekOwn, sliceText } from '../intrinsics.ts';
import { cut, quoted, SUMMARY_WIDTH } from './summary-text.ts';

/** No more children or attributes than this can fit. */
const MOST = 40;
const VOID_ELEMENTS = ' area base br col embed hr img input link meta source track wbr ';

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

function markup(dom: Library, node: unknown, room: number): string {
  const inner = (left: number): string =>
    joined(dom.children(node, MOST), left, (child, rest) => markup(dom, child, rest));
  switch (dom.type(node)) {
    case NodeType.Element: {
      const name = textOr(dom.name(node), room + MOST);
      const tag = `<${name}${joined(dom.attributes(node, MOST), room / 2, (each) => ` ${markup(dom, each, MOST)}`)}>`;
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
  const inside = insideOf(object);
  if (inside === undefined) return undefined;
  const { library: dom, inner: node } = inside;
  const type = dom.type(node);
  const text = type === NodeType.Text || type === NodeType.Comment ? dom.text(node) : undefined;
  if (typeof text === 'string') return `${name} ${quoted(text, SUMMARY_WIDTH - MOST)}`;
  const shown = markup(dom, node, SUMMARY_WIDTH - MOST);
  return type === NodeType.Element ? shown : shown === '' ? name : `${name} ${shown}`;
}
