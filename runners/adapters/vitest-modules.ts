// The modules of a Vitest worker that is kept. The project's are evaluated again for each file, and packages stay loaded.
import Module, { isBuiltin, syncBuiltinESMExports } from 'node:module';
import vm from 'node:vm';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { isInPackage, slashed } from '../../support/places.ts';
import { isSelected } from '../child/client.ts';
import { GENERATION, shared } from '../child/hooks.ts';
import type { KeptRealm } from '../child/kept-realm.ts';

interface Evaluation {
  promise?: unknown;
  exports?: unknown;
  evaluated?: boolean;
  resolving?: boolean;
  importers?: Set<string>;
  imports?: Set<string>;
  meta?: object;
}

/** Vitest 4 and later have the first of each pair, and earlier ones the second. */
export interface ModuleState {
  evaluatedModules?: { idToModuleMap: Map<string, Evaluation>; invalidateModule(node: Evaluation): void };
  moduleCache?: Map<string, Evaluation>;
  /** Vitest 1 keeps its mocks here. */
  mockMap?: Map<string, unknown>;
}

export interface Loader {
  evaluator?: { runExternalModule: Import };
  importExternalModule?: Import;
  options?: { fetchModule?: Import };
  mocker?: { reset?(): void; constructor: { pendingIds?: unknown[] } };
}

/** What Node has loaded for the tests. `declare` is called for each file that imports it. */
interface External {
  exports?: unknown;
  declare?(): void;
}

type Import = (id: string) => Promise<unknown>;

const VITEST = /^@?vitest(?:\/|$)|\/(?:vitest|vite-node|@vitest(?:\/[\w-]+)?|vitest-virtual-\w+)\/dist\//;
/** Vitest wraps each module in a function that starts like this. */
const WRAPPER = "'use strict';async (";
const required = (Module as unknown as { _cache: Record<string, unknown> })._cache;

/** Each module is compiled once, and so keeps what V8 has learnt about its functions. */
function keepCompiled(): void {
  const compiled = new Map<string | undefined, { code: string; run: unknown }>();
  wrapMethod(vm, 'runInThisContext', (_, proceed, [code, options]) => {
    if (typeof options !== 'object' || !code.startsWith(WRAPPER)) return proceed();
    if (compiled.get(options.filename)?.code !== code) compiled.set(options.filename, { code, run: proceed() });
    return compiled.get(options.filename)!.run;
  });
  syncBuiltinESMExports();
}

/** Before Vitest 4, a worker reads each compiled module from a file. */
function keepFetched({ options }: Loader): void {
  if (options?.fetchModule === undefined) return;
  const fetched = new Map<string, unknown>();
  wrapMethod(options as { fetchModule: Import }, 'fetchModule', async (_, proceed, [id]) => {
    if (!fetched.has(id)) fetched.set(id, await proceed());
    return fetched.get(id);
  });
}

export class Modules {
  readonly #state: ModuleState;
  readonly #loader: Loader;
  readonly #requiredBefore = new Set(Object.keys(required));
  readonly #external = new Map<string, External>();
  readonly #declared = new Set<string>();
  readonly #realm: KeptRealm;
  /** Set while packages are loading. A test may import several at once. */
  #loading: { count: number; end: ReturnType<KeptRealm['loading']> } | undefined;

  static canReset({ evaluatedModules, moduleCache, mockMap }: ModuleState, loader: Loader | undefined): boolean {
    const load = loader?.evaluator?.runExternalModule ?? loader?.importExternalModule;
    return Boolean(load && (evaluatedModules?.idToModuleMap ?? moduleCache) && (loader?.mocker?.reset ?? mockMap));
  }

  constructor(state: ModuleState, loader: Loader, realm: KeptRealm) {
    [this.#state, this.#loader, this.#realm] = [state, loader, realm];
    keepCompiled();
    keepFetched(loader);
    const around = (_: unknown, proceed: () => unknown, [id]: string[]): unknown => this.#import(id, proceed);
    if (loader.evaluator) wrapMethod(loader.evaluator, 'runExternalModule', around);
    else wrapMethod(loader as Required<Loader>, 'importExternalModule', around);
  }

  async #import(id: string, load: () => unknown): Promise<unknown> {
    const isVitestOrNode = isBuiltin(id) || VITEST.test(slashed(id));
    if (!isVitestOrNode && !isInPackage(id)) return load();
    const known = this.#external.get(id);
    if (!this.#declared.has(id)) known?.declare?.();
    this.#declared.add(id);
    const external = known ?? (isVitestOrNode ? { exports: await load() } : await this.#loadPackage(load));
    this.#external.set(id, external);
    return external.exports;
  }

  async #loadPackage(load: () => unknown): Promise<External> {
    const loading = (this.#loading ??= { count: 0, end: this.#realm.loading() });
    const external: External = {};
    loading.count++;
    try {
      external.exports = await load();
      return external;
    } finally {
      if (--loading.count === 0) {
        const { keep, declare } = loading.end();
        [this.#loading, external.declare] = [undefined, declare];
        keep();
      }
    }
  }

  #forgetEvaluations(): void {
    const { evaluatedModules, moduleCache } = this.#state;
    for (const [id, node] of evaluatedModules?.idToModuleMap ?? moduleCache!) {
      if (VITEST.test(id)) continue;
      if (node.meta !== undefined && 'mockedModule' in node.meta) evaluatedModules!.invalidateModule(node);
      // Its code and source map are still right, and take long to fetch and to decode.
      Object.assign(node, { promise: undefined, exports: undefined, evaluated: false, resolving: undefined });
      node.importers?.clear();
      node.imports?.clear();
    }
  }

  forget(): void {
    const { mocker } = this.#loader;
    mocker!.reset?.();
    mocker!.constructor.pendingIds?.splice(0);
    this.#state.mockMap?.clear();
    this.#declared.clear();
    this.#forgetEvaluations();
    // Node itself loads what a test takes with `require`, and the files that Vitest is told to leave to it.
    for (const file of Object.keys(required)) {
      if (this.#requiredBefore.has(file)) continue;
      if (isSelected(file) || !(isInPackage(file) || file.endsWith('.node'))) delete required[file];
      else this.#realm.noteState();
    }
    Atomics.add(shared, GENERATION, 1);
  }
}
