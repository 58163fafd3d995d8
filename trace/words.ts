// The words of a stream's steps. A long run has gigabytes of them, so they are read a page at a time.

/** Bytes that stay where they are until they are wanted. */
export interface Stored {
  length: number;
  /** Fills `target` from `position` on, as far as there are bytes. */
  read(target: Uint8Array, position: number): void;
  /** Set if the bytes are unpacked from these. */
  packed?: Stored;
}

const PAGE_BITS = 14;
export const PAGE_WORDS = 1 << PAGE_BITS;
export const PAGE_MASK = PAGE_WORDS - 1;
/** 256 MB. A sweep needs only one, but a graph looks up the other end of each dependence. */
const MOST_PAGES = 4096;

export function storedIn(bytes: Uint8Array | Stored): Stored {
  if ('read' in bytes) return bytes;
  return { length: bytes.length, read: (target, at) => target.set(bytes.subarray(at, at + target.length)) };
}

export class Words {
  readonly length: number;
  readonly #stored: Stored;
  readonly #pages: (Int32Array | undefined)[];
  /** The numbers of the pages that are held, as a ring. The oldest makes way. */
  readonly #held: number[] = [];
  #loads = 0;
  /** The last two pages that `borrow` has had to read, as a step may lie in both. */
  #lent: (number | undefined)[] = [];

  constructor(source: Uint8Array | Stored) {
    this.#stored = storedIn(source);
    this.length = Math.floor(source.length / 4);
    this.#pages = Array.from({ length: (this.length >> PAGE_BITS) + 1 }, () => undefined);
  }

  /** The bytes as a file has them. */
  get saved(): Stored {
    return this.#stored.packed ?? this.#stored;
  }

  /** Past the end there are zeros. */
  at(index: number): number {
    return (this.#pages[index >>> PAGE_BITS] ?? this.#load(index >>> PAGE_BITS))[index & PAGE_MASK];
  }

  /**
   * The page that has this word, valid until the next one is borrowed. A pass over a whole stream reads each page into the same
   * memory, as keeping them all would take longer than the pass itself.
   */
  borrow(index: number): Int32Array {
    const number = index >>> PAGE_BITS;
    const held = this.#pages[number];
    if (held !== undefined) return held;
    const page = this.#read(number, this.#lent[0]);
    this.#lent = [this.#lent[1], number];
    return page;
  }

  #load(number: number): Int32Array {
    const place = this.#loads++ % MOST_PAGES;
    const page = this.#read(number, this.#held.at(place));
    this.#held[place] = number;
    return page;
  }

  /** Reads a page into the memory of the one that it replaces, if any. */
  #read(number: number, replaced: number | undefined): Int32Array {
    const page = (replaced === undefined ? undefined : this.#pages[replaced]) ?? new Int32Array(PAGE_WORDS);
    if (replaced !== undefined) this.#pages[replaced] = undefined;
    const first = number * PAGE_WORDS;
    const count = Math.max(Math.min(this.length - first, PAGE_WORDS), 0);
    this.#stored.read(new Uint8Array(page.buffer, 0, 4 * count), 4 * first);
    return (this.#pages[number] = page.fill(0, count));
  }
}
