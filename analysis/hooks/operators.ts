// The probes that carry out an operation between two hooks.
import { isConstructor } from '../calls/constructors.ts';
import { failBareAssertion } from '../disguise/bare-assertion.ts';
import { refusalOf } from '../disguise/refusals.ts';
import {
  asyncIteratorKey,
  getPrototypeOf,
  hasOwn,
  isProxy,
  iteratorKey,
  ownKeys,
  peek,
  type AnyFunction,
} from '../intrinsics.ts';
import type { BinaryEvent, CallEvent, GetEvent, SetEvent, UnaryEvent, UpdateEvent } from './api.ts';
import { calling } from './frames.ts';
import { hooked, remade } from './generated.ts';
import { on } from './hooks.ts';
import type { Operations } from './operations.ts';
import { siteAt } from './sites.ts';
import { pass } from './values.ts';

/** A property whose object and key have been evaluated. Only the program's own code can reach `#x` and `super.x`. */
interface Place {
  object: unknown;
  key: unknown;
  getter: ((object: unknown, key: unknown) => unknown) | undefined;
  setter: ((object: unknown, key: unknown, value: unknown) => unknown) | undefined;
  /** Once it is loaded. */
  value: unknown;
}

const isThere = (value: unknown): boolean => value !== undefined && value !== null;

function mayIterate(object: object): boolean {
  for (let holder: object | null = object; holder !== null; holder = getPrototypeOf(holder))
    if (isProxy(holder) || hasOwn(holder, iteratorKey) || hasOwn(holder, asyncIteratorKey)) return true;
  return false;
}

export class Operators {
  /** What a test has set aside for the code that follows it at once, which saves that code a temporary. */
  held: unknown = undefined;
  readonly #realm: Operations;

  constructor(realm: Operations) {
    this.#realm = realm;
  }

  at(object: unknown, key: unknown, getter?: Place['getter'], setter?: Place['setter']): Place {
    return { object, key, getter, setter, value: undefined };
  }

  get(id: number, { object, key, getter = this.#realm.get }: Place): unknown {
    if (on.beforeGet === undefined && on.get === undefined) return getter(object, key);
    const site = siteAt(id);
    const { isComputed = false, isCompound = false, isMethod: isCallee = false } = site.details;
    const event: GetEvent = { site, object, key, isComputed, isCompound, isCallee, skip: false, result: undefined };
    on.beforeGet?.(event);
    if (!event.skip) event.result = getter(event.object, event.key);
    on.get?.(event);
    return event.result;
  }

  load(id: number, place: Place): Place {
    place.value = this.get(id, place);
    return place;
  }

  set(id: number, { object, key, setter }: Place, value: unknown): unknown {
    const site = siteAt(id);
    const { isComputed = false, isCompound = false, isSloppy } = site.details;
    const event: SetEvent = { site, object, key, value, isComputed, isCompound, skip: false, result: undefined };
    on.beforeSet?.(event);
    if (!event.skip) (setter ?? this.#realm[isSloppy ? 'sloppy' : 'strict'].set)(event.object, event.key, event.value);
    event.result = event.value;
    on.set?.(event);
    return event.result;
  }

  modify(operator: number, id: number, place: Place, right: unknown): unknown {
    return this.set(id, place, this.binary(operator, place.value, right));
  }

  binary(id: number, left: unknown, right: unknown): unknown {
    const site = siteAt(id);
    const event: BinaryEvent = { site, operator: site.details.operator!, left, right, skip: false, result: undefined };
    on.beforeBinary?.(event);
    const table = site.details.isSloppy ? this.#realm.sloppy : this.#realm.strict;
    if (!event.skip) event.result = table[event.operator](event.left, event.right);
    on.binary?.(event);
    return event.result;
  }

  unary(id: number, operand: unknown): unknown {
    const site = siteAt(id);
    const event: UnaryEvent = { site, operator: site.details.operator!, operand, skip: false, result: undefined };
    on.beforeUnary?.(event);
    if (!event.skip) event.result = this.#realm.unary[event.operator](event.operand);
    on.unary?.(event);
    return event.result;
  }

  update(id: number, operand: unknown, store: (value: unknown) => unknown): unknown {
    const site = siteAt(id);
    const { isPrefix = false } = site.details;
    const operator = site.details.operator as UpdateEvent['operator'];
    const event: UpdateEvent = { site, operator, isPrefix, operand, value: undefined, skip: false, result: undefined };
    on.beforeUpdate?.(event);
    if (!event.skip) {
      const stepped = this.#realm.step(event.operand, operator === '++');
      event.result = stepped[0];
      event.value = stepped[1];
    }
    const stored = store(event.value);
    if (isPrefix) event.result = stored;
    on.update?.(event);
    return event.result;
  }

  updateAt(id: number, setting: number, place: Place): unknown {
    return this.update(id, place.value, (value) => this.set(setting, place, value));
  }

  /** For a method, `target` is its place; nothing if an optional chain was cut short. */
  call(id: number, target: unknown, args: unknown[]): unknown {
    const site = siteAt(id);
    const realm = this.#realm;
    const { isMethod = false, isNew = false, quote, text } = site.details;
    const place = isMethod ? (target as Place | undefined) : undefined;
    const callee = isMethod ? place?.value : target;
    const event: CallEvent = {
      site,
      callee,
      receiver: place?.object,
      args,
      isNew,
      isMethod,
      skip: false,
      result: undefined,
    };
    on.beforeCall?.(event);
    if (!event.skip) {
      const called = (calling.callee = event.callee) as AnyFunction;
      if (isNew ? !isConstructor(called) : typeof called !== 'function')
        throw new realm.TypeError(`${quote} is not a ${isNew ? 'constructor' : 'function'}`);
      if (text !== undefined && !event.args[0]) failBareAssertion(called, event.args[0], text);
      const given = called === realm.eval ? [hooked(site, event.args[0], false)] : event.args;
      const result: unknown = isNew ? realm.construct(called, given) : realm.apply(called, event.receiver, given);
      event.result = called === realm.Function ? remade(site, realm, result as AnyFunction) : result;
    }
    on.call?.(event);
    return event.result;
  }

  /** The argument of what looks like a direct `eval`. */
  code(id: number, callee: unknown, code: unknown): unknown {
    return callee === this.#realm.eval ? hooked(siteAt(id), code, true) : code;
  }

  /** The value of a global, with no getter fired. */
  global(name: string): unknown {
    return peek(this.#realm.global, name);
  }

  hasGlobal(name: string): boolean {
    return name in this.#realm.global;
  }

  /** Passes a value on to be taken apart, unless the engine would refuse it in words that quote a probe. */
  source(id: number, value: unknown): unknown {
    const { quote, isIterated } = siteAt(id).details;
    if (isThere(value) && (!isIterated || mayIterate(this.#realm.box(value)))) return value;
    throw new this.#realm.TypeError(refusalOf(quote!, value));
  }

  /** A computed key, converted. */
  key(given: unknown): unknown {
    return (this.held = ownKeys({ [given as string]: 0 })[0]);
  }

  test(id: number, value: unknown): unknown {
    return (this.held = pass('condition', id, value));
  }

  /** For `??` and `?.`. */
  present(id: number, value: unknown): unknown {
    const outcome = pass('condition', id, isThere(value));
    this.held = value;
    return outcome;
  }

  /** For `object.method?.()`. */
  presentAt(id: number, place: Place | undefined): unknown {
    const outcome = this.present(id, place?.value);
    this.held = place;
    return outcome;
  }

  /** Whether a logical assignment to a property takes place. It holds the place if so, and else the value. */
  assigns(id: number, place: Place): boolean {
    const { operator } = siteAt(id).details;
    const outcome = operator === '??' ? this.present(id, place.value) : this.test(id, place.value);
    const assigns = !outcome !== (operator === '&&');
    if (assigns) this.held = place;
    return assigns;
  }

  /** A `switch` compares `true` with each of these. Its subject is held before each label, and again after it. */
  matches(comparison: number, id: number, subject: unknown, label: unknown): boolean {
    const outcome = !!pass('condition', id, this.binary(comparison, subject, label));
    this.held = subject;
    return outcome;
  }

  hold(subject: unknown): true {
    this.held = subject;
    return true;
  }
}
