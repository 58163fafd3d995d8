// What turns chunks into text and lines: decoders, `node:readline` and `node:stream/consumers`.
import { presenceOf, type Origin } from '../../trace/format.ts';
import { calleeOf } from '../calls/callee.ts';
import { Invocation, type Model } from '../calls/invocation.ts';
import { originOf } from '../heap/slots.ts';
import {
  charCodeAt,
  asyncIteratorKey,
  isNativeError,
  isTypedArray,
  lengthOf,
  parseJson,
  peek,
  SafeWeakMap,
  toJson,
} from '../intrinsics.ts';
import { isCallable, promising, shallow, type Models } from '../models/common.ts';
import { derive, guess, join } from '../record/steps.ts';
import { Chunks, endingWith, sizeOf, withBytes } from './chunks.ts';
import { boundaryBehind, explainEventsWith, watchEvent } from './emissions.ts';
import { callBack } from './handover.ts';
import { followIterator } from './iterables.ts';
import { readables, type ReadableSide } from './readable.ts';
import { attempt, setState, stateOf } from './state.ts';
import { drain, sourceOf } from './streams.ts';

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;

/** Whether the text that a chunk has given is as long as the chunk, so that no byte can have been held back. */
const isWhole = (chunk: unknown, text: string): boolean => sizeOf(chunk) === sizeOf(text) && text !== '';

/** A character may begin in one chunk and end in a later one. */
export const decoding: Model = (call) => (text: string) => {
  const decoder = call.receiver as object;
  const chunk = call.args[0];
  const own = withBytes(chunk, call.inputs);
  const held = stateOf(decoder);
  const isComplete = chunk === undefined || (held === 0 && isWhole(chunk, text));
  setState(decoder, isComplete ? 0 : text === '' ? join(held, own) : own);
  return call.derive(own, held);
};

function consuming(describe: (call: Invocation, value: unknown, origin: Origin) => Origin): Model {
  return (call) => {
    const source = drain(call);
    return source && promising(call, (value) => describe(call, value, call.derive(source.takeAll(), source.ending())));
  };
}

/** Node has parsed the text out of sight. If `JSON.stringify` made it, the value gives the same text again. */
function parsedOrigin(call: Invocation, value: unknown, text: Origin): Origin {
  // A value can be too deep to write, though it was not too deep to parse.
  const written = isNativeError(value) ? undefined : attempt(toJson, value);
  if (written === undefined) return text;
  const parsing = new Invocation(call.derive(0), parseJson, undefined, 0, [written], [text], false);
  return calleeOf(parseJson).model!(parsing)!(value as never);
}

export const consumers: Models = {
  'text buffer arrayBuffer bytes blob': consuming((_call, _value, origin) => origin),
  json: consuming(parsedOrigin),
};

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
