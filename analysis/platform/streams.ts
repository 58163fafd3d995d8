// What other models need of streams, whether these are Node's own or those of the web platform.
import type { Invocation } from '../calls/invocation.ts';
import { append, isObject } from '../intrinsics.ts';
import { Chunks, endingWith, passedOn, type Source } from './chunks.ts';
import { observeIterable, sourceOfIterator } from './iterables.ts';
import { readables } from './readable.ts';
import { feedWeb, sideOf, webInlet, webKindOf, webSource } from './web-sides.ts';
import { inletOf, writables, type WriteWatcher } from './writable.ts';

export { originOfWrite } from './writable.ts';

const webSide = (stream: unknown, kind: string, name: 'readable' | 'writable'): object | undefined =>
  webKindOf(stream) === kind ? (stream as object) : sideOf(stream, name);

/** Says where the chunks come from that Node puts into a readable stream. */
export function feed(readable: object, source: Source): void {
  const side = readables.follow(readable);
  if (side !== undefined) side.feeder = source;
  else if (webKindOf(readable) === 'ReadableStream') feedWeb(readable, source);
}

/** For the chunks that Node is going to take from a stream, or from an iterator over one. Nothing for other values. */
export function sourceOf(readable: unknown): Source | undefined {
  const side = readables.follow(readable);
  if (side !== undefined) return side.subscribe();
  const web = webSide(readable, 'ReadableStream', 'readable');
  return web === undefined ? sourceOfIterator(readable) : webSource(web);
}

/** Says where the chunks come from that Node writes to a stream. */
export function supply(writable: unknown, source: Source): void {
  const web = webSide(writable, 'WritableStream', 'writable');
  if (web !== undefined) webInlet(web).piped = source;
  else if (isObject(writable)) inletOf(writable).feeder = source;
}

/** Tells of each chunk that is written from now on. For a web stream, those are the chunks given to a writer. */
export function watchWrites(writable: object, watcher: WriteWatcher): void {
  writables.follow(writable);
  append(inletOf(writable).watchers, watcher);
}

/** The chunks that are written to a stream from now on. */
export function writtenTo(writable: object): Source {
  const side = writables.follow(writable);
  if (side === undefined) return webInlet(writable);
  const chunks = new Chunks();
  watchWrites(writable, (chunk, origin) => chunks.add(chunk, origin));
  return endingWith(chunks, () => side.ended);
}

/** For the chunks that a call is going to take from its first argument, which may be any iterable. */
export function drain(call: Invocation): Source | undefined {
  const known = sourceOf(call.args[0]);
  if (known !== undefined) return passedOn(call.derive(call.origin(0)), known);
  const observed = observeIterable(call.derive(call.origin(0)), call.args[0]);
  if (observed !== undefined) call.replace(0, observed.iterable);
  return observed?.source;
}
