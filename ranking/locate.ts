// From a test command to rankings: gather the cheap evidence, answer, spend the budget on re-runs, and answer again.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Elision } from '../analysis/host.ts';
import { changesSince, type Changes } from '../regression/changes.ts';
import { stoppable } from '../runners/endings/stopping.ts';
import { withLink, type Link } from '../runners/queue/link.ts';
import { elisionFor, VALUE_BUDGET, WHOLE_VALUE_BUDGET, withRecorder, type RecordingPlan } from '../runners/record.ts';
import { REAL_EFFECTS } from '../runners/rerun/options.ts';
import { survey } from '../runners/tests/survey.ts';
import { rootOf, workingDirectory } from '../support/paths.ts';
import { WhysliceError, type AnyProblem, type Problem } from '../support/problem.ts';
import { answerOf, type Localisation } from './answer.ts';
import { gather, type Gathered } from './gather.ts';
import { regroupedByCulprits } from './learned/groups.ts';
import { groupFailures } from './learned/ranking.ts';
import { checkOptions, usesLearnedRanking, type LocalisationOptions } from './options.ts';
import { problemsOf } from './outcomes.ts';
import { investigate, type Investigated } from './reruns/investigate.ts';
import { planOf, type RerunPlan } from './reruns/plan.ts';
import type { Regression, Since } from './since.ts';
import { chooseTechniques, type Technique } from './techniques.ts';
import { Values } from './values.ts';

/** The problems that leave re-runs no place, and take nothing from the ranking so far. */
const WITHOUT_COPY = ['too-large-to-copy', 'cannot-write'];

const FOR_A_PAGE = { elision: Elision.None, valueBudget: WHOLE_VALUE_BUDGET } as const;

export const tracingPlanOf = (options: LocalisationOptions, keepsChecks: boolean): RecordingPlan => ({
  mode: 'trace',
  elision: elisionFor(usesLearnedRanking(options) ? 'relevant' : (options.kind ?? 'full')),
  keepsChecks,
  valueBudget: VALUE_BUDGET,
  ...(options.explorable && FOR_A_PAGE),
});

/** `use` gets `values` if the first suspects are to have those. */
async function withEvidence<T>(
  options: LocalisationOptions,
  techniques: Technique[],
  use: (gathered: Gathered, values?: Values) => Promise<T>,
): Promise<T> {
  if (!options.graph && !options.explorable && !techniques.some(({ traces }) => traces))
    return use(await gather(options, await survey(options)));
  const together = techniques.some(({ traces }) => traces === 'all');
  return withRecorder(options, tracingPlanOf(options, together), async (tracer) => {
    const gathered = await gather(
      options,
      await survey(options, { next: together ? undefined : tracer }),
      tracer,
      together,
    );
    await tracer.dismissStandby();
    if (options.values === false || gathered.slices.failures.size === 0) return use(gathered);
    const values = new Values(tracer, gathered, options);
    return use(gathered, values).finally(() => values.close());
  });
}

/** Gets the answer without re-runs, if those are to come. */
type OnCheap = (located: Localisation) => void | Promise<void>;

/** The uncommitted ones are left out of a ranking whose techniques the user has picked. */
async function sinceFor(options: LocalisationOptions, gathered: Gathered, named?: Changes): Promise<Since | undefined> {
  const cwd = workingDirectory(options);
  const mayHaveChanges =
    options.since === undefined && usesLearnedRanking(options) && existsSync(path.join(rootOf(cwd), '.git'));
  if (gathered.evidence.failing.length === 0 || !(named ?? mayHaveChanges)) return undefined;
  const { Since, uncommittedChanges } = await import('./since.ts');
  const changes = named ?? uncommittedChanges(cwd, gathered);
  return changes && new Since(options, gathered, changes);
}

interface Search {
  options: LocalisationOptions;
  techniques: Map<string, Technique>;
  onCheap?: OnCheap;
  link?: Link;
}

async function rank(
  { options, techniques, onCheap, link }: Search,
  gathered: Gathered,
  named?: Changes,
  values?: Values,
): Promise<Localisation> {
  const { surveyed, evidence, slices } = gathered;
  const since = await sinceFor(options, gathered, named);
  let regression: Regression = since?.regression ?? { culprits: named && [], warnings: [] };
  let groups = groupFailures(evidence);
  const texts = new Map(evidence.statements.all.map(({ file }) => [file.path, file.lines]));
  const early = (): Problem[] => [...surveyed.warnings, ...slices.warnings, ...regression.warnings];

  function answer(investigated?: Investigated): Localisation {
    const { changes, culprits } = regression;
    const data = {
      ...answerOf(options, techniques, gathered, groups, investigated),
      ...(changes && { changes }),
      ...(culprits && { culprits }),
    };
    const problems = problemsOf(data, surveyed, evidence.spectrum.size > 0);
    const warnings = [...early(), ...(investigated?.warnings ?? []), ...problems];
    return { data, evidence, surveyed, linesOf: (file) => texts.get(file), warnings };
  }

  const finish = async (located: Localisation): Promise<Localisation> =>
    values ? { ...located, data: await values.addTo(located.data) } : located;

  const mayRerun = (): boolean => options.rerun !== false && !early().some(({ code }) => code === 'interrupted');
  const planned = (): RerunPlan | undefined =>
    mayRerun() ? planOf(evidence, groups, [...techniques.values()], usesLearnedRanking(options)) : undefined;
  const searches = named !== undefined && since !== undefined && mayRerun();
  let plan = planned();
  if (plan === undefined && !searches) return finish(answer());
  const first = answer();
  await onCheap?.(first);
  try {
    if (searches) {
      regression = await since.search(groups);
      groups = regroupedByCulprits(groups, evidence);
      plan = planned();
    }
    const isTold = regression.changes?.search !== undefined;
    const onNotice = (notice: AnyProblem): void =>
      isTold && notice === REAL_EFFECTS ? undefined : options.onNotice?.(notice);
    const meanwhile = (): Promise<unknown> | undefined => values?.startEarly((searches ? answer() : first).data);
    return finish(answer(plan && (await investigate({ ...options, onNotice }, gathered, plan, { link, meanwhile }))));
  } catch (error) {
    if (!(error instanceof WhysliceError) || !WITHOUT_COPY.includes(error.problem.code)) throw error;
    const message = `${error.message}. The ranking is made without re-runs`;
    const cheap = answer();
    return finish({ ...cheap, warnings: [...cheap.warnings, { ...error.problem, message }] });
  }
}

function locateWith(search: Search): Promise<Localisation> {
  const { options, techniques } = search;
  return stoppable(options, () => {
    // A commit that is not there wastes no run, and what the tests write is no change.
    const named =
      typeof options.since === 'string' ? changesSince(workingDirectory(options), options.since) : undefined;
    return withEvidence(options, [...techniques.values()], (gathered, values) => rank(search, gathered, named, values));
  });
}

export async function locateFaults(options: LocalisationOptions, onCheap?: OnCheap): Promise<Localisation> {
  checkOptions(options);
  const { rerun = true, queue, from } = options;
  if (from !== undefined) return (await import('./imported.ts')).locateImported(options, [from].flat());
  const techniques = chooseTechniques(options.technique, options.formula, rerun ? 'reruns' : 'runs');
  if (queue === undefined || !rerun) return locateWith({ options, techniques, onCheap });
  // It connects first, so that a wrong address wastes no run.
  return withLink(queue, options.onNotice, (link) => locateWith({ options, techniques, onCheap, link }));
}
