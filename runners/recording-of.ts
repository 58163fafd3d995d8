// Makes a recording that asks the parser for its facts.
import { createRequire } from 'node:module';
import type { Facts } from '../trace/facts.ts';
import { Recording, type RecordingDetails } from '../trace/recording.ts';
import type { Trace } from '../trace/trace.ts';

export function recordingOf(trace: Trace, details: Omit<RecordingDetails, 'facts'>): Recording {
  let facts: Facts | undefined;
  // The parser is slow to load, and most questions about a live run need it only in the instrumenter's thread.
  const load = (): typeof import('../slicer/facts.ts') => createRequire(import.meta.url)('../slicer/facts.js');
  return new Recording(trace, { ...details, facts: () => (facts ??= load().factsOf(trace)) });
}
