// Moves a frame of a built file to its source. source-map-support does that, with the map that our reader has decoded.
import { createRequire } from 'node:module';
import { encodedMap, encodedMappings } from '@jridgewell/trace-mapping';
import { MapSources, type FoundSource } from '../trace/source-maps/map-sources.ts';
import { sourceMapOf } from '../trace/source-maps/source-map.ts';

type Support = typeof import('source-map-support');

/** Lines and columns count from 1. Nothing if the mappings are damaged. */
export type Mapper = (
  line: number,
  column: number,
) => { source: FoundSource | 'foreign' | 'missing'; line: number; column: number } | undefined;

/**
 * The library asks for a map by the name of a built file, and keeps the answer for good, even if the file is built
 * again. So the name that it gets is this prefix and then the map itself, which changes whenever the map does.
 */
const PREFIX = 'whyslice-map:';
let support: Support | undefined;

function loadSupport(): Support {
  const loaded = createRequire(import.meta.url)('source-map-support') as Support;
  // Only `install` takes a map from outside, and it also replaces the formatter of this process's own stacks.
  const { prepareStackTrace } = Error;
  loaded.install({
    handleUncaughtExceptions: false,
    retrieveSourceMap: (name) => (name.startsWith(PREFIX) ? { map: name.slice(PREFIX.length) } : null),
  });
  Error.prepareStackTrace = prepareStackTrace;
  return loaded;
}

/** Nothing for a file without a map. `built` is absolute. */
export function mapperOf(cwd: string, built: string, text: string): Mapper | undefined {
  const map = sourceMapOf(built, text);
  if (map === undefined || encodedMappings(map.mappings) === '') return undefined;
  const sources = new MapSources(cwd, built, map);
  const name = PREFIX + JSON.stringify(encodedMap(map.mappings));
  const { mapSourcePosition } = (support ??= loadSupport());
  return (line, column) => {
    try {
      const found = mapSourcePosition({ source: name, line, column: column - 1 });
      // What a map does not cover is the compiler's own, such as the lines that start a bundle.
      const source = found.source === name ? 'foreign' : sources.at(Number(found.source));
      return { source, line: found.line, column: found.column + 1 };
    } catch {
      return undefined;
    }
  };
}
