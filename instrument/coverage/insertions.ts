// Text with pieces put in. No piece has a line break, so every line keeps its number.
import type { LineIndex } from '../../support/line-index.ts';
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
  readonly all: Insertion[] = [];

  constructor(text: string) {
    this.#text = text;
  }

  /** Of several at one offset, the first to be added is outermost. */
  open(offset: number, text: string): void {
    const joinsWord = WORD_END.test(this.#text[offset - 1] ?? '') && WORD_END.test(text[0]);
    this.all.push({ offset, text: joinsWord ? ` ${text}` : text, order: this.all.length + 1 });
  }

  /** Keeps a place for a text that is known only later. */
  reserve(offset: number): (text: string) => void {
    const insertion = { offset, text: '', order: this.all.length + 1 };
    this.all.push(insertion);
    return (text) => void (insertion.text = text);
  }

  close(offset: number, text: string): void {
    this.all.push({ offset, text, order: -this.all.length });
  }

  /** Whether any piece goes in between these offsets, or at either. */
  hasAnyIn(from: number, to: number): boolean {
    return this.all.some(({ offset }) => from <= offset && offset <= to);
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
