// Sets up a worker as runners/child/start.ts does a thread of Node's, and runs the program in it.
import { emit, print, process } from './process.ts';
import { declareProbes } from '../../analysis/declare.ts';
import type { Runtime } from '../../analysis/runtime.ts';
import { watchOutput } from '../../runners/adapters/output.ts';
import { pinRealm, rewindPins } from '../../runners/child/pins.ts';
import { FOLDER } from '../messages.ts';
import { order, orders, settings, tell } from './client.ts';
import { crash, end, halt } from './ending.ts';
import { hideBrowser, offerGlobals } from './globals.ts';
import { host } from './host.ts';
import { enter, isIdle, startLoop, wake } from './loop.ts';
import { runMain, runScript } from './modules.ts';
import { setActive } from './runtimes.ts';
import { failTestBy, finishTests } from './tests.ts';

/** build.js makes one bundle with the tracer, and a much smaller one without. */
declare const TRACES: boolean;

/** Node's exit code for a module that still waits when nothing is left to run. */
const UNSETTLED = 13;
/** To wait takes no real time, so a program may outlast its limit by its own clock, as long as it fires no more than these. */
const MOST_TIMERS = 2000;

/** Only the runtime of this mode is evaluated, and it finds the globals in place. */
async function startRuntime(): Promise<Runtime> {
  if (TRACES) return (await import('./tracer.ts')).install(host);
  if (settings.mode === 'coverage') return (await import('../../analysis/coverage/install.ts')).install(host);
  return (await import('../../analysis/steering/install.ts')).install(host);
}

function begin(runtime: Runtime, thread: string): void {
  const { stream, main, isTestFile, time } = order;
  setActive(runtime);
  runtime.note({ type: 'start', pid: time, thread: 0, time });
  runtime.note({ type: 'process', id: stream, job: settings.job, thread, file: isTestFile ? main : undefined });
  runtime.note({ type: 'launch', command: process.argv, cwd: FOLDER, env: {} });
  runtime.steerer?.steer(orders.steering, thread);
  declareProbes(runtime, (code) => (code === 'globalThis' ? globalThis : runScript(code)));
  if (orders.expected !== undefined && (settings.mode === 'trace' || settings.mode === 'coverage'))
    watchOutput(orders.expected);
}

function run(): void {
  let [isWaiting, fired] = [false, 0];
  const onUncaught = (error: unknown): void => void (failTestBy(error) || crash(error));
  startLoop({
    onUncaught,
    onUnhandled: (reason) => void (emit('unhandledRejection', reason) || onUncaught(reason)),
    onTime: (ms) => ++fired > MOST_TIMERS && ms > 1000 * order.seconds && halt({ exitCode: null, isTimedOut: true }),
    onIdle() {
      if (finishTests()) return wake();
      enter(() => emit('beforeExit', process.exitCode ?? 0));
      if (!isIdle()) return;
      if (isWaiting) print('stderr', 'An await at the top level is still waiting, but nothing is left to run.\n');
      if (isWaiting) process.exitCode ??= UNSETTLED;
      end();
    },
  });
  hideBrowser();
  wake();
  enter(() => {
    const evaluated = runMain();
    isWaiting = evaluated !== undefined;
    evaluated?.then(
      () => (isWaiting = false),
      (error) => ((isWaiting = false), crash(error)),
    );
  });
}

const thread = `${order.main} 0`;
offerGlobals();
rewindPins(thread);
pinRealm(globalThis);
startRuntime()
  .then((runtime) => (begin(runtime, thread), run()))
  .catch((error: Error) => tell({ type: 'fault', message: error.message }));
