// The modules and mocks of a Jest realm that is kept. The project's are evaluated again in each run, and large packages stay.
import { statSync } from 'node:fs';
import { types } from 'node:util';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { isInPackage, slashed } from '../../support/places.ts';
import { isSelected } from '../child/client.ts';
import type { KeptRealm, Loaded } from '../child/kept-realm.ts';

type Fields = Record<string, unknown>;
type Registry = Map<string, object>;

/** Later releases of Jest 30 keep a runtime's state in these parts. */
const PARTS = ['registries', 'mockState', 'testMainModule', 'testState', 'jestGlobals', 'executor'];
/** It holds the tests of one run, and what listens to them. */
const FRAMEWORK = '/node_modules/jest-circus/build/';
/** A package that stays costs a control after each changed run. Up to this size, loading all of them again is faster. */
const MOST_RELOADED_BYTES = 1e6;
/** Finding and wrapping a module takes about as long as evaluating this many bytes. */
const BYTES_PER_MODULE = 2e4;

/** Gives a function that puts the fields of an object back, with the contents of its maps and sets but for `spared`. */
function remember(holder: Fields, spared: unknown): () => void {
  const fields = { ...holder };
  const collections = Object.values(fields)
    .filter((value) => value !== spared && (types.isMap(value) || types.isSet(value)))
    .map((value) => value as Map<unknown, unknown> | Set<unknown>)
    .map((collection) => ({ collection, entries: [...collection.entries()] }));
  return () => {
    Object.assign(holder, fields);
    for (const { collection, entries } of collections) {
      collection.clear();
      for (const [key, value] of entries) void ('set' in collection ? collection.set(key, value) : collection.add(key));
    }
  };
}

function registryOf(runtime: Fields, name: string): Registry | undefined {
  const found = runtime[`_${name}`] ?? (runtime.registries as Fields | undefined)?.[name];
  return types.isMap(found) ? (found as Registry) : undefined;
}

export class Modules {
  readonly #loaded: Registry;
  readonly #internal: Registry;
  readonly #restorers: (() => void)[];
  readonly #packages = new Map<string, { module: object; declare?(): void }>();
  /** The packages that this run has loaded, each with the modules that it has loaded in turn. */
  readonly #added: (Loaded & { modules: Registry })[] = [];
  /** The package that is loading, with all that it has loaded so far. */
  #loading: { first: string; modules: Registry; mayStay: boolean; end: ReturnType<KeptRealm['loading']> } | undefined;
  /** Set once a test has asked for its modules to be loaded afresh. */
  #wasCleared = false;

  /** Call it before the runtime has loaded anything. Nothing if its fields are not the known ones. */
  static of(runtime: object, realm: () => KeptRealm | undefined): Modules | undefined {
    const [loaded, internal, mocks] = ['moduleRegistry', 'internalModuleRegistry', 'mockRegistry'].map((name) =>
      registryOf(runtime as Fields, name),
    );
    return loaded && internal && mocks && new Modules(runtime as Fields, [loaded, internal, mocks], realm);
  }

  private constructor(runtime: Fields, [loaded, internal, mocks]: Registry[], realm: () => KeptRealm | undefined) {
    [this.#loaded, this.#internal] = [loaded, internal];
    const holders = [runtime, ...PARTS.map((name) => (runtime[name] ?? {}) as Fields)];
    this.#restorers = holders.map((holder) => remember(holder, internal));
    wrapMethod(loaded, 'has', (_, proceed, [path]) => (this.#bringBack(path), proceed()));
    wrapMethod(loaded, 'get', (_, proceed, [path]) => (this.#bringBack(path), this.#watched(path, proceed())));
    wrapMethod(loaded, 'set', (_, proceed, [path, module]) => (this.#onLoad(path, module, realm()), proceed()));
    wrapMethod(loaded, 'delete', (_, proceed, [path]) => (this.#onError(path), proceed()));
    wrapMethod(loaded, 'clear', (_, proceed) => ((this.#wasCleared = true), proceed()));
    for (const method of ['get', 'set'] as const) {
      wrapMethod(mocks, method, (_, proceed) => {
        const result = proceed();
        if (result !== undefined) this.#spoil();
        return result;
      });
    }
  }

  /** A package cannot stay if it has taken a module or a mock that does not. */
  #spoil(): void {
    if (this.#loading !== undefined) this.#loading.mayStay = false;
  }

  #bringBack(path: string): void {
    const kept = this.#wasCleared ? undefined : this.#packages.get(path);
    if (kept === undefined || Map.prototype.has.call(this.#loaded, path)) return;
    Map.prototype.set.call(this.#loaded, path, kept.module);
    kept.declare?.();
  }

  /** Jest also looks a module up only to note its children. */
  #watched(path: string, module: unknown): unknown {
    if (this.#loading === undefined || module === undefined || this.#packages.has(path)) return module;
    if ([this.#loading, ...this.#added].some(({ modules }) => modules.has(path))) return module;
    return new Proxy(module as Fields, {
      get: (target, key: string) => (key === 'exports' && this.#spoil(), target[key]),
    });
  }

  #onLoad(path: string, module: object, realm: KeptRealm | undefined): void {
    if (realm === undefined || this.#wasCleared || !isInPackage(path) || isSelected(path)) return this.#spoil();
    if (this.#loading === undefined) {
      this.#loading = { first: path, modules: new Map(), mayStay: true, end: realm.loading() };
      // Jest sets this once the module has been evaluated.
      const set = (value: boolean): void => {
        Object.defineProperty(module, 'loaded', { value, writable: true });
        this.#endLoading();
      };
      Object.defineProperty(module, 'loaded', { get: () => false, set });
    }
    this.#loading.modules.set(path, module);
  }

  #onError(path: string): void {
    this.#loading?.modules.delete(path);
    if (path !== this.#loading?.first) return;
    this.#spoil();
    this.#endLoading();
  }

  #endLoading(): void {
    const { modules, mayStay, end } = this.#loading!;
    this.#loading = undefined;
    const loaded = end();
    if (mayStay) this.#added.push({ ...loaded, modules });
  }

  /** Decides whether the packages that this run has loaded stay. `hasControls` says that those are made in any case. */
  keepPackages(hasControls: boolean): void {
    const added = this.#added.splice(0);
    const paths = hasControls ? [] : added.flatMap(({ modules }) => [...modules.keys()]);
    const bytes = paths.reduce((sum, path) => sum + BYTES_PER_MODULE + statSync(path).size, 0);
    if (!hasControls && bytes <= MOST_RELOADED_BYTES) return;
    for (const { modules, keep, declare } of added) {
      [...modules].forEach(([path, module], i) => this.#packages.set(path, i === 0 ? { module, declare } : { module }));
      keep();
    }
  }

  forget(): void {
    for (const restore of this.#restorers) restore();
    for (const path of this.#internal.keys()) if (slashed(path).includes(FRAMEWORK)) this.#internal.delete(path);
    this.#wasCleared = false;
  }
}
