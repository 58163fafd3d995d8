// Leads from a built file back to its sources, by its source map.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import {
  eachMapping,
  encodedMap,
  encodedMappings,
  GREATEST_LOWER_BOUND,
  LEAST_UPPER_BOUND,
  TraceMap,
  type Bias,
} from '@jridgewell/trace-mapping';
import { LineIndex } from '../../support/line-index.ts';
import { getOrInsert } from '../../support/maps.ts';
import { likelySources, nameFrom } from '../../support/source-files.ts';
import type { Span } from '../format.ts';
import { guessMap } from './guessed-map.ts';
import { MapSources } from './map-sources.ts';
import { decodeMap, originalAt, readIfThere, sourceMapOf, type SourceMap } from './source-map.ts';

export interface Text {
  /** Relative to the working directory, with `/`. */
  path: string;
  text: string;
  lines: LineIndex;
}

function guessedMapOf(cwd: string, built: { path: string; text: string }): SourceMap | undefined {
  for (const name of likelySources(built.path)) {
    const file = path.resolve(cwd, name);
    const source = readIfThere(file);
    const map = source === undefined ? undefined : guessMap(built.text, source, pathToFileURL(file).href);
    if (map !== undefined) return decodeMap(encodedMap(new TraceMap(map)), path.resolve(cwd, built.path));
  }
  return undefined;
}

/** Text that runs up to the next token, without the brackets and operators that belong to what is around it. */
function withoutExcess(text: string): string {
  let depth = 0;
  const closer = [...text.matchAll(/(["'`])(?:\\.|(?!\1).)*\1|([([{])|([)\]}])/g)].find(
    ([, , opens, closes]) => (depth += opens ? 1 : closes ? -1 : 0) < 0,
  );
  return text.slice(0, closer?.index).replace(/\s*(?:&&|\|\||\?\??|,)?\s*$/, '') || text;
}

export class Originals {
  readonly #cwd: string;
  readonly #map: SourceMap;
  readonly #sources: MapSources;
  readonly #lines: LineIndex;
  /** By their files, as several sections of a map may have one source. */
  readonly #texts = new Map<string, Text>();

  private constructor(cwd: string, file: string, map: SourceMap, text: string) {
    this.#cwd = cwd;
    this.#map = map;
    this.#sources = new MapSources(cwd, file, map);
    this.#lines = new LineIndex(text);
  }

  /** Nothing unless the file has a map, or `guesses` one, and some source of it can be read. */
  static of(cwd: string, built: { path: string; text: string }, guesses = false): Originals | undefined {
    const file = path.resolve(cwd, built.path);
    const map = sourceMapOf(file, built.text) ?? (guesses ? guessedMapOf(cwd, built) : undefined);
    const originals = map && new Originals(cwd, file, map, built.text);
    return map?.sources.some((_, index) => originals!.#textOf(index)) ? originals : undefined;
  }

  get sources(): Text[] {
    return [...new Set(this.#map.sources.flatMap((_, index) => this.#textOf(index) ?? []))];
  }

  /** Differs if the map does. */
  get mappings(): string {
    return encodedMappings(this.#map.mappings);
  }

  /** The text of a source as it was built, if the map has it. */
  embeddedText(name: string): string | undefined {
    return this.#map.sources.find((_, index) => this.#textOf(index)?.path === name)?.content;
  }

  linesBuiltFrom(text: Text, first: number, last: number): number[] {
    const lines = new Set<number>();
    eachMapping(this.#map.mappings, ({ source, originalLine, generatedLine }) => {
      if (source !== null && originalLine >= first && originalLine <= last && this.#textOf(Number(source)) === text)
        lines.add(generatedLine);
    });
    return [...lines];
  }

  #textOf(index: number): Text | undefined {
    const found = this.#sources.at(index);
    if (typeof found === 'string') return undefined;
    const { file, text } = found;
    return getOrInsert(this.#texts, file, () => ({
      path: nameFrom(this.#cwd, file),
      text,
      lines: new LineIndex(text),
    }));
  }

  #at(offset: number, bias: Bias): { file: Text; offset: number } | undefined {
    const position = originalAt(this.#map, this.#lines.lineOf(offset), this.#lines.columnOf(offset), bias);
    const file = position && this.#textOf(position.source);
    if (position === undefined || file === undefined) return undefined;
    const found = file.lines.startOf(position.line) + position.column - 1;
    // Svelte maps the code around a component's script to its tags.
    return /^<\/?script\b/.test(file.text.slice(found, found + 9)) ? undefined : { file, offset: found };
  }

  /** Nothing for code that the compiler made up, or took from a dependency. */
  spanOf([start, end]: Span): { file: Text; span: Span } | undefined {
    const first = this.#at(start, GREATEST_LOWER_BOUND) ?? this.#at(start, LEAST_UPPER_BOUND);
    if (first === undefined) return undefined;
    const { file, offset } = first;
    const built = this.#lines.slice(start, end);
    if (file.text.startsWith(built, offset)) return { file, span: [offset, offset + built.length] };
    // A map marks where tokens start. An end is known only by the next token, or else by the end of its line.
    const [last, next] = [this.#at(end - 1, GREATEST_LOWER_BOUND), this.#at(end, LEAST_UPPER_BOUND)];
    const from = last?.file === file ? Math.max(last.offset, offset) : offset;
    const line = file.lines.lineOf(from);
    const lineEnd = file.lines.startOf(line) + file.lines.textOf(line).length;
    const isNextNear = next?.file === file && next.offset > from && next.offset < lineEnd;
    const limit = isNextNear ? next.offset : lineEnd;
    const isOneLine = line === file.lines.lineOf(offset);
    return { file, span: [offset, isOneLine ? offset + withoutExcess(file.text.slice(offset, limit)).length : limit] };
  }

  lineOf(line: number): { file: Text; line: number } | undefined {
    const found = this.#at(this.#lines.startOf(line), LEAST_UPPER_BOUND);
    return found && { file: found.file, line: found.file.lines.lineOf(found.offset) };
  }
}
