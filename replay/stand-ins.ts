// Live objects that stand for recorded ones, so that the engine can evaluate any expression over them.
import { getOrInsert } from '../support/maps.ts';
import { once } from '../support/once.ts';
import { refuse } from '../support/problem.ts';
import { ObjectKind } from '../trace/format.ts';
import { preview } from '../trace/preview.ts';
import type { Value } from '../trace/value-reader.ts';
import { isReadable, partsOf, variableNamed, type Held, type Parts, type Viewpoint } from './values.ts';

/** Others, such as `process` or `Date`, would be those of whyslice and of today. */
const GLOBALS: Record<string, unknown> = {
  ...{ undefined, NaN, Infinity, isNaN, isFinite, parseInt, parseFloat },
  ...{ Array, BigInt, Boolean, JSON, Map, Math, Number, Object, RegExp, Set, String },
};

const MOST_SHOWN = 100;

export const lacks = (what: string): never =>
  refuse('not-in-trace', `The recording does not hold ${what} at this step`);

const readOnly = (): never => refuse('usage', 'A recording cannot be changed');
const READ_ONLY = { set: readOnly, defineProperty: readOnly, deleteProperty: readOnly };

const quoted = ({ path }: Held): string => (path === undefined ? 'that value' : `\`${path}\``);

/** Those of one evaluation. One object has one, so that `===` holds as it did in the program. */
export class StandIns {
  readonly #viewpoint: Viewpoint;
  readonly #byId = new Map<number, object>();
  readonly #held = new Map<unknown, Held>();

  constructor(viewpoint: Viewpoint) {
    this.#viewpoint = viewpoint;
  }

  /** What `with` finds names in. */
  get scope(): object {
    return new Proxy(GLOBALS, {
      has: () => true,
      get: (_, name) => {
        if (typeof name === 'symbol') return undefined;
        const held = variableNamed(this.#viewpoint, name);
        return held ? this.of(held) : Object.hasOwn(GLOBALS, name) ? GLOBALS[name] : lacks(`a variable \`${name}\``);
      },
      ...READ_ONLY,
    });
  }

  heldBy(standIn: unknown): Held | undefined {
    return this.#held.get(standIn);
  }

  of(held: Held): unknown {
    const { value } = held;
    if (value?.type === 'primitive') return value.value;
    if (value?.type === 'bigint' && /^-?\d+$/.test(value.text)) return BigInt(value.text);
    if (value?.type === 'string')
      return value.text.length === value.length ? value.text : lacks(`all of the string ${quoted(held)}`);
    if (value?.type !== 'object') return lacks(quoted(held));
    const standIn = getOrInsert(this.#byId, value.id, () => this.#object(held, value));
    this.#held.set(standIn, held);
    return standIn;
  }

  #object(held: Held, value: Value & { type: 'object' }): object {
    const { kind, label } = this.#viewpoint.stream.values.typeOf(value);
    const all = once(() => partsOf(this.#viewpoint, held)!);
    const read = (needsAll: boolean): Parts => {
      if (!isReadable(all().state)) lacks(`what is in ${quoted(held)}`);
      return needsAll && all().state.isPartial ? lacks(`all of ${quoted(held)}`) : all();
    };
    if (kind === ObjectKind.Map || kind === ObjectKind.Set) return this.#collection(kind === ObjectKind.Map, read);

    const isFunction = kind === ObjectKind.Opaque && /^(?:async )?(?:function|class)\b/.test(label);
    const target = kind === ObjectKind.Array ? [] : isFunction ? (): void => {} : {};
    const properties = once(() => new Map<string | symbol, Held>(read(false).parts.map((part) => [part.name, part])));
    /** A class may have more on its prototype, of which the recording has nothing. */
    const inherited = (key: string | symbol): object => {
      const isKnown = label === '' && (key in target || !read(false).state.isPartial);
      return isKnown || typeof key === 'symbol' ? target : lacks(`\`${key}\` of ${quoted(held)}`);
    };
    return new Proxy(target, {
      get: (_, key) => (properties().has(key) ? this.of(properties().get(key)!) : Reflect.get(inherited(key), key)),
      has: (_, key) => properties().has(key) || key in inherited(key),
      ownKeys: () => read(true).parts.flatMap(({ name, property }) => (isPrivate(name, property!.key) ? [] : name)),
      getOwnPropertyDescriptor(_, key) {
        if (!properties().has(key)) return void read(true);
        return Reflect.getOwnPropertyDescriptor(target, key) ?? { enumerable: true, configurable: true };
      },
      apply: () => refuse('usage', `A recording runs no code, so it cannot call ${quoted(held)}`),
      ...READ_ONLY,
    });
  }

  #collection(isMap: boolean, read: (needsAll: boolean) => Parts): object {
    const filled = once(() => {
      const members = read(true).parts.filter(({ isMember }) => isMember);
      const keyOf = ({ property }: Held): unknown => this.of({ name: '', value: property!.key, origin: 0 });
      return isMap ? new Map(members.map((each) => [keyOf(each), this.of(each)])) : new Set(members.map(keyOf));
    });
    return new Proxy(isMap ? new Map() : new Set(), {
      get(_, key) {
        const part: unknown = Reflect.get(filled(), key);
        if (typeof part !== 'function') return part;
        return ['add', 'set', 'delete', 'clear'].includes(key as string) ? readOnly : part.bind(filled());
      },
      ...READ_ONLY,
    });
  }

  /** A result that the expression has made, which may hold stand-ins. Node's `inspect` would look behind those. */
  show(result: unknown, depth = 0): string {
    const held = this.heldBy(result);
    if (held !== undefined) return preview(this.#viewpoint.stream.values, held.value!);
    if (typeof result === 'string') return JSON.stringify(result);
    if (typeof result === 'bigint') return `${result}n`;
    if (typeof result !== 'object' || result === null || result instanceof RegExp) return String(result);
    if (depth > 2) return '{…}';
    const isList = Symbol.iterator in result;
    const entries = isList ? [...(result as Iterable<unknown>)].entries() : Object.entries(result);
    const parts = [...entries].map(
      ([key, part]) =>
        () =>
          (isList ? '' : `${key}: `) + this.show(part, depth + 1),
    );
    const shown = [...parts.slice(0, MOST_SHOWN).map((part) => part()), ...(parts.length > MOST_SHOWN ? ['…'] : [])];
    return isList ? `[${shown.join(', ')}]` : shown.length === 0 ? '{}' : `{ ${shown.join(', ')} }`;
  }
}

const isPrivate = (name: string, key: Value): boolean => key.type === 'string' && key.text !== name;
