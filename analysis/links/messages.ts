// The two ends of a message. Each path of what arrives gets a step, which the reader of the trace links to its origin.
import type { Boundary, Origin, StepId } from '../../trace/format.ts';
import type { ReceiveNote, SendNote } from '../../trace/links/notes.ts';
import { host } from '../host.ts';
import { append, mapped } from '../intrinsics.ts';
import { mark } from '../models/common.ts';
import { derive, guess, joinAll } from '../record/steps.ts';
import { announceJson, expectJson } from './json.ts';
import { mayLink, noteLink } from './notes.ts';
import { digestOfPaths, originsOf, pathsIn, type Path } from './paths.ts';
import { channelsOfPorts } from './ports.ts';

/** Notes a send, as of the moment that it was prepared. So the channel may be found out later, or the send given up. */
export type Send = (channel: string) => void;

type Details = Pick<SendNote, 'digest' | 'names' | 'ports' | 'isStanding'>;

/** `origins` are that of the whole message and then those of its parts. `call` is the step that sends it. */
export function prepareSend(boundary: Boundary, call: StepId, given: Origin[], details: Details = {}): Send {
  const origins = mapped(given, (origin) => derive(call, origin));
  const step = guess(boundary, call, joinAll(origins));
  const time = host.now();
  return (channel) => noteLink({ type: 'send', channel, time, step, origins, ...details });
}

/** For a value that is copied whole, as by `postMessage`. */
export function preparePaths(boundary: Boundary, call: StepId, paths: Path[], origin: Origin): Send {
  const { value } = paths[0];
  if (typeof value === 'string') announceJson(call, value);
  const details = { digest: digestOfPaths(paths), ports: channelsOfPorts(paths) };
  return prepareSend(boundary, call, originsOf(paths, origin, call), details);
}

/**
 * Gives the origin of a whole message, and then one for each of `count` parts. Until its send is found, the message is a
 * guess about what lies behind `boundary`. `control` is the call that receives it, or 0.
 */
export function receive(
  channel: string,
  boundary: Boundary,
  control: Origin,
  count: number,
  details: Pick<ReceiveNote, 'digest' | 'names' | 'ports' | 'receiver'> = {},
): StepId[] {
  const steps = [guess(boundary, control)];
  for (let i = 0; i < count; i++) append(steps, derive(steps[0], 0));
  noteLink({ type: 'receive', channel, time: host.now(), steps, ...details });
  return steps;
}

/** Gives each path of a value that has just arrived its origin, and returns that of the whole. */
export function receiveValue(
  channel: string,
  boundary: Boundary,
  control: Origin,
  value: unknown,
  receiver?: string,
): Origin {
  if (!mayLink()) return guess(boundary, control);
  const paths = pathsIn(value);
  const details = { digest: digestOfPaths(paths), ports: channelsOfPorts(paths), receiver };
  const steps = receive(channel, boundary, control, paths.length - 1, details);
  for (let i = 1; i < paths.length; i++) mark(paths[i].holder!, paths[i].key, steps[i]);
  if (typeof value === 'string') expectJson();
  return steps[0];
}
