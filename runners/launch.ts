// Starts the user's command with the preload attached, and waits for its end.
import type { StdioOptions } from 'node:child_process';
import path from 'node:path';
import { isatty } from 'node:tty';
import { needsCompiler } from '../support/file-kinds.ts';
import { WhysliceError } from '../support/problem.ts';
import type { Ending } from '../trace/format.ts';
import type { Launch } from '../trace/test-notes.ts';
import { track } from './endings/leftovers.ts';
import { ProcessTree } from './endings/process-tree.ts';
import { isStopped, onStop, type StopOptions } from './endings/stopping.ts';
import type { StandardInput } from './input.ts';
import { writeShim } from './node-shim.ts';
import {
  FILES_VARIABLE,
  INSIDE_VARIABLE,
  MAIN_PROCESS_VARIABLE,
  SETTINGS_VARIABLE,
  STREAMS,
  type Orders,
  type Settings,
} from './protocol.ts';
import { isNode, reach } from './reach.ts';

/** Where the program's standard output goes. `ignore` and `quiet` hold for its standard error too. */
export type ProgramOutput = 'inherit' | 'stderr' | 'ignore' | 'quiet';

export interface OutputOptions {
  /** @internal Gets what would be written to this process's own outputs. It needs `stdin`, as only then is the program piped. */
  onOutput?(name: 'stdout' | 'stderr', text: string): void;
}

export function show({ onOutput }: OutputOptions, name: 'stdout' | 'stderr', text: string): void {
  if (onOutput) onOutput(name, text);
  else process[name].write(text);
}

/** One command of a run. */
export interface Job extends Pick<Launch, 'command' | 'cwd'> {
  /** Set if it repeats a process of an earlier run. */
  env?: Launch['env'];
  output: ProgramOutput;
  /** Set for a test command. It gets this in place of a terminal, and what it prints is kept. */
  input?: StandardInput;
  orders?: Orders;
  seconds?: number;
  /** Set if the command has been seen not to exit after it had run this many tests. It is then not waited for. */
  lingersAfter?: number;
  /** More for NODE_OPTIONS. The user's own come after them, and so win. */
  nodeOptions?: string;
}

/** What only a re-run has. */
export type Confined = Pick<Settings, 'confinement' | 'isWarm'>;

export interface Finished extends Ending {
  /** The start of its standard output. */
  stdout: string;
  /** The end of its standard output and standard error together. */
  tail: string;
  /** Whether the user stopped it, or its time ran out. */
  stopped?: 'interrupted' | 'timed-out';
}

/** Of a job that was due after an interruption. */
export const NEVER_STARTED: Finished = {
  exitCode: null,
  signal: 'SIGINT',
  stdout: '',
  tail: '',
  stopped: 'interrupted',
};

const MOST_STDOUT = 1 << 26;
const TAIL = 1 << 14;
/** A process that the command has left behind may hold its pipes open for ever. */
const DRAIN_MS = 200;
/** How long an interrupted command has to end by itself. One that spins never gets to its own handler of the signal. */
const GRACE_MS = 3000;

const STDIO: Record<ProgramOutput, StdioOptions> = {
  inherit: 'inherit',
  stderr: ['inherit', 2, 2],
  ignore: 'ignore',
  // No one would see what it asks at a terminal.
  quiet: [isatty(0) ? 'ignore' : 'inherit', 'pipe', 'pipe'],
};

/** Traced frames are larger, so the stack is made about four times as large; systems give a main thread 8 MB. */
const STACK_KB = 3900;

/** Options that Node accepts only on its command line. */
export function optionsFor([executable, ...args]: string[]): string[] {
  if (!isNode(executable)) return [];
  const stack = process.platform === 'win32' ? [] : [`--stack-size=${STACK_KB}`];
  // With an import pending, Node asks the hooks what kind of module the entry is. A preloaded compiler knows that itself.
  const preloads = /(?:^|\s)(?:-r|--require)\b/.test([...args, process.env.NODE_OPTIONS].join(' '));
  return !preloads && needsCompiler(args.find((arg) => !arg.startsWith('-')) ?? '')
    ? [...stack, '--import=data:text/javascript,']
    : stack;
}

function environmentFor({ command, env: repeated, input, nodeOptions }: Job, settings: Settings): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { ...(repeated ?? process.env), [SETTINGS_VARIABLE]: JSON.stringify(settings) };
  reach({ command, env }, settings, true);
  if (nodeOptions !== undefined) env.NODE_OPTIONS = `${nodeOptions} ${env.NODE_OPTIONS ?? ''}`;
  for (const name of [INSIDE_VARIABLE, MAIN_PROCESS_VARIABLE, FILES_VARIABLE]) delete env[name];
  // whyslice takes the place of the runner that had started this test file.
  if (repeated?.[FILES_VARIABLE]) env[FILES_VARIABLE] = String(process.pid);
  // If whyslice itself is being tested, `node --test` would take itself for a test and run nothing.
  if (repeated === undefined && input !== undefined) delete env.NODE_TEST_CONTEXT;
  return env;
}

function cannotStart(executable: string, error: NodeJS.ErrnoException): WhysliceError {
  const message = `Cannot start \`${executable}\`: ${error.code === 'ENOENT' ? 'there is no such command' : error.message}`;
  const help = "`{ command }` is a list of words, such as `['node', 'app.js']` or `['npm', 'start']`.";
  return new WhysliceError({ code: 'cannot-start', message, help });
}

interface Attachment {
  stdio: StdioOptions;
  /** Whether it gets a process group, so that its children can be killed with it. It then has no terminal. */
  hasGroup: boolean;
  /** Whether what it leaves running at its end is left alone. */
  sparesChildren?: boolean;
  /** Gets each piece of piped output, and returns the part to keep. */
  onOutput(name: 'stdout' | 'stderr', text: string): string;
}

/** The processes of a job, from their start until their output has been read. */
export class JobProcess {
  readonly tree: ProcessTree;
  /** Rejects if the command cannot be started. */
  readonly ended: Promise<Ending>;
  hasEnded = false;
  stopped: Finished['stopped'];
  #kept = { stdout: '', tail: '' };

  constructor(job: Job, settings: Settings, { stdio, hasGroup, sparesChildren, onOutput }: Attachment) {
    const [executable, ...args] = job.command;
    writeShim(settings);
    const options = { cwd: job.cwd, env: environmentFor(job, settings), stdio, detached: hasGroup };
    const { child } = (this.tree = new ProcessTree(executable, [...settings.added, ...args], options));
    const untrack = track({ type: 'detached', streams: path.join(settings.directory, STREAMS), job: settings.job });
    const stopFeeding = job.input?.feed(child.stdin!);
    for (const name of ['stdout', 'stderr'] as const)
      child[name]?.setEncoding('utf8').on('data', (text: string) => this.#keep(name, onOutput(name, text)));

    let drain: NodeJS.Timeout | undefined;
    this.ended = new Promise<Ending>((resolve, reject) => {
      child.on('error', (error) => reject(cannotStart(executable, error)));
      child.on('exit', () => (drain = setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), DRAIN_MS)));
      child.on('close', (exitCode, signal) => resolve({ exitCode, signal }));
    }).finally(() => {
      clearTimeout(drain);
      stopFeeding?.();
      if (!sparesChildren) this.kill();
      this.hasEnded = true;
      this.tree.release();
      untrack();
    });
  }

  #keep(name: 'stdout' | 'stderr', text: string): void {
    if (name === 'stdout' && this.#kept.stdout.length < MOST_STDOUT) this.#kept.stdout += text;
    this.#kept.tail = (this.#kept.tail + text).slice(-TAIL);
  }

  kill(why?: Finished['stopped']): void {
    this.stopped ??= why;
    if (!this.hasEnded) this.tree.signal('SIGKILL');
  }

  /** Waits for the end of a run, and takes its output so far. A warm worker's run ends before its process does. */
  async finish(seconds: number | undefined, end = this.ended): Promise<Finished> {
    const timer = seconds && setTimeout(() => this.kill('timed-out'), seconds * 1000);
    const ending = await end.finally(() => clearTimeout(timer));
    const finished = { ...ending, stopped: this.stopped, ...this.#kept };
    this.#kept = { stdout: '', tail: '' };
    return finished;
  }
}

export interface Launched {
  ended: Promise<Finished>;
  hasStarted: boolean;
  kill(why?: Finished['stopped']): void;
}

export function launch(job: Job, settings: Settings, stop: StopOptions & OutputOptions): Launched {
  if (isStopped(stop)) return { ended: Promise.resolve(NEVER_STARTED), hasStarted: false, kill() {} };
  const { output, input, seconds } = job;
  const isTest = input !== undefined;
  const mayBeKilled = isTest || seconds !== undefined || stop.signal !== undefined;
  const sharesTerminal = !mayBeKilled && [0, 1, 2].some((fd) => isatty(fd));
  /** The program of `run` stands in the user's place, and decides for itself what a signal means. */
  const isInFront = !isTest && output === 'inherit';
  const running = new JobProcess(job, settings, {
    stdio: isTest ? 'pipe' : STDIO[output],
    hasGroup: !sharesTerminal,
    sparesChildren: isInFront,
    onOutput(name, text) {
      if (output === 'inherit' || output === 'stderr') show(stop, output === 'inherit' ? name : 'stderr', text);
      return text;
    },
  });
  let grace: NodeJS.Timeout | undefined;
  const release = onStop(stop, (signal) => {
    running.stopped = 'interrupted';
    // A terminal sends Ctrl-C to the program itself.
    if (signal !== 'SIGINT' || !sharesTerminal || !isatty(0)) running.tree.signal(signal);
    if (!isInFront) grace ??= setTimeout(() => running.kill(), GRACE_MS);
  });
  const ended = running.finish(seconds).finally(() => {
    clearTimeout(grace);
    release();
  });
  return { ended, hasStarted: running.tree.child.pid !== undefined, kill: (why) => running.kill(why) };
}
