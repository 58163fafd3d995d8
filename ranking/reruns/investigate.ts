// Spends the budget on an investigation, here or on a queue, and goes on where an earlier one was cut short.
import type { Mutant } from '../../mutation/trials.ts';
import { Dispatcher } from '../../runners/queue/dispatcher.ts';
import type { Link } from '../../runners/queue/link.ts';
import { termsOf } from '../../runners/queue/terms.ts';
import { Budget, LONGEST_TIMER_MS } from '../../runners/rerun/budget.ts';
import { doubtsOf } from '../../runners/tests/divergence.ts';
import { testCodeIn } from '../../runners/tests/roles.ts';
import { workingDirectory } from '../../support/paths.ts';
import type { Problem } from '../../support/problem.ts';
import type { Gathered } from '../gather.ts';
import type { LocalisationOptions } from '../options.ts';
import type { Reruns } from '../result.ts';
import { Investigation } from './investigation.ts';
import { Journal } from './journal.ts';
import { LocalExecutor } from './local-executor.ts';
import { PacedExecutor } from './paced-executor.ts';
import type { RerunPlan } from './plan.ts';
import { QueueExecutor } from './queue-executor.ts';

export interface Investigated {
  reruns: Reruns;
  /** The mutants with which no test fails. */
  fixes: Mutant[];
  warnings: Problem[];
}

interface Setting {
  link?: Link;
  /** May start unchanged runs in the project itself, and gives their end. They use the core that the first worker leaves idle. */
  meanwhile?(): Promise<unknown> | undefined;
}

const SECONDS = 30;

/** Fills in `repeated` and `tried` of the evidence. */
export async function investigate(
  options: LocalisationOptions,
  { surveyed, evidence }: Gathered,
  plan: RerunPlan,
  { link, meanwhile }: Setting = {},
): Promise<Investigated> {
  const { budget: seconds = SECONDS } = options;
  const total = plan.statements.length;
  const local = new LocalExecutor(options, surveyed, evidence.statements, plan.mutants && plan.statements);
  const { engine } = local;
  const dispatcher = link && new Dispatcher(link, termsOf(options, surveyed));
  let timer: NodeJS.Timeout | undefined;

  function endingOf(investigation: Investigation, isOutOfTime: boolean): Reruns['ending'] {
    if (engine.isInterrupted) return isOutOfTime ? 'budget' : 'interrupted';
    if (evidence.repeated.size === 0) return 'flaky';
    return plan.statements.some((statement) => investigation.hasMore(statement)) ? 'clear' : 'exhausted';
  }

  try {
    options.onProgress?.({ phase: 'examining', tests: 0, total });
    await engine.lanes.prepare();
    const beside = engine.isInterrupted ? undefined : meanwhile?.();
    if (beside !== undefined) {
      engine.runBeside(beside);
      // The investigation waits for the same workers, and gets any error then.
      local.prepareByProcess(plan.failing.map(({ test }) => test)).catch(() => {});
      await beside;
    }
    // The budget is for re-runs, so it starts once they have a copy to run in, and the cores to themselves.
    const budget = new Budget(seconds);
    timer = setTimeout(() => engine.lanes.interrupt(), Math.min(1000 * seconds + 1, LONGEST_TIMER_MS));
    const queued = dispatcher && new QueueExecutor(dispatcher, local);
    const paced = new PacedExecutor(queued ?? local, budget, () => engine.lanes.interrupt());
    const journal = new Journal(paced, options, surveyed);
    const investigation = new Investigation(local, journal, evidence, plan, options);
    await investigation.prepare(testCodeIn(workingDirectory(options), surveyed, options.include));
    for (const round of plan.rounds((statement) => investigation.hasMore(statement))) {
      if (evidence.repeated.size === 0 || engine.isInterrupted) break;
      await investigation.examine(round);
    }
    if (!engine.isInterrupted) journal.discard();
    const mutants = [...evidence.tried.values()].reduce((sum, { trials }) => sum + trials.length, 0);
    const resumed = journal.resumed > 0 ? { resumed: journal.resumed } : {};
    const ending = endingOf(investigation, budget.isSpent || paced.isOutOfTime);
    return {
      reruns: { examined: investigation.examined.size, total, mutants, ending, ...resumed },
      fixes: investigation.fixes,
      warnings: [...doubtsOf(investigation.diverged.values()), ...engine.warnings, ...(queued?.warnings ?? [])],
    };
  } finally {
    clearTimeout(timer);
    await Promise.all([dispatcher?.close(), engine.close()]);
  }
}
