// A Vitest worker that does not end with its file, but resets itself and takes the next. If it cannot, it ends as usual.
import { createRequire } from 'node:module';
import { setImmediate as turn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { Checkpoint } from '../child/checkpoint.ts';
import { identity } from '../child/client.ts';
import { Page } from '../child/page.ts';
import { rewind } from '../child/pins.ts';
import { active } from '../child/runtimes.ts';
import { root } from '../child/scopes.ts';
import { beginRun } from '../child/warm.ts';
import { mainProcess } from './adapter.ts';
import { answerLocally, type Caller } from './vitest-calls.ts';
import { reachMainProcess, type Channel, type Instruction, type Ready } from './vitest-channel.ts';
import { Modules, type Loader, type ModuleState } from './vitest-modules.ts';

export interface WorkerState extends Caller, ModuleState {
  filepath?: string;
  /** From Vitest 4 on, the worker goes through this very list, and so runs what is added to it. */
  ctx: { files: { filepath: string }[] };
}

export interface KeptRunner {
  config: { bail?: number };
  moduleRunner?: Loader;
  /** Its name before Vitest 4. */
  __vitest_executor?: Loader;
  onBeforeCollect?(paths: string[]): unknown;
  onAfterRunFiles?(): unknown;
}

interface Api {
  vi: Record<(typeof UNDO)[number], () => void>;
  expect: { addSnapshotSerializer(serializer: unknown): void };
  chai: { Assertion: object; config: object };
}

type StartTests = (files: string[], runner: KeptRunner) => Promise<unknown>;

const UNDO = ['useRealTimers', 'restoreAllMocks', 'unstubAllEnvs', 'unstubAllGlobals', 'resetConfig'] as const;
/** The standard streams, and the ways to the main process. */
const CHANNELS = /^(?:PipeWrap|TTYWrap|MessagePort)$/;
/** A server that the last hook has closed takes some turns of the event loop to go. */
const MOST_TURNS = 4;
const globals = globalThis as unknown as Record<string | symbol, unknown>;
const activeResources = process.getActiveResourcesInfo.bind(process);

export const workerState = (): WorkerState | undefined => globals.__vitest_worker__ as WorkerState | undefined;

/** What `expect.extend` and `expect.addEqualityTesters` add to. */
function matcherObjects({ expect, chai }: Api): unknown[] {
  const { matchers, customEqualityTesters } = (globals[Symbol.for('$$jest-matchers-object')] ?? {}) as Record<
    string,
    unknown
  >;
  return [expect, chai.Assertion, chai.config, matchers, customEqualityTesters];
}

async function becomesIdle(): Promise<boolean> {
  for (let i = 0; i < MOST_TURNS; i++) {
    await turn();
    if (activeResources().every((name) => CHANNELS.test(name))) return true;
  }
  return false;
}

class KeptWorker {
  readonly #api = globals.__vitest_index__ as Api;
  readonly #channel: Channel<Ready, Instruction>;
  readonly #page = Page.find();
  readonly #modules: Modules;
  readonly #checkpoint: Checkpoint;
  /** Vitest has no way to take one back. */
  #hasSerializers = false;

  constructor(channel: Channel<Ready, Instruction>, state: WorkerState, loader: Loader) {
    this.#channel = channel;
    answerLocally(state);
    this.#modules = new Modules(state, loader, (load) =>
      this.#checkpoint.including(() => this.#page?.including(load) ?? load()),
    );
    const { expect } = this.#api;
    const { addSnapshotSerializer: add } = expect;
    expect.addSnapshotSerializer = (serializer) => ((this.#hasSerializers = true), add(serializer));
    this.#checkpoint = new Checkpoint([this.#api.vi, ...matcherObjects(this.#api), ...(this.#page?.objects ?? [])]);
  }

  async #reset(): Promise<boolean> {
    try {
      for (const name of UNDO) this.#api.vi[name]();
      if (!this.#checkpoint.restore() || this.#page?.restore() === false) return false;
      rewind();
      if (!(await becomesIdle())) return false;
      this.#modules.forget();
      root.forget();
      return true;
    } catch {
      return false; // The run has broken something that the reset needs.
    }
  }

  /** Reports the file that has ended, and gives the next. Nothing if the worker is to end. */
  async next(): Promise<string | undefined> {
    for (let isReady = await this.#reset(); isReady;) {
      const holdsState = this.#modules.hasPackages || this.#page !== undefined || this.#hasSerializers;
      this.#channel.send({ stream: identity, holdsState });
      const instruction = await this.#channel.receive();
      if (instruction?.orders !== undefined) beginRun(instruction.orders);
      if (instruction?.file !== undefined) return instruction.file;
      isReady = instruction !== undefined;
      if (isReady) active().finish();
    }
    active().finish();
    this.#channel.close();
    return undefined;
  }
}

async function startTestsOf(directory: string): Promise<StartTests> {
  const main = createRequire(`${directory}/`).resolve('@vitest/runner');
  return ((await import(pathToFileURL(main).href)) as { startTests: StartTests }).startTests;
}

export function keepWorker(runner: KeptRunner, state: WorkerState): void {
  const { directory, major } = mainProcess()!;
  let worker: KeptWorker | undefined;
  let startTests: StartTests | undefined;
  let isRepeating = false;
  // With it, a failure would cancel the worker for good.
  runner.config.bail = 0;

  runner.onBeforeCollect ??= () => {};
  wrapMethod(runner as Required<KeptRunner>, 'onBeforeCollect', async (_, proceed) => {
    const loader = runner.moduleRunner ?? runner.__vitest_executor;
    if (worker === undefined && Modules.canReset(state, loader) && globals.__vitest_index__ !== undefined) {
      if (major! < 4) startTests = await startTestsOf(directory!);
      worker = new KeptWorker(await reachMainProcess(), state, loader!);
    }
    return proceed();
  });

  runner.onAfterRunFiles ??= () => {};
  wrapMethod(runner as Required<KeptRunner>, 'onAfterRunFiles', async (_, proceed) => {
    await proceed();
    if (worker === undefined || isRepeating) return;
    for (let file; (file = await worker.next()) !== undefined;) {
      if (startTests === undefined) return void state.ctx.files.push({ ...state.ctx.files[0], filepath: file });
      isRepeating = true;
      await startTests([(state.filepath = file)], runner);
    }
  });
}
