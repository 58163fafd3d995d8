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
  lessons?: string;
  export?: string;
}

const SECONDS = 5;
const LAST_PORT = 65_535;

async function explore(program: string | undefined, command: string[], flags: Flags): Promise<void> {
  const { port = 0, timeout = SECONDS, expectOutput, lessons, export: site } = flags;
  demand(
    command.length === 0,
    'The explorer runs one program, and no command',
    'For tests, use `whyslice locate -o report.html`.',
  );
  demand(port <= LAST_PORT, `There is no port ${port}`, `Give one up to ${LAST_PORT}.`);
  const own = program && existingFile(process.cwd(), program);
  const expected = expectOutput && decodeText(readFileSync(existingFile(process.cwd(), expectOutput)));
  const { programsOf } = await import('./explore/programs.ts');
  const programs = (): ReturnType<typeof programsOf> => programsOf(own, expected, lessons);
  if (site !== undefined) {
    demand(
      flags.port === undefined,
      'An export listens on no port',
      'Leave out `--port`, and serve the folder with any web server.',
    );
    (await import('./explore/export.ts')).exportSite(site, programs(), timeout);
    return void process.stderr.write(`Wrote the playground to ${site}. Put that folder on any web server.\n`);
  }
  const [{ serve }, { Workbench }] = await Promise.all([
    import('./explore/server.ts'),
    import('../commands/live/workbench.ts'),
  ]);
  const workbench = new Workbench(own, { timeout, handleSignals: true });
  const stopped = new Promise((resolve) => catchSignals(resolve));
  const server = await serve(port, programs, workbench);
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
    .option('--lessons <folder>', "offer your own programs and lessons, in place of whyslice's")
    .option('--export <folder>', 'write a static site that runs programs in the browser, and serve nothing')
    .action((program: string | undefined, flags: Flags) => explore(program, command, flags));
}
