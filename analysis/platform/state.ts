// The origins of what Node's objects keep behind getters, such as a URL's `pathname`.
import type { Origin } from '../../trace/format.ts';
import { extraOf, linkParent, newSlots, shadowOf, type Slots } from '../heap/shadow.ts';
import { isObject, isProxy, split } from '../intrinsics.ts';

/** `names` has spaces between them. Previews leave these out, as they do all slots that no property stands for. */
export function markGetters(object: object, names: string, origin: Origin): void {
  const shadow = shadowOf(object);
  const keys = split(names, ' ');
  for (let i = 0; i < keys.length; i++) shadow.properties[keys[i]] = origin;
  shadow.written = true;
}

/**
 * Gives slots that count for reads of the object, and not among its contents. They are for a getter such as a stream's
 * length, which depends on so much that it would blur all else.
 */
export function inheritedSlots(object: object): Slots<Origin> {
  const shadow = shadowOf(object);
  const link = shadowOf({});
  link.parent = shadow.parent ?? linkParent(shadow);
  shadow.parent = link;
  shadow.above = undefined;
  return link.properties;
}

export const stateOf = (object: object): Origin => extraOf(shadowOf(object)).state;

/** For what no getter shows. It counts among the object's contents. */
export function setState(object: object, origin: Origin): void {
  const shadow = shadowOf(object);
  extraOf(shadow).state = origin;
  shadow.written = true;
}

/** Makes the object that a marked getter gives a part of this one's contents. */
export function holdHidden(object: object, name: string, value: unknown): void {
  (extraOf(shadowOf(object)).privates ??= newSlots())[name] = value;
}

/** Reads one of Node's own getters; nothing if `object` is not of its class. */
export function attempt<T>(getter: (self: object) => T, object: unknown): T | undefined {
  try {
    return isObject(object) && !isProxy(object) ? getter(object) : undefined;
  } catch {
    return undefined;
  }
}
