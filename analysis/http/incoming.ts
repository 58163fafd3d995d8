// What `node:http` receives: an `IncomingMessage`, which is a request or a response.
import type { Origin } from '../../trace/format.ts';
import { append, isObject, keys } from '../intrinsics.ts';
import { mark } from '../models/common.ts';
import { markGetters } from '../platform/state.ts';
import { feed } from '../platform/streams.ts';
import { joinAll } from '../record/steps.ts';
import { Part } from './head.ts';
import type { Message } from './transit.ts';

/** Node's own getter of a message's headers. */
export const incomingHeaders = { of: undefined as ((message: object) => object) | undefined };

/** The properties of a message, with the part that each holds. */
export type Properties = [key: string, part: string][];

export const OF_REQUEST: Properties = [
  ['url', Part.Url],
  ['method', Part.Method],
];
export const OF_RESPONSE: Properties = [
  ['statusCode', Part.Status],
  ['statusMessage', Part.StatusText],
];

/** Gives the parts of a message their origins, and returns that of its arrival. `find` is told the names of the parts. */
export function describeIncoming(incoming: object, properties: Properties, find: (names: string[]) => Message): Origin {
  const headers = incomingHeaders.of!(incoming);
  const headerNames = isObject(headers) ? keys(headers) : [];
  const names: string[] = [Part.Headers];
  for (let i = 0; i < properties.length; i++) append(names, properties[i][1]);
  for (let i = 0; i < headerNames.length; i++) append(names, headerNames[i]);
  const { head, body } = find(names);

  const put = (holder: object, key: string, part: string): Origin => {
    const origin = head.originOf(part);
    mark(holder, key, origin);
    return origin;
  };
  for (let i = 0; i < properties.length; i++) put(incoming, properties[i][0], properties[i][1]);
  const all = [head.originOf(Part.Headers)];
  for (let i = 0; i < headerNames.length; i++) append(all, put(headers, headerNames[i], headerNames[i]));
  markGetters(incoming, 'headers', all[0]);
  markGetters(incoming, 'rawHeaders headersDistinct', joinAll(all));
  feed(incoming, body);
  return head.sent;
}
