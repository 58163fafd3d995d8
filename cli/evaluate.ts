import type { Command } from 'commander';
import { evaluate, EVALUATION_FORMATS, type EvaluateOptions, type EvaluationFormat } from '../commands/evaluate.ts';
import { plural } from '../support/wording.ts';
import { deliver, formatOf, spareInputs, withAnswer, type AnswerFlags } from './answer.ts';
import { warnOf } from './console.ts';
import { repeatable, wholeNumber } from './options.ts';

type Flags = AnswerFlags<EvaluationFormat> & Omit<EvaluateOptions, 'file' | 'cwd'>;

async function answer(file: string, flags: Flags): Promise<void> {
  const { fault, diff, source, statements } = flags;
  const format = formatOf(flags, EVALUATION_FORMATS);
  const result = await evaluate({ file, fault, diff, source, statements });
  spareInputs(flags, result.inputs);
  warnOf(result.warnings);
  const summary = `${plural(result.techniques.length, 'technique')} on ${plural(result.bugs.length, 'bug')}`;
  await deliver(flags, (terminal) => result.render(format, terminal), summary);
}

export function addEvaluate(cli: Command): void {
  const subcommand = cli
    .command('evaluate')
    .description('measure how near the top rankings put known faults')
    .usage('[options] RANKING --fault FILE:LINE | [options] RANKING --diff FIX | [options] MANIFEST')
    .argument('<file>', "one bug's rankings (from `locate -o FILE.json`, or CSV), or a JSON list of bugs")
    .option('--fault <file:line[-line]>', 'a faulty line of the buggy version (repeatable)', repeatable)
    .option('--diff <file>', 'the fix as a unified diff, which gives the faulty lines and the kind of bug')
    .option('--source <folder>', 'where the ranked paths start (default: the working directory)')
    .option('--statements <n>', 'how many statements the program has, for EXAM', wholeNumber(1));
  withAnswer(subcommand, EVALUATION_FORMATS).action(answer);
}
