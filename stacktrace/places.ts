// Finds the user's file behind a frame, which may come from another machine, a browser or a build.
import { realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { nameFrom, readSource } from '../analysis/source-files.ts';
import { groupBy } from '../analysis/group-by.ts';
import { LineIndex } from '../analysis/line-index.ts';
import { slashed } from '../runners/protocol.ts';
import { filesIn } from '../runners/walk.ts';
import { isJvmLibrary, isJvmSource } from './java.ts';
import type { Frame } from './stack.ts';

export interface Place extends Omit<Frame, 'location'> {
  /** From the working directory if it was found there; else as the frame has it, with `/`. */
  file: string;
}

const NOT_THE_USERS =
  /^(?:node:|internal\/|<|native$|evalmachine\.|\[(?:eval|stdin)|data:|wasm:|[\w-]+-extension:)|(?:^|\/)(?:node_modules|\.yarn|site-packages|dist-packages|lib(?:64)?\/python[\d.]+|Python\d+\/Lib)\/|^\/usr\/(?:include|lib\/gcc)\//;
const SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte|pyw?)$|(?:^|\/)[^./]*$/;
/** A search for a file by the end of its path gives up after so many. */
const MOST_FILES = 200_000;

export function pathOf(location: string): string {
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
  #byName: Map<string, string[]> | undefined;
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

  /** The project's files, by their last names. */
  get #files(): Map<string, string[]> {
    if (this.#byName !== undefined) return this.#byName;
    const files: string[] = [];
    for (const file of filesIn(this.#cwd)) if (files.push(file) === MOST_FILES) break;
    return (this.#byName = groupBy(files, (file) => path.posix.basename(file)));
  }

  #firstWith(line: number, files: string[]): string | undefined {
    const found = files.find((file) => line <= (this.read(file)?.lines.count ?? 0));
    return found && nameFrom(this.#cwd, realpathSync(path.resolve(this.#cwd, found)));
  }

  /** The path itself, or else the longest end of it that is a file here and has such a line. */
  findEndOf(written: string, line: number, mayRead = (file: string) => SOURCE.test(file)): string | undefined {
    const parts = written.split('/');
    return this.#firstWith(line, parts.map((_, i) => parts.slice(i).join('/')).filter(mayRead));
  }

  /** For a path that starts at some folder of sources, such as `src/main/java`. */
  findEndingIn(written: string, line: number): string | undefined {
    const namesakes = this.#files.get(path.posix.basename(written)) ?? [];
    return this.#firstWith(
      line,
      namesakes.filter((file) => `/${file}`.endsWith(`/${written}`)),
    );
  }

  isForeign(written: string): boolean {
    const isInside = written.startsWith(`${slashed(this.#cwd)}/`);
    return NOT_THE_USERS.test(isInside ? written.slice(this.#cwd.length + 1) : written);
  }

  /** Where the project has sources for the JVM, a class that is not among them is a dependency's. */
  #ofJvm(written: string, rest: Omit<Place, 'file'>): Place | undefined {
    const file = this.findEndingIn(written, rest.line);
    if (file !== undefined) return { file, ...rest };
    return isJvmLibrary(written) || [...this.#files.keys()].some(isJvmSource) ? undefined : { file: written, ...rest };
  }

  #original(place: Place): Place | undefined {
    if (!this.read(place.file)!.text.includes('sourceMappingURL=')) return place;
    const built = { source: path.resolve(this.#cwd, place.file), line: place.line, column: (place.column ?? 1) - 1 };
    try {
      const { source, line, column } = (this.#map ??= freshMapper())(built);
      if (NOT_THE_USERS.test(pathOf(source))) return undefined;
      const file = this.findEndOf(pathOf(source), line);
      return file === undefined ? place : { ...place, file, line, column: column + 1 };
    } catch {
      return place; // a damaged map
    }
  }

  /** Nothing for a frame of the platform or of a dependency. */
  of({ location, ...rest }: Frame): Place | undefined {
    const written = pathOf(location);
    if (isJvmSource(written)) return this.#ofJvm(written, rest);
    if (this.isForeign(written)) return undefined;
    const file = this.findEndOf(written, rest.line);
    if (file !== undefined) return this.#original({ file, ...rest });
    // Old versions of Node name their own modules like `events.js`.
    return /\/|\.pyw?$/.test(written) ? { file: written, ...rest } : undefined;
  }
}
