// What goes through the queue.

/** The data of a BullMQ job. */
export interface Request {
  /** The hash of the terms that it is meant for. */
  sources: string;
  task: unknown;
}

export type Reply = { type: 'found'; finding: unknown } | { type: 'refused'; why: string };

/** Why a checkout cannot perform a task. */
export class Refusal extends Error {}
