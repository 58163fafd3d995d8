// Lists the paths of a value in an order that its copy has too, so that a note needs no keys to name them.
import { types } from 'node:util';
import { Boundary, type Origin, type StepId } from '../../trace/format.ts';
import { contentsOf, removalsOf } from '../heap/contents.ts';
import { ACCESSOR, ownValue } from '../heap/entries.ts';
import { normalKey, shadowOf, type Key } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import {
  append,
  getterOf,
  isAnyArrayBuffer,
  isArray,
  isDate,
  isMap,
  isNativeError,
  isObject,
  isProxy,
  isRegExp,
  isSet,
  isTypedArray,
  isView,
  keys,
  sliceText,
  toText,
} from '../intrinsics.ts';
import { guess, join, joinAll } from '../record/steps.ts';
import { bufferOf } from './buffers.ts';
import { digestOf } from './notes.ts';

/** An object whose entries would go beyond this number counts as one path. */
const MOST_PATHS = 2000;
const DIGESTED_CHARACTERS = 256;

const { isSharedArrayBuffer } = types;
const Bytes = Uint8Array;
const bufferOfView = getterOf<object>(DataView.prototype, 'buffer');

export interface Path {
  /** Missing for the whole value. */
  holder: object | undefined;
  key: Key;
  value: unknown;
  /** Whether its entries are paths too. */
  isOpen: boolean;
}

const hasEntries = (value: unknown): value is object =>
  typeof value === 'object' &&
  value !== null &&
  !(isProxy(value) || isView(value) || isAnyArrayBuffer(value) || isMap(value) || isSet(value)) &&
  !(isNativeError(value) || isDate(value) || isRegExp(value));

/** Breadth first, starting with the whole value. */
export function pathsIn(root: unknown): Path[] {
  const paths: Path[] = [{ holder: undefined, key: '', value: root, isOpen: false }];
  for (let i = 0; i < paths.length; i++) {
    const holder = paths[i].value;
    if (!hasEntries(holder) || (isArray(holder) && paths.length + holder.length >= MOST_PATHS)) continue;
    const names = keys(holder);
    if (isArray(holder)) append(names, 'length');
    if (paths.length + names.length > MOST_PATHS) continue;
    paths[i].isOpen = true;
    for (let j = 0; j < names.length; j++)
      append(paths, { holder, key: normalKey(names[j]), value: ownValue(holder, names[j]), isOpen: false });
  }
  return paths;
}

/** Whether copying the value runs code, whose results no path shows. */
export function runsCode(paths: Path[]): boolean {
  for (let i = 0; i < paths.length; i++) if (paths[i].value === ACCESSOR) return true;
  return false;
}

export function digestOfPaths(paths: Path[]): number | undefined {
  let text = '';
  for (let i = 0; i < paths.length; i++) {
    const { key, value } = paths[i];
    const shown = isObject(value) ? '' : toText(value);
    // A long text is left out, not cut, as a secret that was cut would not be recognised.
    text += `${toText(key)}=${shown.length > DIGESTED_CHARACTERS ? shown.length : shown} ${sliceText(typeof value, 0, 3)}\n`;
  }
  return digestOf(text);
}

/** Another thread may write the bytes of a shared buffer at any time from now on. */
function originOfBytes(buffer: object, call: StepId): Origin {
  let bytes;
  try {
    bytes = new Bytes(buffer as ArrayBuffer);
  } catch {
    return 0; // it is detached, so sending it will throw
  }
  const view = shadowOf(bytes).view!;
  const origin = joinAll(view.origins(0, view.byteLength));
  if (!isSharedArrayBuffer(buffer)) return origin;
  const shared = guess(Boundary.Thread, call, origin);
  view.write(0, view.byteLength, shared);
  return shared;
}

function originOfContents(value: object, call: StepId): Origin {
  const contents = contentsOf([value], Infinity);
  let { origin } = contents;
  for (let i = 0; i < contents.objects.length; i++) {
    const object = contents.objects[i];
    const buffer = isTypedArray(object) ? bufferOf(object) : isView(object) ? bufferOfView(object) : object;
    if (buffer === object ? isAnyArrayBuffer(buffer) : isSharedArrayBuffer(buffer))
      origin = join(origin, originOfBytes(buffer, call));
  }
  return origin;
}

/** What each path depends on, apart from the paths inside it. `origin` is that of the whole value, which `call` sends. */
export function originsOf(paths: Path[], origin: Origin, call: StepId): Origin[] {
  const origins: Origin[] = [];
  for (let i = 0; i < paths.length; i++) {
    const { holder, key, value, isOpen } = paths[i];
    const inner = !isObject(value) ? 0 : isOpen ? removalsOf(value) : originOfContents(value, call);
    append(origins, join(holder === undefined ? origin : originOf(holder, key), inner));
  }
  return origins;
}
