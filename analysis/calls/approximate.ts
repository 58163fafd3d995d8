// The safe guess about code that is neither traced nor modelled: it read all that it could reach, may have changed
// any of it, and may call any function among it, now or later.
import { blurContents, contentsOf } from '../heap/contents.ts';
import { shadowOf } from '../heap/shadow.ts';
import { append, tail } from '../intrinsics.ts';
import { bare1, bare2, join, syntheticHeader } from '../record/steps.ts';
import { Synthetic, type Origin, type StepId } from '../trace/format.ts';
import { escape } from './callee.ts';
import type { Finish, Invocation } from './invocation.ts';

/** Entries that are followed from the arguments of one call. */
export const WALK_LIMIT = 4096;

const APPROXIMATE_1 = syntheticHeader(Synthetic.Approximate, 1);
const APPROXIMATE_2 = syntheticHeader(Synthetic.Approximate, 2);

export function guess(call: Origin, a: Origin, b: Origin = 0): StepId {
  return b ? bare2(APPROXIMATE_2, call, a, b) : bare1(APPROXIMATE_1, call, a);
}

export function approximate(call: Invocation): Finish {
  const roots = tail(call.args, 0);
  append(roots, call.receiver);
  const contents = contentsOf(roots, WALK_LIMIT);
  const { objects } = contents;
  const before = guess(call.step, call.originsFrom(0), contents.origin);
  call.inputs = before;
  for (let i = 0; i < objects.length; i++) escape(objects[i], before);

  return () => {
    let since = call.collected;
    for (let i = 0; i < objects.length; i++) {
      const { blur } = shadowOf(objects[i]);
      if (blur > before) since = join(since, blur);
    }
    const after = guess(call.step, before, since);
    blurContents(contents, after);
    return after;
  };
}

/** For `eval` and `with`, whose code is not traced: `step` holds the variables that it can see. */
export function opaque(step: StepId, values: unknown[]): Origin {
  const contents = contentsOf(values, WALK_LIMIT);
  const origin = guess(step, contents.origin);
  blurContents(contents, origin);
  return origin;
}
