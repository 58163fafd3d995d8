// ReadableStream, WritableStream and TransformStream, with their readers, writers and controllers.
import type * as WebStreams from 'node:stream/web';
import { Boundary, presenceOf, type Origin, type StepId } from '../../trace/format.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { append, asyncIteratorKey, isObject, peek, peekOwn, SafeWeakMap, split } from '../intrinsics.ts';
import { promising, shallow, type Models } from '../models/common.ts';
import { modelClasses, modelMethods, prototypeIn } from '../models/registry.ts';
import { derive, guess, join } from '../record/steps.ts';
import { accumulating, Chunks, passedOn, type Source } from './chunks.ts';
import { callBack, handedOrigin, noteFailure, handedOver } from './handover.ts';
import { intercept, type Release } from './intercept.ts';
import { followIterator, promisingChunk } from './iterables.ts';
import { markGetters } from './state.ts';
import { drain, supply } from './streams.ts';
import { feedWeb, sideOf, trustSidesOf, WebInlet, webInlet, adoptInlet, webKindOf, webSource } from './web-sides.ts';
import { tellOfWrite } from './writable.ts';

/** The queue behind each controller, and the stream behind each reader and writer. */
const queues = new SafeWeakMap<object, Chunks>();
const owners = new SafeWeakMap<object, object>();

/** What an underlying source, sink or transformer is connected to. */
interface Ends {
  input: Source;
  output: Chunks;
}

/** What governs one call of such an object's method, and the origin of its first argument. */
function explainCall(step: StepId, name: string, first: unknown, { input }: Ends): [StepId, Origin] {
  if (name === 'write' || name === 'transform') {
    const chunk = input.take(first);
    return [derive(step, presenceOf(chunk)), derive(step, chunk)];
  }
  if (name === 'close' || name === 'flush') return [derive(step, input.ending()), step];
  if (name === 'start' || name === 'pull') return [derive(step, 0), step];
  const reason = handedOrigin(first) ?? guess(Boundary.Events, step);
  return [derive(step, presenceOf(reason)), reason];
}

/** Node reads these methods of the first argument while the constructor runs, before it calls any of them. */
function followMethods(call: Invocation, names: string, ends: Ends): Release {
  const step = call.inputs;
  const releases: Release[] = [];
  const release = (): void => {
    for (let i = 0; i < releases.length; i++) releases[i]();
    releases.length = 0;
  };
  const methods = split(names, ' ');
  for (let i = 0; i < methods.length; i++) {
    const name = methods[i];
    const each = intercept(call.args[0], name, (method, self, args) => {
      release();
      const controller = args.length > 0 ? args[args.length - 1] : undefined;
      if (webKindOf(controller) !== undefined) queues.set(controller as object, ends.output);
      const { 0: control, 1: first } = explainCall(step, name, args.length > 0 ? args[0] : undefined, ends);
      return callBack(control, method, self, args, [first, step]);
    });
    append(releases, each);
  }
  return release;
}

const newReadable: Model = (call) => {
  const output = new Chunks();
  const release = followMethods(call, 'start pull cancel', { input: new Chunks(), output });
  return (made: object) => (release(), feedWeb(made, output), call.inputs);
};

const newWritable: Model = (call) => {
  const input = new WebInlet();
  const release = followMethods(call, 'start write close abort', { input, output: new Chunks() });
  return (made: object) => (release(), adoptInlet(made, input), call.inputs);
};

const newTransform: Model = (call) => {
  const input = new WebInlet();
  const output = new Chunks();
  const passesOn = peek(call.args[0], 'transform') === undefined;
  const release = followMethods(call, 'start transform flush cancel', { input, output });
  const source: Source = {
    take: (chunk) => (passesOn && output.isEmpty ? input : output).take(chunk),
    takeAll: () => join(output.takeAll(), passesOn ? input.takeAll() : 0),
    ending: () => output.ended || input.ending(),
  };
  return (made: object) => {
    release();
    adoptInlet(sideOf(made, 'writable')!, input);
    feedWeb(sideOf(made, 'readable')!, passedOn(call.step, source));
    return call.inputs;
  };
};

/** A pair that Node implements. Where it only turns UTF-8 into text or back, the bytes can be counted. */
function converting(keepsBytes: (call: Invocation) => boolean): Model {
  return (call) => (made: object) => {
    const input = webInlet(sideOf(made, 'writable')!);
    const source = keepsBytes(call) ? input : accumulating(input);
    feedWeb(sideOf(made, 'readable')!, passedOn(call.inputs, source));
    return call.inputs;
  };
}

const decodesUtf8 = ({ args }: Invocation): boolean =>
  args[0] === undefined || args[0] === 'utf-8' || args[0] === 'utf8';

const from: Model = (call) => {
  const source = drain(call);
  return source && ((made: object) => (feedWeb(made, source), call.step));
};

const locking: Model = (call) => (holder: object) => {
  owners.set(holder, call.receiver as object);
  markGetters(call.receiver as object, 'locked', call.step);
  return call.step;
};

const iterating: Model = (call) => (iterator: object) => {
  followIterator(iterator, webSource(call.receiver as object));
  return call.step;
};

/** Whichever branch gets a chunk first asks the stream about it, and keeps the answer for the other. */
function branch(parent: Source, own: Chunks, other: Chunks): Source {
  const take = (chunk: unknown): Origin => {
    if (!own.isEmpty) return own.take(chunk);
    const origin = parent.take(chunk);
    other.add(chunk, origin);
    return origin;
  };
  const takeAll = (): Origin => {
    const rest = parent.takeAll();
    if (rest !== 0) other.addUncounted(rest);
    return join(own.takeAll(), rest);
  };
  return { take, takeAll, ending: () => parent.ending() };
}

/** Splits the chunks of a stream between two others. */
function teeSource(parent: Source): [Source, Source] {
  const left = new Chunks();
  const right = new Chunks();
  return [branch(parent, left, right), branch(parent, right, left)];
}

function pipeInto(call: Invocation, writable: unknown): Source {
  const source = passedOn(call.derive(call.origin(0)), webSource(call.receiver as object));
  supply(writable, source);
  return source;
}

const readableMethods: Models = {
  getReader: locking,
  values: iterating,
  [asyncIteratorKey]: iterating,
  cancel: shallow,
  tee: (call) => (pair: object[]) => {
    const branches = teeSource(webSource(call.receiver as object));
    for (let i = 0; i < 2; i++) feedWeb(pair[i], branches[i]);
    return call.step;
  },
  pipeThrough: (call) => (pipeInto(call, call.args[0]), () => call.derive(call.origin(0))),
  pipeTo: (call) => {
    const source = pipeInto(call, call.args[0]);
    return promising(call, () => source.ending());
  },
};

function onOwner(model: (call: Invocation, stream: object) => ReturnType<Model>): Model {
  return (call) => {
    const stream = isObject(call.receiver) ? owners.get(call.receiver) : undefined;
    return stream && model(call, stream);
  };
}

const unlocking = onOwner((call, stream) => () => (markGetters(stream, 'locked', call.step), call.step));

const readerMethods: Models = {
  read: onOwner((call, stream) => promisingChunk(call, webSource(stream))),
  releaseLock: unlocking,
  cancel: shallow,
};

const writerMethods: Models = {
  write: onOwner((call, stream) => {
    webInlet(stream).written.add(call.args[0], call.inputs);
    tellOfWrite(stream, call.args[0], call.inputs, undefined);
    return () => call.step;
  }),
  'close abort': onOwner(
    (call, stream) => (webInlet(stream).written.end(call.inputs), noteFailure(call), () => call.step),
  ),
  releaseLock: unlocking,
};

function onQueue(change: (call: Invocation, queue: Chunks) => void): Model {
  return (call) => {
    const queue = isObject(call.receiver) ? queues.get(call.receiver) : undefined;
    return queue && (change(call, queue), () => call.step);
  };
}

const controllerMethods: Models = {
  enqueue: onQueue((call, queue) => queue.add(call.args[0], handedOver(call, call.inputs))),
  'close terminate error': onQueue((call, queue) => (queue.end(call.inputs), noteFailure(call))),
};

/** The classes that have a readable and a writable side. */
const PAIRS = split('TransformStream TextEncoderStream TextDecoderStream CompressionStream DecompressionStream', ' ');

export function modelWebStreams(web: typeof WebStreams): void {
  modelMethods(web, {
    ReadableStream: newReadable,
    WritableStream: newWritable,
    TransformStream: newTransform,
    TextEncoderStream: converting(() => true),
    TextDecoderStream: converting(decodesUtf8),
    'CompressionStream DecompressionStream': converting(() => false),
    'CountQueuingStrategy ByteLengthQueuingStrategy': shallow,
  });
  modelMethods(peekOwn(web, 'ReadableStream'), { from });
  for (let i = 0; i < PAIRS.length; i++) trustSidesOf(prototypeIn(web, PAIRS[i]));
  modelClasses(web, 'ReadableStream', readableMethods);
  modelClasses(web, 'WritableStream', { getWriter: locking, 'close abort': shallow });
  modelClasses(web, 'ReadableStreamDefaultReader ReadableStreamBYOBReader', readerMethods);
  modelClasses(web, 'WritableStreamDefaultWriter', writerMethods);
  modelClasses(web, 'ReadableStreamDefaultController ReadableByteStreamController', controllerMethods);
  modelClasses(web, 'TransformStreamDefaultController WritableStreamDefaultController', controllerMethods);
}
