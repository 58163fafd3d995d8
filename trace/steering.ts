// How a re-run is told to differ from the first run, and what it notes about that.
import type { StepId } from './format.ts';

/** Which evaluations of a predicate are counted together. */
export interface CountingRegion {
  /** Each test counts for itself. All that runs outside tests counts together, in its thread. */
  region: 'test' | 'outside';
  /** The key of the one test that matters. `outside` then means the suites and tests around it. */
  test?: string;
  /** The one thread that matters, by its main script and its id. */
  thread?: string;
}

export interface Force extends CountingRegion {
  /** Its site in a trace, or else its counter. */
  predicate: number;
  /** From 1. Without it: every one. */
  instance?: number;
  outcome: boolean | 'flip' | 'keep' | 'ask';
}

export interface Steering {
  forces: Force[];
  /** The mutant that is on: the counter of its mutation point, and its variant. */
  mutant?: [counter: number, variant: number];
  /** How many predicates may be evaluated, and how many bytes a process may take. */
  predicates: number;
  memory: number;
}

export type SteeringNote =
  /** `force` is an index. Of the instances that keep their outcome, only the first is noted. */
  | { type: 'forced'; force: number; instance: number; original: boolean; outcome: boolean; step?: StepId }
  /** The counter of the first statement after a forced instance. */
  | { type: 'followed'; counter: number }
  | { type: 'usage'; predicates: number; memory: number }
  | { type: 'exhausted'; budget: 'predicates' | 'memory' }
  /** The program has changed files, may have through another program, or has taken what runs cannot share. */
  | { type: 'effect'; effect: 'files' | 'port' }
  | { type: 'effect'; effect: 'process-group'; pid: number }
  | { type: 'refused'; path: string };
