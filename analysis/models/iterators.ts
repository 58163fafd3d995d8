// The engine's own iterators, and generators.
import type { Origin } from '../../trace/format.ts';
import { coroutineOf, describeResult } from '../calls/coroutine.ts';
import { thrown } from '../calls/exceptions.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { attachCell } from '../calls/promises.ts';
import { isTrapped } from '../calls/traps.ts';
import { noteAdvance } from '../heap/advances.ts';
import { extraOf, shadowOf } from '../heap/shadow.ts';
import { isObject, peekOwn, SafeWeakMap } from '../intrinsics.ts';
import { join } from '../record/steps.ts';
import { deepOrigin, mark, type Models } from './common.ts';
import { extentOf, itemOf, onList, type List } from './lists.ts';

/** Follows an iterator: the origins of its next entry, and of whether there is one. */
export interface Stepper {
  next(): { key: Origin; value: Origin };
  extent(): Origin;
}
export type Part = 'key' | 'value' | 'entry';

const steppers = new SafeWeakMap<object, { stepper: Stepper; part: Part }>();

export function follow(call: Invocation, iterator: object, stepper: Stepper, part: Part): Origin {
  steppers.set(iterator, { stepper, part });
  // Untraced code that is given the iterator can reach the collection.
  const shadow = shadowOf(iterator);
  (extraOf(shadow).privates ??= {})['[[source]]'] = call.receiver;
  shadow.properties['[[source]]'] = call.step;
  shadow.written = true;
  extraOf(shadow).progress = { taken: 0, isDone: false };
  return call.step;
}

function advance(iterator: object, isDone: boolean): void {
  const progress = (extraOf(shadowOf(iterator)).progress ??= { taken: 0, isDone });
  if (isDone) progress.isDone = true;
  else progress.taken++;
}

const next: Model = (call) => (result: IteratorResult<unknown>) => {
  const iterator = call.receiver as object;
  const followed = steppers.get(iterator);
  advance(iterator, result.done === true);
  // The traps of a proxy may have given the item.
  const reached = join(noteAdvance(iterator, call.step), call.collected);
  if (followed === undefined) return call.derive(deepOrigin([iterator]), reached);
  const { stepper, part } = followed;
  mark(result, 'done', call.derive(stepper.extent(), reached));
  if (result.done) {
    mark(result, 'value', call.derive(stepper.extent(), reached));
    return call.step;
  }
  const entry = stepper.next();
  if (part !== 'entry') mark(result, 'value', call.derive(entry[part], reached));
  else {
    mark(result.value as object, 0, call.derive(entry.key, reached));
    mark(result.value as object, 1, call.derive(entry.value, reached));
  }
  return call.step;
};

const itself: Model = (call) => () => call.step;

export const iteratorMethods: Models = { next };
export const iterableMethods: Models = { [Symbol.iterator]: itself, [Symbol.asyncIterator]: itself };

function overList(part: Part): Model {
  const over = (call: Invocation, list: List) => (iterator: object) => {
    let index = 0;
    const stepper = { next: () => ({ key: 0, value: itemOf(list, index++) }), extent: () => extentOf(list) };
    return follow(call, iterator, stepper, part);
  };
  return (call) =>
    isObject(call.receiver) && isTrapped(call.receiver, 'get') ? over(call, call.receiver as List) : onList(over)(call);
}

export const listIterators: Models = { keys: overList('key'), values: overList('value'), entries: overList('entry') };

function resuming(isAsync: boolean, how: 'next' | 'return' | 'throw'): Model {
  return (call) => {
    const coroutine = coroutineOf(call.receiver);
    if (coroutine === undefined) return undefined;
    if (how === 'throw') thrown(call.inputs, call.args[0]);
    const cell = isAsync ? coroutine.request(call.step) : undefined;
    coroutine.resume(call.step, call.origin(0));
    return (result: object) => {
      if (cell !== undefined) attachCell(result, cell);
      else {
        advance(call.receiver as object, peekOwn(result, 'done') === true);
        const given = how === 'return' && peekOwn(result, 'value') === call.args[0] ? call.origin(0) : 0;
        describeResult(result, join(coroutine.produced(), given));
      }
      return call.step;
    };
  };
}

export function generatorMethods(isAsync: boolean): Models {
  return { next: resuming(isAsync, 'next'), return: resuming(isAsync, 'return'), throw: resuming(isAsync, 'throw') };
}
