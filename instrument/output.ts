// Generated code carries marks that say where in the original each piece belongs. Here they become a position map,
// and line breaks that keep code on its original line.
import { LineIndex } from '../analysis/line-index.ts';
import type { Node } from './ast.ts';
import type { Parsed } from './parse.ts';

/** Offsets in the generated text, ascending, and the original offset of each. */
export interface PositionMap {
  generated: number[];
  original: number[];
}

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/g;

export class Output {
  readonly #text: string;
  readonly #lines: LineIndex;
  readonly #delimiter: string;

  constructor({ text, lines }: Parsed) {
    this.#text = text;
    this.#lines = lines;
    let delimiter = 0xfdd0;
    while (text.includes(String.fromCharCode(delimiter))) delimiter++;
    this.#delimiter = String.fromCharCode(delimiter);
  }

  /** A mark may become a line break, so it must not follow `return`, `throw`, `yield` or `async` directly. */
  mark(offset: number): string {
    return `${this.#delimiter}${offset}${this.#delimiter}`;
  }

  /** A string literal, which is sure to hold no mark and no line break. */
  quote(text: string): string {
    return JSON.stringify(text).replace(/[\u2028-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16)}`);
  }

  /** The original text of a node. */
  copy(node: Node): string {
    return this.splice(node, []);
  }

  /** The original text of a node, with some of its descendants replaced. */
  splice(node: Node, replacements: [{ start: number; end: number }, string][]): string {
    let code = this.mark(node.start);
    let at = node.start;
    for (const [{ start, end }, replacement] of replacements) {
      code += this.#text.slice(at, start) + replacement;
      at = end;
    }
    return code + this.#text.slice(at, node.end);
  }

  finish(marked: string): { code: string; positions: PositionMap } {
    const positions: PositionMap = { generated: [], original: [] };
    const pieces = marked.split(this.#delimiter);
    let line = 1;
    let length = 0;
    for (let i = 0; i < pieces.length; i++) {
      if (i % 2 === 0) line += pieces[i].match(LINE_BREAK)?.length ?? 0;
      else {
        const offset = Number(pieces[i]);
        pieces[i] = '\n'.repeat(Math.max(this.#lines.lineOf(offset) - line, 0));
        line += pieces[i].length;
        positions.generated.push(length + pieces[i].length);
        positions.original.push(offset);
      }
      length += pieces[i].length;
    }
    return { code: pieces.join(''), positions };
  }
}

/** Maps a position in generated code back. Lines and columns count from 1. */
export function locator(code: string, positions: PositionMap, original: LineIndex): Locator {
  let lines: LineIndex | undefined;
  return (line, column) => {
    lines ??= new LineIndex(code);
    const offset = lines.startOf(line) + column - 1;
    const index = positions.generated.findLastIndex((start) => start <= offset);
    const mark = positions.original[index] ?? 0;
    // Text that was copied whole has one mark for many lines.
    const further = index < 0 ? 0 : line - lines.lineOf(positions.generated[index]);
    const isCopy = further > 0 && lines.textOf(line).startsWith(original.textOf(original.lineOf(mark) + further));
    return isCopy
      ? { line: original.lineOf(mark) + further, column }
      : { line: original.lineOf(mark), column: original.columnOf(mark) };
  };
}

export type Locator = (line: number, column: number) => { line: number; column: number };
