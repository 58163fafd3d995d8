// Records the changes to a DOM, once they have happened.
import type { Origin } from '../../trace/format.ts';
import { SafeMap } from '../intrinsics.ts';
import { join } from '../record/steps.ts';
import { noteChange } from './history.ts';
import { NodeType } from './libraries.ts';
import type { DomNode, FieldState } from './nodes.ts';

function notice(state: FieldState, current: unknown, origin: Origin): void {
  if (state.seen === current) return;
  state.seen = current;
  state.origin = origin;
}

/** Typing and clicking change a field in code that is not traced. If it is not as it was last seen, `origin` did that. */
export function noticeInput(node: DomNode, origin: Origin): void {
  if (node.field === undefined) return;
  notice(node.field.value, node.current('value'), origin);
  notice(node.field.checked, node.current('checked'), origin);
}

export function noticeInputBelow(root: DomNode, origin: Origin): void {
  const nodes = root.subtree();
  for (let i = 0; i < nodes.length; i++) noticeInput(nodes[i], origin);
}

export function writeField(node: DomNode, state: 'value' | 'checked', origin: Origin): void {
  node.field![state].origin = origin;
  node.field![state].seen = node.current(state);
  // To choose one option, or one radio button, changes the others.
  if (node.name === 'select') noticeInputBelow(node, origin);
  else if (state === 'checked' && node.attributeValue('type') === 'radio') noticeInputBelow(node.root, origin);
  noteChange();
}

export function writeAttribute(node: DomNode, key: string, origin: Origin): void {
  (node.attributes ??= new SafeMap()).set(key, { whole: origin, parts: undefined });
  // A field that has not been set follows its attribute.
  if ((key === 'value' || key === 'checked') && node.field?.[key].origin === 0)
    node.field[key].seen = node.current(key);
  noteChange();
}

/** For one class, or one property of a style. */
export function writePart(node: DomNode, key: string, part: string, origin: Origin): void {
  if (!node.attributes?.has(key)) writeAttribute(node, key, 0);
  (node.attributes!.get(key)!.parts ??= new SafeMap()).set(part, origin);
  noteChange();
}

/** Gives the nodes of a subtree that no step has made, such as those from markup, their origin. */
export function writeNew(node: DomNode, origin: Origin): void {
  if (node.made !== 0) return;
  node.made = origin;
  const { children } = node.content;
  for (let i = 0; i < children.length; i++) writeNew(children[i], origin);
}

/** For a call that has added texts or markup to a node's children. `before` are the children that it had. */
export function writeAdded(node: DomNode, before: DomNode[], origin: Origin): void {
  const old = new SafeMap<DomNode, true>();
  for (let i = 0; i < before.length; i++) old.set(before[i], true);
  const { children } = node;
  for (let i = 0; i < children.length; i++)
    if (!old.has(children[i]) && children[i].placed === 0) writeNew(children[i], origin);
  noteChange();
}

/** For `textContent` and `innerHTML`, which leave nothing of what a node held. */
export function writeContents(node: DomNode, origin: Origin): void {
  const { children } = node.content;
  node.text = origin;
  // A plain text does not say which elements there are.
  const isPlain = (children.length === 1 ? children[0] : node).type === NodeType.Text;
  node.content.arranged = isPlain ? 0 : origin;
  writeAdded(node.content, [], origin);
}

export function writeArrangement(parent: DomNode | undefined, origin: Origin): void {
  if (parent !== undefined) parent.arranged = join(parent.arranged, origin);
  noteChange();
}

/** A copy has the origins of its source, each passed through `copied`. */
export function writeCopy(copy: DomNode, source: DomNode, copied: (origin: Origin) => Origin): void {
  copy.made = copied(source.made);
  if (source.text !== 0) copy.text = copied(source.text);
  source.attributes?.forEach(({ whole, parts }, key) => {
    writeAttribute(copy, key, whole && copied(whole));
    parts?.forEach((origin, part) => writePart(copy, key, part, copied(origin)));
  });
  for (let i = 0; source.field !== undefined && i < 2; i++) {
    const state = i === 0 ? 'value' : 'checked';
    copy.field![state].origin = source.field[state].origin && copied(source.field[state].origin);
  }
  const copies = copy.content.children;
  const sources = source.content.children;
  if (copies.length > 0) copy.arranged = source.arranged;
  for (let i = 0; i < copies.length && i < sources.length; i++) {
    copies[i].placed = sources[i].placed;
    writeCopy(copies[i], sources[i], copied);
  }
}
