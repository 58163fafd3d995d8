// Decides the outcome of each predicate in a re-run, and stops a run that does not end.
import type { StepId } from '../../trace/format.ts';
import type { Force, Steering } from '../../trace/steering.ts';
import type { ScopeId } from '../../trace/test-notes.ts';
import { host } from '../host.ts';
import { lastIndexOf, SafeMap } from '../intrinsics.ts';
import { note } from '../record/sink.ts';

/** The scope that is running. */
export interface Whereabouts {
  id: ScopeId;
  key: string;
  kind: 'suite' | 'test';
}

const PREDICATES_BETWEEN_CHECKS = 1 << 10;
const UNCHECKED = 1 << 29;
const FILTER_MASK = (1 << 10) - 1;
/** A force on every instance of a hot predicate must not fill the disk. */
const MOST_NOTES = 10_000;

const MOST_ERRORS = 100;

const SafeRangeError = RangeError;
const residentBytes = process.memoryUsage.rss;
/** Tells most predicates at a glance that no force is about them. */
const filter = new Uint8Array(FILTER_MASK + 1);
const counts = new SafeMap<string, number>();
const fuel = { left: UNCHECKED, spent: 0, errors: 0 };
let steering: Steering | undefined;
let thread = '';
let here: Whereabouts = { id: 0, key: '', kind: 'suite' };
let notes = 0;
let pauses = true;
let follow: (() => void) | undefined;

/** Starts a run. */
export function steer(given: Steering | undefined, name: string): void {
  steering = given;
  thread = name;
  counts.clear();
  notes = fuel.spent = fuel.errors = 0;
  fuel.left = given === undefined ? UNCHECKED : PREDICATES_BETWEEN_CHECKS;
  for (let i = 0; i <= FILTER_MASK; i++) filter[i] = 0;
  for (let i = 0; given !== undefined && i < given.forces.length; i++)
    filter[given.forces[i].predicate & FILTER_MASK] = 1;
}

export function moveTo(scope: Whereabouts): void {
  here = scope;
}

/** `listener` is called just after the first instance that a force is about. */
export function onForced(listener: () => void): void {
  follow = listener;
}

export function noteUsage(): void {
  if (steering !== undefined)
    note({ type: 'usage', predicates: fuel.spent + PREDICATES_BETWEEN_CHECKS - fuel.left, memory: residentBytes() });
}

/** An error may end a run and leave its worker warm. If the program keeps catching it, it is killed. */
function refuel(): void {
  if (steering === undefined) return void (fuel.left = UNCHECKED);
  if (fuel.spent <= steering.predicates) {
    fuel.spent += fuel.left = PREDICATES_BETWEEN_CHECKS;
    if (residentBytes() <= steering.memory) return;
    note({ type: 'exhausted', budget: 'memory' });
    return host.abort();
  }
  if (fuel.errors++ === 0) note({ type: 'exhausted', budget: 'predicates' });
  if (fuel.errors > MOST_ERRORS) host.abort();
  throw new SafeRangeError('whyslice has stopped this run, as it takes too many steps');
}

/** For a loop that has no test to flip. */
export function tick(): false {
  if (--fuel.left <= 0) refuel();
  return false;
}

function isCounted({ region, test, thread: wanted }: Force): boolean {
  if (wanted !== undefined && wanted !== thread) return false;
  if (test === undefined) return (here.kind === 'test') === (region === 'test');
  return region === 'test' ? here.key === test : here.key !== test && lastIndexOf(test, here.key, 0) === 0;
}

/** Of several forces on one instance, the last wins. */
function force(predicate: number, original: boolean, step: StepId | undefined): boolean {
  const { forces } = steering!;
  let chosen = -1;
  let instance = 0;
  for (let i = 0; i < forces.length; i++) {
    if (forces[i].predicate !== predicate || !isCounted(forces[i])) continue;
    const key = `${i} ${forces[i].region === 'test' ? here.id : 0}`;
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    if ((forces[i].instance ?? count) !== count) continue;
    chosen = i;
    instance = count;
  }
  if (chosen < 0) return original;

  const wanted = forces[chosen].outcome;
  const answer =
    wanted === 'ask' && pauses ? host.pause({ force: chosen, predicate, instance, original, step }) : wanted;
  if (answer === 'resume') pauses = false;
  const outcome = typeof answer === 'boolean' ? answer : original !== (answer === 'flip');
  const isNews = outcome !== original || instance === (forces[chosen].instance ?? 1);
  if (!isNews || notes >= MOST_NOTES) return outcome;
  note({ type: 'forced', force: chosen, instance, original, outcome, step });
  if (notes++ === 0) follow?.();
  return outcome;
}

export function decide(predicate: number, outcome: boolean, step?: StepId): boolean {
  if (--fuel.left <= 0) refuel();
  return filter[predicate & FILTER_MASK] === 0 ? outcome : force(predicate, outcome, step);
}

let carried: boolean | undefined;

/** In a chain such as `a || b || c`, an operand that has skipped the next one hands its outcome to the next predicate. */
export function carry(outcome: boolean): void {
  carried = outcome;
}

export function decideTraced(site: number, step: StepId, value: unknown): boolean {
  const outcome = carried ?? !!value;
  carried = undefined;
  return decide(site, outcome, step);
}

/** Whether some force may be about a predicate. */
export const maySteer = (predicate: number): boolean => filter[predicate & FILTER_MASK] !== 0;
