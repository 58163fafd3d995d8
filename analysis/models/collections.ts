// Map, Set, WeakMap and WeakSet, entry by entry.
import { EntryKind, presenceOf, type Origin } from '../../trace/format.ts';
import { Callback } from '../calls/callback.ts';
import type { Finish, Invocation, Model } from '../calls/invocation.ts';
import { ABSENT, memberIterator } from '../heap/entries.ts';
import { Members, type Member } from '../heap/members.ts';
import { countRemoval } from '../heap/removals.ts';
import { extraOf, shadowOf, type Shadow } from '../heap/shadow.ts';
import { clobbered, originOf } from '../heap/slots.ts';
import { append, isMap, isObject, isProxy, isSet, peekOwn, SafeMap, uncurry } from '../intrinsics.ts';
import { join, joinAll } from '../record/steps.ts';
import { logChange, logRewrite, values } from '../record/values.ts';
import { halfOf, isCallable, mapItems, mark, reads, recordItems, type Models } from './common.ts';
import { follow, type Part } from './iterators.ts';
import { fresh, type List } from './lists.ts';

const mapHas = uncurry(Map.prototype.has);
const setHas = uncurry(Set.prototype.has);

const membersOf = (collection: object): Members => (extraOf(shadowOf(collection)).members ??= new Members(0));
const sizeOf = (collection: object): Origin => originOf(collection, 'size');

export function memberOf(collection: object, key: unknown): Member {
  const shadow = shadowOf(collection);
  const members = membersOf(collection);
  const member = members.get(key) ?? { key: members.cleared, value: members.cleared };
  return shadow.clobber === 0 ? member : { key: clobbered(shadow, member.key), value: clobbered(shadow, member.value) };
}

function store(collection: object, key: unknown, member: Member, value: unknown): void {
  const shadow = shadowOf(collection);
  membersOf(collection).set(key, member);
  shadow.written = true;
  if (values.recording) logChange(shadow, key, value, member.value, EntryKind.Member);
}

function holds(collection: object, key: unknown): boolean {
  return isMap(collection) ? mapHas(collection, key) : isSet(collection) && setHas(collection, key);
}

const foldMembers = ({ object }: Shadow): number => membersOf(object).foldRemoved((key) => holds(object, key), joinAll);

function onCollection(model: (call: Invocation, collection: object) => Finish | undefined): Model {
  return (call) => (isObject(call.receiver) && !isProxy(call.receiver) ? model(call, call.receiver) : undefined);
}

function adding(valueAt: 0 | 1): Model {
  return onCollection((call, collection) => {
    const key = call.args[0];
    const known = holds(collection, key);
    return () => {
      const keyOrigin = known ? memberOf(collection, key).key : call.derive(call.origin(0));
      const value = valueAt === 0 ? keyOrigin : call.derive(call.origin(0), call.origin(1));
      store(collection, key, { key: keyOrigin, value }, call.args[valueAt]);
      // Whether it grew depends on the key, even when it did not.
      mark(collection, 'size', call.derive(sizeOf(collection), call.origin(0)));
      return call.step;
    };
  });
}

function overMembers(part: Part): Model {
  return onCollection((call, collection) => (iterator: object) => {
    const nextEntry = memberIterator(collection);
    const stepper = { next: () => memberOf(collection, nextEntry()?.[0]), extent: () => sizeOf(collection) };
    return follow(call, iterator, stepper, part);
  });
}

export const collectionMethods: Models = {
  get: onCollection((call, collection) => () => call.derive(memberOf(collection, call.args[0]).value, call.origin(0))),
  has: onCollection((call, collection) => () => call.derive(memberOf(collection, call.args[0]).key, call.origin(0))),
  set: adding(1),
  add: adding(0),
  delete: onCollection((call, collection) => (removed: boolean) => {
    const was = memberOf(collection, call.args[0]).key;
    if (removed) {
      const origin = call.derive(call.origin(0));
      store(collection, call.args[0], { key: origin, value: origin }, ABSENT);
      mark(collection, 'size', call.derive(sizeOf(collection), origin));
      if (isMap(collection) || isSet(collection)) countRemoval(shadowOf(collection), foldMembers);
    }
    return call.derive(presenceOf(was), call.origin(0));
  }),
  clear: onCollection((call, collection) => () => {
    const origin = call.derive(0);
    extraOf(shadowOf(collection)).members = new Members(origin);
    mark(collection, 'size', origin);
    logRewrite(collection);
    return call.step;
  }),
  forEach: onCollection((call, collection) => {
    if (!isCallable(call.args[0])) return undefined;
    const callback = new Callback(call, 0, call.origin(1));
    call.replace(0, function (this: unknown, ...args: unknown[]) {
      const { key, value } = memberOf(collection, args[1]);
      callback.run(this, args, call.derive(value), call.derive(key), call.step);
    });
    return () => call.step;
  }),
  keys: overMembers('key'),
  values: overMembers('value'),
  entries: overMembers('entry'),
  'union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom': reads,
};

export function newCollection(pairs: boolean): Model {
  return (call) => {
    if (call.args[0] === undefined || call.args[0] === null) return () => call.step;
    const items = recordItems(call, 0);
    if (items === undefined) return undefined;
    return (collection: object) => {
      let size = items.extent;
      for (let i = 0; i < items.values.length; i++) {
        const item = items.values[i];
        const key = pairs ? call.derive(halfOf(items, i, 0)) : items.origins[i];
        const value = pairs ? call.derive(key, halfOf(items, i, 1)) : key;
        store(collection, pairs ? peekOwn(item, 0) : item, { key, value }, pairs ? peekOwn(item, 1) : item);
        size = join(size, key);
      }
      mark(collection, 'size', call.derive(size));
      return call.step;
    };
  };
}

/** `Object.groupBy` and `Map.groupBy`. `put` files a group's origin under its key, and returns the group. */
export function grouping(put: (result: object, key: unknown, origin: Origin) => unknown): Model {
  return (call) => {
    const items = isCallable(call.args[1]) ? recordItems(call, 0) : undefined;
    if (items === undefined) return undefined;
    const keys = mapItems(call, 1, (i) => items.origins[i]);
    return (result: object) => {
      const groups = new SafeMap<unknown, Origin[]>();
      let extent = items.extent;
      for (let i = 0; i < keys.values.length; i++) {
        const group = put(result, keys.values[i], call.derive(keys.origins[i]));
        if (!groups.has(group)) groups.set(group, []);
        append(groups.get(group)!, join(items.origins[i], keys.origins[i]));
        extent = join(extent, keys.origins[i]);
      }
      groups.forEach((origins, group) => fresh(call, group as List, origins, 0, extent));
      return call.step;
    };
  };
}

const mapGet = uncurry(Map.prototype.get);

export const mapFunctions: Models = {
  groupBy: grouping((map, key, origin) => {
    const group: unknown = mapGet(map as Map<unknown, unknown>, key);
    store(map, key, { key: origin, value: origin }, group);
    mark(map, 'size', join(sizeOf(map), origin));
    return group;
  }),
};
