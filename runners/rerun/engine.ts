// Runs tests again and again, each time with other outcomes forced or another mutant on. The code is instrumented once.
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { predicateAsRun } from '../../instrument/component-predicates.ts';
import { rootOf, workingDirectory } from '../../support/paths.ts';
import { WhysliceError, type Problem } from '../../support/problem.ts';
import type { CountedMutant, CountedSource } from '../../trace/counters.ts';
import type { Source, Span } from '../../trace/format.ts';
import type { Force, Steering } from '../../trace/steering.ts';
import { isFailing, type Test } from '../../trace/tests/results.ts';
import { Trace } from '../../trace/trace.ts';
import { optionsFor, type Job } from '../launch.ts';
import type { Enclosure, Pins } from '../protocol.ts';
import { Recorder, type RecordingPlan } from '../record.ts';
import { divergenceOf, type Divergence } from '../tests/divergence.ts';
import { endsAlike } from '../tests/endings.ts';
import type { Repeats } from '../tests/repeat.ts';
import { knownAround, mayTakeSnapshots, onlyThese } from '../tests/selection.ts';
import type { Part } from '../tests/suite.ts';
import type { Survey } from '../tests/survey.ts';
import { checkRepeats, isTrusted } from '../tests/trust.ts';
import { Chance } from './chance.ts';
import { Lanes, type Errand } from './lanes.ts';
import type { RerunOptions } from './options.ts';
import { countsOf, notesOf, rerunOf, type Rerun } from './outcome.ts';
import { needsPackages } from './packages.ts';

/** A force on a predicate that is named by its file, as it ran, and its span. */
export type Forcing = Omit<Force, 'predicate'> & { file: string; span: Span };

export interface Change {
  forces?: Forcing[];
  mutant?: Pick<CountedMutant, 'counter' | 'variant'>;
}

/** Tests that one command runs, with what an unchanged run has shown about them. */
export interface Subject {
  /** Those that ended as they had in the survey. */
  tests: Test[];
  baseline: Rerun;
  part: Part;
  job: Job;
  /** Whether the other tests are skipped, and the files of tests that need not be loaded. */
  isAlone: boolean;
  files: string[];
  /** How long a warm worker took, if one ran just as a fresh process did. */
  warmMs?: number;
  /** Set if it uses the warm workers of another, whose command is the same but for this main script. */
  guestOf?: Subject;
  script?: string;
}

export type TracedRerun = Rerun & { trace: Trace };

const NOTICE: Problem = {
  code: 'real-effects',
  message:
    'Changed code runs in a copy of the project, but its network calls, and other programs that it starts, are real',
};

/** A change may well make a run longer. Each limit is a floor, plus a multiple of what the unchanged run took. */
const PREDICATES = { floor: 1e6, times: 100 };
/** Mutants are many, and more of them loop for ever. */
const MUTANT_PREDICATES = { floor: 5e4, times: 20 };
const BYTES = { floor: 1 << 30, times: 2 };
const SECONDS = { floor: 2, times: 5, tracing: 20 };

const isSteady = ({ tests: again }: Rerun, test: Test): boolean => endsAlike(test, again.get(test)!.test);

const repeatsIn = ({ tests }: Rerun): Repeats => new Map([...tests].map(([test, again]) => [test, again.test]));

/** Set if a command runs the one file that holds these tests. */
const scriptOf = ({ command }: Job, tests: Test[]): string | undefined =>
  tests.every(({ key, file }) => key !== '' && file === command.at(-1)) ? command.at(-1) : undefined;

const familyOf = ({ command, cwd }: Job): string => JSON.stringify([cwd, command.slice(0, -1)]);

export class Engine {
  /** Runs of changed code so far. */
  runs = 0;
  /** The paths that they were kept from writing. */
  readonly refused = new Set<string>();
  readonly chance = new Chance();
  readonly #options: RerunOptions;
  readonly #enclosure: Enclosure;
  readonly #wanted: RecordingPlan;
  #counter!: Recorder;
  readonly #tracer: Recorder | undefined;
  readonly #counted = new Map<string, CountedSource | undefined>();
  readonly #traced = new Map<string, Source | undefined>();
  /** By their family, subjects whose warm workers can run other files too. */
  readonly #hosts = new Map<string, Subject>();
  #survey!: Survey;
  #lanes: Lanes | undefined;
  #failure: Error | undefined;

  /** With `tracing` it can also trace. */
  constructor(
    options: RerunOptions,
    pins: Pins,
    tracing?: Pick<RecordingPlan, 'watches' | 'elision' | 'valueBudget' | 'occurrence'>,
    enclosure: Enclosure = {},
  ) {
    const { spared } = (this.#enclosure = enclosure);
    this.#options = options;
    this.#wanted = { mode: 'switch', steers: true, pins, spared };
    this.#tracer = tracing && new Recorder(options, { ...this.#wanted, ...tracing, mode: 'trace' });
  }

  get tracer(): Recorder {
    return this.#tracer!;
  }

  get lanes(): Lanes {
    return this.#lanes!;
  }

  get isInterrupted(): boolean {
    return this.lanes.interruption.aborted;
  }

  /** Copies are made of the project as the survey has left it, with whatever it has built. With `mutable` it can mutate. */
  start(survey: Survey, mutable?: RecordingPlan['mutable']): void {
    this.#survey = survey;
    this.#counter = new Recorder(this.#options, { ...this.#wanted, ...(mutable && { mode: 'mutate', mutable }) });
    const { jobs = availableParallelism(), onNotice } = this.#options;
    const cwd = workingDirectory(this.#options);
    this.#lanes = new Lanes(
      { root: rootOf(cwd), needsPackages: needsPackages(survey, cwd), onNotice },
      jobs,
      this.#options,
    );
    for (const recorder of [this.#counter, this.#tracer]) {
      recorder?.server.failure.catch((error: Error) => {
        if (error instanceof WhysliceError && error.problem.code === 'cannot-write')
          return this.lanes.halt(error.problem);
        this.#failure = error;
        this.lanes.interrupt();
      });
    }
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
    return forcings.map(({ file, span: [start, end], ...force }) => {
      const isAt = ({ span }: { span: Span }): boolean => span[0] === start && span[1] === end;
      if (!isTracing) return { ...force, predicate: this.#counted.get(file)?.predicates.find(isAt)?.counter ?? -1 };
      const { sites = [], firstSite = 0 } = this.#traced.get(file) ?? {};
      const index = sites.findIndex((site) => site.kind === 'predicate' && site.name !== '?.' && isAt(site));
      return { ...force, predicate: index < 0 ? -1 : firstSite + index };
    });
  }

  #errand(
    { job, isAlone, files, baseline, warmMs, guestOf, script }: Subject,
    tests: Test[],
    forces: Force[],
    mutant?: Change['mutant'],
  ): Errand {
    const used = (key: 'predicates' | 'memory'): number =>
      Math.max(0, ...notesOf(baseline!, 'usage').map((each) => each[key]));
    const limitOf = (key: 'predicates' | 'memory', { floor, times }: typeof PREDICATES): number =>
      baseline ? floor + times * used(key) : Number.MAX_SAFE_INTEGER;
    const secondsFor = (ms: number): number => this.#options.timeout ?? SECONDS.floor + (SECONDS.times * ms) / 1000;
    const cold = baseline ? baseline.ms + (guestOf?.baseline.ms ?? 0) : 2 * this.#survey.ms;
    const steering: Steering = {
      ...{ forces, mutant: mutant && [mutant.counter, mutant.variant] },
      ...{
        predicates: limitOf('predicates', mutant ? MUTANT_PREDICATES : PREDICATES),
        memory: limitOf('memory', BYTES),
      },
    };
    const heap = baseline && `--max-old-space-size=${Math.ceil(steering.memory / 2 ** 20)}`;
    const others = files.filter((file) => tests.every((test) => (test.file ?? file) !== file));
    const only = isAlone ? { ...onlyThese(this.#survey, tests), others } : undefined;
    return {
      recorder: this.#counter,
      job: { ...job, nodeOptions: heap },
      orders: { ...job.orders, only, known: knownAround(this.#survey, tests), steering, script },
      isExclusive: this.#survey.takesPorts.has(tests[0].mainProcess),
      seconds: { cold: secondsFor(cold), warm: secondsFor(warmMs ?? cold) },
    };
  }

  async #run(
    part: Part,
    tests: Test[],
    errand: Errand,
  ): Promise<Rerun & Pick<Awaited<ReturnType<Lanes['run']>>, 'streams'>> {
    const remains = await this.lanes.run(errand);
    this.#options.signal?.throwIfAborted();
    if (this.#failure !== undefined) throw this.#failure;
    const rerun = rerunOf(part, tests, remains, errand.orders.steering!.forces.length > 0);
    for (const { path: file } of notesOf(rerun, 'refused')) this.refused.add(file);
    for (const test of tests) if (isFailing(test) && isSteady(rerun, test)) this.chance.noteFailure(test);
    return { ...rerun, streams: remains.streams };
  }

  /** A warm worker is trusted if its second run raises every counter just as its first did. */
  async #tryOut(tests: Test[], job: Job, isAlone: boolean, files: string[] = []): Promise<Subject> {
    const part = this.#survey.parts[tests[0].job];
    const subject = { part, job, isAlone, files, script: isAlone ? scriptOf(job, tests) : undefined } as Subject;
    const errand = {
      ...this.#errand(subject, tests, []),
      warmKey: optionsFor(job.command).length > 0 ? subject : undefined,
    };
    const first = (subject.baseline = await this.#run(part, tests, errand));
    subject.tests = tests.filter((test) => isSteady(first, test));
    if (subject.tests.length > 0 && !errand.isExclusive && this.lanes.isWarm(subject)) {
      const second = await this.#run(part, tests, { ...this.#errand(subject, tests, []), warmKey: subject });
      const isSame =
        subject.tests.every((test) => isSteady(second, test)) && isDeepStrictEqual(countsOf(first), countsOf(second));
      if (isSame) subject.warmMs = second.ms;
    }
    if (subject.warmMs === undefined) this.lanes.cool(subject);
    else if (subject.script !== undefined) this.#hosts.set(familyOf(job), subject);
    return subject;
  }

  /** Where each file of tests has a process of its own, starting one for each would take most of the time. */
  async #tryAsGuest(tests: Test[], job: Job): Promise<Subject | undefined> {
    const [guestOf, script] = [this.#hosts.get(familyOf(job)), scriptOf(job, tests)];
    if (guestOf === undefined || script === undefined || this.#survey.takesPorts.has(tests[0].mainProcess))
      return undefined;
    const subject = {
      ...guestOf,
      tests,
      job,
      files: [],
      guestOf,
      script,
      baseline: undefined as never,
      warmMs: undefined,
    };
    const baseline = await this.#run(subject.part, tests, { ...this.#errand(subject, tests, []), warmKey: guestOf });
    return tests.every((test) => isSteady(baseline, test)) ? { ...subject, baseline, warmMs: baseline.ms } : undefined;
  }

  /**
   * Runs tests of one process unchanged. First that process is started with the other tests skipped. If none then ends
   * as before, they may need a build or an earlier test, and get the whole command.
   */
  async subjectOf(tests: Test[]): Promise<Subject> {
    const { parts, launches } = this.#survey;
    const { job } = parts[tests[0].job];
    const { command, cwd, env } = launches.get(tests[0].mainProcess!) ?? {};
    // A failing test always gets the stricter check. So do snapshots, as node:test goes on counting them in a warm worker.
    const isPassing = command !== undefined && tests.every(({ verdict }) => verdict === 'passed');
    const mayBeGuest = isPassing && !mayTakeSnapshots(this.#survey);
    const guest = mayBeGuest ? await this.#tryAsGuest(tests, { ...job, command, cwd: cwd!, env }) : undefined;
    if (guest !== undefined) return guest;
    const hosted = this.#survey.tests.filter(({ mainProcess: host }) => host === tests[0].mainProcess);
    const files = [...new Set(hosted.flatMap(({ file }) => file ?? []))];
    for (const unloaded of command === undefined ? [] : files.length > 1 ? [files, []] : [[]]) {
      const alone = await this.#tryOut(tests, { ...job, command: command!, cwd: cwd!, env }, true, unloaded);
      if (alone.tests.length > 0) return alone;
    }
    return this.#tryOut(tests, job, false);
  }

  /** The trust check of runs in the copy. Gives the tests that an answer may rest on, and why the others ended otherwise. */
  async check(
    subject: Subject,
    first: Rerun,
    run: Divergence['run'],
  ): Promise<{ trusted: Test[]; diverged: Map<Test, Divergence> }> {
    const repeat = async (tests: Test[]): Promise<Repeats> =>
      repeatsIn(await (run === 'traced' ? this.trace(subject, tests, []) : this.rerun(subject, tests, {}, true)));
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
    if (this.runs++ === 0) this.#options.onNotice?.(NOTICE);
  }

  async rerun(subject: Subject, tests: Test[], { forces = [], mutant }: Change, isFresh = false): Promise<Rerun> {
    if (forces.length > 0 || mutant !== undefined) this.#announce();
    const errand = this.#errand(subject, tests, await this.#forcesOf(forces, false), mutant);
    const warmKey = isFresh || subject.warmMs === undefined ? undefined : (subject.guestOf ?? subject);
    return this.#run(subject.part, tests, { ...errand, warmKey });
  }

  /** Always in a fresh process. With `echo` it is watched, and has all the time that it needs. */
  async trace(subject: Subject, tests: Test[], forces: Forcing[], echo?: Errand['echo']): Promise<TracedRerun> {
    if (forces.length > 0) this.#announce();
    const errand = this.#errand(subject, tests, await this.#forcesOf(forces, true));
    const cold = errand.seconds!.cold * (SECONDS.tracing / SECONDS.times);
    errand.orders.steering!.memory *= SECONDS.tracing / SECONDS.times;
    const { streams, ...rerun } = await this.#run(subject.part, tests, {
      ...{ ...errand, job: subject.job, recorder: this.tracer, echo },
      seconds: echo ? undefined : { cold, warm: cold },
    });
    // A trace goes into reports, so it must not hold what the run printed.
    const { exitCode, signal } = rerun.finished;
    return { ...rerun, trace: new Trace((await this.tracer.server.tables()).sources, streams, { exitCode, signal }) };
  }

  /** What the user should know about the runs so far. */
  get warnings(): Problem[] {
    const [first, ...more] = this.refused;
    const message = `A re-run was kept from changing ${first}${more.length > 0 ? ` and ${more.length} more` : ''}`;
    const help = 'It may write only to its copy of the project, and to the temporary folder.';
    const refusals: Problem[] = first === undefined ? [] : [{ code: 'write-refused', message, help }];
    return [...refusals, ...(this.#lanes?.problem ? [this.#lanes.problem] : [])];
  }

  async close(): Promise<void> {
    await this.#lanes?.close();
    await Promise.all([this.#counter?.close(), this.#tracer?.close()]);
  }
}
