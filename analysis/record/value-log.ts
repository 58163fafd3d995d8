// Appends records to the value log, and strings to the text that goes with it.
import { ObjectKind, Tag, VALUE_WORDS } from '../../trace/format.ts';
import { append, charCodeAt, max, min, SafeMap, toText } from '../intrinsics.ts';
import { environment, redact } from './redaction.ts';
import { spill } from './sink.ts';

const CAPACITY = 1 << 16;
/** A longer string is kept as a preview. */
const LONGEST_TEXT = 256;
/** Looking into a string flattens it, which would make a loop that appends to a huge one quadratic. */
const LONGEST_INSPECTED = 1 << 15;
const LONGEST_INTERNED = 32;
const MOST_INTERNED = 1 << 14;

const words = new Int32Array(CAPACITY + VALUE_WORDS);
const doubles = new Float64Array(words.buffer);
const units = new Uint16Array(CAPACITY + LONGEST_TEXT + 1);
const interned = new SafeMap<string, number>();
const state = { at: 0, spilled: 0, textAt: 0, textSpilled: 0, version: 0 };
/** The objects of which the log has a description that a reader would take for current. */
let described: number[] = [];

export function recordsLogged(): number {
  return (state.spilled + state.at) / VALUE_WORDS;
}

export function flushValues(): void {
  spill('text', units, state.textAt * 2);
  state.textSpilled += state.textAt;
  state.textAt = 0;
  spill('values', words, state.at * 4);
  state.spilled += state.at;
  state.at = 0;
}

export function forgetTexts(): void {
  interned.clear();
}

/** A window has begun a segment, whose texts are counted from its start. */
export function rewindLog(): void {
  state.textSpilled = 0;
  described = [];
}

/** Any object may have changed while values were not kept, so each counts as unknown until it is described again. */
export function retractDescriptions(): void {
  const label = logText('');
  for (let i = 0, count = described.length; i < count; i++)
    logRecord(described[i], Tag.Describe, label, ObjectKind.Opaque);
  described = [];
}

export function logRecord(subject: number, tag: number, low: number, high: number): void {
  if (state.at >= CAPACITY) flushValues();
  const at = state.at;
  words[at] = subject;
  words[at + 1] = tag;
  words[at + 2] = low;
  words[at + 3] = high;
  state.at = at + VALUE_WORDS;
  if (tag === Tag.Describe) append(described, subject);
}

/** Returns the offset of the text's start. */
function store(text: string): number {
  if (state.textAt >= CAPACITY) flushValues();
  const at = state.textAt;
  const kept = min(text.length, LONGEST_TEXT);
  units[at] = kept;
  for (let i = 0; i < kept; i++) units[at + 1 + i] = charCodeAt(text, i);
  state.textAt = at + 1 + kept;
  return state.textSpilled + at;
}

/** The length that goes with the text that was logged last. */
let loggedLength = 0;

/** Stores the start of a string, without the values of unnamed environment variables, and returns its offset. */
export function logText(text: string): number {
  const { version } = environment();
  if (version !== state.version) interned.clear();
  state.version = version;
  loggedLength = text.length;
  const short = text.length <= LONGEST_INTERNED;
  const known = short ? interned.get(text) : undefined;
  if (known !== undefined) return known;
  const redacted = redact(text, LONGEST_TEXT);
  if (redacted !== undefined) {
    loggedLength = redacted.length + max(text.length - LONGEST_TEXT, 0);
    return store(redacted);
  }
  const offset = store(text);
  if (short && interned.size < MOST_INTERNED) interned.set(text, offset);
  return offset;
}

export function logPrimitive(subject: number, value: unknown, wanted: boolean): void {
  if (typeof value === 'number') {
    logRecord(subject, Tag.Number, 0, 0);
    doubles[(state.at >> 1) - 1] = value;
  } else if (typeof value === 'boolean') {
    logRecord(subject, value ? Tag.True : Tag.False, 0, 0);
  } else if (typeof value === 'string') {
    if (wanted || value.length <= LONGEST_INSPECTED) logRecord(subject, Tag.String, logText(value), loggedLength);
    else logRecord(subject, Tag.String, logText(''), value.length);
  } else if (value === undefined || value === null) {
    logRecord(subject, value === null ? Tag.Null : Tag.Undefined, 0, 0);
  } else {
    logRecord(subject, typeof value === 'bigint' ? Tag.BigInt : Tag.Symbol, logText(toText(value)), loggedLength);
  }
}
