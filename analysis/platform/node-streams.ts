// The classes of `node:stream`, and their methods.
import type Stream from 'node:stream';
import { type Origin } from '../../trace/format.ts';
import { escape } from '../calls/callee.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { contentsOf } from '../heap/contents.ts';
import { originOf } from '../heap/slots.ts';
import { apply, asyncIteratorKey, isObject, isView, tail } from '../intrinsics.ts';
import { pure, repeated, shallow, type Models } from '../models/common.ts';
import { modelMethods, prototypeIn } from '../models/registry.ts';
import { checkpoint } from '../record/checkpoint.ts';
import { governed, join } from '../record/steps.ts';
import { passedOn, uniform } from './chunks.ts';
import { boundaryBehind, explainEventsWith, unexplained, type Emission } from './emissions.ts';
import { listen, unlisten } from './emitters.ts';
import { callOn, noteFailure } from './handover.ts';
import { followIterator } from './iterables.ts';
import type { Platform, Tap } from './platform.ts';
import { pushTap, readables, readTap, unshiftTap } from './readable.ts';
import { markGetters } from './state.ts';
import { drain, feed, sourceOf, supply, writtenTo } from './streams.ts';
import { sideOf } from './web-sides.ts';
import { endTap, expectCall, inletOf, transformTap, uncorkTap, writables, writeTap } from './writable.ts';

const { isBuffer } = Buffer;
/** Enough for the fields of an object of options. */
const OPTION_ENTRIES = 32;

/** What a call's arguments from `first` on depend on, if those are options. */
function optionsOrigin(call: Invocation, first = 0): Origin {
  return call.derive(call.originsFrom(first), contentsOf(tail(call.args, first), OPTION_ENTRIES).origin);
}

/** Follows a stream that a call has made. */
export function setUp(stream: object, origin: Origin): Origin {
  const readable = readables.follow(stream);
  const writable = writables.follow(stream);
  if (readable !== undefined) readable.setup = origin;
  if (writable !== undefined) writable.setup = origin;
  return origin;
}

/** Older code calls these constructors on an object of its own. */
const constructing: Model = (call) => (made: object | undefined) => {
  const origin = optionsOrigin(call);
  const stream = made ?? (call.receiver as object);
  // The options govern what happens to each chunk, and are no part of it.
  setUp(stream, governed(origin));
  expectCall(stream, '_construct', 0);
  return origin;
};

const from: Model = (call) => {
  const given = call.args[0];
  const isWhole = typeof given === 'string' || (isView(given) && isBuffer(given));
  const source = isWhole ? uniform(call.derive(call.origin(0))) : drain(call);
  if (source === undefined) return undefined;
  return (made: object) => {
    feed(made, source);
    return setUp(made, optionsOrigin(call, 1));
  };
};

function readInto(step: Origin, given: unknown, made: unknown): void {
  const source = sourceOf(given);
  if (source !== undefined && isObject(made)) feed(made, passedOn(step, source));
}

function writeInto(step: Origin, given: unknown, made: unknown): void {
  const source = isObject(made) ? writtenTo(made) : undefined;
  if (source !== undefined) supply(given, passedOn(step, source));
}

/** Makes a stream of Node's over one of the web's, or the other way round. */
function converting(connect: (step: Origin, given: unknown, made: unknown) => void): Model {
  return (call) => (made: object) => {
    connect(call.inputs, call.args[0], made);
    return setUp(made, call.inputs);
  };
}

const overDuplex = converting((step, given, made) => {
  readInto(step, given, sideOf(made, 'readable') ?? made);
  writeInto(step, given, sideOf(made, 'writable') ?? made);
});

/** A method that changes only what these getters give. */
const setting =
  (names: string): Model =>
  (call) =>
  () => {
    if (isObject(call.receiver)) markGetters(call.receiver, names, call.inputs);
    return call.step;
  };

const iterating: Model = (call) => {
  const side = readables.follow(call.receiver);
  return side && ((iterator: object) => (followIterator(iterator, side.subscribe()), call.step));
};

/** The taps see the chunk. What is left is the callback, and whether the stream wants more. */
const putting: Model = (call) => {
  const { args, receiver } = call;
  if (!isObject(receiver)) return undefined;
  if (args.length > 0) escape(args[args.length - 1], call.step, boundaryBehind(receiver));
  checkpoint();
  return (result: unknown) => (result === receiver ? call.step : call.inputs);
};

const destroying: Model = (call) => (noteFailure(call), () => call.step);

const readableMethods: Models = {
  on: (call) => (readables.follow(call.receiver), listen(call)),
  'removeListener removeAllListeners': unlisten,
  'push unshift': (call) => () => call.inputs,
  read: (call) => {
    const side = readables.follow(call.receiver);
    return side && ((chunk: unknown) => call.derive(call.origin(0), chunk === null ? side.ended : side.latest));
  },
  pipe: (call) => {
    const target = call.args[0];
    if (readables.follow(call.receiver) === undefined || !isObject(target)) return undefined;
    const origin = call.derive(call.origin(0), optionsOrigin(call, 1));
    inletOf(target).pipes.set(call.receiver as object, origin);
    return () => origin;
  },
  setEncoding: (call) => {
    const side = readables.follow(call.receiver);
    if (side !== undefined) side.setup = join(side.setup, call.inputs);
    return setting('readableEncoding')(call);
  },
  'pause resume unpipe': setting('readableFlowing'),
  isPaused: (call) => () => call.derive(originOf(call.receiver, 'readableFlowing')),
  destroy: destroying,
  iterator: iterating,
  [asyncIteratorKey]: iterating,
};

const writableMethods: Models = {
  'write end': putting,
  'cork uncork': setting('writableCorked'),
  setDefaultEncoding: (call) => {
    const side = writables.follow(call.receiver);
    if (side !== undefined) side.setup = join(side.setup, call.inputs);
    return () => call.step;
  },
  destroy: destroying,
};

/** What has ended or destroyed either side of a stream. */
export function endingOf(stream: unknown): Origin {
  if (!isObject(stream)) return 0;
  return join(readables.get(stream)?.ended ?? 0, writables.get(stream)?.ended ?? 0);
}

const destroyTap: Tap = (destroy, stream, args) => {
  const call = callOn(stream, args);
  const readable = call === undefined ? readables.get(stream) : readables.follow(stream);
  const writable = call === undefined ? writables.get(stream) : writables.follow(stream);
  if (readable === undefined && writable === undefined) return apply(destroy, stream, args);
  const error = args.length > 0 ? args[0] : undefined;
  const cause = call?.inputs ?? (isObject(error) ? unexplained(boundaryBehind(stream), error) : 0);
  if (cause !== 0) {
    readable?.end(cause);
    writable?.end(cause);
  }
  const origin = endingOf(stream);
  markGetters(stream, 'destroyed closed errored readableAborted writableAborted', origin);
  const release = expectCall(stream, '_destroy', origin);
  try {
    return apply(destroy, stream, args);
  } finally {
    release();
  }
};

function explainStreamEvent(stream: object, event: unknown, args: unknown[]): Emission | undefined {
  if (event === 'data') return readables.get(stream)?.release(args[0]);
  if (event === 'pipe' || event === 'unpipe') {
    const pipe = inletOf(stream).pipes.get(args[0] as object);
    return pipe === undefined ? undefined : { cause: pipe, origins: repeated(pipe, args.length) };
  }
  if (event === 'error' && args.length === 1 && endingOf(stream) !== 0)
    return { cause: endingOf(stream), origins: [unexplained(boundaryBehind(stream), args[0])] };
  if (args.length > 0) return undefined;
  let cause = 0;
  if (event === 'end') cause = readables.get(stream)?.ended ?? 0;
  else if (event === 'finish') cause = writables.get(stream)?.ended ?? 0;
  else if (event === 'close') cause = endingOf(stream);
  return cause === 0 ? undefined : { cause, origins: [] };
}

/** @startup */
export function modelNodeStreams({ tap }: Platform, stream: typeof Stream): void {
  const { Readable, Writable, Duplex, Transform } = stream;
  readables.statePrototype = prototypeIn(Readable, 'ReadableState');
  writables.statePrototype = prototypeIn(Writable, 'WritableState');
  tap(Readable.prototype, 'push', pushTap);
  tap(Readable.prototype, 'unshift', unshiftTap);
  tap(Readable.prototype, 'read', readTap);
  tap(Transform.prototype, '_write', transformTap);
  for (const { prototype } of [Writable, Duplex]) {
    tap(prototype, 'write', writeTap);
    tap(prototype, 'end', endTap);
    tap(prototype, 'uncork', uncorkTap);
  }
  for (const { prototype } of [Readable, Writable, Duplex])
    if (Object.hasOwn(prototype, 'destroy')) tap(prototype, 'destroy', destroyTap);
  explainEventsWith(explainStreamEvent);

  modelMethods(stream, { 'Readable Writable Duplex Transform PassThrough': constructing, Stream: shallow });
  modelMethods(stream, { 'isErrored isReadable isWritable isDisturbed isDestroyed': pure, addAbortSignal: shallow });
  modelMethods(Readable, { from, 'toWeb fromWeb': converting(readInto) });
  modelMethods(Writable, { 'toWeb fromWeb': converting(writeInto) });
  modelMethods(Duplex, { 'toWeb fromWeb': overDuplex });
  modelMethods(Readable.prototype, readableMethods);
  modelMethods(Writable.prototype, writableMethods);
}
