// What a stream says beside its steps and values, as docs/trace-format.md describes it.
import type { Origin, StepId } from './format.ts';
import type { SteeringNote } from './steering.ts';
import type { TestNote } from './test-notes.ts';

export interface Request {
  /** From 1, in the order that the thread got them. */
  number: number;
  /** Its method and URL. */
  name: string;
}

/** A property or element of what was written. */
export interface Branch {
  key: string | number;
  origin: Origin;
  branches: Branch[];
}

export interface OutputNote {
  type: 'output';
  to: 'stdout' | 'response';
  text: string;
  /** The call that led to it, and all that this was given; 0 if no traced code made a call. */
  step: StepId;
  origin: Origin;
  /** If it was given an object, or the JSON of one: that argument, and its parts. */
  subject?: Origin;
  fields?: Branch[];
  request?: Request;
}

export type RequestNote = Request & { type: 'request'; from: StepId; to: StepId };

/** Rare events of a stream, written as they happen. */
export type Note =
  | TestNote
  | SteeringNote
  | OutputNote
  | RequestNote
  /** `expired` is the Expired step, or 0. `isLive` if the thread went on running. */
  | { type: 'window'; expired: StepId; isLive: boolean }
  | { type: 'condition-error'; site: number; error: string }
  | { type: 'start'; pid: number; thread: number; time: number }
  | { type: 'values-end'; step: StepId }
  /** The contents of a watched object were walked at exit, not when the watch fired. */
  | { type: 'late-contents'; watch: StepId; contents: StepId }
  /** `at` is the first traced frame of the error's stack, as a source's `firstSite` and a line. */
  | { type: 'uncaught'; step: Origin; error: string; at?: [source: number, line: number] }
  | { type: 'end' };
