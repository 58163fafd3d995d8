// How the processes of a run talk to the one instrumenter that serves them all. Loading a module is synchronous, so
// they exchange files in the run's folder, which works alike on every platform and in every thread.
import type { Judge, Standing } from '../analysis/environment.ts';
import type { Generated, HookedSource } from '../analysis/hooks/format.ts';
import type { Decision, Elision, Pause, Position } from '../analysis/host.ts';
import { exec, indexOf, matches, sliceText } from '../support/captured.ts';
import { escapeRegExp } from '../support/patterns.ts';
import { slashed } from '../support/places.ts';
import type { Problem } from '../support/problem.ts';
import type { StreamPart } from '../trace/format.ts';
import type { Steering } from '../trace/steering.ts';
import type { Launch } from '../trace/test-notes.ts';

/** Holds a run's Settings, as JSON. */
export const SETTINGS_VARIABLE = 'WHYSLICE_RUN';
/** Tells a process which test has started it. */
export const INSIDE_VARIABLE = 'WHYSLICE_TEST';
/** Tells the workers of a test runner about its main process. */
export const MAIN_PROCESS_VARIABLE = 'WHYSLICE_MAIN';
/** The id of a process that starts one child for each test file. */
export const FILES_VARIABLE = 'WHYSLICE_FILES';

export const MODES = ['trace', 'coverage', 'switch', 'mutate'] as const;
export type Mode = (typeof MODES)[number];
/** Users choose `hooks` by naming an analysis. */
export type AnyMode = Mode | 'hooks';

export interface Selection {
  /** Absolute paths, with `/`. */
  roots: string[];
  always: string[];
  /** Sources of regular expressions for such paths. */
  include: string[];
  exclude: string[];
}

/** What makes one run like another. */
export interface Pins {
  /** Of `Math.random`. */
  seed: number;
  /** When every run starts, in milliseconds since 1970. Without it the clock is real. */
  epoch?: number;
}

export const pinsFor = ({ seed = 1 }: { seed?: number }): Required<Pins> => ({ seed, epoch: Date.now() });

/** Where a re-run may write. All its paths are real ones. */
export interface Confinement {
  /** The project, and the copy that stands in for it. */
  root: string;
  copy: string;
  /** The same for the folder that holds the project, and all that its links lead to. */
  base: string;
  home: string;
  /** The system's temporary folder. */
  temporary: string;
}

/** Confines even a first run, whose project is a copy already. */
export type Enclosure = Pick<Settings, 'confinement' | 'spared'>;

export interface Settings {
  /** A folder that no confined run may change, even if it is in the temporary one. */
  spared?: string;
  directory: string;
  /** The folder of whyslice's cache, if it has one. */
  cache?: string;
  /** The process that answers. */
  server: number;
  selection: Selection;
  mode: AnyMode;
  /** For the hooks mode. */
  analyses?: { files: string[]; parameters: Record<string, string> };
  /** How many steps keep their values. The default is none. */
  valueBudget?: number;
  /** Which steps are left out once values have ended. The default is all that a full backward slice can do without. */
  elision?: Elision;
  /** Which parts of its stream a thread writes. The default is all that its mode has. */
  parts?: StreamPart[];
  /** The one occurrence of the watches that matters, if that is known. */
  occurrence?: number;
  /** Whether each main process notes how it was started and which ports it took, so that it can be started again. */
  keepsLaunches?: boolean;
  /** Whether the files that are not traced are listed. */
  keepsSkipped?: boolean;
  /** Whether the processes that the program detaches go unnoted, and so outlive an interrupted run. */
  sparesDetached?: boolean;
  /** Whether assertions that hold are noted too. */
  keepsChecks?: boolean;
  /** Whether output and HTTP requests are. */
  keepsOutput?: boolean;
  /** How much of each stream is kept, if not all. */
  windowBytes?: number;
  pins?: Pins;
  confinement?: Confinement;
  /** Whether the command's own process waits for more orders when it is done. */
  isWarm?: boolean;
  /** Whether the command's own process waits for its first orders. */
  standsBy?: boolean;
  /** Which of the run's commands this is. */
  job: number;
  /** The file with the job's Orders, which may be too long for the environment. */
  orders?: string;
  /** Node options that whyslice added to the command line, and hides from the program. */
  added: string[];
}

/** A process that stands by goes on once there is a file with the name of its orders and this ending. */
export const RELEASED = '.released';

export interface Orders {
  /** The keys of the tests to run, and their files. A runner may leave the `others` unloaded. */
  only?: { keys: string[]; files: string[]; others?: string[] };
  /** The titles that the first run had: by the key of a scope, then by position, the rest of each inner scope's key. */
  known?: Record<string, Record<string, string>>;
  /** What the program should print. */
  expected?: string;
  steering?: Steering;
  /** The main script for a warm worker to start over with. */
  script?: string;
  /**
   * Whether a runner's main process uses the worker that it has `kept`, or a `new` one, which it keeps. By default it keeps
   * none. For Jest, a realm stands for the worker.
   */
  worker?: 'kept' | 'new';
}

/** What the main process of a test runner says of itself at the end of a run. */
export interface Readiness {
  /** Whether it can run other files of tests than it was started with. */
  runsAnyFile?: boolean;
  /** Whether it has run a global set-up, which lasts from one run to the next. */
  hasGlobalSetUp?: boolean;
  /** Whether each of its new workers is a fresh process. */
  startsProcesses?: boolean;
  /** Whether it has tried to keep a worker, and the stream of that worker if it still has it. */
  keepsWorker?: boolean;
  stream?: string;
  /** Whether that worker has state that it cannot put back, such as that of a package. */
  holdsState?: boolean;
}

/** A warm worker reads its orders from this file descriptor, one a line. */
export const ORDERS_PIPE = 3;
/** It ends the output of each run with this, the exit code, a space, its Readiness as JSON, and a line break. */
export const RUN_END = '\0whyslice:';

/**
 * A `transformer` gets the instrumented text in its own language, and compiles it itself. So does a `type-checker`, with
 * a comment that turns its checks off. An `analysis` stays plain. The others get JavaScript.
 */
export type Loading = 'require' | 'import' | 'entry' | 'transformer' | 'type-checker' | 'analysis';

export interface Loaded {
  code: string;
  format: 'module' | 'commonjs';
  /** Whether `code` still has TypeScript or JSX in it. */
  needsCompiling: boolean;
  /** The file's own text, to tell it from a transformer's output. */
  original: string;
}

export interface Exchanges {
  /** Null if the file is to run as it is. */
  load: { ask: { path: string; by: Loading; copy?: string }; answer: Loaded | null | 'abort' };
  /** Whether Node can run a TypeScript file, and those that it imports, by stripping their types. */
  strippable: { ask: { path: string }; answer: boolean };
  /** The instrumented form of what a framework has compiled a component to. `map` is its source map, as JSON. */
  component: { ask: { path: string; code: string; map?: string }; answer: string | null };
  resolve: { ask: { specifier: string; from: string }; answer: string | null };
  text: { ask: { site: number }; answer: string | null };
  original: { ask: { text: string }; answer: string | null };
  pause: { ask: Pause & { stream: string }; answer: Decision };
  quote: { ask: { site: number }; answer: string | null };
  locate: {
    ask: { path: string; line: number; column: number; hash?: string };
    answer: Position | 'transformed' | null;
  };
  generate: { ask: Generated; answer: string[] | null };
  hooked: { ask: { site: number }; answer: HookedSource | null };
  /** Tells how a runner was started that is slow to load. */
  launched: { ask: { launch: Launch }; answer: null };
  /** Ends the run with an error. */
  refuse: { ask: { problem: Problem }; answer: null };
  /** Which environment variables the program names. */
  standings: { ask: { variables: Parameters<Judge>[0] }; answer: Standing[] };
  stopped: { ask: { reason: string }; answer: null };
}

export type LoaderRequest = { [K in keyof Exchanges]: { type: K } & Exchanges[K]['ask'] }[keyof Exchanges];

/** Each new text is a round trip to the instrumenter, which a program that makes code in a loop must not wait for. */
export const MOST_GENERATED = 1000;

/** A file that takes up room, so that on a full disk a process can free enough to say so. */
export const BALLAST = 'ballast';
export const REQUESTS = 'requests';
export const RESPONSES = 'responses';
/** A thread checks in by making its stream's files here. */
export const STREAMS = 'streams';
/** With `keepsSkipped`: the paths of the files that were passed over, each ended by a NUL. */
export const SKIPPED = 'skipped';
/** An empty file, made once any traced thread has opened a connection. */
export const HAS_CLIENT = 'has-client';
/** Has an empty file for each package that is to be folded. */
export const PACKAGES = 'packages';
/** Ends the name of a second file there, which says that the package is to run plain after all. */
export const PLAIN = ' plain';
/** How many a moving window has. */
export const SEGMENTS = 8;

/** Their disks usually do, so a program may load a file by another spelling than the user's. */
const IGNORES_CASE = process.platform === 'win32' || process.platform === 'darwin';

function anyOf(sources: string[]): (path: string) => unknown {
  const pattern = new RegExp(sources.map((source) => `(?:${source})`).join('|') || '(?!)', IGNORES_CASE ? 'i' : '');
  return RegExp.prototype.exec.bind(pattern);
}

const IN_PACKAGE = /^.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//;
/** A component is folded once its framework has compiled it. */
const JAVASCRIPT = /\.(?:[cm]?js|vue|svelte)$/;

/** The name of a package's file in PACKAGES. */
export function markOf(name: string): string {
  const at = indexOf(name, '/');
  return at < 0 ? name : `${sliceText(name, 0, at)}+${sliceText(name, at + 1)}`;
}

export const packageOf = (path: string): string | undefined => exec(IN_PACKAGE, slashed(path))?.[1];

/** Tells which files are folded if traced code names their package. */
export function packageSelector({ exclude }: Selection): (path: string) => boolean {
  const isExcluded = anyOf(exclude);
  return (path) => matches(JAVASCRIPT, path) && packageOf(path) !== undefined && isExcluded(slashed(path)) === null;
}

/** Tells which files are traced. It runs inside the program too, so it calls nothing that may have been patched. */
export function selector({ roots, always, include, exclude }: Selection): (path: string) => boolean {
  const isNamed = anyOf(always.map((path) => `^${escapeRegExp(path)}$`));
  const isOwn = anyOf(
    roots.map(
      (root) =>
        `^${escapeRegExp(root.replace(/\/$/, ''))}(?!.*/(?:node_modules|\\.yarn|\\.pnp\\.\\w+(?:\\.mjs)?)(?:/|$))/`,
    ),
  );
  const isIncluded = anyOf(include);
  const isExcluded = anyOf([...exclude, '\\.(?:json|node|wasm)$']);
  return (given) => {
    const path = slashed(given);
    return isNamed(path) !== null || ((isOwn(path) !== null || isIncluded(path) !== null) && isExcluded(path) === null);
  };
}
