// `Request` and `Response`: by status, method, URL, header and body.
import { Boundary, type Origin } from '../../trace/format.ts';
import { approximate } from '../calls/approximate.ts';
import { callTraced } from '../calls/callback.ts';
import { frame, type Finish, type Invocation, type Model } from '../calls/invocation.ts';
import { ownValue } from '../heap/entries.ts';
import { shadowOf } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import { asyncIteratorKey, hasOwn, isObject, isProxy, parseJson, peek, SafeWeakMap } from '../intrinsics.ts';
import { promising, type Models } from '../models/common.ts';
import { holdHidden, markGetters, setState } from '../platform/state.ts';
import { feed, sourceOf } from '../platform/streams.ts';
import { guess, join } from '../record/steps.ts';
import { handedOn, jsonIn, parsed, WrittenBody, type Body } from './body.ts';
import { addToAnyField, copyFields, copyHeaders, setField, wholeOrigin } from './fields.ts';
import { isInstance, readWeb } from './web-classes.ts';
import { followFormData, followHeaders, isFormData } from './web-fields.ts';

type Kind = 'Request' | 'Response';

interface WebMessage {
  kind: Kind;
  headers: object;
  body: Body;
}

/** The options of a request that it only keeps. */
const SETTINGS = ['cache', 'credentials', 'integrity', 'keepalive', 'mode', 'redirect', 'referrer'];

const { rawJSON, stringify } = JSON as JSON & { rawJSON?: (text: string) => object };

const messages = new SafeWeakMap<object, WebMessage>();
/** So that a body stays the same one when its stream is handed to another message. */
const bodies = new SafeWeakMap<object, Body>();

/** The program's own streams, whose chunks are followed already. */
const givenStreams = new SafeWeakMap<object, true>();

const messageOf = (value: unknown): WebMessage | undefined => (isObject(value) ? messages.get(value) : undefined);

function feedStream(message: object, { kind, body }: WebMessage): void {
  const stream = readWeb(kind, message, 'body');
  if (!isObject(stream) || givenStreams.has(stream)) return;
  bodies.set(stream, body);
  feed(stream, body);
}

/** Follows a message from now on, and gives its `Headers`. */
export function followMessage(kind: Kind, message: object, body: Body, origin: Origin): object {
  const headers = readWeb(kind, message, 'headers') as object;
  messages.set(message, { kind, headers, body });
  followHeaders(headers);
  feedStream(message, messages.get(message)!);
  markGetters(message, 'headers body', origin);
  // The headers count among the message's contents.
  holdHidden(message, 'headers', headers);
  return headers;
}

/** The body that a value makes. It has to be asked for before Node takes a stream. */
function bodyFrom(call: Invocation, given: unknown, reached: Origin): Body {
  const same = isObject(given) ? bodies.get(given) : undefined;
  if (same !== undefined) return handedOn(same, reached);
  const stream = isObject(given) ? sourceOf(given) : undefined;
  if (stream !== undefined) givenStreams.set(given as object, true);
  const body = new WrittenBody(stream);
  const isUnseen = stream === undefined && peek(given, asyncIteratorKey) !== undefined;
  const origin = call.derive(stream === undefined ? wholeOrigin(given, reached) : reached);
  body.add(isUnseen ? guess(Boundary.Events, call.step, origin) : origin, jsonIn(given));
  body.end = call.step;
  if (isFormData(given)) copyFields((body.form = {}), given, (each) => call.derive(each, reached));
  return body;
}

/** What a request is made of, before `Request` or `fetch` is given it. */
export interface Draft {
  url: Origin;
  method: Origin;
  body: Body;
  /** Gives an object the request's headers. */
  addHeaders(holder: object): void;
}

/** Whether only a getter or a trap could tell the value of a property. */
const isOutOfSight = (object: object, name: string): boolean =>
  isProxy(object) || (peek(object, name) === undefined && ownValue(object, name) !== undefined && name in object);

/** The second argument may be another message, or an object with options. */
function optionOf(call: Invocation, name: string): Origin {
  const init = call.args[1];
  const origin = join(call.origin(1), originOf(init, name));
  const isUnknown = isObject(init) && !messages.has(init) && isOutOfSight(init, name);
  return isUnknown ? guess(Boundary.Untraced, call.step, wholeOrigin(init, origin)) : origin;
}

function addHeaders(call: Invocation, holder: object, inherited?: object): void {
  const init = call.args[1];
  const given = messageOf(init)?.headers ?? peek(init, 'headers');
  copyHeaders(holder, given ?? inherited, (origin) => call.derive(origin, given === undefined ? call.origin(0) : 0));
  addToAnyField(holder, call.derive(optionOf(call, 'headers'), call.collected));
}

/** Of a call that takes what `new Request` does. */
export function draftOf(call: Invocation): Draft {
  const { 0: input, 1: init } = call.args;
  const source = messageOf(input);
  const given = peek(init, 'body');
  const inherited = given === undefined || given === null ? (messageOf(init) ?? source)?.body : undefined;
  const chosen = optionOf(call, 'body');
  const from = (name: string): Origin => (source === undefined ? 0 : join(call.origin(0), originOf(input, name)));
  return {
    url: call.derive(source === undefined ? wholeOrigin(input, call.origin(0)) : from('url')),
    method: call.derive(optionOf(call, 'method'), from('method')),
    body: inherited ? handedOn(inherited, join(from('body'), chosen)) : bodyFrom(call, given, chosen),
    addHeaders: (holder) => addHeaders(call, holder, source?.headers),
  };
}

/** An assertion or a criterion that takes the whole message depends on its body too. */
function built(call: Invocation, kind: Kind, message: object, body: Body): object {
  const headers = followMessage(kind, message, body, call.step);
  setState(message, body.takeAll());
  return headers;
}

export const newWebRequest: Model = (call) => {
  const draft = draftOf(call);
  return (request: object) => {
    draft.addHeaders(built(call, 'Request', request, draft.body));
    markGetters(request, 'url', join(draft.url, call.collected));
    markGetters(request, 'method', draft.method);
    for (let i = 0; i < SETTINGS.length; i++) {
      const name = SETTINGS[i];
      markGetters(request, name, call.derive(optionOf(call, name), originOf(call.args[0], name)));
    }
    // Its signal is a new one, which Node aborts along with the one that it was given.
    const isAbortable = peek(call.args[1], 'signal') !== undefined || messageOf(call.args[0]) !== undefined;
    if (isAbortable) markGetters(request, 'signal', guess(Boundary.Events, call.step, optionOf(call, 'signal')));
    return call.step;
  };
};

function finishResponse(call: Invocation, response: object, body: Body): Origin {
  addHeaders(call, built(call, 'Response', response, body));
  markGetters(response, 'status ok', call.derive(optionOf(call, 'status'), call.collected));
  markGetters(response, 'statusText', call.derive(optionOf(call, 'statusText')));
  return call.step;
}

export const newResponse: Model = (call) => {
  const body = bodyFrom(call, call.args[0], call.origin(0));
  return (response: object) => finishResponse(call, response, body);
};

/** A number may have been written with more digits than it can hold, where Node has `JSON.rawJSON`. */
const keepDigits = (_key: string, value: unknown, written?: { source: string }): unknown =>
  typeof value === 'number' ? rawJSON!(written!.source) : value;

/** Node is given a stand-in, which writes the value as traced code would, at the moment that Node asks for it. */
const json: Model = (call) => {
  const body = new WrittenBody();
  body.end = call.step;
  const toJSON = (): unknown => {
    const text = callTraced(call.step, stringify, undefined, 0, [call.args[0]], [call.origin(0)], call.fold) as
      string | undefined;
    body.add(frame.result, jsonIn(text));
    return text === undefined ? undefined : parseJson(text, rawJSON && keepDigits);
  };
  if (call.args.length > 0) call.replace(0, { __proto__: null, toJSON });
  return (response: object) => finishResponse(call, response, body);
};

const redirect: Model = (call) => (response: object) => {
  const headers = built(call, 'Response', response, bodyFrom(call, undefined, 0));
  setField(headers, 'location', call.derive(wholeOrigin(call.args[0], call.origin(0)), call.collected));
  markGetters(response, 'status ok', call.derive(call.origin(1)));
  return call.step;
};

export const responseFunctions: Models = {
  json,
  redirect,
  error: (call) => (response: object) => (built(call, 'Response', response, bodyFrom(call, undefined, 0)), call.step),
};

/** Of a message that untraced code has made, nothing is known. */
function onMessage(model: (call: Invocation, receiver: object, message: WebMessage) => Finish): Model {
  return (call) => {
    const message = messageOf(call.receiver);
    return message === undefined ? approximate(call, Boundary.Network) : model(call, call.receiver as object, message);
  };
}

/** `describe` gives nothing for a value that is no result of the reading, such as the reason that it has failed for. */
const reading = (describe: (call: Invocation, body: Body, value: unknown) => Origin | undefined): Model =>
  onMessage((call, receiver, { body }) => {
    // A second reading fails because of the first.
    const used = originOf(receiver, 'bodyUsed');
    markGetters(receiver, 'bodyUsed', call.step);
    return promising(call, (value) => {
      const described = value === undefined ? undefined : describe(call, body, value);
      return join(used, described ?? call.derive(body.takeAll(), body.ending()));
    });
  });

const COPIED = ['status', 'ok', 'statusText', 'url', 'method', 'redirected'];

export const messageMethods: Models = {
  json: reading((call, body, value) => parsed(call.step, body, value)),
  'text arrayBuffer bytes blob': reading(() => undefined),
  formData: reading((call, body, form) => {
    if (!isInstance('FormData', form)) return undefined;
    followFormData(form);
    if (body.form === undefined) return undefined;
    copyFields(form, body.form, (origin) => call.derive(origin));
    return call.step;
  }),
  clone: onMessage((call, receiver, message) => (copy: object) => {
    copyHeaders(built(call, message.kind, copy, message.body), message.headers, (origin) => call.derive(origin));
    // Each of the two now has one branch of the stream.
    feedStream(receiver, message);
    for (let i = 0; i < COPIED.length; i++) {
      if (hasOwn(shadowOf(receiver).properties, COPIED[i]))
        markGetters(copy, COPIED[i], call.derive(originOf(receiver, COPIED[i])));
    }
    return call.step;
  }),
};
