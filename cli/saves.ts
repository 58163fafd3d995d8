// Tells the user's saves from what the command itself writes. While nothing runs, any change is the user's. During a
// run, only a change to a source counts, unless the first run has changed that file too.
import { once } from 'node:events';
import path from 'node:path';
import { watch, type FSWatcher } from 'chokidar';
import { isComponent } from '../support/file-kinds.ts';
import { isScript } from '../support/reader.ts';
import { nameFrom } from '../support/source-files.ts';

const PASSED_OVER = /(?:^|\/)(?:node_modules|\.git|\.[^/.][^/]*(?=\/))(?:\/|$)|(?:\.log|\.sw[a-p]|~)$/;
const BUILT = /(?:^|\/)(?:dist|build|out|coverage)\//;

export class Saves {
  isRunning = true;
  /** How many more runs may count as the first. */
  #firstRuns = 5;
  readonly #cwd: string;
  readonly #watcher: FSWatcher;
  readonly #generated = new Set<string>();

  /** `own` are the files that whyslice writes. */
  constructor(cwd: string, own: string[], onSave: (name: string) => void) {
    this.#cwd = cwd;
    const ignored = (file: string): boolean =>
      PASSED_OVER.test(nameFrom(cwd, file)) || own.includes(path.resolve(file));
    this.#watcher = watch(cwd, { ignored, ignoreInitial: true, followSymlinks: false, ignorePermissionErrors: true });
    this.#watcher.on('all', (event, file) => {
      const name = nameFrom(cwd, file);
      if (!event.endsWith('Dir') && this.#isSave(name, event === 'change')) onSave(name);
    });
  }

  /** Rejects if the system lets no more files be watched. */
  async start(): Promise<void> {
    await once(this.#watcher, 'ready');
    // A file that cannot be watched later on, as it has gone again, is no reason to stop.
    this.#watcher.on('error', () => {});
  }

  #isSave(name: string, existed: boolean): boolean {
    if (!this.isRunning) this.#generated.delete(name);
    else if (this.#firstRuns > 0) this.#generated.add(name);
    const isSource = (isScript(name) || isComponent(name)) && !BUILT.test(name) && !this.#generated.has(name);
    return !this.isRunning || (existed && isSource);
  }

  /**
   * Call it when a run has ended. It gives a file that was saved during the first run, by whether it `hasChanged` since it
   * was loaded. The next run then counts as the first, but not for ever, as a test may rewrite a file that it has loaded.
   */
  missed(hasChanged: (name: string) => boolean): string | undefined {
    const name = this.#firstRuns > 1 ? [...this.#generated].find(hasChanged) : undefined;
    this.#firstRuns = name === undefined ? 0 : this.#firstRuns - 1;
    if (name !== undefined) this.#generated.clear();
    return name;
  }

  /** For the sources of a monorepo's other packages. */
  include(names: string[]): void {
    this.#watcher.add(names.filter((name) => name.startsWith('../')).map((name) => path.resolve(this.#cwd, name)));
  }

  close(): Promise<void> {
    return this.#watcher.close();
  }
}
