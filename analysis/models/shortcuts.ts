// Stand-ins for the models of built-ins that hot loops call. Each makes the steps that its model would, but before the
// call, and so needs no `Invocation`. While values are kept they all decline, as only the model sees the result.
import { presenceOf } from '../../trace/format.ts';
import type { Shortcut } from '../calls/invocation.ts';
import { findShadow, isOrdinary, normalKey } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import { isObject, isRegExp } from '../intrinsics.ts';
import { derive } from '../record/steps.ts';
import { values } from '../record/values.ts';
import { memberOf } from './collections.ts';
import { matched } from './text.ts';

export const toObjectShortcut: Shortcut = (step, _, origin) => (values.recording ? 0 : derive(step, origin));

/** A revoked proxy makes it throw. */
export const isArrayShortcut: Shortcut = (step, _, origin, value) =>
  values.recording || (isObject(value) && !isOrdinary(value)) ? 0 : derive(step, origin);

export const hasOwnShortcut: Shortcut = (step, object, origin, key) =>
  values.recording || isObject(key) || !isObject(object) || !isOrdinary(object)
    ? 0
    : derive(step, presenceOf(originOf(object, normalKey(key))), origin);

/** For `get` and `has`, once a model has seen the collection. */
export const memberShortcut =
  (part: 'key' | 'value'): Shortcut =>
  (step, collection, origin, key) =>
    values.recording || !isObject(collection) || findShadow(collection)?.extra?.members === undefined
      ? 0
      : derive(step, memberOf(collection, key)[part], origin);

export const execShortcut: Shortcut = (step, pattern, origin, text) =>
  values.recording || typeof text !== 'string' || !isRegExp(pattern) ? 0 : matched(step, pattern, origin);
