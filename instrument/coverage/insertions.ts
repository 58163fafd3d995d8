// Text with pieces put in. No piece has a line break, so every line keeps its number.
import type { LineIndex } from '../../support/line-index.ts';
import { countUpTo } from '../../support/sorted.ts';
import type { Locator } from '../output.ts';

export interface Insertion {
  offset: number;
  text: string;
  /** Orders those at one offset. */
  order: number;
}

const WORD_END = /[\p{ID_Continue}$]/u;

export class Insertions {
  readonly #text: string;
  readonly #all: Insertion[] = [];
  readonly #optional: { pieces: Insertion[]; from: number; to: number }[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  #add(offset: number, text: string, order: number): Insertion {
    return this.#all[this.#all.push({ offset, text, order }) - 1];
  }

  /** Of several at one offset, the first to be added is outermost. */
  open(offset: number, text: string): Insertion {
    const joinsWord = WORD_END.test(this.#text[offset - 1] ?? '') && WORD_END.test(text[0]);
    return this.#add(offset, joinsWord ? ` ${text}` : text, this.#all.length + 1);
  }

  /** Keeps a place for a text that is known only later. */
  reserve(offset: number): (text: string) => void {
    const insertion = this.#add(offset, '', this.#all.length + 1);
    return (text) => void (insertion.text = text);
  }

  close(offset: number, text: string): Insertion {
    return this.#add(offset, text, -this.#all.length);
  }

  /** These pieces stay only if, by the end, another goes in between the offsets or at either. */
  dropIfAlone(pieces: Insertion[], from: number, to: number): void {
    this.#optional.push({ pieces, from, to });
  }

  finish(): Insertion[] {
    const offsets = Int32Array.from(this.#all, ({ offset }) => offset).sort();
    const alone = this.#optional.filter(
      ({ pieces, from, to }) => countUpTo(offsets, to) - countUpTo(offsets, from - 1) === pieces.length,
    );
    const dropped = new Set(alone.flatMap(({ pieces }) => pieces));
    return this.#all.filter((piece) => !dropped.has(piece));
  }
}

export function applied(
  original: string,
  lines: LineIndex,
  insertions: Insertion[],
): { code: string; locate: Locator; originalOf(piece: string): string | undefined } {
  const all = insertions.sort((a, b) => a.offset - b.offset || a.order - b.order);
  const pieces = all.map(({ offset, text }, i) => original.slice(all[i - 1]?.offset ?? 0, offset) + text);
  const code = pieces.join('') + original.slice(all.at(-1)?.offset ?? 0);
  const back = (given: number): number =>
    all.reduce((at, { offset, text }) => (offset < at ? Math.max(at - text.length, offset) : at), given);
  return {
    code,
    originalOf: (piece) => {
      const start = code.indexOf(piece);
      return start < 0 ? undefined : original.slice(back(start), back(start + piece.length));
    },
    locate(line, column) {
      const start = lines.startOf(line);
      let offset = start + column - 1;
      for (const each of all)
        if (each.offset >= start && each.offset < offset) offset = Math.max(offset - each.text.length, each.offset);
      return { line, column: offset - start + 1 };
    },
  };
}
