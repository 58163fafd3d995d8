import { Option, type Command } from 'commander';
import { plural } from '../analysis/words.ts';
import { locate, type LocateOptions, type RankingFormat } from '../index.ts';
import { deliver, formatOf, withAnswer, type AnswerFlags } from './answer.ts';
import { tell } from './console.ts';
import { kindOption, RANKING_FORMATS, repeatable, topOption, withProgram } from './options.ts';
import { runningSuite, withSuite, type SuiteFlags } from './suite.ts';

type Flags = SuiteFlags &
  AnswerFlags<RankingFormat> &
  Pick<LocateOptions, 'technique' | 'formula' | 'level' | 'kind' | 'cut'> & { top?: number };

async function answer(operands: string[], command: string[], flags: Flags): Promise<void> {
  const { technique, formula, level, kind, cut, top } = flags;
  const format = formatOf(flags, RANKING_FORMATS);
  const result = await runningSuite(operands, command, flags, (options) =>
    locate({ ...options, technique, formula, level, kind, cut }),
  );
  for (const warning of result.warnings) tell(warning, 'warning');
  process.exitCode = result.outcome === 'ranked' ? 0 : 1;
  const summary = plural(result.rankings.combined.length, 'suspect');
  await deliver(flags, (terminal) => result.render(format, { top, ...terminal }), summary);
}

export function addLocate(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('locate')
    .description('rank the lines behind failing tests, as in `whyslice locate -- npm test`')
    .option('--technique <list>', 'which techniques to use, with commas, or `all`', repeatable)
    .option('--formula <name|expression>', 'the spectrum formula, or your own over ef, ep, nf, np (default: ochiai)')
    .addOption(
      new Option('--level <level>', 'what to rank').choices(['statement', 'function', 'file']).default('statement'),
    )
    .addOption(kindOption())
    .option('--no-cut', 'count what a failing test runs after its first failure')
    .addOption(topOption());
  withSuite(withProgram(withAnswer(subcommand, RANKING_FORMATS))).action((operands: string[], flags: Flags) =>
    answer(operands, command, flags),
  );
}
