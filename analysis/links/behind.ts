// A call that a model declines is taken to reach nothing outside the process. For those in this folder that is wrong.
import type { Boundary } from '../../trace/format.ts';
import { approximate } from '../calls/approximate.ts';
import { catchUp } from '../calls/boundaries.ts';
import type { Model } from '../calls/invocation.ts';
import { mayLink } from './notes.ts';

/** A call that `model` cannot follow is a guess about what lies behind `boundary`. */
export const behind =
  (boundary: Boundary, model: Model): Model =>
  (call) => {
    const finish = mayLink() ? model(call) : undefined;
    if (finish !== undefined) return finish;
    // Unless a module is known to keep its state outside the process, the call is taken to change all its functions.
    catchUp();
    return approximate(call, boundary);
  };
