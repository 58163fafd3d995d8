import { createRequire } from 'node:module';
import { workerData } from 'node:worker_threads';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import type { Report } from '../child/failure.ts';
import { active } from '../child/runtimes.ts';
import { currentScope, followAsyncWork, root, type Scope } from '../child/scopes.ts';
import { addArguments, becomeMainProcess, hasMethods, mainProcess, wantedFiles, type Adapter } from './adapter.ts';

interface Task {
  title: string;
  metadata: { selected: boolean };
}

interface Runner {
  file: string;
  tasks: Record<'serial' | 'concurrent', Task[]>;
  start(): Promise<void>;
  emit(event: string): unknown;
  runTest(task: Task): Promise<boolean>;
}

interface AvaError extends Error {
  formattedDetails?: { label: string; formatted: string }[];
}

interface Test {
  /** `inline` marks an attempt under `t.try`. */
  metadata: { inline?: boolean };
  saveFirstError(error: AvaError): void;
  createExecutionContext(): object;
}

/** AVA wraps what a test throws. */
function reportOf(error: AvaError): Report {
  if (error.cause !== undefined) return { error: error.cause };
  if (error.formattedDetails === undefined) return { error };
  const details = error.formattedDetails.map(({ label, formatted }) => `${label}\n${formatted}`);
  return { message: [error.message, ...details].filter(Boolean).join('\n') };
}

function watch(runner: Runner, test: Test): void {
  const scopes = new Map<Task, Scope>();
  // A file that throws as it loads never starts its runner.
  const early = (workerData as { options?: { file?: string } } | null)?.options?.file;
  let file = early === undefined ? undefined : root.addFile(early).open();
  followAsyncWork();

  wrapMethod(runner, 'start', ({ file: path, tasks }, proceed) => {
    file ??= root.addFile(path).open();
    for (const task of [...tasks.serial, ...tasks.concurrent]) {
      scopes.set(task, file.add('test', task.title));
      task.metadata.selected &&= scopes.get(task)!.isWanted;
    }
    return proceed();
  });
  wrapMethod(runner, 'emit', (_, proceed, [event]) => {
    if (event === 'finish') file?.close();
    return proceed();
  });
  wrapMethod(runner, 'runTest', async (_, proceed, [task]) => {
    const scope = scopes.get(task)!.open();
    const passed = await proceed();
    scope.close(passed ? 'passed' : 'failed');
    return passed;
  });
  wrapMethod(test, 'saveFirstError', ({ metadata }, proceed, [error]) => {
    if (!metadata.inline) currentScope().fail(reportOf(error));
    return proceed();
  });
  wrapMethod(test, 'createExecutionContext', (_, proceed) => {
    const context = proceed() as object;
    active().tracer?.adoptContext(context);
    return context;
  });
}

export const ava: Adapter = {
  name: 'ava',
  versions: [6, 8],
  prepare(found) {
    becomeMainProcess(found);
    addArguments(...(wantedFiles() ?? []));
  },
  listen() {
    const { name, directory } = mainProcess() ?? {};
    const isWorker = Object.hasOwn(workerData ?? {}, 'options') || /[\\/]worker[\\/]base\.js$/.test(process.argv[1]);
    if (name !== 'ava' || !isWorker) return;
    const prototypeOf = (module: string): unknown =>
      (createRequire(import.meta.url)(`${directory}/lib/${module}.js`) as { default: new () => unknown }).default
        .prototype;
    const [runner, test] = [prototypeOf('runner'), prototypeOf('test')];
    if (
      hasMethods('ava', runner, 'start', 'emit', 'runTest') &&
      hasMethods('ava', test, 'saveFirstError', 'createExecutionContext')
    )
      watch(runner as Runner, test as Test);
  },
};
