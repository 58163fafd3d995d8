// What has moved a built-in iterator to where it is.
import type { Origin, StepId } from '../../trace/format.ts';
import { join } from '../record/steps.ts';
import { extraOf, shadowOf } from './shadow.ts';

/** Adds `step` to the iterator's state. Returns the earlier steps, with any untraced call that may have taken items. */
export function noteAdvance(iterator: object, step: StepId): Origin {
  const shadow = shadowOf(iterator);
  const earlier = join(extraOf(shadow).state, shadow.clobber);
  extraOf(shadow).state = join(earlier, step);
  shadow.written = true;
  return earlier;
}
