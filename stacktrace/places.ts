// Finds the user's file behind a frame, which may come from another machine, a browser or a build.
import { realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { nameFrom, readSource } from '../analysis/source-files.ts';
import { LineIndex } from '../analysis/line-index.ts';
import { slashed } from '../runners/protocol.ts';
import type { Frame } from './parse.ts';

export interface Place extends Omit<Frame, 'location'> {
  /** From the working directory if it was found there; else as the frame has it, with `/`. */
  file: string;
}

const NOT_THE_USERS =
  /^(?:node:|internal\/|<|native$|evalmachine\.|\[(?:eval|stdin)|data:|wasm:|[\w-]+-extension:)|(?:^|\/)(?:node_modules|\.yarn)\//;

function pathOf(location: string): string {
  const written = location.replace(/\\+/g, '/');
  // AVA cuts the working directory out of a file's URL, which leaves no host.
  const [, rest] = /^(?:file:\/\/|[a-z][\w+-]+:\/\/[^/]*)([^?#]*)/i.exec(written) ?? [];
  if (rest === undefined) return written;
  const inner = rest.replace(/^\/(?=[a-z]:)|^\/(?:\([\w-]+\)\/)?\.\//i, '');
  try {
    return decodeURIComponent(inner);
  } catch {
    return inner;
  }
}

/** The library keeps every file that it has read for good, so each search gets a copy of its own. */
function freshMapper(): typeof import('source-map-support').mapSourcePosition {
  const require = createRequire(import.meta.url);
  delete require.cache[require.resolve('source-map-support')];
  return (require('source-map-support') as typeof import('source-map-support')).mapSourcePosition;
}

export class Places {
  readonly #cwd: string;
  readonly #texts = new Map<string, { text: string; lines: LineIndex } | undefined>();
  #map: ReturnType<typeof freshMapper> | undefined;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  /** Nothing if there is no such file here. */
  read(file: string): { text: string; lines: LineIndex } | undefined {
    if (!this.#texts.has(file)) {
      try {
        const absolute = path.resolve(this.#cwd, file);
        const text = statSync(absolute).isFile() ? readSource(absolute) : undefined;
        this.#texts.set(file, text === undefined ? undefined : { text, lines: new LineIndex(text) });
      } catch {
        this.#texts.set(file, undefined);
      }
    }
    return this.#texts.get(file);
  }

  /** The path itself, or else the longest end of it that is a file here and has such a line. */
  #find(written: string, line: number): string | undefined {
    const parts = written.split('/');
    const found = parts
      .map((_, i) => parts.slice(i).join('/'))
      .find(
        (end) =>
          /\.[cm]?[jt]sx?$|\.(vue|svelte)$|^[^.]*$/.test(path.basename(end)) &&
          line <= (this.read(end)?.lines.count ?? 0),
      );
    return found && nameFrom(this.#cwd, realpathSync(path.resolve(this.#cwd, found)));
  }

  #original(place: Place): Place | undefined {
    if (!this.read(place.file)!.text.includes('sourceMappingURL=')) return place;
    const built = { source: path.resolve(this.#cwd, place.file), line: place.line, column: (place.column ?? 1) - 1 };
    try {
      const { source, line, column } = (this.#map ??= freshMapper())(built);
      if (NOT_THE_USERS.test(pathOf(source))) return undefined;
      const file = this.#find(pathOf(source), line);
      return file === undefined ? place : { ...place, file, line, column: column + 1 };
    } catch {
      return place; // a damaged map
    }
  }

  /** Nothing for a frame of Node or of a dependency. */
  of({ location, ...rest }: Frame): Place | undefined {
    const written = pathOf(location);
    const isInside = written.startsWith(`${slashed(this.#cwd)}/`);
    if (NOT_THE_USERS.test(isInside ? written.slice(this.#cwd.length + 1) : written)) return undefined;
    const file = this.#find(written, rest.line);
    if (file !== undefined) return this.#original({ file, ...rest });
    // Old versions of Node name their own modules like `events.js`.
    return written.includes('/') ? { file: written, ...rest } : undefined;
  }
}
