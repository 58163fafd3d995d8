// What an event depends on, whoever has emitted it.
import { Boundary, type Origin } from '../../trace/format.ts';
import { abortBehind } from '../calls/aborts.ts';
import { boundaryOfObject } from '../calls/boundaries.ts';
import { knownOrigin } from '../calls/exceptions.ts';
import { append, isNativeError, mapped, SafeMap, SafeWeakMap } from '../intrinsics.ts';
import { guess, join } from '../record/steps.ts';

export interface Emission {
  /** What governs the listeners. */
  cause: Origin;
  /** Set if that is a call of `emit`, which waits for them and so is on their stack. */
  isCalled?: boolean;
  /** One for each argument. */
  origins: Origin[];
}

type Explainer = (emitter: object, event: unknown, args: unknown[]) => Emission | undefined;
/** Returns whether it wants to hear of the next one too. */
type Watcher = (emission: Emission, args: unknown[]) => boolean;

const explainers: Explainer[] = [];
const watchers = new SafeWeakMap<object, SafeMap<unknown, Watcher[]>>();

/** `explain` is asked about each event that code which is not traced emits, just before its listeners run. */
export function explainEventsWith(explain: Explainer): void {
  append(explainers, explain);
}

export function explainEvent(emitter: object, event: unknown, args: unknown[]): Emission | undefined {
  for (let i = 0; i < explainers.length; i++) {
    const emission = explainers[i](emitter, event, args);
    if (emission !== undefined) return emission;
  }
  return undefined;
}

export const boundaryBehind = (emitter: unknown): Boundary => boundaryOfObject(emitter) ?? Boundary.Events;

/** The origin of a value that Node has produced, and nothing explains. An error may be one that traced code has seen. */
export function unexplained(boundary: Boundary, value: unknown): Origin {
  return (isNativeError(value) && join(knownOrigin(value) ?? 0, abortBehind(value))) || guess(boundary, 0);
}

export function unexplainedEmission(emitter: object, args: unknown[]): Emission {
  return { cause: 0, origins: mapped(args, (value) => unexplained(boundaryBehind(emitter), value)) };
}

/** Hears of an event without being one of its listeners, which the program could count. */
export function watchEvent(emitter: object, event: unknown, watcher: Watcher): void {
  if (!watchers.has(emitter)) watchers.set(emitter, new SafeMap());
  const events = watchers.get(emitter)!;
  if (!events.has(event)) events.set(event, []);
  append(events.get(event)!, watcher);
}

export const isWatched = (emitter: object, event: unknown): boolean => watchers.get(emitter)?.has(event) === true;

export function tellWatchers(emitter: object, event: unknown, emission: Emission, args: unknown[]): void {
  const events = watchers.get(emitter);
  const told = events?.get(event);
  if (told === undefined) return;
  events!.delete(event);
  for (let i = 0; i < told.length; i++) if (told[i](emission, args)) watchEvent(emitter, event, told[i]);
}
