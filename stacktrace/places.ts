// Finds the user's file behind a frame, which may come from another machine, a browser or a build.
import { realpathSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { LineIndex } from '../support/line-index.ts';
import { getOrInsert, groupBy } from '../support/maps.ts';
import { slashed } from '../support/places.ts';
import { mayHaveMap, nameFrom, readSource } from '../support/source-files.ts';
import { filesIn } from '../support/walk.ts';
import { pathOf } from '../trace/source-maps/map-sources.ts';
import { mapperOf, type Mapper } from './built-frames.ts';
import { isForeignLocation, isForeignPath } from './foreign.ts';
import { isJvmLibrary, isJvmSource, packageFolderOf } from './java.ts';
import type { StackFrame } from './stack.ts';

export interface FramePlace extends Omit<StackFrame, 'location'> {
  /** From the working directory if it was found there; else as the frame has it, with `/`. */
  file: string;
}

type Position = Omit<FramePlace, 'file'>;

const SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte|html?|pyw?)$|(?:^|\/)[^./]*$/;
const BUILD_FOLDER = /(?:^|\/)(?:dist|build|out)\//;
/** A search for a file by the end of its path gives up after so many. */
const MOST_FILES = 200_000;

/** The name that a frame's function has in its source. Those that a minifier, Babel or the engine gives say nothing. */
const ownNameOf = ({ function: name = '' }: Position): string | undefined =>
  /(?:^(?:new |get |set )?|[./])(?!(?:anonymous|eval|default|exports|_callee.*)$)([\p{ID_Continue}$]{3,})$/u.exec(
    name,
  )?.[1];

export class Places {
  readonly #cwd: string;
  readonly #texts = new Map<string, { text: string; lines: LineIndex } | undefined>();
  readonly #mappers = new Map<string, Mapper | undefined>();
  #byName: Map<string, string[]> | undefined;

  constructor(cwd: string) {
    this.#cwd = cwd;
  }

  /** Nothing if there is no such file here. */
  read(file: string): { text: string; lines: LineIndex } | undefined {
    return getOrInsert(this.#texts, file, () => {
      try {
        const absolute = path.resolve(this.#cwd, file);
        const text = statSync(absolute).isFile() ? readSource(absolute) : undefined;
        return text === undefined ? undefined : { text, lines: new LineIndex(text) };
      } catch {
        return undefined;
      }
    });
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

  #endingIn(written: string): string[] {
    const end = path.posix.join('/', written);
    return (this.#files.get(path.posix.basename(written)) ?? []).filter((file) => `/${file}`.endsWith(end));
  }

  /** For a path that starts at some folder of sources, such as `src/main/java`. */
  findEndingIn(written: string, line: number): string | undefined {
    // Kotlin and Scala need not keep a file in the folder of its package, so its own declaration comes first.
    const declaring = (isJvmSource(written) ? this.#endingIn(path.posix.basename(written)) : []).filter(
      (file) => packageFolderOf(this.read(file)?.text ?? '') === path.posix.dirname(written),
    );
    const inFolder = this.#endingIn(written);
    return this.#firstWith(line, [...declaring.filter((file) => inFolder.includes(file)), ...declaring, ...inFolder]);
  }

  isForeign(written: string): boolean {
    if (written.startsWith(`${slashed(this.#cwd)}/`)) return isForeignPath(written.slice(this.#cwd.length + 1));
    // Python for Windows may be installed anywhere, so any `Lib` that the project lacks is taken for its library.
    const [inLib] = /(?<=^[a-zA-Z]:.*\/)Lib\/.*\.py$/.exec(written) ?? [];
    return isForeignPath(written) || (inLib !== undefined && this.#endingIn(inLib).length === 0);
  }

  /** Where the project has sources for the JVM, a class that is not among them is a dependency's. */
  #ofJvm(written: string, position: Position): FramePlace | undefined {
    const file = this.findEndingIn(written, position.line);
    if (file !== undefined) return { file, ...position };
    const isLibrary = isJvmLibrary(written) || [...this.#files.keys()].some(isJvmSource);
    return isLibrary ? undefined : { file: written, ...position };
  }

  #original(place: FramePlace): FramePlace | undefined {
    const { text, lines } = this.read(place.file)!;
    const mapper = getOrInsert(this.#mappers, place.file, () =>
      mayHaveMap(text) ? mapperOf(this.#cwd, path.resolve(this.#cwd, place.file), text) : undefined,
    );
    const column = place.column ?? Math.max(lines.textOf(place.line).search(/\S/), 0) + 1;
    const found = mapper?.(place.line, column);
    if (found === undefined || found.source === 'missing') return place;
    if (found.source === 'foreign') return undefined;
    const file = this.#firstWith(found.line, [found.source.file]);
    return file === undefined ? place : { ...place, file, line: found.line, column: found.column };
  }

  /** The files that end in a path, and that have the frame's line and its function. */
  #fitting(written: string, position: Position): string[] {
    // The compiler of a component makes functions that its file does not name.
    const name = /\.(?:vue|svelte)$/.test(written) ? undefined : ownNameOf(position);
    return this.#endingIn(written).filter((file) => {
      const { text = '', lines } = this.read(file) ?? {};
      return SOURCE.test(file) && position.line <= (lines?.count ?? 0) && text.includes(name ?? '');
    });
  }

  /** A browser's console shows only a file's name, and a server may give a folder of the project any URL. */
  #filesFor(location: string, written: string, position: Position): string[] {
    const [isBare, isNamed] = [!written.includes('/'), ownNameOf(position) !== undefined];
    const file = this.findEndOf(written, position.line);
    // A bare name may be that of a file at the top of the project, or of a namesake in any folder.
    if (file !== undefined && (!isBare || this.read(file)!.text.includes(ownNameOf(position) ?? ''))) return [file];
    // Old versions of Node name their own modules like `events.js`.
    const mayBeNodes = isBare && !isNamed && isBuiltin(written.replace(/\.js$/, ''));
    const fitting = mayBeNodes ? [] : this.#fitting(written, position);
    if (file !== undefined && fitting.length !== 1) return [file];
    const isServed = /^https?:/.test(location) && isNamed && fitting.length === 0;
    const found = isServed ? this.#fitting(path.posix.basename(written), position) : fitting;
    // Where a build has copied a file, the copy is not the one to mend.
    const sources = found.filter((each) => !BUILD_FOLDER.test(each));
    return sources.length > 0 ? sources : found;
  }

  /** Nothing for a frame of the platform or of a dependency. */
  of({ location, ...position }: StackFrame): FramePlace | undefined {
    const written = pathOf(location).replace(/(?<=\.\w+)\?[^/]*$/, '');
    if (isJvmSource(written)) return this.#ofJvm(written, position);
    if (isForeignLocation(location) || this.isForeign(written)) return undefined;
    const files = this.#filesFor(location, written, position);
    if (files.length === 1) return this.#original({ file: files[0], ...position });
    // A bare name that the project lacks is a dependency's. So is a module that Python has compiled from Cython.
    const isOwn = files.length > 1 || (/\/|\.pyw?$/.test(written) && !/\.(?:pyx|pxi)$/.test(written));
    return isOwn ? { file: written, ...position } : undefined;
  }
}
