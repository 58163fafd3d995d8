import { charCodeAt, setPrototypeOf, sliceText } from './captured.ts';

/** A regular expression would change the traced program's `RegExp.$1`. */
const isLineBreak = (unit: number): boolean => unit === 10 || unit === 13 || unit === 0x2028 || unit === 0x2029;

/** The one place where offsets become lines and columns. All three count UTF-16 units, as V8 does. */
export class LineIndex {
  readonly #text: string;
  /** It has no prototype, where a traced program could have put accessors on indexes. */
  readonly #starts = setPrototypeOf([0], null) as Record<number, number> & { length: number };

  constructor(text: string) {
    this.#text = text;
    for (let i = 0; i < text.length; i++) {
      if (!isLineBreak(charCodeAt(text, i))) continue;
      if (text[i] === '\r' && charCodeAt(text, i + 1) === 10) i++;
      this.#starts[this.#starts.length] = i + 1;
    }
  }

  /** A line break at the end of the text does not start another line. */
  get count(): number {
    return this.#starts.length - (this.#starts[this.#starts.length - 1] === this.#text.length ? 1 : 0);
  }

  lineOf(offset: number): number {
    let low = 0;
    let high = this.#starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.#starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low + 1;
  }

  columnOf(offset: number): number {
    return offset - this.startOf(this.lineOf(offset)) + 1;
  }

  startOf(line: number): number {
    return this.#starts[line - 1] ?? this.#text.length;
  }

  slice(start: number, end: number): string {
    return sliceText(this.#text, start, end);
  }

  textOf(line: number): string {
    const start = this.startOf(line);
    let end = this.startOf(line + 1);
    while (end > start && isLineBreak(charCodeAt(this.#text, end - 1))) end--;
    return this.slice(start, end);
  }
}
