import type { Origin, StepId } from '../format.ts';
import type { Stream } from '../trace.ts';

/** Steps that depend on what was sent. Both ends may be in one stream. */
export interface Link {
  from: Stream;
  to: Stream;
  /** Each of `steps` depends on the origin at the same index. */
  origins: Origin[];
  steps: StepId[];
  /** When it was received. */
  time: number;
  /** Set if the origins are known to account for the value: the step that stood for the sender's effects, or 0. */
  settles?: StepId;
}

export interface Noted<Note> {
  stream: Stream;
  note: Note;
}
