// The objects that show a part of an element or a list of nodes: `classList`, `style`, `dataset`, and a `NodeList`.
import type { Origin } from '../../trace/format.ts';
import { passBlanket, type Invocation, type Model } from '../calls/invocation.ts';
import { extraOf, makeSpecial, shadowOf, type Forwarder } from '../heap/shadow.ts';
import { append, includes, isObject, SafeMap, SafeWeakMap } from '../intrinsics.ts';
import { join } from '../record/steps.ts';
import { attributeKey, nodeOf, type DomNode } from './nodes.ts';
import { read } from './reading.ts';
import { writeAttribute, writePart } from './writing.ts';

export interface Part extends Forwarder {
  contents(): Origin;
  /** The models of its methods that do more than read all of it. */
  methods?: SafeMap<string, Model>;
}

const parts = new SafeWeakMap<object, Part>();

export function adoptPart(object: unknown, make: () => Part): void {
  if (!isObject(object) || parts.has(object)) return;
  const shadow = shadowOf(object);
  parts.set(object, (extraOf(shadow).forwarder = make()));
  makeSpecial(shadow);
}

const ITERATING = ['values', 'keys', 'entries', '[Symbol.iterator]'];

export function partModel(receiver: unknown, name: string): Model | undefined {
  const part = isObject(receiver) ? parts.get(receiver) : undefined;
  if (part === undefined) return undefined;
  const readsAll: Model = (call) => {
    const origin = call.derive(call.originsFrom(0), part.contents());
    call.onEnter = () => passBlanket(origin, origin);
    return (result: unknown) => {
      // An iterator may be of another realm, whose `next` has no model.
      if (includes(ITERATING, name)) adoptPart(result, () => undivided(() => origin));
      return origin;
    };
  };
  return part.methods?.get(name) ?? readsAll;
}

/** The origin of what a call writes. A package may have chosen the call by a value that is none of its arguments. */
export const chosenBy = (call: Invocation): Origin =>
  call.derive(call.originsFrom(0), join(call.fold?.latestTest ?? 0, call.fold?.choice ?? 0));

const isMethod = (key: unknown, methods: SafeMap<string, Model>): boolean =>
  typeof key === 'string' && methods.has(key);

export function classListOf(node: DomNode): Part {
  const ofClass = (name: unknown): Origin =>
    read().attribute(node, 'class', typeof name === 'string' ? name : undefined).outcome;
  const changing =
    (count: number, readsFirst: boolean): Model =>
    (call) => {
      const origin = join(chosenBy(call), readsFirst && call.args.length < count ? ofClass(call.args[0]) : 0);
      return () => {
        for (let i = 0; i < call.args.length; i++)
          if (typeof call.args[i] === 'string') writePart(node, 'class', call.args[i] as string, origin);
        // A name that was computed wrongly is why the right one is missing.
        const attribute = node.attributes?.get('class');
        if (attribute !== undefined) attribute.whole = join(attribute.whole || node.made, call.origin(0));
        return origin;
      };
    };
  const methods = new SafeMap<string, Model>()
    .set('add', changing(0, false))
    .set('remove', changing(0, false))
    .set('toggle', changing(2, true))
    .set('replace', changing(3, true))
    .set('contains', (call) => () => call.derive(call.origin(0), ofClass(call.args[0])));
  return {
    methods,
    originOf: (key) => (isMethod(key, methods) ? 0 : ofClass(undefined)),
    assign: (_, origin) => writeAttribute(node, 'class', origin),
    contents: () => ofClass(undefined),
  };
}

export function styleOf(node: DomNode): Part {
  const partOf = (name: unknown): string | undefined =>
    typeof name === 'string' && name !== 'cssText' ? attributeKey(name) : undefined;
  const originOf = (name: unknown): Origin => read().attribute(node, 'style', partOf(name)).outcome;
  const assign = (name: unknown, origin: Origin): void =>
    partOf(name) === undefined
      ? writeAttribute(node, 'style', origin)
      : writePart(node, 'style', partOf(name)!, origin);
  const setting: Model = (call) => () => {
    assign(call.args[0], call.args[1] ? call.inputs : chosenBy(call));
    return call.step;
  };
  const methods = new SafeMap<string, Model>()
    .set('setProperty', setting)
    .set('removeProperty', setting)
    .set('getPropertyValue', (call) => () => call.derive(call.origin(0), originOf(call.args[0])));
  return {
    methods,
    assign,
    originOf: (key) => (isMethod(key, methods) ? 0 : originOf(key)),
    contents: () => originOf(undefined),
  };
}

export function datasetOf(node: DomNode): Part {
  const keyOf = (name: string | number): string => attributeKey(`data-${name}`);
  return {
    originOf: (name) => (typeof name === 'symbol' ? 0 : read().attribute(node, keyOf(name)).outcome),
    assign: (name, origin) => typeof name === 'symbol' || writeAttribute(node, keyOf(name), origin),
    contents: () => read().attributes(node).outcome,
  };
}

/** For an object of which any property may depend on all that `contents` gives. */
export const undivided = (contents: () => Origin): Part => ({ originOf: contents, contents });

/** To index a list of nodes runs only the code of the DOM. */
export function nodesIn(list: unknown): DomNode[] {
  const nodes: DomNode[] = [];
  const items = list as ArrayLike<unknown>;
  for (let i = 0, { length } = items; i < length; i++) {
    const node = nodeOf(items[i]);
    if (node !== undefined) append(nodes, node);
  }
  return nodes;
}

/** `extent` gives what the number of its nodes depends on. A node's place depends on those before it. */
export function listOf(list: unknown, extent: (nodes: DomNode[]) => Origin): Part {
  let counted: { length: number; origin: Origin } | undefined;
  const contents = (): Origin => {
    const { length } = list as ArrayLike<unknown>;
    if (counted?.length !== length) counted = { length, origin: extent(nodesIn(list)) };
    return counted.origin;
  };
  const originOf = (key: unknown): Origin => {
    const node = typeof key === 'number' ? nodeOf((list as ArrayLike<unknown>)[key]) : undefined;
    return node === undefined ? contents() : placeOf(node);
  };
  return { originOf, contents };
}

/** Why a node is the one that was found among its siblings. It is no part of any value that is then read from the node. */
export const placeOf = (node: DomNode): Origin => read().addContext(node.made).addContext(node.placed).origin;
