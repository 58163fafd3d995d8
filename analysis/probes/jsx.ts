// A JSX element becomes a call that is not instrumented. Once that has made the element, each of its props and children
// gets the origin of its own part of the JSX. The element itself depends on none of them, or its siblings would join.
import type { Origin, StepId } from '../../trace/format.ts';
import { calleeAt } from '../calls/callee.ts';
import { frame, Invocation, passBlanket } from '../calls/invocation.ts';
import { shadowOf } from '../heap/shadow.ts';
import { clobber, originOf } from '../heap/slots.ts';
import { append, hasOwn, isObject, isPlainArray, isProxy, keys, peekOwn } from '../intrinsics.ts';
import { deepOrigin, mark } from '../models/common.ts';
import { derive, join, joinAll } from '../record/steps.ts';

/** An attribute is named by a text, and a spread by `null` and the object that is spread. */
type Attribute = [name: string, origin: Origin] | [name: null, origin: Origin, source: unknown];

/** The steps of one element: of its tag, its attributes and its children. */
type Parts = [tag: StepId, attributes: Attribute[], children: (Origin | Parts)[]];

function collect({ 0: tag, 1: attributes, 2: children }: Parts, origins: Origin[]): Origin[] {
  append(origins, tag);
  for (let i = 0; i < attributes.length; i++) append(origins, attributes[i][1]);
  for (let i = 0; i < children.length; i++) {
    const child = children[i];
    if (typeof child === 'number') append(origins, child);
    else collect(child, origins);
  }
  return origins;
}

const wholeOf = (parts: Parts): Origin => joinAll(collect(parts, []));

const isOrdinary = (value: unknown): value is object => isObject(value) && !isProxy(value);

/** The elements of React, Preact and Vue all have these. */
const isElement = (value: unknown): value is object =>
  isOrdinary(value) && hasOwn(value, 'type') && hasOwn(value, 'props');

function markAll(object: object, origin: Origin): void {
  const names = keys(object);
  for (let i = 0; i < names.length; i++) mark(object, names[i], origin);
}

function markProp(element: object, name: string, origin: Origin): void {
  const props = peekOwn(element, 'props');
  if (isOrdinary(props) && hasOwn(props, name)) mark(props, name, origin);
  else if (isOrdinary(props) && name !== 'key' && name !== 'ref')
    clobber(shadowOf(props), derive(origin, shadowOf(props).clobber));
  if ((name === 'key' || name === 'ref') && hasOwn(element, name)) mark(element, name, origin);
}

function markAttribute(element: object, attribute: Attribute): void {
  const { 0: name, 1: origin } = attribute;
  if (name !== null) return markProp(element, name, origin);
  const source = attribute[2];
  if (!isObject(source)) return;
  // To list the keys of a proxy would run its traps, so those of the props stand in for them.
  const props = peekOwn(element, 'props');
  const names = isOrdinary(source) ? keys(source) : isOrdinary(props) ? keys(props) : [];
  for (let i = 0; i < names.length; i++) {
    const copied = derive(origin, originOf(source, names[i]));
    markProp(element, names[i], isOrdinary(source) ? copied : join(copied, originOf(props, names[i])));
  }
}

function markChild(holder: object, key: string | number, child: Origin | Parts): void {
  mark(holder, key, typeof child === 'number' ? child : describe(peekOwn(holder, key), child));
}

function markChildren(element: object, parts: Parts): void {
  const { 0: tag, 2: children } = parts;
  // Vue keeps them beside the props, and always in a list or in functions.
  const isBeside = hasOwn(element, 'children');
  const holder = isBeside ? element : peekOwn(element, 'props');
  if (children.length === 0 || !isOrdinary(holder)) return;
  const held = peekOwn(holder, 'children');
  if (children.length === 1 && !isBeside) return markChild(holder, 'children', children[0]);
  if (!isPlainArray(held) || held.length !== children.length) return mark(holder, 'children', wholeOf(parts));
  for (let i = 0; i < children.length; i++) markChild(held, i, children[i]);
  shadowOf(held).properties.length = tag;
  mark(holder, 'children', tag);
}

/** Gives the origin of the value. What is no element of a known form may hold any of its parts, anywhere. */
function describe(element: unknown, parts: Parts): Origin {
  if (!isElement(element)) return wholeOf(parts);
  const { 0: tag, 1: attributes } = parts;
  const props = peekOwn(element, 'props');
  markAll(element, tag);
  if (isOrdinary(props)) markAll(props, tag);
  for (let i = 0; i < attributes.length; i++) markAttribute(element, attributes[i]);
  markChildren(element, parts);
  return tag;
}

/** Begins the call that makes an element, with all those inside it. `values` are those of its expressions. */
export function element(parts: Parts, values: unknown[]): Invocation {
  const tag = parts[0];
  frame.fold = undefined;
  const call = (frame.invocation = new Invocation(tag, element, undefined, 0, values, [], false));
  let whole: Origin = 0;
  // The function that the compiler calls may be the program's own.
  call.onEnter = (entered) => passBlanket(tag, calleeAt(entered).isFolded ? tag : (whole ||= wholeOf(parts)));
  call.finish = (made: unknown) =>
    isElement(made) ? describe(made, parts) : call.derive(join(wholeOf(parts), call.collected), deepOrigin(values));
  return call;
}
