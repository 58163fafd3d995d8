// Starts the user's command with the preload attached, and waits for its end.
import { spawn, type ChildProcess, type StdioOptions } from 'node:child_process';
import path from 'node:path';
import { isatty } from 'node:tty';
import { WhysliceError } from '../analysis/problem.ts';
import type { Ending } from '../analysis/trace/format.ts';
import { needsCompiler, SETTINGS_VARIABLE, type Settings } from './protocol.ts';

/** Where the program's standard output goes; with `ignore`, its standard error is dropped too. */
export type ProgramOutput = 'inherit' | 'stderr' | 'ignore';

const STDIO: Record<ProgramOutput, StdioOptions> = { inherit: 'inherit', stderr: ['inherit', 2, 2], ignore: 'ignore' };
const PRELOAD = path.join(import.meta.dirname, 'child', 'preload.cjs');
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Traced frames are larger, so the stack is made about four times as large; systems give a main thread 8 MB. */
const STACK_KB = 3900;

const isNode = (executable: string): boolean =>
  executable === process.execPath || /^node(js)?(\.exe)?$/.test(path.basename(executable));

/** Options that Node accepts only on its command line. */
export function optionsFor([executable, ...args]: string[]): string[] {
  if (!isNode(executable)) return [];
  const stack = process.platform === 'win32' ? [] : [`--stack-size=${STACK_KB}`];
  // With an import pending, Node asks the hooks what kind of module the entry is.
  return needsCompiler(args.find((arg) => !arg.startsWith('-')) ?? '')
    ? [...stack, '--import=data:text/javascript,']
    : stack;
}

export function launch(
  [executable, ...args]: string[],
  cwd: string,
  output: ProgramOutput,
  settings: Settings,
): { child: ChildProcess; ended: Promise<Ending> } {
  const env = {
    ...process.env,
    NODE_OPTIONS: `--require ${JSON.stringify(PRELOAD)} ${process.env.NODE_OPTIONS ?? ''}`.trim(),
    [SETTINGS_VARIABLE]: JSON.stringify(settings),
  };
  const child = spawn(executable, [...settings.added, ...args], { cwd, env, stdio: STDIO[output] });

  // A terminal sends Ctrl-C to the program itself. Either way whyslice stays, to use what was recorded.
  const forward = (signal: NodeJS.Signals): void => void ((signal !== 'SIGINT' || !isatty(0)) && child.kill(signal));
  for (const signal of SIGNALS) process.on(signal, forward);
  const ended = new Promise<Ending>((resolve, reject) => {
    child.on('exit', (exitCode, signal) => resolve({ exitCode, signal }));
    child.on('error', (error: NodeJS.ErrnoException) => {
      const message = `Cannot start \`${executable}\`: ${error.code === 'ENOENT' ? 'there is no such command' : error.message}`;
      reject(
        new WhysliceError({
          code: 'cannot-start',
          message,
          help: 'After `--` comes a command, such as `node app.js` or `npm start`.',
        }),
      );
    });
  });
  return { child, ended: ended.finally(() => SIGNALS.forEach((signal) => process.off(signal, forward))) };
}
