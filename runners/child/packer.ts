// Writes a stream's steps. Those of a long run are packed, as the kernel takes longer to find memory for them than that takes.
import { getPrototypeOf, getterOf, min, SafeInt32Array, uncurry } from '../../analysis/intrinsics.ts';
import {
  BINARY_PATH,
  BLOCK_HEAD_BYTES,
  BLOCK_WORDS,
  codecMaker,
  MOST_BLOCK_BYTES,
  ROOM,
  type Codec,
} from '../../trace/packing/codec.ts';
import { readBytes } from './real-files.ts';

type Write = (data: ArrayBufferView, bytes: number, position: number) => void;

/** Most runs end before they have written this many words, and so need no codec. */
const PLAIN_WORDS = 1 << 22;

const TYPED_ARRAY = getPrototypeOf(Int32Array.prototype) as Int32Array;
const bufferOf = getterOf<ArrayBuffer>(TYPED_ARRAY, 'buffer');
const copyInto = uncurry(TYPED_ARRAY.set);
let makeCodec = codecMaker();
/** One serves all the streams of a thread. */
let codec: Codec | undefined;

function loadCodec(): Codec | undefined {
  try {
    return (codec ??= makeCodec?.(readBytes(BINARY_PATH)));
  } catch {
    // V8 reserves gigabytes of addresses for a module, which a limit may forbid. Plain steps serve as well.
    return (makeCodec = undefined);
  }
}

function putWord(bytes: Uint8Array, at: number, word: number): void {
  for (let i = 0; i < 4; i++) bytes[at + i] = word >> (8 * i);
}

export class Packer {
  readonly #write: Write;
  readonly #plainWords: number;
  /** Where the next block goes; 0 until there is one. */
  #end = 0;

  constructor(write: Write, plainWords = PLAIN_WORDS) {
    this.#write = write;
    this.#plainWords = plainWords;
  }

  /**
   * Appends the first `count` of `words`, which start their buffer, and follow `first` words in the stream. If the program's
   * stack runs out on the way, the call can be repeated.
   */
  append(words: ArrayBufferView, count: number, first: number): void {
    const loaded = first < this.#plainWords ? undefined : loadCodec();
    if (loaded === undefined) return this.#write(words, 4 * count, 4 * first);
    const { bytes } = loaded;
    if (this.#end === 0) {
      putWord(bytes, 0, first);
      this.#write(bytes, 4, 0);
    }
    let end = this.#end || 4 * first;
    for (let done = 0, filled = 0; done < count;) {
      const size = min(count - done, BLOCK_WORDS - ((first + done) % BLOCK_WORDS));
      copyInto(loaded.words, new SafeInt32Array(bufferOf(words), 4 * done, size));
      const start = filled + BLOCK_HEAD_BYTES;
      putWord(bytes, filled, size);
      filled = loaded.pack(first + done, size, start);
      putWord(bytes, start - 4, filled - start);
      done += size;
      if (done < count && filled + MOST_BLOCK_BYTES <= ROOM) continue;
      this.#write(bytes, filled, end);
      end += filled;
      filled = 0;
    }
    this.#end = end;
  }
}
