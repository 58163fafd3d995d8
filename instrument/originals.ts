// Leads from a built file back to its sources, by its source map.
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import {
  AnyMap,
  eachMapping,
  encodedMappings,
  GREATEST_LOWER_BOUND,
  LEAST_UPPER_BOUND,
  originalPositionFor,
  sourceContentFor,
  type TraceMap,
} from '@jridgewell/trace-mapping';
import { likelySources, nameFrom, readSource } from '../analysis/source-files.ts';
import { LineIndex } from '../analysis/line-index.ts';
import type { Span } from '../analysis/trace/format.ts';
import { guessMap } from './guessed-map.ts';

export interface Text {
  /** Relative to the working directory, with `/`. */
  path: string;
  text: string;
  lines: LineIndex;
}

const MAP_COMMENT = /^\/\/[#@] sourceMappingURL=(\S+)(?=\s*(?![^]))/m;

function read(file: string): string | undefined {
  try {
    return readSource(file);
  } catch {
    return undefined;
  }
}

function mapOf(file: string, text: string): TraceMap | undefined {
  const [, target] = MAP_COMMENT.exec(text) ?? [];
  if (target === undefined) return undefined;
  try {
    const [, encoding, data] = /^data:[^,]*?(;base64)?,(.*)$/.exec(target) ?? [];
    const url = data === undefined ? new URL(target, pathToFileURL(file)) : pathToFileURL(file);
    const inline = data && (encoding ? Buffer.from(data, 'base64').toString() : decodeURIComponent(data));
    return AnyMap(inline ?? read(fileURLToPath(url))!, url.href);
  } catch {
    return undefined; // missing or damaged, so the built file is all there is
  }
}

function guessedMapOf(cwd: string, built: { path: string; text: string }): TraceMap | undefined {
  for (const name of likelySources(built.path)) {
    const file = path.resolve(cwd, name);
    const source = read(file);
    const map = source === undefined ? undefined : guessMap(built.text, source, pathToFileURL(file).href);
    if (map !== undefined) return AnyMap(map);
  }
  return undefined;
}

export class Originals {
  readonly #cwd: string;
  readonly #map: TraceMap;
  readonly #lines: LineIndex;
  readonly #texts = new Map<string, Text | undefined>();

  private constructor(cwd: string, map: TraceMap, text: string) {
    this.#cwd = cwd;
    this.#map = map;
    this.#lines = new LineIndex(text);
  }

  /** Nothing unless the file has a map, or `guesses` one, and some source of it can be read. */
  static of(cwd: string, built: { path: string; text: string }, guesses = false): Originals | undefined {
    const map = mapOf(path.resolve(cwd, built.path), built.text) ?? (guesses ? guessedMapOf(cwd, built) : undefined);
    const originals = map && new Originals(cwd, map, built.text);
    return map?.resolvedSources.some((source) => originals!.#textOf(source)) ? originals : undefined;
  }

  get sources(): Text[] {
    return [...new Set(this.#map.resolvedSources.flatMap((source) => this.#textOf(source) ?? []))];
  }

  /** Differs if the map does. */
  get mappings(): string {
    return encodedMappings(this.#map);
  }

  /** The text of a source as it was built, if the map has it. */
  embeddedText(name: string): string | undefined {
    const source = this.#map.resolvedSources.find((each) => this.#textOf(each)?.path === name);
    return source !== undefined && sourceContentFor(this.#map, source) !== null
      ? this.#textOf(source)!.text
      : undefined;
  }

  linesBuiltFrom(text: Text, first: number, last: number): number[] {
    const lines = new Set<number>();
    eachMapping(this.#map, ({ source, originalLine, generatedLine }) => {
      if (source !== null && originalLine >= first && originalLine <= last && this.#textOf(source) === text)
        lines.add(generatedLine);
    });
    return [...lines];
  }

  #textOf(source: string): Text | undefined {
    if (!this.#texts.has(source)) {
      // Bundlers name sources from the project's root, under a scheme of their own.
      const file = source.startsWith('file:')
        ? fileURLToPath(source)
        : source.replace(/^[\w-]+:\/\/[^/]*\/(\.\/)?/, '');
      const absolute = path.resolve(this.#cwd, file);
      const name = nameFrom(this.#cwd, absolute);
      // The positions are those of the text that was built, which the file may no longer have.
      const text = sourceContentFor(this.#map, source)?.replace(/^\ufeff/, '') ?? read(absolute);
      const isOwn = text !== undefined && !/(^|\/)node_modules\//.test(name);
      this.#texts.set(source, isOwn ? { path: name, text, lines: new LineIndex(text) } : undefined);
    }
    return this.#texts.get(source);
  }

  #at(offset: number, bias: 1 | -1): { file: Text; offset: number } | undefined {
    const needle = { line: this.#lines.lineOf(offset), column: this.#lines.columnOf(offset) - 1, bias };
    const { source, line, column } = originalPositionFor(this.#map, needle);
    const file = source === null ? undefined : this.#textOf(source);
    return file && { file, offset: file.lines.startOf(line!) + column! };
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
    return { file, span: [offset, isNextNear ? next.offset : lineEnd] };
  }

  lineOf(line: number): { file: Text; line: number } | undefined {
    const found = this.#at(this.#lines.startOf(line), LEAST_UPPER_BOUND);
    return found && { file: found.file, line: found.file.lines.lineOf(found.offset) };
  }
}
