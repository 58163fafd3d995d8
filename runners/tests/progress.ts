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
/** A suite may have thousands of processes, and looking at all their notes must not take a larger share of the time. */
const MOST_SHARE = 0.02;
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
  let timer: NodeJS.Timeout | undefined;
  const poll = (): void => {
    const since = performance.now();
    for (const { notes } of recorder.streams) {
      const [file, from] = [openSync(notes, 'r'), offsets.get(notes) ?? 0];
      const bytes = Buffer.alloc(fstatSync(file).size - from);
      readSync(file, bytes, 0, bytes.length, from);
      closeSync(file);
      const whole = bytes.lastIndexOf('\n') + 1;
      started += bytes.toString('latin1', 0, whole).match(TEST_STARTS)?.length ?? 0;
      offsets.set(notes, from + whole);
    }
    timer = setTimeout(poll, Math.max(POLL_MS, (performance.now() - since) / MOST_SHARE));
    tell(started);
  };
  poll();
  try {
    return await work();
  } finally {
    clearTimeout(timer);
  }
}
