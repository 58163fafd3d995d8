// Vitest's main process in a re-run. If it is warm, it keeps all that it has compiled, and one worker with its packages.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { slashed } from '../../support/places.ts';
import { orders, settings } from '../child/client.ts';
import { awaitOrders, isWarm } from '../child/warm.ts';
import { STREAMS, type Orders, type Readiness } from '../protocol.ts';
import { wantedFiles } from './adapter.ts';
import { listen, type Channel, type Instruction, type Ready } from './vitest-channel.ts';

export interface RunningProject {
  config: {
    pool: string;
    globalSetup?: string | string[];
    /** Before Vitest 4, these choose another pool or environment for some files. */
    poolMatchGlobs?: [glob: string, pool: string][];
    environmentMatchGlobs?: unknown[];
  };
}

/** A file of tests in one project. Vitest 1 has only the pair. */
type Specification = { project?: RunningProject; moduleId?: string } & Partial<[RunningProject, string]>;

export interface RunningVitest extends RunningProject {
  projects: RunningProject[];
  pool?: { close?(): Promise<void> };
  runFiles(specifications: Specification[]): Promise<unknown>;
  globTestSpecifications?(files: string[]): Promise<Specification[]>;
  /** Its name before Vitest 3. */
  globTestFiles?(files: string[]): Promise<Specification[]>;
}

interface Worker {
  /** Equal for the files that it can run. */
  kind: string;
  channel: Channel<Instruction, Ready>;
  ready: Ready;
  /** Vitest's run of its first file, which lasts for as long as the worker is kept. */
  running: Promise<void>;
}

/** The comments with which a file chooses its own environment or options. */
const PRAGMA = /@(?:(?:vitest|jest)-environment|module-tag).*/g;

const fileOf = (specification: Specification): string => specification.moduleId ?? specification[1]!;

/** Vitest takes the files on its command line as parts of names, and adds ours to the user's. */
function onlyWanted(all: Specification[]): Specification[] {
  const files = wantedFiles()?.map((file) => slashed(file));
  const wanted = all.filter((each) => files?.includes(fileOf(each)));
  return files?.every((file) => wanted.some((each) => fileOf(each) === file)) ? wanted : all;
}

class Workers {
  readonly #main: RunningVitest;
  readonly #runFiles: (specifications: Specification[]) => unknown;
  readonly #kinds = new Map<Specification, string>();
  #onWorker: (channel: Worker['channel']) => void = () => {};
  readonly #isListening = listen((channel) => this.#onWorker(channel));
  #kept: Worker | undefined;

  constructor(main: RunningVitest, runFiles: (specifications: Specification[]) => unknown) {
    this.#main = main;
    this.#runFiles = runFiles;
  }

  get ready(): Ready | undefined {
    return this.#kept?.ready;
  }

  #kindOf(specification: Specification): string {
    if (!this.#kinds.has(specification)) {
      const [project, file] = [specification.project ?? specification[0]!, fileOf(specification)];
      const { poolMatchGlobs, environmentMatchGlobs } = project.config;
      const pragmas = readFileSync(file, 'utf8').match(PRAGMA)?.join() ?? '';
      const isOwn = poolMatchGlobs?.length || environmentMatchGlobs?.length || pragmas.includes('@module-tag');
      this.#kinds.set(specification, `${this.#main.projects.indexOf(project)} ${isOwn ? file : pragmas}`);
    }
    return this.#kinds.get(specification)!;
  }

  async #inNewWorkers(specifications: Specification[], given: Orders): Promise<void> {
    writeFileSync(settings.orders!, JSON.stringify(given));
    await this.#runFiles(specifications);
    // They have written all their notes only once they are gone.
    await this.#main.pool?.close?.();
    this.#main.pool = undefined;
  }

  async #release(): Promise<void> {
    const worker = this.#kept;
    this.#kept = undefined;
    worker?.channel.close();
    await worker?.running;
  }

  async #start(specification: Specification): Promise<void> {
    const connected = new Promise<Worker['channel']>((resolve) => (this.#onWorker = resolve));
    const running = this.#inNewWorkers([specification], orders);
    const channel = await Promise.race([connected, running]);
    const ready = channel && (await channel.receive());
    if (ready) this.#kept = { kind: this.#kindOf(specification), channel, ready, running };
    else await running;
  }

  async #instruct(worker: Worker, instruction: Instruction): Promise<void> {
    worker.channel.send(instruction);
    const ready = await worker.channel.receive();
    if (ready === undefined) await this.#release();
    else worker.ready = ready;
  }

  /** Tells whether it has tried to keep a worker. */
  async run(specifications: Specification[]): Promise<boolean> {
    const kinds = new Set(orders.worker && wantedFiles() ? specifications.map((each) => this.#kindOf(each)) : []);
    const mayKeep = kinds.size === 1 && (await this.#isListening);
    const earlier = this.#kept;
    if (earlier !== undefined && (!mayKeep || orders.worker === 'new' || !kinds.has(earlier.kind))) {
      await this.#release();
      // What it notes as it ends is no part of this run.
      rmSync(`${settings.directory}/${STREAMS}/${earlier.ready.stream}.notes`, { force: true });
    }
    if (!mayKeep) await this.#inNewWorkers(specifications, { ...orders, worker: undefined });
    for (const [i, specification] of mayKeep ? specifications.entries() : []) {
      if (orders.worker === 'new') await this.#release();
      if (this.#kept === undefined) await this.#start(specification);
      else await this.#instruct(this.#kept, { file: fileOf(specification), orders: i === 0 ? orders : undefined });
    }
    if (this.#kept !== undefined) await this.#instruct(this.#kept, {});
    return mayKeep;
  }
}

export function repeatRuns(main: RunningVitest): void {
  const find = (main.globTestSpecifications ?? main.globTestFiles)?.bind(main);
  if (typeof main.runFiles !== 'function') return;
  const found = new Map<string, Specification[]>();
  const configs = [main, ...main.projects].map(({ config }) => config);
  const facts: Readiness = {
    runsAnyFile: true,
    hasGlobalSetUp: configs.some(({ globalSetup }) => globalSetup?.length),
    startsProcesses: configs.every(({ pool, poolMatchGlobs }) => pool === 'forks' && !poolMatchGlobs?.length),
  };
  wrapMethod(main, 'runFiles', async (_, proceed, args) => {
    let specifications = (args[0] = onlyWanted(args[0]));
    if (!isWarm || find === undefined) return proceed();
    const workers = new Workers(main, (some) => ((args[0] = some), proceed()));
    for (let files = wantedFiles(); ;) {
      if (files !== undefined) found.set(files.join(), specifications);
      const keepsWorker = await workers.run(specifications);
      awaitOrders(0, () => true, { ...facts, keepsWorker, ...workers.ready });
      files = wantedFiles();
      if (files !== undefined) specifications = found.get(files.join()) ?? onlyWanted(await find(files));
    }
  });
}
