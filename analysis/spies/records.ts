// Gives origins to what the program reads of a spy's calls, as it reads it.
import type { Origin } from '../../trace/format.ts';
import { knownOrigin } from '../calls/exceptions.ts';
import { awaitRead } from '../heap/copied-reads.ts';
import { ACCESSOR, ownValue } from '../heap/entries.ts';
import { extraOf, makeSpecial, shadowOf, slotOf, type Key } from '../heap/shadow.ts';
import { append, hasOwn, includes, isObject, isPlainArray, peekOwn, SafeWeakMap, tail } from '../intrinsics.ts';
import type { AnyFunction } from '../intrinsics.ts';
import { mark } from '../models/common.ts';
import { setExtent } from '../models/lists.ts';
import { join, joinAll, wordsLogged } from '../record/steps.ts';
import { libraryOf, RECEIVER_FIELDS, RESULT_FIELDS, type Library, type Telling } from './libraries.ts';
import type { SetUps } from './set-ups.ts';
import { callIn, Spy, type SpyCall } from './spy.ts';

/** What an object stands for, whose methods the program may call or which it may hand to a matcher. */
export interface Handle {
  spy: Spy;
  /** Set if it is the record of one call. */
  call?: SpyCall;
  /** Set if it sets up only certain arguments, or the call with a certain index. */
  setUps?: SetUps;
  index?: number;
}

export const handles = new SafeWeakMap<object, Handle>();
/** How many items of each list have their origins. */
const described = new SafeWeakMap<object, number>();

const MOST_CONSULTED = 8;
/** The last few spies that the program has asked about their calls, and the last whose `should` it has read. */
export const consulted = { spies: [] as Spy[], byShould: undefined as Spy | undefined };

export function consult(spy: Spy): void {
  spy.askedAt = wordsLogged();
  if (includes(consulted.spies, spy)) return;
  if (consulted.spies.length === MOST_CONSULTED) consulted.spies = tail(consulted.spies, 1);
  append(consulted.spies, spy);
}

export const resultOf = (call: SpyCall, error?: unknown): Origin =>
  call.result?.origin ?? (isObject(error) ? knownOrigin(error) : undefined) ?? call.otherwise;

/** For a library's record of one call. Gives the record's own origin. */
export function describeCall(spy: Spy, record: unknown, call = callIn(record)): Origin {
  if (call === undefined) return spy.count;
  if (!isObject(record) || isPlainArray(record)) return call.step;
  const put = (key: string, origin: Origin): void => void (hasOwn(record, key) && mark(record, key, origin));
  for (let i = 0; i < RESULT_FIELDS.length; i++)
    put(RESULT_FIELDS[i], resultOf(call, peekOwn(record, RESULT_FIELDS[i])));
  for (let i = 0; i < RECEIVER_FIELDS.length; i++) put(RECEIVER_FIELDS[i], call.self);
  put('firstArg', argumentOf(call, 'firstArg'));
  put('lastArg', argumentOf(call, 'lastArg'));
  put('callback', argumentOf(call, 'callback'));
  handles.set(record, { spy, call });
  return call.step;
}

const argumentOf = ({ origins, step }: SpyCall, key: Key): Origin =>
  origins.length === 0 ? step : origins[key === 'firstArg' ? 0 : origins.length - 1];

/** Jest and Vitest wrap each result in a record. */
const isOutcome = (item: unknown, { result }: SpyCall): boolean =>
  item !== result?.value && typeof peekOwn(item, 'type') === 'string' && hasOwn(item as object, 'value');

/** For a list with an item for each call. */
export function describeList(spy: Spy, list: unknown, telling: Telling): void {
  const { calls } = spy;
  if (!isPlainArray(list) || list.length > calls.length) return;
  let done = described.get(list) ?? 0;
  for (let i = done; i < list.length; i++) {
    const call = calls[i];
    const isRecord = telling === 'list' || (telling === 'results' && isOutcome(list[i], call));
    if (isRecord) mark(list, i, describeCall(spy, list[i], call));
    else mark(list, i, telling === 'results' ? resultOf(call, list[i]) : call.self);
    if (done === i && call.result !== undefined) done++;
  }
  described.set(list, done);
  setExtent(list, spy.count);
}

/** Whether a list is a copy of one of the spy's, and not what some other read has given. */
function isCopy({ calls }: Spy, list: unknown): boolean {
  if (!isPlainArray(list) || list.length !== calls.length) return false;
  return list.length === 0 || callIn(list[0]) === calls[0] || isOutcome(list[0], calls[0]);
}

/** That no call came after it is part of being the last. */
export function describeLast(spy: Spy, record: unknown): Origin {
  const { calls } = spy;
  return calls.length === 0 ? spy.count : join(describeCall(spy, record, calls[calls.length - 1]), spy.perhapsMissing);
}

function originOfRead(spy: Spy, holder: object, key: Key): Origin {
  const telling = typeof key === 'string' ? spy.library.properties.get(key) : undefined;
  if (key === 'should') consulted.byShould = spy;
  if (key === 'mock' && holder === spy.callee) watch(spy, spy.library.holderOf(spy.callee));
  if (telling === undefined || holder !== spy.library.holderOf(spy.callee)) return slotOf(shadowOf(holder), key);
  consult(spy);
  const { calls } = spy;
  const value = ownValue(holder, key);
  if (telling === 'count') return spy.count;
  if (telling === 'call') return describeCall(spy, value);
  if (telling === 'last' && key !== 'lastCall' && calls.length > 0) return argumentOf(calls[calls.length - 1], key);
  if (telling === 'last') return describeLast(spy, value);
  if (value !== ACCESSOR && hasOwn(holder, key)) describeList(spy, value, telling);
  else awaitRead((list) => void (isCopy(spy, list) && describeList(spy, list, telling)));
  return 0;
}

function watch(spy: Spy, holder: object): void {
  const shadow = shadowOf(holder);
  if (shadow.extra?.forwarder !== undefined) return;
  makeSpecial(shadow);
  extraOf(shadow).forwarder = { originOf: (key) => originOfRead(spy, holder, key) };
}

export function adopt(callee: AnyFunction, library: Library): Spy {
  const spy = new Spy(callee, library);
  const controls = library.controlsOf(callee);
  append(controls, callee);
  for (let i = 0; i < controls.length; i++) handles.set(controls[i] as object, { spy });
  watch(spy, callee);
  // The program may take a list before any call, and keep it.
  watch(spy, library.holderOf(callee));
  return spy;
}

/** A spy that traced code has not made, such as that of a mocked module, is adopted when it is first met. */
export function handleOf(value: unknown): Handle | undefined {
  if (!isObject(value)) return undefined;
  const library = handles.has(value) ? undefined : libraryOf(value);
  if (library !== undefined) adopt(value as AnyFunction, library);
  return handles.get(value);
}

/** All that is known of some calls, but for what their arguments hold. */
export function originOfCalls(calls: SpyCall[]): Origin {
  const origins: Origin[] = [];
  for (let i = 0; i < calls.length; i++)
    append(origins, join(join(joinAll(calls[i].origins), calls[i].step), join(calls[i].self, resultOf(calls[i]))));
  return joinAll(origins);
}
