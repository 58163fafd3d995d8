// `node:util`, as far as whyslice, `console` and `assert` need it.
import { format, inspect, stripVTControlCharacters } from 'node-inspect-extracted';
import * as checks from './types.ts';

// `assert` imports this file, so its comparison can only be loaded once it is needed.
const isDeepStrictEqual = (a: unknown, b: unknown): boolean =>
  // eslint-disable-next-line @typescript-eslint/no-require-imports
  require('assert/build/internal/util/comparisons.js').isDeepStrictEqual(a, b);

const types = { ...checks, proxies: undefined };

export { format, inspect, isDeepStrictEqual, stripVTControlCharacters, types };
export default { format, inspect, isDeepStrictEqual, stripVTControlCharacters, types };
