// Looks for the fewest hunks without which failing tests pass.
//
// Most regressions are one hunk, which the ranking already suspects, so that is tried first. Next the changes to the
// files that tests load are undone, then those to all sources, and last those to the tests. Whichever lets most tests
// pass is minimised: first by clusters of hunks that need each other, then by single hunks. A last run of the user's
// whole command confirms the result.
import { parse } from '../instrument/parse.ts';
import { isStopped } from '../runners/endings/stopping.ts';
import type { RerunOptions } from '../runners/rerun/options.ts';
import { endsAlike } from '../runners/tests/endings.ts';
import type { Repeats } from '../runners/tests/repeat.ts';
import type { Survey } from '../runners/tests/survey.ts';
import { isScriptFile } from '../support/file-kinds.ts';
import { groupBy } from '../support/maps.ts';
import { WhysliceError } from '../support/problem.ts';
import type { CountedSource } from '../trace/counters.ts';
import type { Test } from '../trace/tests/results.ts';
import { clustersOf } from './clusters.ts';
import { EarlierProject, type Way } from './earlier.ts';
import { filesWithout, type Hunk } from './hunks.ts';
import { minimise } from './minimise.ts';

export interface Suspected {
  /** The most suspect first. */
  sources: Hunk[];
  ofTests: Hunk[];
  /** The failing tests that each trial runs. */
  tests: Test[];
}

export interface Trial {
  hunks: Hunk[];
  repeats: Repeats;
  passed: Test[];
  counted: CountedSource[];
}

export type Searched = { runs: number } & (
  | {
      outcome: 'found';
      /** Of all the tests, without the hunks that were found. */
      confirmed: Trial;
      /** For each test that the trials have run and mended, those of the hunks that it needs undone. */
      needs: Map<Test, Hunk[]>;
      isMinimal: boolean;
    }
  /** `alike` are the tests that then fail just as they do now. */
  | { outcome: 'fails-before'; alike: Test[] }
  | { outcome: 'not-repeated' | 'stopped' }
);

/** The search ends once it has had both so many trials and so much time. */
const ENOUGH = { runs: 64, seconds: 120 };
/** Where a test needs some of the new code, undoing everything says nothing, so this many clusters and hunks are tried alone. */
const MOST_SINGLES = { clusters: 8, hunks: 24 };

function parses(file: string, text: string): boolean {
  try {
    if (isScriptFile(file)) parse(file, Buffer.from(text, 'latin1').toString());
    return true;
  } catch (error) {
    if (error instanceof WhysliceError) return false;
    throw error;
  }
}

/** A file whose own versions do not parse may be meant for a compiler that knows more syntax. */
function breaksSyntax(hunks: Hunk[]): boolean {
  return [...groupBy(hunks, ({ change }) => change)].some(([{ before, after }, own]) => {
    const mixed = after && filesWithout(own).get(after.file);
    return (
      before &&
      mixed &&
      !parses(mixed.file, mixed.text) &&
      [before, after].every((each) => parses(each.file, each.text))
    );
  });
}

class Search {
  runs = 0;
  readonly #options: RerunOptions & { budget?: number };
  readonly #survey: Survey;
  readonly #project: EarlierProject;
  readonly #suspected: Suspected;
  readonly #ids: Map<Hunk, number>;
  readonly #trials = new Map<string, Trial>();
  readonly #started = performance.now();
  #isCutShort = false;

  constructor(options: RerunOptions & { budget?: number }, survey: Survey, project: EarlierProject, all: Suspected) {
    [this.#options, this.#survey, this.#project, this.#suspected] = [options, survey, project, all];
    this.#ids = new Map([...all.sources, ...all.ofTests].map((hunk, id) => [hunk, id]));
  }

  async #run(hunks: Hunk[], way: Way, areAll = false): Promise<Trial | undefined> {
    const tests = areAll ? this.#survey.tests : this.#suspected.tests;
    this.#options.onProgress?.({ phase: 'testing', tests: this.runs * this.#suspected.tests.length });
    this.runs++;
    return this.#project.without(hunks, { mode: 'coverage' }, async (recorder) => {
      const repeats = await this.#project.run(recorder, tests, way, areAll);
      const passed = tests.filter((test) => repeats.get(test)?.verdict === 'passed');
      return { hunks, repeats, passed, counted: (await recorder.server.tables()).counted };
    });
  }

  get #isSpent(): boolean {
    const { budget } = this.#options;
    const seconds = (performance.now() - this.#started) / 1000;
    return budget === undefined ? this.runs >= ENOUGH.runs && seconds > ENOUGH.seconds : seconds > budget;
  }

  /** No test passes in a trial that cannot be made. */
  async #trial(hunks: Hunk[], way: Way): Promise<Trial> {
    const key = `${way} ${hunks.map((hunk) => this.#ids.get(hunk)!).sort()}`;
    if (this.#trials.has(key)) return this.#trials.get(key)!;
    const mayRun = !this.#isCutShort && !breaksSyntax(hunks);
    this.#isCutShort ||= mayRun && this.#isSpent;
    const made = mayRun && !this.#isCutShort ? await this.#run(hunks, way) : undefined;
    this.#isCutShort ||= isStopped(this.#options);
    const trial = made ?? { hunks, repeats: new Map(), passed: [], counted: [] };
    this.#trials.set(key, trial);
    return trial;
  }

  /** The first trial that mends most of the tests. */
  async #bestOf(choices: Hunk[][], way: Way, failing: Test[]): Promise<{ hunks: Hunk[]; mended: Test[] }> {
    let best = { hunks: [] as Hunk[], mended: [] as Test[] };
    for (const hunks of choices.filter(({ length }) => length > 0)) {
      const mended = (await this.#trial(hunks, way)).passed.filter((test) => failing.includes(test));
      if (mended.length > best.mended.length) best = { hunks, mended };
      if (mended.length === failing.length) break;
    }
    return best;
  }

  async #narrow(choices: Hunk[][], way: Way, failing: Test[]): Promise<Searched | undefined> {
    const { hunks: start, mended } = await this.#bestOf(choices, way, failing);
    if (mended.length === 0) return undefined;
    const stillFailing = async (hunks: Hunk[]): Promise<Test[]> => {
      const { passed } = await this.#trial(hunks, way);
      return mended.filter((test) => !passed.includes(test));
    };
    const isEnough = async (hunks: Hunk[]): Promise<boolean> => (await stillFailing(hunks)).length === 0;
    const code = start.filter(({ kind }) => kind !== 'layout');
    let hunks = code.length > 0 && (await isEnough(code)) ? code : start;
    for (const joinsNeighbours of [true, false])
      hunks = (await minimise(clustersOf(hunks, joinsNeighbours), (some) => isEnough(some.flat()))).flat();
    hunks = await minimise(hunks, isEnough);

    const needs = new Map(mended.map((test): [Test, Hunk[]] => [test, []]));
    for (const hunk of hunks)
      for (const test of await stillFailing(hunks.filter((other) => other !== hunk))) needs.get(test)!.push(hunk);
    const confirmed = await this.#run(hunks, way, true);
    for (const [test, own] of needs) if (own.length === 0 || !confirmed?.passed.includes(test)) needs.delete(test);
    if (confirmed === undefined || needs.size === 0) return undefined;
    return { outcome: 'found', runs: this.runs, confirmed, needs, isMinimal: !this.#isCutShort };
  }

  async run(): Promise<Searched> {
    const { sources, ofTests, tests } = this.#suspected;
    const counted = new Set(this.#survey.counted.map(({ path }) => path));
    const loaded = sources.filter(({ change, kind }) => counted.has(change.name) && kind !== 'layout');
    const clusters = clustersOf(sources.filter(({ kind }) => kind !== 'layout'));
    const tried: [Way, Test[]][] = [];
    for (const way of this.#project.waysFor(tests)) {
      const { repeats } = await this.#trial([], way);
      const failing = tests.filter((test) => endsAlike(test, repeats.get(test)));
      if (failing.length === 0) continue;
      tried.push([way, failing]);
      const found = await this.#narrow([...clusters.slice(0, 1), loaded, sources], way, failing);
      if (found !== undefined) return found;
    }
    if (tried.length === 0) return { outcome: this.#isCutShort ? 'stopped' : 'not-repeated', runs: this.runs };

    const [way, failing] = tried.at(-1)!;
    const singles = (loaded.length > 0 ? loaded : sources).slice(0, MOST_SINGLES.hunks).map((hunk) => [hunk]);
    const last = [...clusters.slice(1, MOST_SINGLES.clusters), ...singles, ofTests, [...sources, ...ofTests]];
    // These trials are many, and files that the tests load need no build.
    const found = await this.#narrow(last, loaded.length > 0 ? tried[0][0] : way, failing);
    if (found !== undefined || this.#isCutShort) return found ?? { outcome: 'stopped', runs: this.runs };
    const { repeats, passed } = await this.#trial(sources, way);
    // They have passed once, and not in the run that was to confirm it.
    if (passed.some((test) => failing.includes(test))) return { outcome: 'not-repeated', runs: this.runs };
    const alike = failing.filter((test) => endsAlike(test, repeats.get(test)));
    return { outcome: 'fails-before', runs: this.runs, alike };
  }
}

/** Rejects with a WhysliceError if the project cannot be copied. */
export async function searchHunks(
  options: RerunOptions & { budget?: number },
  survey: Survey,
  suspected: Suspected,
): Promise<Searched> {
  const project = new EarlierProject(options, survey);
  try {
    return await new Search(options, survey, project, suspected).run();
  } finally {
    await project.close();
  }
}
