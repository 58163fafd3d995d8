// Arrays, typed arrays and array-likes, as the array models see them.
import type { Origin } from '../../trace/format.ts';
import type { Finish, Invocation, Model } from '../calls/invocation.ts';
import { NO_LENGTH, shadowOf } from '../heap/shadow.ts';
import { assign, lookUp, setElement, setLength } from '../heap/slots.ts';
import { append, isArray, isObject, isProxy, peekOwn } from '../intrinsics.ts';
import { joinAll } from '../record/steps.ts';
import { values } from '../record/values.ts';
import { mark } from './common.ts';
import { throughTraps } from './trapped-lists.ts';

export type List = ArrayLike<unknown> & object;

/** A sparse array can claim any length; past this, models decline. */
const LONGEST = 1 << 26;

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

export const rangeOf = (list: List, from: number, to: number): Origin => joinAll(itemsOf(list, from, to));

export function setItem(list: List, index: number, origin: Origin): void {
  if (shadowOf(list).view !== undefined) assign(list, index, origin, undefined);
  else mark(list, index, origin);
}

export function setExtent(list: List, origin: Origin): void {
  const shadow = shadowOf(list);
  if (shadow.length !== NO_LENGTH) {
    const kept = list.length + shadow.offset;
    if (shadow.elements !== undefined && shadow.elements.length > kept) shadow.elements.length = kept;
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
