import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { catchSignals } from '../runners/endings/interruption.ts';
import { decodeText } from '../support/decode.ts';
import { existingFile } from '../support/paths.ts';
import { demand } from '../support/problem.ts';
import { wholeNumber } from './options.ts';

interface Flags {
  port?: number;
  timeout?: number;
  expectOutput?: string;
}

const SECONDS = 5;
const LAST_PORT = 65_535;

async function explore(program: string | undefined, command: string[], flags: Flags): Promise<void> {
  const { port = 0, timeout = SECONDS, expectOutput } = flags;
  demand(
    command.length === 0,
    'The explorer runs one program, and no command',
    'For tests, use `whyslice locate -o report.html`.',
  );
  demand(port <= LAST_PORT, `There is no port ${port}`, `Give one up to ${LAST_PORT}.`);
  const own = program && existingFile(process.cwd(), program);
  const expected = expectOutput && decodeText(readFileSync(existingFile(process.cwd(), expectOutput)));
  const [{ serve }, { programsOf }, { Workbench }] = await Promise.all([
    import('./explore/server.ts'),
    import('./explore/programs.ts'),
    import('../commands/live/workbench.ts'),
  ]);
  const workbench = new Workbench(own, { timeout, handleSignals: true });
  const stopped = new Promise((resolve) => catchSignals(resolve));
  const server = await serve(port, () => programsOf(own, expected), workbench);
  process.stdout.write(`${server.url}\n`);
  process.stderr.write(
    'Open that address in a browser. Whoever has it can run code as you. Ctrl-C stops the server.\n',
  );
  await stopped;
  server.close();
  await workbench.close();
}

export function addExplore(cli: Command, command: string[]): void {
  cli
    .command('explore')
    .description('edit, run, slice and force branches in a browser')
    .argument('[program]', 'a JavaScript or TypeScript file (default: the examples)')
    .option('--port <n>', 'where to listen on 127.0.0.1 (default: a free port)', wholeNumber(0))
    .option('--timeout <seconds>', `stop a program after this long (default: ${SECONDS})`, wholeNumber(1))
    .option('--expect-output <file>', 'the program succeeds if it prints what this file holds')
    .action((program: string | undefined, flags: Flags) => explore(program, command, flags));
}
