// A source map for a file that was built without one. A compiler such as tsc keeps nearly every token, and their order.
import type { DecodedSourceMap, SourceMapSegment } from '@jridgewell/trace-mapping';
import { diffArrays } from 'diff';
import { LineIndex } from '../../support/line-index.ts';

const TOKEN = /\/\/.*|\/\*[^]*?\*\/|([\p{ID_Continue}$]+|\S)/gu;
/** Aligning takes the square of this. */
const MOST_EDITS = 6000;
/** With less of the built file in the source, it was bundled or minified. */
const LEAST_SHARE = 0.3;

const tokensOf = (text: string): RegExpExecArray[] => [...text.matchAll(TOKEN)].filter((match) => match[1]);

export function guessMap(built: string, source: string, url: string): DecodedSourceMap | undefined {
  const [from, to] = [source, built].map(tokensOf);
  const [sourceLines, builtLines] = [source, built].map((text) => new LineIndex(text));
  const wordsOf = (tokens: RegExpExecArray[]): string[] => tokens.map(([word]) => (word === "'" ? '"' : word));
  const mappings: SourceMapSegment[][] = [];
  let [i, j, matched] = [0, 0, 0];
  for (const { added, removed, count } of diffArrays(wordsOf(from), wordsOf(to), { maxEditLength: MOST_EDITS }) ?? []) {
    // Punctuation that matches by itself is chance, and would tie the compiler's helpers to some line.
    const isMatch = !added && !removed && to.slice(j, j + count).some(([word]) => /[\w$]/.test(word));
    for (let k = 0; isMatch && k < count; k++, matched++) {
      const [here, there] = [to[j + k].index, from[i + k].index];
      (mappings[builtLines.lineOf(here) - 1] ??= []).push([
        builtLines.columnOf(here) - 1,
        0,
        sourceLines.lineOf(there) - 1,
        sourceLines.columnOf(there) - 1,
      ]);
    }
    if (!added) i += count;
    if (!removed) j += count;
  }
  if (matched < to.length * LEAST_SHARE) return undefined;
  return { version: 3, names: [], sources: [url], mappings: Array.from(mappings, (line = []) => line) };
}
