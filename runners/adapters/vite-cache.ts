// After its plug-ins, Vite rewrites each module's imports for Node. On instrumented code that takes most of a run, and
// it depends on nothing but what the plug-ins have made. So its result is kept in whyslice's cache.
import { fileURLToPath } from 'node:url';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { attempt } from '../cache-folder.ts';
import { stackHere } from '../child/failure.ts';
import { entryFor, mayCache, readEntry, writeEntry } from './cache-entries.ts';
import { versionIn } from './versions.ts';

export interface Transformed {
  code: string;
  map?: unknown;
  /** Only the rewriting for Node sets these. */
  deps?: string[];
}

export interface ModuleGraph {
  /** Since Vite 5.1. */
  updateModuleTransformResult?(module: { id: string }, result: Transformed | null): void;
}

/** The function of Vite's that goes on from the plug-ins to that rewriting, and then to the graph, with Vite's folder. */
const LOADING = /^\s*at loadAndTransform \((file:.*)\/dist\/node\//m;
/** Vite has next to nothing to rewrite in this. */
const STAND_IN = 'throw new Error("whyslice could not put a module from its cache in place. Set WHYSLICE_CACHE=off.");';

export class ViteCache {
  /** By the id of a module that is on its way to the graph: what to do to its result. */
  readonly #pending = new Map<string, (result: Transformed) => void>();

  static of(graph: ModuleGraph | undefined): ViteCache | undefined {
    if (!mayCache || !graph?.updateModuleTransformResult) return undefined;
    return new ViteCache(graph as Required<ModuleGraph>);
  }

  private constructor(graph: Required<ModuleGraph>) {
    wrapMethod(graph, 'updateModuleTransformResult', (_, proceed, [{ id }, result]) => {
      if (result?.deps !== undefined) {
        this.#pending.get(id)?.(result);
        this.#pending.delete(id);
      }
      return proceed();
    });
  }

  /** Call it in the place of the plug-ins' `transform`, with what that gives. */
  after(transforming: Promise<Transformed>, id: string): Promise<Transformed> {
    const [, vite] = LOADING.exec(stackHere()) ?? [];
    const version = vite && attempt(() => versionIn(fileURLToPath(vite)).version);
    if (!version) return transforming;
    return transforming.then((made) => {
      const file = entryFor([version, id, made.map], made.code);
      const kept = readEntry<Transformed>(file);
      this.#pending.set(id, (result) => (kept ? Object.assign(result, kept) : writeEntry(file, result)));
      return kept ? { ...made, code: STAND_IN, map: null } : made;
    });
  }
}
