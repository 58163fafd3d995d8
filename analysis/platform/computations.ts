// Functions of Node's that compute a result from their arguments and change nothing: hashes, compression and the like.
import type { Origin } from '../../trace/format.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { shadowOf } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import { isObject, isView, peek, peekOwn, realProcess } from '../intrinsics.ts';
import { deepOrigin, isCallable, pure, repeated, shallow, type Models } from '../models/common.ts';
import { modelClosure } from '../models/registry.ts';
import { join } from '../record/steps.ts';
import { logRewrite } from '../record/values.ts';
import { accumulating, passedOn } from './chunks.ts';
import { callBack } from './handover.ts';
import { setUp } from './node-streams.ts';
import { setState, stateOf } from './state.ts';
import { feed, watchWrites, writtenTo } from './streams.ts';

const argumentsOf = (call: Invocation): Origin => call.derive(call.originsFrom(0), deepOrigin(call.args));

/** Like `pure`, but the result goes to the last argument if that is a function. */
export const computing: Model = (call) => {
  const at = call.args.length - 1;
  const callback = call.args[at];
  if (!isCallable(callback)) return pure(call);
  const origin = argumentsOf(call);
  call.replace(at, function (this: unknown, ...args: unknown[]) {
    return callBack(call.derive(call.origin(at)), callback, this, args, repeated(origin, args.length), call.fold);
  });
  return () => call.step;
};

/** Makes a stream of `node:zlib`. */
export const newCompressor: Model = (call) => (stream: object) => {
  feed(stream, passedOn(call.step, accumulating(writtenTo(stream))));
  return setUp(stream, argumentsOf(call));
};

/** Makes a hash, a cipher or a signature, which takes its input through `update` or as a stream. */
export const newDigester: Model = (call) => (made: object) => {
  watchWrites(made, (_, origin) => setState(made, join(stateOf(made), origin)));
  return argumentsOf(call);
};

/** Each result depends on all that the object has been given. */
const absorbing: Model = (call) => (result: unknown) => {
  const { receiver } = call;
  if (!isObject(receiver)) return argumentsOf(call);
  const origin = call.derive(argumentsOf(call), stateOf(receiver));
  setState(receiver, origin);
  return result === receiver ? call.step : origin;
};

export const digesterMethods: Models = {
  'update digest copy final sign verify setAAD setAuthTag getAuthTag setAutoPadding': absorbing,
};

/** Unless it is given arguments to parse, it takes those of the process. */
export const parseArgs: Model = (call) => {
  if (peek(call.args[0], 'args') !== undefined) return pure(call);
  const own = join(originOf(realProcess, 'argv'), deepOrigin([peekOwn(realProcess, 'argv')]));
  const origin = call.derive(argumentsOf(call), own);
  return () => call.derive(origin, call.collected);
};

/** `util.debuglog` makes a function that only prints. */
export const newLogger: Model = (call) => (log: unknown) => (modelClosure(log, shallow), call.step);

/** For a function that fills its first argument with random bytes. */
export const randomising: Model = (call) => {
  const view = isView(call.args[0]) && call.args.length === 1 ? shadowOf(call.args[0]).view : undefined;
  return view && (() => (view.write(0, view.byteLength, call.step), logRewrite(call.args[0] as object), call.inputs));
};
