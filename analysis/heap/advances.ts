// What has moved a built-in iterator to where it is.
import { EntryKind, type Origin, type StepId } from '../../trace/format.ts';
import { join } from '../record/steps.ts';
import { logChange, values } from '../record/values.ts';
import { extraOf, shadowOf } from './shadow.ts';

/** The latest call of `next` that a loop or a spread has made, and the step that began that iteration. */
export const latestNext = { call: 0 as StepId, iteration: 0 as StepId };

/** Adds `call` to the iterator's state. Returns the earlier steps, with any untraced call that may have taken items. */
export function noteAdvance(iterator: object, call: StepId): Origin {
  const shadow = shadowOf(iterator);
  const extra = extraOf(shadow);
  // All the rounds of one loop count as one step, which keeps loops fast.
  const step = call === latestNext.call ? latestNext.iteration : call;
  if (extra.advance?.step === step && shadow.clobber < step) return extra.advance.earlier;
  const earlier = join(extra.state, shadow.clobber);
  extra.advance = { step, earlier };
  extra.state = join(earlier, step);
  shadow.written = true;
  if (values.recording) logChange(shadow, '[[state]]', undefined, extra.state, EntryKind.Hidden);
  return earlier;
}
