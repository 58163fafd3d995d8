// The channels of message ports. A port that is sent to another thread gets new names there, and the notes pair them.
import { append, getPrototypeOf, isObject, isProxy, peekOwn, SafeWeakMap } from '../intrinsics.ts';
import { freshName } from './notes.ts';
import type { Path } from './paths.ts';

/** Of anything that sends and receives messages. */
export interface Ends {
  sends: string;
  receives: string;
  /** Its own name, where a channel has several receivers. */
  receiver?: string;
}

const known = new SafeWeakMap<object, Ends>();

export const endsOf = (port: unknown): Ends | undefined => (isObject(port) ? known.get(port) : undefined);

export function setEnds(port: object, ends: Ends): void {
  known.set(port, ends);
}

/** The ends of one side of a connection that both sides know by `name`. */
export const sideOf = (name: string, side: 'parent' | 'child'): Ends =>
  side === 'parent'
    ? { sends: `${name} in`, receives: `${name} out` }
    : { sends: `${name} out`, receives: `${name} in` };

const isPort = (value: unknown): value is object =>
  isObject(value) &&
  !isProxy(value) &&
  peekOwn(peekOwn(getPrototypeOf(value), 'constructor'), 'name') === 'MessagePort';

/** Two for each port in a value; nothing if it has none. */
export function channelsOfPorts(paths: Path[]): string[] | undefined {
  const channels: string[] = [];
  for (let i = 0; i < paths.length; i++) {
    const { value } = paths[i];
    if (!isPort(value)) continue;
    if (!known.has(value)) setEnds(value, sideOf(freshName(), 'child'));
    append(channels, known.get(value)!.sends);
    append(channels, known.get(value)!.receives);
  }
  return channels.length > 0 ? channels : undefined;
}
