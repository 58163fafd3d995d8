// Data breakpoints: on the writes to one variable of one call, or to one property of one object.
import { once } from '../../support/once.ts';
import type { StepId } from '../../trace/format.ts';
import { framesOf } from '../../trace/frames.ts';
import { preview, privateNameOf } from '../../trace/preview.ts';
import type { Stream } from '../../trace/trace.ts';
import type { Value } from '../../trace/value-reader.ts';
import type { Held, Viewpoint } from '../values.ts';
import { hitBefore, stepsOf, type Breakpoint, type Hit } from './breakpoint.ts';

function writing(stream: Stream, step: StepId, name: string, value: Value | undefined): Hit {
  const verb = value === undefined ? 'changes' : value.type === 'absent' ? 'deletes' : 'sets';
  const text = `This ${verb} ${name}${verb === 'sets' ? ` to ${preview(stream.values, value!)}` : ''}`;
  return { ...hitBefore(stream, step), text };
}

function onProperty({ stream }: Viewpoint, name: string, { object, key }: NonNullable<Held['property']>): Breakpoint {
  const writes = new Map(stream.values.changesOf(object, key).map(({ step, value }) => [stream.ownStep(step), value]));
  writes.delete(0);
  const steps = Int32Array.from(writes.keys()).sort();
  // The first value of a private field is only on its step.
  const isPrivate = key.type === 'string' && privateNameOf(key.text) !== undefined;
  return {
    offsetsIn: (each) => (each === stream ? steps : []),
    hitAt: (_, step) => writing(stream, step, name, isPrivate ? stream.values.valueOf(step) : writes.get(step)),
  };
}

/** `write` is any one of the variable's. */
function onVariable(viewpoint: Viewpoint, name: string, write: StepId): Breakpoint | undefined {
  const { recording, stream } = viewpoint;
  const [frames, facts, writer] = [framesOf(recording), recording.facts.scopes(), stream.siteOf(write)];
  const variable = facts.variables[facts.sites[writer]?.writes ?? -1];
  if (variable === undefined) return undefined;
  const calls = frames.callsIn(stream);
  // Each round of a `for` has a copy of its variables, which the user takes to be one.
  const isSame = (step: StepId): boolean =>
    step === write ||
    frames.sharesVariable(viewpoint, step, writer) ||
    (facts.scopes[variable.scope].isCopied === true && calls.frameOf(step) === calls.frameOf(write));
  const steps = once(() => stepsOf(recording, stream, variable.writers));
  return {
    offsetsIn: (each) => (each === stream ? steps() : []),
    hitAt: (_, step) => (isSame(step) ? writing(stream, step, name, stream.values.valueOf(step)) : undefined),
  };
}

/** Nothing if no step writes it. */
export function dataBreakpoint(viewpoint: Viewpoint, { name, origin, scope, property }: Held): Breakpoint | undefined {
  if (property !== undefined) return onProperty(viewpoint, name, property);
  return scope === undefined || name === 'this' ? undefined : onVariable(viewpoint, name, origin);
}
