// Writes down each task's result, so that a search which was cut short need not run it again. Like the cache, it only
// saves time: what it cannot read or write, it passes over.
import fs from 'node:fs';
import path from 'node:path';
import { attempt, cacheFolder } from '../../runners/cache-folder.ts';
import { termsOf } from '../../runners/queue/terms.ts';
import { messageOf, placeOf } from '../../runners/tests/endings.ts';
import type { Survey } from '../../runners/tests/survey.ts';
import { digestOf } from '../../support/digest.ts';
import { rootOf, workingDirectory } from '../../support/paths.ts';
import type { LocalisationOptions } from '../options.ts';
import { isResultOf, type Executor, type Task, type TaskResult } from './tasks.ts';

const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
const JOURNAL = /^search-[\da-f]+\.jsonl$/;
const LOCK_FILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock'];

/** All that a result is known to depend on. */
function keyOf(options: LocalisationOptions, surveyed: Survey): string {
  const cwd = workingDirectory(options);
  const locks = LOCK_FILES.map((name) => attempt(() => fs.readFileSync(path.join(rootOf(cwd), name), 'utf8')));
  const commands = surveyed.parts.map(({ job }) => [job.command, job.orders?.expected]);
  const tests = surveyed.tests
    .map((test) => JSON.stringify([test.file, test.key, test.verdict, messageOf(test), placeOf(test)?.line]))
    .sort();
  return digestOf([termsOf(options, surveyed).hash, process.version, cwd, options.timeout, locks, commands, tests]);
}

function sweep(folder: string): void {
  for (const name of fs.readdirSync(folder).filter((each) => JOURNAL.test(each))) {
    const file = path.join(folder, name);
    if (Date.now() - fs.statSync(file).mtimeMs > KEPT_MS) fs.rmSync(file);
  }
}

export class Journal implements Executor {
  /** How many results came from an earlier search. */
  resumed = 0;
  readonly #executor: Executor;
  readonly #file: string | undefined;
  readonly #earlier = new Map<string, unknown>();

  constructor(executor: Executor, options: LocalisationOptions, surveyed: Survey) {
    this.#executor = executor;
    const folder = cacheFolder();
    if (folder === undefined) return;
    attempt(() => sweep(folder));
    const file = (this.#file = path.join(folder, `search-${keyOf(options, surveyed)}.jsonl`));
    if (options.resume === false) this.discard();
    for (const line of attempt(() => fs.readFileSync(file, 'utf8').split('\n')) ?? [])
      attempt(() => this.#earlier.set(...(JSON.parse(line) as [string, unknown])));
  }

  get width(): number {
    return this.#executor.width;
  }

  async execute<T extends Task>(task: T): Promise<TaskResult<T> | undefined> {
    const key = digestOf(task);
    const earlier = this.#earlier.get(key);
    if (isResultOf(task, earlier)) {
      this.resumed++;
      return earlier;
    }
    const result = await this.#executor.execute(task);
    // The line break comes first, so that a line which a kill has torn spoils no other.
    if (result !== undefined && this.#file !== undefined)
      attempt(() => fs.appendFileSync(this.#file!, `\n${JSON.stringify([key, result])}`, { mode: 0o600 }));
    return result;
  }

  discard(): void {
    if (this.#file !== undefined) attempt(() => fs.rmSync(this.#file!));
  }
}
