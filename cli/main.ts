#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, CommanderError } from 'commander';
import { WhysliceError } from '../index.ts';
import { tell } from './console.ts';
import { addDiff } from './diff.ts';
import { addDoctor } from './doctor.ts';
import { addEvaluate } from './evaluate.ts';
import { addExplore } from './explore.ts';
import { addGraph } from './graph.ts';
import { addLocate } from './locate.ts';
import { addRun } from './run.ts';
import { addSlice } from './slice.ts';
import { addStack } from './stack.ts';
import { addSwitch } from './switch.ts';
import { addValues } from './values.ts';

const BAD_USAGE = 2;
const { version, description } = createRequire(import.meta.url)('../../package.json') as Record<string, string>;

const args = process.argv.slice(2);
const split = args.includes('--') ? args.indexOf('--') : args.length;
const cli = new Command('whyslice')
  .description(description)
  .version(version)
  .exitOverride()
  .showHelpAfterError('Add --help for the options.');
for (const add of [
  addLocate,
  addSlice,
  addValues,
  addDiff,
  addSwitch,
  addStack,
  addExplore,
  addGraph,
  addEvaluate,
  addRun,
  addDoctor,
])
  add(cli, args.slice(split + 1));

// A reader such as `head` may leave early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : BAD_USAGE));

try {
  await cli.parseAsync(args.slice(0, split), { from: 'user' });
} catch (error) {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : BAD_USAGE;
  const { syscall, message, stack } = error as NodeJS.ErrnoException;
  if (error instanceof WhysliceError) tell(error.problem, 'error');
  else if (syscall !== undefined)
    tell({ code: 'system', message, help: 'Check the path, its permissions, and the space on its disk.' }, 'error');
  else if (!(error instanceof CommanderError)) {
    tell(
      {
        code: 'internal',
        message: `whyslice failed: ${message}`,
        help: 'This is a fault of whyslice. WHYSLICE_DEBUG=1 shows where.',
      },
      'error',
    );
    if (process.env.WHYSLICE_DEBUG) console.error(stack);
  }
}
