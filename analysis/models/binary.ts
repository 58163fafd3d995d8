// Typed arrays, DataViews and Buffers, byte by byte.
import type { Origin } from '../../trace/format.ts';
import type { Finish, Invocation, Model } from '../calls/invocation.ts';
import { contentsOf } from '../heap/contents.ts';
import { shadowOf } from '../heap/shadow.ts';
import type { View } from '../heap/view.ts';
import { append, isAnyArrayBuffer, isObject, isView, min } from '../intrinsics.ts';
import { join, joinAll } from '../record/steps.ts';
import { arrayFunctions } from './array.ts';
import { pure, reads, shallow, type Models } from './common.ts';
import { itemsOf, lengthOf, markBytes, place, type List } from './lists.ts';

const viewOf = (value: unknown): View | undefined => (isView(value) ? shadowOf(value).view : undefined);
const numberOr = (given: unknown, otherwise: number): number => (typeof given === 'number' ? given : otherwise);

function onView(model: (call: Invocation, view: View) => Finish | undefined): Model {
  return (call) => {
    const view = viewOf(call.receiver);
    return view === undefined ? undefined : model(call, view);
  };
}

function write(object: unknown, from: number, to: number, origin: Origin): void {
  const view = viewOf(object)!;
  const end = min(to, view.byteLength);
  view.write(from, end, origin);
  markBytes(object as object, from, end);
}

/** Copies origins in runs, so that a large buffer with one origin costs one step. */
function copyBytes(
  call: Invocation,
  source: View,
  from: number,
  count: number,
  target: View,
  at: number,
  placed: Origin,
): void {
  const runs: [start: number, origin: Origin][] = [];
  for (let i = 0; i < count; i++) {
    const origin = source.originAt(from + i);
    if (i === 0 || origin !== runs[runs.length - 1][1]) append(runs, [i, origin]);
  }
  for (let i = 0; i < runs.length; i++) {
    const end = i + 1 < runs.length ? runs[i + 1][0] : count;
    target.write(at + runs[i][0], at + end, call.derive(runs[i][1], placed));
  }
}

const markCopied = (object: object): void => markBytes(object, 0, Infinity);

/** Makes a typed array or Buffer from a length, a buffer, a text, or elements to copy. */
export const newView: Model = (call) => {
  const source = call.args[0];
  if (!isObject(source) || isAnyArrayBuffer(source)) return shallow(call);
  const length = lengthOf(source);
  if (length < 0) return arrayFunctions.from(call);
  return (made: List) => {
    const view = viewOf(source);
    if (view?.width === 1 && viewOf(made)?.width === 1)
      copyBytes(call, view, 0, length, viewOf(made)!, 0, call.origin(0));
    else place(call, made, 0, itemsOf(source as List, 0, length), call.origin(0));
    markCopied(made);
    return call.derive(call.origin(0));
  };
};

export const typedArrayMethods: Models = {
  subarray: shallow,
  set: onView((call) => {
    const length = lengthOf(call.args[0]);
    if (length < 0) return undefined;
    const origins = itemsOf(call.args[0] as List, 0, length);
    return () => (
      place(call, call.receiver as List, numberOr(call.args[1], 0), origins, call.originsFrom(0)),
      call.step
    );
  }),
};

/** The bytes that `readUInt16LE`, `getFloat64` and the like cover; 0 where an argument says. */
function widthIn(name: string): number {
  const bits = /\d+/.exec(name)?.[0];
  return bits !== undefined ? +bits / 8 : name.includes('Double') ? 8 : name.includes('Float') ? 4 : 0;
}

/** @startup */
export function numberAccess(name: string): Model | undefined {
  const width = widthIn(name);
  if (/^(read|get)(Big)?(U?[Ii]nt|Float|Double)/.test(name)) {
    return onView((call, view) => () => {
      const at = numberOr(call.args[0], 0);
      return call.derive(joinAll(view.origins(at, at + (width || numberOr(call.args[1], 0)))), call.originsFrom(0));
    });
  }
  if (!/^(write|set)(Big)?(U?[Ii]nt|Float|Double)/.test(name)) return undefined;
  const offsetAt = name.startsWith('write') ? 1 : 0;
  return onView((call) => () => {
    const at = numberOr(call.args[offsetAt], 0);
    write(call.receiver, at, at + (width || numberOr(call.args[2], 0)), call.inputs);
    return call.derive(call.origin(offsetAt));
  });
}

export const bufferMethods: Models = {
  'slice subarray': shallow,
  'equals compare toJSON': reads,
  'indexOf lastIndexOf includes': onView((call, view) => {
    const needle = join(call.originsFrom(0), contentsOf(call.args, Infinity).origin);
    return () => call.derive(join(needle, view.joinRange(0, view.byteLength, joinAll)), call.collected);
  }),
  toString: onView((call, view) => () => {
    const to = min(numberOr(call.args[2], view.byteLength), view.byteLength);
    return call.derive(joinAll(view.origins(numberOr(call.args[1], 0), to)), call.originsFrom(0));
  }),
  write: onView((call) => (count: number) => {
    const at = numberOr(call.args[1], 0);
    write(call.receiver, at, at + count, call.inputs);
    return call.inputs;
  }),
  fill: onView((call, view) => () => {
    write(call.receiver, numberOr(call.args[1], 0), numberOr(call.args[2], view.byteLength), call.inputs);
    return call.step;
  }),
  copy: onView((call, view) => (count: number) => {
    const at = numberOr(call.args[1], 0);
    copyBytes(call, view, numberOr(call.args[2], 0), count, viewOf(call.args[0])!, at, call.inputs);
    markBytes(call.args[0] as object, at, at + count);
    return call.inputs;
  }),
};

export const bufferFunctions: Models = {
  from: newView,
  'alloc allocUnsafe allocUnsafeSlow isBuffer isEncoding': shallow,
  'byteLength compare': pure,
  concat: (call) => (made: object) => {
    const parts = call.args[0] as List;
    const origins = itemsOf(parts, 0, lengthOf(parts));
    const target = viewOf(made)!;
    let at = 0;
    for (let i = 0; i < origins.length && at < target.byteLength; i++) {
      const part = viewOf(parts[i])!;
      copyBytes(call, part, 0, min(part.byteLength, target.byteLength - at), target, at, origins[i]);
      at += part.byteLength;
    }
    markCopied(made);
    return call.derive(join(call.originsFrom(0), joinAll(origins)));
  },
};
