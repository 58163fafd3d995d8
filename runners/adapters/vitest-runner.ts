// The events of a Vitest worker.
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { orders, settings } from '../child/client.ts';
import { startTest } from '../child/pins.ts';
import { followAsyncWork, root, type Scope } from '../child/scopes.ts';
import { mainProcess } from './adapter.ts';
import { hideCallsFromRandom } from './vitest-calls.ts';
import { keepWorker, workerState, type KeptRunner } from './vitest-worker.ts';

interface Result {
  state: string;
  errors?: unknown[];
}

/** A test, a suite or a file. */
interface Task {
  name: string;
  mode: string;
  concurrent?: boolean;
  tasks?: Task[];
  result?: Result;
  filepath?: string;
}

type Hook = 'onCollectStart' | 'onBeforeRunSuite' | 'onAfterRunSuite' | 'onBeforeTryTask' | 'onAfterRunTask';
type Runner = KeptRunner &
  Record<Hook, (task: Task) => unknown> & {
    importFile(path: string): Promise<unknown>;
  };
type Config = { name?: string; snapshotOptions: { snapshotEnvironment?: object } };

const scopes = new WeakMap<Task, Scope>();

function declare(task: Task, scope: Scope): void {
  scopes.set(task, scope);
  if (!scope.isWanted) task.mode = 'skip';
  if (task.concurrent) followAsyncWork();
  for (const child of task.tasks ?? []) declare(child, scope.add(child.tasks ? 'suite' : 'test', child.name));
}

/** Adding an error is the one thing that every kind of failure does at once, `expect.soft` too. */
function watchErrors(result: Result, scope: Scope): void {
  let { errors } = result;
  const set = (list: unknown[] | undefined): void => {
    errors = list;
    if (list === undefined || Object.hasOwn(list, 'push')) return;
    if (list.length > 0) scope.fail({ error: list[0] });
    wrapMethod(list, 'push', (_, proceed, [error]) => {
      scope.fail({ error });
      return proceed();
    });
  };
  Object.defineProperty(result, 'errors', { get: () => errors, set, enumerable: true, configurable: true });
}

function end(task: Task): void {
  const scope = scopes.get(task);
  const { state, errors: [error] = [] } = task.result ?? {};
  if (state === 'fail' && error !== undefined) scope?.fail({ error });
  scope?.close(state === 'pass' ? 'passed' : state === 'fail' ? undefined : 'skipped');
}

function watch(runner: Runner, config: Config): void {
  const before = (hook: Hook, listener: (task: Task) => void): void => {
    runner[hook] ??= () => {};
    wrapMethod(runner, hook, (_, proceed, [task]) => (listener(task), proceed()));
  };
  let file: Scope | undefined;
  const startFile = (path: string | undefined): void => {
    file = root.addFile(path, config.name).open();
    // What the file draws as it loads must not depend on how much its worker has done before.
    startTest(file.key);
  };
  before('onCollectStart', ({ filepath }) => startFile(filepath));
  // Vitest 1 lacks that hook. It too collects and runs one file at a time.
  if (mainProcess()?.major === 1) {
    runner.onBeforeCollect ??= () => {};
    wrapMethod(runner, 'onBeforeCollect', (_, proceed, [[path]]) => (startFile(path), proceed()));
  }
  wrapMethod(runner, 'importFile', (_, proceed) =>
    Promise.resolve(proceed()).catch((error: unknown) => {
      file?.fail({ error });
      file?.close();
      throw error;
    }),
  );
  before('onBeforeRunSuite', (suite) => {
    const scope = suite.filepath === undefined ? scopes.get(suite) : file;
    if (scope === undefined) return;
    if (suite.filepath === undefined) scope.open();
    else declare(suite, scope);
    // A suite that failed as it was collected has no end.
    if (suite.result?.state === 'fail') end(suite);
  });
  before('onBeforeTryTask', (test) => {
    const scope = scopes.get(test);
    if (scope !== undefined) watchErrors(test.result!, scope.open());
  });
  before('onAfterRunTask', end);
  before('onAfterRunSuite', (suite) => {
    // Nor has a test that skipped itself, nor a suite that was skipped.
    const endAll = (task: Task): void => void (task.tasks?.forEach(endAll), scopes.get(task)?.isOpen && end(task));
    endAll(suite);
  });
}

export const watching = (Base: new (config: Config) => Runner): unknown =>
  class extends Base {
    constructor(config: Config) {
      super(config);
      watch(this, config);
      const state = workerState();
      if (state !== undefined && settings.pins !== undefined) hideCallsFromRandom(state);
      if (state !== undefined && settings.isWarm && orders.worker !== undefined) keepWorker(this, state);
      // A new inline snapshot would be written at its position in the instrumented text.
      const unwritten = { saveSnapshotFile: async () => {}, removeSnapshotFile: async () => {} };
      Object.assign(config.snapshotOptions.snapshotEnvironment ?? {}, unwritten);
    }
  };
