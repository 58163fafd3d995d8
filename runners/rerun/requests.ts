// What a lane is asked to run, and within which limits.
import type { CountedMutant } from '../../trace/counters.ts';
import type { Force, Steering } from '../../trace/steering.ts';
import type { Test } from '../../trace/tests/results.ts';
import type { Orders } from '../protocol.ts';
import type { Recorder } from '../record.ts';
import { ordersFor, type TestCommand } from '../tests/commands.ts';
import type { Survey } from '../tests/survey.ts';
import type { RerunRequest } from './lanes.ts';
import { BYTES, MUTANT_PREDICATES, PREDICATES, SECONDS } from './limits.ts';
import type { RerunOptions } from './options.ts';
import { hasTakenPort, notesOf, type Rerun } from './outcome.ts';

/** What an unchanged run of some tests has taken. */
interface Baseline {
  command: TestCommand;
  baseline: Rerun;
  coldMs: number;
  warm?: { ms: number; worker?: Orders['worker'] };
}

/** Set if a command runs the one file that holds these tests. */
const scriptOf = ({ job: { command }, isAlone }: TestCommand, tests: Test[]): string | undefined =>
  isAlone && tests.every(({ key, file }) => key !== '' && file === command.at(-1)) ? command.at(-1) : undefined;

export const onWorkers = (
  request: RerunRequest,
  warmKey: object | undefined,
  worker: Orders['worker'],
): RerunRequest => ({
  ...request,
  warmKey,
  orders: { ...request.orders, worker: warmKey && worker },
});

export class Requests {
  readonly #options: RerunOptions;
  readonly #survey: Survey;
  readonly #counter: Recorder;

  constructor(options: RerunOptions, survey: Survey, counter: Recorder) {
    [this.#options, this.#survey, this.#counter] = [options, survey, counter];
  }

  /** An unchanged first run has nothing to compare with, so only the time of the survey limits it. */
  first(command: TestCommand, tests: Test[]): RerunRequest {
    const steering = { forces: [], predicates: Number.MAX_SAFE_INTEGER, memory: Number.MAX_SAFE_INTEGER };
    const seconds = this.#secondsFor(2 * this.#survey.ms);
    return {
      recorder: this.#counter,
      job: command.job,
      orders: { ...ordersFor(this.#survey, command, tests), steering, script: scriptOf(command, tests) },
      isExclusive: this.#survey.takesPorts.has(tests[0].mainProcess),
      seconds: { cold: seconds, warm: seconds },
    };
  }

  #secondsFor(ms: number): number {
    return this.#options.timeout ?? SECONDS.floor + (SECONDS.times * ms) / 1000;
  }

  /** A later run, whose limits come from the baseline. */
  later(
    { command, baseline, coldMs, warm }: Baseline,
    tests: Test[],
    forces: Force[],
    mutant?: Pick<CountedMutant, 'counter' | 'variant'>,
  ): RerunRequest {
    const limitOf = (key: 'predicates' | 'memory', { floor, times }: typeof PREDICATES): number =>
      floor + times * Math.max(0, ...notesOf(baseline, 'usage').map((each) => each[key]));
    const steering: Steering = {
      forces,
      mutant: mutant && [mutant.counter, mutant.variant],
      predicates: limitOf('predicates', mutant ? MUTANT_PREDICATES : PREDICATES),
      memory: limitOf('memory', BYTES),
    };
    const first = this.first(command, tests);
    // A change may spoil the runner's worker in each file, and every further one then needs a new worker.
    const restartsMs = warm?.worker ? Math.max(0, first.orders.only!.files.length - 1) * coldMs : 0;
    const secondsFor = (ms: number): number => this.#secondsFor(ms + restartsMs / SECONDS.times);
    return {
      ...first,
      // The port of the survey may have been that of another test in the same process.
      isExclusive: first.isExclusive && hasTakenPort(baseline),
      job: { ...command.job, nodeOptions: `--max-old-space-size=${Math.ceil(steering.memory / 2 ** 20)}` },
      orders: { ...first.orders, steering },
      seconds: { cold: secondsFor(coldMs), warm: secondsFor(warm?.ms ?? coldMs) },
    };
  }
}
