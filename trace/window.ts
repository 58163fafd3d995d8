// Joins the segments that are left of a stream into an ordinary one. The steps after the gap are numbered anew, and
// one step stands for all that were dropped.
import { appendFileSync, closeSync, fstatSync, openSync, readdirSync, readSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { StreamFiles } from './file.ts';
import { FIRST_STEP, STREAM_PARTS, Tag, VALUE_WORDS, type StepId, type StreamPart } from './format.ts';
import type { Note } from './notes.ts';
import { GAP, movedNote, moveSteps, moveValues, type Move } from './renumber.ts';
import { parseNotes } from './trace.ts';

interface Segment {
  first: StepId;
  files: Record<StreamPart, number>;
}

const close = ({ files }: Segment): void => Object.values(files).forEach(closeSync);

/** The program runs on and deletes segments, so all are opened before any is read. One that is gone widens the gap. */
function openSegments(head: StreamFiles): Segment[] {
  const prefix = `${path.basename(head.notes)}.`;
  const firsts = readdirSync(path.dirname(head.notes)).flatMap((name) =>
    name.startsWith(prefix) ? Number(name.slice(prefix.length)) : [],
  );
  const segments: Segment[] = [];
  for (const first of [0, ...firsts.sort((a, b) => a - b)]) {
    const segment = { first, files: {} } as Segment;
    try {
      for (const part of STREAM_PARTS)
        segment.files[part] = openSync(first === 0 ? head[part] : `${head[part]}.${first}`, 'r');
      segments.push(segment);
    } catch (error) {
      if (first === 0) throw error;
      [segment, ...segments.splice(1)].forEach(close);
    }
  }
  return segments;
}

function bytesOf(file: number, unit: number): Uint8Array<ArrayBuffer> {
  const { size } = fstatSync(file);
  const bytes = new Uint8Array(size - (size % unit));
  for (let at = 0; at < bytes.length;) at += readSync(file, bytes, at, bytes.length - at, at);
  return bytes;
}

/** A test that began in the gap is left out, with all that is said of it. Ask in order. */
function hasKnownScope(): (note: Note) => boolean {
  const scopes = new Set([0]);
  return (note) => {
    if (note.type === 'open' && scopes.has(note.parent)) scopes.add(note.scope);
    return !('scope' in note) || scopes.has(note.scope);
  };
}

/** Writes the files `${target}.PART`. `isLive` if the thread is still running. */
export function joinSegments(head: StreamFiles, target: string, isLive: boolean): StreamFiles {
  const joined = Object.fromEntries(STREAM_PARTS.map((part) => [part, `${target}.${part}`])) as StreamFiles;
  for (const part of STREAM_PARTS) writeFileSync(joined[part], '');
  const segments = openSegments(head);
  try {
    const headEnd = fstatSync(segments[0].files.steps).size >> 2;
    const resumes = segments.at(1)?.first ?? headEnd;
    const expired = resumes > headEnd ? headEnd : -1;
    const shift = resumes - headEnd - GAP.length;
    const moveId = (id: StepId): StepId => (id < headEnd ? id : id < resumes ? expired : id - shift);
    const move: Move = (origin) => (expired < 0 ? origin : origin < 0 ? -moveId(-origin) : moveId(origin));
    const isWhole = hasKnownScope();
    let textBefore = 0;
    for (const { first, files } of segments) {
      // What is read first cannot mention what is read later and is missing.
      const notes = parseNotes(bytesOf(files.notes, 1))
        .filter(isWhole)
        .map((note) => `${JSON.stringify(movedNote(note, move))}\n`);
      const [steps, values] = [bytesOf(files.steps, 4), bytesOf(files.values, 4 * VALUE_WORDS)].map(
        ({ buffer }) => new Int32Array(buffer),
      );
      const text = bytesOf(files.text, 2);
      moveSteps(steps, first === 0 ? FIRST_STEP : 0, move);
      moveValues(values, move, (offset) => offset + textBefore);
      // The step that stands for the gap has no value.
      for (let at = 0; at < values.length; at += VALUE_WORDS)
        if (values[at] === expired && values[at + 1] < Tag.Describe) values[at] = 0;
      textBefore += text.length / 2;
      const parts = { steps, values, text, notes: notes.join('') };
      for (const part of STREAM_PARTS) appendFileSync(joined[part], parts[part] as Uint8Array | string);
      if (first === 0 && expired >= 0) appendFileSync(joined.steps, GAP as never);
    }
    const window: Note = { type: 'window', expired: Math.max(expired, 0), isLive };
    appendFileSync(joined.notes, `${JSON.stringify(window)}\n`);
    return joined;
  } finally {
    segments.forEach(close);
  }
}
