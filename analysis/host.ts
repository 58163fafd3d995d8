import type { StepId, StreamPart } from '../trace/format.ts';
import type { Environment } from './environment.ts';
import type { Generated, HookedSource } from './hooks/format.ts';
import type { Parentage } from './links/child-names.ts';

/**
 * Which steps are left out while values are not kept. They only pass an origin on, so the lines of a slice stay
 * the same. A saved trace needs them all, for criteria that are not known yet, and a data slice needs arguments.
 */
export const Elision = { None: 0, Reads: 1, Arguments: 2 } as const;
export type Elision = (typeof Elision)[keyof typeof Elision];

export interface Position {
  /** The id of the file's first site. */
  source: number;
  line: number;
  column: number;
  /** The name that stacks give the file, if that is not the one that it was loaded by. */
  file?: string;
}

/** A predicate whose outcome is up to the user. */
export interface Pause {
  /** The index of its force. */
  force: number;
  predicate: number;
  instance: number;
  original: boolean;
  step?: StepId;
}

/** `resume` keeps the outcome too, and ends the pauses. */
export type Decision = boolean | 'keep' | 'resume';

/** What the runtime needs from whoever installs it. */
export interface Host {
  /** How many steps keep their values at the start of a run. Later allowances are shares of this. */
  valueBudget: number;
  elision: Elision;
  /** The one occurrence of the watches that matters, if that is known. */
  occurrence?: number;
  /** Whether assertions that hold are noted too. */
  keepsChecks?: boolean;
  /** Set under a moving window, where values are always kept. */
  segmentBytes?: number;
  environment: Environment;
  /** What the names of the runtime's own files start with, in a stack. */
  ownFiles: string;
  /** The name of this stream, which no other of the run has. */
  stream: string;
  /** In microseconds, on a clock that all processes share and that the program cannot replace. */
  now(): number;
  /** Set in a process that traced code has started. */
  parentage?: Parentage;
  /** With no symbolic link in it, as far as the file or its folder exists. */
  realPath(path: string): string;
  /** One of Node's modules, by its name without `node:`; nothing if this thread has not loaded it. */
  loadedBuiltin(name: string): unknown;
  /** From now on each part is written from its start again, into a segment that begins with this step. */
  beginSegment(first: StepId): void;
  /** Writes `bytes` bytes at `position` of a part of this thread's stream. May throw. */
  write(part: StreamPart, data: ArrayBufferView, bytes: number, position: number): void;
  /** Has the processes that follow load this package as it is. */
  leavePlain(name: string): void;
  /** Called once if recording has to stop. */
  stopped(reason: string): void;
  /** The original text of a function or class. */
  textOf(site: number): string | undefined;
  /** The same, from the text that it has with counters in it. */
  originalOf(text: string): string | undefined;
  /** The code for an `eval`, or the arguments for `Function`; nothing if it is to run as it is. */
  generate(generated: Generated): string[] | undefined;
  /** In the hooks mode, the file that has a site. */
  hookedSourceOf(site: number): HookedSource | undefined;
  /** Waits for the user to choose an outcome. */
  pause(pause: Pause): Decision;
  /** Ends the run at once, with all its processes. */
  abort(): void;
  /** How V8 would quote a site in an error message. */
  quoteOf(site: number): string | undefined;
  /**
   * Where a position in an instrumented file is in the original; nothing for other files. Given the hash of the script
   * that ran, it tells if a transformer of the user's has moved the position again.
   */
  locate(file: string, line: number, column: number, hash?: () => string): Position | 'transformed' | undefined;
}

export let host: Host;

export function setHost(installed: Host): void {
  host = installed;
}
