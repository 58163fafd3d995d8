import { readFileSync } from 'node:fs';
import { Option, type Command } from 'commander';
import { switchPredicates, type Format, type GraphOptions, type SwitchOptions } from '../index.ts';
import { ORDERS } from '../predswitch/result.ts';
import { decodeText } from '../support/decode.ts';
import { existingFile } from '../support/paths.ts';
import { demand } from '../support/problem.ts';
import { plural } from '../support/wording.ts';
import { deliver, formatOf, withAnswer, type AnswerFlags } from './answer.ts';
import { warnOf } from './console.ts';
import { programOf, repeatable, SLICE_FORMATS, wholeNumber, withGraph, withProgram, withReruns } from './options.ts';
import { runningSuite, withSuite, type SuiteFlags } from './suite.ts';

type Passed = 'at' | 'occurrence' | 'expect' | 'order' | 'all' | 'budget' | 'maxRuns' | 'jobs' | 'seed' | 'force';

interface Flags extends SuiteFlags, GraphOptions, AnswerFlags<Format | 'html'>, Pick<SwitchOptions, Passed> {
  expectOutput?: string;
  stdin?: string;
  interactive?: boolean;
}

const read = (name: string): Buffer => readFileSync(existingFile(process.cwd(), name));

function optionsOf(flags: Flags): SwitchOptions {
  const { at, occurrence, expect, order, all, budget, maxRuns, jobs, seed, force, expectOutput, stdin } = flags;
  return {
    at,
    occurrence,
    expect,
    order,
    all,
    budget,
    maxRuns,
    jobs,
    seed,
    force,
    expectedOutput: expectOutput === undefined ? undefined : decodeText(read(expectOutput)),
    ...(stdin !== undefined && { stdin: read(stdin) }),
  };
}

async function answer(operands: string[], command: string[], flags: Flags): Promise<void> {
  const own = optionsOf(flags);
  if (flags.interactive) {
    demand(
      flags.format === undefined && flags.o === undefined,
      'The prompt answers in text',
      'Leave out `--format` and `-o`.',
    );
    const { inputs, timeout } = flags;
    return (await import('./prompt/interact.ts')).interact({
      ...programOf(operands, command, flags),
      inputs,
      timeout,
      ...own,
    });
  }
  const format = formatOf(flags, SLICE_FORMATS);
  const isGraph = format === 'dot' || format === 'svg';
  demand(!isGraph || flags.force === undefined, 'A forced run has no graph', 'Use `--interactive`, and there `slice`.');
  const result = await runningSuite(operands, command, flags, (options) =>
    switchPredicates({ ...options, ...own, explorable: format === 'html' }),
  );
  warnOf(result.warnings);
  const { critical, forced, total } = result;
  const isFound = critical.length > 0 || result.searches.some(({ together }) => together !== undefined);
  process.exitCode = isFound || forced?.forces.some(({ changed }) => changed !== null) ? 0 : 1;
  if ((isGraph && total === 0) || (format === 'html' && !forced && result.searches.length === 0)) return;
  const { nodes, maxNodes } = flags;
  const summary = forced ? 'the forced run' : plural(critical.length, 'critical predicate');
  await deliver(flags, (terminal) => result.render(format, { nodes, maxNodes, ...terminal }), summary);
}

export function addSwitch(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('switch')
    .description(
      'find the one evaluation of a condition whose flip makes a failure go away, or force outcomes yourself',
    )
    .option('--all', 'go on after the first critical instance')
    .addOption(new Option('--order <order>', 'which instances to flip first (default: distance)').choices(ORDERS))
    .option('--max-runs <n>', 'flip no more than this many instances', wholeNumber(1))
    .option(
      '--force <file:line[:column][#n]=true|false|flip>',
      'run once with this outcome, and do not search (repeatable)',
      repeatable,
    )
    .option('--interactive', 'force outcomes at a prompt')
    .option('--expect-output <file>', 'the program succeeds if it prints what this file holds')
    .option('--at <file:line[:expr]>', 'the program succeeds if the value here is that of --expect')
    .option('--occurrence <n>', 'which execution of that line (default: the last)', wholeNumber(1))
    .option('--expect <value>', 'a JavaScript literal')
    .option('--stdin <file>', "the program's standard input");
  withSuite(withProgram(withGraph(withAnswer(withReruns(subcommand, 60), SLICE_FORMATS)))).action(
    (operands: string[], flags: Flags) => answer(operands, command, flags),
  );
}
