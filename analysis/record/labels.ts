// What an object is called in a preview. Fires no getter and no trap.
import { ObjectKind } from '../../trace/format.ts';
import type { Shadow } from '../heap/shadow.ts';
import {
  getPrototypeOf,
  getterOf,
  isAnyArrayBuffer,
  isArray,
  isDate,
  isMap,
  isNativeError,
  isPromise,
  isProxy,
  isRegExp,
  isSet,
  peek,
  peekOwn,
  uncurry,
} from '../intrinsics.ts';

const timeOf = uncurry(Date.prototype.getTime);
const isoTextOf = uncurry(Date.prototype.toISOString);
const patternOf = getterOf<string>(RegExp.prototype, 'source');
const FLAGS = [
  { letter: 'g', isSet: getterOf<boolean>(RegExp.prototype, 'global') },
  { letter: 'i', isSet: getterOf<boolean>(RegExp.prototype, 'ignoreCase') },
  { letter: 'm', isSet: getterOf<boolean>(RegExp.prototype, 'multiline') },
  { letter: 's', isSet: getterOf<boolean>(RegExp.prototype, 'dotAll') },
  { letter: 'u', isSet: getterOf<boolean>(RegExp.prototype, 'unicode') },
  { letter: 'y', isSet: getterOf<boolean>(RegExp.prototype, 'sticky') },
];
const { toStringTag } = Symbol;
const OBJECT_PROTOTYPE = Object.prototype;
const ARRAY_PROTOTYPE = Array.prototype;

const textOr = (value: unknown, otherwise: string): string => (typeof value === 'string' && value ? value : otherwise);

function classNameOf(prototype: object | null): string {
  const name = textOr(peekOwn(peek(prototype, 'constructor'), 'name'), '');
  const tag = textOr(peek(prototype, toStringTag), '');
  // Iterators have no class of their own, and Node's bundler has renamed `Response` and its like.
  return tag !== '' && (name === '' || name === 'Object' || name === 'Iterator' || name === `_${tag}`) ? tag : name;
}

function regExpLabel(regExp: RegExp): string {
  let label = `/${patternOf(regExp)}/`;
  for (let i = 0; i < FLAGS.length; i++) if (FLAGS[i].isSet(regExp)) label += FLAGS[i].letter;
  return label;
}

export function errorLabel(error: object): string {
  const name = textOr(peekOwn(error, 'name'), classNameOf(getPrototypeOf(error)) || 'Error');
  const message = textOr(peekOwn(error, 'message'), '');
  return message ? `${name}: ${message}` : name;
}

export function labelOf(object: object): string {
  if (isProxy(object)) return 'Proxy';
  if (typeof object === 'function') return `function ${textOr(peekOwn(object, 'name'), '(anonymous)')}`;
  const prototype = getPrototypeOf(object);
  if (prototype === OBJECT_PROTOTYPE || prototype === ARRAY_PROTOTYPE) return '';
  if (isDate(object)) return timeOf(object) === timeOf(object) ? isoTextOf(object) : 'Invalid Date';
  if (isRegExp(object)) return regExpLabel(object);
  if (isNativeError(object)) return errorLabel(object);
  const name = classNameOf(prototype);
  return name === 'Object' || name === 'Array' ? '' : name;
}

export function kindOf(object: object, shadow: Shadow): ObjectKind {
  if (typeof object === 'function' || isProxy(object)) return ObjectKind.Opaque;
  if (isArray(object) || shadow.view !== undefined) return ObjectKind.Array;
  if (getPrototypeOf(object) === OBJECT_PROTOTYPE) return ObjectKind.Object;
  if (isMap(object)) return ObjectKind.Map;
  if (isSet(object)) return ObjectKind.Set;
  const opaque = isDate(object) || isRegExp(object) || isNativeError(object) || isPromise(object);
  return opaque || isAnyArrayBuffer(object) ? ObjectKind.Opaque : ObjectKind.Object;
}
