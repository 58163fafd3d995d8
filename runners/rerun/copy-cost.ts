// What a copy of the project costs, and whether that is too much.
import { tmpdir } from 'node:os';
import path from 'node:path';
import { demand, WhysliceError, type Problem } from '../../support/problem.ts';
import { describeSize, parseSize } from '../../support/sizes.ts';
import { plural } from '../../support/wording.ts';
import { freeBytes } from '../no-room.ts';

const LIMIT_VARIABLE = 'WHYSLICE_MAX_COPY';
const LIMIT = '3GB';
/** Making a file takes about as long as copying this many bytes. */
const BYTES_PER_FILE = 16_000;
/** A file takes up at least one block of the disk. */
const BLOCK_BYTES = 4096;
/** The runs need room too. */
const SHARE_OF_ROOM = 0.8;
/** A copy of this cost takes a second or so. */
const NOTICEABLE = 300e6;

function limitOf(text: string): number {
  const limit = parseSize(text);
  demand(limit !== undefined, `${LIMIT_VARIABLE}=${text} is no size`, 'Give one such as 10GB.');
  return limit;
}

export class CopyCost {
  readonly #root: string;
  readonly #limit = limitOf(process.env[LIMIT_VARIABLE] || LIMIT);
  readonly #room = freeBytes() * SHARE_OF_ROOM;
  /** The cost of each file or folder at the top of the project, and of all outside it. */
  readonly #parts = new Map<string, number>();
  #files = 0;
  #bytes = 0;
  /** Further copies share the files of packages with the first. */
  #ownBytes = 0;

  constructor(root: string) {
    this.#root = root;
  }

  get #total(): number {
    return this.#bytes + this.#files * BYTES_PER_FILE;
  }

  /** How many copies there is room for. */
  get copies(): number {
    const left = Math.min(this.#limit, this.#room) - this.#bytes;
    return 1 + Math.floor(left / Math.max(this.#ownBytes, BLOCK_BYTES));
  }

  /** Set if the user will have to wait. */
  get notice(): Problem | undefined {
    const message = `Copying the project for re-runs: ${plural(this.#files, 'file')}, ${describeSize(this.#bytes)}`;
    return this.#total < NOTICEABLE ? undefined : { code: 'copying', message };
  }

  /** Throws a WhysliceError once it is too much. */
  add(file: string, size: number, isShared: boolean): void {
    const bytes = Math.max(size, BLOCK_BYTES);
    this.#files++;
    this.#bytes += bytes;
    if (!isShared) this.#ownBytes += bytes;
    const inside = this.#root + path.sep;
    const part = file.startsWith(inside) ? file.slice(inside.length).split(path.sep, 1)[0] : 'what its links lead to';
    this.#parts.set(part, (this.#parts.get(part) ?? 0) + bytes + BYTES_PER_FILE);
    if (this.#total > this.#limit || this.#bytes > this.#room) throw new WhysliceError(this.#refusal());
  }

  #refusal(): Problem {
    const [largest] = [...this.#parts].reduce((a, b) => (b[1] > a[1] ? b : a));
    const size = `at least ${describeSize(this.#bytes)} in ${plural(this.#files, 'file')}, mostly ${largest}`;
    const [why, help] =
      this.#total > this.#limit
        ? [
            'is too large to copy',
            `Move what the tests do not need, or allow more than ${describeSize(this.#limit)} with ${LIMIT_VARIABLE}=SIZE.`,
          ]
        : [`does not fit into the temporary folder, ${tmpdir()}`, 'Make room there, or set TMPDIR to another folder.'];
    const message = `Changed code runs only in a copy of the project, and ${this.#root} ${why}: it has ${size}`;
    return { code: 'too-large-to-copy', message, help };
  }
}
