// A Jest realm that does not end with its file, but is put back so that the file can run in it again.
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import type { Global } from '../child/checkpoint.ts';
import { KeptRealm, type Expect } from '../child/kept-realm.ts';
import { Modules } from './jest-modules.ts';

type FakeTimers = { useRealTimers(): void; reset(): void } | null;

export interface Environment {
  global: Global;
  fakeTimers: FakeTimers;
  fakeTimersModern: FakeTimers;
}

export interface Runtime {
  requireModule(path: string): unknown;
  unstable_shouldLoadAsEsm(path: string): boolean;
  unstable_importModule(path: string): Promise<unknown>;
  setGlobalsForRuntime(globals: { expect: Expect & { getState(): object; setState(state: object): void } }): void;
  restoreAllMocks(): void;
  clearAllMocks(): void;
  resetModules(): void;
}

/** Jest 30 keeps what listens to the tests here. */
const HANDLERS = Symbol.for('EVENT_HANDLERS');

export class JestRealm {
  readonly #runtime: Runtime;
  readonly #environment: Environment;
  readonly #setUpFiles: string[];
  readonly #major: number;
  readonly #modules: Modules | undefined;
  #kept: KeptRealm | undefined;

  constructor(runtime: Runtime, environment: Environment, setUpFiles: string[], major: number) {
    [this.#runtime, this.#environment, this.#setUpFiles, this.#major] = [runtime, environment, setUpFiles, major];
    let state: object | undefined;
    wrapMethod(runtime, 'setGlobalsForRuntime', (_, proceed, [{ expect }]) => {
      if (state === undefined) this.#kept?.watchMatchers(expect);
      // Snapshots that do not match are added to this list.
      expect.setState({ ...(state ??= { ...expect.getState() }), suppressedErrors: [] });
      return proceed();
    });
    this.#modules = Modules.of(runtime, () => this.#kept);
  }

  get holdsState(): boolean {
    return this.#kept!.holdsState;
  }

  /** Call it once Jest has set the realm up. False if it cannot be kept. */
  keep(): boolean {
    if (this.#modules === undefined) return false;
    try {
      this.#kept = new KeptRealm(this.#environment.global);
    } catch {
      return false; // A set-up file has replaced something that a reset would need.
    }
    // They have run by now, so what they did the first time is never undone.
    if (this.#setUpFiles.length > 0) this.#kept.noteState();
    return true;
  }

  /** False if it cannot be put back. */
  async reset(): Promise<boolean> {
    const { global, fakeTimers, fakeTimersModern } = this.#environment;
    try {
      for (const timers of [fakeTimersModern, fakeTimers]) timers?.useRealTimers();
      fakeTimers?.reset();
      this.#runtime.restoreAllMocks();
      this.#runtime.clearAllMocks();
      this.#modules!.keepPackages(this.holdsState);
      if (!(await this.#kept!.restore())) return false;
      this.#runtime.resetModules();
      this.#modules!.forget();
      (global.console as { getBuffer?(): unknown[] | undefined }).getBuffer?.()?.splice(0);
      return global[HANDLERS] === undefined;
    } catch {
      return false; // The run has broken something that the reset needs.
    }
  }

  /** Does what Jest does between making a realm and starting its test framework. */
  async setUp(): Promise<void> {
    for (const path of this.#setUpFiles) {
      if (this.#runtime.unstable_shouldLoadAsEsm(path)) await this.#runtime.unstable_importModule(path);
      else {
        const exported = this.#runtime.requireModule(path);
        if (typeof exported === 'function' && this.#major > 27) await exported();
      }
    }
  }
}
