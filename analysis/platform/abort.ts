// AbortController and AbortSignal.
import { Boundary, type Origin } from '../../trace/format.ts';
import { noteAbort } from '../calls/aborts.ts';
import { frame, type Model } from '../calls/invocation.ts';
import { originOf } from '../heap/slots.ts';
import { append, getterOf, isObject, isPlainArray, peek, peekOwn, SafeWeakMap, uncurry } from '../intrinsics.ts';
import { shallow } from '../models/common.ts';
import { itemOf } from '../models/lists.ts';
import { modelMethods } from '../models/registry.ts';
import { guess, join } from '../record/steps.ts';
import { logRewrite } from '../record/values.ts';
import { explainEventsWith } from './emissions.ts';
import { isEventTarget } from './event-targets.ts';
import { attempt, holdHidden, markGetters } from './state.ts';

interface Cause {
  /** What has aborted the signal, or is going to. */
  aborted: Origin;
  reason: Origin;
}

interface Follower {
  follower: WeakRef<object>;
  link: Origin;
}

const FOLLOWERS_PER_SWEEP = 1024;
const causes = new SafeWeakMap<object, Cause>();
/** For each signal, those that `AbortSignal.any` has made of it, with the origin of that link. */
const followers = new SafeWeakMap<object, Follower[]>();
const SafeWeakRef = WeakRef;
const deref = uncurry(WeakRef.prototype.deref);

/** What has aborted the signal among these options; 0 if nothing has. */
export const signalOrigin = (options: unknown): Origin => {
  const signal = peek(options, 'signal');
  return isObject(signal) ? (causes.get(signal)?.reason ?? 0) : 0;
};

let isAborted: (signal: object) => boolean;
let reasonOf: (signal: object) => unknown;

/** Runs before Node aborts the signal, since its listeners will read these. */
function setCause(signal: object, cause: Cause): void {
  if (causes.has(signal)) return;
  causes.set(signal, cause);
  markGetters(signal, 'aborted', cause.aborted);
  markGetters(signal, 'reason', cause.reason);
  const links = followers.get(signal) ?? [];
  for (let i = 0; i < links.length; i++) {
    const follower = deref(links[i].follower) as object | undefined;
    if (follower !== undefined) setCause(follower, through(cause, links[i].link));
  }
}

const through = ({ aborted, reason }: Cause, link: Origin): Cause => ({
  aborted: join(aborted, link),
  reason: join(reason, link),
});

/** The signal has been aborted. Operations will fail with its reason. */
function publish(signal: object): Origin {
  const { aborted, reason } = causes.get(signal)!;
  holdHidden(signal, 'reason', reasonOf(signal));
  noteAbort(reasonOf(signal), reason);
  logRewrite(signal);
  return aborted;
}

/** A server may combine one signal, such as that of its shutdown, with that of each request. */
function addFollower(signal: object, added: Follower): void {
  const known = followers.get(signal) ?? [];
  const links = known.length % FOLLOWERS_PER_SWEEP === 0 ? [] : known;
  for (let i = 0; links !== known && i < known.length; i++)
    if (deref(known[i].follower) !== undefined) append(links, known[i]);
  append(links, added);
  followers.set(signal, links);
}

const any: Model = (call) => {
  const signals = call.args[0];
  if (!isPlainArray(signals)) return undefined;
  // Node 20 takes any object that has `aborted`, such as a signal of jsdom's.
  for (let i = 0; i < signals.length; i++) if (attempt(isAborted, peekOwn(signals, i)) === undefined) return undefined;
  return (made: object) => {
    for (let i = 0; i < signals.length; i++) {
      const signal = peekOwn(signals, i) as object;
      const link = call.derive(call.origin(0), itemOf(signals, i));
      const cause = causes.get(signal) ?? { aborted: originOf(signal, 'aborted'), reason: originOf(signal, 'reason') };
      if (isAborted(signal)) return (setCause(made, through(cause, link)), call.step);
      addFollower(signal, { follower: new SafeWeakRef(made), link });
    }
    return call.step;
  };
};

/** @startup */
export function modelAborts({ AbortController, AbortSignal }: typeof globalThis): void {
  const signalOf = getterOf<object>(AbortController.prototype, 'signal');
  isAborted = getterOf(AbortSignal.prototype, 'aborted');
  reasonOf = getterOf(AbortSignal.prototype, 'reason');
  const timeouts = new SafeWeakMap<object, Origin>();

  modelMethods({ AbortController }, { AbortController: shallow });
  modelMethods(AbortController.prototype, {
    abort: (call) => {
      const signal = attempt(signalOf, call.receiver);
      if (signal === undefined) return undefined;
      if (!isAborted(signal)) setCause(signal, { aborted: call.step, reason: call.inputs });
      return () => call.step;
    },
  });
  modelMethods(AbortSignal, {
    any,
    abort: (call) => (made: object) => (setCause(made, { aborted: call.step, reason: call.inputs }), publish(made)),
    timeout: (call) => (made: object) => (timeouts.set(made, call.inputs), call.inputs),
  });
  modelMethods(AbortSignal.prototype, {
    throwIfAborted: (call) => ((call.inputs = call.derive(originOf(call.receiver, 'reason'))), shallow(call)),
  });
  explainEventsWith((signal, event) => {
    if (event !== 'abort' || !isEventTarget(signal)) return undefined;
    if (attempt(isAborted, signal) !== true) return undefined;
    if (!causes.has(signal)) {
      const origin = timeouts.get(signal) ?? guess(Boundary.Events, frame.invocation?.step ?? 0);
      setCause(signal, { aborted: origin, reason: origin });
    }
    const cause = publish(signal);
    return { cause, origins: [cause] };
  });
}
