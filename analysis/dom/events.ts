// Events. A listener depends on the call that added it, and on the interaction that sent its event.
import { Boundary, type Origin } from '../../trace/format.ts';
import { calleeAt, calleeOf, escape } from '../calls/callee.ts';
import { passBlanket, type Finish, type Invocation, type Model } from '../calls/invocation.ts';
import { attachCell, Cell } from '../calls/promises.ts';
import { contentsOf, WALK_LIMIT } from '../heap/contents.ts';
import { findShadow, shadowOf, slotOf, type Forwarder } from '../heap/shadow.ts';
import { originOf, setSlot } from '../heap/slots.ts';
import { append, isObject, isPromise, peek, peekOwn, SafeMap, SafeWeakMap, type AnyFunction } from '../intrinsics.ts';
import { join, joinAll, wordsLogged } from '../record/steps.ts';
import { addInteraction, Interaction, isOfThisTest, latestInteraction, neverRendered } from './history.ts';
import { nodeOf, type DomNode } from './nodes.ts';
import { asContext } from './reading.ts';
import { noticeInputBelow } from './writing.ts';

/** The interaction whose events are being sent, and the node that it was given. */
let running: { interaction: Interaction; target: DomNode | undefined } | undefined;
/** The document of the latest interaction that had a node. The keyboard has none. */
let lastRoot: DomNode | undefined;
let focused: Origin = 0;

export const runningInteraction = (): Interaction | undefined =>
  running !== undefined && isOfThisTest(running.interaction.start) ? running.interaction : undefined;

/** The functions of a listener: itself, the one that it was bound from, or its `handleEvent`. */
function functionOf(listener: unknown): AnyFunction | undefined {
  if (typeof listener !== 'function') return isObject(listener) ? functionOf(peek(listener, 'handleEvent')) : undefined;
  const bound = findShadow(listener)?.extra?.privates?.['[[bound]]'];
  return bound === undefined ? (listener as AnyFunction) : functionOf(peekOwn(bound, 0));
}

/** The calls that have added the functions of one site. */
class Registrations {
  readonly #byTarget = new SafeWeakMap<object, Origin>();
  #latest: Origin = 0;

  add(target: object, origin: Origin): void {
    this.#byTarget.set(target, (this.#latest = origin));
  }

  /** Those on the way of an event from `target` upwards. If there are none, the latest is the likeliest. */
  above(target: DomNode | undefined): Origin {
    const origins: Origin[] = [];
    for (let each = target; each !== undefined; each = each.parent)
      append(origins, this.#byTarget.get(each.object) ?? 0);
    return joinAll(origins) || this.#latest;
  }
}

const registrations = new SafeMap<number, Registrations>();

function registrationsOf(tag: number): Registrations {
  const known = registrations.get(tag);
  if (known !== undefined) return known;
  const added = new Registrations();
  registrations.set(tag, added);
  calleeAt(tag).onCalledBack = () => {
    const cause = runningInteraction()?.cause;
    if (cause !== undefined) passBlanket(join(cause, added.above(running!.target)), cause);
    return cause !== undefined;
  };
  return added;
}

export function listenTo(target: unknown, listener: unknown, origin: Origin): void {
  const callee = functionOf(listener);
  if (callee === undefined) return;
  const known = calleeOf(callee);
  // This is for an event that no interaction has sent, such as `load`. One render's listeners must not join another's.
  if (known.tag !== 0) known.registered = 0;
  escape(callee, origin, Boundary.Events);
  if (known.tag !== 0) registrationsOf(known.tag).add(isObject(target) ? target : callee, origin);
}

export const listening: Model = (call) => () => {
  listenTo(call.receiver, call.args[1], call.inputs);
  return call.step;
};

/** `target` is the node that the events go to, if the call names one. It ends when the call does, or its promise. */
function interact(call: Invocation, target: DomNode | undefined): Finish {
  const found: Origin[] = [];
  const given: unknown[] = [];
  const origins: Origin[] = [];
  for (let i = 0; i < call.args.length; i++) {
    const isNode = nodeOf(call.args[i]) !== undefined;
    append(isNode ? found : origins, call.origins[i]);
    if (!isNode) append(given, call.args[i]);
  }
  const cause = call.derive(asContext(joinAll(found)));
  const input = call.derive(joinAll(origins), join(cause, contentsOf(given, WALK_LIMIT).origin));
  const interaction = new Interaction(cause, input);
  const outer = runningInteraction() && running;
  lastRoot = target?.root ?? lastRoot;
  // An event that a listener sends is a part of the interaction which ran that listener.
  if (outer === undefined) {
    if (lastRoot !== undefined) noticeInputBelow(lastRoot, latestInteraction()?.input ?? 0);
    addInteraction(interaction);
    if (target !== undefined) target.used = input;
  }
  const own = (running = { interaction, target });
  call.onEnter = () => passBlanket(cause, input);
  const end = (): Origin => {
    interaction.end = wordsLogged();
    if (running === own) running = outer;
    return cause;
  };
  return (result: unknown) => {
    if (!isPromise(result)) return end();
    const cell = new Cell(cause);
    cell.fill = end;
    attachCell(result, cell);
    return cause;
  };
}

/** A test's own interaction never belongs to an earlier one, whose promise it may have left unawaited. */
export function interactAfresh(call: Invocation, target: DomNode | undefined): Finish {
  running = undefined;
  return interact(call, target);
}

/** For `dispatchEvent`, `click` and the like. */
export const sending: Model = (call) => interact(call, nodeOf(call.receiver));

export const focusing: Model = (call) => {
  focused = call.inputs;
  // A framework gives the focus back after it has rendered, which is no act of the test's.
  if (call.fold === undefined) return sending(call);
  call.onEnter = () => passBlanket(focused, focused);
  return () => call.step;
};

export const focusOrigin = (): Origin =>
  joinAll([isOfThisTest(focused) ? focused : 0, latestInteraction()?.input ?? 0, neverRendered('text')]);

/** What each event that traced code has constructed was made from. */
const constructed = new SafeWeakMap<object, Invocation>();

export const newEvent: Model = (call) => (event: object) => {
  constructed.set(event, call);
  return call.step;
};

/** Which node an event is at says nothing of what was typed. */
const isAboutTarget = (key: unknown): boolean =>
  key === 'target' || key === 'currentTarget' || key === 'srcElement' || key === 'type' || key === 'composedPath';

export function forwarderOfEvent(event: object): Forwarder {
  const sender = runningInteraction();
  return {
    originOf(key) {
      const written = slotOf(shadowOf(event), key);
      if (written !== 0) return written;
      const call = constructed.get(event);
      if (call === undefined) return (isAboutTarget(key) ? sender?.cause : sender?.input) ?? 0;
      return call.derive(key === 'type' ? call.origin(0) : call.origin(1), originOf(call.args[1], key));
    },
    assign: (key, origin, value) => setSlot(shadowOf(event), key, origin, value),
    contents: () => constructed.get(event)?.contents ?? sender?.input ?? 0,
  };
}

export const eventModel =
  (name: string): Model =>
  (call) =>
  () => {
    if (name === 'preventDefault') setSlot(shadowOf(call.receiver as object), 'defaultPrevented', call.inputs, true);
    return call.inputs;
  };
