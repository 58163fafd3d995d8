// Starts the user's command with the preload attached, and waits for its end.
import type { ChildProcess, StdioOptions } from 'node:child_process';
import { once } from 'node:events';
import { isatty } from 'node:tty';
import { WhysliceError } from '../support/problem.ts';
import type { Ending } from '../trace/format.ts';
import type { Launch } from '../trace/test-notes.ts';
import { catchSignals, interruption } from './endings/interruption.ts';
import { ProcessTree } from './endings/process-tree.ts';
import type { Input } from './input.ts';
import { writeShim } from './node-shim.ts';
import {
  FILES_VARIABLE,
  INSIDE_VARIABLE,
  MAIN_PROCESS_VARIABLE,
  needsCompiler,
  SETTINGS_VARIABLE,
  type Orders,
  type Settings,
} from './protocol.ts';
import { isNode, reach } from './reach.ts';

/** Where the program's standard output goes; with `ignore`, its standard error is dropped too. */
export type ProgramOutput = 'inherit' | 'stderr' | 'ignore';

/** One command of a run. */
export interface Job extends Pick<Launch, 'command' | 'cwd'> {
  /** Set if it repeats a process of an earlier run. */
  env?: Launch['env'];
  output: ProgramOutput;
  /** Set for a test command. It gets this in place of a terminal, and what it prints is kept. */
  input?: Input;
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
  /** The start of the first, and the end of both together. */
  stdout: string;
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

export const MOST_STDOUT = 1 << 26;
export const TAIL = 1 << 14;
/** A process that the command has left behind may hold its pipes open for ever. */
export const DRAIN_MS = 200;
/** How long an interrupted command has to end by itself. One that spins never gets to its own handler of the signal. */
const GRACE_MS = 3000;

const STDIO: Record<ProgramOutput, StdioOptions> = { inherit: 'inherit', stderr: ['inherit', 2, 2], ignore: 'ignore' };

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

function capture(child: ChildProcess, output: ProgramOutput): () => Promise<Pick<Finished, 'stdout' | 'tail'>> {
  const kept = { stdout: '', tail: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]?.setEncoding('utf8').on('data', (text: string) => {
      if (name === 'stdout' && kept.stdout.length < MOST_STDOUT) kept.stdout += text;
      kept.tail = (kept.tail + text).slice(-TAIL);
      if (output !== 'ignore') process[output === 'inherit' ? name : 'stderr'].write(text);
    });
  }
  const closed = once(child, 'close').catch(() => {});
  return async () => {
    const timer = setTimeout(() => child.stdio.forEach((pipe) => pipe?.destroy()), DRAIN_MS);
    await closed;
    clearTimeout(timer);
    return kept;
  };
}

/** With `detached` it gets a process group, so that its children can be killed with it. */
export function spawnJob(job: Job, settings: Settings, stdio: StdioOptions, detached: boolean): ProcessTree {
  const [executable, ...args] = job.command;
  writeShim(settings);
  const options = { cwd: job.cwd, env: environmentFor(job, settings), stdio, detached };
  return new ProcessTree(executable, [...settings.added, ...args], options);
}

function cannotStart(executable: string, error: NodeJS.ErrnoException): WhysliceError {
  const message = `Cannot start \`${executable}\`: ${error.code === 'ENOENT' ? 'there is no such command' : error.message}`;
  const help = "`{ command }` is a list of words, such as `['node', 'app.js']` or `['npm', 'start']`.";
  return new WhysliceError({ code: 'cannot-start', message, help });
}

export interface Launched {
  ended: Promise<Finished>;
  kill(why?: Finished['stopped']): void;
}

export function launch(job: Job, settings: Settings): Launched {
  if (interruption() !== undefined) return { ended: Promise.resolve(NEVER_STARTED), kill() {} };
  const { command, output, input, seconds } = job;
  const isTest = input !== undefined;
  const sharesTerminal = !isTest && seconds === undefined && [0, 1, 2].some((fd) => isatty(fd));
  /** The program of `run` stands in the user's place, and decides for itself what a signal means. */
  const isInFront = !isTest && output === 'inherit';
  const tree = spawnJob(job, settings, isTest ? 'pipe' : STDIO[output], !sharesTerminal);
  const { child } = tree;
  const stopFeeding = input?.feed(child.stdin!);
  const drained = capture(child, output);

  let stopped: Finished['stopped'];
  const kill = (why: Finished['stopped']): void => {
    stopped ??= why;
    tree.signal('SIGKILL');
  };
  const timer = seconds && setTimeout(kill, seconds * 1000, 'timed-out');
  let grace: NodeJS.Timeout | undefined;
  const release = catchSignals((signal) => {
    stopped = 'interrupted';
    // A terminal sends Ctrl-C to the program itself.
    if (signal !== 'SIGINT' || !sharesTerminal || !isatty(0)) tree.signal(signal);
    if (!isInFront) grace ??= setTimeout(kill, GRACE_MS, 'interrupted');
  });
  const ended = new Promise<Finished>((resolve, reject) => {
    child.on('exit', (exitCode, signal) => resolve(drained().then((kept) => ({ exitCode, signal, stopped, ...kept }))));
    child.on('error', (error) => reject(cannotStart(command[0], error)));
  });
  const tidy = (): void => {
    clearTimeout(timer);
    clearTimeout(grace);
    stopFeeding?.();
    if (!isInFront) tree.signal('SIGKILL');
    tree.release();
    release();
  };
  return { ended: ended.finally(tidy), kill };
}
