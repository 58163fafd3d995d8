// Records the values of steps. An object is described once, when first seen, and each later change is logged, so
// that a reader can rebuild it as it was at any step.
import { charCodeAt, sliceText } from '../../support/captured.ts';
import { EntryKind, ObjectKind, Tag, WITHHELD, type Origin, type StepId } from '../../trace/format.ts';
import { Marker, RESTART } from '../../trace/markers.ts';
import { ABSENT, ACCESSOR, forEachEntry, ownValue, type EntryVisitor } from '../heap/entries.ts';
import { extraOf, findShadow, isWritten, shadowOf, type Key, type Shadow } from '../heap/shadow.ts';
import { host } from '../host.ts';
import {
  append,
  getPrototypeOf,
  hasOwn,
  includes,
  isNativeError,
  isObject,
  isProxy,
  isWeakCollection,
  max,
  min,
  peekOwn,
  SafeMap,
} from '../intrinsics.ts';
import { kindOf, labelOf } from './labels.ts';
import { environment, redact } from './redaction.ts';
import { summariserOf, summaryOf, type Summariser } from './summaries.ts';
import { forgetTexts, logPrimitive, logRecord, logText, recordsLogged } from './value-log.ts';

/** Of an object that traced code has never touched, only this many levels and entries are described. */
const FOREIGN_DEPTH = 2;
const FOREIGN_ENTRIES = 24;
/** Likewise for a watched value past the budget, which needs a preview and no more. */
const PREVIEW_ENTRIES = 24;
const MOST_ENTRIES = 1 << 20;
/** Each segment of a window describes objects anew, so one value must not fill it. */
const BYTES_PER_ENTRY = 256;
/** A summary costs as much as many steps, so each kind of object gets this many, and more as the log grows. */
const FIRST_SUMMARIES = 1024;
const RECORDS_PER_SUMMARY = 1024;
/** Summaries are kept fresh under this many keys of an object, and this many levels down. */
const SUMMARISED_KEYS = 8;
const SUMMARISED_DEPTH = 2;
/** Of two long strings that were compared, this much is kept on each side of the first character that differs. */
const WINDOW_REACH = 100;

export const values = { recording: false };
let epoch = 1;
/** How many more entries the value that is being logged may have. */
let room = 0;
/** How many it starts with. */
let mostEntries = Infinity;

const isDescribed = (shadow: Shadow): boolean => shadow.described === epoch;

/** Whether each change of an object has to be logged. */
export const isLogged = (shadow: Shadow): boolean => values.recording && isDescribed(shadow);

/** What follows must make sense without what came before. */
export function restartValues(entries = Infinity): void {
  mostEntries = entries;
  epoch++;
  logRecord(0, Tag.Absent, RESTART, 0);
  forgetTexts();
}

interface Undescribed {
  object: object;
  depth: number;
  /** Where it was found, unless it is a step's value. */
  holder: Undescribed | undefined;
  key: unknown;
}

let lastId = 0;
let waiting: Undescribed[] = [];
let depth = 0;
let subject: Shadow;
/** The object whose entries are being logged. */
let holder: Undescribed | undefined;
/** Set while a criterion's value is logged. */
let isWanted = false;

/** For the next value: the objects that must be described anew, and whether in full. */
const compared = new SafeMap<object, boolean>();
/** Likewise the long strings, and where each first differs. */
const comparedTexts = new SafeMap<string, number>();

/** An assertion has compared these, and one of its operands is about to be logged. */
export function noteCompared(a: object, b: object, differ: boolean): void {
  compared.set(a, differ || compared.get(a) === true).set(b, differ || compared.get(b) === true);
}

export function noteComparedTexts(a: string, b: string): void {
  if (max(a.length, b.length) <= WINDOW_REACH) return;
  let at = 0;
  while (at < a.length && charCodeAt(a, at) === charCodeAt(b, at)) at++;
  comparedTexts.set(a, at).set(b, at);
}

/** Follows the record of a string. The start is stored as its complement, which no length can be. */
function logWindow(value: unknown): void {
  const at = typeof value === 'string' && comparedTexts.size > 0 ? comparedTexts.get(value) : undefined;
  // A cut may go through a secret, and what is left of that would not be found.
  if (at === undefined || redact(value as string, at + WINDOW_REACH) !== undefined) return;
  const start = max(at - WINDOW_REACH, 0);
  logRecord(0, Tag.String, logText(sliceText(value as string, start, at + WINDOW_REACH)), ~start);
}

function isCurrent(shadow: Shadow): boolean {
  return values.recording && isDescribed(shadow) && !(isWanted && compared.has(shadow.object));
}

const mayWrite = ({ uses }: Summariser): boolean =>
  isWanted || uses < FIRST_SUMMARIES + recordsLogged() / RECORDS_PER_SUMMARY;

function identify(object: object, key?: unknown): number {
  const shadow = shadowOf(object);
  if (shadow.id === 0) shadow.id = ++lastId;
  const summariser = summariserOf(object);
  const holdsSummaries = shadow.extra?.summarised !== undefined;
  const isDue = holdsSummaries || (summariser !== undefined && mayWrite(summariser));
  if (isDue || !isCurrent(shadow) || shadow.view?.isCurrent() === false)
    append(waiting, { object, depth, holder, key });
  if (holdsSummaries || summariser !== undefined) noteSummarised(holder, key);
  return shadow.id;
}

/** Lets the objects above one with a summary find it again. */
function noteSummarised(above: Undescribed | undefined, key: unknown, level = 0): void {
  if (above === undefined || level === SUMMARISED_DEPTH || (typeof key !== 'string' && typeof key !== 'number')) return;
  const keys = (extraOf(shadowOf(above.object)).summarised ??= []);
  if (keys.length < SUMMARISED_KEYS && !includes<Key>(keys, key)) append(keys, key);
  noteSummarised(above.holder, above.key, level + 1);
}

function logOperand(value: unknown, key?: unknown): void {
  if (value === ACCESSOR) logRecord(0, Tag.Accessor, 0, 0);
  else if (value === ABSENT) logRecord(0, Tag.Absent, 0, 0);
  else if (isObject(value)) logRecord(0, Tag.Object, identify(value, key), 0);
  else logPrimitive(0, value, false);
}

function logMarker(shadow: Shadow, marker: string, text?: string): void {
  logRecord(shadow.id, Tag.Entry, 0, EntryKind.Hidden);
  logPrimitive(0, marker, false);
  logPrimitive(0, text, false);
}

/** A reader trusts a summary only at the step that it is logged with, so to leave one out is safe. */
function logSummary(shadow: Shadow, isFirst: boolean): void {
  const summariser = summariserOf(shadow.object);
  if (summariser === undefined) return;
  const summary = mayWrite(summariser) ? summaryOf(shadow.object, summariser) : undefined;
  if (!isWanted && mayWrite(summariser)) summariser.uses++;
  if (summary !== undefined || isFirst) logMarker(shadow, Marker.Summary, summary);
}

/** Writes the summaries of an object that is described already, and of those that it holds. */
function refresh(shadow: Shadow, level: number): void {
  logSummary(shadow, false);
  const keys = shadow.extra?.summarised;
  for (let i = 0; keys !== undefined && i < keys.length && level < SUMMARISED_DEPTH; i++) {
    const value = peekOwn(shadow.object, keys[i]);
    const held = isObject(value) ? findShadow(value) : undefined;
    if (held !== undefined && held.id !== 0) refresh(held, level + 1);
  }
}

/** Of an environment variable that the program does not name, only the origin is kept. */
function logWithheld(origin: Origin): void {
  logRecord(subject.id, Tag.Entry, origin, EntryKind.Hidden);
  logPrimitive(0, `${WITHHELD}${origin}`, false);
  logPrimitive(0, undefined, false);
}

const logEntry: EntryVisitor = (key, value, origin, kind) => {
  room--;
  if (typeof value === 'string' && environment().withholds(key, value)) return logWithheld(origin);
  logRecord(subject.id, Tag.Entry, origin, kind);
  logOperand(key);
  logOperand(value, kind === EntryKind.Property ? key : undefined);
  if (isWanted) logWindow(value);
};

function describe(found: Undescribed): void {
  const { object, depth: level } = found;
  const shadow = shadowOf(object);
  if (isCurrent(shadow) && shadow.view === undefined) return refresh(shadow, level);
  const whole = (values.recording && isWritten(shadow)) || (isWanted && compared.get(object) === true);
  const kind = kindOf(object, shadow);
  logRecord(shadow.id, Tag.Describe, logText(labelOf(object)), kind);
  logSummary(shadow, true);
  shadow.described = 0;
  if (room <= 0 || (!whole && level >= FOREIGN_DEPTH)) {
    if (kind !== ObjectKind.Opaque) logMarker(shadow, Marker.Partial);
    return;
  }
  // Changes are not logged while no values are kept.
  if (values.recording) shadow.described = epoch;
  shadow.view?.markCurrent();
  subject = shadow;
  holder = found;
  depth = whole ? 1 : level + 1;
  const few = values.recording ? FOREIGN_ENTRIES : PREVIEW_ENTRIES;
  const limit = whole || host.environment.is(object) ? min(room, MOST_ENTRIES) : few;
  if (!forEachEntry(object, shadow, limit, logEntry) || isWeakCollection(object)) logMarker(shadow, Marker.Partial);
  if (shadow.clobber !== 0) logRecord(shadow.id, Tag.Clobber, shadow.clobber, 0);
}

function describeWaiting(): void {
  if (waiting.length === 0) return;
  // Deepest last, and a fresh description empties an object, so a shallow sighting must not follow a full one.
  const queue = waiting;
  const round = ++rounds;
  room = min(mostEntries, (host.segmentBytes ?? Infinity) / BYTES_PER_ENTRY);
  for (let i = 0; i < queue.length; i++) {
    const shadow = shadowOf(queue[i].object);
    if (shadow.round === round) continue;
    shadow.round = round;
    describe(queue[i]);
  }
  waiting = [];
  holder = undefined;
  depth = 0;
}
let rounds = 0;

export function logObject(step: StepId, object: object): void {
  const id = identify(object);
  describeWaiting();
  logRecord(step, Tag.Object, id, 0);
}

/** `wanted` marks a criterion's value, which is kept whatever it costs. */
export function logValue(step: StepId, value: unknown, wanted = false): void {
  isWanted = wanted;
  if (isObject(value)) logObject(step, value);
  else logPrimitive(step, value, wanted);
  if (!wanted) return;
  logWindow(value);
  isWanted = false;
  if (compared.size > 0) compared.clear();
  if (comparedTexts.size > 0) comparedTexts.clear();
}

const isLabelledBy = (object: object, key: string): boolean =>
  (key === 'message' || key === 'name') && isNativeError(object) && hasOwn(object, key);

function hasSetter(object: object, key: string): boolean {
  for (let owner: object | null = object; owner !== null && !isProxy(owner); owner = getPrototypeOf(owner))
    if (hasOwn(owner, key)) return owner !== object && ownValue(owner, key) === ACCESSOR;
  return false;
}

/** Tells the log that an entry has changed. */
export function logChange(shadow: Shadow, key: unknown, value: unknown, origin: Origin, kind: EntryKind): void {
  if (!isDescribed(shadow)) return;
  const { object } = shadow;
  // A collection's size has an origin, but is no property of it.
  const isSize = key === 'size' && kind === EntryKind.Property && shadow.extra?.members !== undefined;
  const isNamed = kind === EntryKind.Property && typeof key === 'string' && !isSize;
  // A setter that is not traced may have changed any of its entries, and a name or message is in an error's label.
  if (isNamed && (hasSetter(object, key) || isLabelledBy(object, key))) return logRewrite(object);
  subject = shadow;
  holder = isObject(value) ? { object, depth: 0, holder: undefined, key: undefined } : undefined;
  depth = 1;
  logEntry(key, value, origin, isSize ? EntryKind.Hidden : kind);
  describeWaiting();
  holder = undefined;
  depth = 0;
  logSummary(shadow, false);
}

/** Tells the log that an object may have changed, and will be described again only when it is next seen. */
export function logStale(shadow: Shadow): void {
  if (values.recording && isDescribed(shadow)) logMarker(shadow, Marker.Stale);
  shadow.described = 0;
}

/** `by` elements from index `at` on were dropped, or if that is negative, were made room for. */
export function logShift(shadow: Shadow, by: number, at = 0): void {
  if (isLogged(shadow)) logRecord(shadow.id, Tag.Shift, by, at);
}

export function logClobber(shadow: Shadow, origin = shadow.clobber): void {
  if (isLogged(shadow)) logRecord(shadow.id, Tag.Clobber, origin, 0);
}

/** Tells the log that an object has changed in ways that were not logged one by one. */
export function logRewrite(object: object): void {
  const shadow = values.recording ? findShadow(object) : undefined;
  if (shadow === undefined || !isDescribed(shadow)) return;
  shadow.described = 0;
  identify(object);
  describeWaiting();
}
