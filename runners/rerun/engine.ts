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
import type { Force } from '../../trace/steering.ts';
import { isFailing, type Test } from '../../trace/tests/results.ts';
import { parseNotes, Trace, type StreamBytes } from '../../trace/trace.ts';
import { isCannotWrite } from '../no-room.ts';
import type { Pins } from '../protocol.ts';
import { Recorder, type RecordingPlan } from '../record.ts';
import { recordingOf } from '../recording-of.ts';
import { divergenceOf, type Divergence } from '../tests/divergence.ts';
import type { Repeats } from '../tests/repeat.ts';
import type { Survey } from '../tests/survey.ts';
import { checkRepeats, isTrusted } from '../tests/trust.ts';
import { Chance } from './chance.ts';
import { Lanes, type RerunRequest } from './lanes.ts';
import { SECONDS } from './limits.ts';
import { REAL_EFFECTS, type RerunOptions } from './options.ts';
import { notesOf, rerunOf, type Rerun } from './outcome.ts';
import { needsPackages } from './packages.ts';
import { isSteady, Preparation, type PreparedTests, type Run } from './preparation.ts';
import { onWorkers, Requests } from './requests.ts';

/** A force on a predicate that is named by its file, as it ran, and its span. */
export type Forcing = Omit<Force, 'predicate'> & { file: string; span: Span };

export interface CodeChange {
  forces?: Forcing[];
  mutant?: Pick<CountedMutant, 'counter' | 'variant'>;
}

export type TracedRerun = Rerun & { recording: Recording };

export interface EngineSetup {
  pins: Pins;
  /** With this it can mutate. */
  mutable?: RecordingPlan['mutable'];
  /** With this it can trace. It must steer, with the same pins. The engine closes it. */
  tracer?: Recorder;
}

/** Each takes a copy and a worker. */
const MOST_SPARE_LANES = 4;

/** None if the user has limited the runs or their time, as further runs may slow the others down. */
function spareLanesFor({ jobs, timeout }: RerunOptions): number {
  const cores = availableParallelism();
  return jobs === undefined && timeout === undefined && cores > 1 ? Math.min(cores, MOST_SPARE_LANES) : 0;
}

const repeatsIn = ({ tests }: Rerun): Repeats => new Map([...tests].map(([test, again]) => [test, again.test]));

export class Engine {
  /** Runs of changed code so far. */
  runs = 0;
  /** The paths that they were kept from writing. */
  readonly refused = new Set<string>();
  readonly chance = new Chance();
  readonly lanes: Lanes;
  readonly #options: RerunOptions;
  readonly #survey: Survey;
  readonly #counter: Recorder;
  readonly #tracer: Recorder | undefined;
  readonly #requests: Requests;
  readonly #preparation: Preparation;
  readonly #counted = new Map<string, CountedSource | undefined>();
  readonly #traced = new Map<string, Source | undefined>();
  #failure: Error | undefined;
  #beside: Promise<unknown> | undefined;

  /** Copies are made of the project as the survey has left it, with whatever it has built. Close it when done. */
  constructor(options: RerunOptions, survey: Survey, { pins, mutable, tracer }: EngineSetup) {
    [this.#options, this.#survey, this.#tracer] = [options, survey, tracer];
    const { jobs = availableParallelism(), onNotice } = options;
    const cwd = workingDirectory(options);
    const project = {
      root: rootOf(cwd),
      needsPackages: needsPackages(survey, cwd),
      onNotice,
      inUse: () => this.#beside,
    };
    const mode = mutable ? 'mutate' : 'switch';
    this.#counter = new Recorder(options, { mode, mutable, steers: true, pins });
    this.lanes = new Lanes(project, jobs, options, spareLanesFor(options));
    this.#requests = new Requests(options, survey, this.#counter);
    this.#preparation = new Preparation(survey, this.lanes, this.#requests, (...run) => this.#run(...run));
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

  async #run(tests: Test[], request: RerunRequest): Promise<Run> {
    const raw = await this.lanes.run(request);
    this.#options.signal?.throwIfAborted();
    if (this.#failure !== undefined) throw this.#failure;
    const rerun = rerunOf(this.#survey.parts[tests[0].job], tests, raw, request.orders.steering!.forces.length > 0);
    for (const { path: file } of notesOf(rerun, 'refused')) this.refused.add(file);
    for (const test of tests) if (isFailing(test) && isSteady(rerun, test)) this.chance.noteFailure(test);
    return { ...rerun, streams: raw.streams, readiness: raw.readiness };
  }

  /** Says that tests are running in the project itself, until `end`. Start no changed run before that. */
  runBeside(end: Promise<unknown>): void {
    this.#beside = end.then(() => (this.#beside = undefined));
  }

  async prepareTests(tests: Test[]): Promise<PreparedTests> {
    const beside = this.#beside;
    const prepared = await this.#preparation.prepare(tests);
    if (beside === undefined || prepared.tests.length === tests.length) return prepared;
    // A test may have collided with itself, as in a database, which must not be held against it.
    await beside;
    this.lanes.cool(prepared.command);
    return this.#preparation.prepare(tests);
  }

  /** The trust check of runs in the copy. Gives the tests that an answer may rest on, and why the others ended otherwise. */
  async check(
    prepared: PreparedTests,
    first: Rerun,
    run: Divergence['run'],
  ): Promise<{ trusted: Test[]; diverged: Map<Test, Divergence> }> {
    const repeat = async (tests: Test[]): Promise<Repeats> =>
      repeatsIn(await (run === 'traced' ? this.trace(prepared, tests, []) : this.rerun(prepared, tests, {}, true)));
    const setting = { options: this.#options, survey: this.#survey };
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
    const request = this.#requests.later(prepared, tests, await this.#forcesOf(forces, false), mutant);
    const { key, readiness, worker, startUp } = prepared.warm ?? {};
    const changed = [...request.orders.steering!.forces.map(({ predicate }) => predicate), mutant?.counter ?? -1];
    // A new worker of a runner is a fresh process too, and starts much sooner than the whole runner.
    const hasFreshWorkers = isChanged && worker && readiness?.startsProcesses && !readiness.hasGlobalSetUp;
    if ((isFresh && !hasFreshWorkers) || changed.some((counter) => startUp?.has(counter)))
      return this.#run(tests, request);
    const control = isChanged && worker ? this.#preparation.controlAfter(prepared, tests) : undefined;
    return this.#run(tests, { ...onWorkers(request, key, isFresh ? 'new' : worker), control });
  }

  /** Always in a fresh process. With `echo` it is watched, and has all the time that it needs. */
  async trace(
    prepared: PreparedTests,
    tests: Test[],
    forces: Forcing[],
    echo?: RerunRequest['echo'],
  ): Promise<TracedRerun> {
    if (forces.length > 0) this.#announce();
    const request = this.#requests.later(prepared, tests, await this.#forcesOf(forces, true));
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
