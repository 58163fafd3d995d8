// The realm in which Vitest or Jest runs a file of tests, if it is kept for the next run with its packages loaded.
import { setImmediate as turn } from 'node:timers/promises';
import { apply, type AnyFunction } from '../../analysis/intrinsics.ts';
import { Checkpoint, type Global } from './checkpoint.ts';
import { Page } from './page.ts';
import { rewind } from './pinned-timers.ts';

const HOOKS = ['beforeAll', 'afterAll', 'beforeEach', 'afterEach'];
/** The standard streams, and the ways to the main process. */
const CHANNELS = /^(?:PipeWrap|TTYWrap|MessagePort)$/;
/** A server that the last hook has closed takes some turns of the event loop to go. */
const MOST_TURNS = 4;
const activeResources = process.getActiveResourcesInfo.bind(process);

/** What `addSnapshotSerializer` and `extend` belong to. */
export interface Expect {
  addSnapshotSerializer(serializer: unknown): void;
}

/** What a package has done as it loaded. If it is kept, it will not do that again. */
export interface Loaded {
  /** Lets its changes to the realm stay. */
  keep(): void;
  /** Declares its hooks again, such as the one with which Testing Library cleans up. */
  declare(): void;
}

async function becomesIdle(): Promise<boolean> {
  for (let i = 0; i < MOST_TURNS; i++) {
    await turn();
    if (activeResources().every((name) => CHANNELS.test(name))) return true;
  }
  return false;
}

export class KeptRealm {
  readonly #global: Global;
  readonly #page: Page | undefined;
  readonly #checkpoint: Checkpoint;
  #holdsState: boolean;

  constructor(global: Global) {
    this.#global = global;
    this.#page = Page.find(global);
    this.#holdsState = this.#page !== undefined;
    this.#checkpoint = new Checkpoint(global);
    this.#checkpoint.add(this.#page?.objects ?? []);
  }

  /** Whether something in it is not put back, and so may remember one run in the next. */
  get holdsState(): boolean {
    return this.#holdsState || !this.#checkpoint.isExact;
  }

  noteState(): void {
    this.#holdsState = true;
  }

  /** The matchers that tests add are taken back, and so is what they change in `more`. */
  watchMatchers(expect: Expect, ...more: unknown[]): void {
    const { addSnapshotSerializer: add } = expect;
    // Neither runner has a way to take one back.
    expect.addSnapshotSerializer = (serializer) => (this.noteState(), add(serializer));
    const shared = (this.#global[Symbol.for('$$jest-matchers-object')] ?? {}) as Record<string, unknown>;
    this.#checkpoint.add([expect, shared.matchers, shared.customEqualityTesters, ...more]);
  }

  /** Call it as a package starts to load, and its result once it has loaded. */
  loading(): () => Loaded {
    const watches = [this.#checkpoint.watch(), this.#page?.watch()];
    const global = this.#global as unknown as Record<string, AnyFunction | undefined>;
    const calls: [string, unknown[]][] = [];
    const hooks = HOOKS.flatMap((name) => (global[name] ? { name, declare: global[name] } : []));
    let isLoading = true;
    for (const { name, declare } of hooks) {
      global[name] = (...args: unknown[]) => {
        if (isLoading) calls.push([name, args]);
        return apply(declare, undefined, args);
      };
    }
    return () => {
      isLoading = false;
      for (const { name, declare } of hooks) global[name] = declare;
      const keepers = watches.map((end) => end?.());
      return {
        keep: () => (this.noteState(), keepers.forEach((keep) => keep?.())),
        declare: () => calls.forEach(([name, args]) => apply(global[name]!, undefined, args)),
      };
    };
  }

  /** False if it cannot be put back, or if work of the last run is still going on. */
  async restore(): Promise<boolean> {
    rewind();
    if (!(await becomesIdle())) return false;
    // What was still pending may have started timers.
    rewind();
    return this.#checkpoint.restore() && this.#page?.restore() !== false;
  }
}
