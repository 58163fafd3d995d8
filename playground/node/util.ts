// `node:util`, as far as whyslice, `console` and `assert` need it.
import { formatWithOptions, inspect as inspectWith, stripVTControlCharacters } from 'node-inspect-extracted';
import * as checks from './types.ts';

/** A browser lets no script look into a promise, and the package would call each one pending. */
const stylize = (text: string, style: string): string =>
  style === 'special' && text === '<pending>' ? '<unknown>' : text;

const inspect = Object.assign(
  (value: unknown, options?: object): string => inspectWith(value, { stylize, ...options } as object),
  { custom: inspectWith.custom },
);
const format = formatWithOptions.bind(undefined, { stylize } as object) as (...args: unknown[]) => string;

// `assert` imports this file, so its comparison can only be loaded once it is needed.
const isDeepStrictEqual = (a: unknown, b: unknown): boolean =>
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  require('assert/build/internal/util/comparisons.js').isDeepStrictEqual(a, b);

const types = Object.fromEntries(Object.entries(checks).filter(([name]) => name.startsWith('is'))) as typeof checks;

export { format, inspect, isDeepStrictEqual, stripVTControlCharacters, types };
export default { format, inspect, isDeepStrictEqual, stripVTControlCharacters, types };
