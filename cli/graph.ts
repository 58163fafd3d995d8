import { Option, type Command } from 'commander';
import { graph, type Format, type GraphKind } from '../index.ts';
import { plural } from '../support/wording.ts';
import { GRAPH_KINDS } from '../viz/function-graphs.ts';
import { deliver, formatOf, withAnswer, type AnswerFlags } from './answer.ts';

type Flags = AnswerFlags<Format> & { function?: string; kind?: GraphKind };

const FORMATS = ['text', 'json', 'dot', 'svg'] as const;

async function answer(place: string, flags: Flags): Promise<void> {
  const format = formatOf(flags, FORMATS);
  const [, file, line] = /^([^]*?)(?::(\d+))?$/.exec(place)!;
  const result = await graph({ file, function: flags.function ?? (line === undefined ? undefined : Number(line)) });
  const summary = `${plural(result.nodes.length - 2, 'statement')} of ${result.function ?? 'the top level'}`;
  await deliver(flags, (terminal) => result.render(format, { kind: flags.kind, ...terminal }), summary);
}

export function addGraph(cli: Command): void {
  const subcommand = cli
    .command('graph')
    .description("draw a function's control flow, post-dominators and dependences, without running it")
    .argument('<file[:line]>', 'a file, or the function around a line of it')
    .option('--function <name>', 'the function of this name (default: the top level)')
    .addOption(new Option('--kind <kind>', 'draw only this graph (default: all three)').choices(GRAPH_KINDS));
  withAnswer(subcommand, FORMATS).action(answer);
}
