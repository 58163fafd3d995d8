// Runs the condition of a watch, and leaves the tracer as it was, even if that calls the program's functions.
import { ARITY_BITS, type Origin } from '../../trace/format.ts';
import { argumentOrigins, frame } from '../calls/invocation.ts';
import { append, isObject, SafeSet, toText } from '../intrinsics.ts';
import { errorLabel } from '../record/labels.ts';
import { redacted } from '../record/redaction.ts';
import { note } from '../record/sink.ts';

export type Condition = (value: unknown) => unknown;

export const judging = { isNow: false };
const failed = new SafeSet<number>();
const { assign } = Object;

/** One that throws does not hold. */
export function holds(header: number, condition: Condition, value: unknown): boolean {
  const registers = { ...frame };
  const passed: Origin[] = [];
  for (let i = 0; i < frame.count; i++) append(passed, argumentOrigins[i]);
  judging.isNow = true;
  try {
    return !!condition(value);
  } catch (error) {
    if (!failed.has(header))
      note({
        type: 'condition-error',
        site: header >> ARITY_BITS,
        error: redacted(isObject(error) ? errorLabel(error) : toText(error)),
      });
    failed.add(header);
    return false;
  } finally {
    judging.isNow = false;
    assign(frame, registers);
    for (let i = 0; i < passed.length; i++) argumentOrigins[i] = passed[i];
  }
}
