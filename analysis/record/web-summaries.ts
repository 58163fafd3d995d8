// Summaries of URLs, of what `fetch` works with, and of the messages of `node:http`. The program may have replaced
// their methods, so these read the fields behind them, and give nothing for an object that is built otherwise.
import url from 'node:url';
import { memberIterator } from '../heap/entries.ts';
import { privateField, symbolField } from '../heap/internals.ts';
import {
  functionText,
  getterOf,
  indexOf,
  isMap,
  isObject,
  isPlainArray,
  isProxy,
  keys,
  peek,
  peekOwn,
  SafeMap,
  SafeWeakMap,
} from '../intrinsics.ts';
import { STAMPS } from '../natives.ts';
import { Parts, quoted, quotedAddress } from './summary-text.ts';

/** `type` is the class that it was chosen for. It gives what follows the name of the object's own class. */
export type ClassSummary = (object: object, type: object) => string | undefined;

const hrefOf = getterOf<string>(url.URL.prototype, 'href');
const searchParamsOf = getterOf<object>(url.URL.prototype, 'searchParams');
const SERIALIZE: unknown = url.URLSearchParams.prototype.toString;

const declared = new SafeWeakMap<object, SafeMap<string, boolean>>();

/** A field that is private in some versions of Node, and under a symbol in others. */
function fieldOf(object: object, type: object, name: string): unknown {
  if (!declared.has(type)) declared.set(type, new SafeMap());
  const fields = declared.get(type)!;
  if (!fields.has(name)) {
    const text = functionText(type);
    const isDeclared = indexOf(text, ` #${name};`) >= 0 || indexOf(text, ` #${name} =`) >= 0;
    fields.set(name, isDeclared && indexOf(text, `#${name}(`) < 0);
  }
  return fields.get(name) ? privateField(object, `#${name}`) : symbolField(object, name);
}

function addressOf(object: unknown): string | undefined {
  try {
    // After a change to the parameters, `href` calls their `toString`.
    const isSafe = peek(searchParamsOf(object as object), 'toString') === SERIALIZE;
    return isSafe ? quotedAddress(hrefOf(object as object)) : '{…}';
  } catch {
    return undefined; // it is not one of Node's
  }
}

/** Of a list in which each name is followed by its value. */
function flatPairs(list: unknown): string | undefined {
  if (!isPlainArray(list)) return undefined;
  const parts = new Parts();
  for (let i = 0; i < list.length && parts.hasRoom(); i += 2) parts.addPair(peekOwn(list, i), peekOwn(list, i + 1));
  return parts.close();
}

function pairs(list: unknown, name: PropertyKey, value: PropertyKey): string | undefined {
  if (!isPlainArray(list)) return undefined;
  const parts = new Parts();
  for (let i = 0; i < list.length && parts.hasRoom(); i++)
    parts.addPair(peekOwn(peekOwn(list, i), name), peekOwn(peekOwn(list, i), value));
  return parts.close();
}

function headersIn(list: unknown): string | undefined {
  const map = peekOwn(list, 'headersMap') ?? symbolField(list, 'headers map');
  if (!isMap(map)) return undefined;
  const parts = new Parts();
  const next = memberIterator(map as object);
  for (let entry = next(); entry !== undefined && parts.hasRoom(); entry = next())
    parts.addPair(entry[0], peekOwn(entry[1], 'value'));
  return parts.close();
}

/** An outgoing message has each header as its name and its value. */
function headerTable(table: unknown, hasNames: boolean): string | undefined {
  if (!isObject(table) || isProxy(table)) return undefined;
  const parts = new Parts();
  const names = keys(table);
  for (let i = 0; i < names.length && parts.hasRoom(); i++)
    parts.addPair(names[i], hasNames ? peekOwn(peekOwn(table, names[i]), 1) : peekOwn(table, names[i]));
  return parts.close();
}

interface Message {
  status: unknown;
  method: unknown;
  address: string | undefined;
  headers: string | undefined;
  body: unknown;
}

function messageText({ status, method, address, headers, body }: Message): string | undefined {
  if (typeof status !== 'number' && typeof method !== 'string') return undefined;
  const parts = new Parts();
  parts.add(typeof status === 'number' ? `status: ${status}` : `method: ${quoted(method as string)}`);
  if (address !== undefined) parts.add(`url: ${address}`);
  if (typeof body === 'string') parts.add(`body: ${quoted(body, 60)}`);
  if (headers !== undefined && headers !== '{}') parts.add(`headers: ${headers}`);
  return parts.close();
}

const fetchMessage: ClassSummary = (object, type) => {
  const state = fieldOf(object, type, 'state');
  const headers = headersIn(peekOwn(state, 'headersList'));
  const urls = peekOwn(state, 'urlList');
  if (headers === undefined || !isPlainArray(urls)) return undefined;
  return messageText({
    status: peekOwn(state, 'status'),
    method: peekOwn(state, 'method'),
    address: urls.length > 0 ? addressOf(peekOwn(urls, urls.length - 1)) : undefined,
    headers,
    body: peekOwn(peekOwn(state, 'body'), 'source'),
  });
};

const incoming: ClassSummary = (object) => {
  const address = peekOwn(object, 'url');
  const raw = flatPairs(peekOwn(object, 'rawHeaders'));
  if (raw === undefined) return undefined;
  return messageText({
    status: peekOwn(object, 'statusCode'),
    method: peekOwn(object, 'method'),
    address: typeof address === 'string' && address !== '' ? quotedAddress(address) : undefined,
    headers: headerTable(symbolField(object, 'kHeaders'), false) ?? raw,
    body: peekOwn(object, 'body'),
  });
};

const outgoing: ClassSummary = (object) => {
  const table = symbolField(object, 'kOutHeaders');
  if (table === undefined) return undefined;
  const headers = headerTable(table, true);
  const status = peek(object, 'statusCode');
  return messageText({ status, method: undefined, address: undefined, headers, body: undefined });
};

/** jsdom has classes of its own for some of these. */
const ofJsdom = (object: object, name: string): unknown => peekOwn(symbolField(object, 'impl'), name);

/** Without V8's runtime functions its entries are out of reach, and it must not seem to have none. */
const unread = (object: object): string | undefined => (!STAMPS && keys(object).length === 0 ? '{…}' : undefined);

/** By the name of the class. */
export const WEB_SUMMARIES = new SafeMap<unknown, ClassSummary>()
  .set('URL', addressOf)
  .set(
    'URLSearchParams',
    (object, type) =>
      flatPairs(fieldOf(object, type, 'searchParams')) ?? pairs(ofJsdom(object, '_list'), 0, 1) ?? unread(object),
  )
  .set(
    'FormData',
    (object, type) =>
      pairs(fieldOf(object, type, 'state') ?? ofJsdom(object, '_entries'), 'name', 'value') ?? unread(object),
  )
  .set('Headers', (object, type) => headersIn(fieldOf(object, type, 'headersList')) ?? unread(object))
  .set('Request', fetchMessage)
  .set('Response', fetchMessage)
  .set('IncomingMessage', incoming)
  .set('ServerResponse', outgoing);
