// The two ends of a file or a pipe. They need not cut the bytes up in the same way.
import type { Boundary, Origin, StepId } from '../../trace/format.ts';
import type { ReadNote, WriteNote } from '../../trace/links/notes.ts';
import { shadowOf } from '../heap/shadow.ts';
import { host } from '../host.ts';
import { getPrototypeOf, getterOf, isTypedArray, lengthOf, uncurry } from '../intrinsics.ts';
import { derive, guess, join, joinAll } from '../record/steps.ts';
import { announceJson, expectJson } from './json.ts';
import { digestOf, mayLink, noteLink } from './notes.ts';

/** More bytes at once get no digest, so a slice follows them and still says that it may be missing causes. */
const MOST_DIGESTED = 1 << 22;

const TYPED_ARRAY = getPrototypeOf(Uint8Array.prototype)!;
const bufferOf = getterOf<ArrayBuffer>(TYPED_ARRAY, 'buffer');
const offsetOf = getterOf<number>(TYPED_ARRAY, 'byteOffset');
const sizeOf = getterOf<number>(TYPED_ARRAY, 'byteLength');
const from = Buffer.from.bind(Buffer);
const { isEncoding } = Buffer;
const decode = uncurry((Buffer.prototype as Buffer).toString);

/** What a text or a typed array comes to; nothing for anything else. */
export function bytesOf(data: unknown, encoding?: unknown): Buffer | undefined {
  if (typeof data === 'string')
    return from(data, typeof encoding === 'string' && isEncoding(encoding) ? encoding : 'utf8');
  return isTypedArray(data) && sizeOf(data) > 0
    ? from(bufferOf(data), offsetOf(data), sizeOf(data))
    : isTypedArray(data)
      ? from('')
      : undefined;
}

/** Each byte is one character of the text that is digested. A secret that is not ASCII shows only in the other. */
function digestOfBytes(bytes: Buffer): number | undefined {
  if (lengthOf(bytes) > MOST_DIGESTED) return undefined;
  const text = decode(bytes, 'utf8');
  const units = decode(bytes, 'latin1');
  return text === units || digestOf(text) !== undefined ? digestOf(units) : undefined;
}

/** The origin of a text or a typed array, with that of its bytes. */
export function originOfData(data: unknown, origin: Origin): Origin {
  const view = isTypedArray(data) ? shadowOf(data).view : undefined;
  return view === undefined ? origin : join(origin, joinAll(view.origins(0, view.byteLength)));
}

/** Notes a write, as of the moment that it was prepared. Without `place`, the bytes are appended. */
export type Write = (channel: string, place?: Pick<WriteNote, 'at' | 'truncates'>) => void;

/** `call` is the step that writes the bytes, and `given` their origin. */
export function prepareWrite(boundary: Boundary, call: StepId, bytes: Buffer, given: Origin): Write {
  const length = lengthOf(bytes);
  const digest = mayLink() ? digestOfBytes(bytes) : undefined;
  if (mayLink() && length <= MOST_DIGESTED) announceJson(call, decode(bytes, 'utf8'));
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
