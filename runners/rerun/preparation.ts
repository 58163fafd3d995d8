// Finds the cheapest way in which tests can be run again: which command repeats them, and whether a warm worker does too.
import { isFailing, type Test } from '../../trace/tests/results.ts';
import type { StreamBytes } from '../../trace/trace.ts';
import { optionsFor } from '../launch.ts';
import type { Orders, Readiness } from '../protocol.ts';
import { aloneCommand, commandsFor, type TestCommand } from '../tests/commands.ts';
import { endsAlike } from '../tests/endings.ts';
import { mayTakeSnapshots } from '../tests/selection.ts';
import type { Survey } from '../tests/survey.ts';
import type { Control, Lanes, RerunRequest } from './lanes.ts';
import { haveSameCounts, startUpCounters } from './likeness.ts';
import { countsOf, hasTakenPort, rerunOf, type Rerun } from './outcome.ts';
import { onWorkers, type Requests } from './requests.ts';

/** Tests that one command runs, with what an unchanged run has shown about them. */
export interface PreparedTests {
  command: TestCommand;
  /** Those that ended as they had in the survey. */
  tests: Test[];
  baseline: Rerun;
  /** How long they take in a fresh process. */
  coldMs: number;
  /** Set if a warm worker ran them just as a fresh process did. */
  warm?: Warmth;
}

export interface Warmth {
  /** Of such workers. */
  key: object;
  /** How long the tests took there. */
  ms: number;
  readiness: Readiness;
  /** Set if the runner's own worker is kept too. */
  worker?: Orders['worker'];
  control: Control;
  /** The counters of code that such a worker runs only as it starts. A change there needs a fresh process. */
  startUp: Set<number>;
}

export type Run = Rerun & { streams: StreamBytes[]; readiness: Readiness };

type Runner = (tests: Test[], request: RerunRequest) => Promise<Run>;

export const isSteady = ({ tests: again }: Rerun, test: Test): boolean => endsAlike(test, again.get(test)!.test);

const areSteady =
  (tests: Test[]) =>
  (rerun: Rerun): boolean =>
    tests.every((test) => isSteady(rerun, test));

/** Equal for commands that differ only in their main script. */
const familyOf = ({ job: { command, cwd } }: TestCommand): string => JSON.stringify([cwd, command.slice(0, -1)]);

export class Preparation {
  readonly #survey: Survey;
  readonly #lanes: Lanes;
  readonly #requests: Requests;
  readonly #run: Runner;
  /** By their family, or else their main process, the tests whose warm workers can run other files too. */
  readonly #shareable = new Map<Test['mainProcess'], PreparedTests>();

  constructor(survey: Survey, lanes: Lanes, requests: Requests, run: Runner) {
    [this.#survey, this.#lanes, this.#requests, this.#run] = [survey, lanes, requests, run];
  }

  #controlOf(tests: Test[], request: RerunRequest, holds: (rerun: Rerun) => boolean): Control {
    return { request, holds: (raw) => holds(rerunOf(this.#survey.parts[tests[0].job], tests, raw, false)) };
  }

  /** A warm worker is trusted if its second run raises every counter just as its first did. */
  async #warmthOf(prepared: PreparedTests, tests: Test[], worker: Orders['worker']): Promise<Warmth | undefined> {
    const { command: key, baseline } = prepared;
    if (!this.#lanes.isWarm(key)) return undefined;
    const request = onWorkers(this.#requests.later(prepared, tests, []), key, worker);
    const second = await this.#run(tests, request);
    const { ms, readiness } = second;
    const [counts, later] = [countsOf(baseline), countsOf(second)];
    // What a global set-up has made would outlast a changed run.
    const mayDiffer = readiness.hasGlobalSetUp === false && !haveSameCounts(counts, later);
    const startUp = startUpCounters(mayDiffer ? (await request.recorder.server.tables()).counted : [], counts, later);
    const isAlike = (again: Rerun): boolean =>
      prepared.tests.every((test) => isSteady(again, test)) && haveSameCounts(counts, countsOf(again), startUp);
    if (!isAlike(second)) return undefined;
    const control = this.#controlOf(tests, request, isAlike);
    return { key, ms, readiness, worker: readiness.stream === undefined ? undefined : worker, control, startUp };
  }

  async #tryOut(command: TestCommand, tests: Test[], mayKeepWorker = command.isAlone): Promise<PreparedTests> {
    const key = optionsFor(command.job.command).length > 0 ? command : undefined;
    const worker = mayKeepWorker ? 'kept' : undefined;
    const first = onWorkers(this.#requests.first(command, tests), key, worker);
    const baseline = await this.#run(tests, first);
    const steady = tests.filter((test) => isSteady(baseline, test));
    const prepared: PreparedTests = { command, tests: steady, baseline, coldMs: baseline.ms };
    const mayBeWarm = steady.length > 0 && !(first.isExclusive && hasTakenPort(baseline));
    if (mayBeWarm) prepared.warm = await this.#warmthOf(prepared, tests, worker);
    if (baseline.readiness.keepsWorker && (prepared.warm === undefined || steady.length < tests.length)) {
      // Only the first file has had a new worker, and keeping one may have failed, so the baseline may itself be spoilt.
      const isLost = steady.length < tests.length && baseline.readiness.stream === undefined;
      if (isLost || first.orders.only!.files.length > 1 || !this.#lanes.isWarm(command)) {
        this.#lanes.cool(command);
        return this.#tryOut(command, tests, false);
      }
      if (mayBeWarm) prepared.warm ??= await this.#warmthOf(prepared, tests, undefined);
    }
    if (prepared.warm === undefined) this.#lanes.cool(command);
    else if (prepared.warm.readiness.runsAnyFile && command.isAlone)
      this.#shareable.set(tests[0].mainProcess, prepared);
    // node:test goes on counting snapshots in a warm worker.
    else if (first.orders.script !== undefined && !mayTakeSnapshots(this.#survey))
      this.#shareable.set(familyOf(command), prepared);
    return prepared;
  }

  /** Starting a process for these tests, and compiling the project there once more, would take most of the time. */
  async #tryInSharedWorker(tests: Test[]): Promise<PreparedTests | undefined> {
    const command = aloneCommand(this.#survey, tests[0]);
    if (command === undefined) return undefined;
    const first = this.#requests.first(command, tests);
    const ofProcess = first.orders.only!.files.length > 0 ? this.#shareable.get(tests[0].mainProcess) : undefined;
    const owner = ofProcess ?? (first.orders.script === undefined ? undefined : this.#shareable.get(familyOf(command)));
    if (owner === undefined || first.isExclusive) return undefined;
    const warm = owner.warm!;
    const pass = areSteady(tests);
    for (const given of new Set([warm.worker, undefined])) {
      const request = onWorkers(first, warm.key, given);
      const baseline = await this.#run(tests, request);
      // A worker that is kept must also bear these tests a second time.
      const worker = baseline.readiness.stream === undefined ? undefined : given;
      if (pass(baseline) && (worker === undefined || pass(await this.#run(tests, request)))) {
        const { ms } = baseline;
        return { command, tests, baseline, coldMs: owner.coldMs + ms, warm: { ...warm, worker, ms } };
      }
      if (!baseline.readiness.keepsWorker) break;
    }
    return undefined;
  }

  /** Runs tests of one process unchanged, with the cheapest command in which some of them end as before. */
  async prepare(tests: Test[]): Promise<PreparedTests> {
    // A failing test always gets the stricter check.
    const mayShare = tests.every(({ verdict }) => verdict === 'passed');
    let prepared = mayShare ? await this.#tryInSharedWorker(tests) : undefined;
    for (const command of commandsFor(this.#survey, tests[0]))
      if (!prepared?.tests.length) prepared = await this.#tryOut(command, tests);
    return prepared!;
  }

  /** Passing tests are many, so only those of the changed run are run again, and they need only pass. */
  controlAfter(prepared: PreparedTests, tests: Test[]): Control {
    const { key, worker, control } = prepared.warm!;
    if (tests.some(isFailing)) return control;
    return this.#controlOf(tests, onWorkers(this.#requests.later(prepared, tests, []), key, worker), areSteady(tests));
  }
}
