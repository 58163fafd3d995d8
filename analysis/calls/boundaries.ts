// Tells what kind of untraced code a call goes into, so that a slice can say what it may be missing.
import { Boundary } from '../../trace/format.ts';
import { host } from '../host.ts';
import {
  functionText,
  getPrototypeOf,
  hasOwn,
  includes,
  indexOf,
  isObject,
  isProxy,
  ownKeys,
  peek,
  peekOwn,
  realm,
  SafeMap,
  SafeSet,
  SafeWeakMap,
  split,
  type AnyFunction,
} from '../intrinsics.ts';
import { platform } from '../platform/platform.ts';
import { calleeOf } from './callee.ts';
import type { Invocation } from './invocation.ts';
import { tableOf } from './names.ts';

/** Node's modules. Those with no boundary give only what follows from the objects that they are given, or chance. */
const MODULES = tableOf<Boundary>([
  ['buffer crypto os punycode querystring string_decoder timers timers/promises url util zlib', Boundary.None],
  ['fs fs/promises', Boundary.File],
  ['dgram dns http http2 https net tls', Boundary.Network],
  ['child_process cluster', Boundary.Process],
  ['worker_threads', Boundary.Thread],
  ['events readline stream stream/consumers stream/promises', Boundary.Events],
]);

/** Classes and objects, by name, since looking at some of them would make Node load them. */
const CLASSES: SafeMap<unknown, Boundary> = tableOf<Boundary>([
  ['Dir FileHandle FSWatcher', Boundary.File],
  ['ClientRequest IncomingMessage Response _Response Server Socket WebSocket _WebSocket', Boundary.Network],
  ['ChildProcess process', Boundary.Process],
  ['Atomics BroadcastChannel MessageChannel MessagePort Worker', Boundary.Thread],
  ['EventEmitter EventTarget', Boundary.Events],
  ['MockFunctionContext MockTracker', Boundary.Spy],
]);

const LANGUAGE = split(
  'Array ArrayBuffer DataView Function Intl Iterator JSON Map Object Promise Reflect RegExp Set SharedArrayBuffer String Uint8Array',
  ' ',
);
const WEB_CLASSES = tableOf<Boundary>([
  ['Blob Event Headers TextDecoder TextEncoder URL URLSearchParams', Boundary.None],
  [
    'AbortController AbortSignal EventTarget ReadableStream ReadableStreamDefaultReader TransformStream',
    Boundary.Events,
  ],
]);
/** Since Node 22, even a look at the descriptor of these loads their module, which would call the program's built-ins. */
const LAZY_CLASSES = tableOf<string>([
  ['Headers', 'NativeModule internal/deps/undici/undici'],
  ['ReadableStream ReadableStreamDefaultReader', 'NativeModule internal/webstreams/readablestream'],
  ['TransformStream', 'NativeModule internal/webstreams/transformstream'],
]);
/** A module holds a class, which holds its prototype, which holds the methods. */
const DEEPEST = 3;
const { toStringTag } = Symbol;

const known = new SafeWeakMap<object, Boundary>();
const entered = new SafeSet<unknown>();

function enter(owner: unknown, boundary: Boundary, depth: number, isWanted: (callee: object) => boolean): void {
  if (!isObject(owner) || isProxy(owner) || known.has(owner)) return;
  if (typeof owner === 'function' && !isWanted(owner)) return;
  known.set(owner, boundary);
  const names = depth < DEEPEST ? ownKeys(owner) : [];
  for (let i = 0; i < names.length; i++) {
    const member = peekOwn(owner, names[i]);
    if (typeof member === 'function' || names[i] === 'prototype') enter(member, boundary, depth + 1, isWanted);
  }
}

const isNative = (callee: object): boolean => indexOf(functionText(callee), '[native code]') >= 0;

/** Of Jest, Vitest, sinon or Jasmine. Those of `node:test` are proxies, which cannot be told from others. */
export const isSpy = (value: unknown): boolean =>
  typeof value === 'function' &&
  !isProxy(value) &&
  (hasOwn(value, '_isMockFunction') ||
    hasOwn(value, 'isSinonProxy') ||
    (hasOwn(value, 'and') && hasOwn(value, 'calls')));

const isGenuine = (callee: object): boolean => !isSpy(callee);

/** For a part of a module that Node makes only when it is first read, such as `fs.promises`. */
export function enterLatePart(part: object, boundary: Boundary): void {
  enter(part, boundary, 0, isGenuine);
}

/** Enters the built-ins that have been loaded since the last time. A polyfill or a spy in their place is left out. */
export function catchUp(): void {
  if (entered.size === 0) {
    entered.add(realm);
    for (let i = 0; i < LANGUAGE.length; i++) enter(peekOwn(realm, LANGUAGE[i]), Boundary.None, 0, isNative);
  }
  MODULES.forEach((boundary, name) => {
    const module = entered.has(name) ? undefined : host.loadedBuiltin(name as string);
    if (module === undefined) return;
    entered.add(name);
    enter(module, boundary, 0, isGenuine);
  });
  WEB_CLASSES.forEach((boundary, name) => {
    const entry = LAZY_CLASSES.get(name);
    if (entry === undefined || platform === undefined || includes(platform.loaded, entry))
      enter(peekOwn(realm, name as string), boundary, 1, isGenuine);
  });
}

/** Whether this is a class such as `Array`, which has no state, or a module such as `fs`, whose state is outside the process. */
export function isStateless(value: unknown): boolean {
  const boundary = isObject(value) ? known.get(value) : undefined;
  if (typeof value === 'function') return boundary === Boundary.None;
  return boundary === Boundary.File || boundary === Boundary.Process || boundary === Boundary.Thread;
}

/** The boundary behind an object of one of Node's classes, or of a subclass. */
export function boundaryOfObject(object: unknown): Boundary | undefined {
  for (let each = object; isObject(each) && !isProxy(each); each = getPrototypeOf(each)) {
    const name = peekOwn(typeof each === 'function' ? each : peekOwn(each, 'constructor'), 'name');
    // Only the streams of `node:fs` have a path. Standard input may have the same class name.
    const isFileStream = (name === 'ReadStream' || name === 'WriteStream') && hasOwn(object as object, 'path');
    const boundary = isFileStream ? Boundary.File : (CLASSES.get(name) ?? CLASSES.get(peekOwn(each, toStringTag)));
    if (boundary !== undefined) return boundary;
  }
  return undefined;
}

function isBuiltInIterator(object: unknown): boolean {
  const tag = peek(object, toStringTag);
  return tag === 'Iterator Helper' || tag === 'URLSearchParams Iterator' || tag === 'Headers Iterator';
}

function classify(callee: AnyFunction, receiver: unknown, constructs: boolean): Boundary {
  if (isSpy(callee)) return Boundary.Spy;
  if (!known.has(callee)) catchUp();
  if (calleeOf(callee).model !== undefined) return Boundary.None;
  // Node makes some members of a module only when they are first read.
  const isOfModule = isObject(receiver) && typeof receiver !== 'function' && known.has(receiver);
  const boundary = known.get(callee) ?? (isOfModule ? known.get(receiver) : undefined);
  if (boundary === Boundary.None || isBuiltInIterator(receiver)) return Boundary.None;
  if (peekOwn(callee, 'name') === 'fetch' && callee === peekOwn(realm, 'fetch')) return Boundary.Network;
  const ofObject = boundaryOfObject(constructs ? callee : receiver);
  // Many classes of packages extend an emitter, which says nothing of their own methods.
  return boundary === undefined && ofObject === Boundary.Events
    ? Boundary.Untraced
    : (ofObject ?? boundary ?? Boundary.Untraced);
}

/** What was found for each callee, with the prototype of its receiver, as one method serves many classes. */
const latest = new SafeWeakMap<object, { prototype: unknown; boundary: Boundary }>();

export function boundaryOf({ callee, receiver, constructs, args }: Invocation): Boundary {
  if (typeof callee !== 'function') return Boundary.None;
  const prototype = isObject(receiver) && !isProxy(receiver) ? getPrototypeOf(receiver) : undefined;
  let found = latest.get(callee);
  if (found === undefined || found.prototype !== prototype)
    latest.set(callee, (found = { prototype, boundary: classify(callee, receiver, constructs) }));
  const { boundary } = found;
  // In `once(worker, 'message')` or `text(response)`, the emitter says more than the function does.
  return boundary === Boundary.Events && args.length > 0 ? (boundaryOfObject(args[0]) ?? boundary) : boundary;
}
