// `events.once` and `events.on`, which turn events into a promise and an iterator.
import { presenceOf, type Origin } from '../../trace/format.ts';
import type { Invocation, Model } from '../calls/invocation.ts';
import { isObject, isPlainArray } from '../intrinsics.ts';
import { promising } from '../models/common.ts';
import { fresh } from '../models/lists.ts';
import { guess, join } from '../record/steps.ts';
import { signalOrigin } from './abort.ts';
import { endingWith } from './chunks.ts';
import { boundaryBehind, watchEvent, type Emission } from './emissions.ts';
import { isEventTarget, watchLastListener } from './event-targets.ts';
import { followIterator, Results } from './iterables.ts';
import { readables } from './readable.ts';

/** Gives the list of an event's arguments its origins, and returns its own. */
function describe(call: Invocation, { cause, origins }: Emission, list: unknown): Origin {
  const step = call.derive(join(call.origin(0), call.origin(1)), cause);
  if (isPlainArray(list) && list.length === origins.length) fresh(call, list, origins, 0, presenceOf(step));
  return step;
}

/** One call's wait for an event. */
class Wait {
  readonly #call: Invocation;
  readonly #watcher: (emission: Emission) => boolean;
  #isWaiting = true;
  #failure: Origin = 0;

  constructor(call: Invocation, watcher: (emission: Emission) => boolean) {
    this.#call = call;
    this.#watcher = watcher;
  }

  /** Once Node has added its own listener. */
  start(): void {
    const { 0: emitter, 1: event } = this.#call.args as [object, unknown];
    if (isEventTarget(emitter)) return watchLastListener(emitter, event, this.#watcher);
    readables.follow(emitter);
    watchEvent(emitter, event, (emission) => (this.#isWaiting &&= this.#watcher(emission)));
    if (event === 'error') return;
    watchEvent(emitter, 'error', ({ cause, origins }) => {
      if (this.#isWaiting) this.#failure = join(cause, origins.length > 0 ? origins[0] : 0);
      return (this.#isWaiting = false);
    });
  }

  /** What it depends on that the wait has ended without the event. */
  ending(): Origin {
    const call = this.#call;
    return call.derive(this.#failure || signalOrigin(call.args[2]) || guess(boundaryBehind(call.args[0]), call.inputs));
  }
}

export const once: Model = (call) => {
  if (!isObject(call.args[0])) return undefined;
  let first: Emission | undefined;
  const wait = new Wait(call, (emission) => ((first ??= emission), false));
  const finish = promising(call, (list) => (first === undefined ? wait.ending() : describe(call, first, list)));
  return (promise: unknown) => (wait.start(), finish(promise));
};

export const on: Model = (call) => {
  if (!isObject(call.args[0])) return undefined;
  const events = new Results();
  const wait = new Wait(call, (emission) => (events.add((list) => describe(call, emission, list)), true));
  return (iterator: object) => {
    wait.start();
    followIterator(
      iterator,
      endingWith(events, () => wait.ending()),
    );
    return call.step;
  };
};
