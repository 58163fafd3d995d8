// Leads from the error of an operation that a signal has stopped to the call that aborted the signal.
import type { Origin } from '../../trace/format.ts';
import { is, isNativeError, isObject, peekOwn, SafeWeakMap } from '../intrinsics.ts';

const reasons = new SafeWeakMap<object, Origin>();
const primitive = { reason: undefined as unknown, origin: 0 };

export function noteAbort(reason: unknown, origin: Origin): void {
  if (isObject(reason)) return void reasons.set(reason, origin);
  primitive.reason = reason;
  primitive.origin = origin;
}

/** An operation fails with the signal's reason itself, or with an error of Node's whose cause that is. */
export function abortBehind(error: unknown): Origin {
  if (!isObject(error)) return 0;
  const direct = reasons.get(error);
  if (direct !== undefined || !isNativeError(error) || peekOwn(error, 'code') !== 'ABORT_ERR') return direct ?? 0;
  const cause = peekOwn(error, 'cause');
  return isObject(cause) ? (reasons.get(cause) ?? 0) : is(cause, primitive.reason) ? primitive.origin : 0;
}
