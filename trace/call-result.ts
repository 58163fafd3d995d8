// What a call gave. A call's step comes before its callee runs, so the result is on a later one.
import { FIRST_SITE, type StepId } from './format.ts';
import type { Located, Stream, Trace } from './trace.ts';

/** The step that has a call's result, if one has, and all that stands for what the call did. It looks no further than `to`. */
export function callResultOf(
  { sites }: Trace,
  stream: Stream,
  call: StepId,
  to = Infinity,
): { result?: StepId; roots: StepId[] } {
  const inFrame = new Set([call]);
  /** What a built-in has made, and the parameters of a traced function. */
  const own: StepId[] = [];
  let callee: Located | undefined;
  let returned: StepId | undefined;
  stream.forEachStep(
    (step, id) => {
      const [control, located] = [Math.abs(stream.controlOf(step)), sites[id]];
      if (returned !== undefined || !inFrame.has(control)) return;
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
  const hasValue = (step: StepId): boolean => stream.values.valueOf(step) !== undefined;
  // The step of the call itself has the result if that is a new object.
  const made = own.findLast((step) => stream.siteOf(step) < FIRST_SITE && hasValue(step));
  return { result: hasValue(call) ? call : (returned ?? made), roots: returned === undefined ? own : [returned] };
}
