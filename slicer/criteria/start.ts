// Where a slice can start. Files go by their names in a recording.
import type { Spot } from '../../trace/facts.ts';
import type { Origin, StepId } from '../../trace/format.ts';
import type { Moment } from '../../trace/trace.ts';
import type { Value } from '../../trace/value-reader.ts';
import type { Criterion } from './criterion.ts';
import type { Chosen } from './named-predicates.ts';

/** Which occurrence the user means. Under a condition, `occurrence` counts those that meet it. */
export interface Choice {
  occurrence?: number;
  process?: number;
}

export interface LineStart extends Criterion, Choice {
  kind: 'line';
  /** Only the occurrences where this held are meant. It needs a watch. */
  where?: string;
  /** Set if the run was told of it beforehand: the index of its watch. A watch has its value even past the value budget. */
  watch?: number;
  /** Where a debugger has stopped. The last occurrence up to there is meant, or else the first after it. */
  upTo?: Moment;
}

/** A piece of source that was pointed at, as by a click. */
export interface SpotStart extends Choice {
  kind: 'spot';
  file: string;
  spot: Spot;
  /** For a variable as it is later on: the step up to which changes to its object count. */
  until?: StepId;
}

/** A recorded step, such as that of a story's entry. */
export interface StepStart {
  kind: 'step';
  /** An index into the trace's streams. */
  stream: number;
  step: StepId;
}

/** What a variable or a property holds where a debugger has stopped. */
export interface HeldStart {
  kind: 'held';
  /** An index into the trace's streams, and the step of that at which the frame is. */
  stream: number;
  step: StepId;
  line: number;
  expression: string;
  origin: Origin;
  value: Value | undefined;
}

export type Start =
  | LineStart
  | SpotStart
  | StepStart
  | HeldStart
  /** What each failing test found wrong, or else the uncaught error. */
  | { kind: 'failure' }
  | { kind: 'output'; text: string; field?: string; occurrence?: number }
  | { kind: 'predicate'; chosen: Chosen }
  /** The predicate that kept a line from running. */
  | { kind: 'why-not'; file: string; line: number; occurrence?: number };
