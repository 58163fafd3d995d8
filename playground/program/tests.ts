// A small `node:test`: tests, suites and their hooks, which run one after another.
import type { AnyFunction } from '../../analysis/intrinsics.ts';
import { root, type Scope } from '../../runners/child/scopes.ts';
import { builtIns, print, process } from './process.ts';
import { active } from './runtimes.ts';
import { withOwnStack } from './stacks.ts';

const HOOKS = ['before', 'after', 'beforeEach', 'afterEach'] as const;
type Options = { skip?: unknown; todo?: unknown };

/** Fails the test that is running, and lets the next begin. */
let interrupt: ((error: unknown) => void) | undefined;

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
  isSkipped = false;

  constructor(scope: Scope, parent?: Test) {
    this.scope = scope;
    this.#parent = parent;
    this.#queue = new Promise<void>((resolve) => (this.#begin = resolve));
    if (parent === undefined) this.#begin();
  }

  add(kind: Scope['kind'], args: unknown[], preset: Options = {}): Promise<unknown> {
    const body = (args.find((each) => typeof each === 'function') ?? (() => {})) as AnyFunction;
    const { skip, todo } = { ...(args.find((each) => typeof each === 'object') as Options), ...preset };
    const name = typeof args[0] === 'string' ? args[0] : body.name || '<anonymous>';
    const child = new Test(this.scope.add(kind, name, process.argv[1]), this);
    child.isSkipped = Boolean(skip || todo);
    if (kind === 'suite' && !child.isSkipped) child.#declare(body);
    return (this.#queue = this.#queue.then(() => child.#run(kind === 'test' ? body : undefined)));
  }

  #declare(body: AnyFunction): void {
    const outer = current;
    // eslint-disable-next-line @typescript-eslint/no-this-alias -- the functions of the module add to this suite meanwhile
    current = this;
    try {
      body();
    } finally {
      current = outer;
    }
  }

  #fail(error: unknown): void {
    withOwnStack(error);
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
    const outer = interrupt;
    await new Promise<void>((resolve) => {
      const fail = (interrupt = (error: unknown): void => (this.#fail(error), resolve()));
      try {
        const result = body(this.#context(), (error: unknown) => (error ? fail(error) : resolve()));
        if (body.length < 2) Promise.resolve(result).then(() => resolve(), fail);
      } catch (error) {
        fail(error);
      }
    });
    interrupt = outer;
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
    scope.open();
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
    print('stdout', `${this.isSkipped ? '﹣' : hasFailed ? '✖' : '✔'} ${scope.name}\n`);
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

/** Tells whether a test was running, to take an error that nothing has caught. */
export function failRunningTest(error: unknown): boolean {
  interrupt?.(error);
  return interrupt !== undefined;
}

/** For when nothing else is left to run. Tells whether that has given the program more to do. */
export function finishTests(): boolean {
  if (failRunningTest(new Error('The test is still waiting, but nothing is left to run'))) return true;
  const hasHooks = file.hooks.after.length > 0;
  void file.callHooks('after');
  return hasHooks;
}
