// Runs tests again and again, each time with other outcomes forced or another mutant on. The code is instrumented once.
import { readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { predicateAsRun } from '../../instrument/component-predicates.ts';
import { rootOf, workingDirectory } from '../../support/paths.ts';
import type { Problem } from '../../support/problem.ts';
import type { CountedMutant, CountedSource } from '../../trace/counters.ts';
import { loadStream } from '../../trace/file.ts';
import type { Ending, Source, Span } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import { isSameSpan } from '../../trace/spans.ts';
import type { Force, Steering } from '../../trace/steering.ts';
import { isFailing, type Test } from '../../trace/tests/results.ts';
import { parseNotes, Trace, type StreamBytes } from '../../trace/trace.ts';
import { optionsFor } from '../launch.ts';
import { isCannotWrite } from '../no-room.ts';
import type { Enclosure, Orders, Pins, Readiness } from '../protocol.ts';
import { Recorder, type RecordingPlan } from '../record.ts';
import { recordingOf } from '../recording-of.ts';
import { aloneCommand, commandsFor, ordersFor, type TestCommand } from '../tests/commands.ts';
import { divergenceOf, type Divergence } from '../tests/divergence.ts';
import { endsAlike } from '../tests/endings.ts';
import type { Repeats } from '../tests/repeat.ts';
import { mayTakeSnapshots } from '../tests/selection.ts';
import type { Survey } from '../tests/survey.ts';
import { checkRepeats, isTrusted } from '../tests/trust.ts';
import { Chance } from './chance.ts';
import { Lanes, type Control, type RerunRequest } from './lanes.ts';
import { haveSameCounts, startUpCounters } from './likeness.ts';
import { REAL_EFFECTS, type RerunOptions } from './options.ts';
import { countsOf, notesOf, rerunOf, type Rerun } from './outcome.ts';
import { needsPackages } from './packages.ts';

/** A force on a predicate that is named by its file, as it ran, and its span. */
export type Forcing = Omit<Force, 'predicate'> & { file: string; span: Span };

export interface CodeChange {
  forces?: Forcing[];
  mutant?: Pick<CountedMutant, 'counter' | 'variant'>;
}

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

type Run = Rerun & { streams: StreamBytes[]; readiness: Readiness };

export type TracedRerun = Rerun & { recording: Recording };

export interface EngineSetup {
  pins: Pins;
  enclosure?: Enclosure;
  /** With this it can mutate. */
  mutable?: RecordingPlan['mutable'];
  /** With this it can trace. It must steer, with the same pins. The engine closes it. */
  tracer?: Recorder;
}

/** A change may well make a run longer. Each limit is a floor, plus a multiple of what the unchanged run took. */
const PREDICATES = { floor: 1e6, times: 100 };
/** Mutants are many, and more of them loop for ever. */
const MUTANT_PREDICATES = { floor: 5e4, times: 20 };
const BYTES = { floor: 1 << 30, times: 2 };
const SECONDS = { floor: 2, times: 5, tracing: 20 };

const isSteady = ({ tests: again }: Rerun, test: Test): boolean => endsAlike(test, again.get(test)!.test);

const areSteady =
  (tests: Test[]) =>
  (rerun: Rerun): boolean =>
    tests.every((test) => isSteady(rerun, test));

const repeatsIn = ({ tests }: Rerun): Repeats => new Map([...tests].map(([test, again]) => [test, again.test]));

/** Set if a command runs the one file that holds these tests. */
const scriptOf = ({ job: { command }, isAlone }: TestCommand, tests: Test[]): string | undefined =>
  isAlone && tests.every(({ key, file }) => key !== '' && file === command.at(-1)) ? command.at(-1) : undefined;

const onWorkers = (request: RerunRequest, warmKey: object | undefined, worker: Orders['worker']): RerunRequest => ({
  ...request,
  warmKey,
  orders: { ...request.orders, worker: warmKey && worker },
});

/** Equal for commands that differ only in their main script. */
const familyOf = ({ job: { command, cwd } }: TestCommand): string => JSON.stringify([cwd, command.slice(0, -1)]);

export class Engine {
  /** Runs of changed code so far. */
  runs = 0;
  /** The paths that they were kept from writing. */
  readonly refused = new Set<string>();
  readonly chance = new Chance();
  readonly lanes: Lanes;
  readonly #options: RerunOptions;
  readonly #survey: Survey;
  readonly #enclosure: Enclosure;
  readonly #counter: Recorder;
  readonly #tracer: Recorder | undefined;
  readonly #counted = new Map<string, CountedSource | undefined>();
  readonly #traced = new Map<string, Source | undefined>();
  /** By their family, or else their main process, the tests whose warm workers can run other files too. */
  readonly #shareable = new Map<Test['mainProcess'], PreparedTests>();
  #failure: Error | undefined;

  /** Copies are made of the project as the survey has left it, with whatever it has built. Close it when done. */
  constructor(options: RerunOptions, survey: Survey, { pins, enclosure = {}, mutable, tracer }: EngineSetup) {
    [this.#options, this.#survey, this.#enclosure, this.#tracer] = [options, survey, enclosure, tracer];
    const { jobs = availableParallelism(), onNotice } = options;
    const cwd = workingDirectory(options);
    const project = { root: rootOf(cwd), needsPackages: needsPackages(survey, cwd), onNotice };
    const mode = mutable ? 'mutate' : 'switch';
    this.#counter = new Recorder(options, { mode, mutable, steers: true, pins, spared: enclosure.spared });
    this.lanes = new Lanes(project, jobs, options);
    for (const recorder of [this.#counter, tracer]) {
      recorder?.server.failure.catch((error: Error) => {
        if (isCannotWrite(error)) return this.lanes.halt(error.problem);
        this.#failure = error;
        this.lanes.interrupt();
      });
    }
  }

  get tracer(): Recorder {
    return this.#tracer!;
  }

  get isInterrupted(): boolean {
    return this.lanes.interruption.aborted;
  }

  /** Of all files that re-runs have loaded. */
  tables(): Promise<{ counted: CountedSource[] }> {
    return this.#counter.server.tables();
  }

  /** The counters of files, by their names. */
  async counted(files: string[]): Promise<CountedSource[]> {
    await this.#learn(this.#counter, this.#counted, files, 'counted');
    return files.flatMap((file) => this.#counted.get(file) ?? []);
  }

  async #learn(
    recorder: Recorder,
    known: Map<string, unknown>,
    files: string[],
    table: 'counted' | 'sources',
  ): Promise<void> {
    const missing = files.filter((file) => !known.has(file));
    if (missing.length === 0) return;
    const included = missing.map((name) => ({
      file: path.resolve(recorder.job.cwd, name),
      text: this.#survey.counted.find((each) => each.path === name)?.text,
    }));
    const tables = await recorder.server.tables(included);
    for (const file of missing)
      known.set(
        file,
        tables[table].findLast((each) => each.path === file),
      );
  }

  async #forcesOf(given: Forcing[], isTracing: boolean): Promise<Force[]> {
    const cwd = workingDirectory(this.#options);
    const forcings = given.map((forcing) => ({ ...forcing, ...predicateAsRun(cwd, this.#survey.counted, forcing) }));
    const files = forcings.map(({ file }) => file);
    if (isTracing) await this.#learn(this.tracer, this.#traced, files, 'sources');
    else await this.counted(files);
    return forcings.map(({ file, span, ...force }) => {
      const isAt = (each: { span: Span }): boolean => isSameSpan(each.span, span);
      if (!isTracing) return { ...force, predicate: this.#counted.get(file)?.predicates.find(isAt)?.counter ?? -1 };
      const { sites = [], firstSite = 0 } = this.#traced.get(file) ?? {};
      const index = sites.findIndex((site) => site.kind === 'predicate' && site.name !== '?.' && isAt(site));
      return { ...force, predicate: index < 0 ? -1 : firstSite + index };
    });
  }

  /** An unchanged first run has nothing to compare with, so only the time of the survey limits it. */
  #firstRequest(command: TestCommand, tests: Test[]): RerunRequest {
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
  #request(
    { command, baseline, coldMs, warm }: PreparedTests,
    tests: Test[],
    forces: Force[],
    mutant?: CodeChange['mutant'],
  ): RerunRequest {
    const limitOf = (key: 'predicates' | 'memory', { floor, times }: typeof PREDICATES): number =>
      floor + times * Math.max(0, ...notesOf(baseline, 'usage').map((each) => each[key]));
    const steering: Steering = {
      forces,
      mutant: mutant && [mutant.counter, mutant.variant],
      predicates: limitOf('predicates', mutant ? MUTANT_PREDICATES : PREDICATES),
      memory: limitOf('memory', BYTES),
    };
    const first = this.#firstRequest(command, tests);
    // A change may spoil the runner's worker in each file, and every further one then needs a new worker.
    const restartsMs = warm?.worker ? Math.max(0, first.orders.only!.files.length - 1) * coldMs : 0;
    const secondsFor = (ms: number): number => this.#secondsFor(ms + restartsMs / SECONDS.times);
    return {
      ...first,
      job: { ...command.job, nodeOptions: `--max-old-space-size=${Math.ceil(steering.memory / 2 ** 20)}` },
      orders: { ...first.orders, steering },
      seconds: { cold: secondsFor(coldMs), warm: secondsFor(warm?.ms ?? coldMs) },
    };
  }

  async #run(tests: Test[], request: RerunRequest): Promise<Run> {
    const raw = await this.lanes.run(request);
    this.#options.signal?.throwIfAborted();
    if (this.#failure !== undefined) throw this.#failure;
    const rerun = rerunOf(this.#survey.parts[tests[0].job], tests, raw, request.orders.steering!.forces.length > 0);
    for (const { path: file } of notesOf(rerun, 'refused')) this.refused.add(file);
    for (const test of tests) if (isFailing(test) && isSteady(rerun, test)) this.chance.noteFailure(test);
    return { ...rerun, streams: raw.streams, readiness: raw.readiness };
  }

  #controlOf(tests: Test[], request: RerunRequest, holds: (rerun: Rerun) => boolean): Control {
    return { request, holds: (raw) => holds(rerunOf(this.#survey.parts[tests[0].job], tests, raw, false)) };
  }

  /** A warm worker is trusted if its second run raises every counter just as its first did. */
  async #warmthOf(prepared: PreparedTests, tests: Test[], worker: Orders['worker']): Promise<Warmth | undefined> {
    const { command: key, baseline } = prepared;
    if (!this.lanes.isWarm(key)) return undefined;
    const request = onWorkers(this.#request(prepared, tests, []), key, worker);
    const second = await this.#run(tests, request);
    const { ms, readiness } = second;
    const [counts, later] = [countsOf(baseline), countsOf(second)];
    // What a global set-up has made would outlast a changed run.
    const mayDiffer = readiness.hasGlobalSetUp === false && !haveSameCounts(counts, later);
    const startUp = startUpCounters(mayDiffer ? (await this.tables()).counted : [], counts, later);
    const isAlike = (again: Rerun): boolean =>
      prepared.tests.every((test) => isSteady(again, test)) && haveSameCounts(counts, countsOf(again), startUp);
    if (!isAlike(second)) return undefined;
    const control = this.#controlOf(tests, request, isAlike);
    return { key, ms, readiness, worker: readiness.stream === undefined ? undefined : worker, control, startUp };
  }

  async #tryOut(command: TestCommand, tests: Test[], mayKeepWorker = command.isAlone): Promise<PreparedTests> {
    const key = optionsFor(command.job.command).length > 0 ? command : undefined;
    const worker = mayKeepWorker ? 'kept' : undefined;
    const first = onWorkers(this.#firstRequest(command, tests), key, worker);
    const baseline = await this.#run(tests, first);
    const steady = tests.filter((test) => isSteady(baseline, test));
    const prepared: PreparedTests = { command, tests: steady, baseline, coldMs: baseline.ms };
    const mayBeWarm = steady.length > 0 && !first.isExclusive;
    if (mayBeWarm) prepared.warm = await this.#warmthOf(prepared, tests, worker);
    if (baseline.readiness.keepsWorker && (prepared.warm === undefined || steady.length < tests.length)) {
      // Only the first file has had a new worker, and keeping one may have failed, so the baseline may itself be spoilt.
      const isLost = steady.length < tests.length && baseline.readiness.stream === undefined;
      if (isLost || first.orders.only!.files.length > 1 || !this.lanes.isWarm(command)) {
        this.lanes.cool(command);
        return this.#tryOut(command, tests, false);
      }
      if (mayBeWarm) prepared.warm ??= await this.#warmthOf(prepared, tests, undefined);
    }
    if (prepared.warm === undefined) this.lanes.cool(command);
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
    const first = this.#firstRequest(command, tests);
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
  async prepareTests(tests: Test[]): Promise<PreparedTests> {
    // A failing test always gets the stricter check.
    const mayShare = tests.every(({ verdict }) => verdict === 'passed');
    let prepared = mayShare ? await this.#tryInSharedWorker(tests) : undefined;
    for (const command of commandsFor(this.#survey, tests[0]))
      if (!prepared?.tests.length) prepared = await this.#tryOut(command, tests);
    return prepared!;
  }

  /** The trust check of runs in the copy. Gives the tests that an answer may rest on, and why the others ended otherwise. */
  async check(
    prepared: PreparedTests,
    first: Rerun,
    run: Divergence['run'],
  ): Promise<{ trusted: Test[]; diverged: Map<Test, Divergence> }> {
    const repeat = async (tests: Test[]): Promise<Repeats> =>
      repeatsIn(await (run === 'traced' ? this.trace(prepared, tests, []) : this.rerun(prepared, tests, {}, true)));
    const setting = { options: this.#options, survey: this.#survey, enclosure: this.#enclosure };
    const repeats = repeatsIn(first);
    const diverged = await checkRepeats({ ...setting, run, repeat, isInterrupted: () => this.isInterrupted }, repeats);
    return {
      trusted: [...repeats.keys()].filter((test) => isTrusted(test, repeats.get(test), diverged.get(test))),
      diverged,
    };
  }

  /** For a test that has ended otherwise, with nothing changed, after it had passed the check. */
  flakinessOf(test: Test, again: Test | undefined): Divergence {
    return divergenceOf(workingDirectory(this.#options), this.#survey, {
      test,
      again,
      run: 'repeated',
      cause: 'flaky',
    });
  }

  #announce(): void {
    if (this.runs++ === 0) this.#options.onNotice?.(REAL_EFFECTS);
  }

  async rerun(
    prepared: PreparedTests,
    tests: Test[],
    { forces = [], mutant }: CodeChange,
    isFresh = false,
  ): Promise<Rerun> {
    const isChanged = forces.length > 0 || mutant !== undefined;
    if (isChanged) this.#announce();
    const request = this.#request(prepared, tests, await this.#forcesOf(forces, false), mutant);
    const { key, readiness, worker, startUp } = prepared.warm ?? {};
    const changed = [...request.orders.steering!.forces.map(({ predicate }) => predicate), mutant?.counter ?? -1];
    // A new worker of a runner is a fresh process too, and starts much sooner than the whole runner.
    const hasFreshWorkers = isChanged && worker && readiness?.startsProcesses && !readiness.hasGlobalSetUp;
    if ((isFresh && !hasFreshWorkers) || changed.some((counter) => startUp?.has(counter)))
      return this.#run(tests, request);
    const control = isChanged && worker ? this.#controlAfter(prepared, tests) : undefined;
    return this.#run(tests, { ...onWorkers(request, key, isFresh ? 'new' : worker), control });
  }

  /** Passing tests are many, so only those of the changed run are run again, and they need only pass. */
  #controlAfter(prepared: PreparedTests, tests: Test[]): Control {
    const { key, worker, control } = prepared.warm!;
    if (tests.some(isFailing)) return control;
    return this.#controlOf(tests, onWorkers(this.#request(prepared, tests, []), key, worker), areSteady(tests));
  }

  /** Always in a fresh process. With `echo` it is watched, and has all the time that it needs. */
  async trace(
    prepared: PreparedTests,
    tests: Test[],
    forces: Forcing[],
    echo?: RerunRequest['echo'],
  ): Promise<TracedRerun> {
    if (forces.length > 0) this.#announce();
    const request = this.#request(prepared, tests, await this.#forcesOf(forces, true));
    const cold = request.seconds!.cold * (SECONDS.tracing / SECONDS.times);
    request.orders.steering!.memory *= SECONDS.tracing / SECONDS.times;
    const { streams, ...rerun } = await this.#run(tests, {
      ...request,
      job: prepared.command.job,
      recorder: this.tracer,
      echo,
      seconds: echo ? undefined : { cold, warm: cold },
    });
    // A trace goes into reports, so it must not hold what the run printed.
    const { exitCode, signal } = rerun.finished;
    const traced = [...rerun.tests.values()].flatMap(({ test }) => test ?? []);
    return { ...rerun, recording: await this.#recordingOf(streams, { exitCode, signal }, traced) };
  }

  /** The steps so far of a thread that has paused in a traced run. */
  recordingSoFar(stream: string): Promise<Recording> {
    const files = this.tracer.streams.filter(({ notes }) =>
      parseNotes(readFileSync(notes)).some((note) => note.type === 'process' && note.id === stream),
    );
    return this.#recordingOf(files.map(loadStream), { exitCode: null, signal: null }, []);
  }

  async #recordingOf(streams: StreamBytes[], ending: Ending, tests: Test[]): Promise<Recording> {
    const { sources } = await this.tracer.server.tables();
    return recordingOf(new Trace(sources, streams, ending), { cwd: this.tracer.job.cwd, tests, isFocused: true });
  }

  /** What the user should know about the runs so far. */
  get warnings(): Problem[] {
    const [first, ...more] = this.refused;
    const message = `A re-run was kept from changing ${first}${more.length > 0 ? ` and ${more.length} more` : ''}`;
    const help = 'It may write only to its copy of the project, and to the temporary folder.';
    const refusals: Problem[] = first === undefined ? [] : [{ code: 'write-refused', message, help }];
    return [...refusals, ...(this.lanes.problem ? [this.lanes.problem] : [])];
  }

  async close(): Promise<void> {
    await this.lanes.close();
    await Promise.all([this.#counter.close(), this.#tracer?.close()]);
  }
}
