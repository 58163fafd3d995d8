// Records the values of steps. An object is described once, when first seen, and each later change is logged, so
// that a reader can rebuild it as it was at any step.
import { EntryKind, Tag, WITHHELD, type Origin, type StepId } from '../../trace/format.ts';
import { ABSENT, ACCESSOR, forEachEntry, type EntryVisitor } from '../heap/entries.ts';
import { findShadow, isWritten, shadowOf, type Shadow } from '../heap/shadow.ts';
import { host } from '../host.ts';
import { append, isObject, min } from '../intrinsics.ts';
import { kindOf, labelOf } from './labels.ts';
import { environment } from './redaction.ts';
import { forgetTexts, logPrimitive, logRecord, logText } from './value-log.ts';

/** Of an object that traced code has never touched, only this many levels and entries are described. */
const FOREIGN_DEPTH = 2;
const FOREIGN_ENTRIES = 24;
/** Likewise for a watched value past the budget, which needs a preview and no more. */
const PREVIEW_ENTRIES = 24;
const MOST_ENTRIES = 1 << 20;
/** Each segment of a window describes objects anew, so one value must not fill it. */
const BYTES_PER_ENTRY = 256;

export const values = { recording: false };
let epoch = 1;
/** How many more entries the value that is being logged may have. */
let room = 0;

const isDescribed = (shadow: Shadow): boolean => shadow.described === epoch;

/** What follows must make sense without what came before. */
export function restartValues(): void {
  epoch++;
  forgetTexts();
}

interface Undescribed {
  object: object;
  depth: number;
}

let lastId = 0;
let waiting: Undescribed[] = [];
let depth = 0;
let subject: Shadow;

function identify(object: object): number {
  const shadow = shadowOf(object);
  if (shadow.id === 0) shadow.id = ++lastId;
  const current = values.recording && isDescribed(shadow) && (shadow.view === undefined || shadow.view.isCurrent());
  if (!current) append(waiting, { object, depth });
  return shadow.id;
}

function logOperand(step: StepId, value: unknown, wanted: boolean): void {
  if (value === ACCESSOR) logRecord(step, Tag.Accessor, 0, 0);
  else if (value === ABSENT) logRecord(step, Tag.Absent, 0, 0);
  else if (isObject(value)) logRecord(step, Tag.Object, identify(value), 0);
  else logPrimitive(step, value, wanted);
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
  logOperand(0, key, false);
  logOperand(0, value, false);
};

function describe(object: object, level: number): void {
  const shadow = shadowOf(object);
  const whole = values.recording && isWritten(shadow);
  if (values.recording && isDescribed(shadow) && shadow.view === undefined) return;
  logRecord(shadow.id, Tag.Describe, logText(labelOf(object)), kindOf(object, shadow));
  if (room <= 0 || (!whole && level >= FOREIGN_DEPTH)) return;
  shadow.described = epoch;
  shadow.view?.markCurrent();
  subject = shadow;
  depth = whole ? 1 : level + 1;
  forEachEntry(
    object,
    shadow,
    whole || host.environment.is(object)
      ? min(room, MOST_ENTRIES)
      : values.recording
        ? FOREIGN_ENTRIES
        : PREVIEW_ENTRIES,
    logEntry,
  );
  if (shadow.clobber !== 0) logRecord(shadow.id, Tag.Clobber, shadow.clobber, 0);
}

function describeWaiting(): void {
  if (waiting.length === 0) return;
  // Deepest last, and a fresh description empties an object, so a shallow sighting must not follow a full one.
  const queue = waiting;
  const round = ++rounds;
  room = (host.segmentBytes ?? Infinity) / BYTES_PER_ENTRY;
  for (let i = 0; i < queue.length; i++) {
    const shadow = shadowOf(queue[i].object);
    if (shadow.round === round) continue;
    shadow.round = round;
    describe(queue[i].object, queue[i].depth);
  }
  waiting = [];
  depth = 0;
}
let rounds = 0;

/** `wanted` marks a criterion's value, which is kept whatever it costs. */
export function logValue(step: StepId, value: unknown, wanted = false): void {
  if (!isObject(value)) return logPrimitive(step, value, wanted);
  const id = identify(value);
  describeWaiting();
  logRecord(step, Tag.Object, id, 0);
}

/** Tells the log that an entry has changed. */
export function logChange(shadow: Shadow, key: unknown, value: unknown, origin: Origin, kind: EntryKind): void {
  if (!isDescribed(shadow)) return;
  subject = shadow;
  depth = 1;
  logEntry(key, value, origin, kind);
  describeWaiting();
  depth = 0;
}

export function logShift(shadow: Shadow, by: number): void {
  if (values.recording && isDescribed(shadow)) logRecord(shadow.id, Tag.Shift, by, 0);
}

export function logClobber(shadow: Shadow): void {
  if (values.recording && isDescribed(shadow)) logRecord(shadow.id, Tag.Clobber, shadow.clobber, 0);
}

/** Tells the log that an object has changed in ways that were not logged one by one. */
export function logRewrite(object: object): void {
  const shadow = values.recording ? findShadow(object) : undefined;
  if (shadow === undefined || !isDescribed(shadow)) return;
  shadow.described = 0;
  identify(object);
  describeWaiting();
}
