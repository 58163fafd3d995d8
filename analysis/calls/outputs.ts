// What the program writes to standard output and to HTTP responses, and the requests that it serves.
import { Boundary } from '../../trace/format.ts';
import type { OutputNote, Request } from '../../trace/notes.ts';
import { contentsOf } from '../heap/contents.ts';
import { shadowOf } from '../heap/shadow.ts';
import { clobber } from '../heap/slots.ts';
import { isObject, SafeWeakMap } from '../intrinsics.ts';
import { pathsOf } from '../models/json.ts';
import { checkpoint } from '../record/checkpoint.ts';
import { redacted } from '../record/redaction.ts';
import { note } from '../record/sink.ts';
import { join, wordsLogged } from '../record/steps.ts';
import { escape } from './callee.ts';
import { frame } from './frame.ts';
import type { Invocation, Model } from './invocation.ts';

const LONGEST_OUTPUT = 1 << 16;
/** The fields of a larger value are not told apart. */
const MOST_FIELDS = 5000;

const sinks = new SafeWeakMap<object, Model>();

/** It reads what it is given and leaves that alone. Else a cached object would seem changed by each response. */
const writing =
  (keepsState: boolean): Model =>
  (call) => {
    for (let i = 0; i < call.args.length; i++) escape(call.args[i], call.step, Boundary.Events);
    return () => {
      if (!keepsState) return call.step;
      const shadow = shadowOf(call.receiver as object);
      clobber(shadow, call.derive(call.contents, shadow.clobber));
      return call.derive(shadow.clobber);
    };
  };
const [toStream, toResponse] = [writing(false), writing(true)];

export function adoptSink(sink: object, to: OutputNote['to']): void {
  sinks.set(sink, to === 'stdout' ? toStream : toResponse);
}

/** For a method of a response or of standard output, which a framework may have added. */
export const sinkModel = (receiver: unknown): Model | undefined =>
  isObject(receiver) ? sinks.get(receiver) : undefined;

let serving: Request | undefined;
let since = 0;

export function serve(request: Request | undefined = serving): void {
  leaveRequest();
  serving = request;
}

export function leaveRequest(): void {
  const now = wordsLogged();
  if (serving !== undefined && now > since) note({ type: 'request', ...serving, from: since, to: now });
  since = now;
  serving = undefined;
}

/** Getters and `toJSON` may have made any field. */
function fieldsOf({ args, origins, collectedSoFar }: Invocation): Pick<OutputNote, 'subject' | 'fields'> | undefined {
  for (let i = 0; i < args.length; i++) {
    const paths = contentsOf([args[i]], MOST_FIELDS).size < MOST_FIELDS ? pathsOf(args[i], origins[i]) : undefined;
    if (paths !== undefined) return { subject: join(paths.origin, collectedSoFar), fields: paths.branches };
  }
  return undefined;
}

/** The call into untraced code that is running has led to this output. */
export function wroteOutput(to: OutputNote['to'], whole: string): void {
  const call = frame.invocation;
  const text = redacted(whole, LONGEST_OUTPUT);
  const known = call && { step: call.step, origin: join(call.contents, call.collectedSoFar), ...fieldsOf(call) };
  note({ type: 'output', to, text, step: 0, origin: 0, ...known, request: serving });
  checkpoint();
}
