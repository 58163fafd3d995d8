// Has workers execute the tasks. One that a worker refuses is executed here, so the ranking is the same either way.
import type { Dispatcher } from '../../runners/queue/dispatcher.ts';
import type { Problem } from '../../support/problem.ts';
import { plural } from '../../support/wording.ts';
import type { LocalExecutor } from './local-executor.ts';
import { isResultOf, type Executor, type Task, type TaskResult } from './tasks.ts';

export class QueueExecutor implements Executor {
  readonly #dispatcher: Dispatcher;
  readonly #local: LocalExecutor;
  readonly #refusals: string[] = [];

  constructor(dispatcher: Dispatcher, local: LocalExecutor) {
    this.#dispatcher = dispatcher;
    this.#local = local;
    local.engine.lanes.interruption.addEventListener('abort', () => dispatcher.abandon());
  }

  get width(): number {
    return this.#dispatcher.width;
  }

  async execute<T extends Task>(task: T): Promise<TaskResult<T> | undefined> {
    const reply = this.#local.engine.isInterrupted ? undefined : await this.#dispatcher.send(task);
    if (reply === undefined) return undefined;
    if (reply.type === 'found' && isResultOf(task, reply.finding)) return reply.finding;
    this.#refusals.push(reply.type === 'refused' ? reply.why : 'its reply made no sense');
    return this.#local.execute(task);
  }

  get warnings(): Problem[] {
    const [first] = this.#refusals;
    const refused: Problem = {
      code: 'jobs-refused',
      message: `${plural(this.#refusals.length, 'job')} ran here, because a worker could not: ${first}`,
      help: 'Give each worker the same dependencies and environment. Its own output says more.',
    };
    return [...this.#dispatcher.warnings, ...(first === undefined ? [] : [refused])];
  }
}
