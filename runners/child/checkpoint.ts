// What tests share with the thread that runs them: globals, built-ins, Node's modules, the environment and listeners.
import type { EventEmitter } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import { getOwnPropertyDescriptor, is, isObject, ownKeys } from '../../analysis/intrinsics.ts';

type Key = string | symbol;
type Properties = Map<Key, PropertyDescriptor>;
type Listener = [emitter: EventEmitter, event: Key, listener: () => void];

interface State {
  objects: Map<object, Properties>;
  /** What the accessors of the global object give. A setter keeps a value where no descriptor shows it. */
  values: Map<Key, unknown>;
  listeners: Listener[];
}

const MODULES = 'fs fs/promises path os util url events assert timers timers/promises child_process net http https';
const { defineProperty, deleteProperty, isExtensible } = Reflect;
const globals = globalThis as Record<Key, unknown>;
const { process } = globalThis;

const propertiesOf = (object: object): Properties =>
  new Map(ownKeys(object).map((key) => [key, getOwnPropertyDescriptor(object, key)!]));

const isSame = (was: PropertyDescriptor | undefined, now: PropertyDescriptor | undefined): boolean =>
  was !== undefined && now !== undefined && is(was.value, now.value) && was.get === now.get && was.set === now.set;

/** Node and the DOM keep their own state in such properties, and it must stay consistent with what they keep elsewhere. */
const isInternal = (object: object, key: Key, { value }: PropertyDescriptor): boolean =>
  object !== globalThis && typeof value !== 'function' && (typeof key === 'symbol' || key[0] === '_');

/** Node names the getters of the globals that it loads only when they are first read. */
const isLazy = (key: Key, { get }: PropertyDescriptor): boolean =>
  key !== 'performance' && get?.name === `get ${String(key)}`;

function globalValue(key: Key): unknown {
  try {
    return globals[key];
  } catch {
    return undefined;
  }
}

const listenersNow = (): Listener[] =>
  [process, process.stdout, process.stderr].flatMap((emitter: EventEmitter) =>
    emitter
      .eventNames()
      .flatMap((event) => emitter.rawListeners(event).map((listener) => [emitter, event, listener] as Listener)),
  );

const includes = (listeners: Listener[], one: Listener): boolean =>
  listeners.some((each) => each.every((part, i) => part === one[i]));

function stateOf(objects: Iterable<object>): State {
  const accessors = [...propertiesOf(globalThis)].filter(([key, found]) => found.set && !isLazy(key, found));
  return {
    objects: new Map([...objects].map((object) => [object, propertiesOf(object)])),
    values: new Map(accessors.map(([key]) => [key, globalValue(key)])),
    listeners: listenersNow(),
  };
}

function sharedObjects(more: unknown[]): Set<object> {
  const named = [...propertiesOf(globalThis)]
    .filter(([key, found]) => typeof key === 'string' && !key.startsWith('__') && !isLazy(key, found))
    .map(([key]) => globalValue(key));
  const modules = MODULES.split(' ').map((name) => process.getBuiltinModule(name));
  const all = [...named, ...modules, process.env, process.argv, process.stdout, process.stderr, ...more];
  const prototypes = all.map((each): unknown => typeof each === 'function' && each.prototype);
  return new Set([...all, ...prototypes].filter((each) => isObject(each) && isExtensible(each)) as object[]);
}

export class Checkpoint {
  readonly #state: State;
  readonly #cwd = process.cwd();

  /** `more` are further objects whose properties are to be put back. */
  constructor(more: unknown[]) {
    this.#state = stateOf(sharedObjects(more));
  }

  /** What `load` changes becomes part of the checkpoint. It is for a package that stays loaded, and so does that only once. */
  async including<T>(load: () => Promise<T>): Promise<T> {
    const { objects, values, listeners } = this.#state;
    const before = stateOf(objects.keys());
    const loaded = await load();
    const after = stateOf(objects.keys());
    for (const [object, properties] of after.objects)
      for (const [key, now] of properties)
        if (!isSame(before.objects.get(object)!.get(key), now)) objects.get(object)!.set(key, now);
    for (const [key, value] of after.values) if (!is(before.values.get(key), value)) values.set(key, value);
    listeners.push(...after.listeners.filter((each) => !includes(before.listeners, each)));
    return loaded;
  }

  #restoreProperties(object: object, before: Properties): boolean {
    let isRestored = isExtensible(object);
    for (const key of ownKeys(object)) {
      // Node's `fetch` keeps its connections under a global symbol that cannot be deleted.
      if (!before.has(key) && !deleteProperty(object, key)) isRestored &&= typeof key === 'symbol';
    }
    before.forEach((was, key) => {
      if (isSame(was, getOwnPropertyDescriptor(object, key)) || isInternal(object, key, was)) return;
      if (!defineProperty(object, key, was)) isRestored = false;
    });
    return isRestored;
  }

  /** False if something cannot be put back. */
  restore(): boolean {
    const { objects, values, listeners } = this.#state;
    let isRestored = true;
    objects.forEach((before, object) => {
      if (!this.#restoreProperties(object, before)) isRestored = false;
    });
    for (const [key, value] of values) if (!is(globalValue(key), value)) Reflect.set(globalThis, key, value);
    const now = listenersNow();
    for (const each of now) if (!includes(listeners, each)) each[0].removeListener(each[1], each[2]);
    syncBuiltinESMExports();
    process.exitCode = undefined;
    return isRestored && process.cwd() === this.#cwd && listeners.every((each) => includes(now, each));
  }
}
