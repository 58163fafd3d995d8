// What goes through the queue.

/** The data of a BullMQ job. */
export interface JobData {
  /** The hash of the terms that it is meant for. */
  sources: string;
  task: unknown;
}

/** `finding` is the task's result. Workers of other releases use that name too. */
export type Reply = { type: 'found'; finding: unknown } | { type: 'refused'; why: string };

/** Why a checkout cannot execute a task. */
export class Refusal extends Error {}
