// The objects that output is written to: standard output, and HTTP responses.
import { Boundary } from '../../trace/format.ts';
import type { OutputNote } from '../../trace/notes.ts';
import { shadowOf } from '../heap/shadow.ts';
import { clobber } from '../heap/slots.ts';
import { isObject, SafeWeakMap } from '../intrinsics.ts';
import { escape } from './callee.ts';
import type { Model } from './invocation.ts';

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
