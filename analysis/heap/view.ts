// Typed arrays, Buffers and DataViews keep their origins byte by byte on the buffer, which other views may share.
import type { Origin } from '../../trace/format.ts';
import {
  append,
  getPrototypeOf,
  getterOf,
  max,
  min,
  SafeInt32Array,
  SafeMap,
  SafeWeakMap,
  shielded,
  uncurry,
} from '../intrinsics.ts';

/** Origins are kept in pages, so that a large buffer costs only what is written. */
const PAGE_BITS = 12;
const PAGE_MASK = (1 << PAGE_BITS) - 1;
/** Joins are kept for aligned blocks of bytes. The smallest have so many bits, and each level has one more. */
const BLOCK_BITS = 7;
/** Past the largest block, which has 64 MB, they would take too much memory. */
const LEVELS = 19;

type JoinAll = (origins: Origin[]) => Origin;

function accessorsOf(prototype: object): Record<'offset' | 'bytes', (view: object) => number> & {
  buffer: (view: object) => object;
} {
  return {
    buffer: getterOf(prototype, 'buffer'),
    offset: getterOf(prototype, 'byteOffset'),
    bytes: getterOf(prototype, 'byteLength'),
  };
}

const TYPED_ARRAY = getPrototypeOf(Int8Array.prototype)!;
const typedArray = accessorsOf(TYPED_ARRAY);
const dataView = accessorsOf(DataView.prototype);
const lengthOf = getterOf<number>(TYPED_ARRAY, 'length');
const fill = uncurry(Int32Array.prototype.fill);

class Bytes {
  pages: (Int32Array | undefined)[] = [];
  /** Changes when a view other than the last one writes: what the value log knows of the others is then stale. */
  epoch = 0;
  writer: View | undefined = undefined;
  /** By `blockKey`. A block has its join only while both its halves do. */
  joins: SafeMap<number, Origin> | undefined = undefined;

  forgetJoins(from: number, to: number): void {
    for (let block = from >>> BLOCK_BITS; block <= (to - 1) >>> BLOCK_BITS; block++)
      for (let level = 0; this.joins!.delete(blockKey(level, block >>> level));) level++;
  }
}

const blockKey = (level: number, block: number): number => block * (LEVELS + 1) + level;

const buffers = new SafeWeakMap<object, Bytes>();

export class View {
  readonly #object: object;
  readonly #typed: boolean;
  readonly #bytes: Bytes;
  readonly #start: number;
  /** The bytes in an element. */
  readonly width: number;
  #epoch = -1;

  constructor(object: object, typed: boolean) {
    const accessors = typed ? typedArray : dataView;
    const buffer = accessors.buffer(object);
    if (!buffers.has(buffer)) buffers.set(buffer, new Bytes());
    this.#object = object;
    this.#typed = typed;
    this.#bytes = buffers.get(buffer)!;
    this.#start = this.byteLength > 0 ? accessors.offset(object) : 0;
    this.width = this.length > 0 ? this.byteLength / this.length : 1;
  }

  get length(): number {
    return this.#typed ? lengthOf(this.#object) : 0;
  }

  get byteLength(): number {
    try {
      return (this.#typed ? typedArray : dataView).bytes(this.#object);
    } catch {
      return 0; // a DataView of a detached buffer
    }
  }

  originAt(byte: number): Origin {
    const at = this.#start + byte;
    const page = shielded(this.#bytes.pages)[at >>> PAGE_BITS];
    return page === undefined ? 0 : page[at & PAGE_MASK];
  }

  /** The origins of a range of bytes, without immediate repeats. */
  origins(from: number, to: number): Origin[] {
    const found: Origin[] = [];
    for (let byte = from, last = 0; byte < to; byte++) {
      const at = this.#start + byte;
      const page = shielded(this.#bytes.pages)[at >>> PAGE_BITS];
      if (page === undefined) byte += PAGE_MASK - (at & PAGE_MASK);
      else if (page[at & PAGE_MASK] !== last && (last = page[at & PAGE_MASK]) !== 0) append(found, last);
    }
    return found;
  }

  /** What a range of bytes depends on. To search a buffer again and again thus takes few steps each time. */
  joinRange(from: number, to: number, joinAll: JoinAll): Origin {
    if (this.#start + to > 2 ** (LEVELS + BLOCK_BITS)) return joinAll(this.origins(from, to));
    return this.#joinWithin(LEVELS, 0, this.#start + from, this.#start + to, joinAll);
  }

  /** Of the part of a block that is in a range of the whole buffer. */
  #joinWithin(level: number, block: number, from: number, to: number, joinAll: JoinAll): Origin {
    const size = 2 ** (level + BLOCK_BITS);
    const first = max(from, block * size);
    const end = min(to, (block + 1) * size);
    if (first >= end) return 0;
    const joins = (this.#bytes.joins ??= new SafeMap());
    const isWhole = end - first === size;
    const known = isWhole ? joins.get(blockKey(level, block)) : undefined;
    if (known !== undefined) return known;
    const half = (which: number): Origin => this.#joinWithin(level - 1, 2 * block + which, from, to, joinAll);
    const joined = joinAll(level === 0 ? this.origins(first - this.#start, end - this.#start) : [half(0), half(1)]);
    if (isWhole) joins.set(blockKey(level, block), joined);
    return joined;
  }

  write(from: number, to: number, origin: Origin): void {
    const bytes = this.#bytes;
    if (bytes.joins !== undefined && from < to) bytes.forgetJoins(this.#start + from, this.#start + to);
    if (bytes.writer !== this) {
      const wasCurrent = this.isCurrent();
      bytes.writer = this;
      bytes.epoch++;
      if (wasCurrent) this.markCurrent();
    }
    for (let at = this.#start + from, end = this.#start + to; at < end;) {
      const page = (shielded(bytes.pages)[at >>> PAGE_BITS] ??= new SafeInt32Array(PAGE_MASK + 1));
      const first = at & PAGE_MASK;
      const count = min(end - at, PAGE_MASK + 1 - first);
      if (count > 8) fill(page as Int32Array<ArrayBuffer>, origin, first, first + count);
      else for (let i = 0; i < count; i++) page[first + i] = origin;
      at += count;
    }
  }

  isCurrent(): boolean {
    return this.#epoch === this.#bytes.epoch;
  }

  markCurrent(): void {
    this.#epoch = this.#bytes.epoch;
    if (this.#bytes.writer !== this) this.#bytes.writer = undefined;
  }
}
