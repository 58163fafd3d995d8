// The commands of the command line, and how it ends.
import { constants } from 'node:os';
import { Command, CommanderError } from 'commander';
import { catchSignalsUntilExit } from '../runners/endings/interruption.ts';
import { withoutPasswords } from '../runners/queue/address.ts';
import { description, version } from '../support/version.ts';
import { applyConfig } from './config.ts';
import { BAD_USAGE, tell, tellError } from './console.ts';
import { addDiff } from './diff.ts';
import { addDoctor } from './doctor.ts';
import { addEvaluate } from './evaluate.ts';
import { examplesOf } from './examples.ts';
import { addExplore } from './explore.ts';
import { addGraph } from './graph.ts';
import { addLocate } from './locate.ts';
import { watchOutputs } from './outputs.ts';
import { addRun } from './run.ts';
import { addServers } from './servers.ts';
import { addSlice } from './slice.ts';
import { addStack } from './stack.ts';
import { addSwitch } from './switch.ts';
import { addValues } from './values.ts';
import { addWhy } from './why.ts';
import { addWorker } from './worker.ts';

const args = process.argv.slice(2);
const split = args.includes('--') ? args.indexOf('--') : args.length;
const cli = new Command('whyslice')
  .description(description)
  .version(version)
  .exitOverride()
  .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) })
  .showHelpAfterError('Add --help for the options.');
const command = args.slice(split + 1);
for (const add of [
  addLocate,
  addSlice,
  addWhy,
  addValues,
  addDiff,
  addSwitch,
  addStack,
  addExplore,
  addServers,
  addGraph,
  addEvaluate,
  addRun,
  addWorker,
  addDoctor,
])
  add(cli, command);
for (const each of [cli, ...cli.commands.filter((one) => one.name() !== 'editor')])
  each.addHelpText('after', examplesOf(each.name()));

function leaveAtOnce(signal: NodeJS.Signals): never {
  tell({ code: 'interrupted', message: 'whyslice was interrupted again, and has stopped at once' }, 'error');
  process.exit(128 + constants.signals[signal]);
}

let configured: string[] = [];
let answersInFile = false;
cli.hook('preSubcommand', (_, subcommand) => {
  if (!args.slice(0, split).some((each) => each === '--help' || each === '-h'))
    configured = applyConfig(cli, subcommand);
});
cli.hook('preAction', (_, subcommand) => {
  const { trace, from, last, kind, o } = subcommand.opts();
  answersInFile = o !== undefined;
  // The program of `run` may have its own use for a signal.
  catchSignalsUntilExit(subcommand.name() === 'run' ? undefined : leaveAtOnce);
  const hasInput =
    command.length + subcommand.args.length > 0 || (trace ?? from) !== undefined || last || kind === 'static';
  if (!hasInput) command.push(...configured);
});

watchOutputs(() => answersInFile);

cli.parseAsync(args.slice(0, split), { from: 'user' }).catch((error: unknown) => {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : BAD_USAGE;
  if (!(error instanceof CommanderError)) tellError(error);
});
