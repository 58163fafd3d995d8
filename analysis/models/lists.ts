// Arrays, typed arrays and array-likes, as the array models see them.
import { EntryKind, type Origin } from '../../trace/format.ts';
import type { Finish, Invocation, Model } from '../calls/invocation.ts';
import { ElementTree } from '../heap/element-tree.ts';
import { extraOf, NO_LENGTH, shadowOf, type ElementSequence } from '../heap/shadow.ts';
import { assign, cutElements, lookUp, setElement, setLength } from '../heap/slots.ts';
import { append, isArray, isObject, isProxy, peekOwn, trunc } from '../intrinsics.ts';
import { joinAll } from '../record/steps.ts';
import { isLogged, logChange, logClobber, logRewrite, values } from '../record/values.ts';
import { mark } from './common.ts';
import { throughTraps } from './trapped-lists.ts';

export type List = ArrayLike<unknown> & object;

/** A sparse array can claim any length; past this, models decline. */
const LONGEST = 1 << 26;
/** A range of up to this many elements costs less one by one than through a tree. */
const SHORT_RANGE = 32;
/** An array gets a tree once its ranges add up to this many times its length, so a single search builds none. */
const PASSES_BEFORE_TREE = 4;
/** A node takes some 80 bytes, even for a hole. */
const LARGEST_TREE = 1 << 22;
/** A view of up to this many bytes is described anew after each write. */
const SMALL_VIEW = 256;

/** NO_LENGTH for what cannot be inspected quietly. */
export function lengthOf(list: unknown): number {
  if (!isObject(list) || isProxy(list)) return NO_LENGTH;
  const length = isArray(list) ? list.length : (shadowOf(list).view?.length ?? peekOwn(list, 'length'));
  return typeof length === 'number' && length >= 0 && length <= LONGEST ? length : NO_LENGTH;
}

export const itemOf = (list: List, index: number): Origin => lookUp(shadowOf(list), index);
export const extentOf = (list: List): Origin => lookUp(shadowOf(list), 'length');

export function itemsOf(list: List, from: number, to: number): Origin[] {
  const shadow = shadowOf(list);
  const origins: Origin[] = [];
  for (let i = from; i < to; i++) append(origins, lookUp(shadow, i));
  return origins;
}

export function appendAll(origins: Origin[], more: Origin[]): Origin[] {
  for (let i = 0; i < more.length; i++) append(origins, more[i]);
  return origins;
}

/** The tree of an array that is about to have `count` elements searched or moved, if it has one or should have. */
export function treeOf(list: List, length: number, count: number): ElementSequence | undefined {
  const shadow = shadowOf(list);
  if (shadow.length === NO_LENGTH || length > LARGEST_TREE || shadow.extra?.forwarder !== undefined) return undefined;
  if (shadow.extra?.tree === undefined) {
    if (count <= SHORT_RANGE || (extraOf(shadow).rangeCost += count) <= PASSES_BEFORE_TREE * length) return undefined;
    shadow.extra!.rangeCost = 0;
    shadow.extra!.tree = new ElementTree(shadow, itemsOf(list, 0, length));
  }
  shadow.touched = true;
  return shadow.extra!.tree.renew(length);
}

/** What the elements from `from` up to `to` depend on, in a list of `length`. */
export function rangeOf(list: List, length: number, from: number, to: number): Origin {
  const { view } = shadowOf(list);
  if (view !== undefined && to - from > SHORT_RANGE) return view.joinRange(from * view.width, to * view.width, joinAll);
  return treeOf(list, length, to - from)?.joinRange(from, to) ?? joinAll(itemsOf(list, from, to));
}

export function setItem(list: List, index: number, origin: Origin): void {
  if (shadowOf(list).view !== undefined) assign(list, index, origin, undefined);
  else mark(list, index, origin);
}

/** Records that a built-in has written a range of a view's bytes, and given them their origins. */
export function markBytes(object: object, from: number, to: number): void {
  const shadow = shadowOf(object);
  const view = shadow.view!;
  shadow.written = true;
  if (!isLogged(shadow)) return;
  if (view.byteLength <= SMALL_VIEW + 4 * (to - from)) return logRewrite(object);
  // A DataView has no elements to log the origins with.
  if (view.length === 0) return logClobber(shadow, joinAll(view.origins(from, to)));
  for (let i = trunc(from / view.width); i * view.width < to; i++)
    logChange(shadow, i, (object as number[])[i], lookUp(shadow, i), EntryKind.Property);
}

export function setExtent(list: List, origin: Origin): void {
  const shadow = shadowOf(list);
  if (shadow.length !== NO_LENGTH) {
    cutElements(shadow, list.length);
    setLength(shadow, list.length, origin);
  } else if (shadow.view === undefined) mark(list, 'length', origin);
}

/** Puts elements that `call` copied or moved, steered by `placed`, at `at` and onwards. */
export function place(call: Invocation, list: List, at: number, origins: Origin[], placed: Origin): void {
  const shadow = shadowOf(list);
  const isQuiet = shadow.view === undefined && !values.recording;
  for (let i = 0; i < origins.length; i++) {
    if (isQuiet) setElement(shadow, at + i, call.derive(origins[i], placed));
    else setItem(list, at + i, call.derive(origins[i], placed));
  }
}

/** Gives a list that `call` made its elements and length, and returns its own origin. */
export function fresh(call: Invocation, list: List, origins: Origin[], placed: Origin, extent: Origin): Origin {
  if (lengthOf(list) === NO_LENGTH) return call.derive(joinAll(origins), placed);
  place(call, list, 0, origins, placed);
  setExtent(list, call.derive(extent, placed));
  return call.step;
}

/** A model of a method whose receiver is a list. */
export function onList(model: (call: Invocation, list: List, length: number) => Finish | undefined): Model {
  return (call) => {
    const length = lengthOf(call.receiver);
    return length === NO_LENGTH ? throughTraps(call) : model(call, call.receiver as List, length);
  };
}
