// What a stream says about output and HTTP requests, as docs/trace-format.md describes it.
import type { Origin, StepId } from './format.ts';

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
