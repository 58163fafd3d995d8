import type { Command } from 'commander';
import { why, type Format, type GraphOptions } from '../index.ts';
import { demand } from '../support/problem.ts';
import { deliver, formatOf, withAnswer, type AnswerFlags } from './answer.ts';
import { note, warnOf } from './console.ts';
import { LINES, SLICE_FORMATS, STORY, wholeNumber, withGraph } from './options.ts';

type Flags = GraphOptions & AnswerFlags<Format | 'html'> & { lines?: boolean; story?: boolean };

export function addWhy(cli: Command, command: string[]): void {
  const subcommand = cli
    .command('why')
    .description('go on from an entry of the last story, with no run')
    .argument('<n>', 'the number of the entry', wholeNumber(1))
    .option(...LINES)
    .option(...STORY);
  withGraph(withAnswer(subcommand, SLICE_FORMATS)).action(async (entry: number, flags: Flags) => {
    demand(command.length === 0, '`why` asks the last recording, and runs nothing', 'Leave out the command.');
    // Only a story numbers its entries, and the next `why` needs a number.
    const { nodes, maxNodes, lines, story = !lines } = flags;
    const format = formatOf(flags, SLICE_FORMATS);
    const result = await why({ entry, keep: true, explorable: format === 'html', onNotice: note });
    warnOf(result.warnings);
    await deliver(
      flags,
      (terminal) => result.render(format, { nodes, maxNodes, lines, story, ...terminal }),
      `${result.lines.length} of ${result.executedLines} executed lines`,
    );
  });
}
