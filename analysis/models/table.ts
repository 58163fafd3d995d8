// Which built-in has which model. To add one, write the model and name it here.
import assert from 'node:assert';
import util from 'node:util';
import { asserting, checking } from '../calls/assertions.ts';
import { Callee, recogniseWith } from '../calls/callee.ts';
import type { Model, Shortcut } from '../calls/invocation.ts';
import { cellOf } from '../calls/promises.ts';
import { domConstructor } from '../dom/install.ts';
import { keepUnstamped } from '../heap/shadow.ts';
import {
  getPrototypeOf,
  hasOwn,
  matches,
  ownKeys,
  peekOwn,
  SafeWeakMap,
  startsWith,
  type AnyFunction,
} from '../intrinsics.ts';
import { exiting } from '../links/endings.ts';
import { linkedJsonFunctions } from '../links/json.ts';
import { platform } from '../platform/platform.ts';
import { recogniseResolver } from '../packages/resolvers.ts';
import { findResolutionsWith } from '../record/summaries.ts';
import { installSpies } from '../spies/install.ts';
import { recogniseSpy } from '../spies/methods.ts';
import { arrayCallbacks } from './array-callbacks.ts';
import { arrayFunctions, arrayMethods, newArray, pushShortcut } from './array.ts';
import { bufferFunctions, bufferMethods, newView, numberAccess, typedArrayMethods } from './binary.ts';
import { collectionMethods, mapFunctions, newCollection } from './collections.ts';
import { pure, reads, shallow, type Models } from './common.ts';
import { functionMethods, reflectCalls } from './function.ts';
import { newFunction } from './generated.ts';
import { generatorMethods, iterableMethods, iteratorMethods, listIterators } from './iterators.ts';
import { clone, jsonFunctions } from './json.ts';
import { deferring, inherits, printing, requiring } from './node.ts';
import { objectFunctions, objectMethods, reflectFunctions } from './object.ts';
import { newPromise, promiseFunctions, promiseMethods } from './promise.ts';
import { newProxy, proxyFunctions } from './proxy.ts';
import { calleeWith, registeredCallee } from './registry.ts';
import { execShortcut, hasOwnShortcut, isArrayShortcut, memberShortcut, toObjectShortcut } from './shortcuts.ts';
import { sortMethods } from './sort.ts';
import { readsDate, regExpMethods, setsDate, stringMethods } from './text.ts';

const modelled = new SafeWeakMap<object, Callee>();

/** The first model given for a function stands. */
export function model(callee: unknown, its: Model | undefined): void {
  if (typeof callee !== 'function' || its === undefined || modelled.has(callee)) return;
  modelled.set(callee, calleeWith(its));
}

function shortcut(callee: object, its: Shortcut): void {
  modelled.get(callee)!.shortcut = its;
}

/** @startup */
export function methods(owner: object, ...tables: Models[]): void {
  for (const table of tables) {
    for (const names of ownKeys(table)) {
      for (const name of typeof names === 'string' ? names.split(' ') : [names]) {
        // Reading the property, not peeking at it, loads those of Node's globals that are lazy.
        if (hasOwn(owner, name)) model((owner as Record<PropertyKey, unknown>)[name], table[names]);
      }
    }
  }
}

/** @startup */
export function remaining(owner: object, choose: (name: string) => Model | undefined): void {
  for (const name of ownKeys(owner)) if (name !== 'constructor') model(peekOwn(owner, name), choose(String(name)));
}

/** Their objects never change. */
const INTL = ['Collator', 'DateTimeFormat', 'ListFormat', 'NumberFormat', 'PluralRules', 'RelativeTimeFormat'];

export const prototypeOf = (value: object): object => getPrototypeOf(value)!;

function modelLanguage(realm: typeof globalThis): void {
  const TypedArray = prototypeOf(realm.Int8Array) as AnyFunction;
  const generator = prototypeOf(prototypeOf((function* () {})()));
  const asyncGenerator = prototypeOf(prototypeOf((async function* () {})()));
  const iterators = [new realm.Array().keys(), new realm.Map().keys(), new realm.Set().keys()].map(prototypeOf);

  methods(realm, {
    Array: newArray,
    'Map WeakMap': newCollection(true),
    'Set WeakSet': newCollection(false),
    Promise: newPromise,
    Proxy: newProxy,
    Function: newFunction,
    'Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array': newView,
    'Float16Array Float32Array Float64Array BigInt64Array BigUint64Array': newView,
    'Object Boolean ArrayBuffer SharedArrayBuffer DataView WeakRef': shallow,
    'Error TypeError RangeError SyntaxError ReferenceError EvalError URIError AggregateError': pure,
    'String Number BigInt Symbol RegExp Date parseInt parseFloat isNaN isFinite escape unescape': pure,
    'encodeURI encodeURIComponent decodeURI decodeURIComponent': pure,
  });
  methods(realm.Array, arrayFunctions);
  methods(realm.Array.prototype, arrayMethods, arrayCallbacks, sortMethods, listIterators);
  methods(TypedArray, arrayFunctions);
  methods(TypedArray.prototype as object, typedArrayMethods, arrayMethods, arrayCallbacks, sortMethods, listIterators);
  remaining(realm.DataView.prototype, numberAccess);
  methods(realm.ArrayBuffer, { isView: shallow });
  methods(realm.Object, objectFunctions);
  methods(realm.Object.prototype, objectMethods);
  methods(realm.Reflect, reflectFunctions, reflectCalls);
  methods(realm.Proxy, proxyFunctions);
  methods(realm.Function.prototype, functionMethods);
  methods(realm.Map, mapFunctions);
  for (const { prototype } of [realm.Map, realm.Set, realm.WeakMap, realm.WeakSet])
    methods(prototype, collectionMethods);
  methods(realm.Promise, promiseFunctions);
  methods(realm.Promise.prototype, promiseMethods);
  methods(realm.JSON, linkedJsonFunctions, jsonFunctions);
  methods(realm.RegExp.prototype, regExpMethods);
  methods(realm.String.prototype, stringMethods);
  methods(realm.Error, { 'captureStackTrace isError': shallow });
  methods(realm.WeakRef.prototype, { deref: shallow });
  for (const type of INTL.map((name) => peekOwn(realm.Intl, name) as AnyFunction | undefined)) {
    model(type, pure);
    if (type !== undefined) remaining(type.prototype as object, () => pure);
  }
  methods(realm.Error.prototype, { toString: reads });
  remaining(realm.Date.prototype, (name) => (startsWith(name, 'set') ? setsDate : readsDate));
  for (const owner of [realm.Math, realm.Date, realm.RegExp]) remaining(owner, () => pure);
  for (const type of [realm.String, realm.Number, realm.Boolean, realm.BigInt, realm.Symbol]) {
    remaining(type, () => pure);
    remaining(type.prototype, () => pure);
  }
  methods(generator, generatorMethods(false));
  methods(asyncGenerator, generatorMethods(true));
  for (const owner of [prototypeOf(generator), prototypeOf(asyncGenerator)]) methods(owner, iterableMethods);
  for (const owner of [...iterators, prototypeOf(''[Symbol.iterator]()), prototypeOf(''.matchAll(/(?:)/g))]) {
    methods(owner, iteratorMethods);
    keepUnstamped(owner);
  }
  shortcut(realm.Array.prototype.push, pushShortcut);
  shortcut(realm.Object, toObjectShortcut);
  shortcut(realm.Array.isArray, isArrayShortcut);
  shortcut(realm.Object.prototype.hasOwnProperty, hasOwnShortcut);
  shortcut(realm.RegExp.prototype.exec, execShortcut);
  for (const { prototype } of [realm.Map, realm.WeakMap]) shortcut(prototype.get, memberShortcut('value'));
  for (const { prototype } of [realm.Map, realm.Set, realm.WeakMap, realm.WeakSet])
    shortcut(prototype.has, memberShortcut('key'));
  for (const type of [
    realm.Object,
    realm.Array,
    realm.String,
    realm.Number,
    realm.RegExp,
    realm.Promise,
    realm.Map,
    realm.Set,
  ]) {
    keepUnstamped(type);
    keepUnstamped(type.prototype);
  }
}

/** What Node and the playground both offer. */
function modelCommon(): void {
  methods(globalThis, {
    'setTimeout setInterval': deferring(2),
    'setImmediate queueMicrotask': deferring(1),
    'clearTimeout clearInterval clearImmediate': shallow,
    structuredClone: clone,
    'atob btoa': pure,
  });
  methods(process, { nextTick: deferring(1), exit: exiting, 'cwd hrtime uptime cpuUsage memoryUsage': shallow });
  model(process.hrtime.bigint, shallow);
  methods(Buffer, bufferFunctions);
  methods(Buffer.prototype as object, bufferMethods);
  remaining(Buffer.prototype as object, numberAccess);
  remaining(console, () => printing);
  for (const bare of [assert, assert.ok, assert.strict]) model(bare, asserting);
  for (const owner of [assert, assert.strict]) remaining(owner, (name) => (matches(/^[A-Z]/, name) ? pure : checking));
  remaining(util.types, () => shallow);
  methods(util, { 'format inspect isDeepStrictEqual': pure });
  methods(util, { inherits });
  methods(prototypeOf(performance), { now: shallow });
}

const REQUIRE = new Callee();
REQUIRE.model = requiring;
const RESOLVE = new Callee();
RESOLVE.model = pure;

/** Each module has a `require` of its own. */
const isRequire = (callee: AnyFunction): boolean => hasOwn(callee, 'resolve') && hasOwn(callee, 'extensions');
const isResolve = (callee: AnyFunction): boolean => hasOwn(callee, 'paths') && peekOwn(callee, 'name') === 'resolve';

const recognise = (callee: AnyFunction): Callee | undefined =>
  registeredCallee(callee) ??
  modelled.get(callee) ??
  recogniseResolver(callee) ??
  (isRequire(callee) ? REQUIRE : isResolve(callee) ? RESOLVE : (recogniseSpy(callee) ?? domConstructor(callee)));

/** @startup */
export function installModels(): void {
  modelLanguage(globalThis);
  // Under Jest, the arrays and promises that Node makes belong to another realm.
  if (platform !== undefined && platform.global !== globalThis) modelLanguage(platform.global);
  modelCommon();
  findResolutionsWith((promise) => cellOf(promise)?.value);
  // A program makes closures by the million, and of all that is known here such a one can only be a spy.
  recogniseWith((callee, isProgram) => (isProgram ? recogniseSpy(callee) : recognise(callee)));
  installSpies();
}
