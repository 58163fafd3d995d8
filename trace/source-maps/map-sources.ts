// Finds the file behind a source of a map. Its URL often leads nowhere on this machine: it may be meant for a web
// server, be in a bundler's own scheme, or come from the machine that built it.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { getOrInsert } from '../../support/maps.ts';
import { likelySources, nameFrom } from '../../support/source-files.ts';
import { filesAt, readIfThere, type MapSource, type SourceMap } from './source-map.ts';

export interface FoundSource {
  /** Absolute. There may be no such file, if the map has the text. */
  file: string;
  /** As it was built, which the file may no longer have. */
  text: string;
}

/** The scheme and the host. webpack puts the package's name for the host, and a scoped name has a `/` in it. */
const ORIGIN = /^[a-z][\w+.-]+:\/\/(?:@[^/]*\/)?[^/]*/i;
/** What bundlers put before a path from the project's root: Turbopack's name for that, and the layers of Next.js. */
const PROJECT = /^\/(?:\[project\]\/|(?:\([\w-]+\)\/)?(?:\.\/|(?=\.\.\/)))/;
const ABSOLUTE = /^(?:\/|[a-z]:[/\\])/i;
const DEPENDENCY = /(?:^|\/)node_modules\//;
/** A bundler also lists its own code, as `webpack/bootstrap`, `ignored|…` or `[turbopack]/runtime.ts`. */
const FILE_NAME = /^(?!\/?\[(?:turbopack|externals|next)[\w-]*\])[^|\0]*\.\w+$/;
/** How far below a package its folder of sources is looked for, as in `src/main/ts`. */
const DEEPEST_SOURCES = 3;

/** The path in a URL, or the path itself, with `/`. It is relative if a bundler has marked it as from the project's root. */
export function pathOf(location: string): string {
  const written = location.replace(/\\+/g, '/');
  // AVA cuts the working directory out of a file's URL, which leaves no host.
  const [origin] = /^file:\/\//i.exec(written) ?? ORIGIN.exec(written) ?? [];
  if (origin === undefined) return written;
  const inner = written.slice(origin.length).replace(/[?#].*|^\/(?=[a-z]:)/gi, '');
  try {
    return decodeURIComponent(inner).replace(PROJECT, '');
  } catch {
    return inner.replace(PROJECT, '');
  }
}

/** The folders that a build may have started from, the nearest first. */
function packagesAround(cwd: string, built: string): string[] {
  const folders: string[] = [];
  for (let folder = path.dirname(built); folder !== path.dirname(folder); folder = path.dirname(folder))
    if (folder === cwd || existsSync(path.join(folder, 'package.json'))) folders.push(folder);
  return [...new Set([...folders, cwd])];
}

function subfoldersOf(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isDirectory() && !/^(?:\.|node_modules$)/.test(entry.name))
      .map(({ name }) => path.join(folder, name));
  } catch {
    return [];
  }
}

export const isSameText = (a: string, b: string): boolean => a.replaceAll('\r', '') === b.replaceAll('\r', '');

export class MapSources {
  readonly #cwd: string;
  readonly #built: string;
  readonly #map: SourceMap;
  readonly #found = new Map<number, FoundSource | 'foreign' | 'missing'>();

  constructor(cwd: string, built: string, map: SourceMap) {
    [this.#cwd, this.#built, this.#map] = [cwd, built, map];
  }

  /** A `foreign` source is a dependency's or the bundler's. A `missing` one is neither on disk nor in the map. */
  at(index: number): FoundSource | 'foreign' | 'missing' {
    return getOrInsert(this.#found, index, () => this.#find(this.#map.sources[index]));
  }

  #find(source: MapSource | undefined): FoundSource | 'foreign' | 'missing' {
    if (source?.name === undefined || source.isIgnored) return 'foreign';
    const { name, root, content } = source;
    // Tools that set a root still write some sources as whole URLs.
    const url = ORIGIN.test(name) ? name : root + name;
    const named = filesAt(url, this.#map.file);
    const there = named.find((file) => file !== this.#built && readIfThere(file) !== undefined);
    if (there === undefined && (DEPENDENCY.test(pathOf(url)) || !FILE_NAME.test(pathOf(url).replace(/\?.*/, ''))))
      return 'foreign';

    const file = there ?? this.#search(url, { ...source, name }) ?? this.#nameOfMissing(url, name, named[0]);
    if (DEPENDENCY.test(nameFrom(this.#cwd, file))) return 'foreign';
    const onDisk = file === this.#built ? undefined : readIfThere(file);
    if (content === undefined) return onDisk === undefined ? 'missing' : { file, text: onDisk };
    // With a query, a loader names a text of its own making, such as a part of a Vue file.
    const [query = ''] = onDisk === undefined || isSameText(onDisk, content) ? [] : (/\?.*/.exec(url) ?? []);
    return { file: file.endsWith(query) ? file : file + query, text: content };
  }

  #nameOfMissing(url: string, name: string, resolved: string): string {
    if (!ORIGIN.test(url) && !ABSOLUTE.test(url)) return resolved;
    const written = pathOf(name);
    return path.resolve(this.#cwd, /^file:/i.test(name) || !ORIGIN.test(name) ? written : `./${written}`);
  }

  /** The text in the map tells namesakes apart. Without a match, the likeliest place counts, unless two are as likely. */
  #search(url: string, source: MapSource & { name: string }): string | undefined {
    const { content } = source;
    let likeliest: string[] | undefined;
    for (const { files, isSure } of this.#placesFor(url, source)) {
      const present = files.filter((file) => file !== this.#built && readIfThere(file) !== undefined);
      const same = present.find((file) => content !== undefined && isSameText(readIfThere(file)!, content));
      if (same !== undefined) return same;
      if (present.length > 0 && (isSure || content === undefined)) likeliest ??= present;
      if (likeliest !== undefined && content === undefined) break;
    }
    return likeliest?.length === 1 ? likeliest[0] : undefined;
  }

  /** Sets of equally likely files, the likeliest first. One that `isSure` is the source even if it has changed since. */
  *#placesFor(
    url: string,
    { name, root }: MapSource & { name: string },
  ): Generator<{ files: string[]; isSure: boolean }> {
    const packages = packagesAround(this.#cwd, this.#built);
    const isFromOtherMachine = ABSOLUTE.test(name) || /^(?:file|https?):/i.test(name);
    const written = pathOf(name);
    if (isFromOtherMachine) {
      const parts = written.split('/');
      for (let i = 1; i < parts.length; i++)
        for (const folder of packages) yield { files: [path.join(folder, ...parts.slice(i))], isSure: false };
      return;
    }
    // A plain relative URL that leads nowhere names a file that is gone.
    if (url === written && written.startsWith('../')) return;

    // Under a root, esbuild and Rollup still write paths from the map, and tsc writes them from the folder of sources.
    if (root !== '') for (const file of filesAt(name, this.#map.file)) yield { files: [file], isSure: true };
    for (const likely of likelySources(nameFrom(this.#cwd, this.#built)))
      if (`/${likely}`.endsWith(`/${written}`)) yield { files: [path.resolve(this.#cwd, likely)], isSure: true };
    for (const folder of packages) yield { files: [path.join(folder, written)], isSure: true };
    let folders = packages.slice(0, 1);
    for (let depth = 1; depth <= DEEPEST_SOURCES; depth++) {
      folders = folders.flatMap(subfoldersOf);
      yield { files: [...new Set(folders.map((folder) => path.join(folder, written)))], isSure: root !== '' };
    }
  }
}
