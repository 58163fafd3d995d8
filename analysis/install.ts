// Starts the tracer in this thread.
import { originOfError } from './calls/exceptions.ts';
import { disguiseFunctionText } from './disguise/function-text.ts';
import { disguiseStacks } from './disguise/stack.ts';
import { setHost, type Host } from './host.ts';
import { isObject, toText } from './intrinsics.ts';
import { installModels } from './models/table.ts';
import { warmUp } from './probes/access.ts';
import { probes } from './probes/index.ts';
import { finishWatches } from './probes/watch.ts';
import { errorLabel } from './record/labels.ts';
import { note } from './record/sink.ts';
import { flush, startRecording } from './record/steps.ts';
import { RUNTIME } from './trace/format.ts';

export function install(host: Host): void {
  setHost(host);
  disguiseFunctionText();
  disguiseStacks();
  installModels();
  warmUp();
  startRecording();
  Object.defineProperty(globalThis, RUNTIME, { value: probes });
}

export function noteUncaught(error: unknown, at?: [source: number, line: number]): void {
  const step = originOfError(error, undefined);
  note({ type: 'uncaught', step, error: isObject(error) ? errorLabel(error) : toText(error), at });
}

/** Writes out all that is known so far. The program may still go on. */
export function finishRecording(): void {
  finishWatches();
  flush();
  note({ type: 'end' });
}
