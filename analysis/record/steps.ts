// Appends steps to the stream. This is the hottest code of a traced run, hence one tiny function for each arity and
// a single comparison that stands for everything rare: a full buffer, values to keep, an implicit call's result.
// Each `| 0` tells V8 that an origin is a small integer; without it, every store converts through a double.
import {
  APPROXIMATE_INPUTS,
  ARITY_BITS,
  ARITY_MASK,
  COUNTED,
  FIRST_GENERATED_SITE,
  FIRST_STEP,
  presenceOf,
  Synthetic,
  type Boundary,
  type Origin,
  type StepId,
} from '../../trace/format.ts';
import { Elision, host } from '../host.ts';
import { max } from '../intrinsics.ts';
import { keepOutOfLine } from '../natives.ts';
import { note, rotate, spill, stop } from './sink.ts';
import {
  flushValues,
  logPrimitive,
  logRecord,
  logText,
  recordsLogged,
  retractDescriptions,
  rewindLog,
} from './value-log.ts';
import { logChange, logValue, restartValues, values } from './values.ts';

const CAPACITY = 1 << 18;
/** Room for the record that crosses the capacity, and for those made while the stack is too full to spill. */
const SLACK = CAPACITY;
/** Masking an index with this changes nothing, but lets V8 drop the bounds checks. */
const RANGE = CAPACITY + SLACK - 1;
const LONGEST_FIXED = 16;
const LAST_WORD = 2 ** 31 - 1 - CAPACITY - SLACK;
/** Describing objects takes several records a step; this bounds the log when they are large. */
const RECORDS_PER_STEP = 8;
/** Up to this budget, values end before compiling the code that logs them could pay off. */
const SHORT_BUDGET = 100_000;
/** After a pause, each object is described anew, so one value must not have more entries than this. */
const RESUMED_ENTRIES = 1 << 10;
/** Room for one such value, so that it does not use up a small allowance. */
const RESUMED_RECORDS = 1 << 12;
const WIDEST_JOIN = 1 << 10;

const words = new Int32Array(CAPACITY + SLACK + LONGEST_FIXED);
const log = {
  at: FIRST_STEP,
  /** The id of `words[0]`. */
  base: 0,
  /** Steps that start before this need no attention; 0 while every step does. */
  limit: CAPACITY,
  /** The result of a getter or conversion that the next step has used. */
  implicit: 0,
  /** Whether arguments make no steps. */
  relays: false,
  /** The read or write in progress: a getter or setter that starts now belongs to it. */
  access: 0,
};
/** `reads` is set while values are not kept: reads of plain slots, and parameters, then make no steps. */
export const eliding = { reads: 0 };

keepOutOfLine(relayAsStep, attend, spillAfter, settleSlowly);

/** How many more steps keep their values, and whether the value budget has run out yet. */
export const budget = { left: 0, isSpent: false };
let recordLimit = 0;
/** A step from which `lastStep` can search, or the last one spilled. */
let knownStep = 0;

/** @startup */
export function startRecording(): void {
  // V8 takes a field that has never changed for a constant, and discards all code that read it when it does.
  for (const changed of [1, 0]) {
    eliding.reads = log.base = log.implicit = changed;
    log.relays = values.recording = changed === 1;
  }
  grantValues(host.valueBudget);
  values.recording = budget.left > 0;
  if (budget.left <= SHORT_BUDGET && host.segmentBytes === undefined)
    keepOutOfLine(keep, logValue, logChange, logPrimitive, logRecord, logText);
  if (values.recording) setImplicit(0);
  else endValues(0);
}

function grantValues(steps: number): void {
  budget.left = steps;
  recordLimit = recordsLogged() + steps * RECORDS_PER_STEP;
}

/** Keeps the values of the next so many steps. */
export function keepValuesFor(steps: number): void {
  if (!values.recording) {
    retractDescriptions();
    restartValues(RESUMED_ENTRIES);
    note({ type: 'values-resume', step: wordsLogged() });
    values.recording = true;
    eliding.reads = 0;
    setImplicit(log.implicit);
  }
  grantValues(steps);
  recordLimit += RESUMED_RECORDS;
}

function endValues(step: StepId): void {
  values.recording = false;
  eliding.reads = host.elision >= Elision.Reads ? 1 : 0;
  setImplicit(log.implicit);
  note(budget.isSpent ? { type: 'values-pause', step: wordsLogged() } : { type: 'values-end', step });
  budget.left = 0;
  budget.isSpent = true;
}

export function hasUnflushed(): boolean {
  return log.at > (log.base === 0 ? FIRST_STEP : 0);
}

let stepVisitor: ((step: StepId, site: number) => void) | undefined;

/** From now on, `visit` is shown each step just before that leaves the buffer. */
export function watchFlushes(visit: typeof stepVisitor): void {
  stepVisitor = visit;
}

export function flush(): void {
  for (let at = log.base === 0 ? FIRST_STEP : 0; stepVisitor !== undefined && at < log.at; at = endOf(at))
    stepVisitor(log.base + at, words[at] >> ARITY_BITS);
  if (log.at > 0 && log.at < CAPACITY) lastStep();
  flushValues();
  spill('steps', words, log.at * 4);
  if (log.base + log.at > LAST_WORD) stop('the run took more steps than a trace can hold (about 500 million)');
  else log.base += log.at;
  log.at = 0;
}

function keep(step: StepId, value: unknown): void {
  // No answer shows the values inside a package, so they must not use up the budget.
  if (siteOf(step) === Synthetic.Inside || siteOf(step) < FIRST_GENERATED_SITE) return;
  logValue(step, value);
  if (--budget.left > 0 && recordsLogged() < recordLimit) return;
  if (host.segmentBytes === undefined) return endValues(step);
  // Under a window, the budget only says how often to look at the size.
  flush();
  if (rotate(log.base)) {
    rewindLog();
    restartValues();
  }
  grantValues(host.valueBudget);
}

function spillAfter(step: StepId): StepId {
  knownStep = step;
  if (log.at >= CAPACITY) flush();
  return step;
}

function attend(step: StepId, value: unknown): StepId {
  if (values.recording) keep(step, value);
  spillAfter(step);
  if (log.implicit === 0) return step;
  const joined = join(step, setImplicit(0));
  if (values.recording) keep(joined, value);
  return joined;
}

/** Replaces the result that the next step will take in, and returns the former one. */
export function setImplicit(origin: Origin): Origin {
  const former = log.implicit;
  log.implicit = origin;
  log.limit = values.recording || origin !== 0 ? 0 : CAPACITY;
  log.relays = log.limit !== 0 && host.elision >= Elision.Arguments;
  return former;
}

export function step0(header: number, control: Origin, value: unknown): StepId {
  const at = log.at & RANGE;
  words[at] = header | 0;
  words[at + 1] = control | 0;
  log.at = at + 2;
  const step = (log.base + at) | 0;
  return at < log.limit ? step : attend(step, value) | 0;
}

export function step1(header: number, control: Origin, value: unknown, a: Origin): StepId {
  const at = log.at & RANGE;
  words[at] = header | 0;
  words[at + 1] = control | 0;
  words[at + 2] = a | 0;
  log.at = at + 3;
  const step = (log.base + at) | 0;
  return at < log.limit ? step : attend(step, value) | 0;
}

/** For an argument on its call's line. What takes it depends on the call anyway, unless control is left out. */
export function relay(header: number, control: Origin, value: unknown, a: Origin): Origin {
  return log.relays ? a : relayAsStep(header, control, value, a) | 0;
}

export function relayAsStep(header: number, control: Origin, value: unknown, a: Origin): StepId {
  return step1(header, control, value, a);
}

export function step2(header: number, control: Origin, value: unknown, a: Origin, b: Origin): StepId {
  const at = log.at & RANGE;
  words[at] = header | 0;
  words[at + 1] = control | 0;
  words[at + 2] = a | 0;
  words[at + 3] = b | 0;
  log.at = at + 4;
  const step = (log.base + at) | 0;
  return at < log.limit ? step : attend(step, value) | 0;
}

export function step3(header: number, control: Origin, value: unknown, a: Origin, b: Origin, c: Origin): StepId {
  const at = log.at & RANGE;
  words[at] = header | 0;
  words[at + 1] = control | 0;
  words[at + 2] = a | 0;
  words[at + 3] = b | 0;
  words[at + 4] = c | 0;
  log.at = at + 5;
  const step = (log.base + at) | 0;
  return at < log.limit ? step : attend(step, value) | 0;
}

// prettier-ignore
export function step6(
  header: number, control: Origin, value: unknown, a: Origin, b: Origin, c: Origin, d: Origin, e: Origin, f: Origin,
): StepId {
  const at = log.at & RANGE;
  words[at] = header | 0;
  words[at + 1] = control | 0;
  words[at + 2] = a | 0;
  words[at + 3] = b | 0;
  words[at + 4] = c | 0;
  words[at + 5] = d | 0;
  words[at + 6] = e | 0;
  words[at + 7] = f | 0;
  // It also serves for four and five inputs.
  log.at = at + 2 + (header & 7);
  const step = (log.base + at) | 0;
  return at < log.limit ? step : attend(step, value) | 0;
}

/** For seven to twelve inputs. */
// prettier-ignore
export function step12(
  header: number, control: Origin, value: unknown, a: Origin, b: Origin, c: Origin, d: Origin, e: Origin, f: Origin,
  g: Origin, h: Origin, i: Origin, j: Origin, k: Origin, l: Origin,
): StepId {
  const at = log.at & RANGE;
  words[at] = header | 0; words[at + 1] = control | 0;
  words[at + 2] = a | 0; words[at + 3] = b | 0; words[at + 4] = c | 0; words[at + 5] = d | 0;
  words[at + 6] = e | 0; words[at + 7] = f | 0; words[at + 8] = g | 0; words[at + 9] = h | 0;
  words[at + 10] = i | 0; words[at + 11] = j | 0; words[at + 12] = k | 0; words[at + 13] = l | 0;
  log.at = at + 2 + (header & 15);
  const step = (log.base + at) | 0;
  return at < log.limit ? step : attend(step, value) | 0;
}

export function stepN(header: number, control: Origin, value: unknown, inputs: Origin[]): StepId {
  const start = log.at;
  let at = start;
  words[at++] = header;
  words[at++] = control;
  if ((header & ARITY_MASK) === COUNTED) words[at++] = inputs.length;
  for (let i = 0; i < inputs.length; i++) words[at++] = inputs[i];
  log.at = at;
  const step = log.base + start;
  return at < log.limit ? step : attend(step, value);
}

/**
 * A step whose value is not known yet, or that has none. It needs only the capacity checked, but with the same limit
 * V8 sees the rare path early, and does not have to compile its callers again.
 */
export function bare1(header: number, control: Origin, a: Origin): StepId {
  const at = log.at & RANGE;
  words[at] = header | 0;
  words[at + 1] = control | 0;
  words[at + 2] = a | 0;
  log.at = at + 3;
  const step = (log.base + at) | 0;
  return at < log.limit ? step : spillAfter(step) | 0;
}

export function bare2(header: number, control: Origin, a: Origin, b: Origin): StepId {
  const at = log.at & RANGE;
  words[at] = header | 0;
  words[at + 1] = control | 0;
  words[at + 2] = a | 0;
  words[at + 3] = b | 0;
  log.at = at + 4;
  const step = (log.base + at) | 0;
  return at < log.limit ? step : spillAfter(step) | 0;
}

/** A call. Its header says how many of the two inputs it has, as most calls need neither. */
export function callStep(header: number, control: Origin, from: Origin, self: Origin): StepId {
  const at = log.at & RANGE;
  words[at] = header | 0;
  words[at + 1] = control | 0;
  words[at + 2] = from | 0;
  words[at + 3] = self | 0;
  log.at = at + 2 + (header & 3);
  const step = (log.base + at) | 0;
  return at < log.limit ? step : spillAfter(step) | 0;
}

/** A bare step that begins an access. */
export function access2(header: number, control: Origin, a: Origin, b: Origin): StepId {
  const at = log.at & RANGE;
  words[at] = header | 0;
  words[at + 1] = control | 0;
  words[at + 2] = a | 0;
  words[at + 3] = b | 0;
  log.at = at + 4;
  const step = (log.access = (log.base + at) | 0);
  return at < log.limit ? step : spillAfter(step) | 0;
}

export function access3(header: number, control: Origin, a: Origin, b: Origin, c: Origin): StepId {
  const at = log.at & RANGE;
  words[at] = header | 0;
  words[at + 1] = control | 0;
  words[at + 2] = a | 0;
  words[at + 3] = b | 0;
  words[at + 4] = c | 0;
  log.at = at + 5;
  const step = (log.access = (log.base + at) | 0);
  return at < log.limit ? step : spillAfter(step) | 0;
}

/** Gives a bare step its value. */
export function settle(step: StepId, value: unknown): StepId {
  return log.limit !== 0 ? step : settleSlowly(step, value) | 0;
}

function settleSlowly(step: StepId, value: unknown): StepId {
  const settled = log.implicit === 0 ? step : join(step, setImplicit(0));
  if (values.recording) keep(settled, value);
  return settled;
}

export const syntheticHeader = (site: number, arity: number): number => (site << ARITY_BITS) | arity;
const JOIN_0 = syntheticHeader(Synthetic.Join, 0);
const JOIN_2 = syntheticHeader(Synthetic.Join, 2);
const JOIN_MANY = syntheticHeader(Synthetic.Join, COUNTED);
const BUILTIN_1 = syntheticHeader(Synthetic.Builtin, 1);
const BUILTIN_2 = syntheticHeader(Synthetic.Builtin, 2);

export function join(a: Origin, b: Origin): Origin {
  if (!a || a === b) return b | 0;
  return b ? bare2(JOIN_2, 0, a, b) : a;
}

export function joinAll(origins: Origin[]): Origin {
  if (origins.length <= 2) return origins.length === 0 ? 0 : join(origins[0], origins.length > 1 ? origins[1] : 0);
  let joined = 0;
  for (let next = 0; next < origins.length;) {
    // The record is filled in place, and dropped if it turns out not to be needed.
    const start = log.at;
    let at = start + 3;
    for (let last = 0; next < origins.length && at - start < WIDEST_JOIN; next++) {
      const origin = origins[next] | 0;
      if (origin !== 0 && origin !== last) words[at++] = last = origin;
    }
    const count = at - start - 3;
    if (count > 1) {
      words[start] = JOIN_MANY;
      words[start + 1] = 0;
      words[start + 2] = count;
      log.at = at;
    }
    if (count > 0) joined = join(joined, count === 1 ? words[start + 3] : spillAfter(log.base + start));
  }
  return joined;
}

/** The origin of a value that no expression made, such as the result of a function that ran off its end. */
export function governed(control: Origin): StepId {
  return step0(JOIN_0, control, undefined);
}

/** A value that a built-in, called at step `call`, derived from `a` and `b`. */
export function derive(call: StepId, a: Origin, b: Origin = 0): StepId {
  return b ? bare2(BUILTIN_2, call, a, b) : bare1(BUILTIN_1, call, a);
}

/** A value that untraced code behind `boundary`, called at step `call`, may have made from `a` and `b`. */
export function guess(boundary: Boundary, call: Origin, a: Origin = 0, b: Origin = 0): StepId {
  const at = log.at;
  const arity = APPROXIMATE_INPUTS + boundary;
  words[at] = syntheticHeader(Synthetic.Approximate, arity);
  words[at + 1] = call;
  for (let i = 0; i < arity; i++) words[at + 2 + i] = i === 0 ? a : i === 1 ? b : 0;
  log.at = at + 2 + arity;
  return spillAfter(log.base + at);
}

/** Like `derive`, for a callback's argument: the callback depends on the call anyway, unless control is left out. */
export const handedOver = (call: StepId, a: Origin): Origin => (log.relays ? a : derive(call, a));

/** Notes that the step just made is a read or write that may yet run a getter or setter. */
export function beginAccess(step: StepId): StepId {
  return (log.access = step);
}

export const accessInProgress = (): StepId => log.access;

/** Ends an access, and tells whether no traced code ran during it. */
export function endAccess(step: StepId): boolean {
  const undisturbed = log.access === step;
  log.access = 0;
  return undisturbed;
}

/** Ends an access if that is all there is to do: no traced code ran, and no value is wanted. */
export function endQuietly(step: StepId): boolean {
  if (log.access !== step || log.limit === 0) return false;
  log.access = 0;
  return true;
}

/** The access that no step has followed yet, if any. Asking ends it. */
export function takeAccess(): StepId {
  const step = log.access;
  log.access = 0;
  if (step === 0) return 0;
  const at = step - log.base;
  return (at < 0 ? log.at === 0 : endOf(at) === log.at) ? step : 0;
}

function endOf(at: number): number {
  const arity = words[at] & ARITY_MASK;
  return at + 2 + (arity === COUNTED ? 1 + words[at + 2] : arity);
}

export function lastStep(): StepId {
  for (let at = max(knownStep - log.base, log.base === 0 ? FIRST_STEP : 0); at < log.at;) {
    knownStep = log.base + at;
    at = endOf(at);
  }
  return knownStep;
}

/** The best account of an error that the engine has just raised: the failed access, or else how the run got here. */
export function faultingStep(): Origin {
  return takeAccess() || presenceOf(lastStep());
}

/** 0 if the step has left the buffer. */
export function siteOf(step: StepId): number {
  return step < log.base ? 0 : words[step - log.base] >> ARITY_BITS;
}

export function wordsLogged(): number {
  return log.base + log.at;
}
