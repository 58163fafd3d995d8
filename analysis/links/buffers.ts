// Bytes and texts, converted with nothing that the program can replace.
import { getPrototypeOf, getterOf, isTypedArray, min, uncurry } from '../intrinsics.ts';

const TYPED_ARRAY = getPrototypeOf(Uint8Array.prototype)!;
export const bufferOf = getterOf<ArrayBuffer>(TYPED_ARRAY, 'buffer');
const offsetOf = getterOf<number>(TYPED_ARRAY, 'byteOffset');
const sizeOf = getterOf<number>(TYPED_ARRAY, 'byteLength');
const BUFFER = Buffer.prototype as Buffer;
const from = Buffer.from.bind(Buffer);
const { isEncoding } = Buffer;
const decode = uncurry(BUFFER.toString);

/** What a text or a typed array comes to; nothing for anything else. */
export function bytesOf(data: unknown, encoding?: unknown): Buffer | undefined {
  if (typeof data === 'string')
    return from(data, typeof encoding === 'string' && isEncoding(encoding) ? encoding : 'utf8');
  return isTypedArray(data) ? rangeOf(data, 0, Infinity) : undefined;
}

/** As far as there are bytes. They are not copied. */
export function rangeOf(array: object, offset: number, length: number): Buffer {
  const count = min(length, sizeOf(array) - offset);
  // A detached buffer would throw.
  return offset >= 0 && count > 0 ? from(bufferOf(array), offsetOf(array) + offset, count) : from('');
}

export const textOf = (bytes: Buffer, encoding: 'utf8' | 'latin1' = 'utf8'): string => decode(bytes, encoding);

export const isPlainBuffer = (value: unknown): value is Buffer =>
  isTypedArray(value) && getPrototypeOf(value) === BUFFER;
