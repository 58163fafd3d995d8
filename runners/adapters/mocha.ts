import type { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { root, type Scope } from '../child/scopes.ts';
import { isWarm, keepPackages, restart } from '../child/warm.ts';
import { becomeMainProcess, hasMethods, type Adapter } from './adapter.ts';

interface Runnable {
  type: 'test' | 'hook';
  title: string;
  /** A hook's, without the test that it runs for. */
  originalTitle?: string;
  file?: string;
  parent: Suite;
  retriedTest?(): Runnable | undefined;
}

interface Suite {
  title: string;
  file?: string;
  tests: Runnable[];
  suites: Suite[];
}

interface Runner extends EventEmitter {
  suite: Suite;
  run(): unknown;
}

interface Mocha {
  options: { rootHooks?: object; globalSetup?: unknown[]; globalTeardown?: unknown[] };
  files: string[];
  loadFilesAsync(): Promise<void>;
  run(done: () => void): void;
}

type MochaClass = { new (options: object): Mocha; prototype: Mocha; Runner?: { prototype: Runner } };

function watch(runner: Runner): void {
  const scopes = new Map<Suite | Runnable, Scope>();
  const declare = (suite: Suite, scope: Scope): void => {
    scopes.set(suite, scope);
    for (const test of suite.tests) scopes.set(test, scope.add('test', test.title, test.file));
    for (const inner of suite.suites) declare(inner, scope.add('suite', inner.title, inner.file));
    suite.tests = suite.tests.filter((test) => scopes.get(test)!.isWanted);
    suite.suites = suite.suites.filter((inner) => scopes.get(inner)!.isWanted);
  };
  // Tests and suites can still be added while others run.
  const scopeOf = (given: (Suite | Runnable) & Partial<Runnable>): Scope => {
    const item = given.retriedTest?.() ?? given;
    if (!scopes.has(item))
      scopes.set(item, scopeOf(item.parent!).add(item.type === 'test' ? 'test' : 'suite', item.title, item.file));
    return scopes.get(item)!;
  };

  // A test stays open through its `afterEach` hooks, which come after its end.
  let running: Scope | undefined;
  const endTest = (): void => void (running?.close(), (running = undefined));
  const fail = (item: Runnable, error: unknown): void => {
    if (item.type === 'test') scopeOf(item).fail({ error });
    else if (running === undefined) scopeOf(item.parent).fail({ error });
    else if (item.title.startsWith('"before each"')) running.fail({ error });
    else {
      // Mocha counts this as one more failure.
      const hook = running.add('test', item.originalTitle ?? item.title);
      hook.fail({ error });
      hook.close();
    }
  };
  const listeners = {
    start: () => declare(runner.suite, root.addFile(undefined)),
    suite: (suite: Suite) => (endTest(), scopeOf(suite).open()),
    test: (test: Runnable) => (endTest(), (running = scopeOf(test).open())),
    hook: (hook: Runnable) => hook.title.startsWith('"after all"') && endTest(),
    pending: (test: Runnable) => scopeOf(test).close('skipped'),
    fail,
    'suite end': (suite: Suite) => (endTest(), scopeOf(suite).close()),
  };
  for (const [event, listener] of Object.entries(listeners)) runner.prependListener(event, listener);
}

const hasPlugins = ({ rootHooks, globalSetup = [], globalTeardown = [] }: Mocha['options']): boolean =>
  rootHooks !== undefined || globalSetup.length + globalTeardown.length > 0;

/** Each later run gets a new instance like the first, which leaves out reading the command line and the configuration. */
function restartLike({ options, files }: Mocha, Mocha: MochaClass): void {
  const setUp = keepPackages();
  // The options would go on calling the functions of the first run, with the state of its modules.
  if (setUp.length > 0 && hasPlugins(options)) return;
  restart.hasRunner = true;
  restart.start = async () => {
    for (const file of setUp) createRequire(file)(file);
    const instance = Object.assign(new Mocha(options), { files });
    await instance.loadFilesAsync();
    instance.run(() => {});
  };
}

function allowRestart(Mocha: MochaClass): void {
  let isFirst = true;
  wrapMethod(Mocha.prototype, 'loadFilesAsync', (instance, proceed) => {
    if (isFirst) restartLike(instance, Mocha);
    isFirst = false;
    return proceed();
  });
}

function watchRunners(Mocha: MochaClass): void {
  const { Runner } = Mocha;
  if (!hasMethods('mocha', Runner?.prototype, 'run', 'prependListener')) return;
  if (isWarm && typeof Mocha.prototype?.loadFilesAsync === 'function') allowRestart(Mocha);
  wrapMethod(Runner!.prototype, 'run', (runner, proceed) => {
    watch(runner);
    return proceed();
  });
}

export const mocha: Adapter = {
  name: 'mocha',
  versions: [10, 12],
  prepare: becomeMainProcess,
  patches: [{ path: /\/node_modules\/mocha\/lib\/mocha\.c?js$/, loaded: watchRunners }],
};
