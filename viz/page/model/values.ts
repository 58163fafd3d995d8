import type { StepId } from '../../../analysis/trace/format.ts';
import type { Stream } from '../../../analysis/trace/trace.ts';
import type { Value } from '../../../analysis/trace/value-reader.ts';

/** An object as it is once a later step is done. What that step changes is logged before the next one's value. */
export function valueAsOf(stream: Stream, value: Value, step: StepId): Value {
  return value.type === 'object' ? { ...value, time: Math.max(value.time, stream.values.timeOf(step)) } : value;
}
