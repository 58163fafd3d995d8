// A stack trace, in any language.

export interface StackFrame {
  /** As written: a path or a URL. */
  location: string;
  line: number;
  column?: number;
  function?: string;
}

export interface Stack {
  /** Empty if none stands before the frames. */
  message: string;
  /** Whether it is the `cause` of the one before. */
  isCause: boolean;
  /** Whether Java suppressed it, or the error that it caused, in favour of an earlier one. */
  isSuppressed?: true;
  /** The innermost first. */
  frames: StackFrame[];
}

/** A line of text, without what a log has put before it. */
export interface LogLine {
  text: string;
  /** How much that was, indentation included. */
  margin: number;
}
