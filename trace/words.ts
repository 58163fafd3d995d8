// The words of a stream's steps. A long run has gigabytes of them, so they are read a page at a time.

/** Bytes that stay where they are until they are wanted. */
export interface Stored {
  length: number;
  /** Fills `target` from `position` on, as far as there are bytes. */
  read(target: Uint8Array, position: number): void;
}

const PAGE_BITS = 14;
const PAGE_WORDS = 1 << PAGE_BITS;
const PAGE_MASK = PAGE_WORDS - 1;
/** 256 MB. A sweep needs only one, but a graph looks up the other end of each dependence. */
const MOST_PAGES = 4096;

function storedIn(bytes: Uint8Array): Stored {
  return { length: bytes.length, read: (target, at) => target.set(bytes.subarray(at, at + target.length)) };
}

export class Words {
  readonly length: number;
  readonly #stored: Stored;
  readonly #pages: (Int32Array | undefined)[];
  /** The numbers of the pages that are held, as a ring. The oldest makes way. */
  readonly #held: number[] = [];
  #loads = 0;

  constructor(source: Uint8Array | Stored) {
    this.#stored = 'read' in source ? source : storedIn(source);
    this.length = Math.floor(source.length / 4);
    this.#pages = Array.from({ length: (this.length >> PAGE_BITS) + 1 }, () => undefined);
  }

  /** Past the end there are zeros. */
  at(index: number): number {
    return (this.#pages[index >>> PAGE_BITS] ?? this.#load(index >>> PAGE_BITS))[index & PAGE_MASK];
  }

  #load(number: number): Int32Array {
    const place = this.#loads++ % MOST_PAGES;
    const oldest = this.#held.at(place);
    const page = oldest === undefined ? new Int32Array(PAGE_WORDS) : this.#pages[oldest]!;
    if (oldest !== undefined) this.#pages[oldest] = undefined;
    const first = number * PAGE_WORDS;
    const count = Math.max(Math.min(this.length - first, PAGE_WORDS), 0);
    this.#stored.read(new Uint8Array(page.buffer, 0, 4 * count), 4 * first);
    this.#held[place] = number;
    return (this.#pages[number] = page.fill(0, count));
  }
}
