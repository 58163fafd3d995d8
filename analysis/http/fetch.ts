// `fetch`. Node's client, undici, tells on diagnostics channels which of its requests goes over which socket.
import { Boundary, type Origin } from '../../trace/format.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { append, getterOf, isObject, isPlainArray, lowerCase, peekOwn, SafeMap, SafeWeakMap } from '../intrinsics.ts';
import { textOf } from '../links/buffers.ts';
import { promising } from '../models/common.ts';
import { markGetters } from '../platform/state.ts';
import { guess, join } from '../record/steps.ts';
import { addToAnyField, setField } from './fields.ts';
import { Head, Part } from './head.ts';
import { Sent, type Wire } from './sent.ts';
import type { Message } from './transit.ts';
import { answered, departed } from './underway.ts';
import { isInstance } from './web-classes.ts';
import { modelWebClass } from './web-table.ts';
import { draftOf, followMessage, type Draft } from './web-messages.ts';

/** One call, which sends a request again for each redirection. */
interface Fetch {
  call: Invocation;
  draft: Draft;
  /** The origin of the URL that it has got to. */
  url: Origin;
  headers: object;
  response: Message | undefined;
  /** Where it has been sent on to. */
  location: string | undefined;
}

/** One of undici's requests. */
interface Hop {
  fetch: Fetch;
  sent: Sent;
  wire: Wire | undefined;
}

const SafeURL = URL;
const { canParse } = URL;
const partOfUrl = (name: string): ((url: object) => string) => getterOf<string>(URL.prototype, name);
const [originOfUrl, pathOfUrl, queryOfUrl] = ['origin', 'pathname', 'search'].map(partOfUrl);

const hops = new SafeWeakMap<object, Hop>();
/** By the URL that they have been sent on to. */
const redirected = new SafeMap<string, Fetch[]>();
/** The call that is running. It makes its first request before it returns. */
let starting: Fetch | undefined;

function unqueue(fetch: Fetch): void {
  const waiting = fetch.location === undefined ? undefined : redirected.get(fetch.location);
  if (waiting === undefined) return;
  const others: Fetch[] = [];
  for (let i = 0; i < waiting.length; i++) if (waiting[i] !== fetch) append(others, waiting[i]);
  if (others.length > 0) redirected.set(fetch.location!, others);
  else redirected.delete(fetch.location!);
  fetch.location = undefined;
}

function describeResponse({ call, url, response: message }: Fetch, response: object): Origin {
  const { head, body } = message!;
  const originOf = (name: string): Origin => call.derive(head.parts.get(name) ?? 0);
  const headers = followMessage('Response', response, body, call.step);
  head.parts.forEach((_, name) => void (name[0] !== ':' && setField(headers, name, originOf(name))));
  addToAnyField(headers, originOf(Part.Headers));
  markGetters(response, 'status ok', originOf(Part.Status));
  markGetters(response, 'statusText', originOf(Part.StatusText));
  markGetters(response, 'url redirected', call.derive(url));
  return call.derive(head.sent);
}

/** `value` is no response if the promise has failed, or if untraced code has taken what it settled with. */
function outcomeOf(fetch: Fetch, value: unknown): Origin {
  const { call, url, response } = fetch;
  unqueue(fetch);
  // The program may have replaced the global class.
  if (isObject(value)) modelWebClass('Response', value);
  if (response !== undefined && isInstance('Response', value)) return describeResponse(fetch, value);
  return guess(Boundary.Network, call.step, join(url, call.contents), response?.head.originOf(Part.Status));
}

export const fetching: Model = (call) => {
  const draft = draftOf(call);
  const fetch: Fetch = { call, draft, url: draft.url, headers: {}, response: undefined, location: undefined };
  draft.addHeaders(fetch.headers);
  starting = fetch;
  return (promise: unknown) => {
    starting = undefined;
    return promising(call, (value) => outcomeOf(fetch, value))(promise);
  };
};

const addressOf = (request: object): string =>
  `${peekOwn(request, 'origin') as string}${peekOwn(request, 'path') as string}`;

export function requestCreated(request: object): void {
  const isKnown = typeof peekOwn(request, 'origin') === 'string';
  const fetch = starting ?? (isKnown ? redirected.get(addressOf(request))?.[0] : undefined);
  starting = undefined;
  if (fetch === undefined) return;
  unqueue(fetch);
  fetch.response = undefined;
  const { call, draft, url, headers } = fetch;
  const sent = new Sent('request', draft.body);
  const head = Head.of(call.derive(url, draft.method), headers);
  head.parts.set(Part.Url, url).set(Part.Method, draft.method);
  head.imply('content-length', draft.body.takeAll());
  sent.commit(head);
  sent.wrote(call.step);
  hops.set(request, { fetch, sent, wire: undefined });
}

export function requestSent(request: object, wire: Wire): void {
  const hop = hops.get(request);
  if (hop === undefined) return;
  hop.wire = wire;
  if (wire.connection !== undefined) departed(wire.connection, hop.sent);
}

function redirect(fetch: Fetch, from: string, location: string): void {
  if (!canParse(location, from)) return;
  const target = new SafeURL(location, from);
  fetch.location = originOfUrl(target) + pathOfUrl(target) + queryOfUrl(target);
  if (!redirected.has(fetch.location)) redirected.set(fetch.location, []);
  append(redirected.get(fetch.location)!, fetch);
}

/** In the headers of `response`, each name is followed by its value, both as bytes. */
export function requestAnswered(request: object, response: object): void {
  const hop = hops.get(request);
  const status = peekOwn(response, 'statusCode') as number;
  const raw = peekOwn(response, 'headers');
  if (hop?.wire === undefined || status < 200 || !isPlainArray(raw)) return;
  const { fetch, sent, wire } = hop;
  if (wire.connection !== undefined) answered(wire.connection);
  const names: string[] = [Part.Status, Part.StatusText, Part.Headers];
  for (let i = 0; i + 1 < raw.length; i += 2) {
    append(names, lowerCase(textOf(raw[i] as Buffer, 'latin1')));
    const isRedirection = names[names.length - 1] === 'location' && status >= 300 && status < 400;
    if (isRedirection) redirect(fetch, addressOf(request), textOf(raw[i + 1] as Buffer));
  }
  fetch.response = sent.response(wire, names);
  const { head } = fetch.response;
  if (fetch.location !== undefined) fetch.url = join(head.originOf('location'), head.originOf(Part.Status));
}

/** A body that is a stream has grown since the request began. */
export function requestEnded(request: object): void {
  const hop = hops.get(request);
  if (hop !== undefined && hop.sent.body.json === undefined) hop.sent.wrote(hop.fetch.call.step);
}
