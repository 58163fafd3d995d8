// The files of a stream. Under `--keep-last` they come in segments: the first stays, as it holds the program's
// start-up, and of the others the oldest is deleted as a new one begins.
import { append, tail } from '../../analysis/intrinsics.ts';
import type { StepId, StreamPart } from '../../trace/format.ts';
import { SEGMENTS } from '../protocol.ts';
import { closeSync, openSync, unlinkSync, writeSync } from './real-files.ts';

export class Segments {
  readonly #prefix: string;
  readonly #parts: readonly StreamPart[];
  readonly #files = {} as Record<StreamPart, number>;
  #later: StepId[] = [];

  constructor(prefix: string, parts: readonly StreamPart[]) {
    this.#prefix = prefix;
    this.#parts = parts;
    for (let i = 0; i < parts.length; i++) this.#files[parts[i]] = openSync(`${prefix}.${parts[i]}`, 'w');
  }

  write(part: StreamPart, data: ArrayBufferView, bytes: number, position: number): void {
    for (let at = 0; at < bytes;)
      at += writeSync(this.#files[part], data as NodeJS.ArrayBufferView, at, bytes - at, position + at);
  }

  /** A segment is named after its first step. */
  begin(first: StepId): void {
    const isFull = this.#later.length === SEGMENTS - 1;
    for (let i = 0; i < this.#parts.length; i++) {
      const part = this.#parts[i];
      if (isFull) unlinkSync(`${this.#prefix}.${part}.${this.#later[0]}`);
      closeSync(this.#files[part]);
      this.#files[part] = openSync(`${this.#prefix}.${part}.${first}`, 'w');
    }
    this.#later = tail(this.#later, isFull ? 1 : 0);
    append(this.#later, first);
  }
}
