// Generated code carries marks that say where in the original each piece belongs, and which site a number stands for.
// So it can be kept, and given its place among the sites of any later run.
import { LineIndex } from '../support/line-index.ts';
import { ARITY_BITS } from '../trace/format.ts';
import type { Node } from './ast.ts';
import type { Parsed } from './parse.ts';

export interface Marked {
  text: string;
  /** Stands on both sides of each mark, and nowhere else. */
  delimiter: string;
}

type Range = Pick<Node, 'start' | 'end'>;
export type Replacement = [Range, string];

export type Locator = (line: number, column: number) => { line: number; column: number };

/** Offsets in the generated text, ascending, and the original offset of each. */
interface PositionMap {
  generated: number[];
  original: number[];
}

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/g;
/** What a mark starts with, if it is not a position. */
const [SITE, HEADER] = ['s', 'h'];

export class Output {
  readonly #text: string;
  readonly #delimiter: string;

  constructor(text: string) {
    this.#text = text;
    // A control character keeps a string at a byte for each character.
    let delimiter = 1;
    while (text.includes(String.fromCharCode(delimiter))) delimiter = delimiter === 8 ? 0xfdd0 : delimiter + 1;
    this.#delimiter = String.fromCharCode(delimiter);
  }

  /** A mark may become a line break, so it must not follow `return`, `throw`, `yield` or `async` directly. */
  mark(offset: number): string {
    return `${this.#delimiter}${offset}${this.#delimiter}`;
  }

  /** Code for the id of the file's site with this index. */
  site(index: number): string {
    return `${this.#delimiter}${SITE}${index}${this.#delimiter}`;
  }

  /** The same, with an arity or flags in the bits below it. */
  header(index: number, low: number): string {
    return `${this.#delimiter}${HEADER}${(index << ARITY_BITS) | low}${this.#delimiter}`;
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
  splice(node: Range, replacements: Replacement[]): string {
    let code = this.mark(node.start);
    let at = node.start;
    for (const [{ start, end }, replacement] of replacements) {
      code += this.#text.slice(at, start) + replacement;
      at = end;
    }
    return code + this.#text.slice(at, node.end);
  }

  seal(text: string): Marked {
    return { text, delimiter: this.#delimiter };
  }
}

/** Comments that tell a compiler how to treat JSX. */
const PRAGMAS = /@jsx(?:Frag|Runtime|ImportSource)?\s+[^\s*]+/g;
const SOURCE_MAP = /^\/\/# source(?:Mapping)?URL=\S+(?=\s*(?![^]))/m;

/** Puts back the comments that mean something to a compiler or to Node. */
export function withPragmas({ text, needsCompiling }: Parsed, code: string): string {
  const pragmas = (needsCompiling && text.match(PRAGMAS)) || [];
  // Frames are mapped back before Node looks at them, so a built file's own source map still applies.
  const sourceMap = needsCompiling ? '' : (SOURCE_MAP.exec(text)?.[0] ?? '');
  return `${pragmas.map((pragma) => `/* ${pragma} */`).join('')}${code}\n${sourceMap}`;
}

/** Turns the marks into ids, a position map, and line breaks that keep code on its original line. */
export function finish(
  { text, delimiter }: Marked,
  lines: LineIndex,
  firstSite: number,
  firstLine = 1,
): { code: string; locate: Locator } {
  const positions: PositionMap = { generated: [], original: [] };
  const pieces = text.split(delimiter);
  let line = firstLine;
  let length = 0;
  for (let i = 0; i < pieces.length; i++) {
    const piece = pieces[i];
    if (i % 2 === 0) line += piece.match(LINE_BREAK)?.length ?? 0;
    else if (piece[0] === SITE) pieces[i] = String(firstSite + Number(piece.slice(1)));
    else if (piece[0] === HEADER) pieces[i] = String((firstSite << ARITY_BITS) + Number(piece.slice(1)));
    else {
      pieces[i] = '\n'.repeat(Math.max(lines.lineOf(Number(piece)) - line, 0));
      line += pieces[i].length;
      positions.generated.push(length + pieces[i].length);
      positions.original.push(Number(piece));
    }
    length += pieces[i].length;
  }
  const code = pieces.join('');
  return { code, locate: locator(code, positions, lines) };
}

/** Maps a position in generated code back. Lines and columns count from 1. */
function locator(code: string, positions: PositionMap, original: LineIndex): Locator {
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
