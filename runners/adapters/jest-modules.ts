// The modules and mocks of a Jest realm that is kept. The project's are evaluated again in each run, and packages stay loaded.
import { types } from 'node:util';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { isInPackage, slashed } from '../../support/places.ts';
import { isSelected } from '../child/client.ts';
import type { KeptRealm } from '../child/kept-realm.ts';

type Fields = Record<string, unknown>;
type Registry = Map<string, object>;

/** Later releases of Jest 30 keep a runtime's state in these parts. */
const PARTS = ['registries', 'mockState', 'testMainModule', 'testState', 'jestGlobals', 'executor'];
/** It holds the tests of one run, and what listens to them. */
const FRAMEWORK = '/node_modules/jest-circus/build/';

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
    const holders = [runtime, ...PARTS.flatMap((name) => (runtime[name] as Fields | undefined) ?? [])];
    this.#restorers = holders.map((holder) => remember(holder, internal));
    for (const method of ['get', 'has'] as const)
      wrapMethod(loaded, method, (_, proceed, [path]) => (this.#bringBack(path), proceed()));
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
    if (Map.prototype.has.call(this.#loaded, path)) {
      if (kept === undefined && !this.#loading?.modules.has(path)) this.#spoil();
    } else if (kept !== undefined) {
      Map.prototype.set.call(this.#loaded, path, kept.module);
      kept.declare?.();
    }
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
    const { first, modules, mayStay, end } = this.#loading!;
    this.#loading = undefined;
    const declare = end(mayStay);
    if (mayStay)
      modules.forEach((module, path) => this.#packages.set(path, path === first ? { module, declare } : { module }));
  }

  forget(): void {
    for (const restore of this.#restorers) restore();
    for (const path of this.#internal.keys()) if (slashed(path).includes(FRAMEWORK)) this.#internal.delete(path);
    this.#wasCleared = false;
  }
}
