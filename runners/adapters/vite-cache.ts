// After its plug-ins, Vite rewrites each module's imports for Node. On instrumented code that takes most of a run, and
// it depends on nothing but what the plug-ins have made. So its result is kept in whyslice's cache.
import { createHash, randomUUID } from 'node:crypto';
import { readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { attempt } from '../cache-folder.ts';
import { settings } from '../child/client.ts';
import { stackHere } from '../child/failure.ts';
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

function read(file: string): Transformed | undefined {
  const kept = attempt(() => JSON.parse(readFileSync(file, 'utf8')) as Transformed);
  if (kept !== undefined) attempt(() => utimesSync(file, new Date(), new Date()));
  return kept;
}

function write(file: string, result: Transformed): void {
  const partial = `${file}.${randomUUID()}`;
  attempt(() => (writeFileSync(partial, JSON.stringify(result), { mode: 0o600 }), renameSync(partial, file)));
  attempt(() => rmSync(partial, { force: true }));
}

export class ViteCache {
  /** By the id of a module that is on its way to the graph: what to do to its result. */
  readonly #pending = new Map<string, (result: Transformed) => void>();

  /** Nothing in a sandbox, whose files have other paths each time. */
  static of(graph: ModuleGraph | undefined): ViteCache | undefined {
    if (settings.cache === undefined || settings.confinement || !graph?.updateModuleTransformResult) return undefined;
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
      const key = createHash('sha256').update(JSON.stringify([version, id, made.code, made.map]));
      const file = `${settings.cache}/${key.digest('hex')}`;
      const kept = read(file);
      this.#pending.set(id, (result) => (kept ? Object.assign(result, kept) : write(file, result)));
      return kept ? { ...made, code: STAND_IN, map: null } : made;
    });
  }
}
