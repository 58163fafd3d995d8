// Follows JSON by path from one stream to another. The text itself tells which `JSON.stringify` a `JSON.parse` undoes,
// so it does not matter how it was cut up and put together on its way.
import type { Origin, StepId } from '../../trace/format.ts';
import { Invocation, type Model } from '../calls/invocation.ts';
import { host } from '../host.ts';
import { append, indexOf, isObject, parseJson, SafeWeakMap, sliceText, uncurry } from '../intrinsics.ts';
import { mark } from '../models/common.ts';
import { carried, graft, jsonFunctions, serializedAs } from '../models/json.ts';
import { withBytes } from '../platform/chunks.ts';
import { derive } from '../record/steps.ts';
import { isPlainBuffer, textOf } from './buffers.ts';
import { digestOf, mayLink, noteLink } from './notes.ts';
import { originsOf, pathsIn } from './paths.ts';

/** So many lines of a text are looked at. */
const MOST_LINES = 256;

const trim = uncurry(String.prototype.trim);
const announced = new SafeWeakMap<object, true>();
let isExpected = false;

/** Nothing if the text holds a secret. */
function channelOf(text: string): string | undefined {
  const digest = digestOf(text);
  return digest === undefined ? undefined : `json ${text.length} ${digest}`;
}

function announce(call: StepId, text: string): void {
  const known = serializedAs(text);
  if (known === undefined || announced.has(known)) return;
  announced.set(known, true);
  const channel = channelOf(text);
  if (channel === undefined) return;
  const copy: unknown = parseJson(text);
  graft({ derive: (origin) => derive(call, origin) }, copy, known.branches);
  const origins: Origin[] = [known.step];
  const paths = originsOf(pathsIn(copy), 0, call);
  for (let i = 0; i < paths.length; i++) append(origins, paths[i]);
  noteLink({ type: 'send', channel, time: host.now(), step: 0, origins, digest: 0, isStanding: true });
}

/** `call` sends this text away. It may be JSON, or have lines that are. */
export function announceJson(call: StepId, text: string): void {
  announce(call, trim(text));
  for (let from = 0, left = MOST_LINES, to; left > 0 && (to = indexOf(text, '\n', from)) >= 0; from = to + 1, left--)
    if (text[from] === '{' || text[from] === '[') announce(call, trim(sliceText(text, from, to)));
}

/** A text has come from outside the stream, so from now on it may be what `JSON.parse` is given. */
export function expectJson(): void {
  isExpected = true;
}

/**
 * Gives the paths of `copy`, which `call` has parsed from a text with that origin, and returns the origin of the whole.
 * Where no send is found, the paths depend on nothing of their own, and the whole on all of the text.
 */
function parsedJson(call: Invocation, text: string, origin: Origin, copy: unknown): Origin {
  const channel = isObject(copy) && mayLink() ? channelOf(trim(text)) : undefined;
  if (channel === undefined) return call.derive(origin);
  const paths = pathsIn(copy);
  const steps = [call.derive(0), call.derive(0)];
  for (let i = 1; i < paths.length; i++) {
    append(steps, call.derive(0));
    mark(paths[i].holder!, paths[i].key, steps[i + 1]);
  }
  noteLink({ type: 'receive', channel, time: host.now(), steps, digest: 0 });
  return call.derive(carried(origin, steps[0]), steps[1]);
}

/** What a file or a child gives is often parsed as it is, as a Buffer. */
const parse: Model = (call) => {
  const { 0: given, 1: reviver } = call.args;
  const isForeign = typeof given === 'string' ? serializedAs(given) === undefined : isPlainBuffer(given);
  if (!isExpected || !isForeign || reviver !== undefined) return jsonFunctions.parse(call);
  const text = typeof given === 'string' ? given : textOf(given as Buffer);
  return (copy: unknown) => parsedJson(call, text, withBytes(given, call.origin(0)), copy);
};

/** For a `value` that Node has parsed out of sight, from a text with that origin: as if the call at `step` had parsed it. */
export function parsedUnseen(step: StepId, text: string, origin: Origin, value: unknown): Origin {
  const call = new Invocation(step, parseJson, undefined, 0, [text], [origin], false);
  call.fold = undefined;
  return parse(call)!(value as never);
}

export const linkedJsonFunctions = { parse };
