// The chunks that have entered a stream and not yet left it, with their origins.
import { Boundary, presenceOf, type Origin, type StepId } from '../../trace/format.ts';
import { shadowOf } from '../heap/shadow.ts';
import { indexOf, is, isAnyArrayBuffer, isView } from '../intrinsics.ts';
import { derive, guess, join, joinAll } from '../record/steps.ts';
import { attempt } from './state.ts';

/** Knows where the chunks of one stream come from. It is asked about each of them once, in order. */
export interface Source {
  take(chunk: unknown): Origin;
  /** For all that has arrived and was not taken yet. */
  takeAll(): Origin;
  /** What it depends on that no more chunks come, or that the stream has failed. */
  ending(): Origin;
}

const { byteLength } = Buffer;
const SafeBytes = Uint8Array;

/** The bytes in a text or a view; nothing for any other value. */
export function sizeOf(chunk: unknown): number | undefined {
  if (typeof chunk === 'string') return byteLength(chunk);
  return isView(chunk) ? shadowOf(chunk).view!.byteLength : undefined;
}

/** A view's bytes have origins of their own, which Node loses when it joins, decodes or converts them. */
export function withBytes(chunk: unknown, origin: Origin): Origin {
  const bytes = isAnyArrayBuffer(chunk) ? attempt((buffer) => new SafeBytes(buffer as ArrayBuffer), chunk) : chunk;
  const view = isView(bytes) ? shadowOf(bytes).view! : undefined;
  return view === undefined ? origin : join(origin, joinAll(view.origins(0, view.byteLength)));
}

interface Piece {
  value: unknown;
  /** Nothing if it cannot be cut. */
  size: number | undefined;
  origin: Origin;
  next: Piece | undefined;
}

const NO_VALUE = {};
/** Where code that is not traced takes the chunks, they would pile up here. */
const MOST_PIECES = 1 << 16;
/** Nor may they be kept alive. Once this many bytes are waiting, further ones are found by counting alone. */
const MOST_HELD_BYTES = 1 << 22;
/** How many chunks such code may have taken between two that traced code sees. */
const LOOKAHEAD = 64;

export class Chunks implements Source {
  readonly #boundary: Boundary;
  #first: Piece | undefined = undefined;
  #last: Piece | undefined = undefined;
  #count = 0;
  /** Set once the pieces can no longer be told apart. Each chunk then depends on all of them. */
  #merged: Origin | undefined = undefined;
  /** What has ended the stream, as far as that is known. */
  ended: Origin = 0;
  /** The sum of the pieces' sizes. */
  size = 0;

  /** A chunk that no piece accounts for comes from behind `boundary`. */
  constructor(boundary: Boundary = Boundary.Events) {
    this.#boundary = boundary;
  }

  get isEmpty(): boolean {
    return this.#first === undefined && this.#merged === undefined;
  }

  add(chunk: unknown, origin: Origin): void {
    this.#append({ value: chunk, size: sizeOf(chunk), origin: withBytes(chunk, origin), next: undefined });
  }

  addSized(size: number, origin: Origin): void {
    this.#append({ value: NO_VALUE, size, origin, next: undefined });
  }

  /** For any number of chunks. */
  addUncounted(origin: Origin): void {
    this.#merge();
    this.addSized(0, origin);
  }

  prependSized(size: number, origin: Origin): void {
    if (this.#first === undefined) return this.addSized(size, origin);
    this.#first = { value: NO_VALUE, size, origin, next: this.#first };
    this.#count++;
    this.size += size;
  }

  #append(piece: Piece): void {
    if (this.#count >= MOST_PIECES) this.#merge();
    this.size += piece.size ?? 0;
    if (this.#merged !== undefined) return void (this.#merged = join(this.#merged, piece.origin));
    if (this.size > MOST_HELD_BYTES && piece.size !== undefined) piece.value = NO_VALUE;
    if (this.#first === undefined) this.#first = piece;
    else this.#last!.next = piece;
    this.#last = piece;
    this.#count++;
  }

  #shift(): Origin {
    const { size, origin, next } = this.#first!;
    this.#first = next;
    if (next === undefined) this.#last = undefined;
    this.#count--;
    this.size -= size ?? 0;
    return origin;
  }

  #merge(): Origin {
    const { size } = this;
    this.#merged = this.takeAll();
    this.size = size;
    return this.#merged;
  }

  /** Text and bytes may have been joined, cut, decoded or copied on their way, so they are also found by counting. */
  take(chunk: unknown): Origin {
    if (this.#merged !== undefined) return this.#merged;
    for (let piece = this.#first, left = LOOKAHEAD; piece !== undefined && left > 0; piece = piece.next, left--) {
      if (!is(piece.value, chunk)) continue;
      while (this.#first !== piece) this.#shift();
      return this.#shift();
    }
    const size = sizeOf(chunk);
    if (size === undefined || this.#first?.size === undefined) return guess(this.#boundary, 0, this.takeAll());
    // A decoder puts this character for any number of bytes, and then the count is lost.
    return typeof chunk === 'string' && indexOf(chunk, '\ufffd') >= 0 ? this.#merge() : this.takeSized(size);
  }

  /** `visit` is told which range comes from which piece. */
  takeSized(size: number, visit?: (from: number, to: number, origin: Origin) => void): Origin {
    if (this.#merged !== undefined) return ((this.size -= size), this.#merged);
    if (size === 0) return this.#first?.origin ?? 0;
    let origin = 0;
    for (let at = 0; at < size;) {
      const piece = this.#first;
      if (piece?.size === undefined) return guess(this.#boundary, 0, origin);
      const end = at + piece.size < size ? at + piece.size : size;
      visit?.(at, end, piece.origin);
      if (end > at) origin = join(origin, piece.origin);
      if (end - at === piece.size) this.#shift();
      else {
        piece.value = NO_VALUE;
        piece.size -= end - at;
        this.size -= end - at;
      }
      at = end;
    }
    return origin;
  }

  /** Forgets whole pieces, of no more than this size together. */
  dropSized(size: number): void {
    const kept = this.size - size;
    if (this.#merged !== undefined) this.size = kept;
    while (this.#first !== undefined && this.size - (this.#first.size ?? 0) >= kept) this.#shift();
  }

  takeAll(): Origin {
    let origin = this.#merged ?? 0;
    while (this.#first !== undefined) origin = join(origin, this.#shift());
    this.size = 0;
    return origin;
  }

  end(origin: Origin): void {
    this.ended = join(this.ended, origin);
  }

  ending(): Origin {
    return this.ended || guess(this.#boundary, 0);
  }
}

/** The chunks of `inner`, as the call at `step` passes them on. */
export function passedOn(step: StepId, inner: Source): Source {
  const change = (origin: Origin): Origin => (step === 0 ? origin : derive(step, origin));
  return {
    take: (chunk) => change(inner.take(chunk)),
    takeAll: () => change(inner.takeAll()),
    ending: () => change(inner.ending()),
  };
}

/** For a source that may be known only once its chunks are asked for. */
export const deferred = (find: () => Source): Source => ({
  take: (chunk) => find().take(chunk),
  takeAll: () => find().takeAll(),
  ending: () => find().ending(),
});

/** The chunks of `inner`, with another end. */
export function endingWith(inner: Source, ending: () => Origin): Source {
  return { take: (chunk) => inner.take(chunk), takeAll: () => inner.takeAll(), ending };
}

/** A source whose chunks all have one origin. */
export const uniform = (origin: Origin): Source => ({
  take: () => origin,
  takeAll: () => origin,
  ending: () => origin,
});

/** For what compresses or encrypts: each chunk may depend on all that went in before it. */
export function accumulating(inner: Source): Source {
  let all = 0;
  const takeAll = (): Origin => (all = join(all, inner.takeAll()));
  return { take: takeAll, takeAll, ending: () => join(inner.ending(), presenceOf(takeAll())) };
}
