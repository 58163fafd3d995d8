// Blob and File, by the parts that they were made of.
import type { Origin } from '../../trace/format.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { append, isObject, isPlainArray, max, min, peekOwn, SafeWeakMap, tail } from '../intrinsics.ts';
import { deepOrigin, pure, relativeIndex, type Models } from '../models/common.ts';
import { extentOf, itemOf } from '../models/lists.ts';
import { join } from '../record/steps.ts';
import { sizeOf, uniform, withBytes } from './chunks.ts';
import { markGetters, setState, stateOf } from './state.ts';
import { feedWeb } from './web-sides.ts';

interface Part {
  /** Nothing if only Node knows. */
  size: number | undefined;
  origin: Origin;
}

const blobs = new SafeWeakMap<object, Part[]>();

function fill(call: Invocation, blob: object, parts: Part[], extent: Origin): void {
  let all = extent;
  for (let i = 0; i < parts.length; i++) all = join(all, parts[i].origin);
  blobs.set(blob, parts);
  setState(blob, call.derive(all));
  markGetters(blob, 'size', stateOf(blob));
}

export const newBlob: Model = (call) => {
  const given = call.args[0];
  if (!isPlainArray(given)) return pure(call);
  const parts: Part[] = [];
  for (let i = 0; i < given.length; i++) {
    const part = peekOwn(given, i);
    const origin = join(withBytes(part, itemOf(given, i)), sizeOf(part) === undefined ? deepOrigin([part]) : 0);
    append(parts, { size: sizeOf(part), origin });
  }
  return (blob: object) => {
    fill(call, blob, parts, join(call.origin(0), extentOf(given)));
    markGetters(blob, 'type name lastModified', call.derive(call.originsFrom(1), deepOrigin(tail(call.args, 1))));
    return call.step;
  };
};

/** Those parts of a blob that the call's range covers; all, if that cannot be told. */
function partsInRange(call: Invocation, parts: Part[]): Part[] {
  let size = 0;
  for (let i = 0; i < parts.length; i++) size += parts[i].size ?? NaN;
  const from = relativeIndex(call.args[0], size, 0);
  const to = relativeIndex(call.args[1], size, size);
  const kept: Part[] = [];
  for (let i = 0, at = 0; i < parts.length; at += parts[i++].size!) {
    const overlap = min(at + parts[i].size!, to) - max(at, from);
    if (!(overlap <= 0)) append(kept, { size: overlap > 0 ? overlap : undefined, origin: parts[i].origin });
  }
  return kept;
}

const contents = (call: Invocation): Origin => call.derive(isObject(call.receiver) ? stateOf(call.receiver) : 0);

export const blobMethods: Models = {
  'text arrayBuffer bytes': (call) => () => contents(call),
  stream: (call) => (stream: object) => (feedWeb(stream, uniform(contents(call))), call.step),
  slice: (call) => (blob: object) => {
    const parts = blobs.get(call.receiver as object);
    if (parts === undefined) return join(contents(call), call.inputs);
    fill(call, blob, partsInRange(call, parts), 0);
    return call.inputs;
  },
};
