// Undoes what one run has done to a warm worker, or finds that it cannot.
import type { EventEmitter } from 'node:events';
import Module from 'node:module';
import path from 'node:path';
import { defineProperty, getOwnPropertyDescriptor, is, ownKeys } from '../../analysis/intrinsics.ts';
import { slashed } from '../../support/places.ts';

/** What a run can change, and the next would see. */
const SHARED: object[] = [
  ...[Object, Array, String, Number, Function, RegExp, Promise, Map, Set, Error].flatMap((type) => [
    type,
    type.prototype,
  ]),
  ...[globalThis, JSON, Math, Date.prototype, console],
];
/** Programs hang things on these, and stub their functions. Packages do that anew at each load, so it is undone. */
const REPAIRED = ['process', 'fs', 'path', 'os', 'util', 'url', 'events', 'assert'];
const OWN_FOLDER = path.resolve(import.meta.dirname, '../..');
const EMITTERS = (): EventEmitter[] => [process, process.stdout, process.stderr];
const cache = (Module as unknown as { _cache: Record<string, NodeJS.Module> })._cache;

type Properties = Map<PropertyKey, PropertyDescriptor>;

const propertiesOf = (object: object): Properties =>
  new Map(ownKeys(object).map((key) => [key, getOwnPropertyDescriptor(object, key)!]));

const isDependency = (file: string): boolean => slashed(file).includes('/node_modules/');

/** The state of a worker before its program or its tests are loaded. */
export class Snapshot {
  readonly #modules = new Set(Object.keys(cache));
  readonly #listeners = EMITTERS().map(
    (emitter) => new Set(emitter.eventNames().flatMap((event) => emitter.rawListeners(event))),
  );
  readonly #env = { ...process.env };
  readonly #argv = [...process.argv];
  readonly #cwd = process.cwd();
  readonly #globals = new Set(ownKeys(globalThis));
  /** As the first run left them. That is always of unchanged code, and what it loads may add to them for good. */
  #shared: Properties[] | undefined;
  #repaired: [object, Properties][] | undefined;

  /** Lets the project's modules that are loaded already be loaded afresh too. Gives those that no other of them has required. */
  releaseProject(): string[] {
    const files = new Set([...this.#modules].filter((file) => !isDependency(file) && !file.startsWith(OWN_FOLDER)));
    for (const file of files) this.#modules.delete(file);
    return [...files].filter((file) => !files.has(cache[file].parent?.filename ?? ''));
  }

  /** Whether the built-ins are as the first run left them. */
  #isClean(): boolean {
    // Since Node 22, to look at a global such as `Headers` loads its module, and that adds further globals.
    if (this.#shared === undefined) propertiesOf(globalThis);
    this.#shared ??= SHARED.map(propertiesOf);
    return SHARED.every((object, i) => {
      const [before, keys] = [this.#shared![i], ownKeys(object)];
      const isSame = (key: string | symbol): boolean => {
        const [was, now] = [before.get(key), getOwnPropertyDescriptor(object, key)!];
        if (was === undefined) return false;
        // Node fills some of its globals in when they are first used, and a run may define its own anew.
        if (object === globalThis && was.get !== undefined) return true;
        if (object === globalThis && !this.#globals.has(key)) return Reflect.defineProperty(object, key, was);
        return is(was.value, now.value) && was.get === now.get;
      };
      // RegExp keeps the last match in accessors, which are the same whatever they hold.
      return keys.length === before.size && keys.every(isSame);
    });
  }

  #repair(): void {
    this.#repaired ??= REPAIRED.map((name) => process.getBuiltinModule(name)!).map((each) => [
      each,
      propertiesOf(each),
    ]);
    for (const [object, before] of this.#repaired) {
      for (const key of ownKeys(object)) if (!before.has(key)) Reflect.deleteProperty(object, key);
      for (const [key, was] of before)
        if (typeof was.value === 'function' && getOwnPropertyDescriptor(object, key)?.value !== was.value)
          defineProperty(object, key, was);
    }
  }

  /** What a runner has loaded for itself stays, apart from the `stateful` modules that hold its tests. */
  #forgetModules(stateful: RegExp | undefined): void {
    const isStateful = (file: string): boolean => stateful?.test(slashed(file)) === true;
    for (const [file, module] of Object.entries(cache)) if (isStateful(file)) this.#keepAllBelow(module, isStateful);
    for (const file of Object.keys(cache)) if (!this.#modules.has(file) && !file.endsWith('.node')) delete cache[file];
  }

  #keepAllBelow({ children }: NodeJS.Module, isStateful: (file: string) => boolean): void {
    for (const child of children) {
      // A module that has thrown as it loaded may have no name.
      const filename = child.filename ?? '';
      if (this.#modules.has(filename) || isStateful(filename) || !isDependency(filename)) continue;
      this.#modules.add(filename);
      this.#keepAllBelow(child, isStateful);
    }
  }

  /** Lets a listener on `process` outlast the runs. */
  keep(listener: () => void): void {
    this.#listeners[0].add(listener);
  }

  /** False if the worker is spoilt. */
  restore(stateful: RegExp | undefined): boolean {
    if (!this.#isClean()) return false;
    this.#repair();
    this.#forgetModules(stateful);
    EMITTERS().forEach((emitter, i) => {
      for (const event of emitter.eventNames())
        for (const listener of emitter.rawListeners(event))
          if (!this.#listeners[i].has(listener)) emitter.removeListener(event, listener as () => void);
    });
    for (const name of Object.keys(process.env)) if (!(name in this.#env)) delete process.env[name];
    // Setting TZ empties caches, even if it stays the same.
    for (const [name, value] of Object.entries(this.#env)) if (process.env[name] !== value) process.env[name] = value;
    process.argv = [...this.#argv];
    process.exitCode = undefined;
    return process.cwd() === this.#cwd;
  }
}
