// The safe guess about code that is neither traced nor modelled: it read all that it could reach, may have changed
// any of it, and may call any function among it, now or later.
import { Boundary, type Origin, type StepId } from '../../trace/format.ts';
import { clobberContents, contentsOf, WALK_LIMIT } from '../heap/contents.ts';
import { extraOf, isWritten, newSlots, shadowOf } from '../heap/shadow.ts';
import { append, getterOf, isObject, tail } from '../intrinsics.ts';
import { checkpoint } from '../record/checkpoint.ts';
import { noteHandingOver, noteUntracedCall } from '../record/redaction.ts';
import { guess, join } from '../record/steps.ts';
import { visitUntraced } from '../stores/untraced.ts';
import { boundaryOf, isStateless, isSpy } from './boundaries.ts';
import { escape } from './callee.ts';
import { frame, Invocation, type Finish } from './invocation.ts';

/** Entries that are searched afterwards for where the callee has kept the program's objects. */
const SEARCH_LIMIT = 512;

const searchParamsOf = getterOf<object>(URL.prototype, 'searchParams');
const SafeURL: unknown = URL;

/**
 * A URL and its `searchParams` share their state, so a call on the one must reach the other. Node's class has a model,
 * but in a realm of Jest's the global one may be that of a DOM.
 */
function linkSearchParams(url: object, origin: Origin): void {
  const shadow = shadowOf(searchParamsOf(url));
  (extraOf(shadow).privates = newSlots())['[[url]]'] = url;
  shadow.properties['[[url]]'] = origin;
  shadow.written = true;
}

export function approximate(call: Invocation, boundary = boundaryOf(call)): Finish {
  const roots = tail(call.args, 0);
  if (!isStateless(call.receiver)) append(roots, call.receiver);
  const contents = contentsOf(roots, WALK_LIMIT, false);
  const { objects } = contents;
  const before = guess(boundary, call.step, call.originsFrom(0), contents.origin);
  call.inputs = before;
  for (let i = 0; i < objects.length; i++) escape(objects[i], before, boundary);

  let handsOver = false;
  for (let i = 0; i < call.args.length; i++)
    handsOver ||= isObject(call.args[i]) && isWritten(shadowOf(call.args[i] as object));
  for (let i = 0; i < call.args.length; i++) noteHandingOver(call.args[i]);
  checkpoint();

  return visitUntraced(call, boundary, (result: unknown) => {
    noteUntracedCall();
    if (handsOver) contentsOf([call.receiver, result], SEARCH_LIMIT);
    let since = call.collected;
    for (let i = 0; i < objects.length; i++) {
      const { clobber } = shadowOf(objects[i]);
      if (clobber > before) since = join(since, clobber);
    }
    const after = guess(isSpy(result) ? Boundary.Spy : boundary, call.step, before, since);
    clobberContents(contents, after);
    if (call.callee === SafeURL) linkSearchParams(result as object, after);
    return after;
  });
}

/**
 * Starts code that stays as the user wrote it: `eval`, `with` or a macro. `step` holds the variables that it can
 * see, and `readers` give their values.
 */
export function opaque(step: StepId, readers: (() => unknown)[]): Invocation {
  const values: unknown[] = [];
  for (let i = 0; i < readers.length; i++) {
    try {
      append(values, readers[i]());
    } catch {
      continue; // not initialised yet
    }
  }
  frame.fold = undefined;
  const call = (frame.invocation = new Invocation(step, opaque, undefined, 0, values, [], false));
  // The lines of this code are in the slice, and so is all that it can name.
  call.finish = approximate(call, Boundary.None);
  return call;
}
