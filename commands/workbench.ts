// Runs the text of a live page's editor, in a copy of the project.
import path from 'node:path';
import { compare } from '../predswitch/comparison.ts';
import { evaluationsOf } from '../predswitch/experiment.ts';
import { allForcings } from '../predswitch/forced.ts';
import { nameOf, parseForce, type UserForce } from '../predswitch/forces.ts';
import type { Searched } from '../predswitch/result.ts';
import { Session, type Examined, type Observation } from '../predswitch/session.ts';
import { searchIn } from '../predswitch/switch.ts';
import type { StopOptions } from '../runners/endings/stopping.ts';
import { Budget } from '../runners/rerun/budget.ts';
import { ProjectCopy } from '../runners/rerun/copy.ts';
import { totalsOf } from '../runners/rerun/outcome.ts';
import { withoutSecrets } from '../runners/standings.ts';
import { inTurn } from '../support/in-turn.ts';
import { groupBy } from '../support/maps.ts';
import { refuse, WhysliceError } from '../support/problem.ts';
import { clip, plural } from '../support/wording.ts';
import { SEARCH_SECONDS, type Condition, type Report, type RunRequest, type ShownRun } from '../viz/html/report.ts';
import { claimOf } from '../viz/switch.ts';
import { reportOfSwitch } from './switch-page.ts';

/** The page shows no more of one predicate. */
const MOST_INSTANCES = 24;
/** Statements and outcomes. A trace of more would take too long for someone who waits. */
const MOST_EXECUTED = 3_000_000;
/** Of a program that was stopped. */
const SHOWN_OUTPUT = 200;

/** The program that was run last. It lacks a session, or more, if it was refused. */
interface Loaded {
  key: string;
  /** Ends its runs for good. */
  controller: AbortController;
  copy?: ProjectCopy;
  session?: Session;
  examined?: Examined;
}

function conditionsOf(session: Session, observation: Observation): Condition[] {
  const known = evaluationsOf(session, observation).filter(({ outcome }) => outcome !== undefined);
  return [...groupBy(known, ({ predicate }) => predicate)].map(([{ file, line, name, text }, all]) => ({
    file,
    line,
    name,
    text,
    count: all.length,
    instances: all.slice(0, MOST_INSTANCES).map(({ predicate, number, isSetUp, outcome, isForced, describe }) => ({
      name: nameOf({ predicate, instances: [number], isSetUp }),
      number,
      outcome: outcome!,
      isForced,
      why: describe(),
    })),
  }));
}

/** Counters find that out quickly, while a trace of it would be long and say nothing. */
async function refuseIfEndless(session: Session, { test, prepared }: Examined, userForces: UserForce[]): Promise<void> {
  if (userForces.length === 0) return;
  const forces = allForcings(userForces, session.settingOf([test]));
  const { tests } = await session.engine.rerun(prepared, [test], { forces });
  if (tests.get(test)!.outcome === 'timed-out')
    refuse('runaway', 'With that outcome forced, the program does not end', 'The page still shows the run before it.');
}

function endOfSearch({ tried, total, ending }: Searched, found: number): string {
  const count = `Tried ${tried} of ${plural(total, 'instance')}.`;
  if (ending === 'flaky') return 'The program does not run the same way each time, so nothing is claimed.';
  if (tried < total) return `The search ended early, so a flip that was not tried may make it succeed. ${count}`;
  return found === 0 ? `No single flip makes it succeed. ${count}` : count;
}

/** A student expects to see all that a terminal would show. Of a long output, only the end of that is known. */
function withErrorOutput(run: ShownRun, { rerun, recording }: Observation): ShownRun {
  const { stdout, tail } = rerun.finished;
  if (stdout.endsWith(tail)) return run;
  const output = withoutSecrets(
    tail,
    recording.trace.files.map(({ source }) => source),
  );
  const hasAsserted = run.verdict!.isGood && /^Assertion failed/m.test(tail) && !stdout.includes('Assertion failed');
  const message = hasAsserted
    ? 'A console.assert has failed, but that only prints. Use assert to make it fail.'
    : run.verdict!.message;
  return { ...run, output, verdict: { ...run.verdict!, message } };
}

interface WorkbenchOptions extends StopOptions {
  /** In seconds, for a run with counters. */
  timeout: number;
}

export class Workbench {
  /** The user's program, which alone has a project around it. */
  readonly #own: string | undefined;
  readonly #options: WorkbenchOptions;
  #loaded: Loaded | undefined;
  readonly #whenFree = inTurn();

  constructor(own: string | undefined, options: WorkbenchOptions) {
    this.#own = own;
    this.#options = options;
  }

  async #unload(): Promise<void> {
    const { session, copy } = this.#loaded ?? {};
    this.#loaded = undefined;
    await session?.engine.close();
    await copy?.remove();
  }

  /** Forcing and searching use the same program again and again, so the last one stays ready. */
  async #load({ name, text, expected, isFresh }: RunRequest, signal?: AbortSignal): Promise<Required<Loaded>> {
    const key = JSON.stringify([name, text, expected]);
    if (!isFresh && this.#loaded?.key === key && this.#loaded.examined && !this.#loaded.controller.signal.aborted)
      return this.#loaded as Required<Loaded>;
    await this.#unload();
    const home = this.#own !== undefined && path.basename(this.#own) === name ? path.dirname(this.#own) : undefined;
    signal?.throwIfAborted();
    const loaded: Loaded = (this.#loaded = { key, controller: new AbortController() });
    const stop = { ...this.#options, signal: loaded.controller.signal };
    const copy = (loaded.copy = await ProjectCopy.of(home, name, text, stop));
    const options = {
      ...stop,
      program: name,
      cwd: copy.cwd,
      strict: true,
      expectedOutput: expected || undefined,
    };
    const session = (loaded.session = await Session.open(
      { ...options, output: 'ignore' },
      true,
      copy.enclosure(this.#own),
    ));

    const [test] = [...session.failing, ...session.tests];
    const { stopped, signal: killer, stdout } = session.survey.finished;
    if (stopped === 'timed-out')
      refuse(
        'runaway',
        `The program was stopped after ${plural(options.timeout, 'second')}`,
        `Look for a loop that never ends. \`{ timeout: SECONDS }\` gives it more.${stdout && ` It had printed ${JSON.stringify(clip(withoutSecrets(stdout.slice(0, 2 * SHOWN_OUTPUT), session.survey.counted), SHOWN_OUTPUT))}.`}`,
      );
    if (killer !== null || test === undefined)
      refuse(
        'runaway',
        `The program ${killer ? `was stopped by ${killer}` : 'ran no test'}`,
        'It may have run out of memory.',
      );
    const executed = [...totalsOf([...test.early.counts, ...test.late.counts]).values()].reduce((a, b) => a + b, 0);
    if (executed > MOST_EXECUTED)
      refuse(
        'too-large',
        'The program runs too long to explore live',
        'Give it a smaller input, or write the HTML report of `slice()`.',
      );
    // The later runs start from copies of this one, which must not have what the first has written.
    await copy.restore(stop);
    const examined = await session.examine(test);
    if (examined.original === undefined) throw new WhysliceError(session.flaky(test));
    return Object.assign(loaded, { copy, session, examined });
  }

  async #search(session: Session, examined: Examined, seconds = SEARCH_SECONDS): ReturnType<typeof searchIn> {
    if (examined.original!.outcome === 'passed')
      refuse(
        'no-failure',
        'The program succeeds as it is',
        'Add an assertion that fails, or say what it should print.',
      );
    return searchIn(session, examined, new Budget(seconds), true);
  }

  async #carryOut(order: RunRequest, signal?: AbortSignal): Promise<Report> {
    const { session, examined } = await this.#load(order, signal);
    const userForces = order.forces.map((text) => parseForce(session.predicates, text));
    await refuseIfEndless(session, examined, userForces);
    const { searched, explained = [] } = order.searches ? await this.#search(session, examined, order.seconds) : {};
    const summary = searched && [
      ...explained.map(({ critical }) => claimOf(critical)),
      endOfSearch(searched, explained.length),
    ];
    const comparison = await compare(session, examined, explained, userForces);
    const report = await reportOfSwitch(comparison, summary ?? [], session.engine.warnings);
    const observations = [comparison.original, ...comparison.switched.map(({ observation }) => observation)];
    return {
      ...report,
      title: order.name,
      isSearchCut: searched?.ending === 'budget',
      runs: report.runs.map((run, i) => ({
        ...withErrorOutput(run, observations[i]),
        conditions: conditionsOf(session, observations[i]),
      })),
    };
  }

  /** One at a time. With `signal` aborted, its runs are ended. */
  run(order: RunRequest, signal?: AbortSignal): Promise<Report> {
    return this.#whenFree(async () => {
      signal?.throwIfAborted();
      const stop = (): void => this.#loaded?.controller.abort();
      signal?.addEventListener('abort', stop);
      try {
        return await this.#carryOut(order, signal);
      } finally {
        signal?.removeEventListener('abort', stop);
      }
    });
  }

  close(): Promise<void> {
    return this.#whenFree(() => this.#unload());
  }
}
