// The modules of a Vitest worker that is kept. The project's are evaluated again for each file, and packages stay loaded.
import Module, { isBuiltin, syncBuiltinESMExports } from 'node:module';
import vm from 'node:vm';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { apply, type AnyFunction } from '../../analysis/intrinsics.ts';
import { isInPackage, slashed } from '../../support/places.ts';
import { isSelected } from '../child/client.ts';
import { GENERATION, shared } from '../child/hooks.ts';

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
  mocker?: { reset?(): void; constructor: { pendingIds?: unknown[] } };
}

type Import = (id: string) => Promise<unknown>;

const VITEST = /^@?vitest(?:\/|$)|\/(?:vitest|vite-node|@vitest(?:\/[\w-]+)?|vitest-virtual-\w+)\/dist\//;
/** Vitest wraps each module in a function that starts like this. */
const WRAPPER = "'use strict';async (";
const HOOKS = ['beforeAll', 'afterAll', 'beforeEach', 'afterEach'];
const globals = globalThis as unknown as Record<string, AnyFunction | undefined>;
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

/** A package such as Testing Library declares hooks as it loads. Gives a function that declares them again. */
async function recordingHooks(load: () => Promise<unknown>): Promise<() => void> {
  const calls: [AnyFunction, unknown[]][] = [];
  const hooks = HOOKS.flatMap((name) => (globals[name] ? { name, declare: globals[name] } : []));
  for (const { name, declare } of hooks)
    globals[name] = (...args: unknown[]) => (calls.push([declare, args]), apply(declare, undefined, args));
  try {
    await load();
  } finally {
    for (const { name, declare } of hooks) globals[name] = declare;
  }
  return () => calls.forEach(([declare, args]) => apply(declare, undefined, args));
}

export class Modules {
  readonly #state: ModuleState;
  readonly #loader: Loader;
  readonly #requiredBefore = new Set(Object.keys(required));
  /** What Node has loaded for the tests. `declare` is called for each file that imports it. */
  readonly #external = new Map<string, { exports: unknown; declare?(): void }>();
  readonly #declared = new Set<string>();
  #hasPackages = false;

  static canReset({ evaluatedModules, moduleCache, mockMap }: ModuleState, loader: Loader | undefined): boolean {
    const load = loader?.evaluator?.runExternalModule ?? loader?.importExternalModule;
    return Boolean(load && (evaluatedModules?.idToModuleMap ?? moduleCache) && (loader?.mocker?.reset ?? mockMap));
  }

  /** A package is loaded through `lasting`, since what it does then is not done again. */
  constructor(state: ModuleState, loader: Loader, lasting: <T>(load: () => Promise<T>) => Promise<T>) {
    this.#state = state;
    this.#loader = loader;
    keepCompiled();
    const around = async (_: unknown, proceed: () => unknown, [id]: string[]): Promise<unknown> => {
      const isPackage = !isBuiltin(id) && !VITEST.test(slashed(id));
      if (isPackage && !isInPackage(id)) return proceed();
      const known = this.#external.get(id);
      const isDeclared = this.#declared.has(id);
      this.#declared.add(id);
      if (known !== undefined) return (isDeclared || known.declare?.(), known.exports);
      let exports: unknown;
      const load = async (): Promise<unknown> => (exports = await proceed());
      this.#hasPackages ||= isPackage;
      const declare = isPackage ? await lasting(() => recordingHooks(load)) : void (await load());
      this.#external.set(id, { exports, declare });
      return exports;
    };
    if (loader.evaluator) wrapMethod(loader.evaluator, 'runExternalModule', around);
    else wrapMethod(loader as Required<Loader>, 'importExternalModule', around);
  }

  /** Whether the tests have loaded a package, which may remember something of one run in the next. */
  get hasPackages(): boolean {
    return this.#hasPackages;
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
      else this.#hasPackages = true;
    }
    Atomics.add(shared, GENERATION, 1);
  }
}
