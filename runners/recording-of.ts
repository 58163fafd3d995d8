// Makes a recording that asks the parser for its facts.
// Facts are asked for synchronously, so they cannot be loaded late: Node 20 throws if `require` meets a module that an
// `import()` is still linking.
import { factsOf } from '../slicer/facts.ts';
import { once } from '../support/once.ts';
import type { Facts } from '../trace/facts.ts';
import { Recording, type RecordingDetails } from '../trace/recording.ts';
import type { Trace } from '../trace/trace.ts';

export const recordingOf = (trace: Trace, details: Omit<RecordingDetails, 'facts'>, known?: Facts): Recording =>
  new Recording(trace, { ...details, facts: once(() => known ?? factsOf(trace)) });
