// A watch marks a criterion. It keeps the value whatever the budget, and takes in an object's contents.
import { UNMATCHED, type Origin, type StepId } from '../../trace/format.ts';
import { contentsOf } from '../heap/contents.ts';
import { normalKey } from '../heap/shadow.ts';
import { originOf } from '../heap/slots.ts';
import { host } from '../host.ts';
import { isObject, peek, SafeMap } from '../intrinsics.ts';
import { note } from '../record/sink.ts';
import { bare2, join, setImplicit, wordsLogged } from '../record/steps.ts';
import { recordsLogged } from '../record/value-log.ts';
import { logValue, values } from '../record/values.ts';
import { holds, judging, type Condition } from './condition.ts';

/** A hot line must not walk a large object on every pass: walks get this much work, and more as the run goes on. */
const FIRST_ALLOWANCE = 1 << 20;
const WORDS_PER_ENTRY = 32;

/** Nor may it fill the log: past this many records beyond the budget, only its latest value is kept. */
const MOST_RECORDS = 1 << 21;

let walked = 0;
let logged = 0;
/** For each watch, its latest occurrence if that was not walked, or not logged. */
const late = new SafeMap<number, { step: StepId; value: unknown; isLogged: boolean }>();

const counts = new SafeMap<number, number>();
let total = 0;

/** Where a line has several watches, only the slicer can tell which pass each belongs to. */
function mayBeWanted(header: number): boolean {
  if (host.occurrence === undefined) return false;
  const count = (counts.get(header) ?? 0) + 1;
  counts.set(header, count);
  return ++total === host.occurrence || count === host.occurrence;
}

export function watch(header: number, control: Origin, value: unknown, origin: Origin, condition?: Condition): void {
  if (judging.isNow) return;
  const pending = setImplicit(0);
  if (condition === undefined || holds(header, condition, value)) record(header, control, value, join(origin, pending));
  else {
    const step = bare2(header, control, join(origin, pending), UNMATCHED);
    if (values.recording) logValue(step, value);
  }
  setImplicit(pending);
}

function record(header: number, control: Origin, value: unknown, origin: Origin): void {
  const isWanted = mayBeWanted(header);
  const isLogged = isWanted || logged < MOST_RECORDS;
  const isAffordable = isWanted || (isLogged && walked < FIRST_ALLOWANCE + wordsLogged() / WORDS_PER_ENTRY);
  const contents = isAffordable && isObject(value) ? contentsOf([value], Infinity) : undefined;
  walked += contents?.size ?? 0;
  const step = bare2(
    header,
    control,
    origin,
    contents === undefined || contents.origin === UNMATCHED ? 0 : contents.origin,
  );
  const before = recordsLogged();
  if (isLogged) logValue(step, value, true);
  if (!values.recording) logged += recordsLogged() - before;
  if (!isLogged || (isObject(value) && !isAffordable)) late.set(header, { step, value, isLogged });
  else if (late.size > 0) late.delete(header);
}

/** Watches a step, and passes it on. */
export function watchStep(
  header: number,
  control: Origin,
  value: unknown,
  step: StepId,
  condition?: Condition,
): StepId {
  watch(header, control, value, step, condition);
  return step;
}

/** Watches a path that the line itself does not evaluate. `read` gives its variable and keys, and their origin. */
export function watchPath(
  header: number,
  control: Origin,
  read: () => [Origin, unknown, ...unknown[]],
  condition?: Condition,
): void {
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
  watch(header, control, value, origin, condition);
}

/** Logs the values that were put off. */
export function saveWatches(): void {
  late.forEach((latest) => {
    if (!latest.isLogged) logValue(latest.step, latest.value, true);
    latest.isLogged = true;
  });
}

export function finishWatches(): void {
  saveWatches();
  late.forEach(({ step, value }) => {
    if (isObject(value)) note({ type: 'late-contents', watch: step, contents: contentsOf([value], Infinity).origin });
  });
  late.clear();
}
