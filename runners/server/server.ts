import { Worker } from 'node:worker_threads';
import type { Decision } from '../../analysis/host.ts';
import { WhysliceError } from '../../support/problem.ts';
import type { CountedSource } from '../../trace/counters.ts';
import type { Source } from '../../trace/format.ts';
import type { Launch } from '../../trace/test-notes.ts';
import type {
  Included,
  InstrumenterData,
  InstrumenterMessage,
  InstrumenterRequest,
  LoadedFile,
  Tables,
  TablesRequest,
} from './worker.ts';

/** Visitors recurse, and real code has operator and `else if` chains that are thousands long. */
const STACK_MB = 256;

/** The tree and the output of the largest file that is allowed. */
const HEAP_MB = 8192;

/** The instrumenter of one run. */
export class Server {
  readonly #worker: Worker;
  /** Rejects if the instrumenter refuses a file or fails. */
  readonly failure: Promise<never>;
  /** Resolves once the files that the user has named are found to be in order. */
  readonly ready: Promise<unknown>;

  /** A race with `failure` would keep every message for as long as the server lives. */
  readonly #waiting = new Set<(error: Error) => void>();
  #error: Error | undefined;
  #requests = 0;
  /** Tables are slow to pass between threads, so each comes only once. */
  #sources: Source[] = [];
  #counted: CountedSource[] = [];

  constructor(setup: InstrumenterData) {
    const options = {
      workerData: setup,
      execArgv: ['--no-warnings'],
      resourceLimits: { stackSizeMb: STACK_MB, maxOldGenerationSizeMb: HEAP_MB },
    };
    this.#worker = new Worker(new URL('./worker.bundle.cjs', import.meta.url), options);
    // Each run in progress may be waiting for a message.
    this.#worker.setMaxListeners(0);
    this.failure = new Promise((_, reject) => {
      this.#worker.on('error', reject);
      this.#worker.on('message', (message: InstrumenterMessage) => {
        if (message.type === 'refused') reject(new WhysliceError(message.problem));
        if (message.type !== 'tables') return;
        this.#sources = this.#sources.concat(message.sources);
        this.#counted = this.#counted.concat(message.counted);
      });
    });
    this.ready = this.#await((message) => message.type === 'ready');
    this.ready.catch(() => {});
    this.failure.catch((error: Error) => {
      this.#error = error;
      for (const reject of this.#waiting) reject(error);
    });
  }

  #await(isWanted: (message: InstrumenterMessage) => boolean): Promise<InstrumenterMessage> {
    return new Promise<InstrumenterMessage>((resolve, reject) => {
      const listener = (message: InstrumenterMessage): void => {
        if (!isWanted(message)) return;
        this.#worker.off('message', listener);
        this.#waiting.delete(reject);
        resolve(message);
      };
      if (this.#error !== undefined) return reject(this.#error);
      this.#waiting.add(reject);
      this.#worker.on('message', listener);
    });
  }

  #send(request: InstrumenterRequest): void {
    this.#worker.postMessage(request);
  }

  async #tablesFor(request: TablesRequest): Promise<Tables> {
    const id = this.#requests++;
    this.#send({ ...request, id });
    const message = await this.#await((each) => each.type === 'tables' && each.id === id);
    const { paths, hooked, folded, warnings } = message as InstrumenterMessage & { type: 'tables' };
    const isMeant = ({ path }: { path: string }): boolean => paths.has(path);
    return { sources: this.#sources.filter(isMeant), counted: this.#counted.filter(isMeant), hooked, folded, warnings };
  }

  /** Of the files that have been loaded so far, and of `files`. A file's table is the same object each time. */
  tables(files: Included[] = []): Promise<Tables> {
    return this.#tablesFor({ type: 'tables', files });
  }

  /** The tables of files that are likely to be loaded. They do not count as loaded for that. */
  async foresee(files: string[]): Promise<Source[]> {
    return (await this.#tablesFor({ type: 'foresee', files })).sources;
  }

  /** For each file of the project, as it is first loaded. */
  onLoad(use: (loaded: LoadedFile) => void): void {
    this.#worker.on('message', (message: InstrumenterMessage) => message.type === 'loaded' && use(message));
  }

  draftAhead({ file, bytes }: LoadedFile): void {
    this.#send({ type: 'draft', file, bytes });
  }

  /** For the first runner that is slow to load. An error of `use` is dropped, as that only saves time. */
  onLaunch(use: (launch: Launch) => void): void {
    this.#await((message) => message.type === 'launched')
      .then((message) => use((message as { launch: Launch }).launch))
      .catch(() => {});
  }

  /** Threads that pause are answered one at a time. Returns what stops listening. */
  onPause(choose: (message: InstrumenterMessage & { type: 'paused' }) => Promise<Decision>): () => void {
    let queue = Promise.resolve();
    const listener = (message: InstrumenterMessage): void => {
      if (message.type !== 'paused') return;
      // Its process may be killed meanwhile, and its files gone.
      const decide = (): Promise<Decision> => choose(message).catch(() => 'resume');
      queue = queue.then(decide).then((outcome) => this.#send({ type: 'resume', outcome }));
    };
    this.#worker.on('message', listener);
    return () => void this.#worker.off('message', listener);
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }
}
