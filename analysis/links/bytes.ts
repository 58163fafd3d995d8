// The two ends of a file or a pipe. They need not cut the bytes up in the same way.
import type { Boundary, Origin, StepId } from '../../trace/format.ts';
import type { ReadNote, WriteNote } from '../../trace/links/notes.ts';
import { host } from '../host.ts';
import { lengthOf } from '../intrinsics.ts';
import { derive, guess } from '../record/steps.ts';
import { textOf } from './buffers.ts';
import { announceJson, expectJson } from './json.ts';
import { digestOf, mayLink, noteLink } from './notes.ts';

/** More bytes at once get no digest, so a slice follows them and still says that it may be missing causes. */
const MOST_DIGESTED = 1 << 22;

/** Each byte is one character of the text that is digested. A secret that is not ASCII shows only in the other. */
function digestOfBytes(bytes: Buffer): number | undefined {
  if (lengthOf(bytes) > MOST_DIGESTED) return undefined;
  const text = textOf(bytes);
  const units = textOf(bytes, 'latin1');
  return text === units || digestOf(text) !== undefined ? digestOf(units) : undefined;
}

/** Notes a write, as of the moment that it was prepared. Without `place`, the bytes are appended. */
export type Write = (channel: string, place?: Pick<WriteNote, 'at' | 'truncates'>) => void;

/** `call` is the step that writes the bytes, and `given` their origin. */
export function prepareWrite(boundary: Boundary, call: StepId, bytes: Buffer, given: Origin): Write {
  const length = lengthOf(bytes);
  const digest = mayLink() ? digestOfBytes(bytes) : undefined;
  if (mayLink() && length <= MOST_DIGESTED) announceJson(call, textOf(bytes));
  const origin = derive(call, given);
  const step = guess(boundary, call, origin);
  const time = host.now();
  return (channel, place) => noteLink({ type: 'write', channel, time, step, origin, length, digest, ...place });
}

/**
 * Gives the origin of bytes that have just been read. Until their writes are found, that is a guess about what lies
 * behind `boundary`. `control` is what made the read happen, or 0.
 */
export function read(
  channel: string,
  boundary: Boundary,
  control: Origin,
  bytes: Buffer,
  place: Pick<ReadNote, 'at' | 'isWhole' | 'since'>,
): Origin {
  const step = guess(boundary, control);
  if (!mayLink()) return step;
  expectJson();
  const digest = digestOfBytes(bytes);
  noteLink({ type: 'read', channel, time: host.now(), step, length: lengthOf(bytes), digest, ...place });
  return step;
}

/** Gives a function that does the same for each chunk of a stream, from the offset `start` on. */
export function reader(channel: string, boundary: Boundary, control: Origin, start = 0): (bytes: Buffer) => Origin {
  let at = start;
  return (bytes) => {
    const origin = read(channel, boundary, control, bytes, { at });
    at += lengthOf(bytes);
    return origin;
  };
}
