// For a call whose promise settles with something from outside the process.
import type { Origin } from '../../trace/format.ts';
import type { Finish, Invocation } from '../calls/invocation.ts';
import { attachCell, Cell } from '../calls/promises.ts';
import { settlementOf } from '../heap/settlement.ts';
import { isNativeError } from '../intrinsics.ts';

export function settling(
  call: Invocation,
  fulfilled: (value: unknown) => Origin,
  rejected: (error: unknown) => Origin,
): Finish {
  return (promise: object) => {
    const cell = new Cell(call.step);
    cell.fill = (value, thrown) => {
      if (thrown !== undefined || isNativeError(value)) return rejected(thrown ?? value);
      // A `finally` block is told neither of a value nor of an error.
      return value !== undefined || settlementOf(promise)?.state === 'fulfilled'
        ? fulfilled(value)
        : rejected(undefined);
    };
    attachCell(promise, cell);
    return call.step;
  };
}
