// A directed graph that is searched thousands of times, so its vertices carry the mark of the last search.
import { getOrInsert } from '../../support/maps.ts';

interface Vertex<T> {
  value: T;
  /** Missing until `successorsOf` has been asked. */
  successors?: Vertex<T>[];
  search: number;
}

export class Reachability<T> {
  readonly #vertices = new Map<T, Vertex<T>>();
  readonly #successorsOf: (value: T) => Iterable<T>;
  #searches = 0;

  /** `successorsOf` is asked once about each value, and must not search this graph. */
  constructor(successorsOf: (value: T) => Iterable<T>) {
    this.#successorsOf = successorsOf;
  }

  readonly #vertexOf = (value: T): Vertex<T> => getOrInsert(this.#vertices, value, () => ({ value, search: 0 }));

  /** The starts and all that they lead to, breadth first. */
  from(starts: Iterable<T>): T[] {
    const search = ++this.#searches;
    const found: Vertex<T>[] = [];
    const meet = (vertices: Vertex<T>[]): void => {
      for (const vertex of vertices) {
        if (vertex.search !== search) found.push(vertex);
        vertex.search = search;
      }
    };
    meet(Array.from(starts, this.#vertexOf));
    for (const vertex of found)
      meet((vertex.successors ??= Array.from(this.#successorsOf(vertex.value), this.#vertexOf)));
    return found.map(({ value }) => value);
  }
}
