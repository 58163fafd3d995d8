// The way to disk. A fault here must never reach the program: recording stops, and the host is told.
import type { StepId, StreamPart } from '../../trace/format.ts';
import type { Note } from '../../trace/notes.ts';
import { host } from '../host.ts';
import { getPrototypeOf, lengthOf, toJson, toText } from '../intrinsics.ts';

const encode = Buffer.from.bind(Buffer);
const STACK_OVERFLOW = RangeError.prototype;
const written: Record<StreamPart, number> = { steps: 0, values: 0, text: 0, notes: 0 };
let stopped = false;

/** Appends to a part of the stream. If the program's stack runs out on the way, the call can be repeated. */
export function spill(part: StreamPart, data: ArrayBufferView, bytes: number): void {
  if (stopped || bytes === 0) return;
  try {
    host.write(part, data, bytes, written[part]);
    written[part] += bytes;
  } catch (error) {
    fail(error);
  }
}

function fail(error: unknown): void {
  if (getPrototypeOf(error as Error) === STACK_OVERFLOW) throw error;
  stop(toText((error as Error).message));
}

/** Begins another segment if this one is full, and tells whether it did. All buffers must be empty. */
export function rotate(first: StepId): boolean {
  if (stopped || written.steps + written.values + written.text + written.notes < host.segmentBytes!) return false;
  try {
    host.beginSegment(first);
    written.steps = written.values = written.text = written.notes = 0;
  } catch (error) {
    fail(error);
  }
  return true;
}

export function note(event: Note): void {
  const line = encode(`${toJson(event)}\n`);
  spill('notes', line, lengthOf(line));
}

export function stop(reason: string): void {
  if (stopped) return;
  stopped = true;
  host.stopped(reason);
}
