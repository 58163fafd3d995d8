// The messages between a process and its child.
import { Boundary, presenceOf, type Origin } from '../../trace/format.ts';
import { escape } from '../calls/callee.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { contentsOf } from '../heap/contents.ts';
import { isDate, isObject, isProxy, parseJson, peek, peekOwn, SafeWeakMap, some } from '../intrinsics.ts';
import { graft, pathsOf } from '../models/json.ts';
import { modelClosure } from '../models/registry.ts';
import type { Emission } from '../platform/emissions.ts';
import { guess, join } from '../record/steps.ts';
import { behind } from './behind.ts';
import { preparePaths, prepareSend, receiveValue } from './messages.ts';
import { pathsIn, runsCode, type Path } from './paths.ts';
import type { Ends } from './ports.ts';

const { stringify } = JSON;
const DATE_TO_JSON: unknown = Date.prototype.toJSON;

const connections = new SafeWeakMap<object, { ends: Ends; setup: Origin }>();

/** Whether `JSON.stringify` would run no `toJSON` on the object but a date's. */
function runsNoToJson(object: object): boolean {
  const method = peek(object, 'toJSON');
  return !isProxy(object) && (method === undefined || (method === DATE_TO_JSON && isDate(object)));
}

/** The paths of what will arrive, which are those of a JSON round trip. Nothing if that cannot be tried safely. */
function pathsAsJson(call: Invocation, paths: Path[]): Path[] | undefined {
  const { value } = paths[0];
  const isUnsafe = (path: Path): boolean =>
    isObject(path.value)
      ? !runsNoToJson(path.value) || !(path.isOpen || isDate(path.value))
      : typeof path.value === 'bigint';
  const text = some(paths, isUnsafe) ? undefined : (stringify(value) as string | undefined);
  if (text === undefined) return undefined;
  const copy: unknown = parseJson(text);
  if (isObject(value)) graft(call, copy, pathsOf(value, 0)!.branches);
  return isObject(copy) === isObject(value) ? pathsIn(copy) : undefined;
}

/** A `toJSON` runs during the call, so the note, which has to come first, can only give a guess about what that makes. */
function originOfWhole(call: Invocation): Origin {
  const { objects, origin } = contentsOf([call.args[0]], Infinity);
  const isKnown = !some(objects, (object) => !runsNoToJson(object));
  return isKnown ? join(call.origin(0), origin) : guess(Boundary.Process, call.step, call.origin(0), origin);
}

function sending(channel: string, isJson: boolean): Model {
  return (call) => {
    const given = call.args.length > 0 ? pathsIn(call.args[0]) : undefined;
    if (given === undefined || runsCode(given)) return undefined;
    const paths = isJson ? pathsAsJson(call, given) : given;
    if (paths === undefined) prepareSend(Boundary.Process, call.step, [originOfWhole(call)])(channel);
    else preparePaths(Boundary.Process, call.step, paths, call.origin(0))(channel);
    for (let i = 1; i < call.args.length; i++) escape(call.args[i], call.derive(call.origin(i)), Boundary.Process);
    return () => call.step;
  };
}

/** `owner` is a child, or in the child `process`. Without a channel for messages it has no `send`. */
export function linkMessages(owner: object, ends: Ends, isJson: boolean, setup: Origin): void {
  connections.set(owner, { ends, setup });
  modelClosure(peekOwn(owner, 'send'), behind(Boundary.Process, sending(ends.sends, isJson)));
}

export function explainMessage(emitter: object, event: unknown, args: unknown[]): Emission | undefined {
  const connection = event === 'message' ? connections.get(emitter) : undefined;
  if (connection === undefined) return undefined;
  const origin = receiveValue(connection.ends.receives, Boundary.Process, connection.setup, args[0]);
  return { cause: presenceOf(origin), origins: [origin, presenceOf(origin)] };
}
