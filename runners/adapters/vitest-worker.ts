// A Vitest worker that does not end with its file, but resets itself and takes the next. If it cannot, it ends as usual.
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import type { Global } from '../child/checkpoint.ts';
import { identity } from '../child/client.ts';
import { KeptRealm, type Expect } from '../child/kept-realm.ts';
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
  expect: Expect;
  chai: { Assertion: object; config: object };
}

type StartTests = (files: string[], runner: KeptRunner) => Promise<unknown>;

const UNDO = ['useRealTimers', 'restoreAllMocks', 'unstubAllEnvs', 'unstubAllGlobals', 'resetConfig'] as const;
const globals = globalThis as Global;

export const workerState = (): WorkerState | undefined => globals.__vitest_worker__ as WorkerState | undefined;

class KeptWorker {
  readonly #api = globals.__vitest_index__ as Api;
  readonly #channel: Channel<Ready, Instruction>;
  readonly #realm: KeptRealm;
  readonly #modules: Modules;

  constructor(channel: Channel<Ready, Instruction>, state: WorkerState, loader: Loader) {
    const { vi, expect, chai } = this.#api;
    this.#channel = channel;
    answerLocally(state);
    this.#realm = new KeptRealm(globals);
    this.#realm.watchMatchers(expect, vi, chai.Assertion, chai.config);
    this.#modules = new Modules(state, loader, this.#realm);
  }

  async #reset(): Promise<boolean> {
    try {
      for (const name of UNDO) this.#api.vi[name]();
      if (!(await this.#realm.restore())) return false;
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
      this.#channel.send({ stream: identity, holdsState: this.#realm.holdsState });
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
