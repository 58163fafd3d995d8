// A file's text, with the kind of token that each character belongs to.
import { classHighlighter, highlightTree } from '@lezer/highlight';
import { parser } from '@lezer/javascript';
import type { LineIndex } from '../../../support/line-index.ts';

export const dialectOf = (path: string): { typescript: boolean; jsx: boolean } => ({
  typescript: /\.[cm]?tsx?$/.test(path),
  jsx: /x$/.test(path),
});

/** Parsing more would hold the page up, and is seldom code that someone has written. */
const MOST_CHARACTERS = 500_000;

export class Text {
  static readonly #known = new WeakMap<LineIndex, Text>();
  readonly path: string;
  readonly lines: LineIndex;
  readonly #names = [''];
  readonly #tokens: Uint8Array;

  static of({ path, lines }: { path: string; lines: LineIndex }): Text {
    return Text.#known.get(lines) ?? Text.#known.set(lines, new Text(path, lines)).get(lines)!;
  }

  private constructor(path: string, lines: LineIndex) {
    [this.path, this.lines] = [path, lines];
    const text = lines.slice(0, MOST_CHARACTERS);
    const { typescript, jsx } = dialectOf(path);
    const tree = parser
      .configure({ dialect: [typescript && 'ts', jsx && 'jsx'].filter(Boolean).join(' ') })
      .parse(text);
    this.#tokens = new Uint8Array(text.length);
    highlightTree(tree, classHighlighter, (from, to, name) => {
      if (!this.#names.includes(name)) this.#names.push(name);
      this.#tokens.fill(this.#names.indexOf(name), from, to);
    });
  }

  /** As CSS classes. */
  tokenAt(offset: number): string {
    return this.#names[this.#tokens[offset] ?? 0];
  }
}
