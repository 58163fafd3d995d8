// The fields in which jsdom and happy-dom keep their trees. Reading those runs no code, where a getter may be a spy.
import { memberIterator } from '../heap/entries.ts';
import { symbolField, targetOf } from '../heap/internals.ts';
import { append, isMap, isObject, isPlainArray, isProxy, peekOwn } from '../intrinsics.ts';

export const NodeType = { Element: 1, Attribute: 2, Text: 3, Comment: 8, Document: 9, Fragment: 11 } as const;

/** Each function takes a node as the library itself holds it. A list may end once it is longer than `most`. */
export interface Library {
  /** The object that the program gets for it. */
  outer(node: unknown): unknown;
  type(node: unknown): unknown;
  /** Of an element or an attribute. */
  name(node: unknown): unknown;
  /** Of an attribute, a text or a comment. */
  text(node: unknown): unknown;
  attributes(node: unknown, most: number): unknown;
  children(node: unknown, most: number): unknown;
  parent(node: unknown): unknown;
  /** The fragment of a `<template>`. */
  content(node: unknown): unknown;
  /** Of a form's field. Before it is set, these need not agree with the field's attributes. */
  value(node: unknown): unknown;
  checked(node: unknown): unknown;
}

const linkOf = (node: unknown, name: string): unknown => peekOwn(symbolField(node, 'DOM SymbolTree'), name);

const JSDOM: Library = {
  outer: (node) => symbolField(node, 'wrapper'),
  type: (node) => peekOwn(node, 'nodeType'),
  name: (node) => peekOwn(node, '_localName'),
  text: (node) => peekOwn(node, '_data') ?? peekOwn(node, '_value'),
  attributes: (node) => peekOwn(node, '_attributeList'),
  children(node, most) {
    if (symbolField(node, 'DOM SymbolTree') === undefined) return undefined;
    const children: unknown[] = [];
    for (let child = linkOf(node, 'firstChild'); child && children.length <= most; child = linkOf(child, 'nextSibling'))
      append(children, child);
    return children;
  },
  parent: (node) => linkOf(node, 'parent'),
  content: (node) => peekOwn(node, '_templateContents'),
  value: (node) => peekOwn(node, '_rawValue') ?? peekOwn(node, '_value'),
  checked: (node) => peekOwn(node, '_checkedness') ?? peekOwn(node, '_selectedness'),
};

/** Forms and selects are proxies. */
export const behindProxy = (node: unknown): unknown => (isObject(node) && isProxy(node) ? targetOf(node) : node);

const fieldOf = (node: unknown, name: string): unknown => symbolField(behindProxy(node), name);

const HAPPY_DOM: Library = {
  outer: (node) => fieldOf(node, 'proxy') ?? node,
  type: (node) => fieldOf(node, 'nodeType'),
  name: (node) => fieldOf(node, 'name') ?? fieldOf(node, 'localName'),
  text: (node) => fieldOf(node, 'data') ?? fieldOf(node, 'value'),
  attributes(node, most) {
    const owner = fieldOf(node, 'attributes');
    const map = fieldOf(owner, 'items') ?? fieldOf(owner, 'namedItems');
    if (!isMap(map)) return undefined;
    const attributes: unknown[] = [];
    const next = memberIterator(map as object);
    for (let entry = next(); entry !== undefined && attributes.length <= most; entry = next())
      append(attributes, isPlainArray(entry[1]) ? peekOwn(entry[1], 0) : entry[1]);
    return attributes;
  },
  children: (node) => fieldOf(node, 'nodeArray') ?? fieldOf(node, 'childNodes'),
  parent: (node) => fieldOf(node, 'parentNode'),
  content: (node) => fieldOf(node, 'content'),
  value: (node) => fieldOf(node, 'value'),
  checked: (node) => fieldOf(node, 'checked') ?? fieldOf(node, 'selectedness'),
};

/** The library of an object that the program holds, and its own object for that. Nothing if it is a node of neither. */
export function insideOf(object: object): { library: Library; inner: object } | undefined {
  const implementation = fieldOf(object, 'impl');
  const library = implementation === undefined ? HAPPY_DOM : JSDOM;
  const inner = (implementation ?? behindProxy(object)) as object;
  return typeof library.type(inner) === 'number' ? { library, inner } : undefined;
}
