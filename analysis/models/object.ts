// Object and Reflect, property by property.
import { presenceOf, type Origin } from '../../trace/format.ts';
import { calleeAt } from '../calls/callee.ts';
import { frame, passBlanket, type Finish, type Invocation, type Model } from '../calls/invocation.ts';
import { isTrapped, passToTrap } from '../calls/traps.ts';
import { removalsOf } from '../heap/contents.ts';
import { ACCESSOR, ownValue } from '../heap/entries.ts';
import { lockObject, lockProperty, unlockProperty } from '../heap/locks.ts';
import { hideSlot, normalKey, shadowOf, type Key } from '../heap/shadow.ts';
import { assign, blameLock, originOf, remove, reparent } from '../heap/slots.ts';
import {
  append,
  isHiddenStack,
  isObject,
  isProxy,
  keys,
  noteDefinition,
  ownKeys,
  peekOwn,
  safeDescriptor,
  some,
  tail,
} from '../intrinsics.ts';
import { noteListing, noteValues } from '../record/redaction.ts';
import { join, joinAll } from '../record/steps.ts';
import { grouping } from './collections.ts';
import { deepOrigin, halfOf, mark, recordItems, shallow, type Models } from './common.ts';
import { fresh, type List } from './lists.ts';

/** What stands behind a proxy, as far as is known. */
function behind(object: object): object | undefined {
  let current: object | undefined = object;
  while (current !== undefined && isProxy(current)) current = shadowOf(current).extra?.forwarder?.target;
  return current;
}

/** A model of a function whose first argument is an object. Of a primitive, there is nothing more to know. */
function onObject(model: (call: Invocation, object: object) => Finish | undefined): Model {
  return (call) => (isObject(call.args[0]) ? model(call, call.args[0]) : shallow(call));
}

function onProperty(model: (call: Invocation, object: object, key: Key) => Finish): Model {
  return onObject((call, object) =>
    isObject(call.args[1]) ? undefined : model(call, object, normalKey(call.args[1])),
  );
}

/** The origin of a value that a built-in has read. A getter's result is among those that the call collected. */
function valueOf(call: Invocation, object: object, key: Key): Origin {
  const computed = isProxy(object) || ownValue(object, key) === ACCESSOR;
  return join(originOf(object, key), computed ? call.collected : 0);
}

function listing(part: 'key' | 'value' | 'entry'): Model {
  return onObject((call, object) => (result: List) => {
    const holder = behind(object);
    const names = part === 'key' ? result : holder === undefined ? [] : keysQuietly(holder);
    // What a package finds among the environment's variables reaches a value only if it hands that to the program.
    for (let i = 0; i < names.length && call.fold === undefined; i++) noteListing(object, names[i] as string);
    if (holder === undefined && part !== 'key') noteValues(result);
    if (names.length !== result.length) return wholesale(call, object);
    const presences: Origin[] = [];
    const origins: Origin[] = [];
    for (let i = 0; i < names.length; i++) {
      const key = normalKey(names[i]);
      append(presences, presenceOf(originOf(object, key)));
      append(origins, part === 'value' ? valueOf(call, object, key) : presences[i]);
      if (part === 'entry') fresh(call, result[i] as List, [presences[i], valueOf(call, object, key)], 0, 0);
    }
    const traps = isProxy(object) ? call.collected : 0;
    return fresh(call, result, origins, join(call.origin(0), traps), join(joinAll(presences), removalsOf(object)));
  });
}

function keysQuietly(object: object): string[] {
  try {
    return keys(object);
  } catch {
    return []; // a namespace with a binding that is not yet initialised
  }
}

/** For a result that cannot be matched to the keys one by one. */
function wholesale(call: Invocation, object: object): Origin {
  const origins = [call.origin(0), call.collected];
  const holder = behind(object);
  const names = holder === undefined ? [] : ownKeys(holder);
  for (let i = 0; i < names.length; i++) append(origins, originOf(holder, normalKey(names[i])));
  return call.derive(joinAll(origins));
}

function defineFrom(call: Invocation, object: object, key: Key, descriptor: unknown, path: Origin): void {
  if (!isObject(descriptor)) return;

  const accessor = peekOwn(descriptor, 'get') ?? peekOwn(descriptor, 'set');
  const unchanged = accessor === undefined && safeDescriptor(descriptor, 'value') === undefined;
  const holder = behind(object);
  const origin = call.derive(path, unchanged ? originOf(object, key) : originOf(descriptor, 'value'));
  if (holder === undefined || isTrapped(object, 'defineProperty')) return;
  unlockProperty(holder, key);
  assign(holder, key, origin, peekOwn(holder, key));
  // Most properties that are read-only by default are never written again, and a lock would slow their objects down.
  if (peekOwn(descriptor, 'writable') === false && typeof holder !== 'function')
    lockProperty(holder, key, call.derive(path, originOf(descriptor, 'writable')));
  // Instrumented code takes a slot for a sign that no getter will run.
  if (accessor !== undefined) hideSlot(shadowOf(holder), key);
}

const namesOf = (descriptors: unknown): PropertyKey[] =>
  isObject(descriptors) && !isProxy(descriptors) ? ownKeys(descriptors) : [];

function defineAll(call: Invocation, object: object, descriptors: unknown): void {
  const names = namesOf(descriptors);
  for (let i = 0; i < names.length; i++) {
    const key = normalKey(names[i]);
    defineFrom(call, object, key, peekOwn(descriptors, key), join(call.origin(1), originOf(descriptors, key)));
  }
}

function describe(call: Invocation, descriptor: unknown, origin: Origin): Origin {
  if (isObject(descriptor)) mark(descriptor, 'value', call.derive(origin));
  return call.derive(presenceOf(origin), call.originsFrom(0));
}

const sameObject = (call: Invocation): Origin => call.derive(call.origin(0));

/** Visits each property that `Object.assign` copies, in its order. */
function forEachAssigned(call: Invocation, visit: (key: Key, origin: Origin) => void): void {
  for (let i = 1; i < call.args.length; i++) {
    const source = call.args[i];
    const holder = isObject(source) ? behind(source) : undefined;
    const names = holder === undefined ? [] : ownKeys(holder);
    const path = join(call.origin(0), call.origins[i]);
    for (let j = 0; j < names.length; j++) {
      if (isHiddenStack(holder!, names[j]) || !safeDescriptor(holder!, names[j])?.enumerable) continue;
      const key = normalKey(names[j]);
      visit(key, call.derive(valueOf(call, source as object, key), path));
    }
  }
}

function assignAll(call: Invocation, target: object): Origin {
  forEachAssigned(call, (key, origin) => assign(target, key, origin, peekOwn(target, key)));
  return sameObject(call);
}

/** Fills the registers for the setter or the trap that a built-in's write has led to. */
function passWrite(call: Invocation, tag: number, address: Origin, value: Origin): void {
  const { trap } = calleeAt(tag);
  if (trap !== undefined) return passToTrap(call.step, address, trap === 'writing' ? value : address);
  passBlanket(call.step, value);
  frame.self = address;
}

/** The `set` trap runs once for each property. If other code runs in between, the count cannot be relied on. */
function assignThroughTrap(call: Invocation): Finish {
  const origins: Origin[] = [];
  forEachAssigned(call, (_key, origin) => append(origins, origin));
  let next = some(tail(call.args, 1), isProxy) ? origins.length : 0;
  call.onEnter = (tag) => {
    if (calleeAt(tag).trap !== 'writing') next = origins.length;
    const value = next < origins.length ? origins[next++] : join(call.contents, call.collectedSoFar);
    passWrite(call, tag, call.inputs, value);
  };
  return () => sameObject(call);
}

const hasKey = onProperty(
  (call, object, key) => () =>
    call.derive(presenceOf(originOf(object, key)), join(call.originsFrom(0), call.collected)),
);

function locking(freezes: boolean): Model {
  return onObject((call, object) => () => {
    const origin = sameObject(call);
    if (!isProxy(object)) lockObject(object, origin, freezes);
    return origin;
  });
}

const isLocked = onObject(
  (call, object) => () => call.derive(call.origin(0), join(shadowOf(object).extra?.lock ?? 0, call.collected)),
);

const shared: Models = {
  defineProperty: onProperty((call, object, key) => {
    noteDefinition(object, key);
    return (result: unknown) => {
      if (result !== false) defineFrom(call, object, key, call.args[2], call.originsFrom(0));
      return sameObject(call);
    };
  }),
  getOwnPropertyDescriptor: onProperty(
    (call, object, key) => (result: unknown) => describe(call, result, originOf(object, key)),
  ),
  setPrototypeOf: onObject((call, object) => () => {
    reparent(object, call.derive(call.originsFrom(0)));
    return sameObject(call);
  }),
  getPrototypeOf: shallow,
  isExtensible: isLocked,
  preventExtensions: locking(false),
};

export const objectFunctions: Models = {
  ...shared,
  'keys getOwnPropertyNames getOwnPropertySymbols': listing('key'),
  values: listing('value'),
  entries: listing('entry'),
  hasOwn: hasKey,
  is: shallow,
  'isFrozen isSealed': isLocked,
  seal: locking(false),
  freeze: locking(true),
  assign: onObject((call, target) => {
    // A setter is handed something of the sources, never of the target.
    call.onEnter = () => passBlanket(call.step, call.derive(call.originsFrom(0), deepOrigin(tail(call.args, 1))));
    if (isTrapped(target, 'set')) return assignThroughTrap(call);
    return () => assignAll(call, target);
  }),
  create: (call) => (object: object) => {
    defineAll(call, object, call.args[1]);
    return sameObject(call);
  },
  defineProperties: onObject((call, object) => {
    const names = namesOf(call.args[1]);
    for (let i = 0; i < names.length; i++) noteDefinition(object, normalKey(names[i]));
    return () => (defineAll(call, object, call.args[1]), sameObject(call));
  }),
  getOwnPropertyDescriptors: onObject((call, object) => (result: object) => {
    const names = ownKeys(result);
    for (let i = 0; i < names.length; i++) {
      const key = normalKey(names[i]);
      mark(result, key, describe(call, peekOwn(result, key), originOf(object, key)));
    }
    return sameObject(call);
  }),
  fromEntries(call) {
    const items = recordItems(call, 0);
    if (items === undefined) return undefined;
    return (object: object) => {
      for (let i = 0; i < items.values.length; i++) {
        const key = peekOwn(items.values[i], 0);
        if (!isObject(key)) mark(object, normalKey(key), call.derive(halfOf(items, i, 0), halfOf(items, i, 1)));
      }
      return call.derive(call.origin(0));
    };
  },
  groupBy: grouping((groups, given, origin) => {
    const key = isObject(given) ? '' : normalKey(given);
    mark(groups, key, origin);
    return peekOwn(groups, key);
  }),
};

export const objectMethods: Models = {
  'hasOwnProperty propertyIsEnumerable'(call) {
    if (isObject(call.args[0])) return undefined;
    return () => call.derive(presenceOf(originOf(call.receiver, normalKey(call.args[0]))), call.origin(0));
  },
  'toString toLocaleString valueOf isPrototypeOf': shallow,
};

export const reflectFunctions: Models = {
  ...shared,
  ownKeys: listing('key'),
  has: hasKey,
  get: onProperty((call, object, key) => {
    call.onEnter = () => passBlanket(call.step, call.inputs);
    return () => call.derive(originOf(object, key), join(call.originsFrom(0), call.collected));
  }),
  set: onProperty((call, object, key) => {
    call.onEnter = (tag) => passWrite(call, tag, call.derive(call.origin(0), call.origin(1)), call.inputs);
    return (succeeded: boolean) => {
      const receiver = call.args.length > 3 ? call.args[3] : object;
      if (!isObject(receiver) || isTrapped(object, 'set')) return call.derive(call.collected);
      if (succeeded) assign(receiver, key, call.inputs, call.args[2]);
      else blameLock(shadowOf(receiver), key, 'write');
      return call.step;
    };
  }),
  deleteProperty: onProperty((call, object, key) => (succeeded: boolean) => {
    if (isTrapped(object, 'deleteProperty')) return call.derive(call.collected);
    if (succeeded) remove(object, key, call.derive(call.originsFrom(0)));
    else blameLock(shadowOf(object), key, 'delete');
    return call.step;
  }),
};
