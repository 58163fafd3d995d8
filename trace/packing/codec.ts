// Sets up codec.wat. A traced program does so while it runs, so this calls only built-ins that it has captured.
import { getterOf } from '../../support/captured.ts';

/** A block has at most this many words and never crosses a multiple of it, so each page of a reader holds whole blocks. */
export const BLOCK_WORDS = 1 << 14;
/** A block starts with two words: how many words it stands for, and how many bytes follow. */
export const BLOCK_HEAD_BYTES = 8;
/** A word takes at most four bytes, and two bits for its size. */
export const MOST_BLOCK_BYTES = BLOCK_HEAD_BYTES + 4.25 * BLOCK_WORDS;
/** How many bytes of packed blocks a codec has room for. */
export const ROOM = 1 << 19;

/** What the build makes of codec.wat. */
export const BINARY_PATH = `${import.meta.dirname}/codec.wasm`;

/** Takes the index of the first word in its stream, the number of words, and an offset in `bytes`. Gives the end there. */
type Transform = (first: number, count: number, at: number) => number;

export interface Codec {
  /** The words of one block. */
  words: Int32Array;
  bytes: Uint8Array;
  pack: Transform;
  unpack: Transform;
}

/** TypeScript has these types only among those of the DOM. */
interface Engine {
  Module: new (binary: Uint8Array) => object;
  Instance: new (module: object) => object;
  Memory: new () => object;
}

/** The addresses in the memory of codec.wat, which says what each is for. */
const [GATHER, SCATTER, WHOLE, LENGTH, WORDS, BYTES] = [0x0000, 0x1000, 0x2000, 0x3000, 0x4000, 0x20000];
const VECTOR_BYTES = 16;
/** A shuffle gives a zero for this index. */
const NO_BYTE = 0x80;

function fillTables(memory: Uint8Array): void {
  for (let sizes = 0; sizes < 256; sizes++) {
    const row = sizes * VECTOR_BYTES;
    let length = 0;
    for (let at = 0; at < VECTOR_BYTES; at++) {
      const word = at >> 2;
      const size = 1 + ((sizes >> word) & 1) + 2 * ((sizes >> (4 + word)) & 1);
      const isUsed = at % 4 < size;
      memory[WHOLE + row + at] = size === 4 ? 0xff : 0;
      memory[SCATTER + row + at] = isUsed ? length : NO_BYTE;
      if (isUsed) memory[GATHER + row + length++] = at;
    }
    memory[LENGTH + row] = length;
  }
}

/**
 * Gives a function that makes a codec of the binary, or nothing if Node has been started without WebAssembly.
 * @startup
 */
export function codecMaker(): ((binary: Uint8Array) => Codec) | undefined {
  const {
    WebAssembly: engine,
    Uint8Array: Bytes,
    Int32Array: Words,
  } = globalThis as typeof globalThis & { WebAssembly?: Engine };
  if (engine === undefined) return undefined;
  const { Instance, Memory, Module } = engine;
  const exportsOf = getterOf<{ memory: object; pack: Transform; unpack: Transform }>(Instance.prototype, 'exports');
  const bufferOf = getterOf<ArrayBuffer>(Memory.prototype, 'buffer');
  return (binary) => {
    const { memory, pack, unpack } = exportsOf(new Instance(new Module(binary)));
    const buffer = bufferOf(memory);
    fillTables(new Bytes(buffer));
    return {
      words: new Words(buffer, WORDS, BLOCK_WORDS),
      bytes: new Bytes(buffer, BYTES, ROOM),
      pack: (first, count, at) => pack(first, count, BYTES + at) - BYTES,
      unpack: (first, count, at) => unpack(first, count, BYTES + at) - BYTES,
    };
  };
}
