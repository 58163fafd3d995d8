// A small `node:test`: tests, suites and their hooks, which run one after another.
import type { AnyFunction } from '../../analysis/intrinsics.ts';
import { root, type Scope } from '../../runners/child/scopes.ts';
import { running, timers } from './loop.ts';
import { builtIns, print, process } from './process.ts';
import { active } from './runtimes.ts';
import { mendStack } from './stacks.ts';

const HOOKS = ['before', 'after', 'beforeEach', 'afterEach'] as const;
type Options = { skip?: unknown; todo?: unknown; timeout?: number };

/** One call of a test's function or of a hook. */
interface Call {
  name: string;
  /** Fails the test, and lets the next begin. It is gone once the call is over. */
  fail?(error: unknown): void;
}

/** The innermost call that is not over. */
let waiting: Call | undefined;

class Test {
  readonly scope: Scope;
  readonly hooks: Record<(typeof HOOKS)[number], AnyFunction[]> = {
    before: [],
    after: [],
    beforeEach: [],
    afterEach: [],
  };
  readonly #parent: Test | undefined;
  /** Settles once all that has been declared in it so far is over. */
  #queue: Promise<unknown>;
  #begin!: () => void;
  #hasFailedInside = false;
  #timeout: number | undefined;
  /** What the function of a suite has thrown. */
  #thrown: [unknown] | undefined;
  isSkipped = false;

  constructor(scope: Scope, parent?: Test) {
    this.scope = scope;
    this.#parent = parent;
    this.#queue = new Promise<void>((resolve) => (this.#begin = resolve));
    if (parent === undefined) this.#begin();
  }

  add(kind: Scope['kind'], args: unknown[], preset: Options = {}): Promise<unknown> {
    const body = (args.find((each) => typeof each === 'function') ?? (() => {})) as AnyFunction;
    const { skip, todo, timeout } = { ...(args.find((each) => typeof each === 'object') as Options), ...preset };
    const name = typeof args[0] === 'string' ? args[0] : body.name || '<anonymous>';
    const child = new Test(this.scope.add(kind, name, process.argv[1]), this);
    child.isSkipped = Boolean(skip || todo);
    child.#timeout = timeout;
    if (kind === 'suite' && !child.isSkipped) child.#declare(body);
    return (this.#queue = this.#queue.then(() => child.#run(kind === 'test' ? body : undefined)));
  }

  #declare(body: AnyFunction): void {
    const outer = current;
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- the functions of the module add to this suite meanwhile
    current = this;
    try {
      body();
    } catch (error) {
      this.#thrown = [error];
    } finally {
      current = outer;
    }
  }

  #fail(error: unknown): void {
    mendStack(error);
    this.scope.fail({ error });
  }

  #context(): object {
    const context = {
      name: this.scope.name,
      assert: builtIns.assert,
      test: (...args: unknown[]) => this.add('test', args),
      skip: () => void (this.isSkipped = true),
      todo: () => void (this.isSkipped = true),
      diagnostic: (text: string) => print('stdout', `ℹ ${text}\n`),
      ...Object.fromEntries(HOOKS.map((name) => [name, (hook: AnyFunction) => void this.hooks[name].push(hook)])),
    };
    active().tracer?.adoptContext(context);
    return context;
  }

  /** A function with a second parameter says through that when it is done. */
  async #call(body: AnyFunction): Promise<void> {
    const [outer, call]: [Call | undefined, Call] = [waiting, { name: this.scope.name }];
    running.author = waiting = call;
    let timer: unknown;
    await new Promise<void>((resolve) => {
      const fail = (call.fail = (error: unknown): void => void (call.fail && (this.#fail(error), resolve())));
      const ms = this.#timeout;
      if (ms !== undefined && ms < Infinity) timer = timers.setTimeout(() => fail(`test timed out after ${ms}ms`), ms);
      try {
        const result = body(this.#context(), (error: unknown) => (error ? fail(error) : resolve()));
        if (body.length < 2) Promise.resolve(result).then(() => resolve(), fail);
      } catch (error) {
        fail(error);
      }
    });
    timers.clearTimeout(timer);
    call.fail = undefined;
    // A promise that it has left behind may still be rejected, and must not be taken for the next call's.
    await new Promise((resolve) => timers.setImmediate(resolve));
    running.author = waiting = outer;
  }

  /** Each hook runs once. */
  async callHooks(name: 'before' | 'after'): Promise<void> {
    for (const hook of this.hooks[name].splice(0)) await this.#call(hook);
  }

  #inherited(name: 'beforeEach' | 'afterEach'): AnyFunction[] {
    const [outer, own] = this.#parent ? [this.#parent.#inherited(name), this.#parent.hooks[name]] : [[], []];
    return name === 'beforeEach' ? [...outer, ...own] : [...own, ...outer];
  }

  async #run(body: AnyFunction | undefined): Promise<void> {
    const { scope } = this;
    if (!scope.isWanted) return;
    await this.#parent!.callHooks('before');
    // A suite whose function or hook has thrown is the one failure, and its tests do not run.
    if (this.#parent!.scope !== root && this.#parent!.scope.hasFailed) return;
    scope.open();
    if (this.#thrown) this.#fail(this.#thrown[0]);
    if (!this.isSkipped) {
      this.#begin();
      for (const each of body ? [...this.#inherited('beforeEach'), body] : [])
        if (!scope.hasFailed) await this.#call(each);
      await this.#queue;
      for (const hook of body ? this.#inherited('afterEach') : []) await this.#call(hook);
      await this.callHooks('after');
    }
    if (this.#hasFailedInside && body) scope.fail({ message: 'A subtest has failed', reason: 'subtests' });
    const hasFailed = !this.isSkipped && (scope.hasFailed || this.#hasFailedInside);
    scope.close(this.isSkipped ? 'skipped' : hasFailed ? undefined : 'passed');
    if (hasFailed) [this.#parent!.#hasFailedInside, process.exitCode] = [true, 1];
  }
}

const file = new Test(root);
let current = file;

function declaring(kind: Scope['kind']): AnyFunction {
  const withOptions =
    (preset?: Options) =>
    (...args: unknown[]): Promise<unknown> => {
      const done = current.add(kind, args, preset);
      // A test of a suite runs only once all are declared, so the suite must not wait for it.
      return current === file ? done : Promise.resolve();
    };
  return Object.assign(withOptions(), {
    skip: withOptions({ skip: true }),
    todo: withOptions({ todo: true }),
    only: withOptions(),
  });
}

const [it, describe] = [declaring('test'), declaring('suite')];

export const test = Object.assign(it, {
  ...{ test: it, it, describe, suite: describe },
  ...Object.fromEntries(HOOKS.map((name) => [name, (hook: AnyFunction) => void current.hooks[name].push(hook)])),
});

/** Takes an error that nothing has caught, if the work of a test has thrown it, and tells whether it has. */
export function failTestBy(error: unknown): boolean {
  const call = running.author as Call | undefined;
  if (call === undefined) return false;
  if (call.fail !== undefined) return (call.fail(error), true);
  mendStack(error);
  const message = `"${call.name}" had ended, but work that it had not awaited failed: ${String(error)}`;
  root.fail({ error, message });
  process.exitCode = 1;
  return true;
}

/** For when nothing else is left to run. Tells whether that has given the program more to do. */
export function finishTests(): boolean {
  if (waiting?.fail) return (waiting.fail('The test is still waiting, but nothing is left to run'), true);
  const hasHooks = file.hooks.after.length > 0;
  void file.callHooks('after');
  return hasHooks;
}
