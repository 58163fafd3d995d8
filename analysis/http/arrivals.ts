// What the listeners of 'request' and 'response' depend on.
import type { Origin } from '../../trace/format.ts';
import { isObject, SafeWeakMap } from '../intrinsics.ts';
import { repeated } from '../models/common.ts';
import type { Emission } from '../platform/emissions.ts';
import { outgoingOf } from './outgoing.ts';

const arrivals = new SafeWeakMap<object, Origin>();

export const noteArrival = (incoming: object, origin: Origin): void => void arrivals.set(incoming, origin);

export function explainArrival(emitter: object, event: unknown, args: unknown[]): Emission | undefined {
  if (args.length === 0 || !isObject(args[0])) return undefined;
  const cause = event === 'socket' ? outgoingOf(emitter)?.addressed : arrivals.get(args[0]);
  return cause === undefined || event === 'pipe' ? undefined : { cause, origins: repeated(cause, args.length) };
}
