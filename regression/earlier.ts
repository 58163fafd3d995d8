// A copy of the project with some changes undone, and the tests' runs in it.
import { existsSync, lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../runners/cache-folder.ts';
import { isStopped } from '../runners/endings/stopping.ts';
import type { Job } from '../runners/launch.ts';
import { withRecorder, type Recorder, type RecordingPlan } from '../runners/record.ts';
import { Copies } from '../runners/rerun/copies.ts';
import { ancestorsOf } from '../runners/rerun/inventory.ts';
import { REAL_EFFECTS, type RerunOptions } from '../runners/rerun/options.ts';
import type { Sandbox } from '../runners/rerun/sandbox.ts';
import { aloneCommand, ordersFor, wholeCommand } from '../runners/tests/commands.ts';
import { counterpartsOf, type Repeats } from '../runners/tests/repeat.ts';
import { testsOf } from '../runners/tests/suite.ts';
import type { Survey } from '../runners/tests/survey.ts';
import { groupBy } from '../support/maps.ts';
import { rootOf, workingDirectory } from '../support/paths.ts';
import { destination, isIn } from '../support/places.ts';
import { mayHaveMap, readSource } from '../support/source-files.ts';
import { Results, type Test } from '../trace/tests/results.ts';
import { filesWithout, type Hunk } from './hunks.ts';

/** How tests are started: by their own processes, by the user's command, or by that after the project's build. */
export type Way = 'alone' | 'whole' | 'built';

/** Old code may loop for ever. Each limit is a floor, plus a multiple of what all the tests took. */
const SECONDS = { floor: 10, times: 5, build: 600 };
const BUILT_FILE = /(?:^|\/)(?:dist|build|lib|out)\//;

function hasBuildScript(cwd: string): boolean {
  const file = path.join(cwd, 'package.json');
  return (
    existsSync(file) && (JSON.parse(readSource(file)) as { scripts?: { build?: string } }).scripts?.build !== undefined
  );
}

/** A file that does not load, or a suite whose hook throws, is a failing test only until it is mended. Its tests then stand for it. */
const passedInside = (scope: Test, ran: Test[]): Test | undefined =>
  ran.find(
    ({ verdict, key, file }) => verdict === 'passed' && key.startsWith(scope.key) && file === (scope.file ?? file),
  );

/** Close it when done. */
export class EarlierProject {
  readonly #options: RerunOptions;
  readonly #survey: Survey;
  readonly #cwd: string;
  readonly #copies: Copies;
  #sandbox: Sandbox | undefined;

  constructor(options: RerunOptions, survey: Survey) {
    [this.#options, this.#survey, this.#cwd] = [options, survey, workingDirectory(options)];
    // Earlier code may use a package that today's does not.
    const project = { root: rootOf(this.#cwd), needsPackages: true, onNotice: options.onNotice };
    this.#copies = new Copies(project, () => isStopped(options));
  }

  /** The cheapest first. Each is for the case that a change does not reach the tests in those before it. */
  waysFor(tests: Test[]): Way[] {
    const { counted } = this.#survey;
    const runsBuild = counted.some(({ path: name, text }) => BUILT_FILE.test(name) || mayHaveMap(text));
    return [
      ...(tests.every((test) => aloneCommand(this.#survey, test)) ? (['alone'] as const) : []),
      'whole',
      ...(runsBuild && hasBuildScript(this.#cwd) ? (['built'] as const) : []),
    ];
  }

  /** False if it was stopped. */
  async #undo(hunks: Hunk[]): Promise<boolean> {
    if (this.#sandbox === undefined) this.#options.onNotice?.(REAL_EFFECTS);
    const sandbox = (this.#sandbox ??= await this.#copies.add());
    if (sandbox === undefined || !(await this.#copies.mend(sandbox))) return false;
    sandbox.isDirty = true;
    const { root, copy, home } = sandbox.confinement;
    const files = [...filesWithout(hunks)].sort(([, a], [, b]) => Number(a !== undefined) - Number(b !== undefined));
    for (const [file, version] of files) {
      const own = path.join(copy, path.relative(root, file));
      // A folder on its way may be a link that leads out of the copy.
      if (!isIn(home, destination(own, false))) continue;
      // An added file may stand where a deleted folder was.
      const blocking = [...ancestorsOf(own)].find((folder) => attempt(() => lstatSync(folder).isFile()));
      rmSync(blocking ?? own, { force: true, recursive: true });
      if (version === undefined) continue;
      mkdirSync(path.dirname(own), { recursive: true });
      writeFileSync(own, version.text, { encoding: 'latin1', mode: version.mode });
    }
    return true;
  }

  /** Nothing if it was stopped. Files keep the names that they have in the project. */
  async without<T>(
    hunks: Hunk[],
    plan: RecordingPlan,
    use: (recorder: Recorder) => Promise<T>,
  ): Promise<T | undefined> {
    if (!(await this.#undo(hunks))) return undefined;
    const { confinement } = this.#sandbox!;
    const result = await withRecorder(
      { ...this.#options, onStart: undefined },
      { ...plan, confinement, isOfCopy: true },
      use,
    );
    return isStopped(this.#options) ? undefined : result;
  }

  #run(recorder: Recorder, job: Job): Promise<number> {
    const seconds = job.seconds ?? SECONDS.floor + (SECONDS.times * this.#survey.ms) / 1000;
    return recorder.run(this.#sandbox!.place({ ...job, seconds, output: 'ignore' }));
  }

  /** For the recorder of `without`. Unless `areAll` is set, other tests are skipped. */
  async run(recorder: Recorder, tests: Test[], way: Way, areAll = false): Promise<Repeats> {
    const survey = this.#survey;
    if (way === 'built')
      await this.#run(recorder, { ...recorder.job, command: ['npm', 'run', 'build'], seconds: SECONDS.build });
    const isAlone = way === 'alone' && !areAll;
    const repeats: Repeats = new Map();
    for (const own of groupBy(tests, (test) => (isAlone ? test.mainProcess : test.job)).values()) {
      const command = isAlone ? aloneCommand(survey, own[0])! : wholeCommand(survey, own[0]);
      const number = await this.#run(recorder, { ...command.job, orders: ordersFor(survey, command, own) });
      const results = new Results(recorder.notes());
      const ran = testsOf(survey.parts[own[0].job], results, number, recorder.finished[number]).tests;
      for (const [test, again] of counterpartsOf(survey, own, ran)) repeats.set(test, again ?? passedInside(test, ran));
    }
    return repeats;
  }

  close(): Promise<void> {
    return this.#copies.remove();
  }
}
