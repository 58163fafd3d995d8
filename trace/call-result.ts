// What a call gave. A call's step comes before its callee runs, so the result is on a later one.
import type { StepId } from './format.ts';
import { isSameSpan } from './spans.ts';
import type { Located, Stream, Trace } from './trace.ts';

/**
 * The step that has a call's result, if one has, and all that stands for what the call did. It looks no further than `to`.
 * The result is the origin that the caller went on with. A `return` need not be that: it may be overruled by `finally`,
 * or be that of a constructor, of an async function, or of a `valueOf` that a built-in has called.
 */
export function callResultOf(
  { sites }: Trace,
  stream: Stream,
  call: StepId,
  to = Infinity,
): { result?: StepId; roots: StepId[] } {
  const [caller, outer] = [sites[stream.siteOf(call)]!, stream.controlOf(call)];
  const inFrame = new Set([call]);
  /** What a built-in has made, and the parameters of a traced function. */
  const own: StepId[] = [];
  let callee: Located | undefined;
  let returned: StepId | undefined;
  let taken: StepId | undefined;
  stream.forEachStep(
    (step, id) => {
      if (taken !== undefined) return;
      const [control, located] = [Math.abs(stream.controlOf(step)), sites[id]];
      if (control === Math.abs(outer) && located?.file === caller.file) {
        const input = located.site.inputs.findIndex((spans) =>
          spans.some((span) => isSameSpan(span, caller.site.span)),
        );
        if (input >= 0) taken = Math.abs(stream.inputsOf(step)[input]);
      }
      if (!inFrame.has(control)) return;
      if (control === call && (located === undefined || located.site.kind === 'parameter')) own.push(step);
      if (located === undefined) return;
      callee ??= located;
      // A getter runs with no step for its call.
      if (located.file !== callee.file || located.site.owner !== callee.site.owner) return;
      if (located.site.kind === 'return') returned = step;
      else if (located.site.kind !== 'call') inFrame.add(step);
    },
    call,
    to,
  );
  // The step of the call itself has the result if that is a new object.
  const result = [call, taken].find((step) => step !== undefined && stream.values.valueOf(step) !== undefined);
  return { result, roots: returned === undefined ? own : [returned] };
}
