// Runs the text of a live page's editor, in a copy of the project.
import path from 'node:path';
import { Session, type Examined, type SwitchOptions } from '../../predswitch/session.ts';
import type { StopOptions } from '../../runners/endings/stopping.ts';
import { ProjectCopy } from '../../runners/rerun/copy.ts';
import { inTurn } from '../../support/in-turn.ts';
import { isNamedAsTest } from '../../support/test-files.ts';
import type { Report, RunRequest } from '../../viz/html/report.ts';
import { refuseIfBusy, refuseIfTooLong, refuseUnrepeated } from './limits.ts';
import { reportOfRanks, reportOfRuns, reportOfTests } from './reports.ts';

/** The program that was run last. It lacks a session, or more, if it was refused. */
interface Loaded {
  key: string;
  /** Ends its runs for good. */
  controller: AbortController;
  copy?: ProjectCopy;
  session?: Session;
  examined?: Examined;
}

interface WorkbenchOptions extends StopOptions {
  /** In seconds, for a run with counters. */
  timeout: number;
  /** Set where a run costs so little that each program is held to the step limit first. */
  countsFirst?: boolean;
}

/** A reporter that passes on what the tests print. The page lists their verdicts itself. */
const ONLY_OUTPUT = `data:text/javascript,${encodeURIComponent('export default async function* (events) { for await (const { type, data } of events) if (/^test:std/.test(type)) yield data.message; }')}`;

function whatToRun({ name, others = [], expected }: RunRequest): SwitchOptions {
  const tests = [name, ...others.map((each) => each.name)].filter(isNamedAsTest);
  if (tests.length === 0) return { program: name, expectedOutput: expected || undefined };
  // No name can then be taken for an option.
  return {
    command: [process.execPath, '--test', `--test-reporter=${ONLY_OUTPUT}`, ...tests.map((test) => `./${test}`)],
  };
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
  async #load(order: RunRequest, signal?: AbortSignal): Promise<Required<Loaded>> {
    const { name, text, others = [], expected, isFresh } = order;
    const files = [{ name, text }, ...others];
    const key = JSON.stringify([files, expected]);
    if (!isFresh && this.#loaded?.key === key && this.#loaded.examined && !this.#loaded.controller.signal.aborted)
      return this.#loaded as Required<Loaded>;
    await this.#unload();
    const home = this.#own !== undefined && path.basename(this.#own) === name ? path.dirname(this.#own) : undefined;
    signal?.throwIfAborted();
    const loaded: Loaded = (this.#loaded = { key, controller: new AbortController() });
    const stop = { ...this.#options, signal: loaded.controller.signal };
    const copy = (loaded.copy = await ProjectCopy.of(home, files, stop));
    const options: SwitchOptions = {
      ...stop,
      ...whatToRun(order),
      cwd: copy.cwd,
      strict: true,
      output: 'ignore',
      enclosure: copy.enclosure(this.#own),
    };
    if (this.#options.countsFirst) await refuseIfBusy(options);
    const session = (loaded.session = await Session.open(options, true));
    await refuseIfTooLong(session);
    const [test] = [...session.failing, ...session.tests];
    // The later runs start from copies of this one, which must not have what the first has written.
    await copy.restore(stop);
    const examined = await session.examine(test);
    if (examined.original === undefined) refuseUnrepeated(session.flaky(test));
    return Object.assign(loaded, { copy, session, examined });
  }

  async #carryOut(order: RunRequest, signal?: AbortSignal): Promise<Report> {
    const { session, examined } = await this.#load(order, signal);
    if (order.ranks) return reportOfRanks(session, order.seconds);
    const isOfOne = session.survey.isWhole || order.searches || order.forces.length > 0;
    return isOfOne ? reportOfRuns(session, examined, order) : reportOfTests(session, examined);
  }

  /** One at a time. With `signal` aborted, its runs are ended. */
  run(order: RunRequest, signal?: AbortSignal): Promise<Report> {
    return this.#whenFree(async () => {
      signal?.throwIfAborted();
      const stop = (): void => this.#loaded?.controller.abort();
      signal?.addEventListener('abort', stop);
      try {
        return { ...(await this.#carryOut(order, signal)), title: order.name };
      } finally {
        signal?.removeEventListener('abort', stop);
      }
    });
  }

  close(): Promise<void> {
    return this.#whenFree(() => this.#unload());
  }
}
