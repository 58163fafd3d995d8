// What the program writes to standard output and to HTTP responses, and the requests that it serves.
import type { OutputNote, Request } from '../../trace/notes.ts';
import { contentsOf } from '../heap/contents.ts';
import { isView } from '../intrinsics.ts';
import { pathsOf } from '../models/json.ts';
import { checkpoint } from '../record/checkpoint.ts';
import { redacted } from '../record/redaction.ts';
import { note } from '../record/sink.ts';
import { join, wordsLogged } from '../record/steps.ts';
import { frame, type Invocation } from './invocation.ts';

const LONGEST_OUTPUT = 1 << 16;
/** The fields of a larger value are not told apart. */
const MOST_FIELDS = 5000;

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
function fieldsOf(call: Invocation, text: string): Pick<OutputNote, 'subject' | 'fields'> | undefined {
  const { args, origins, collectedSoFar } = call;
  for (let i = 0; i < args.length; i++) {
    // A framework turns its JSON into bytes before it writes it.
    const value = isView(args[i]) ? text : args[i];
    const paths = contentsOf([value], MOST_FIELDS).size < MOST_FIELDS ? pathsOf(value, origins[i]) : undefined;
    if (paths !== undefined) return { subject: join(paths.origin, collectedSoFar), fields: paths.branches };
  }
  return undefined;
}

/** The call into untraced code that is running has led to this output. */
export function wroteOutput(to: OutputNote['to'], whole: string): void {
  const call = frame.invocation;
  const text = redacted(whole, LONGEST_OUTPUT);
  const known = call && { step: call.step, origin: join(call.contents, call.collectedSoFar), ...fieldsOf(call, whole) };
  note({ type: 'output', to, text, step: 0, origin: 0, ...known, request: serving });
  checkpoint();
}
