// The calls that make a spy, set it up, or ask about its calls.
import { Boundary, presenceOf, type Origin } from '../../trace/format.ts';
import { approximate } from '../calls/approximate.ts';
import { define, type Callee } from '../calls/callee.ts';
import { passBlanket, type Finish, type Invocation, type Model } from '../calls/invocation.ts';
import { unboundNameOf } from '../calls/names.ts';
import { operandsOf } from '../calls/operand.ts';
import { leaveFastPath, shadowOf } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import {
  append,
  getPrototypeOf,
  includes,
  indexOf,
  invoke,
  isObject,
  isPlainArray,
  isProxy,
  mapped,
  ownKeys,
  peek,
  peekOwn,
  SafeWeakMap,
  sliceText,
  some,
  split,
  startsWith,
  tail,
  type AnyFunction,
} from '../intrinsics.ts';
import { deepOrigin, isCallable, mark, pure, shallow } from '../models/common.ts';
import { derive, guess, join } from '../record/steps.ts';
import { calleeFor, resets } from './calling.ts';
import { callsBehind } from './failures.ts';
import {
  BARE_FACTORIES,
  FACTORIES,
  isTracker,
  libraryOf,
  makesMatchers,
  makesSpies,
  MATCHERS,
  NODE,
  OF_ALL,
} from './libraries.ts';
import type { Behaviour, Method, Telling } from './libraries.ts';
import { adopt, consult, describeCall, describeLast, describeList, handleOf, handles, type Handle } from './records.ts';
import { SetUps, type SetUp } from './set-ups.ts';
import type { Spy } from './spy.ts';
import { verdictOf } from './verdicts.ts';

const names = new SafeWeakMap<object, string>();

/** Many of these functions have no name but the key that they are kept under. */
function keyOf({ callee, receiver }: Invocation): string {
  for (
    let holder = receiver;
    !names.has(callee) && isObject(holder) && !isProxy(holder);
    holder = getPrototypeOf(holder)
  ) {
    const all = ownKeys(holder);
    for (let i = 0; i < all.length; i++)
      if (typeof all[i] === 'string' && peekOwn(holder, all[i]) === callee) names.set(callee, all[i] as string);
  }
  return names.get(callee) ?? '';
}

/** A value that the call was given. It leaves out how the receiver was found, which may be through other set-ups. */
const givenTo = (call: Invocation, origin: Origin): Origin => derive(presenceOf(call.step), origin);

function setUpOf(call: Invocation, behaviour: Behaviour, setUps: SetUps, name: string): SetUp {
  const origin = givenTo(call, call.originsFrom(0));
  if (behaviour === 'original') return { behaviour, value: setUps.original, origin };
  if (behaviour !== 'yields') return { behaviour, value: call.args[0], origin };
  // Some first say which argument to call, and on what.
  const count = (word: string): number => (indexOf(name, word) < 0 ? 0 : 1);
  const handed = tail(call.origins, count('Arg') + count('To') + count('On'));
  return { behaviour, value: undefined, origin, handed: mapped(handed, (each) => givenTo(call, each)) };
}

/** The program reads such a property with no call, so the set-up goes into its slot. */
function markPlace({ place }: Spy, origin: Origin): void {
  if (place === undefined) return;
  leaveFastPath(shadowOf(place.object));
  mark(place.object, place.key, join(origin, place.origin));
}

function set(call: Invocation, handle: Handle, { behaviour, isOnce }: Method & { does: 'set' }, name: string): void {
  const { spy } = handle;
  const setUps = handle.setUps ?? spy.setUps;
  const setUp = setUpOf(call, behaviour, spy.setUps, name);
  const index = handle.index ?? (isOnce && typeof call.args[1] === 'number' ? call.args[1] : undefined);
  if (behaviour === 'property' || spy.place?.isAccessor) markPlace(spy, setUp.origin);
  if (behaviour !== 'returnsEach') return setUps.add(setUp, index ?? (isOnce ? 'once' : 'always'));
  setUps.clear(0);
  for (let i = 0; i < call.args.length; i++)
    setUps.add({ behaviour: 'returns', value: call.args[i], origin: givenTo(call, call.origins[i]) }, 'once');
}

function addCase(call: Invocation, spy: Spy, made: unknown): void {
  if (isObject(made) && handles.has(made)) return;
  const own = handleOf(made)?.spy;
  const setUps = own?.setUps ?? new SetUps();
  const origin = givenTo(call, join(call.originsFrom(0), deepOrigin(call.args)));
  append(spy.cases, { args: call.args, origin, setUps, spy: own });
  if (own === undefined) return void handles.set((peekOwn(made, 'and') ?? made) as object, { spy, setUps });
  own.made = origin;
  own.parent = spy;
  setUps.original = spy.setUps.original;
}

function tell(call: Invocation, spy: Spy, telling: Telling, result: unknown): Origin {
  consult(spy);
  spy.update();
  if (telling === 'count') return call.derive(spy.count);
  if (telling === 'call') return call.derive(describeCall(spy, result), call.origin(0));
  if (telling === 'last') return call.derive(describeLast(spy, result));
  describeList(spy, result, telling);
  return call.derive(0);
}

/** Parts of the names of the methods that ask about calls. Some lack their first letter, so that `called` and `neverCalledWith` both match. */
const ABOUT_CALLS = split('alled eturned hrew yield callArg invokeCallback', ' ');
const matchesCalls = (name: string): boolean => some(ABOUT_CALLS, (word) => indexOf(name, word) >= 0);

/** For a method such as `calledWith`, or such as `yield`, which calls a function that the spy was given. */
function asking(call: Invocation, handle: Handle, name: string): Finish {
  consult(handle.spy);
  const given = operandsOf(call, 0);
  const all = (): Origin => join(callsBehind(handle, given), join(call.originsFrom(0), deepOrigin(call.args)));
  call.onEnter = () => passBlanket(call.step, call.derive(all()));
  return (answer: unknown) => {
    if (typeof answer !== 'boolean') return call.derive(all(), call.collected);
    // Such a method turns out true for the same reasons for which its opposite would fail.
    const isNever = startsWith(name, 'never') || startsWith(name, 'not');
    const isFound = answer !== isNever && !startsWith(name, 'always');
    const asked = isNever ? sliceText(name, indexOf(name, 'Called')) : name;
    const verdict = verdictOf(handle, `.${isFound ? 'not.' : ''}${asked}`, given);
    const isAboutAll = verdict === undefined || (answer && !isFound);
    return call.derive(isAboutAll ? all() : verdict.actual.origin, join(call.originsFrom(0), deepOrigin(call.args)));
  };
}

function ofHandle(call: Invocation, handle: Handle): Finish | undefined {
  const { spy } = handle;
  const name = keyOf(call);
  const method = spy.library.methods.get(name);
  // A spy has the static methods of the function that it stands in for, and those are no business of the library's.
  if (method === undefined && !matchesCalls(name)) return undefined;
  if (method === undefined) return asking(call, handle, name);
  return (result: unknown) => {
    if (method.does === 'tell') return tell(call, spy, method.telling, result);
    if (method.does === 'set') set(call, handle, method, name);
    else if (method.does === 'when') addCase(call, spy.parent ?? spy, result);
    else if (method.does === 'on')
      handles.set(result as object, { spy, index: method.index ?? (call.args[0] as number) });
    else if (method.does !== 'name') spy.cleared = givenTo(call, 0);
    if (method.does === 'reset') spy.setUps.clear(spy.cleared);
    // These give the spy back, which is what it was before.
    return call.self;
  };
}

function noteMade(call: Invocation, spy: Spy, name: string, original: unknown): void {
  const { args } = call;
  const { setUps, library, callee } = spy;
  spy.made = givenTo(call, 0);
  const behaviour = FACTORIES.get(name)!;
  if (behaviour !== 'plain') return setUps.add(setUpOf(call, behaviour, setUps, name), 'always');
  const { 0: object, 1: key } = args;
  if (isObject(object) && typeof key === 'string') {
    const isAccessor = name === 'getter' || name === 'spyOnProperty' || args[2] === 'get' || isPlainArray(args[2]);
    // The library puts the original back unseen, so the slot keeps that origin too.
    spy.place = { object, key, isAccessor, origin: originOf(object, key) };
    if (isAccessor || peekOwn(object, key) === callee) markPlace(spy, spy.made);
    if (isCallable(original)) setUps.original = original;
  }
  for (let i = spy.place === undefined ? 0 : 2; i < args.length; i++) {
    if (!isCallable(args[i])) continue;
    if (setUps.original === undefined) setUps.original = args[i];
    else setUps.add({ behaviour: 'implements', value: args[i], origin: givenTo(call, call.origins[i]) }, 'always');
  }
  const origin = spy.place === undefined ? givenTo(call, call.originsFrom(0)) : spy.made;
  if (setUps.original !== undefined && library.callsThrough(callee))
    setUps.initial = { behaviour: 'original', value: setUps.original, origin };
}

/** Gives the origin of an object of new spies; 0 if it has none. */
function adoptMembers(call: Invocation, object: unknown): Origin {
  const keys = isObject(object) && !isProxy(object) ? ownKeys(object) : [];
  let origin = 0;
  for (let i = 0; i < keys.length; i++) {
    const member = peekOwn(object, keys[i]);
    if (!isCallable(member) || handles.has(member)) continue;
    const spy = handleOf(member)?.spy;
    if (spy !== undefined) spy.made = origin ||= givenTo(call, object === call.args[0] ? call.origin(0) : 0);
  }
  return origin;
}

function making(call: Invocation, name: string): Finish {
  const { args } = call;
  const original = typeof args[1] === 'string' ? peek(args[0], args[1]) : undefined;
  return (result: unknown) => {
    const isOfNode = isCallable(result) && isProxy(result) && isTracker(call.receiver);
    const library = isOfNode ? NODE : libraryOf(result);
    if (library === undefined) return adoptMembers(call, result) || approximate(call)(result as never);
    const callee = result as AnyFunction;
    // To spy on a method again gives the same spy.
    if (handles.has(callee) || callee === original) return givenTo(call, 0);
    const spy = adopt(callee, library);
    define(callee, calleeFor(spy));
    noteMade(call, spy, name, original);
    return givenTo(call, 0);
  };
}

/** For a callee that has no model of its own. It declines all that has nothing to do with spies. */
export const spyModel: Model = (call) => {
  const handle = handleOf(call.receiver);
  if (handle !== undefined) return ofHandle(call, handle);
  const { receiver, callee } = call;
  if (makesMatchers(receiver) && includes(MATCHERS, keyOf(call))) return pure(call);
  if (!makesSpies(receiver) && unboundNameOf(receiver) !== 'fake')
    return includes(BARE_FACTORIES, unboundNameOf(callee)) ? making(call, unboundNameOf(callee)) : undefined;
  const name = keyOf(call);
  if (FACTORIES.has(name)) return making(call, name);
  if (name === 'mocked') return () => call.origin(0);
  if (OF_ALL.get(name) === 'reset') resets.latest = givenTo(call, 0);
  return OF_ALL.has(name) ? shallow(call) : undefined;
};

/** The description of a function that is a spy, though traced code has not made it. */
export function recogniseSpy(callee: AnyFunction): Callee | undefined {
  const spy = handleOf(callee)?.spy;
  if (spy === undefined) return undefined;
  const getter = peekOwn(callee, 'getMockImplementation');
  const value = spy.made === 0 && !spy.setUps.isSetUp && isCallable(getter) ? invoke(getter, callee) : undefined;
  if (isCallable(value)) spy.setUps.initial = { behaviour: 'implements', value, origin: guess(Boundary.Spy, 0) };
  return calleeFor(spy);
}
