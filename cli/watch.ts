// `--watch`: answers again after each save. The files of the tests that failed run first, as they are what the user is mending.
import { fstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import picocolors from 'picocolors';
import { attempt } from '../runners/cache-folder.ts';
import { catchSignals, interruption } from '../runners/endings/interruption.ts';
import { onlyFilesOf } from '../runners/tests/selection.ts';
import type { Found, SuiteOptions } from '../runners/tests/suite.ts';
import { workingDirectory } from '../support/paths.ts';
import { problemOf } from '../support/problem.ts';
import { readSource } from '../support/source-files.ts';
import { plural } from '../support/wording.ts';
import { identityOf, isFailing } from '../trace/tests/results.ts';
import { printable } from '../viz/printable.ts';
import { BAD_USAGE, tellError, wantsColor } from './console.ts';

/** What each round adds to the options of a command. */
export type Round = Pick<SuiteOptions, 'signal' | 'stdin' | 'only' | 'onSurvey'>;

export interface Watched {
  /** For all the tests. */
  answer(round: Round): Promise<void>;
  /** Tells the story of a failure. If it is `answer` itself, that is not asked as well while a test still fails. */
  retell?(round: Round): Promise<void>;
  /** The files that it writes. */
  outputs: (string | undefined)[];
}

export const WATCH = ['--watch', 'answer again after each save, starting with the tests that failed'] as const;

/** An editor may save several files, or one in several writes. */
const SETTLE_MS = 100;
/** The system tells of a run's last writes a little after its end. */
const LATE_MS = 250;

const colors = picocolors.createColors(wantsColor(process.stderr));
const say = (text: string): void => void process.stderr.write(`${text}\n`);

class Rounds {
  /** Of the latest run of all the tests, and of the latest run of any. */
  whole: Found | undefined;
  latest: Found | undefined;
  readonly #watched: Watched;
  /** A pipe can be read only once, and may never end. */
  readonly #stdin = attempt(() => (fstatSync(0).isFile() ? readFileSync(0) : undefined)) ?? '';

  constructor(watched: Watched) {
    this.#watched = watched;
  }

  /** Whether a test of those files still fails. If none does, there is no story to wait for. */
  async #retell(signal: AbortSignal): Promise<boolean> {
    const failed = this.latest?.tests.filter(isFailing) ?? [];
    const only = this.whole && onlyFilesOf(this.whole.tests, failed);
    if (only === undefined || this.#watched.retell === undefined) return false;
    const mended = new AbortController();
    const onSurvey = (survey: Found): void => {
      this.latest = survey;
      const passing = new Set(survey.tests.filter(({ verdict }) => verdict === 'passed').map(identityOf));
      const { length } = failed.filter((test) => passing.has(identityOf(test)));
      if (length > 0)
        say(colors.green(`✓ ${plural(length, 'test')} that failed now ${length === 1 ? 'passes' : 'pass'}.`));
      if (!survey.tests.some((test) => isFailing(test) && test.key !== '')) mended.abort();
    };
    try {
      await this.#watched.retell({
        signal: AbortSignal.any([signal, mended.signal]),
        stdin: this.#stdin,
        only,
        onSurvey,
      });
      return true;
    } catch (error) {
      if (!mended.signal.aborted) throw error;
      return false;
    }
  }

  async next(signal: AbortSignal): Promise<void> {
    const { answer, retell } = this.#watched;
    if (((await this.#retell(signal)) && retell === answer) || interruption() !== undefined) return;
    await answer({ signal, stdin: this.#stdin, onSurvey: (survey) => (this.whole = this.latest = survey) });
  }
}

/** It ends at a signal, with the exit code of its last answer. */
export async function watching(watched: Watched): Promise<void> {
  const cwd = workingDirectory({});
  const rounds = new Rounds(watched);
  let [saved, round] = [new Set<string>(), new AbortController()];
  const onSave = (name: string): void => void (saved.add(name), round.abort());
  const own = watched.outputs.flatMap((file) => (file === undefined ? [] : path.resolve(cwd, file)));
  const saves = new (await import('./saves.ts')).Saves(cwd, own, onSave);
  const hasChanged = (name: string): boolean =>
    rounds.latest?.counted.some((each) => each.path === name && attempt(() => readSource(name)) !== each.text) ?? false;
  const release = catchSignals(() => saves.isRunning || round.abort());
  try {
    await saves.start();
    for (let isFirst = true; ; isFirst = false) {
      const { signal } = round;
      await rounds.next(signal).catch((error: unknown) => {
        if (signal.aborted) return;
        // No save mends a flag.
        if (isFirst && problemOf(error).code === 'usage') throw error;
        process.exitCode = BAD_USAGE;
        tellError(error);
      });
      if (interruption() !== undefined) return;
      saves.include(rounds.latest?.counted.map((each) => each.path) ?? []);
      if (!signal.aborted) say(colors.dim('\nWatching for changes. Ctrl-C stops.'));
      await delay(LATE_MS);
      const missed = saves.missed(hasChanged);
      if (missed !== undefined) onSave(missed);
      saves.isRunning = false;
      if (!signal.aborted && interruption() === undefined)
        await new Promise((resolve) => signal.addEventListener('abort', resolve));
      await delay(SETTLE_MS);
      if (interruption() !== undefined) return;
      const [first, ...others] = saved;
      say(colors.bold(`\n── ${printable(first)}${others.length > 0 ? ` and ${others.length} more` : ''} changed ──\n`));
      [saved, round, saves.isRunning] = [new Set(), new AbortController(), true];
    }
  } finally {
    release();
    await saves.close();
  }
}
