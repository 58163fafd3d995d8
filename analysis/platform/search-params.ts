// URLSearchParams, by name.
import { URLSearchParams } from 'node:url';
import { presenceOf, type Origin } from '../../trace/format.ts';
import { Callback } from '../calls/callback.ts';
import type { Finish, Invocation, Model } from '../calls/invocation.ts';
import { extraOf, makeSpecial, normalKey, shadowOf, slotOf } from '../heap/shadow.ts';
import { clobber, originOf } from '../heap/slots.ts';
import {
  append,
  getPrototypeOf,
  isObject,
  isProxy,
  keys,
  peekOwn,
  SafeMap,
  SafeWeakMap,
  toText,
  uncurry,
} from '../intrinsics.ts';
import { deepOrigin, halfOf, isCallable, recordItems, type Models } from '../models/common.ts';
import { follow, type Part } from '../models/iterators.ts';
import { fresh } from '../models/lists.ts';
import { join, joinAll } from '../record/steps.ts';
import { logRewrite } from '../record/values.ts';
import { attempt, setState } from './state.ts';

const valuesOf = uncurry(URLSearchParams.prototype.getAll) as (params: object, name: string) => string[];
const namesOf = uncurry(URLSearchParams.prototype.keys) as (params: object) => object;
export const PARAMS_ITERATOR = getPrototypeOf(new URLSearchParams().keys()) as { next(): { value?: string } };
const nextName = uncurry(PARAMS_ITERATOR.next) as (iterator: object) => { value?: string };

/** The values of one name: first those that `base` explains, and then one for each that was added. */
interface Named {
  base: Origin;
  added: Origin[];
}

export class Params {
  readonly #object: object;
  #names = new SafeMap<string, Named>();
  /** Explains the names that no call has touched: the text that was parsed. */
  #text: Origin;
  /** The calls that have removed or moved entries. */
  #changes: Origin = 0;
  /** For those of a URL: the latest assignment that has replaced its whole query. */
  assigned: () => Origin = () => 0;
  #seenAssignment: Origin = 0;

  constructor(object: object, text: Origin) {
    this.#object = object;
    this.#text = text;
    const shadow = shadowOf(object);
    makeSpecial(shadow);
    extraOf(shadow).forwarder = { originOf: (key) => (key === 'size' ? this.extent() : slotOf(shadow, key)) };
    setState(object, text);
    known.set(object, this);
  }

  /** Gives what untraced code may have changed, after catching up with the URL. */
  #refresh(): Origin {
    const assignment = this.assigned();
    if (assignment !== this.#seenAssignment) {
      this.#names = new SafeMap();
      this.#text = this.#seenAssignment = assignment;
      this.#changes = 0;
    }
    return shadowOf(this.#object).clobber;
  }

  #named(name: string): Named {
    this.#refresh();
    if (!this.#names.has(name)) this.#names.set(name, { base: this.#text, added: [] });
    return this.#names.get(name)!;
  }

  /** The origin of a name's value at `index`, or of there being none. */
  valueAt(name: string, index: number): Origin {
    const unseen = this.#refresh();
    const { base, added } = this.#names.get(name) ?? { base: this.#text, added: [] };
    const at = index - valuesOf(this.#object, name).length + added.length;
    return join(at >= 0 && at < added.length ? added[at] : base, unseen);
  }

  /** What the number of a name's values depends on. */
  extentOf(name: string): Origin {
    const { base, added } = this.#named(name);
    let origin = join(base, shadowOf(this.#object).clobber);
    for (let i = 0; i < added.length; i++) origin = join(origin, presenceOf(added[i]));
    return origin;
  }

  /** What the number of all entries depends on. */
  extent(): Origin {
    const origins = [this.#refresh(), this.#text, this.#changes];
    this.#names.forEach((_, name) => append(origins, this.extentOf(name)));
    return joinAll(origins);
  }

  all(): Origin {
    const origins = [this.#refresh(), this.#text, this.#changes];
    this.#names.forEach(({ added }) => append(origins, joinAll(added)));
    return joinAll(origins);
  }

  add(name: string, origin: Origin): void {
    append(this.#named(name).added, origin);
    setState(this.#object, join(extraOf(shadowOf(this.#object)).state, origin));
  }

  /** `origin` has removed the name's values. With `some`, it has left an unknown part of them. */
  remove(name: string, origin: Origin, some: boolean): void {
    const { base, added } = this.#named(name);
    const left = some ? join(base, joinAll(added)) : 0;
    this.#names.set(name, { base: join(left, origin), added: [] });
    this.change(join(left, origin));
  }

  change(origin: Origin): void {
    this.#refresh();
    this.#changes = join(this.#changes, origin);
    setState(this.#object, this.all());
  }

  /** Gives a function for the origin of each value in turn. */
  walk(): () => Origin {
    const names = namesOf(this.#object);
    const seen = new SafeMap<string, number>();
    return () => {
      const name = nextName(names).value ?? '';
      seen.set(name, (seen.get(name) ?? 0) + 1);
      return this.valueAt(name, seen.get(name)! - 1);
    };
  }
}

const known = new SafeWeakMap<object, Params>();

/** Nothing if it would run the program's code to turn the value into a name. */
const nameIn = (value: unknown): string | undefined =>
  isObject(value) || typeof value === 'symbol' ? undefined : toText(value);

export const newParams: Model = (call) => {
  const given = call.args[0];
  if (!isObject(given)) return (made: object) => (new Params(made, call.inputs), call.step);
  if (isProxy(given)) return undefined;
  const items = recordItems(call, 0);
  return (made: object) => {
    const names = items === undefined ? keys(given) : [];
    const params = new Params(made, call.derive(call.origin(0), call.collected));
    for (let i = 0; i < names.length; i++) {
      const origin = join(originOf(given, normalKey(names[i])), deepOrigin([peekOwn(given, names[i])]));
      params.add(names[i], call.derive(join(call.origin(0), call.collected), origin));
    }
    for (let i = 0; items !== undefined && i < items.values.length; i++) {
      const name = nameIn(peekOwn(items.values[i], 0));
      const origin = call.derive(join(halfOf(items, i, 0), halfOf(items, i, 1)), deepOrigin([items.values[i]]));
      if (name === undefined) clobber(shadowOf(made), join(origin, shadowOf(made).clobber));
      else params.add(name, origin);
    }
    return call.step;
  };
};

/** Those that Node or untraced code has made start with nothing known beyond the object itself. */
function onParams(model: (call: Invocation, params: Params) => Finish | undefined): Model {
  return (call) => {
    const object = call.receiver as object;
    if (attempt(namesOf, object) === undefined) return undefined;
    return model(call, known.get(object) ?? new Params(object, 0));
  };
}

function byName(finish: (call: Invocation, params: Params, name: string, result: never) => Origin): Model {
  return onParams((call, params) => {
    const name = nameIn(call.args[0]);
    return name === undefined ? undefined : (result) => finish(call, params, name, result);
  });
}

function changing(change: (params: Params, name: string, origin: Origin, call: Invocation) => void): Model {
  return byName((call, params, name) => {
    change(params, name, call.derive(call.originsFrom(0), join(deepOrigin(call.args), call.collected)), call);
    logRewrite(call.receiver as object);
    return call.step;
  });
}

function over(part: Part): Model {
  return onParams((call, params) => (iterator: object) => {
    const next = params.walk();
    const stepper = {
      next: () => {
        const value = next();
        return { key: value, value };
      },
      extent: () => params.extent(),
    };
    return follow(call, iterator, stepper, part);
  });
}

export const paramsMethods: Models = {
  get: byName((call, params, name) => call.derive(params.valueAt(name, 0), call.origin(0))),
  getAll: byName((call, params, name, list: string[]) => {
    const origins: Origin[] = [];
    for (let i = 0; i < list.length; i++) append(origins, params.valueAt(name, i));
    return fresh(call, list, origins, call.origin(0), params.extentOf(name));
  }),
  has: byName((call, params, name) =>
    call.derive(call.args.length > 1 ? params.all() : params.extentOf(name), call.originsFrom(0)),
  ),
  append: changing((params, name, origin) => params.add(name, origin)),
  set: changing((params, name, origin) => {
    params.remove(name, 0, false);
    params.add(name, origin);
  }),
  delete: changing((params, name, origin, call) => params.remove(name, origin, call.args[1] !== undefined)),
  sort: onParams((call, params) => () => (params.change(call.step), call.step)),
  toString: onParams((call, params) => () => call.derive(params.all())),
  forEach: onParams((call, params) => {
    if (!isCallable(call.args[0])) return undefined;
    const callback = new Callback(call, 0, call.origin(1));
    const next = params.walk();
    call.replace(0, function (this: unknown, ...args: unknown[]) {
      const origin = call.derive(next());
      callback.run(this, args, origin, origin, call.step);
    });
    return () => call.step;
  }),
  keys: over('key'),
  values: over('value'),
  entries: over('entry'),
};
