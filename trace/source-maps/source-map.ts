// The one reader of source maps: it finds and decodes them, as ECMA-426 describes, and looks positions up.
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  AnyMap,
  originalPositionFor,
  type Bias,
  type SectionedSourceMapInput,
  type TraceMap,
} from '@jridgewell/trace-mapping';
import { isRecord } from '../../support/is-record.ts';
import { readSource } from '../../support/source-files.ts';

/** An entry of a map's `sources`, with what its other fields say about it. */
export interface MapSource {
  /** As written. A map may leave a source without a name. */
  name: string | undefined;
  /** The `sourceRoot` with a `/` at its end, or else empty. */
  root: string;
  content: string | undefined;
  /** Whether the `ignoreList` marks it as code that the user did not write. */
  isIgnored: boolean;
}

export interface SourceMap {
  /** The file that holds the map. Its sources are relative to that. */
  file: string;
  sources: MapSource[];
  /** It names each source by its index in `sources`, since names may be missing or repeated. */
  mappings: TraceMap;
}

const LINK = /\/\/[#@]\s*sourceMappingURL=([^"`\r\n]*)$|\/\*[#@]\s*sourceMappingURL=([^\s"`]*?)\s*\*\//gm;
const COMMENT = /\/\/.*|\/\*[^]*?\*\//g;
const DATA_URL = /^data:[^,]*?(;base64)?,(.*)$/i;
/** Servers put this line before a map, so that no page can load it as a script. */
const GUARD = /^\)\]\}'[^\r\n{]*/;

export function readIfThere(file: string): string | undefined {
  try {
    return readSource(file);
  } catch {
    return undefined;
  }
}

/** The files that a reference may mean. It should be a URL, but many tools write a path and encode no `%`, `#` or `?`. */
export function filesAt(reference: string, from: string): string[] {
  const asPath = path.resolve(path.dirname(from), reference);
  try {
    return [fileURLToPath(new URL(reference, pathToFileURL(from))), asPath];
  } catch {
    return [asPath];
  }
}

/** Only the last link counts, and only if no code follows it. */
function linkIn(text: string): string | undefined {
  const last = [...text.matchAll(LINK)].at(-1);
  if (last === undefined) return undefined;
  const rest = text.slice(last.index + last[0].length);
  return rest.replace(COMMENT, '').trim() === '' ? (last[1] ?? last[2]).trim() : undefined;
}

function load(built: string, link: string): { file: string; json: string } | undefined {
  const [, isBase64, data] = DATA_URL.exec(link) ?? [];
  if (data !== undefined) {
    const decoded = decodeURIComponent(data);
    return { file: built, json: isBase64 ? Buffer.from(decoded, 'base64').toString() : decoded };
  }
  // A link may say where the map will be served, as with the `mapRoot` of tsc, while the map is still beside its file.
  const beside = filesAt(path.posix.basename(link), built).filter((file) => file === `${built}.map`);
  for (const file of [...filesAt(link, built), ...beside]) {
    const json = readIfThere(file);
    if (json !== undefined) return { file, json };
  }
  return undefined;
}

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

/** Moves the sources of a map, or of each section of an index map, to `sources`, and leaves their indexes in their place. */
function numbered(map: unknown, sources: MapSource[]): object {
  if (!isRecord(map)) throw new TypeError('A source map must be an object');
  if (Array.isArray(map.sections))
    return { sections: map.sections.map(({ offset, map: inner }) => ({ offset, map: numbered(inner, sources) })) };
  if (typeof map.mappings !== 'string') throw new TypeError('The mappings of a source map must be a string');
  const root = textOf(map.sourceRoot)?.replace(/(?<=[^/])$/, '/') ?? '';
  const ignored = new Set(listOf(map.ignoreList ?? map.x_google_ignoreList));
  const indexes = listOf(map.sources).map((name, i) => {
    const content = textOf(listOf(map.sourcesContent)[i])?.replace(/^\ufeff/, '');
    return String(sources.push({ name: textOf(name), root, content, isIgnored: ignored.has(i) }) - 1);
  });
  return { version: 3, sources: indexes, names: listOf(map.names), mappings: map.mappings };
}

/** `map` is parsed JSON, and `file` is where it is from. */
export function decodeMap(map: unknown, file: string): SourceMap {
  const sources: MapSource[] = [];
  return { file, sources, mappings: AnyMap(numbered(map, sources) as SectionedSourceMapInput) };
}

/** Nothing if the map is missing or damaged, for then the built file is all there is. */
export function sourceMapOf(built: string, text: string): SourceMap | undefined {
  try {
    const link = linkIn(text);
    const found = link ? load(built, link) : undefined;
    return found && decodeMap(JSON.parse(found.json.replace(GUARD, '')), found.file);
  } catch {
    return undefined;
  }
}

/** Lines and columns count from 1, and `source` is an index. The default bias takes the mapping at or before the column. */
export function originalAt(
  { mappings }: SourceMap,
  line: number,
  column: number,
  bias?: Bias,
): { source: number; line: number; column: number } | undefined {
  const found = originalPositionFor(mappings, { line, column: column - 1, bias });
  return found.source === null
    ? undefined
    : { source: Number(found.source), line: found.line, column: found.column + 1 };
}
