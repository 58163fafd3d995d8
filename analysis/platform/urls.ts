// URL, by part. An assignment to a part is recorded as a write of any property is, and a read works out which counts.
import { URL, URLSearchParams } from 'node:url';
import type { Origin } from '../../trace/format.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { extraOf, makeSpecial, shadowOf, slotOf, type Key, type Shadow } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import { getterOf, indexOf, isObject, max, SafeMap, startsWith } from '../intrinsics.ts';
import { deepOrigin, pure, reads, type Models } from '../models/common.ts';
import { iteratorMethods } from '../models/iterators.ts';
import { modelMethods } from '../models/registry.ts';
import { join } from '../record/steps.ts';
import { newParams, PARAMS_ITERATOR, paramsMethods, Params } from './search-params.ts';
import { holdHidden, markGetters, setState } from './state.ts';

const searchParamsOf = getterOf<object>(URL.prototype, 'searchParams');
const { canParse } = URL;

/** The getters that join several parts. */
const COMPOSITES = new SafeMap<Key, string[]>()
  .set('host', ['hostname', 'port'])
  .set('origin', ['protocol', 'hostname', 'port'])
  .set('href', ['protocol', 'username', 'password', 'hostname', 'port', 'pathname', 'search', 'hash']);

/** What each part of a new URL depends on. */
interface Parsed {
  authority: Origin;
  path: Origin;
  query: Origin;
}

function partOf(shadow: Shadow, parsed: Parsed, params: Params, part: Key): Origin | undefined {
  const whole = slotOf(shadow, 'href');
  const own = slotOf(shadow, part);
  if (part === 'search') return params.all();
  if (part === 'pathname') return max(own, whole) || parsed.path;
  if (part === 'hash') return max(own, whole) || parsed.query;
  const isOfHost = part === 'hostname' || part === 'port';
  if (!isOfHost && part !== 'protocol' && part !== 'username' && part !== 'password') return undefined;
  // These setters ignore a value that does not fit, so what was there before counts too.
  const host = isOfHost ? slotOf(shadow, 'host') : 0;
  return join(whole || parsed.authority, join(own > whole ? own : 0, host > whole ? host : 0));
}

function follow(url: object, parsed: Parsed): void {
  const shadow = shadowOf(url);
  const object = searchParamsOf(url);
  const params = new Params(object, parsed.query);
  params.assigned = () => max(slotOf(shadow, 'search'), slotOf(shadow, 'href'));
  const originOfKey = (key: Key): Origin => {
    const parts = COMPOSITES.get(key);
    let origin = parts === undefined ? partOf(shadow, parsed, params, key) : 0;
    if (origin === undefined) return slotOf(shadow, key);
    for (let i = 0; parts !== undefined && i < parts.length; i++)
      origin = join(origin, partOf(shadow, parsed, params, parts[i])!);
    return join(origin, shadow.clobber);
  };
  makeSpecial(shadow);
  extraOf(shadow).forwarder = { originOf: originOfKey, converts: (value) => deepOrigin([value]) };
  // The two share their state, so whatever reads or changes the one reaches the other.
  setState(url, join(parsed.authority, parsed.path));
  link(url, '[[params]]', object, parsed.query);
  link(object, '[[url]]', url, parsed.query);
}

function link(holder: object, name: string, held: object, origin: Origin): void {
  markGetters(holder, name, origin);
  holdHidden(holder, name, held);
}

/** A base counts only for the parts that the address leaves out. */
function parsedBy(call: Invocation): Parsed {
  const address = call.args[0];
  const own = call.derive(call.origin(0), join(deepOrigin([address]), call.collected));
  if (call.args[1] === undefined || (typeof address === 'string' && indexOf(address, '://') > 0 && canParse(address)))
    return { authority: own, path: own, query: own };
  const both = call.derive(join(own, call.origin(1)), deepOrigin([call.args[1]]));
  const text = typeof address === 'string' ? address : '';
  const hasPath = text !== '' && text[0] !== '#' && text[0] > ' ';
  return { authority: both, path: startsWith(text, '/') ? own : both, query: hasPath ? own : both };
}

export const newUrl: Model = (call) => (made: object | null) => {
  const parsed = parsedBy(call);
  if (made === null) return parsed.authority;
  follow(made, parsed);
  return call.step;
};

const urlMethods: Models = {
  'toString toJSON': (call) =>
    isObject(call.receiver) && shadowOf(call.receiver).extra?.forwarder !== undefined
      ? () => call.derive(originOf(call.receiver, 'href'))
      : reads(call),
};

/** @startup */
export function modelWebUrls(): void {
  modelMethods({ URL, URLSearchParams }, { URL: newUrl, URLSearchParams: newParams });
  modelMethods(URL, { parse: newUrl, canParse: pure });
  modelMethods(URL.prototype, urlMethods);
  modelMethods(URLSearchParams.prototype, paramsMethods);
  modelMethods(PARAMS_ITERATOR, iteratorMethods);
}
