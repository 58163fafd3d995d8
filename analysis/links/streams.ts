// A stream of Node's as one end of a file or a pipe.
import { presenceOf, type Boundary, type Origin } from '../../trace/format.ts';
import { frame } from '../calls/invocation.ts';
import { isObject, lengthOf } from '../intrinsics.ts';
import { feed, watchWrites } from '../platform/streams.ts';
import { guess, join } from '../record/steps.ts';
import { bytesOf } from './buffers.ts';
import { prepareWrite, reader, type Write } from './bytes.ts';

/** `setup` is what has made the stream, and `start` the offset of its first byte. */
export function linkReadable(stream: unknown, channel: string, boundary: Boundary, setup: Origin, start = 0): void {
  if (!isObject(stream)) return;
  const read = reader(channel, boundary, setup, start);
  const unknown = (): Origin => guess(boundary, setup);
  let last: Origin = 0;
  feed(stream, {
    take(chunk) {
      const bytes = bytesOf(chunk);
      return (last = bytes === undefined ? unknown() : read(bytes));
    },
    takeAll: unknown,
    // That it ends is known to be the writer's doing only if its last chunk is.
    ending: () => (last === 0 ? unknown() : presenceOf(last)),
  });
}

export interface Outlet {
  boundary: Boundary;
  /** What has made the stream. */
  setup: Origin;
  /** For a text that is written with none. */
  encoding?: unknown;
  /** What the running call adds to the origin of a chunk. */
  explain?: (origin: Origin) => Origin;
  /** Notes a write of so many bytes. */
  commit(write: Write, length: number): void;
}

export function linkWritable(stream: unknown, { boundary, setup, encoding, explain, commit }: Outlet): void {
  if (!isObject(stream)) return;
  watchWrites(stream, (chunk, origin, own) => {
    const bytes = bytesOf(chunk, own ?? encoding);
    if (bytes === undefined) return;
    const step = frame.invocation?.step ?? setup;
    commit(prepareWrite(boundary, step, bytes, join(explain?.(origin) ?? origin, setup)), lengthOf(bytes));
  });
}
