// A test's run in the detail that some techniques need beyond its coverage.

/** One thing that a statement has done: a write, a call, a return or a decision. */
export interface Event {
  /** Of the statement. */
  index: number;
  /** Tells the events of one statement apart. */
  site: number;
  /** Set for a decision: the first site that it has let run, or 0. A trace has that even where it keeps no values. */
  outcome?: number;
  /** The statements that have made the values which it reads, in ascending order. */
  definitions(): number[];
  /** The decision that has let it run, if there is one in its function. */
  governor?: Event;
}

export interface Run {
  failed: boolean;
  /** In order. They are worked out on each call, as those of a whole suite would not fit in memory. */
  events(): Event[];
}
