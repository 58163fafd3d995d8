// `request` and `get` of `node:http` and `node:https`.
import type { Origin } from '../../trace/format.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { originOf } from '../heap/slots.ts';
import { append, isObject, peek, split } from '../intrinsics.ts';
import { isCallable, type Models } from '../models/common.ts';
import { noteListener } from '../platform/emitters.ts';
import { markGetters } from '../platform/state.ts';
import { join, joinAll } from '../record/steps.ts';
import { noteArrival } from './arrivals.ts';
import { WrittenBody } from './body.ts';
import { addToAnyField, addToField, copyHeaders, wholeOrigin } from './fields.ts';
import { describeIncoming, OF_RESPONSE } from './incoming.ts';
import { commit, endEmpty, followOutgoing, inert, outgoingOf } from './outgoing.ts';
import { Sent, type Wire } from './sent.ts';
import { answered, departed } from './underway.ts';

const OF_ADDRESS = split('protocol host hostname port socketPath', ' ');
const { toStringTag } = Symbol;

const isOptions = (value: unknown): value is object => isObject(value) && peek(value, toStringTag) !== 'URL';

function describeRequest(call: Invocation, request: object): Origin {
  const { args, origins } = call;
  const address: Origin[] = [call.collected];
  let path = 0;
  let method = 0;
  for (let i = 0; i < args.length; i++) {
    const given = args[i];
    if (isCallable(given)) noteListener(request, 'response', given, call.derive(origins[i]));
    else if (!isOptions(given)) path = wholeOrigin(given, origins[i]);
    else {
      const option = (name: string): Origin => join(origins[i], originOf(given, name));
      path = join(path, option('path'));
      method = option('method');
      for (let j = 0; j < OF_ADDRESS.length; j++) append(address, option(OF_ADDRESS[j]));
      copyHeaders(request, peek(given, 'headers'), (origin) => call.derive(origin));
      addToAnyField(request, option('headers'));
      if (peek(given, 'auth') !== undefined) addToField(request, 'authorization', call.derive(option('auth')));
    }
  }
  markGetters(request, 'path', call.derive(path));
  markGetters(request, 'method', call.derive(method));
  return call.derive(joinAll(address), join(path, method));
}

const newRequest: Model = (call) => (request: object) => {
  const sent = new Sent('request', new WrittenBody());
  followOutgoing(request, { sent, addressed: describeRequest(call, request) });
  departed(request, sent);
  return call.step;
};

const get: Model = (call) => (request: object) => {
  newRequest(call)!(request as never);
  endEmpty(request, call.step);
  return call.step;
};

export const clientFunctions: Models = { 'request ClientRequest': newRequest, get };
export const requestMethods: Models = { 'abort setTimeout clearTimeout setNoDelay setSocketKeepAlive': inert };

/** The head of a response has reached a `ClientRequest`, which is about to tell its listeners. */
export function responded(request: object, response: object, wire: Wire): void {
  const sent = outgoingOf(request)?.sent;
  if (sent === undefined) return;
  answered(request);
  commit(request, 0);
  noteArrival(
    response,
    describeIncoming(response, OF_RESPONSE, (names) => sent.response(wire, names)),
  );
}
