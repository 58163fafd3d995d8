// Has workers perform the tasks. One that a worker refuses is performed here, so the ranking is the same either way.
import type { Dispatcher } from '../../runners/queue/dispatcher.ts';
import type { Problem } from '../../support/problem.ts';
import { plural } from '../../support/wording.ts';
import type { Lab } from './lab.ts';
import { isFindingOf, type Performer, type Task, type TaskResult } from './tasks.ts';

export class Remote implements Performer {
  readonly #dispatcher: Dispatcher;
  readonly #lab: Lab;
  readonly #refusals: string[] = [];

  constructor(dispatcher: Dispatcher, lab: Lab) {
    this.#dispatcher = dispatcher;
    this.#lab = lab;
    lab.engine.lanes.interruption.addEventListener('abort', () => dispatcher.abandon());
  }

  get width(): number {
    return this.#dispatcher.width;
  }

  async perform<T extends Task>(task: T): Promise<TaskResult<T> | undefined> {
    const reply = this.#lab.engine.isInterrupted ? undefined : await this.#dispatcher.send(task);
    if (reply === undefined) return undefined;
    if (reply.type === 'found' && isFindingOf(task, reply.finding)) return reply.finding;
    this.#refusals.push(reply.type === 'refused' ? reply.why : 'its reply made no sense');
    return this.#lab.perform(task);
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
