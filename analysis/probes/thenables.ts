// The engine calls the `then` of an awaited object by itself, where no probe sees the arguments.
import type { Origin } from '../../trace/format.ts';
import { callTraced } from '../calls/callback.ts';
import { calleeOf } from '../calls/callee.ts';
import { attachCell, Cell } from '../calls/promises.ts';
import { isObject, isPromise, peek, type AnyFunction } from '../intrinsics.ts';
import { modelResolvers } from '../models/promise.ts';
import { derive } from '../record/steps.ts';

/** What to await in place of a value. The engine takes as many ticks over it, and calls the same `then` as it would have. */
export function awaitable(value: unknown, origin: Origin, control: Origin): unknown {
  const then = isObject(value) && !isPromise(value) ? peek(value, 'then') : undefined;
  if (typeof then !== 'function' || calleeOf(then as AnyFunction).tag === 0) return value;
  // What `then` does is reported where the object came from, as the `await` has no step yet.
  const step = derive(origin, control);
  const cell = new Cell(step);
  attachCell(value, cell);
  return {
    __proto__: null,
    then(resolve: unknown, reject: unknown): void {
      modelResolvers(cell, resolve, reject);
      callTraced(step, then as AnyFunction, value, origin, [resolve, reject], [step, step]);
    },
  };
}
