// `node:util`, as far as whyslice, `console` and `assert` need it.
import { formatWithOptions, inspect as inspectWith, stripVTControlCharacters } from 'node-inspect-extracted';
import { indexOf } from '../../support/captured.ts';
import * as checks from './types.ts';

const { apply } = Reflect;

/** A browser lets no script look into a promise or an iterator. The package would call the one pending, and the other empty. */
const stylize = (text: string, style: string): string =>
  style === 'special' && text === '<pending>' ? '<unknown>' : text;
const unknownItems = (text: string): string =>
  text.replace(/(?<=\[(?:Map|Set) (?:Iterator|Entries)\] \{) {2}(?=\})/g, ' <unknown> ');
// The program may have replaced `replace`, so most texts must not get that far.
const truthful = (text: string): string => (indexOf(text, '] {  }') < 0 ? text : unknownItems(text));

const inspect = Object.assign(
  (value: unknown, options?: object): string => truthful(inspectWith(value, { stylize, ...options } as object)),
  { custom: inspectWith.custom },
);
const formatWith = formatWithOptions.bind(undefined, { stylize } as object);
const format = (...args: unknown[]): string => truthful(apply(formatWith, undefined, args));

// `assert` imports this file, so its comparison can only be loaded once it is needed.
const isDeepStrictEqual = (a: unknown, b: unknown): boolean =>
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  require('assert/build/internal/util/comparisons.js').isDeepStrictEqual(a, b);

const types = Object.fromEntries(Object.entries(checks).filter(([name]) => name.startsWith('is'))) as typeof checks;

export { format, inspect, isDeepStrictEqual, stripVTControlCharacters, types };
export default { format, inspect, isDeepStrictEqual, stripVTControlCharacters, types };
