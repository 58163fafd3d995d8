// Where a live page keeps its reader's work on one program.
import { recall, store, type Storage } from '../stored.ts';

export interface Kept<T> {
  key: string;
  read(): T | undefined;
  write(value: T | undefined): void;
}

/** All the playgrounds of one origin have the same storage, and this tells them apart. */
export const siteOf = (): string => location.pathname.replace(/index\.html$/, '');

export class Shelf {
  /** A playground's work outlasts its tab. `explore` has another port at each start, and so would not find it again. */
  readonly storage: Storage;
  readonly #prefix: string;

  constructor(isLasting: boolean, program: string) {
    this.storage = isLasting ? 'localStorage' : 'sessionStorage';
    this.#prefix = `${siteOf()} ${program}`;
  }

  keyOf(what: string): string {
    return `${this.#prefix} ${what}`;
  }

  /** A tab has its own undo history of a file, and a new tab goes on with the one that was written last. */
  historyOf(file: string): Kept<unknown> {
    const key = this.keyOf(`history ${file}`);
    return {
      key,
      read: () => recall('sessionStorage', key) ?? recall(this.storage, key),
      write: (value) => new Set<Storage>(['sessionStorage', this.storage]).forEach((each) => store(each, key, value)),
    };
  }
}
