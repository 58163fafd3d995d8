import { AsyncResource } from 'node:async_hooks';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { active } from '../child/runtimes.ts';
import { followAsyncWork, root, type Scope } from '../child/scopes.ts';
import { isWarm, keepListener, restart } from '../child/warm.ts';
import { FILES_VARIABLE } from '../protocol.ts';
import { hasMethods, type Adapter } from './adapter.ts';

/** Node's internal class, of which suites, hooks and the root are instances too. */
interface Test {
  name: string;
  parent: Test | null;
  loc?: { file: string };
  fn: unknown;
  hooks: Record<string, unknown>;
  passed: boolean;
  skipped: boolean;
  isTodo: boolean;
  run(): unknown;
  postRun(): void;
  fail(error: Error & { failureType?: string }): void;
  getRunArgs(): { ctx: object };
}

const isCommand = process.execArgv.includes('--test');
const scopes = new WeakMap<Test, Scope>();
const isSuite = (test: Test): boolean => test.constructor.name === 'Suite';

function scopeOf(test: Test): Scope {
  const { parent, name, loc } = test;
  if (parent === null) return root;
  // A test may be declared by a helper, but without isolation only its position tells its file.
  const file = isCommand ? loc?.file : process.argv[1];
  if (!scopes.has(test)) scopes.set(test, scopeOf(parent).add(isSuite(test) ? 'suite' : 'test', name, file));
  return scopes.get(test)!;
}

/** The root lasts as long as the process, and takes the tests of each run. So would its hooks. */
function allowRestart({ hooks }: Test): void {
  const forget = (): void => Object.values(hooks).forEach((list) => Array.isArray(list) && list.splice(0));
  Object.assign(restart, { hasRunner: true, survivesOpenTests: false, forget });
}

/** Right after it has made the root, node:test listens for stray errors, so that one fails only the test that has caused it. */
function keepErrorListeners(): void {
  const awaited = new Set<string | symbol>(['uncaughtException', 'unhandledRejection']);
  process.on('newListener', function onListener(event, listener: () => void) {
    if (awaited.delete(event)) keepListener(listener);
    if (awaited.size === 0) process.off('newListener', onListener);
  });
}

function watch(test: Test): void {
  followAsyncWork();
  if (isWarm && test.parent!.parent === null) allowRestart(test.parent!);
  wrapMethod(test, 'run', (_, proceed) => {
    const scope = scopeOf(test);
    if (scope.isWanted && !scope.isOpen) scope.open().claim(test);
    else if (!scope.isWanted && !isSuite(test)) Object.assign(test, { skipped: true, fn() {} });
    return proceed();
  });
  wrapMethod(test, 'getRunArgs', (_, proceed) => {
    const made = proceed() as ReturnType<Test['getRunArgs']>;
    active().tracer?.adoptContext(made.ctx);
    return made;
  });
  wrapMethod(test, 'fail', (_, proceed, [error]) => {
    const scope = scopeOf(test);
    const type = error?.failureType;
    if (type === 'subtestsFailed') {
      if (!isSuite(test)) scope.fail({ message: error.message, reason: 'subtests' });
    } else if (scope.isWanted && (scope.id !== 0 || type !== 'cancelledByParent'))
      scope.fail({ error: type !== undefined && 'cause' in error ? error.cause : error });
    return proceed();
  });
  // This starts the next test, and so must come after the end of this one.
  wrapMethod(test, 'postRun', (_, proceed) => {
    scopeOf(test).close(test.skipped || test.isTodo ? 'skipped' : test.passed ? 'passed' : undefined);
    return proceed();
  });
}

export const nodeTest: Adapter = {
  name: 'node:test',
  versions: [20, 26],
  listen() {
    if (isCommand) {
      process.env[FILES_VARIABLE] = String(process.pid);
      active().note({ type: 'runner', name: this.name, version: process.versions.node, isKnown: true });
    }
    // The class is out of reach, but its constructor assigns this field. An async hook would slow every program down.
    Object.defineProperty(AsyncResource.prototype, 'pendingSubtests', {
      configurable: true,
      set(this: Test, value: unknown) {
        Object.defineProperty(this, 'pendingSubtests', { value, writable: true, enumerable: true, configurable: true });
        if (!/^(Test|Suite)$/.test(this.constructor.name)) return;
        if (!this.parent) return isWarm && !isCommand ? keepErrorListeners() : undefined;
        if (hasMethods('node:test', this, 'run', 'postRun', 'fail', 'getRunArgs')) watch(this);
      },
    });
  },
};
