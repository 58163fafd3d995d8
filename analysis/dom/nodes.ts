// What is known of each node of a DOM: where it, its text and its attributes came from.
import type { Origin } from '../../trace/format.ts';
import { append, isObject, isPlainArray, lowerCase, SafeMap, SafeWeakMap } from '../intrinsics.ts';
import { classOf } from './classes.ts';
import { behindProxy, insideOf, NodeType, type Library } from './libraries.ts';

const ALIASES = new SafeMap<string, string>()
  .set('classname', 'class')
  .set('htmlfor', 'for')
  .set('defaultvalue', 'value')
  .set('defaultchecked', 'checked')
  .set('defaultselected', 'selected');
const keys = new SafeMap<string, string>();

/** One key for an attribute, for the property that reflects it, and for the prop that sets it: `aria-label`, `ariaLabel`. */
export function attributeKey(name: string): string {
  let key = keys.get(name);
  if (key !== undefined) return key;
  key = '';
  for (let i = 0; i < name.length; i++) if (name[i] !== '-') key += lowerCase(name[i]);
  keys.set(name, (key = ALIASES.get(key) ?? key));
  return key;
}

export interface Attribute {
  /** The last write of all of it. */
  whole: Origin;
  /** The later writes of single classes or styles. */
  parts: SafeMap<string, Origin> | undefined;
}

/** What a field holds, or whether it is checked. `seen` tells when code that is not traced has changed that. */
export interface FieldState {
  origin: Origin;
  seen: unknown;
}

export class DomNode {
  /** What the program holds. */
  readonly object: object;
  readonly type: number;
  /** An element's tag; else empty. */
  readonly name: string;
  /** What made it. That also stands for a text or an attribute that has not been written since. */
  made: Origin = 0;
  /** What last put it into a parent, or took it out. */
  placed: Origin = 0;
  /** The last write of a text's or a comment's data. */
  text: Origin = 0;
  /** What has removed children of it, or chosen their order. */
  arranged: Origin = 0;
  /** The latest interaction with it, which may have given it files. */
  used: Origin = 0;
  attributes: SafeMap<string, Attribute> | undefined = undefined;
  readonly field: { value: FieldState; checked: FieldState } | undefined;
  readonly #library: Library;
  readonly #inner: object;

  constructor(library: Library, inner: object) {
    this.#library = library;
    this.#inner = inner;
    this.object = library.outer(inner) as object;
    this.type = library.type(inner) as number;
    this.name = this.type === NodeType.Element ? lowerCase(library.name(inner) as string) : '';
    if (this.name === 'input' || this.name === 'textarea' || this.name === 'option' || this.name === 'select')
      this.field = {
        value: { origin: 0, seen: this.current('value') },
        checked: { origin: 0, seen: this.current('checked') },
      };
  }

  #wrap(inner: unknown): DomNode | undefined {
    return isObject(inner) ? nodeAround(this.#library, behindProxy(inner) as object) : undefined;
  }

  get parent(): DomNode | undefined {
    return this.#wrap(this.#library.parent(this.#inner));
  }

  get root(): DomNode {
    return this.parent?.root ?? this;
  }

  /** A template's markup is in a fragment of its own. Any other node holds its children itself. */
  get content(): DomNode {
    return (this.name === 'template' && this.#wrap(this.#library.content(this.#inner))) || this;
  }

  get children(): DomNode[] {
    const children: DomNode[] = [];
    const inner = this.#library.children(this.#inner, Infinity);
    if (isPlainArray(inner)) for (let i = 0; i < inner.length; i++) append(children, this.#wrap(inner[i])!);
    return children;
  }

  /** Itself and all that is below it, in the order of the document. */
  subtree(nodes: DomNode[] = []): DomNode[] {
    append(nodes, this);
    const { children } = this;
    for (let i = 0; i < children.length; i++) children[i].subtree(nodes);
    return nodes;
  }

  /** The data of a text or a comment. */
  get data(): string {
    const data = this.type === NodeType.Element ? '' : this.#library.text(this.#inner);
    return typeof data === 'string' ? data : '';
  }

  attributeValue(name: string): string | undefined {
    const all = this.type === NodeType.Element ? this.#library.attributes(this.#inner, Infinity) : undefined;
    if (!isPlainArray(all)) return undefined;
    for (let i = 0; i < all.length; i++)
      if (this.#library.name(all[i]) === name) return this.#library.text(all[i]) as string;
    return undefined;
  }

  current(state: 'value' | 'checked'): unknown {
    return this.#library[state](this.#inner);
  }
}

/** By the library's object, and by the program's. */
const nodes = new SafeWeakMap<object, DomNode>();

function nodeAround(library: Library, inner: object): DomNode {
  let node = nodes.get(inner);
  if (node === undefined) nodes.set(inner, (node = new DomNode(library, inner)));
  return node;
}

/** Nothing unless the value is a node of jsdom's or of happy-dom's. */
export function nodeOf(value: unknown): DomNode | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const known = nodes.get(value);
  if (known !== undefined) return known;
  const inside = classOf(value) === 'node' ? insideOf(value) : undefined;
  if (inside === undefined) return undefined;
  const node = nodeAround(inside.library, inside.inner);
  nodes.set(value, node);
  return node;
}
