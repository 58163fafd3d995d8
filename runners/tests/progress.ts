// Follows a run by the notes that its processes write.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { Recorder } from '../record.ts';

export interface Progress {
  phase: 'testing' | 'tracing' | 'switching' | 'examining';
  /** Tests that have started, flips that have been tried, or statements that have been examined. */
  tests: number;
  /** Missing while it is not known. */
  total?: number;
}

const POLL_MS = 100;
const TEST_STARTS = /^\{"type":"open",[^\n]*?"kind":"test"/gm;

/** Calls `tell` with the number of tests that runners have started, until `work` is done. */
export async function following<T>(
  recorder: Recorder,
  tell: ((started: number) => void) | undefined,
  work: () => Promise<T>,
): Promise<T> {
  if (tell === undefined) return work();
  const offsets = new Map<string, number>();
  let started = 0;
  const poll = (): void => {
    for (const { notes } of recorder.streams) {
      const [file, from] = [openSync(notes, 'r'), offsets.get(notes) ?? 0];
      const bytes = Buffer.alloc(fstatSync(file).size - from);
      readSync(file, bytes, 0, bytes.length, from);
      closeSync(file);
      const whole = bytes.lastIndexOf('\n') + 1;
      started += bytes.toString('latin1', 0, whole).match(TEST_STARTS)?.length ?? 0;
      offsets.set(notes, from + whole);
    }
    tell(started);
  };
  poll();
  const timer = setInterval(poll, POLL_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}
