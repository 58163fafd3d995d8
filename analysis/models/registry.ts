// Gives functions their models while the program runs, so that none of Node's modules has to be loaded for that.
import { ENTRY_MARK } from '../../trace/format.ts';
import { isSpy } from '../calls/boundaries.ts';
import { Callee, define } from '../calls/callee.ts';
import type { Model } from '../calls/invocation.ts';
import { host } from '../host.ts';
import {
  append,
  functionText,
  indexOf,
  isProxy,
  ownKeys,
  peekOwn,
  SafeMap,
  SafeWeakMap,
  split,
  startsWith,
  type AnyFunction,
} from '../intrinsics.ts';
import { platform } from '../platform/platform.ts';
import { pure, type Models } from './common.ts';

type Attach = (exports: never) => void;

const registered = new SafeWeakMap<object, Callee>();
/** By the module's entry in the list of what Node has loaded. */
const waiting = new SafeMap<string, (() => void)[]>();
let entriesSeen = 0;

export function calleeWith(model: Model): Callee {
  const callee = new Callee();
  callee.model = model;
  callee.pure = model === pure;
  return callee;
}

/** For a function that Node or the engine has just made, such as a callback. */
export function modelClosure(callee: unknown, model: Model): void {
  if (typeof callee === 'function') define(callee, calleeWith(model));
}

/** The first model given for a function stands. A spy or a traced polyfill in its place gets none. */
export function modelFunction(callee: unknown, model: Model): void {
  if (typeof callee !== 'function' || registered.has(callee) || isProxy(callee) || isSpy(callee)) return;
  if (indexOf(functionText(callee), ENTRY_MARK) < 0) registered.set(callee, calleeWith(model));
}

export function modelMethods(owner: unknown, table: Models): void {
  const rows = ownKeys(table);
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    const names = typeof row === 'string' ? split(row, ' ') : [row];
    for (let j = 0; j < names.length; j++) modelFunction(peekOwn(owner, names[j]), table[row]);
  }
}

/** That of the class which a module exports under this name. */
export const prototypeIn = (exports: unknown, name: string): object =>
  peekOwn(peekOwn(exports, name), 'prototype') as object;

/** Gives models to the methods of some of a module's classes. `names` has spaces between them. */
export function modelClasses(exports: unknown, names: string, table: Models): void {
  const types = split(names, ' ');
  for (let i = 0; i < types.length; i++) modelMethods(prototypeIn(exports, types[i]), table);
}

/**
 * Runs `attach` once Node has loaded the module, before traced code first calls one of its functions. An internal
 * module gives no exports.
 */
export function whenLoaded(name: string, attach: Attach): void {
  const entry = `NativeModule ${name}`;
  if (!waiting.has(entry)) waiting.set(entry, []);
  append(waiting.get(entry)!, () =>
    attach((startsWith(name, 'internal/') ? undefined : host.loadedBuiltin(name)) as never),
  );
  entriesSeen = 0;
}

function catchUp(): void {
  const loaded = platform?.loaded ?? [];
  while (entriesSeen < loaded.length) {
    const entry = loaded[entriesSeen++];
    const due = waiting.get(entry);
    if (due === undefined) continue;
    waiting.delete(entry);
    for (let i = 0; i < due.length; i++) due[i]();
  }
}

export function registeredCallee(callee: AnyFunction): Callee | undefined {
  catchUp();
  return registered.get(callee);
}
