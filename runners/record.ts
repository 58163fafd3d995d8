// How much a run records, and the way to a recorder that is sure to be closed.
import { Elision } from '../analysis/host.ts';
import type { SliceKind } from '../slicer/result.ts';
import { stoppable } from './endings/stopping.ts';
import { Recorder, type ProgramOptions, type RecordingPlan } from './recorder.ts';

export { noProcess, Recorder, type ProgramOptions, type RecordedFiles, type RecordingPlan } from './recorder.ts';

/** Only a full slice can do without the steps of arguments. */
export const elisionFor = (kind: SliceKind): Elision => (kind === 'full' ? Elision.Arguments : Elision.Reads);

/** Values cost far more time and space than steps. */
export const VALUE_BUDGET = 50_000;
/** For a trace that will be asked anything, and so has no watches to fall back on. */
export const WHOLE_VALUE_BUDGET = 2_000_000;

export function withRecorder<T>(
  options: ProgramOptions,
  plan: RecordingPlan,
  use: (recorder: Recorder) => Promise<T>,
): Promise<T> {
  return stoppable(options, async () => {
    const recorder = new Recorder(options, plan);
    try {
      return await use(recorder);
    } finally {
      await recorder.close();
    }
  });
}
