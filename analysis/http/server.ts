// A server of `node:http` or `node:https`.
import type { Origin } from '../../trace/format.ts';
import type { Model } from '../calls/invocation.ts';
import { originOf } from '../heap/slots.ts';
import { isObject, peekOwn } from '../intrinsics.ts';
import { isCallable, type Models } from '../models/common.ts';
import { noteArrival } from './arrivals.ts';
import { WrittenBody } from './body.ts';
import { modelMethods } from '../models/registry.ts';
import { listen, noteListener } from '../platform/emitters.ts';
import { setHidden, wholeOrigin } from './fields.ts';
import { describeIncoming, OF_REQUEST } from './incoming.ts';
import { commit, followOutgoing, inert } from './outgoing.ts';
import { Sent, type Wire } from './sent.ts';
import { receiveMessage, type Message } from './transit.ts';
import { arrivedOn } from './underway.ts';

const ADDRESS = '[[address]]';

export const newServer: Model = (call) => (server: object) => {
  for (let i = 0; i < call.args.length; i++) {
    const listener = call.args[i];
    if (isCallable(listener)) noteListener(server, 'request', listener, call.derive(call.origin(i)));
  }
  return call.step;
};

/** The system may choose the port, but by chance, so that nothing is missing behind it. */
export const listeningMethods: Models = {
  listen: (call) => {
    const host = typeof call.args[1] === 'string' ? call.origin(1) : 0;
    const origin: Origin = call.derive(wholeOrigin(call.args[0], call.origin(0)), host);
    if (isObject(call.receiver)) setHidden(call.receiver, ADDRESS, origin);
    return inert(call);
  },
  address: (call) => () => call.derive(originOf(call.receiver, ADDRESS)),
  'close closeAllConnections closeIdleConnections ref unref setTimeout': inert,
};

/** A request has reached a server, which is about to tell its listeners. */
export function serving(request: object, response: object, { connection, channel }: Wire): void {
  const own = connection === undefined ? undefined : arrivedOn(connection);
  // With `Expect: 100-continue`, the head leaves before anything is written.
  if (isObject(own?.by)) commit(own.by, 0);
  // The server has given the socket methods of its own, which add listeners as the usual ones do.
  modelMethods(peekOwn(request, 'socket'), { 'on addListener prependListener': listen });
  const reply = new Sent('response', new WrittenBody());
  if (own !== undefined) own.request.reply = reply;
  reply.dispatch.route(own === undefined ? channel : undefined);
  followOutgoing(response, { sent: reply });
  const find = (names: string[]): Message => own?.request.message ?? receiveMessage(channel, 'request', 0, names);
  noteArrival(request, describeIncoming(request, OF_REQUEST, find));
}
