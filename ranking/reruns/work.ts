// A worker: runs its own test command in its own checkout, and then executes the tasks that a queue has for those sources.
import { once } from 'node:events';
import { stoppable } from '../../runners/endings/stopping.ts';
import { Consumer } from '../../runners/queue/consumer.ts';
import { withLink, type Link } from '../../runners/queue/link.ts';
import { Refusal } from '../../runners/queue/messages.ts';
import { termsOf } from '../../runners/queue/terms.ts';
import { watchForChanges } from '../../runners/rerun/changes.ts';
import { checkReruns, type RerunOptions } from '../../runners/rerun/options.ts';
import { survey } from '../../runners/tests/survey.ts';
import { rowsOf, spectrumOf } from '../../spectrum/matrix.ts';
import { workingDirectory } from '../../support/paths.ts';
import { refuse } from '../../support/problem.ts';
import { plural } from '../../support/wording.ts';
import { isFailing } from '../../trace/tests/results.ts';
import { statementsOf } from '../gather.ts';
import { LocalExecutor } from './local-executor.ts';
import { isTask } from './tasks.ts';

export interface WorkOptions extends RerunOptions {
  queue: string;
}

const POLL_MS = 1000;

/** Until a signal comes, or the sources change. */
async function shift(options: WorkOptions, link: Link): Promise<{ jobs: number; changed?: string }> {
  const cwd = workingDirectory(options);
  const surveyed = await survey(options);
  if (surveyed.finished.stopped === 'interrupted') return { jobs: 0 };
  const { tests, counted } = surveyed;
  if (tests.length === 0 || counted.length === 0) {
    const help = 'Give the test command that `locate` gets. `doctor()` shows what a command loads.';
    refuse('no-tests', 'The command ran no test of this project', help);
  }
  const failing = tests.filter(isFailing);
  const statements = statementsOf(cwd, surveyed, options.include ?? []);
  const suspects = [...spectrumOf(rowsOf(statements, failing, [], false)).keys()].map((index) => statements.all[index]);

  const changedFile = watchForChanges(
    cwd,
    counted.map(({ path }) => path),
  );
  const local = new LocalExecutor(options, surveyed, statements, suspects);
  let changed: string | undefined;
  let consumer: Consumer | undefined;
  // A run may have loaded some of the new text.
  const isStale = (): boolean => {
    if (!local.engine.isInterrupted && (changed = changedFile()) !== undefined) local.engine.lanes.interrupt();
    return local.engine.isInterrupted;
  };
  const timer = setInterval(isStale, POLL_MS);
  try {
    const ended = once(local.engine.lanes.interruption, 'abort');
    if (local.engine.isInterrupted) return { jobs: 0 };
    await local.engine.lanes.prepare();
    const terms = termsOf(options, surveyed);
    consumer = new Consumer(link, terms, local.width, async (task) => {
      if (!isTask(task)) throw new Refusal('it names no flip or mutant');
      const result = await local.execute(task);
      return isStale() ? undefined : result;
    });
    const found = `${plural(tests.length, 'test')}, of which ${failing.length} failed`;
    link.tell({ code: 'ready', message: `Waiting for jobs at ${link.name}, with ${found} (sources ${terms.hash})` });
    await ended;
  } finally {
    clearInterval(timer);
    await consumer?.close();
    await local.engine.close();
  }
  for (const warning of local.engine.warnings) link.tell(warning);
  return { jobs: consumer.done, changed };
}

/** Goes on until a signal comes. Gives how many jobs it has done. */
export function work(options: WorkOptions): Promise<number> {
  checkReruns(options);
  return withLink(options.queue, options.onNotice, async (link) => {
    for (let total = 0; ;) {
      const { jobs, changed } = await stoppable(options, () => shift(options, link));
      total += jobs;
      if (changed === undefined) return total;
      link.tell({ code: 'sources-changed', message: `${changed} has changed, so the tests run again` });
    }
  });
}
