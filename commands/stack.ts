// The library's `stack`.
import { WHOLE_VALUE_BUDGET, type ProgramOptions } from '../runners/record.ts';
import { recordRun } from '../runners/recordings.ts';
import { withDoubtsFirst } from '../runners/tests/divergence.ts';
import type { StackData } from '../stacktrace/analyse.ts';
import { workingDirectory } from '../support/paths.ts';
import { demand } from '../support/problem.ts';
import { followMaps } from '../trace/source-maps/follow.ts';
import { annotationOf } from '../viz/sarif.ts';
import { renderStack } from '../viz/stack.ts';
import { rankingRenderer, type Answer, type RankingFormat } from './answer.ts';

export interface StackOptions extends ProgramOptions {
  /** In place of a program: text that holds one or more stack traces. */
  text?: string;
  /** Picks tests by their name, or by a part of it. */
  test?: string;
}

export type StackReport = StackData & Answer<RankingFormat>;

/** Finds the suspects in stack text, or in the crash of a program. Rejects with a WhysliceError on bad input. */
export async function stack(options: StackOptions): Promise<StackReport> {
  const hasProgram = options.program !== undefined || Boolean(options.command?.length);
  demand(options.text === undefined || !hasProgram, 'Both a text and a program were given', 'Leave out one of them.');
  options.signal?.throwIfAborted();
  const plan = { isOfFailures: true, valueBudget: WHOLE_VALUE_BUDGET };
  const source = options.text ?? (await followMaps(await recordRun(options, plan), []));
  const { analyseStack } = await import('../stacktrace/analyse.ts');
  const analysis = withDoubtsFirst(analyseStack(workingDirectory(options), source));
  const { data, warnings } = analysis;
  const render = rankingRenderer(options, analysis, data.suspects.map(annotationOf), (how) =>
    renderStack(analysis, how),
  );
  return { ...data, warnings, render };
}
