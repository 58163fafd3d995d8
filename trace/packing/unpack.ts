// Reads steps that are stored in packed blocks as if they were plain words.
import { readFileSync } from 'node:fs';
import { groupBy } from '../../support/maps.ts';
import { refuse } from '../../support/problem.ts';
import { storedIn, type Stored } from '../words.ts';
import { BINARY_PATH, BLOCK_HEAD_BYTES, BLOCK_WORDS, codecMaker, MOST_BLOCK_BYTES, type Codec } from './codec.ts';

interface Block {
  /** The index of its first word in the stream. */
  first: number;
  count: number;
  /** Where its bytes are stored, after its head. */
  at: number;
  bytes: number;
}

/** The id of a step is a word itself. */
const MOST_WORDS = 2 ** 31;

let codec: Codec | undefined;

function loadCodec(): Codec {
  const make = codecMaker();
  if (make !== undefined) return make(readFileSync(BINARY_PATH));
  return refuse('no-webassembly', 'Reading a long run needs WebAssembly', 'Start whyslice without `--jitless`.');
}

function pairAt(stored: Stored, at: number): Uint32Array {
  const pair = new Uint32Array(2);
  stored.read(new Uint8Array(pair.buffer), at);
  return pair;
}

/** Leaves out a last block that was cut short, as it is when its process is killed. */
function blocksOf(stored: Stored, plainWords: number, damaged: () => never): Block[] {
  const blocks: Block[] = [];
  for (let first = plainWords, at = 4 * plainWords + BLOCK_HEAD_BYTES; at <= stored.length;) {
    const [count, bytes] = pairAt(stored, at - BLOCK_HEAD_BYTES);
    const isSound =
      count > 0 && (first % BLOCK_WORDS) + count <= BLOCK_WORDS && bytes > count && bytes <= MOST_BLOCK_BYTES;
    if (!isSound || first >= MOST_WORDS) damaged();
    if (at + bytes > stored.length) break;
    blocks.push({ first, count, at, bytes });
    first += count;
    at += bytes + BLOCK_HEAD_BYTES;
  }
  return blocks;
}

/** Gives `source` itself if none of it is packed. `damaged` may also be called later, when a block is read. */
export function unpacked(source: Uint8Array | Stored, damaged: () => never): Uint8Array | Stored {
  const packed = storedIn(source);
  const [plainWords] = pairAt(packed, 0);
  if (plainWords === 0) return source;
  if (4 * plainWords > packed.length) damaged();
  const blocks = blocksOf(packed, plainWords, damaged);
  const blocksByPage = groupBy(blocks, ({ first }) => Math.floor(first / BLOCK_WORDS));

  function bytesOf({ first, count, at, bytes }: Block): Uint8Array {
    const { words, bytes: room, unpack } = (codec ??= loadCodec());
    packed.read(room.subarray(0, bytes), at);
    if (unpack(first, count, 0) !== bytes) damaged();
    return new Uint8Array(words.buffer, words.byteOffset, 4 * count);
  }

  function read(target: Uint8Array, position: number): void {
    const end = position + target.length;
    if (position < 4 * plainWords) packed.read(target.subarray(0, 4 * plainWords - position), position);
    // The number of plain words stands in the place of padding.
    target.fill(0, 0, Math.max(4 - position, 0));
    for (let page = Math.floor(position / 4 / BLOCK_WORDS); 4 * BLOCK_WORDS * page < end; page++) {
      for (const block of blocksByPage.get(page) ?? []) {
        const start = 4 * block.first;
        const from = Math.max(start, position);
        if (from < end) target.set(bytesOf(block).subarray(from - start, end - start), from - position);
      }
    }
  }

  return { length: 4 * blocks.reduce((sum, { count }) => sum + count, plainWords), read, packed };
}
