// Which of Node's functions for HTTP has which model, and what the tracer is told of the traffic.
import { invoke, peekOwn, safeDescriptor } from '../intrinsics.ts';
import { modelClasses, modelFunction, modelMethods, prototypeIn, whenLoaded } from '../models/registry.ts';
import { explainEventsWith } from '../platform/emissions.ts';
import { platform, type Platform } from '../platform/platform.ts';
import { explainArrival } from './arrivals.ts';
import { clientFunctions, requestMethods, responded } from './client.ts';
import { fetching, requestAnswered, requestCreated, requestEnded, requestSent } from './fetch.ts';
import { incomingHeaders } from './incoming.ts';
import { headerMethods, inert, responseMethods, writeMethods, writeTap } from './outgoing.ts';
import type { Wire } from './sent.ts';
import { listeningMethods, newServer, serving } from './server.ts';
import { modelWebClasses } from './web-table.ts';

/** Set once traced code of this realm may use `node:http`. */
let outgoingMessage: object | undefined;

function modelEntries(exports: object): void {
  modelMethods(exports, clientFunctions);
  modelMethods(exports, { 'createServer Server': newServer });
  modelClasses(exports, 'Server', listeningMethods);
}

function modelHttp(exports: object): void {
  const get = safeDescriptor(prototypeIn(exports, 'IncomingMessage'), 'headers')?.get;
  // The program has put classes of its own in the place of Node's.
  if (get === undefined) return;
  incomingHeaders.of = (message) => invoke(get, message) as object;
  outgoingMessage = prototypeIn(exports, 'OutgoingMessage');
  platform!.tap(outgoingMessage, 'write', writeTap(false));
  platform!.tap(outgoingMessage, 'end', writeTap(true));
  modelMethods(outgoingMessage, writeMethods);
  modelMethods(outgoingMessage, headerMethods);
  modelClasses(exports, 'ServerResponse', responseMethods);
  modelClasses(exports, 'ClientRequest', requestMethods);
  modelEntries(exports);
  explainEventsWith(explainArrival);
}

function modelNet(exports: object): void {
  modelClasses(exports, 'Server', listeningMethods);
  modelClasses(exports, 'Socket', { 'setTimeout setNoDelay setKeepAlive ref unref': inert });
}

/** @startup */
export function installHttp({ global }: Platform): void {
  modelFunction(peekOwn(global, 'fetch'), fetching);
  whenLoaded('internal/deps/undici/undici', modelWebClasses);
  whenLoaded('http', modelHttp);
  whenLoaded('https', modelEntries);
  whenLoaded('net', modelNet);
}

export const traffic = {
  serving(request: object, response: object, wire: Wire): void {
    if (outgoingMessage === undefined) return;
    platform!.keepTapping();
    // Where output is kept, these methods have been wrapped since.
    modelMethods(outgoingMessage, writeMethods);
    serving(request, response, wire);
  },
  responded,
  requestCreated,
  requestSent,
  requestEnded,
  requestAnswered,
};

export type Traffic = typeof traffic;
