// What a stream says about tests, as docs/trace-format.md describes it.
import type { Origin, StepId } from './format.ts';

/** A scope is one attempt at a test or a suite. Its id counts from 1 in its stream; 0 is all that is outside them. */
export type ScopeId = number;

export type Verdict = 'passed' | 'failed' | 'skipped';

/** A spy that a test has asked about its calls. */
export interface MissedCalls {
  /** A step whose value is the spy, and the property that it stands in for. */
  spy: StepId;
  name?: string;
  /** 0 if no traced code made it. */
  made: StepId;
  /** A failure that depends on the first of these steps lacks a call. One that depends on the second may lack one. */
  missing: StepId;
  perhapsMissing: StepId;
  /** The test, up to its failure. */
  during: [from: StepId, to: StepId];
}

/** If a failure's value comes from `step`, something may have failed to happen to the DOM `during` these steps. */
export interface Absence {
  step: StepId;
  during: [from: StepId, to: StepId];
  /** Set if they are those of an event's handlers. */
  isHandling?: boolean;
}

/** The steps behind a failure, or behind an assertion that held. */
export interface Blame {
  /** The assertion's call, or what raised the error; 0 if no step did. */
  step: Origin;
  actual: Origin;
  expected?: Origin;
  /** Set if `actual` and `expected` are steps that hold those values. */
  compares?: boolean;
  /** The names under which the two differ, and whether `actual` lacks something that `expected` has. */
  keys?: string[];
  lacks?: boolean;
  /** For a matcher on a spy: the part of its records that `actual` is, such as `.mock.calls[0][1]`. */
  path?: string;
  missed?: MissedCalls[];
  /** What `actual` is, in words, if it is no operand of the call. */
  subject?: string;
  absences?: Absence[];
  /** Set if the failure is an error that `step` raised. */
  raised?: boolean;
  /** Set if the complaint is that something did not happen: any decision among these steps may be why. */
  during?: [from: StepId, to: StepId];
}

export interface Failure {
  message: string;
  /** With those of its causes. */
  stack: string;
  /** If no error or assertion: its process exited or was killed, only its subtests failed, or it printed wrongly. */
  reason?: 'exit' | 'killed' | 'subtests' | 'output';
  blame?: Blame;
}

/** How a process was started. */
export interface Launch {
  command: string[];
  cwd: string;
  env: Record<string, string | undefined>;
}

export type TestNote =
  | {
      type: 'process';
      id: string;
      /** Which of the run's commands it is under. */
      job: number;
      /** The stream and scope that started it, if a test did; `late` if that had failed already. */
      inside?: { stream: string; scope: ScopeId; late: boolean };
      /** The stream of the process to start again, to repeat this one's tests. */
      host?: string;
      /** Its main script and its thread's id, which find it again in another run. */
      thread?: string;
      /** Set if a runner started it to run this file. */
      file?: string;
    }
  | ({ type: 'launch' } & Launch)
  /** A runner's command has started, or one of its seams is missing. */
  | { type: 'runner'; name: string; version?: string; isKnown: boolean }
  /** Files that a runner's configuration names, such as an environment or a reporter. */
  | { type: 'support'; files: string[] }
  | {
      type: 'open';
      scope: ScopeId;
      parent: ScopeId;
      kind: 'suite' | 'test';
      key: string;
      name: string;
      file?: string;
      /** Its place among the scopes of its parent, which finds it again if its title changes. */
      position?: string;
    }
  | ({ type: 'failure'; scope: ScopeId } & Failure)
  /** Without a verdict, the scope has passed unless it has a failure. */
  | { type: 'close'; scope: ScopeId; verdict?: Verdict }
  | { type: 'span'; scope: ScopeId; from: StepId; to: StepId }
  | ({ type: 'check'; scope: ScopeId } & Blame)
  /** Pairs of a counter and how much it has risen. */
  | { type: 'counts'; scope: ScopeId; counts: number[] };
