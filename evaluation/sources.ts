// The sources of a bug, where they are at hand.
import { statSync } from 'node:fs';
import path from 'node:path';
import { parse, type Parsed } from '../instrument/parse.ts';
import { getOrInsert } from '../support/maps.ts';
import { demand, WhysliceError } from '../support/problem.ts';
import { isAbsolute, isScript, tidyPath, type Reader } from '../support/reader.ts';

/** Nothing for another language, or for a syntax error. */
export function parsed(file: string, text: string): Parsed | undefined {
  try {
    return isScript(file) ? parse(file, text) : undefined;
  } catch (error) {
    if (error instanceof WhysliceError) return undefined;
    throw error;
  }
}

export class Sources {
  readonly #reader: Reader;
  readonly #root: string | undefined;
  readonly #names = new Map<string, string>();
  readonly #texts = new Map<string, string | undefined>();

  constructor(reader: Reader, folder: string | undefined) {
    this.#reader = reader;
    this.#root = folder === undefined ? undefined : path.resolve(reader.cwd, folder);
    demand(
      this.#root === undefined || statSync(this.#root, { throwIfNoEntry: false })?.isDirectory() === true,
      `There is no folder ${folder}`,
      'As the source, give the folder that the ranked paths start from.',
    );
  }

  /** One spelling for each file: with `/`, its accents composed, and from the root if it is inside. */
  nameOf(given: string): string {
    return getOrInsert(this.#names, given, () => {
      const [name, root] = [given, `${this.#root ?? this.#reader.cwd}/`].map((each) => tidyPath(each).normalize());
      return isAbsolute(name) && name.startsWith(root) ? name.slice(root.length) : name;
    });
  }

  textOf(name: string): string | undefined {
    if (this.#root !== undefined && !this.#texts.has(name)) {
      const file = [name, name.normalize('NFD')]
        .map((each) => path.resolve(this.#root!, each))
        .find((each) => statSync(each, { throwIfNoEntry: false })?.isFile());
      this.#texts.set(name, file && this.#reader.read(file).text);
    }
    return this.#texts.get(name);
  }

  /** For a folder that holds another version than the buggy one. */
  replace(name: string, text: string | undefined): void {
    this.#texts.set(name, text);
  }
}
