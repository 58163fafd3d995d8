// From the insertions that a counting mode has planned to the text that runs. It needs no parser.
import { LineIndex } from '../../support/line-index.ts';
import type { CountedSource } from '../../trace/counters.ts';
import type { Span } from '../../trace/format.ts';
import type { Locator } from '../output.ts';
import { applied, type Insertion } from './insertions.ts';

export interface CountDraft {
  /** The original. */
  text: string;
  source: Omit<CountedSource, 'text'>;
  insertions: Insertion[];
  /** What `toString` shows of each function and class. */
  definitions: Span[];
  /** The first counter that is left for other files. */
  nextCounter: number;
}

/** A compiler has changed the text, so only the counters in it tell which definition it is. */
function definitionWith(
  { statements, text }: CountedSource,
  definitions: Span[],
  compiled: string,
): string | undefined {
  const counters = new Set([...compiled.matchAll(/\.counters\[([\de]+)\]/g)].map(([, counter]) => Number(counter)));
  const inside = statements.filter(({ counter }) => counters.has(counter));
  const isClass = (code: string): boolean => /^(@[^]*?\s)?(abstract\s+)?class[\s{<]/.test(code);
  const found = definitions.findLast(
    ([start, end]) =>
      inside.every(({ span }) => start <= span[0] && span[1] <= end && span[1] - span[0] < end - start) &&
      isClass(text.slice(start, end)) === isClass(compiled),
  );
  return inside.length > 0 && found ? text.slice(...found).replace(/^static\s+(?!\()/, '') : undefined;
}

/** `restore` gives the original of a function or class of `code`, given its text as it runs. */
export function finishCounting(
  source: CountedSource,
  { insertions, definitions }: CountDraft,
): { code: string; locate: Locator; restore(text: string): string | undefined } {
  const { code, locate, originalOf } = applied(source.text, new LineIndex(source.text), insertions);
  return { code, locate, restore: (given) => originalOf(given) ?? definitionWith(source, definitions, given) };
}
