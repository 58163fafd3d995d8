// What the parts of the playground tell each other. docs/architecture.md has a map of those parts.
import type { CountDraft } from '../instrument/coverage/finish.ts';
import type { Marked } from '../instrument/output.ts';
import type { ModuleKind } from '../instrument/parse.ts';
import type { Mode, Orders, Settings } from '../runners/protocol.ts';
import type { Site, StreamPart } from '../trace/format.ts';

/** The one folder that holds a program's files. */
export const FOLDER = '/project';
/** As long as `import`, whose place it takes in `import(…)`, so that no column moves. */
export const IMPORT = '$$wimp';

/** An `import` or an `export … from`. The range is that of its string, with the quotes. */
export interface Import {
  specifier: string;
  start: number;
  end: number;
  /** What it takes by name. */
  names: string[];
}

/** One instrumented file. The sandbox cannot wait for answers, so it has all that the runtime may ask about it. */
export interface Script {
  path: string;
  text: string;
  format: ModuleKind;
  /** JavaScript. */
  code: string;
  imports: Import[];
  draft: (Marked & { sites: Site[] }) | CountDraft;
  firstSite: number;
  /** Of TypeScript: for each line of `code`, the segments of its source map. */
  mappings?: number[][][];
}

/** What Node would run in one process. */
export interface Order {
  settings: Pick<Settings, 'job' | 'valueBudget' | 'elision' | 'occurrence' | 'keepsChecks'> &
    Required<Pick<Settings, 'pins'>> & { mode: Mode };
  orders: Orders;
  stream: string;
  /** Orders the streams of a run. */
  time: number;
  main: string;
  isTestFile: boolean;
  /** How far the program's own clock may go. */
  seconds: number;
  scripts: Script[];
  /** The texts of the other files, by their paths. */
  data: Record<string, string>;
  /** By file and line, the latest message of a TypeError in a run with counters. */
  wordings: Record<string, string>;
}

export type End = { type: 'end'; exitCode: number | null; isTimedOut?: boolean };

/** From the sandbox. The program shares its worker with the code that sends these, so they may be anything. */
export type Event =
  | { type: 'write'; part: StreamPart; bytes: Uint8Array }
  | { type: 'output'; to: 'stdout' | 'stderr'; text: string }
  | { type: 'loaded'; path: string }
  | { type: 'wording'; place: string; message: string }
  /** The runtime could not start. */
  | { type: 'fault'; message: string }
  | End;
