// What tests share with the realm that runs them: globals, built-ins, Node's modules, the environment and listeners.
import type { EventEmitter } from 'node:events';
import { syncBuiltinESMExports } from 'node:module';
import { getOwnPropertyDescriptor, is, isObject, ownKeys } from '../../analysis/intrinsics.ts';

export type Global = typeof globalThis & Record<string | symbol, unknown>;

type Key = string | symbol;
type Properties = Map<Key, PropertyDescriptor>;
type Change = [object: object, key: Key, now: PropertyDescriptor | undefined];
type Listener = [emitter: EventEmitter, event: Key, listener: () => void];

const MODULES =
  'assert child_process crypto dns events fs fs/promises http https net os path stream timers timers/promises url util';
const { defineProperty, deleteProperty, isExtensible } = Reflect;
const { process } = globalThis;

/** The global object of a `vm` context may list a key that it does not have. */
const propertiesOf = (object: object): Properties =>
  new Map(
    ownKeys(object).flatMap((key) => {
      const found = getOwnPropertyDescriptor(object, key);
      return found ? [[key, found] as const] : [];
    }),
  );

const isSame = (was: PropertyDescriptor | undefined, now: PropertyDescriptor | undefined): boolean =>
  was === undefined || now === undefined
    ? was === now
    : is(was.value, now.value) && was.get === now.get && was.set === now.set;

const includes = (listeners: Listener[], one: Listener): boolean =>
  listeners.some((each) => each.every((part, i) => part === one[i]));

/** Node names the getters of the globals that it loads only when they are first read. */
const isLazy = (key: Key): boolean =>
  key !== 'performance' && getOwnPropertyDescriptor(globalThis, key)?.get?.name === `get ${String(key)}`;

export class Checkpoint {
  /** Cleared once a property could only be emptied, and not deleted. */
  isExact = true;
  readonly #global: Global;
  readonly #emitters: EventEmitter[];
  readonly #objects = new Map<object, Properties>();
  /** What the accessors of the global object give. A setter keeps a value where no descriptor shows it. */
  readonly #values = new Map<Key, unknown>();
  readonly #listeners: Listener[];
  readonly #cwd = process.cwd();

  constructor(global: Global) {
    const { env, argv, stdout, stderr } = global.process;
    this.#global = global;
    this.#emitters = [global.process, stdout, stderr];
    this.#listeners = this.#listenersNow();
    const named: unknown[] = [];
    for (const [key, { get, set }] of propertiesOf(global)) {
      if (get && isLazy(key)) continue;
      const value = this.#valueOf(key);
      if (set) this.#values.set(key, value);
      // Runners keep their own state under such names.
      if (typeof key === 'string' && !key.startsWith('__')) named.push(value);
    }
    this.add([global, ...named, env, argv, stdout, stderr]);
    this.add(MODULES.split(' ').map((name) => process.getBuiltinModule(name)));
  }

  /** The properties of these objects are put back too, and so are those of the prototypes of these classes. */
  add(objects: unknown[]): void {
    for (const object of objects.flatMap((each) => (typeof each === 'function' ? [each, each.prototype] : [each])))
      if (isObject(object) && isExtensible(object) && !this.#objects.has(object))
        this.#objects.set(object, propertiesOf(object));
  }

  #valueOf(key: Key): unknown {
    try {
      return this.#global[key];
    } catch {
      return undefined;
    }
  }

  #listenersNow(): Listener[] {
    return this.#emitters.flatMap((emitter) =>
      emitter
        .eventNames()
        .flatMap((event) => emitter.rawListeners(event).map((one) => [emitter, event, one] as Listener)),
    );
  }

  #changes(): Change[] {
    const changes: Change[] = [];
    this.#objects.forEach((before, object) => {
      const keys = ownKeys(object);
      let known = 0;
      for (let i = 0; i < keys.length; i++) {
        const was = before.get(keys[i]);
        const now = getOwnPropertyDescriptor(object, keys[i]);
        if (was !== undefined) known++;
        if (!isSame(was, now)) changes.push([object, keys[i], now]);
      }
      if (known < before.size)
        for (const key of before.keys()) if (!keys.includes(key)) changes.push([object, key, undefined]);
    });
    return changes;
  }

  /** Gives a function that ends the watch. That in turn gives one that makes what changed meanwhile part of the checkpoint. */
  watch(): () => () => void {
    const [earlier, listeners] = [this.#changes(), this.#listenersNow()];
    const valuesNow = (): [Key, unknown][] => [...this.#values.keys()].map((key) => [key, this.#valueOf(key)]);
    const values = new Map(valuesNow());
    const isNew = ([object, key, now]: Change): boolean =>
      !earlier.some((each) => each[0] === object && each[1] === key && isSame(each[2], now));
    return () => {
      const changes = this.#changes().filter(isNew);
      const assigned = valuesNow().filter(([key, value]) => !is(values.get(key), value));
      const added = this.#listenersNow().filter((each) => !includes(listeners, each));
      return () => {
        for (const [object, key, now] of changes) {
          if (now === undefined) this.#objects.get(object)!.delete(key);
          else this.#objects.get(object)!.set(key, now);
        }
        for (const [key, value] of assigned) this.#values.set(key, value);
        this.#listeners.push(...added);
      };
    };
  }

  #undo([object, key]: Change): boolean {
    const was = this.#objects.get(object)!.get(key);
    const isHidden = typeof key === 'symbol' || key[0] === '_';
    // Node and the DOM keep their own state in such properties, and it must agree with what they keep elsewhere.
    if (was && isHidden && object !== this.#global && typeof was.value !== 'function') return true;
    if (was) return defineProperty(object, key, was);
    // Node's `fetch` and Jest's `expect` keep their state under global symbols that cannot be deleted.
    if (deleteProperty(object, key) || typeof key === 'symbol') return true;
    this.isExact = false;
    return defineProperty(object, key, { value: undefined });
  }

  /** False if something cannot be put back. */
  restore(): boolean {
    const changes = this.#changes();
    const isUndone = changes.filter((change) => !this.#undo(change)).length === 0;
    if (changes.length > 0) syncBuiltinESMExports();
    for (const [key, value] of this.#values) if (!is(this.#valueOf(key), value)) Reflect.set(this.#global, key, value);
    const now = this.#listenersNow();
    for (const each of now) if (!includes(this.#listeners, each)) each[0].removeListener(each[1], each[2]);
    process.exitCode = undefined;
    return (
      isUndone &&
      process.cwd() === this.#cwd &&
      [...this.#objects.keys()].every(isExtensible) &&
      this.#listeners.every((each) => includes(now, each))
    );
  }
}
