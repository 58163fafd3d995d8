// Instruments files before a process asks for them, on a core that would be idle.
import { setImmediate as turn } from 'node:timers/promises';
import { resolveModule } from './resolve.ts';

/** With less text than this, a run would hardly wait for the instrumenter anyway. */
const LEAST_BYTES = 100_000;
/** A smaller file is quickly instrumented once it is asked for, and a large suite has thousands that never will be. */
const LEAST_FILE_BYTES = 2000;
/** The tests that fail may load only a small part of a large project. */
const MOST = { bytes: 4_000_000, files: 400 };
/** A `require` that is indented may well be inside a function that is never called. */
const REQUIRED = /^(?:[\w}].*?)?\brequire\(['"]([^'"]+)['"]\)/gm;

export class Ahead {
  readonly #draft: (file: string) => string | undefined;
  /** In the order to draft them. */
  readonly #files = new Set<string>();
  readonly #next = this.#files.values();
  #taken = 0;
  #offeredBytes = 0;
  #draftedBytes = 0;
  #isBusy = false;
  #isStopped = false;

  /** `draft` gives the text of the file, or nothing if that is to run plain. */
  constructor(draft: (file: string) => string | undefined) {
    this.#draft = draft;
  }

  /** For a file that another run has loaded. What it requires is drafted too, since that run has not told of packages. */
  async offer(file: string, bytes: number): Promise<void> {
    if (bytes < LEAST_FILE_BYTES) return;
    this.#files.add(file);
    this.#offeredBytes += bytes;
    if (this.#isBusy || this.#offeredBytes < LEAST_BYTES) return;
    this.#isBusy = true;
    while (
      !this.#isStopped &&
      this.#taken < Math.min(this.#files.size, MOST.files) &&
      this.#draftedBytes < MOST.bytes
    ) {
      this.#take();
      await turn();
    }
    this.#isBusy = false;
  }

  #take(): void {
    const file = this.#next.next().value!;
    const text = this.#draft(file) ?? '';
    this.#taken++;
    this.#draftedBytes += text.length;
    for (const [, specifier] of text.matchAll(REQUIRED)) {
      const required = resolveModule(specifier, file);
      if (required !== undefined) this.#files.add(required);
    }
  }

  /** Once it is known which files are needed, the others would only hold those up. */
  stop(): void {
    this.#isStopped = true;
  }
}
