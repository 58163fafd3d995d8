// What `node:http` sends: a `ServerResponse`, or a `ClientRequest`.
import { Boundary, presenceOf, type Origin, type StepId } from '../../trace/format.ts';
import { calleeOf, escape } from '../calls/callee.ts';
import { frame, passBlanket, type Finish, type Invocation, type Model } from '../calls/invocation.ts';
import { originOf } from '../heap/slots.ts';
import { apply, isObject, keys, lowerCase, peek, SafeWeakMap } from '../intrinsics.ts';
import { isCallable, mark, type Models } from '../models/common.ts';
import { withBytes } from '../platform/chunks.ts';
import { callOn } from '../platform/handover.ts';
import type { Tap } from '../platform/platform.ts';
import { markGetters } from '../platform/state.ts';
import { originOfWrite } from '../platform/streams.ts';
import { derive, guess, join } from '../record/steps.ts';
import { jsonIn, type WrittenBody } from './body.ts';
import {
  addToAnyField,
  addToField,
  allFields,
  anyField,
  copyHeaders,
  fieldOf,
  removedFields,
  removeField,
  setField,
  wholeOrigin,
} from './fields.ts';
import { Head, Part } from './head.ts';
import type { Sent } from './sent.ts';

export interface Outgoing {
  sent: Sent<WrittenBody>;
  /** Of a request: what has made it, and chosen where it goes. */
  addressed?: Origin;
}

const outgoing = new SafeWeakMap<object, Outgoing>();

export const followOutgoing = (message: object, known: Outgoing): void => void outgoing.set(message, known);
export const outgoingOf = (message: unknown): Outgoing | undefined =>
  isObject(message) ? outgoing.get(message) : undefined;

/** The head goes out because of `step`, unless it has already. `length` is the origin of the body, if that goes with it. */
export function commit(message: object, step: Origin, length: Origin = 0): void {
  const known = outgoing.get(message);
  if (known === undefined || known.sent.head !== undefined) return;
  const head = Head.of(known.addressed ?? step, message);
  if (known.addressed === undefined) {
    head.parts.set(Part.Status, originOf(message, 'statusCode'));
    head.parts.set(Part.StatusText, join(originOf(message, 'statusMessage'), originOf(message, 'statusCode')));
  } else {
    head.parts.set(Part.Url, originOf(message, 'path'));
    head.parts.set(Part.Method, originOf(message, 'method'));
  }
  head.imply('content-length', length);
  known.sent.commit(head);
  markGetters(message, 'headersSent', step);
}

function write(message: object, step: StepId, chunk: unknown, origin: Origin, isLast: boolean): void {
  const sent = outgoing.get(message)?.sent;
  if (sent === undefined || sent.body.end !== 0) return;
  if (chunk === undefined || chunk === null || isCallable(chunk)) sent.body.addNothing(origin);
  else sent.body.add(origin, jsonIn(chunk));
  sent.wrote(step);
  if (isLast) sent.body.end = step;
}

/** Ends a request that has no body. */
export function endEmpty(request: object, step: StepId): void {
  commit(request, step);
  write(request, step, undefined, 0, true);
}

/** A middleware may have replaced `writeHead`, to add headers at the last moment. It then calls Node's, which commits. */
function commitThrough(call: Invocation, length: Origin = 0): Finish {
  const message = call.receiver as object;
  const writeHead = peek(message, 'writeHead');
  const replaced = isCallable(writeHead) ? calleeOf(writeHead).tag : 0;
  if (replaced === 0) commit(message, call.step, length);
  else
    call.onEnter = (tag) => passBlanket(call.step, tag === replaced ? originOf(message, 'statusCode') : call.contents);
  return () => (commit(message, call.step, length), call.step);
}

/** Changes nothing that is followed, and may call its callback later. */
export const inert: Model = (call) => {
  for (let i = 0; i < call.args.length; i++) escape(call.args[i], call.step, Boundary.None);
  return () => call.step;
};

/** All is noted before the bytes leave, as the other end may then stop this process at any moment. */
const writing =
  (isLast: boolean): Model =>
  (call) => {
    const { receiver: message, args } = call;
    if (!isObject(message)) return undefined;
    inert(call);
    const origin = call.derive(withBytes(args[0], call.origin(0)), typeof args[1] === 'string' ? call.origin(1) : 0);
    write(message, call.step, args[0], origin, isLast);
    if (isLast) markGetters(message, 'finished writableEnded', call.step);
    return commitThrough(call, isLast ? origin : 0);
  };

export const writeMethods: Models = { write: writing(false), end: writing(true) };

/** For the writes that traced code does not make itself, such as those of a pipe. */
export const writeTap =
  (isLast: boolean): Tap =>
  (original, message, args) => {
    const isModelled = (call: Invocation | undefined): boolean =>
      call !== undefined && calleeOf(call.callee).model !== undefined;
    if (outgoingOf(message) !== undefined && !isModelled(callOn(message, args))) {
      const chunk = args.length > 0 ? args[0] : undefined;
      const piped = chunk === undefined ? undefined : originOfWrite(message, chunk);
      const origin = piped ?? unseenWrite(message, chunk);
      if (origin !== undefined) {
        const step = derive(piped === undefined ? origin : presenceOf(origin), 0);
        write(message, step, chunk, origin, isLast);
        commit(message, step, origin);
      }
    }
    return apply(original, message, args) as unknown;
  };

/** Nothing if this stream has had no part in the message, which may then be one of another realm. */
function unseenWrite(message: object, chunk: unknown): Origin | undefined {
  const call = frame.invocation;
  const { head, body } = outgoing.get(message)!.sent;
  if (call?.receiver === message) return guess(Boundary.Untraced, call.step, call.contents);
  // A pipe ends what it has written to.
  if (chunk === undefined) return head?.sent;
  const origin = guess(Boundary.Network, 0);
  if (head !== undefined) return origin;
  body.add(origin);
  return undefined;
}

function onHeader(model: (call: Invocation, message: object, name: string) => Origin): Model {
  return (call) => {
    const { receiver, args } = call;
    const name = args[0];
    return isObject(receiver) && typeof name === 'string'
      ? () => model(call, receiver, lowerCase(name))
      : () => call.step;
  };
}

const changing = (change: typeof setField): Model =>
  onHeader((call, message, name) => {
    change(message, name, call.derive(wholeOrigin(call.args[1], call.originsFrom(0))));
    return call.step;
  });

function setHeaders(call: Invocation, index: number): void {
  const message = call.receiver as object;
  const reached = call.origin(index);
  copyHeaders(message, call.args[index], (origin) => call.derive(origin, reached));
  addToAnyField(message, presenceOf(reached));
}

export const headerMethods: Models = {
  setHeader: changing(setField),
  appendHeader: changing(addToField),
  removeHeader: changing(removeField),
  'getHeader hasHeader': onHeader((call, message, name) => call.derive(fieldOf(message, name), call.origin(0))),
  setHeaders: (call) => () => (setHeaders(call, 0), call.step),
  'getHeaderNames getRawHeaderNames': (call) => () => call.derive(presenceOf(allFields(call.receiver as object))),
  getHeaders: (call) => (headers: object) => {
    const message = call.receiver as object;
    const names = keys(headers);
    for (let i = 0; i < names.length; i++) mark(headers, names[i], call.derive(fieldOf(message, names[i])));
    return call.derive(anyField(message), removedFields(message));
  },
  flushHeaders: (call) => (isObject(call.receiver) ? commitThrough(call) : undefined),
  'setTimeout cork uncork destroy addTrailers': inert,
};

const writeHead: Model = (call) => {
  const { receiver: message, args } = call;
  if (!isObject(message)) return undefined;
  const hasReason = typeof args[1] === 'string';
  setHeaders(call, hasReason || args[2] !== undefined ? 2 : 1);
  markGetters(message, 'statusCode', call.derive(call.origin(0)));
  if (hasReason) markGetters(message, 'statusMessage', call.derive(call.origin(1)));
  return () => (commit(message, call.step), call.step);
};

export const responseMethods: Models = {
  writeHead,
  _implicitHeader: headerMethods.flushHeaders,
  'writeContinue writeProcessing writeEarlyHints assignSocket detachSocket': inert,
};
