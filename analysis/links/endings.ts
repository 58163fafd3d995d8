// How a worker or a child process has ended: its exit code, and the error that it did not catch.
import type { Boundary, Origin } from '../../trace/format.ts';
import type { Model } from '../calls/invocation.ts';
import { originOf } from '../heap/slots.ts';
import { host } from '../host.ts';
import { realProcess } from '../intrinsics.ts';
import { shallow } from '../models/common.ts';
import { guess } from '../record/steps.ts';
import { receive } from './messages.ts';
import { noteLink } from './notes.ts';

/** The name by which traced code knows this thread or process, if it has started it. */
let ownName: string | undefined;
/** The call of `process.exit`, or the error that nothing has caught. */
let cause: Origin = 0;

export function reportEndingTo(name: string): void {
  ownName = name;
}

function report(what: string, origin: Origin, digest?: number): void {
  if (ownName === undefined || origin === 0) return;
  const channel = `${ownName} ${what}`;
  noteLink({ type: 'send', channel, time: host.now(), step: 0, origins: [origin], digest, isStanding: true });
}

export function reportUncaught(origin: Origin): void {
  report('error', (cause = origin));
}

export const exiting: Model = (call) => {
  cause = call.derive(call.args.length > 0 ? call.origin(0) : originOf(realProcess, 'exitCode'));
  return shallow(call);
};

/** A code that nothing has set is not reported. Its cause is code that did not run, so the slice must say that it stops. */
export function reportExit(): void {
  if (ownName !== undefined) report('exit', cause || originOf(realProcess, 'exitCode'), +(realProcess.exitCode ?? 0));
}

/** The origin of the exit code of what `control` has started. A process that a signal has ended has none. */
export function endingOf(name: string, boundary: Boundary, control: Origin, code: unknown): Origin {
  return typeof code === 'number'
    ? receive(`${name} exit`, boundary, control, 0, { digest: code })[0]
    : guess(boundary, control);
}

export const uncaughtIn = (name: string, boundary: Boundary, control: Origin): Origin =>
  receive(`${name} error`, boundary, control, 0)[0];
