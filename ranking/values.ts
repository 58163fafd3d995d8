// Adds values to the first suspects. That takes a traced run of its own: a passing test that
// shared a process with the failing ones could fill a cache for them, and so change their slices and the ranking.
import { availableParallelism } from 'node:os';
import { Elision } from '../analysis/host.ts';
import { isStopped, stoppable } from '../runners/endings/stopping.ts';
import { WHOLE_VALUE_BUDGET, type Recorder } from '../runners/record.ts';
import { testCodeIn } from '../runners/tests/roles.ts';
import { traceTests, type TracedTests } from '../runners/tests/traced.ts';
import { nearestTest } from '../slicer/difference/anchors.ts';
import type { Statement } from '../spectrum/statements.ts';
import { workingDirectory } from '../support/paths.ts';
import { WhysliceError } from '../support/problem.ts';
import { followMaps } from '../trace/source-maps/follow.ts';
import type { Test } from '../trace/tests/results.ts';
import type { Evidence } from './evidence.ts';
import type { Gathered } from './gather.ts';
import { Observer } from './observe.ts';
import type { LocalisationOptions } from './options.ts';
import type { LocateData, Suspect } from './result.ts';

/** So many suspects get values. */
const MOST_OBSERVED = 3;
/** A test may hang without the others, so the run has a floor plus a multiple of what the survey took. */
const LIMIT = { floorMs: 30_000, times: 3 };

interface Choice {
  suspect: Suspect;
  statement: Statement;
  failing: Test;
  passing?: Test;
}

/** Each list is tried in turn. A test that is traced anyway costs nothing more, and one of the same file little. */
function passingFor(
  statement: Statement,
  failing: Test,
  { rows, statements }: Evidence,
  chosen: Choice[],
): Test | undefined {
  const runsIt = ({ early }: Test): boolean =>
    early.counts.some((pairs) =>
      pairs.some((counter, i) => i % 2 === 0 && statements.byCounter[counter] === statement),
    );
  const all = rows.flatMap(({ test, failed }) => (!failed && runsIt(test) ? test : []));
  const lists = [
    all.filter((test) => chosen.some((each) => each.passing === test && each.failing === failing)),
    all.filter(({ file }) => file === failing.file),
    all,
  ];
  const outcomes = new Set(statements.predicates.flatMap(({ counter }) => [counter, counter + 1]));
  const isCounted = (counter: number): boolean => outcomes.has(counter) || statements.byCounter[counter] !== undefined;
  return nearestTest(failing, lists.find(({ length }) => length > 0) ?? [], isCounted);
}

function choicesOf({ rankings, failures }: LocateData, evidence: Evidence): Choice[] {
  const choices: Choice[] = [];
  for (const suspect of rankings.combined.slice(0, MOST_OBSERVED)) {
    const { line, column } = suspect.statement ?? suspect;
    const statement = evidence.statements.all.find(
      (each) => each.file.path === suspect.file && each.line === line && each.column === column,
    )!;
    const tests = evidence.failing.filter(
      ({ slice, row }, i) =>
        slice && failures[i].group === (suspect.group ?? 1) && row.covered().includes(statement.index),
    );
    const holding = tests.filter(
      ({ slice }) => slice!.held.has(statement.index) || slice!.relevant.has(statement.index),
    );
    const eligible = (holding.length > 0 ? holding : tests).map(({ test }) => test);
    const failing = eligible.find((test) => choices.some((each) => each.failing === test)) ?? eligible.at(0);
    if (failing)
      choices.push({ suspect, statement, failing, passing: passingFor(statement, failing, evidence, choices) });
  }
  return choices;
}

const testsOf = (choices: Choice[]): Test[] => [
  ...new Set(choices.flatMap(({ failing, passing }) => (passing ? [failing, passing] : failing))),
];

export class Values {
  readonly #tracer: Recorder;
  readonly #gathered: Gathered;
  readonly #options: LocalisationOptions;
  readonly #closing = new AbortController();
  #early: Promise<TracedTests | string> | undefined;

  /** `tracer` has made the slices, and so has the sources instrumented already. Close this before that. */
  constructor(tracer: Recorder, gathered: Gathered, options: LocalisationOptions) {
    [this.#tracer, this.#gathered, this.#options] = [tracer, gathered, options];
  }

  /** Gives why it could not, as the ranking is worth having without values. */
  async #trace(tests: Test[], given: LocalisationOptions): Promise<TracedTests | string> {
    const { surveyed } = this.#gathered;
    const timeout = AbortSignal.timeout(Math.ceil(LIMIT.floorMs + LIMIT.times * surveyed.ms));
    const signal = AbortSignal.any([timeout, this.#closing.signal, ...(given.signal ? [given.signal] : [])]);
    const options = { ...given, signal };
    try {
      await this.#tracer.startOver(options, {
        elision: Elision.Reads,
        valueBudget: WHOLE_VALUE_BUDGET,
        keepsChecks: false,
      });
      return await stoppable(options, () => traceTests(this.#tracer, surveyed, tests, options));
    } catch (error) {
      given.signal?.throwIfAborted();
      if (timeout.aborted) return 'the run for them took too long';
      if (error instanceof WhysliceError) return `the run for them failed (${error.message})`;
      throw error;
    }
  }

  /**
   * Starts the run for the suspects so far, as re-runs seldom call for other tests. Gives its end, or nothing if it may
   * not overlap with other runs.
   */
  startEarly(data: LocateData): Promise<unknown> | undefined {
    const { surveyed, evidence } = this.#gathered;
    const { jobs = availableParallelism() } = this.#options;
    const tests = jobs > 1 && surveyed.takesPorts.size === 0 ? testsOf(choicesOf(data, evidence)) : [];
    if (tests.length === 0) return undefined;
    this.#early = this.#trace(tests, { ...this.#options, onProgress: undefined });
    return this.#early.catch(() => {});
  }

  /** A test that has ended otherwise beside other runs may have collided with them, and so gets a run alone. */
  async #traced(tests: Test[]): Promise<TracedTests | string | undefined> {
    const early = await this.#early;
    if (typeof early === 'object' && tests.every((test) => early.tests.has(test))) return early;
    return isStopped(this.#options) ? undefined : this.#trace(tests, this.#options);
  }

  async addTo(data: LocateData): Promise<LocateData> {
    const [{ surveyed, evidence }, options] = [this.#gathered, this.#options];
    const choices = choicesOf(data, evidence);
    if (choices.length === 0) return data;
    const tests = testsOf(choices);
    const traced = await this.#traced(tests);
    if (traced === undefined || isStopped(options)) return { ...data, valuesMissing: 'it was interrupted' };
    if (typeof traced === 'string') return { ...data, valuesMissing: traced };

    const isTestCode = testCodeIn(workingDirectory(options), surveyed, options.include);
    const observer = new Observer(await followMaps(traced.recording, []), evidence.statements, isTestCode);
    const observed = new Map(
      choices.map(({ suspect, statement, failing, passing }) => {
        const [bad, good] = [failing, passing].map((test) => test && traced.tests.get(test));
        return [suspect, bad && observer.observe(statement, suspect.cited, bad, good)];
      }),
    );
    const untrusted = tests.find((test) => !traced.tests.has(test));
    const valuesMissing = untrusted
      ? `"${untrusted.name}" ended otherwise in the run for them`
      : [...observed.values()].some((each) => each?.isPastBudget) && 'the run had stopped keeping them by then';
    const combined = data.rankings.combined.map((suspect) => {
      const values = observed.get(suspect)?.values;
      return values ? { ...suspect, values } : suspect;
    });
    return { ...data, ...(valuesMissing && { valuesMissing }), rankings: { ...data.rankings, combined } };
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#early?.catch(() => {});
  }
}
