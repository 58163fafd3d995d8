// From a test command to rankings: gather the cheap evidence, answer, spend the budget on re-runs, and answer again.
import type { LineIndex } from '../analysis/line-index.ts';
import type { Problem } from '../analysis/problem.ts';
import { WHOLE_VALUE_BUDGET, withRecorder, workingDirectory, type Wanted } from '../runners/record.ts';
import { testCodeIn } from '../runners/tests/roles.ts';
import { answerOf } from './answer.ts';
import type { Evidence } from './evidence.ts';
import { gather, type Gathered } from './gather.ts';
import { groupFailures } from './model/model.ts';
import { checkOptions, usesModel, type LocateOptions } from './options.ts';
import { problemsOf } from './outcomes.ts';
import { investigate, type Investigated } from './reruns/investigate.ts';
import { planOf } from './reruns/plan.ts';
import type { LocateData } from './result.ts';
import { chooseTechniques, type Technique } from './techniques.ts';

export interface Located {
  data: LocateData;
  evidence: Evidence;
  linesOf(file: string): LineIndex | undefined;
  warnings: Problem[];
}

const FOR_A_PAGE = { purpose: 'save', valueBudget: WHOLE_VALUE_BUDGET } as const;

function gatherFor(options: LocateOptions, techniques: Technique[]): Promise<Gathered> {
  if (!options.graph && !options.explorable && !techniques.some(({ traces }) => traces)) return gather(options);
  const keepsChecks = techniques.some(({ traces }) => traces === 'all');
  const purpose = usesModel(options) ? 'relevant' : (options.kind ?? 'full');
  const wanted: Wanted = {
    mode: 'trace',
    watches: [],
    purpose,
    valueBudget: 0,
    keepsChecks,
    ...(options.explorable && FOR_A_PAGE),
  };
  return withRecorder(options, wanted, (tracer) => gather(options, tracer, keepsChecks));
}

/** `onCheap` gets the answer without re-runs, if those are to come. */
export async function locateFaults(
  options: LocateOptions,
  onCheap?: (located: Located) => void | Promise<void>,
): Promise<Located> {
  checkOptions(options);
  const { rerun = true, include } = options;
  const techniques = chooseTechniques(options.technique, options.formula, rerun);
  const gathered = await gatherFor(options, [...techniques.values()]);
  const { surveyed, evidence, slices } = gathered;
  const groups = groupFailures(evidence);
  const texts = new Map(evidence.statements.all.map(({ file }) => [file.path, file.lines]));
  const early = (): Problem[] => [...surveyed.warnings, ...slices.warnings];

  function answer(investigated?: Investigated): Located {
    const data = answerOf(options, techniques, gathered, groups, investigated);
    const problems = problemsOf(data, surveyed, evidence.spectrum.size > 0);
    const warnings = [...early(), ...(investigated?.warnings ?? []), ...problems];
    return { data, evidence, linesOf: (file) => texts.get(file), warnings };
  }

  const mayRerun = rerun && !early().some(({ code }) => code === 'interrupted');
  const plan = mayRerun ? planOf(evidence, groups, [...techniques.values()], usesModel(options)) : undefined;
  if (plan === undefined) return answer();
  await onCheap?.(answer());
  const isTestCode = testCodeIn(workingDirectory(options), surveyed, include);
  return answer(await investigate(options, surveyed, evidence, plan, isTestCode));
}
