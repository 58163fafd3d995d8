// The probes that pass one value by a hook.
import { getOwnPropertyDescriptor, isObject, ownKeys, peekOwn, SafeWeakMap } from '../intrinsics.ts';
import type { DeclareEvent, ValueEvent, WriteEvent } from './api.ts';
import { on } from './hooks.ts';
import { define, definitionOf, siteAt, type Site } from './sites.ts';

type ValueHook = 'literal' | 'condition' | 'return' | 'throw' | 'forIn' | 'forOf' | 'with';

export function pass(hook: ValueHook, id: number, value: unknown): unknown {
  const tell = on[hook];
  if (tell === undefined) return value;
  const event: ValueEvent = { site: siteAt(id), value };
  tell(event);
  return event.value;
}

export function read(id: number, value: unknown): unknown {
  if (on.read === undefined) return value;
  const site = siteAt(id);
  const event = { site, name: site.details.name!, scope: site.details.scope!, value };
  on.read(event);
  return event.value;
}

export function declare(id: number, value?: unknown): unknown {
  if (on.declare === undefined) return value;
  const site = siteAt(id);
  const { name, declares, index = -1 } = site.details;
  const event: DeclareEvent = { site, name: name!, kind: declares!, index, value };
  on.declare(event);
  return event.value;
}

export function write(id: number, value: unknown, previous?: unknown): unknown {
  if (on.write === undefined && on.declare === undefined) return value;
  const site = siteAt(id);
  // `let`, `const` and `class` come into being with their first write.
  if (site.details.declares !== undefined) declare(id);
  const event: WriteEvent = { site, name: site.details.name!, scope: site.details.scope!, value, previous };
  on.write?.(event);
  return event.value;
}

export function end<T>(id: number, value: T): T {
  on.endExpression?.({ site: siteAt(id) });
  return value;
}

/** For each site of a method, the function that was made from it last. */
export const latestMethods = new SafeWeakMap<Site, unknown>();

function announceMethod(holder: Site, method: unknown): void {
  const site = definitionOf(method);
  if (site?.script !== holder.script || site.details.holder !== holder.id - holder.script.source.firstSite) return;
  latestMethods.set(site, method);
  pass('literal', site.id, method);
}

function announceMethods(holder: Site, object: unknown): void {
  const keys = isObject(object) ? ownKeys(object) : [];
  for (let i = 0; i < keys.length; i++) {
    const property = getOwnPropertyDescriptor(object as object, keys[i]);
    announceMethod(holder, peekOwn(property, 'value') ?? peekOwn(property, 'get'));
    announceMethod(holder, peekOwn(property, 'set'));
  }
}

export function literal(id: number, value: unknown): unknown {
  return pass('literal', id, value);
}

export function withMethods(id: number, object: object): unknown {
  announceMethods(siteAt(id), object);
  return literal(id, object);
}

export function closure(id: number, made: object): unknown {
  define(made, siteAt(id));
  return literal(id, made);
}

/** Runs first in a class, when it has its methods and no static field yet. */
export function classMade(id: number, made: object): void {
  const site = siteAt(id);
  define(made, site);
  latestMethods.set(site, made);
  announceMethods(site, made);
  announceMethods(site, peekOwn(made, 'prototype'));
  literal(id, made);
}

/** The value of an object's one property. Standing in the object has given it that key as its name. */
export const only = (holder: object): unknown => peekOwn(holder, ownKeys(holder)[0]);

export const first = <T>(value: T): T => value;

/** As a tag, gives the arguments of a tagged template. */
export const list = (...args: unknown[]): unknown[] => args;
