// From a test command to rankings: gather the cheap evidence, answer, spend the budget on re-runs, and answer again.
import { Elision } from '../analysis/host.ts';
import { stoppable } from '../runners/endings/stopping.ts';
import { withLink, type Link } from '../runners/queue/link.ts';
import { elisionFor, WHOLE_VALUE_BUDGET, withRecorder, type RecordingPlan } from '../runners/record.ts';
import { WhysliceError, type Problem } from '../support/problem.ts';
import { answerOf, type Localisation } from './answer.ts';
import { gather, type Gathered } from './gather.ts';
import { groupFailures } from './learned/ranking.ts';
import { checkOptions, usesLearnedRanking, type LocalisationOptions } from './options.ts';
import { problemsOf } from './outcomes.ts';
import { investigate, type Investigated } from './reruns/investigate.ts';
import { planOf } from './reruns/plan.ts';
import { chooseTechniques, type Technique } from './techniques.ts';

/** The problems that leave re-runs no place, and take nothing from the ranking so far. */
const WITHOUT_COPY = ['too-large-to-copy', 'cannot-write'];

/** Mostly enough to tell whether a value was wrong before it was sent, and too few to slow a run down. */
const FEW_VALUES = 5000;
const FOR_A_PAGE = { elision: Elision.None, valueBudget: WHOLE_VALUE_BUDGET } as const;

function gatherFor(options: LocalisationOptions, techniques: Technique[]): Promise<Gathered> {
  if (!options.graph && !options.explorable && !techniques.some(({ traces }) => traces)) return gather(options);
  const keepsChecks = techniques.some(({ traces }) => traces === 'all');
  const elision = elisionFor(usesLearnedRanking(options) ? 'relevant' : (options.kind ?? 'full'));
  const plan: RecordingPlan = {
    mode: 'trace',
    elision,
    keepsChecks,
    valueBudget: FEW_VALUES,
    ...(options.explorable && FOR_A_PAGE),
  };
  return withRecorder(options, plan, (tracer) => gather(options, tracer, keepsChecks));
}

/** Gets the answer without re-runs, if those are to come. */
type OnCheap = (located: Localisation) => void | Promise<void>;

async function locateWith(
  options: LocalisationOptions,
  techniques: Map<string, Technique>,
  onCheap?: OnCheap,
  link?: Link,
): Promise<Localisation> {
  const gathered = await gatherFor(options, [...techniques.values()]);
  const { surveyed, evidence, slices } = gathered;
  const groups = groupFailures(evidence);
  const texts = new Map(evidence.statements.all.map(({ file }) => [file.path, file.lines]));
  const early = (): Problem[] => [...surveyed.warnings, ...slices.warnings];

  function answer(investigated?: Investigated): Localisation {
    const data = answerOf(options, techniques, gathered, groups, investigated);
    const problems = problemsOf(data, surveyed, evidence.spectrum.size > 0);
    const warnings = [...early(), ...(investigated?.warnings ?? []), ...problems];
    return { data, evidence, linesOf: (file) => texts.get(file), warnings };
  }

  async function finish(located: Localisation): Promise<Localisation> {
    if (options.values === false || slices.failures.size === 0) return located;
    const { withValues } = await import('./values.ts');
    return { ...located, data: await withValues(located.data, gathered, options) };
  }

  const mayRerun = options.rerun !== false && !early().some(({ code }) => code === 'interrupted');
  const plan = mayRerun ? planOf(evidence, groups, [...techniques.values()], usesLearnedRanking(options)) : undefined;
  if (plan === undefined) return finish(answer());
  const cheap = answer();
  await onCheap?.(cheap);
  try {
    return finish(answer(await investigate(options, gathered, plan, link)));
  } catch (error) {
    if (!(error instanceof WhysliceError) || !WITHOUT_COPY.includes(error.problem.code)) throw error;
    const message = `${error.message}. The ranking is made without re-runs`;
    return finish({ ...cheap, warnings: [...cheap.warnings, { ...error.problem, message }] });
  }
}

export async function locateFaults(options: LocalisationOptions, onCheap?: OnCheap): Promise<Localisation> {
  checkOptions(options);
  const { rerun = true, queue, from } = options;
  if (from !== undefined) return (await import('./imported.ts')).locateImported(options, [from].flat());
  const techniques = chooseTechniques(options.technique, options.formula, rerun ? 'reruns' : 'runs');
  if (queue === undefined || !rerun) return stoppable(options, () => locateWith(options, techniques, onCheap));
  // It connects first, so that a wrong address wastes no run.
  return withLink(queue, options.onNotice, (link) =>
    stoppable(options, () => locateWith(options, techniques, onCheap, link)),
  );
}
