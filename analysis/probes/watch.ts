// A watch marks a criterion. It keeps the value whatever the budget, and takes in an object's contents.
import { contentsOf } from '../heap/contents.ts';
import { normalKey } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import { host } from '../host.ts';
import { isObject, peek, SafeMap } from '../intrinsics.ts';
import { note } from '../record/sink.ts';
import { bare2, join, setImplicit, wordsLogged } from '../record/steps.ts';
import { logValue } from '../record/values.ts';
import type { Origin, StepId } from '../trace/format.ts';

/** A hot line must not walk a large object on every pass: walks get this much work, and more as the run goes on. */
const FIRST_ALLOWANCE = 1 << 20;
const WORDS_PER_ENTRY = 32;

let walked = 0;
/** For each watch, its latest occurrence if that was not walked. */
const late = new SafeMap<number, { step: StepId; value: object }>();

const counts = new SafeMap<number, number>();

function isWorthWalking(header: number): boolean {
  let total = 1;
  counts.forEach((count) => (total += count));
  // Where a line has several watches, only the slicer can tell which pass each belongs to.
  const mayBeWanted = total === host.occurrence || (counts.get(header) ?? 0) + 1 === host.occurrence;
  return mayBeWanted || walked < FIRST_ALLOWANCE + wordsLogged() / WORDS_PER_ENTRY;
}

export function watch(header: number, control: Origin, value: unknown, origin: Origin): void {
  const pending = setImplicit(0);
  const affordable = isObject(value) && isWorthWalking(header);
  if (host.occurrence !== undefined) counts.set(header, (counts.get(header) ?? 0) + 1);
  const contents = affordable ? contentsOf([value], Infinity) : undefined;
  walked += contents?.size ?? 0;
  const step = bare2(header, control, join(origin, pending), contents?.origin ?? 0);
  logValue(step, value, true);
  setImplicit(pending);
  if (isObject(value) && !affordable) late.set(header, { step, value });
  else if (late.size > 0) late.delete(header);
}

/** Watches a step, and passes it on. */
export function watchStep(header: number, control: Origin, value: unknown, step: StepId): StepId {
  watch(header, control, value, step);
  return step;
}

/** Watches a path that the line itself does not evaluate. `read` gives its variable and keys, and their origin. */
export function watchPath(header: number, control: Origin, read: () => [Origin, unknown, ...unknown[]]): void {
  let path;
  try {
    path = read();
  } catch {
    return; // not initialised yet
  }
  let { 0: origin, 1: value } = path;
  for (let i = 2; i < path.length; i++) {
    const key = isObject(path[i]) ? '' : normalKey(path[i]);
    origin = join(origin, originOf(value, key));
    value = typeof value === 'string' ? value[key as number] : peek(value, key);
  }
  watch(header, control, value, origin);
}

export function finishWatches(): void {
  late.forEach(({ step, value }) => {
    note({ type: 'late-contents', watch: step, contents: contentsOf([value], Infinity).origin });
  });
  late.clear();
}
