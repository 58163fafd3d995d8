// `node:readline`. A line leads to the chunks that held its bytes.
import { presenceOf, type Origin } from '../../trace/format.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { originOf } from '../heap/slots.ts';
import { asyncIteratorKey, charCodeAt, isTypedArray, lengthOf, peek, SafeWeakMap } from '../intrinsics.ts';
import { isCallable, promising, shallow, type Models } from '../models/common.ts';
import { derive, guess } from '../record/steps.ts';
import { Chunks, endingWith, sizeOf, withBytes } from './chunks.ts';
import { boundaryBehind, explainEventsWith, watchEvent } from './emissions.ts';
import { callBack } from './handover.ts';
import { followIterator } from './iterables.ts';
import { readables, type ReadableSide } from './readable.ts';
import { sourceOf } from './streams.ts';

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/** The bytes of a chunk that end up in lines. */
function sizeInLines(chunk: unknown): number {
  const isText = typeof chunk === 'string';
  const length = isText ? chunk.length : isTypedArray(chunk) ? lengthOf(chunk) : 0;
  let size = sizeOf(chunk) ?? 0;
  for (let i = 0; i < length; i++) {
    const code = isText ? charCodeAt(chunk, i) : (chunk as Uint8Array)[i];
    if (code === LINE_FEED || code === CARRIAGE_RETURN) size--;
  }
  return size;
}

class Lines {
  readonly #chunks: Chunks;
  readonly #input: ReadableSide;
  readonly #made: Origin;
  /** An empty line has no bytes to count, and ends in the chunk that came last. */
  #latest: Origin = 0;
  closed: Origin = 0;

  constructor(stream: object, input: ReadableSide, made: Origin) {
    this.#chunks = new Chunks(boundaryBehind(stream));
    this.#input = input;
    this.#made = made;
    watchEvent(stream, 'data', ({ origins }, args) => {
      this.#latest = withBytes(args[0], origins[0]);
      this.#chunks.addSized(sizeInLines(args[0]), this.#latest);
      return this.closed === 0;
    });
  }

  take(line: unknown): Origin {
    return derive(this.#made, line === '' ? this.#latest : this.#chunks.take(line));
  }

  ending(): Origin {
    return this.closed || this.#input.ending();
  }
}

const interfaces = new SafeWeakMap<object, Lines>();
const linesOf = (call: Invocation): Lines | undefined => interfaces.get(call.receiver as object);

/** A terminal's input holds keys that edit the line, so its bytes cannot be counted. */
export const createInterface: Model = (call) => (made: object) => {
  const input = peek(made, 'input');
  const side = readables.follow(input);
  const origin = call.derive(call.originsFrom(0), originOf(call.args[0], 'input'));
  if (side === undefined || peek(made, 'terminal')) return guess(boundaryBehind(input), origin);
  interfaces.set(made, new Lines(input as object, side, origin));
  return origin;
};

/** The answer is a line that no event tells of. */
const question: Model = (call) => {
  const lines = linesOf(call);
  const at = call.args.length - 1;
  const callback = call.args[at];
  if (lines === undefined) return undefined;
  if (!isCallable(callback)) return promising(call, (line) => (line === undefined ? lines.ending() : lines.take(line)));
  call.replace(at, (line: unknown) => {
    const origin = lines.take(line);
    return callBack(call.derive(call.origin(at), presenceOf(origin)), callback, undefined, [line], [origin]);
  });
  return () => call.step;
};

export const interfaceMethods: Models = {
  question,
  'pause resume prompt setPrompt': shallow,
  close: (call) => {
    const lines = linesOf(call);
    if (lines !== undefined) lines.closed ||= call.step;
    return () => call.step;
  },
  [asyncIteratorKey]: (call) => {
    const lines = linesOf(call);
    if (lines === undefined) return undefined;
    return (iterator: object) => {
      // Node hands out the same iterator each time.
      if (sourceOf(iterator) !== undefined) return call.step;
      const waiting = new Chunks();
      watchEvent(call.receiver as object, 'line', ({ origins }, args) => (waiting.add(args[0], origins[0]), true));
      followIterator(
        iterator,
        endingWith(waiting, () => lines.ending()),
      );
      return call.step;
    };
  },
};

export function explainLines(): void {
  explainEventsWith((emitter, event, args) => {
    const lines = event === 'line' ? interfaces.get(emitter) : undefined;
    const origin = lines?.take(args[0]);
    return origin === undefined ? undefined : { cause: presenceOf(origin), origins: [origin] };
  });
}
