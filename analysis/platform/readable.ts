// The readable side of Node's streams. All chunks enter through `push` and leave as 'data' events, whoever reads them.
// In between they are counted in the unit of the stream's own length: objects, bytes or characters.
import { StringDecoder } from 'node:string_decoder';
import { presenceOf, type Origin } from '../../trace/format.ts';
import { frame } from '../calls/invocation.ts';
import { shadowOf, type Slots } from '../heap/shadow.ts';
import { apply, getterOf, isView } from '../intrinsics.ts';
import { derive, guess, join } from '../record/steps.ts';
import { Chunks, endingWith, withBytes, type Source } from './chunks.ts';
import { boundaryBehind, watchEvent, type Emission } from './emissions.ts';
import { callBack, callOn, handedOrigin, handedOver } from './handover.ts';
import { intercept } from './intercept.ts';
import type { Tap } from './platform.ts';
import { Sides } from './sides.ts';
import { inheritedSlots, markGetters, setState } from './state.ts';

const bytesAwaited = getterOf<number>(StringDecoder.prototype, 'lastNeed');

interface ReadableState {
  length: number;
  objectMode: boolean;
  decoder: object | null;
}

export class ReadableSide {
  readonly #stream: object;
  readonly #state: ReadableState;
  readonly #buffered: Chunks;
  readonly #getters: Slots<Origin>;
  /** The chunk that is being pushed. It may leave again before it is buffered. */
  #arriving: Origin | undefined = undefined;
  #lastPushed: Origin = 0;
  /** Explains the chunks that Node itself pushes. */
  feeder: Source | undefined = undefined;
  /** The call that made the stream, and those that set how it is read. */
  setup: Origin = 0;
  /** The chunk that left last. */
  latest: Origin = 0;
  /** What has ended or destroyed the stream, as far as that is known. */
  ended: Origin = 0;
  /** For a stream that is also writable: all that was written to it, and the call that ended that side. */
  written: Origin = 0;
  writingEnded: Origin = 0;

  constructor(stream: object, state: ReadableState) {
    this.#stream = stream;
    this.#state = state;
    this.#getters = inheritedSlots(stream);
    this.#buffered = new Chunks(boundaryBehind(stream));
  }

  unknown(): Origin {
    return guess(boundaryBehind(this.#stream), this.setup, this.written);
  }

  /** Accounts for what was buffered before the stream was followed, or has been decoded since. */
  recount(): void {
    const { length } = this.#state;
    this.#arriving = undefined;
    if (length === this.#buffered.size) return;
    const known = this.#buffered.takeAll() || this.#lastPushed;
    if (length > 0) this.#buffered.addSized(length, known || (this.feeder?.takeAll() ?? this.unknown()));
  }

  /** `proceed` makes the call that adds the chunk, at the front if `isReturned`. */
  admit(chunk: unknown, given: Origin, isReturned: boolean, proceed: () => unknown): unknown {
    const state = this.#state;
    this.recount();
    let origin = state.objectMode ? given : withBytes(chunk, given);
    const own = origin;
    if (state.decoder !== null && bytesAwaited(state.decoder) > 0) origin = join(origin, this.#lastPushed);
    this.#lastPushed = own;
    this.#arriving = origin;
    this.#getters.readableLength = join(this.#getters.readableLength ?? 0, origin);
    const result = proceed();
    const added = this.#arriving === undefined ? 0 : state.length - this.#buffered.size;
    this.#arriving = undefined;
    if (added > 0 && isReturned) this.#buffered.prependSized(added, origin);
    else if (added > 0) this.#buffered.addSized(added, origin);
    return result;
  }

  /** A chunk is about to be emitted. */
  release(chunk: unknown): Emission {
    const size = this.#buffered.size - this.#state.length;
    const origin = this.#arriving ?? (size > 0 ? this.#takeBuffered(chunk, size) : this.unknown());
    this.#arriving = undefined;
    this.latest = this.setup === 0 ? origin : derive(this.setup, origin);
    // `yield*` and code that is not traced go by the stream's contents.
    setState(this.#stream, this.latest);
    return { cause: presenceOf(origin), origins: [this.latest] };
  }

  #takeBuffered(chunk: unknown, size: number): Origin {
    if (this.#state.objectMode || !isView(chunk)) return this.#buffered.takeSized(size);
    const view = shadowOf(chunk).view!;
    return this.#buffered.takeSized(size, (from, to, origin) => {
      if (to - from < size) view.write(from, to, origin);
    });
  }

  end(origin: Origin): void {
    this.ended = join(this.ended, origin);
    markGetters(this.#stream, 'readable readableEnded', this.ended);
  }

  ending(): Origin {
    return this.ended || this.unknown();
  }

  /** For one more reader of the chunks that leave from now on, after the first `skipped`. */
  subscribe(skipped = 0): Source {
    const chunks = new Chunks(boundaryBehind(this.#stream));
    watchEvent(this.#stream, 'data', ({ origins }, args) => {
      if (skipped-- <= 0) chunks.add(args[0], origins[0]);
      return true;
    });
    return endingWith(chunks, () => this.ending());
  }
}

export const readables = new Sides('_readableState', (stream, state) => new ReadableSide(stream, state));

const adding =
  (isReturned: boolean): Tap =>
  (add, stream, args) => {
    const call = callOn(stream, args);
    const side = call === undefined ? readables.get(stream) : readables.follow(stream);
    const proceed = (): unknown => apply(add, stream, args);
    if (side === undefined) return proceed();
    const chunk = args.length > 0 ? args[0] : undefined;
    if (chunk !== null) {
      const origin =
        (call && handedOver(call, call.inputs)) ?? side.feeder?.take(chunk) ?? handedOrigin(chunk) ?? side.unknown();
      return side.admit(chunk, origin, isReturned, proceed);
    }
    side.end(call?.inputs ?? side.feeder?.ending() ?? join(frame.invocation?.step ?? 0, side.writingEnded));
    return proceed();
  };

export const pushTap = adding(false);
export const unshiftTap = adding(true);

export const readTap: Tap = (read, stream, args) => {
  const side = readables.get(stream);
  if (side === undefined) return apply(read, stream, args);
  const release = intercept(stream, '_read', (method, self, given) => {
    const step = derive(side.setup, 0);
    return callBack(step, method, self, given, [step]);
  });
  side.recount();
  try {
    return apply(read, stream, args);
  } finally {
    release();
  }
};
