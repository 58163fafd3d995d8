// Collects what a read of the DOM depends on: just the nodes, and the parts of them, that it covers.
import type { Origin, StepId } from '../../trace/format.ts';
import { contentsOf, WALK_LIMIT } from '../heap/contents.ts';
import { findShadow } from '../heap/shadow.ts';
import { append, isObject, max } from '../intrinsics.ts';
import { derive, governed, join, joinAll } from '../record/steps.ts';
import { forEachPlainChild, forEachProp, hasUnevenComponent } from './frameworks.ts';
import { latestInteraction, neverRendered, neverUpdated } from './history.ts';
import { NodeType } from './libraries.ts';
import type { DomNode } from './nodes.ts';
import { noticeInput } from './writing.ts';

/** An origin as a control dependence: it says which node a value is of, and is no part of that value. */
export const asContext = (origin: Origin): Origin => (origin === 0 ? 0 : governed(derive(0, origin)));

const isText = (value: unknown): boolean => (typeof value === 'string' && value !== '') || typeof value === 'number';

/** Vue and Svelte mark the place of a condition or a list with a comment or an empty text. */
const isPlaceholder = (node: DomNode): boolean =>
  node.type === NodeType.Comment || (node.type === NodeType.Text && node.data === '');

export class Reading {
  readonly #origins: Origin[] = [];
  readonly #context: Origin[] = [];
  /** The latest write among those that it covers. */
  #written: StepId = 0;

  add(origin: Origin): this {
    append(this.#origins, origin);
    return this;
  }

  addContext(origin: Origin): this {
    append(this.#context, origin);
    return this;
  }

  #addWrite(origin: Origin, list = this.#origins): void {
    append(list, origin);
    this.#written = max(this.#written, origin);
  }

  /** Code with no model may have changed all that is below a node which it was given. */
  #addUnknown(node: DomNode): void {
    this.#addWrite(findShadow(node.object)?.clobber ?? 0);
  }

  #addUnknownAbove(node: DomNode): void {
    for (let each: DomNode | undefined = node; each !== undefined; each = each.parent) this.#addUnknown(each);
  }

  /** Why a node is where it is. */
  presence(node: DomNode): this {
    this.#addWrite(node.made);
    this.#addWrite(node.placed);
    for (let each = node.parent; each !== undefined; each = each.parent)
      this.addContext(each.made).addContext(each.placed);
    this.#addUnknownAbove(node);
    return this;
  }

  /** What has kept children out of a node. */
  gaps(node: DomNode): this {
    this.#addWrite(node.arranged);
    forEachPlainChild(node, (origin, value) => isText(value) || this.add(origin));
    return this;
  }

  /** How long the lists among its children are. */
  lists(node: DomNode): this {
    forEachPlainChild(node, (origin, value) => isObject(value) && this.addContext(origin));
    return this;
  }

  /** Which children a node has, without what is in them. */
  children(node: DomNode): this {
    const { children } = node;
    for (let i = 0; i < children.length; i++) this.#addWrite(children[i].placed || children[i].made);
    this.#addWrite(node.made, this.#context);
    this.#addUnknownAbove(node);
    return this.gaps(node);
  }

  #addOwnText(node: DomNode, children: DomNode[]): void {
    const holdsData = node.type === NodeType.Text || node.type === NodeType.Comment;
    this.#addWrite(node.text || node.made, holdsData || children.length === 0 ? this.#origins : this.#context);
    this.#addWrite(node.arranged);
    forEachPlainChild(node, (origin) => this.add(origin));
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      if (child.type !== NodeType.Text) continue;
      this.#addWrite(child.text || child.made);
      this.#addWrite(child.placed, this.#context);
      this.#addUnknown(child);
    }
  }

  /** The texts directly inside an element. */
  ownText(node: DomNode): this {
    this.#addUnknownAbove(node);
    this.#addOwnText(node, node.children);
    return this;
  }

  #addBelow(node: DomNode, withAttributes: boolean): void {
    const { children } = withAttributes ? node.content : node;
    this.#addOwnText(node, children);
    if (withAttributes) this.attributes(node);
    if (hasUnevenComponent(node)) this.add(neverRendered('text'));
    for (let i = 0; i < children.length; i++) {
      const child = children[i];
      if (isPlaceholder(child)) this.add(neverRendered('text'));
      if (child.type === NodeType.Text) continue;
      this.#addWrite(child.placed, this.#context);
      this.#addUnknown(child);
      this.#addBelow(child, withAttributes);
    }
  }

  text(node: DomNode): this {
    this.#addUnknownAbove(node);
    this.#addBelow(node, false);
    return this;
  }

  markup(node: DomNode): this {
    this.#addUnknownAbove(node);
    this.#addBelow(node, true);
    return this;
  }

  #addProps(node: DomNode, key: string | undefined, withContents: boolean): void {
    forEachProp(node, key, (origin, value) => {
      this.add(origin);
      if (withContents && isObject(value)) this.add(contentsOf([value], WALK_LIMIT).origin);
    });
  }

  /** `key` is an `attributeKey`, and `part` one class or style. */
  attribute(node: DomNode, key: string, part?: string): this {
    const attribute = node.attributes?.get(key);
    const ofPart = part === undefined ? undefined : attribute?.parts?.get(part);
    this.#addUnknownAbove(node);
    this.#addWrite(ofPart ?? (attribute?.whole || node.made));
    // A style may have been set by a shorthand with another name.
    if (part === undefined || (ofPart === undefined && key === 'style'))
      attribute?.parts?.forEach((each) => this.#addWrite(each));
    this.#addProps(node, key, ofPart === undefined);
    return this;
  }

  attributes(node: DomNode): this {
    this.#addWrite(node.made);
    this.#addUnknown(node);
    node.attributes?.forEach(({ whole, parts }) => {
      this.#addWrite(whole);
      parts?.forEach((each) => this.#addWrite(each));
    });
    this.#addProps(node, undefined, false);
    return this;
  }

  /** An attribute that counts for all that is below its element, such as `hidden`. Only those that were set are taken. */
  inherited(node: DomNode, key: string): this {
    for (let each: DomNode | undefined = node; each !== undefined; each = each.parent) {
      if (each.attributes?.has(key)) this.attribute(each, key);
      else this.#addProps(each, key, true);
    }
    return this;
  }

  /** What a field of a form holds, or whether it is checked or selected. */
  field(node: DomNode, state: 'value' | 'checked'): this {
    noticeInput(node, latestInteraction()?.input ?? 0);
    const origin = node.field?.[state].origin ?? 0;
    const key = state === 'checked' && node.name === 'option' ? 'selected' : state;
    if (origin === 0) this.attribute(node, key);
    else {
      this.#addWrite(origin);
      this.#addUnknownAbove(node);
      this.#addProps(node, key, true);
    }
    if (origin === 0 && (node.name === 'textarea' || node.name === 'option')) this.ownText(node);
    const below = node.name === 'select' ? node.subtree() : [];
    for (let i = 1; i < below.length; i++) {
      if (below[i].name !== 'option') continue;
      this.field(below[i], 'checked');
      if (below[i].current('checked') === true) this.field(below[i], 'value');
    }
    return this;
  }

  /** All that a node holds. */
  everything(node: DomNode): this {
    const nodes = node.subtree();
    for (let i = 0; i < nodes.length; i++)
      if (nodes[i].field !== undefined) this.field(nodes[i], 'value').field(nodes[i], 'checked');
    return this.markup(node);
  }

  get origin(): Origin {
    return join(joinAll(this.#origins), asContext(joinAll(this.#context)));
  }

  /** The same, for a value that may be wrong because it was not updated. */
  get outcome(): Origin {
    return join(this.origin, neverUpdated('text', this.#written));
  }

  /** The same, for a number of nodes, of which some may be missing. */
  get count(): Origin {
    return joinAll([this.origin, neverRendered('node'), neverUpdated('node', this.#written)]);
  }

  /** The same, for what is not there at all, and so has had no write. */
  get absence(): Origin {
    return joinAll([this.origin, neverRendered('text'), neverUpdated('text', 0)]);
  }
}

export const read = (): Reading => new Reading();
