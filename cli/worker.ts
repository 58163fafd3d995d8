import type { Command } from 'commander';
import { plural } from '../support/wording.ts';
import { queueOption, withFiles, withLanes } from './options.ts';
import { runningSuite, withSuite, type SuiteFlags } from './suite.ts';

type Flags = SuiteFlags & { queue: string; jobs?: number; seed?: number };

export function addWorker(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('worker')
    .description('run the flips and mutants of `locate --queue` in this checkout, until stopped')
    .addOption(queueOption('the Redis server that has the jobs').makeOptionMandatory());
  withSuite(withFiles(withLanes(subcommand))).action(async (operands: string[], flags: Flags) => {
    const { work } = await import('../ranking/reruns/work.ts');
    const { queue, jobs, seed } = flags;
    const done = await runningSuite(operands, command, flags, (options) => work({ ...options, queue, jobs, seed }));
    process.stderr.write(`Stopped after ${plural(done, 'job')}.\n`);
  });
}
