// What turns chunks into whole values: decoders and `node:stream/consumers`.
import type { Origin } from '../../trace/format.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { isNativeError, toJson } from '../intrinsics.ts';
import { parsedUnseen } from '../links/json.ts';
import { promising, type Models } from '../models/common.ts';
import { join } from '../record/steps.ts';
import { sizeOf, withBytes } from './chunks.ts';
import { attempt, setState, stateOf } from './state.ts';
import { drain } from './streams.ts';

/** Whether the text that a chunk has given is as long as the chunk, so that no byte can have been held back. */
const isWhole = (chunk: unknown, text: string): boolean => sizeOf(chunk) === sizeOf(text) && text !== '';

/** A character may begin in one chunk and end in a later one. */
export const decoding: Model = (call) => (text: string) => {
  const decoder = call.receiver as object;
  const chunk = call.args[0];
  const own = withBytes(chunk, call.inputs);
  const held = stateOf(decoder);
  const isComplete = chunk === undefined || (held === 0 && isWhole(chunk, text));
  setState(decoder, isComplete ? 0 : text === '' ? join(held, own) : own);
  return call.derive(own, held);
};

function consuming(describe: (call: Invocation, value: unknown, origin: Origin) => Origin): Model {
  return (call) => {
    const source = drain(call);
    return source && promising(call, (value) => describe(call, value, call.derive(source.takeAll(), source.ending())));
  };
}

/** Node has parsed the text out of sight. If `JSON.stringify` made it, the value gives the same text again. */
function parsedOrigin(call: Invocation, value: unknown, text: Origin): Origin {
  // A value can be too deep to write, though it was not too deep to parse.
  const written = isNativeError(value) ? undefined : attempt(toJson, value);
  return written === undefined ? text : parsedUnseen(call.derive(0), written, text, value);
}

export const consumers: Models = {
  'text buffer arrayBuffer bytes blob': consuming((_call, _value, origin) => origin),
  json: consuming(parsedOrigin),
};
