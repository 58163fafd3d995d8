import { Option, type Command } from 'commander';
import { locate, type LocateOptions, type Problem, type RankingFormat } from '../index.ts';
import { isDoubt } from '../runners/tests/divergence.ts';
import { demand } from '../support/problem.ts';
import { plural } from '../support/wording.ts';
import { renderDoubts } from '../viz/doubts.ts';
import { renderPreliminary } from '../viz/ranking.ts';
import { deliver, formatOf, spareInputs, withAnswer, type AnswerFlags } from './answer.ts';
import { wantsColor, warnOf } from './console.ts';
import {
  kindOption,
  queueOption,
  RANKING_FORMATS,
  repeatable,
  topOption,
  wholeNumber,
  withProgram,
  withReruns,
} from './options.ts';
import { answerSlice } from './slice.ts';
import { runningSuite, withSuite, type SuiteFlags } from './suite.ts';
import { WATCH, watching, type Round } from './watch.ts';

type Flags = SuiteFlags &
  AnswerFlags<RankingFormat | 'html'> &
  Omit<LocateOptions, keyof SuiteFlags> & { top?: number; watch?: boolean };

const FORMATS = [...RANKING_FORMATS, 'html'] as const;

async function answer(operands: string[], command: string[], flags: Flags, round?: Round): Promise<void> {
  const format = formatOf(flags, FORMATS);
  let told: Problem[] = [];
  const result = await runningSuite(operands, command, flags, (options, say) =>
    locate({
      ...flags,
      ...options,
      ...round,
      // In CI, a secret that is missing makes an empty variable.
      queue: flags.queue || undefined,
      explorable: format === 'html',
      onPreliminary(cheap) {
        const color = wantsColor(process.stderr);
        told = cheap.warnings.filter(isDoubt);
        say(renderDoubts(told, { color }) + renderPreliminary(cheap, color));
      },
    }),
  );
  spareInputs(flags, result.inputs ?? []);
  warnOf(result.warnings.filter((warning) => !told.includes(warning)));
  process.exitCode = result.outcome === 'ranked' ? 0 : 1;
  if (format === 'html' && result.failures.length === 0) return;
  const summary = plural(result.rankings.combined.length, 'suspect');
  await deliver(flags, (terminal) => result.render(format, { top: flags.top, ...terminal }), summary);
}

/** A ranking needs all the tests and the re-runs, so after a save the story comes first. */
function watch(operands: string[], command: string[], flags: Flags): Promise<void> {
  const { from, o, include, exclude, strict, test, timeout, verbose, inputs } = flags;
  demand(
    from === undefined,
    'Coverage that was imported does not change with a save',
    'Give `--watch` a test command.',
  );
  const shared = { include, exclude, strict, test, timeout, verbose, story: true };
  const isOnScreen = o === undefined && formatOf(flags, FORMATS) === 'text' && inputs === undefined;
  async function retell(round: Round): Promise<void> {
    await answerSlice(operands, command, shared, round);
    process.stdout.write('\n');
  }
  return watching({
    answer: (round) => answer(operands, command, flags, round),
    retell: isOnScreen ? retell : undefined,
    outputs: [o],
  });
}

export function addLocate(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('locate')
    .description('rank the lines behind failing tests, as in `whyslice locate -- npm test`')
    .option(
      '--from <path>',
      'in place of a command: coverage and outcomes that other tools have made (repeatable)',
      repeatable,
    )
    .option('--since <ref>', 'find the changes since this commit that the failures need, and rank around those')
    .option('--no-since', 'do not count uncommitted changes as evidence')
    .option('--technique <list>', 'which techniques to use, with commas, or `all`', repeatable)
    .option('--formula <name|expression>', 'rank by this spectrum formula, or by your own over ef, ep, nf, np')
    .addOption(
      new Option('--level <level>', 'what to rank').choices(['statement', 'function', 'file']).default('statement'),
    )
    .addOption(kindOption())
    .option('--no-cut', 'count what a failing test runs after its first failure')
    .option('--no-rerun', 'answer without flipping or mutating anything')
    .option('--no-values', 'show no values under the first suspects, which saves a run')
    .option('--mutants <n>', 'the most mutants of one statement (default: 12)', wholeNumber(1))
    .option('--no-resume', 'do not go on where an earlier search was cut short')
    .addOption(queueOption('leave the re-runs to the `whyslice worker` processes that share this Redis server'))
    .option('--graph', "add the failures' dependence graph to the JSON, for `evaluate`")
    .addOption(topOption())
    .option(...WATCH);
  withSuite(withProgram(withAnswer(withReruns(subcommand, 30), FORMATS))).action((operands: string[], flags: Flags) =>
    flags.watch ? watch(operands, command, flags) : answer(operands, command, flags),
  );
}
