// A package that checks values by itself, as supertest does, says in its error what it has compared.
import { presenceOf, UNWRITTEN, type Origin } from '../../trace/format.ts';
import { differenceOf } from '../heap/difference.ts';
import { shadowOf, slotOf } from '../heap/shadow.ts';
import { hasOwn, isObject, isProxy, peekOwn } from '../intrinsics.ts';
import { derive } from '../record/steps.ts';

/** The origin of the part that differs, if traced code has put two objects in the error that it has raised at `raised`. */
export function comparedIn(error: unknown, raised: Origin): Origin | undefined {
  const actual = peekOwn(error, 'actual');
  if (!isObject(error) || isProxy(error) || !isObject(actual) || !hasOwn(error, 'expected')) return undefined;
  const written = slotOf(shadowOf(error), 'actual');
  // The error itself depends on all of both, through its message.
  return written > UNWRITTEN && raised > 0
    ? derive(presenceOf(raised), written, differenceOf(actual, peekOwn(error, 'expected')).origin)
    : undefined;
}
