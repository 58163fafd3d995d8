import type { Readable, Writable } from 'node:stream';

/** Standard input that can be given more than once. A stream is passed on as it comes, since it may never end. */
export class StandardInput {
  readonly #chunks: (Buffer | string)[];
  #live: Readable | undefined;

  constructor(source: Readable | Buffer | string = '') {
    const isWhole = typeof source === 'string' || Buffer.isBuffer(source);
    this.#chunks = isWhole ? [source] : [];
    this.#live = isWhole ? undefined : source;
  }

  /** Returns what to call once the reader has ended. */
  feed(sink: Writable): () => void {
    // A program need not read it.
    sink.on('error', () => {});
    const live = this.#live;
    if (live === undefined) {
      for (const chunk of this.#chunks) sink.write(chunk);
      sink.end();
      return () => {};
    }
    this.#live = undefined;
    const keep = (chunk: Buffer): void => void this.#chunks.push(chunk);
    live.pipe(sink);
    live.on('data', keep);
    return () => void live.off('data', keep).unpipe(sink).pause();
  }
}
