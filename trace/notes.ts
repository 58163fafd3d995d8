// What a stream says beside its steps and values, as docs/trace-format.md describes it.
import type { Origin, StepId } from './format.ts';
import type { LinkNote } from './links/notes.ts';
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

/** The error of the `uncaught` or `failure` note that follows may have been raised by traced code between two steps. */
export interface FaultNote {
  type: 'fault';
  /** The last step before traced code or a runner saw the error. */
  after: StepId;
  /** What governs the function that was entered last. */
  entry: Origin;
  /** What the steps that follow name as the error's origin, for want of a step of its own; 0 if nothing. */
  standIn: Origin;
  /** The top of the error's stack. The source is given by its `firstSite`. Without it, the failure's `stack` has to tell. */
  at?: [source: number, line: number, column: number];
}

/** Rare events of a stream, written as they happen. */
export type Note =
  | TestNote
  | SteeringNote
  | OutputNote
  | RequestNote
  | FaultNote
  | LinkNote
  /** `expired` is the Expired step, or 0. `isLive` if the thread went on running. */
  | { type: 'window'; expired: StepId; isLive: boolean }
  /** A call or an access at this site has led into the package of that name. */
  | { type: 'package'; site: number; name: string }
  | { type: 'condition-error'; site: number; error: string }
  | { type: 'start'; pid: number; thread: number; time: number }
  /** `step` is the last up to which all values were kept. */
  | { type: 'values-end'; step: StepId }
  /** After that, values are kept again from `step` on, or are not. */
  | { type: 'values-resume'; step: StepId }
  | { type: 'values-pause'; step: StepId }
  /** The contents of a watched object were walked at exit, not when the watch fired. */
  | { type: 'late-contents'; watch: StepId; contents: StepId }
  /** `at` is the first traced frame of the error's stack, as a source's `firstSite` and a line. */
  | { type: 'uncaught'; step: Origin; error: string; at?: [source: number, line: number] }
  | { type: 'end' };
