// A promise's cell says where the value that it settles with came from.
import type { Origin } from '../../trace/format.ts';
import { isObject, SafeWeakMap } from '../intrinsics.ts';
import { join } from '../record/steps.ts';
import { abortBehind } from './aborts.ts';

export class Cell {
  origin: Origin;
  /** What it was resolved with. If that is a promise, the value comes from there. */
  value: unknown;
  /** Runs once, when traced code first sees the value, and may add to its origin. An `await` that throws has no value. */
  fill: ((value: unknown, thrown?: unknown) => Origin) | undefined = undefined;

  constructor(origin: Origin, value?: unknown) {
    this.origin = origin;
    this.value = value;
  }

  resolve(origin: Origin, value: unknown): void {
    this.origin = origin;
    this.value = value;
  }
}

const cells = new SafeWeakMap<object, Cell>();
/** Bounds the walk, as promises can be resolved with each other. */
const LONGEST_CHAIN = 1 << 16;

export function attachCell(promise: unknown, cell: Cell): void {
  if (isObject(promise)) cells.set(promise, cell);
}

export const cellOf = (promise: unknown): Cell | undefined => (isObject(promise) ? cells.get(promise) : undefined);

/** The origin of `result`, which `awaited` has settled with; 0 if `awaited` is no promise that traced code made. */
export function settledOrigin(awaited: unknown, result: unknown, thrown?: unknown): Origin {
  let origin = abortBehind(result);
  for (let cell = cellOf(awaited), left = LONGEST_CHAIN; cell !== undefined && left > 0; left--) {
    const { fill } = cell;
    cell.fill = undefined;
    if (fill !== undefined) cell.origin = join(cell.origin, fill(result, thrown));
    origin = join(origin, cell.origin);
    cell = cellOf(cell.value);
  }
  return origin;
}
