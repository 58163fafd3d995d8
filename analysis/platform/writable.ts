// The writable side of Node's streams: from `write` and `end` to the methods that the program implements.
import { Boundary, presenceOf, type Origin, type StepId } from '../../trace/format.ts';
import { frame } from '../calls/invocation.ts';
import type { Slots } from '../heap/shadow.ts';
import {
  apply,
  isObject,
  isPlainArray,
  peek,
  peekOwn,
  SafeWeakMap,
  store,
  tail,
  type AnyFunction,
} from '../intrinsics.ts';
import { isCallable, mark, repeated } from '../models/common.ts';
import { modelClosure } from '../models/registry.ts';
import { derive, guess, join } from '../record/steps.ts';
import { Chunks, sizeOf, withBytes, type Source } from './chunks.ts';
import { boundaryBehind } from './emissions.ts';
import { callBack, callNode, callOn, handedOrigin, noteFailure } from './handover.ts';
import { intercept, resemble, type Around, type Release } from './intercept.ts';
import type { Tap } from './platform.ts';
import { readables } from './readable.ts';
import { Sides } from './sides.ts';
import { inheritedSlots, markGetters } from './state.ts';

export type WriteWatcher = (chunk: unknown, origin: Origin, encoding: string | undefined) => void;

interface WritableState {
  length: number;
  objectMode: boolean;
  ending: boolean;
  destroyed: boolean;
}

/** What writes to an object. It need not be a Writable: a response of `node:http` is none. */
class Inlet {
  /** Explains the chunks that Node itself writes, other than through `pipe`. */
  feeder: Source | undefined = undefined;
  /** The calls that have piped streams into it. */
  readonly pipes = new SafeWeakMap<object, Origin>();
  readonly watchers: WriteWatcher[] = [];
}

const inlets = new SafeWeakMap<object, Inlet>();

export function inletOf(target: object): Inlet {
  if (!inlets.has(target)) inlets.set(target, new Inlet());
  return inlets.get(target)!;
}

/** Adds the call of `pipe`, if the event that is being emitted is one of a stream that is piped to `target`. */
function piped(target: object, origin: Origin): Origin {
  const emitter = frame.invocation?.receiver;
  const pipe = isObject(emitter) ? inlets.get(target)?.pipes.get(emitter) : undefined;
  return pipe === undefined ? origin : derive(pipe, origin);
}

function originWithoutBytes(target: object, chunk: unknown): Origin | undefined {
  const feeder = frame.invocation?.receiver === target ? undefined : inlets.get(target)?.feeder;
  if (feeder !== undefined) return feeder.take(chunk);
  const handed = handedOrigin(chunk);
  return handed === undefined ? undefined : piped(target, handed);
}

/** The origin of a chunk that traced code, a pipe or a pipeline is writing to `target`. Ask once for each chunk. */
export function originOfWrite(target: object, chunk: unknown): Origin | undefined {
  const origin = originWithoutBytes(target, chunk);
  return origin === undefined ? undefined : withBytes(chunk, origin);
}

/** Lets Node's callback pass on what it is given, and gives it to the program in a form that has a model. */
function withCallback(args: unknown[], run: (proceed: () => unknown) => unknown): unknown[] {
  const callback = args[args.length - 1];
  if (!isCallable(callback)) return args;
  const changed = tail(args, 0);
  const standIn = (...given: unknown[]): unknown => run(() => apply(callback, undefined, given));
  resemble(standIn, callback);
  modelClosure(standIn, (call) => (noteFailure(call), () => call.step));
  store(changed, args.length - 1, standIn);
  return changed;
}

class WritableSide {
  readonly #stream: object;
  readonly #state: WritableState;
  /** What has been written and not yet handed to `_write`, in the unit of the stream's own length. */
  readonly #pending: Chunks;
  readonly #getters: Slots<Origin>;
  /** The chunk that is being written. It may reach `_write` before it is buffered. */
  #arriving: Origin | undefined = undefined;
  /** The call that made the stream. */
  setup: Origin = 0;
  /** What has ended or destroyed the stream, as far as that is known. */
  ended: Origin = 0;

  constructor(stream: object, state: WritableState) {
    this.#stream = stream;
    this.#state = state;
    this.#getters = inheritedSlots(stream);
    this.#pending = new Chunks(boundaryBehind(stream));
  }

  get isEnding(): boolean {
    return this.#state.ending || this.#state.destroyed;
  }

  /** `proceed` makes the call that writes the chunk. */
  admit(chunk: unknown, given: Origin, proceed: () => unknown): unknown {
    const before = this.#state.length;
    this.#keepLast(before);
    const origin = (this.#arriving = this.#state.objectMode ? given : withBytes(chunk, given));
    this.#getters.writableLength = this.#getters.writableNeedDrain = join(this.#getters.writableLength ?? 0, origin);
    const result = this.whileWriting(proceed);
    const added = this.#arriving === undefined ? 0 : this.#state.length - before;
    this.#arriving = undefined;
    if (added > 0) this.#pending.addSized(added, origin);
    return result;
  }

  /** Drops the chunks that have gone to a `_write` of Node's own. */
  #keepLast(length: number): void {
    const excess = this.#pending.size - length;
    if (excess > 0) this.#pending.dropSized(excess);
  }

  /** The origin of a chunk that is being handed to `_write`. `left` is the length of it and all later ones. */
  release(chunk: unknown, left = this.#state.length): Origin {
    const arriving = this.#arriving;
    this.#arriving = undefined;
    const size = this.#lengthOf(chunk);
    if (arriving !== undefined && left - size <= 0) return arriving;
    this.#keepLast(left);
    if (this.#pending.size === left) return this.#pending.takeSized(size);
    // `end` has added its chunk to those that were corked, or some were written before the stream was followed.
    const origin = join(this.#pending.takeAll(), arriving ?? guess(boundaryBehind(this.#stream), this.setup));
    if (left > size) this.#pending.addSized(left - size, origin);
    return origin;
  }

  #lengthOf(chunk: unknown): number {
    return this.#state.objectMode ? 1 : typeof chunk === 'string' ? chunk.length : (sizeOf(chunk) ?? 0);
  }

  /** Calls a method that the program implements. The chunk, if it has one, is its first argument. */
  #call(cause: Origin, chunk: Origin | undefined, method: AnyFunction, self: unknown, args: unknown[]): unknown {
    const step: StepId = derive(this.setup, cause);
    const origins = repeated(step, args.length);
    if (chunk !== undefined) origins[0] = derive(this.setup, chunk);
    const given = withCallback(args, (proceed) => this.whileWriting(proceed));
    return callBack(step, method, self, given, origins);
  }

  /** Hands a chunk that `release` has explained to `_write` or `_transform`. */
  handTo(origin: Origin): Around {
    return (method, self, args) => this.#call(presenceOf(origin), origin, method, self, args);
  }

  #writeBatch(method: AnyFunction, self: unknown, args: unknown[]): unknown {
    const batch = isPlainArray(args[0]) ? args[0] : [];
    let cause = 0;
    for (let i = 0, left = this.#state.length; i < batch.length; i++) {
      const chunk = peekOwn(batch[i], 'chunk');
      const origin = this.release(chunk, left);
      mark(batch[i] as object, 'chunk', origin);
      cause = join(cause, presenceOf(origin));
      left -= this.#lengthOf(chunk);
    }
    return this.#call(cause, undefined, method, self, args);
  }

  /** Runs code of Node's that may go on to call `_write` or `_writev`, any number of times. */
  whileWriting(proceed: () => unknown): unknown {
    let releases: Release[] = [];
    const release = (): void => {
      for (let i = 0; i < releases.length; i++) releases[i]();
    };
    const again =
      (around: Around): Around =>
      (method, self, args) => {
        release();
        const result = around(method, self, args);
        arm();
        return result;
      };
    const write = again((method, self, args) => this.handTo(this.release(args[0]))(method, self, args));
    const writeBatch = again((method, self, args) => this.#writeBatch(method, self, args));
    const arm = (): void => {
      releases = [intercept(this.#stream, '_write', write), intercept(this.#stream, '_writev', writeBatch)];
    };
    arm();
    try {
      return proceed();
    } finally {
      release();
    }
  }

  end(origin: Origin): void {
    this.ended = join(this.ended, origin);
    markGetters(this.#stream, 'writable writableEnded writableFinished', this.ended);
  }
}

export const writables = new Sides('_writableState', (stream, state) => new WritableSide(stream, state));

/** For `_construct`, `_final`, `_flush` and `_destroy`, which Node calls once, and maybe only in a later tick. */
export function expectCall(stream: object, name: string, cause: Origin): Release {
  return intercept(stream, name, (method, self, args) => {
    const side = writables.get(stream);
    const step = derive((side ?? readables.get(stream))?.setup ?? 0, cause);
    const given = withCallback(args, (proceed) => (side === undefined ? proceed() : side.whileWriting(proceed)));
    return callBack(step, method, self, given, repeated(step, args.length));
  });
}

export function tellOfWrite(stream: object, chunk: unknown, origin: Origin, encoding: string | undefined): void {
  const watchers = inlets.get(stream)?.watchers ?? [];
  for (let i = 0; i < watchers.length; i++) watchers[i](chunk, withBytes(chunk, origin), encoding);
}

export const writeTap: Tap = (write, stream, args) => {
  const proceed = (): unknown => apply(write, stream, args);
  const chunk = args.length > 0 ? args[0] : undefined;
  const known = originWithoutBytes(stream, chunk);
  const side = known === undefined ? writables.get(stream) : writables.follow(stream);
  if (side === undefined && !inlets.has(stream)) return proceed();
  const origin = known ?? guess(Boundary.Events, 0);
  tellOfWrite(stream, chunk, origin, args.length > 1 && typeof args[1] === 'string' ? args[1] : undefined);
  const readable = readables.follow(stream);
  if (readable !== undefined) readable.written = join(readable.written, withBytes(chunk, origin));
  return side === undefined ? proceed() : side.admit(chunk, origin, proceed);
};

export const endTap: Tap = (end, stream, args) => {
  const call = callOn(stream, args);
  const side = call === undefined ? writables.get(stream) : writables.follow(stream);
  const hasChunk = args.length > 0 && args[0] !== undefined && args[0] !== null && !isCallable(args[0]);
  if (side === undefined) return hasChunk ? writeTap(end, stream, args) : apply(end, stream, args);
  side.end(call?.step ?? inlets.get(stream)?.feeder?.ending() ?? piped(stream, frame.invocation?.step ?? 0));
  const readable = readables.follow(stream);
  if (readable !== undefined) readable.writingEnded = side.ended;
  if (!side.isEnding) {
    expectCall(stream, '_final', side.ended);
    // A stream that is no Transform may have a method of this name for its own use.
    if (peek(stream, '_transform') !== undefined) expectCall(stream, '_flush', side.ended);
  }
  return hasChunk ? writeTap(end, stream, args) : side.whileWriting(() => apply(end, stream, args));
};

export const uncorkTap: Tap = (uncork, stream, args) => {
  const side = writables.get(stream);
  return side === undefined ? apply(uncork, stream, args) : side.whileWriting(() => apply(uncork, stream, args));
};

/** A Transform's own `_write`, which hands the chunk to `_transform`. That of a PassThrough is Node's too. */
export const transformTap: Tap = (write, stream, args) => {
  const side = writables.get(stream);
  if (side === undefined) return apply(write, stream, args);
  const origin = side.release(args[0]);
  const release = intercept(stream, '_transform', side.handTo(origin));
  try {
    return callNode(derive(side.setup, presenceOf(origin)), write, stream, args, [origin]);
  } finally {
    release();
  }
};
