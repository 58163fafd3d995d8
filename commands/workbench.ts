// Runs the text of a live page's editor, in a copy of the project.
import path from 'node:path';
import { compare } from '../predswitch/comparison.ts';
import { evaluationsOf } from '../predswitch/experiment.ts';
import { nameOf, parseForce } from '../predswitch/forces.ts';
import { Session, type Examined, type Observation } from '../predswitch/session.ts';
import { searchIn } from '../predswitch/switch.ts';
import type { StopOptions } from '../runners/endings/stopping.ts';
import { Budget } from '../runners/rerun/budget.ts';
import { ProjectCopy } from '../runners/rerun/copy.ts';
import { totalsOf } from '../runners/rerun/outcome.ts';
import { groupBy } from '../support/maps.ts';
import { refuse, WhysliceError } from '../support/problem.ts';
import { plural } from '../support/wording.ts';
import type { Condition, Report, RunRequest } from '../viz/html/report.ts';
import { claimOf } from '../viz/switch.ts';
import { reportOfSwitch } from './switch-page.ts';

/** The page shows no more of one predicate. */
const MOST_INSTANCES = 24;
/** Statements and outcomes. A trace of more would take too long for someone who waits. */
const MOST_EXECUTED = 3_000_000;
const SEARCH_SECONDS = 15;

/** The program that was run last. It lacks a session, or more, if it was refused. */
interface Loaded {
  key: string;
  copy: ProjectCopy;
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

interface WorkbenchOptions extends StopOptions {
  /** In seconds, for a run with counters. */
  timeout: number;
}

export class Workbench {
  /** The user's program, which alone has a project around it. */
  readonly #own: string | undefined;
  readonly #options: WorkbenchOptions;
  #loaded: Loaded | undefined;
  #queue: Promise<unknown> = Promise.resolve();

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
  async #load({ name, text, expected }: RunRequest): Promise<Required<Loaded>> {
    const key = JSON.stringify([name, text, expected]);
    if (this.#loaded?.key === key && this.#loaded.examined) return this.#loaded as Required<Loaded>;
    await this.#unload();
    const home = this.#own !== undefined && path.basename(this.#own) === name ? path.dirname(this.#own) : undefined;
    const copy = await ProjectCopy.of(home, name, text, this.#options);
    const loaded: Loaded = (this.#loaded = { key, copy });
    const options = {
      ...this.#options,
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
    const { stopped, signal } = session.survey.finished;
    if (stopped === 'timed-out')
      refuse(
        'runaway',
        `The program was stopped after ${plural(options.timeout, 'second')}`,
        'Look for a loop that never ends. `{ timeout: SECONDS }` gives it more.',
      );
    if (signal !== null || test === undefined)
      refuse(
        'runaway',
        `The program ${signal ? `was stopped by ${signal}` : 'ran no test'}`,
        'It may have run out of memory.',
      );
    const executed = [...totalsOf([...test.early.counts, ...test.late.counts]).values()].reduce((a, b) => a + b, 0);
    if (executed > MOST_EXECUTED)
      refuse(
        'too-large',
        'The program runs too long to explore live',
        'Give it a smaller input, or write the HTML report of `slice()`.',
      );
    const examined = await session.examine(test);
    if (examined.original === undefined) throw new WhysliceError(session.flaky(test));
    return Object.assign(loaded, { session, examined });
  }

  async #search(session: Session, examined: Examined): ReturnType<typeof searchIn> {
    if (examined.original!.outcome === 'passed')
      refuse(
        'no-failure',
        'The program succeeds as it is',
        'Add an assertion that fails, or say what it should print.',
      );
    return searchIn(session, examined, new Budget(SEARCH_SECONDS), true);
  }

  async #carryOut(order: RunRequest): Promise<Report> {
    const { session, examined } = await this.#load(order);
    const userForces = order.forces.map((text) => parseForce(session.predicates, text));
    const { searched, explained = [] } = order.searches ? await this.#search(session, examined) : {};
    const summary = searched && [
      ...explained.map(({ critical }) => claimOf(critical)),
      `${explained.length === 0 ? 'No single flip makes it succeed. ' : ''}Tried ${searched.tried} of ${plural(searched.total, 'instance')}.`,
    ];
    const comparison = await compare(session, examined, explained, userForces);
    const report = await reportOfSwitch(comparison, summary ?? [], session.engine.warnings);
    const observations = [comparison.original, ...comparison.switched.map(({ observation }) => observation)];
    return {
      ...report,
      title: order.name,
      runs: report.runs.map((run, i) => ({ ...run, conditions: conditionsOf(session, observations[i]) })),
    };
  }

  /** One at a time. */
  run(order: RunRequest): Promise<Report> {
    const report = this.#queue.then(() => this.#carryOut(order));
    this.#queue = report.catch(() => {});
    return report;
  }

  async close(): Promise<void> {
    await this.#queue;
    await this.#unload();
  }
}
