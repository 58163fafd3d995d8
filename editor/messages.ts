// What the VS Code extension and `whyslice editor` say to each other, over Node's IPC channel. The two are installed
// apart, so a change that the other side would misread must raise the version.
import type { Condition } from '../commands/conditions.ts';
import type { StoryEntry } from '../slicer/result.ts';
import { digestOf } from '../support/digest.ts';

export const VERSION = 1;

/** An editor may change a file's line breaks as it opens it. */
export const digestOfSource = (text: string): string => digestOf(text.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n'));

/** The file is from the folder that `whyslice editor` runs in, and the line counts from 1. */
export interface Line {
  file: string;
  line: number;
}

export interface ShownSlice {
  id: number;
  /** What is explained, in a row or two. */
  heading: string[];
  criterion: Line & { isFailure: boolean };
  entries: (Line & Pick<StoryEntry, 'kind' | 'code' | 'detail'> & { remarks: string[] })[];
  /** All those of the slice, each with what it did. */
  lines: (Line & { detail: string })[];
  /** Why the answer may be wrong or too small. */
  caveats: string[];
  /** The digest of each file as it ran. */
  sources: Record<string, string>;
}

/** Puts `lines` in the place of `count` lines. */
export interface ShownFix extends Line {
  count: number;
  lines: string[];
}

export interface ShownSuspect extends Line {
  rank: number;
  /** From 0 to 1. */
  chance: number;
  evidence: string[];
  fixes: ShownFix[];
}

export interface ShownFailure {
  /** Missing if no test has failed, or none could be traced. */
  slice?: ShownSlice;
  /** The name that was asked about. */
  test?: string;
  suspects: ShownSuspect[];
  caveats: string[];
}

/** Set while the debugger has stopped, as a question is then about that moment. */
export interface Stop {
  session: string;
  frameId?: number;
}

export interface Methods {
  /** Without a line or a name, about all the tests. With both, the name is the title that the line has had in a run.
   * Its first answer comes before the re-runs, as `partial`. */
  failure(params: Partial<Line> & { test?: string }): ShownFailure;
  value(params: Line & { expression?: string; stop?: Stop }): ShownSlice;
  variable(params: { expression: string; stop: Stop }): ShownSlice;
  whyNot(params: Line): ShownSlice;
  goOn(params: { slice: number; entry: number }): ShownSlice;
  /**
   * `lines` are those of the nodes, and `criterion` is an index into them. Where a node is a fold, `folds` has its id,
   * by which it can be `opened`.
   */
  graph(params: { slice: number; opened?: string[] }): {
    svg: string;
    lines: Line[];
    criterion: number;
    folds?: (string | null)[];
  };
  conditions(params: Line & { stop?: Stop }): Condition[];
  force(params: { force: string; test?: string; file: string }): { verdict: string; message: string; details: string };
  /** Makes a session replay the recording of a slice: from one of its entries, from a line, or from its criterion. */
  replay(params: { session: string; slice: number; entry?: number; line?: Line }): null;
  /** Later questions are no longer about the last test. */
  forget(params: object): null;
}

export type Method = keyof Methods;
export type Params<M extends Method> = Parameters<Methods[M]>[0];

export type ToHost =
  | { type: 'ask'; id: number; method: Method; params: object }
  | { type: 'cancel'; id: number }
  | { type: 'debug'; session: string; message: object }
  | { type: 'close'; session: string };

export type FromHost =
  | { type: 'ready'; version: number }
  | { type: 'progress'; id: number; message: string }
  | { type: 'partial' | 'answer'; id: number; answer: unknown }
  | { type: 'refusal'; id: number; code: string; message: string }
  | { type: 'output'; text: string }
  | { type: 'debug'; session: string; message: object };
