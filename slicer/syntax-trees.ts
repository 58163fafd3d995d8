// Several kinds of facts are read from one source, and parsing it takes about as long as working any of them out.
import { parse, type Parsed } from '../instrument/parse.ts';
import { Scopes } from '../instrument/scopes.ts';
import type { Source } from '../trace/format.ts';

export interface SyntaxTree {
  parsed: Parsed;
  scopes: Scopes;
}

export class SyntaxTrees {
  readonly #byPath = new Map<string, SyntaxTree>();

  of({ path, text }: Pick<Source, 'path' | 'text'>): SyntaxTree {
    const known = this.#byPath.get(path);
    if (known?.parsed.text === text) return known;
    const parsed = parse(path, text);
    const tree = { parsed, scopes: new Scopes(parsed) };
    this.#byPath.set(path, tree);
    return tree;
  }
}
