// Promises. Handlers are wrapped, never chained, so that no tick is added.
import type { Origin } from '../../trace/format.ts';
import { Callback } from '../calls/callback.ts';
import { Callee, define } from '../calls/callee.ts';
import { originOfError, thrown } from '../calls/exceptions.ts';
import { frame, type Invocation, type Model } from '../calls/invocation.ts';
import { attachCell, Cell, cellOf, settledOrigin } from '../calls/promises.ts';
import { append, is, isObject, isPlainArray, isPromise, peekOwn } from '../intrinsics.ts';
import { handling } from '../packages/values.ts';
import { guess, join, joinAll } from '../record/steps.ts';
import { isCallable, mark, recordItems, type Models, type Recorded } from './common.ts';
import { fresh } from './lists.ts';

function promised(call: Invocation, cell: Cell): (promise: unknown) => Origin {
  return (promise) => {
    attachCell(promise, cell);
    return call.step;
  };
}

function react(call: Invocation, index: number, cell: Cell, role: 'fulfilled' | 'rejected' | 'finally'): void {
  if (!isCallable(call.args[index])) return;
  const callback = new Callback(call, index);
  call.replace(index, (...args: unknown[]) => {
    const settled = role === 'finally' ? 0 : call.derive(settledOrigin(call.receiver, args[0]));
    if (role === 'rejected') callback.govern(settled);
    if (role === 'rejected' && call.fold !== undefined) handling(call.fold, settled);
    try {
      const result = callback.run(undefined, args, settled);
      if (role !== 'finally') cell.resolve(call.derive(frame.result), result);
      return result;
    } catch (error) {
      cell.resolve(originOfError(error, undefined), undefined);
      throw error;
    }
  });
}

/** Until a handler runs, the new promise passes on what the receiver settles with. */
function chaining(...roles: Parameters<typeof react>[3][]): Model {
  return (call) => {
    if (!isPromise(call.receiver)) return undefined;
    const cell = new Cell(call.step, call.receiver);
    for (let i = 0; i < roles.length; i++) react(call, i, cell, roles[i]);
    return promised(call, cell);
  };
}

export const promiseMethods: Models = {
  then: chaining('fulfilled', 'rejected'),
  catch: chaining('rejected'),
  finally: chaining('finally'),
};

/** Models the pair of functions that settle a promise. Only the first call of either counts. */
export function modelResolvers(cell: Cell, resolve: unknown, reject: unknown): void {
  let settled = false;
  const model = (rejects: boolean): Callee => {
    const callee = new Callee();
    callee.model = (call) => () => {
      if (!settled) cell.resolve(call.inputs, rejects ? undefined : call.args[0]);
      if (!settled && rejects && isObject(call.args[0])) thrown(call.inputs, call.args[0]);
      settled = true;
      return call.step;
    };
    callee.onEscape = (origin, boundary) => {
      if (!settled) cell.origin = join(cell.origin, guess(boundary, origin));
    };
    return callee;
  };
  if (isCallable(resolve)) define(resolve, model(false));
  if (isCallable(reject)) define(reject, model(true));
}

export const newPromise: Model = (call) => {
  if (!isCallable(call.args[0])) return undefined;
  const executor = new Callback(call, 0);
  const cell = new Cell(call.step);
  call.replace(0, (...args: unknown[]) => {
    modelResolvers(cell, args[0], args[1]);
    try {
      executor.run(undefined, args, call.step, call.step);
    } catch (error) {
      cell.resolve(originOfError(error, call), undefined);
      throw error;
    }
  });
  return promised(call, cell);
};

/** `fill` gives the origin of the combined value, once there is one. */
function combining(fill: (call: Invocation, items: Recorded, value: unknown) => Origin): Model {
  return (call) => {
    const items = recordItems(call, 0);
    if (items === undefined) return undefined;
    const cell = new Cell(call.step);
    cell.fill = (value) => fill(call, items, value);
    return promised(call, cell);
  };
}

const outcomeOf = (items: Recorded, index: number, value: unknown): Origin =>
  join(items.origins[index], settledOrigin(items.values[index], value));

/** The items that are known to have given `value`; failing that, all of them. */
function winner(_call: Invocation, items: Recorded, value: unknown): Origin {
  const known: Origin[] = [];
  const all: Origin[] = [];
  for (let i = 0; i < items.values.length; i++) {
    const item = items.values[i];
    append(all, join(items.origins[i], cellOf(item)?.origin ?? 0));
    if (is(cellOf(item)?.value ?? item, value)) append(known, outcomeOf(items, i, value));
  }
  return joinAll(known.length > 0 ? known : all);
}

function gathering(describe: (items: Recorded, index: number, element: unknown) => Origin): Model {
  return combining((call, items, list) => {
    if (!isPlainArray(list) || list.length !== items.values.length) return winner(call, items, list);
    const origins: Origin[] = [];
    for (let i = 0; i < list.length; i++) append(origins, describe(items, i, list[i]));
    return fresh(call, list, origins, 0, items.extent);
  });
}

export const promiseFunctions: Models = {
  resolve: (call) => (promise: unknown) =>
    promise === call.args[0] ? call.inputs : promised(call, new Cell(call.inputs, call.args[0]))(promise),
  reject: (call) => promised(call, new Cell(call.inputs)),
  all: gathering(outcomeOf),
  allSettled: gathering((items, index, report) => {
    const key = peekOwn(report, 'status') === 'fulfilled' ? 'value' : 'reason';
    const origin = outcomeOf(items, index, peekOwn(report, key));
    if (isObject(report)) mark(report, key, origin);
    if (isObject(report)) mark(report, 'status', origin);
    return items.origins[index];
  }),
  'race any': combining(winner),
  withResolvers: (call) => (made: object) => {
    const cell = new Cell(call.step);
    modelResolvers(cell, peekOwn(made, 'resolve'), peekOwn(made, 'reject'));
    return promised(call, cell)(peekOwn(made, 'promise'));
  },
};
