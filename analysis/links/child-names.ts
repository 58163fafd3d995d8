// The names that a parent and its child agree on.

export interface ChildName {
  /** No other child of the run has it. */
  name: string;
  /** Whether a shell makes its arguments of one command. */
  isShell: boolean;
  /** The environment variables that traced code has set for it. */
  variables: string[];
}

/** What a child is told through its environment. */
export interface Parentage extends ChildName {
  /** The channel of its standard input, output and error, where traced code may be at the other end. */
  pipes: (string | null)[];
  /** Whether its messages go as JSON, and not by structured cloning. */
  isJson: boolean;
}

export const pipeChannel = (name: string, descriptor: number): string => `${name} pipe ${descriptor}`;

/** Arguments are counted from the end, since Node takes its own from the start. */
export const argumentChannel = ({ name, isShell }: ChildName, fromEnd: number): string =>
  isShell ? `${name} command` : `${name} argument ${fromEnd}`;
