// The buffer of steps: when it is written out, whose values are kept, and the steps that stand for no source text.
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
import { makeAppenders, type Log } from './appenders.ts';
import { note, rotate, spill, stop } from './sink.ts';
import { flushValues, logText, recordsLogged, retractDescriptions, rewindLog } from './value-log.ts';
import { logChange, logObject, logValue, restartValues, values } from './values.ts';

const CAPACITY = 1 << 18;
/** Room for the record that crosses the capacity, and for those made while the stack is too full to spill. */
const SLACK = CAPACITY;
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
export const log: Log = { at: FIRST_STEP, base: 0, limit: CAPACITY, implicit: 0, relays: false, access: 0 };
/** `reads` is a mask, with all bits set while values are not kept: reads of plain slots, and parameters, then make no steps. */
export const eliding = { reads: 0 };

const appenders = makeAppenders(words, CAPACITY + SLACK - 1, log, attend, spillAfter, settleSlowly, relayAsStep);
export const { step0, step1, step2, step3, step6, step12, relay, settle } = appenders;
export const { bare1, bare2, callStep, access2, access3, beginAccess, endQuietly } = appenders;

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
    keepOutOfLine(logObject, logChange, logText, spend);
  if (values.recording) setImplicit(0);
  else endValues(0);
}

/**
 * Runs probes once on their rare paths and once on their common ones, and drops the steps that they make.
 * @startup
 */
export function rehearse(run: () => void): void {
  const [before, known] = [{ ...log }, knownStep];
  for (const limit of [0, CAPACITY]) {
    log.limit = limit;
    log.relays = limit !== 0;
    run();
  }
  Object.assign(log, before);
  knownStep = known;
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
  eliding.reads = host.elision >= Elision.Reads ? -1 : 0;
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
  const site = siteOf(step);
  if (site === Synthetic.Inside || site < FIRST_GENERATED_SITE) return;
  logValue(step, value);
  if (--budget.left <= 0 || recordsLogged() >= recordLimit) spend(step);
}

function spend(step: StepId): void {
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

/** V8 neither inlines nor optimises this, but it does optimise what this calls. */
function attend(step: StepId, value: unknown): StepId {
  return attendNow(step, value);
}

function attendNow(step: StepId, value: unknown): StepId {
  if (values.recording) keep(step, value);
  knownStep = step;
  if (log.at >= CAPACITY) flush();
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

export function relayAsStep(header: number, control: Origin, value: unknown, a: Origin): StepId {
  return step1(header, control, value, a);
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

export const accessInProgress = (): StepId => log.access;

/** Ends an access, and tells whether no traced code ran during it. */
export function endAccess(step: StepId): boolean {
  const undisturbed = log.access === step;
  log.access = 0;
  return undisturbed;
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
