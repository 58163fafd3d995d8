// Moves a frame of a built file to its source.
import { createRequire } from 'node:module';
import { encodedMap, encodedMappings } from '@jridgewell/trace-mapping';
import { MapSources, type Original } from '../trace/source-maps/map-sources.ts';
import { sourceMapOf } from '../trace/source-maps/source-map.ts';

type Support = typeof import('source-map-support');

/** Lines and columns count from 1. Nothing if the mappings are damaged. */
export type Mapper = (
  line: number,
  column: number,
) => { source: Original | 'foreign' | 'missing'; line: number; column: number } | undefined;

/** The library keeps every map that it has read for good, so each map gets a copy of its own. */
function supportFor(map: object): Support {
  const require = createRequire(import.meta.url);
  delete require.cache[require.resolve('source-map-support')];
  const support = require('source-map-support') as Support;
  // Only `install` takes a map from outside, and it also replaces the formatter of this process's own stacks.
  const { prepareStackTrace } = Error;
  support.install({ handleUncaughtExceptions: false, retrieveSourceMap: () => ({ map: JSON.stringify(map) }) });
  Error.prepareStackTrace = prepareStackTrace;
  return support;
}

/** Nothing for a file without a map. `built` is absolute. */
export function mapperOf(cwd: string, built: string, text: string): Mapper | undefined {
  const map = sourceMapOf(built, text);
  if (map === undefined || encodedMappings(map.mappings) === '') return undefined;
  const [sources, support] = [new MapSources(cwd, built, map), supportFor(encodedMap(map.mappings))];
  return (line, column) => {
    try {
      const found = support.mapSourcePosition({ source: built, line, column: column - 1 });
      // What a map does not cover is the compiler's own, such as the lines that start a bundle.
      const source = found.source === built ? 'foreign' : sources.at(Number(found.source));
      return { source, line: found.line, column: found.column + 1 };
    } catch {
      return undefined;
    }
  };
}
