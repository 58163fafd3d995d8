// Sets up one thread of the program.
import { isMainThread } from 'node:worker_threads';
import { needsCompiler } from '../../support/file-kinds.ts';
import { slashed } from '../../support/places.ts';
import { mainProcess } from '../adapters/adapter.ts';
import { attachAdapters, mainScript, preloader } from '../adapters/attach.ts';
import { watchOutput } from '../adapters/output.ts';
import { FILES_VARIABLE, INSIDE_VARIABLE } from '../protocol.ts';
import { withoutPreload } from '../reach.ts';
import { followChildren, hideAddedVariables } from './children.ts';
import { identity, inProject, isSelected, orders, settings, tell } from './client.ts';
import { hookRequire } from './commonjs.ts';
import { confine, watchDetached, watchPorts } from './confinement.ts';
import { hookEnding, saveBeforeAnswering } from './ending.ts';
import { hookImport } from './esm.ts';
import { createHost } from './host.ts';
import { watchTraffic } from './http.ts';
import { watchWrites } from './outputs.ts';
import { pinThread } from './pinned-timers.ts';
import { active, loadPart, saveActive, startRuntime, threadOf } from './runtimes.ts';
import { publishScopes } from './scopes.ts';
import { standBy, standsBy } from './standby.ts';
import { isWarm, stayWarm } from './warm.ts';

/** These only start other processes, and are much faster without hooks. */
const PACKAGE_MANAGER = /[\\/](?:np[mx]-cli\.js|(?:yarn|pnp[mx])(?:-[\d.]+)?\.[cm]?js)$/;
const PRELOADS = /(?:^|\s)(?:-r|--require|--import|--(?:experimental-)?loader)\b/;
const RUNNER = /[\\/]node_modules[\\/](?:jest|jest-cli|vitest)[\\/]/;

/** @startup */
export function start(): void {
  let host;
  try {
    host = createHost(identity, saveActive);
  } catch {
    return; // a process that started after the run had ended
  }
  if (settings.added.every((option, i) => process.execArgv[i] === option))
    process.execArgv.splice(0, settings.added.length);
  const isPackageManager = PACKAGE_MANAGER.test(mainScript) && !isSelected(mainScript);
  const isTool = isPackageManager || slashed(mainScript).includes('/node_modules/');
  followChildren(isTool, () => (isPackageManager ? undefined : active().tracer?.childStarting()));
  if (isPackageManager) return;

  const { env, execPath, execArgv, argv } = process;
  const [stream, scope, late] = env[INSIDE_VARIABLE] ? env[INSIDE_VARIABLE].split(' ') : [];
  const inside = stream ? { stream, scope: Number(scope), late: late === 'true' } : undefined;
  const isTestFile =
    isMainThread && env[FILES_VARIABLE] === String(process.ppid) && Boolean(env.TAP_CHILD_ID ?? env.NODE_TEST_CONTEXT);
  const script = inProject(mainScript);
  const thread = threadOf(script);
  // The tracer must find the pinned functions in place, to model them.
  pinThread(thread);
  const runtime = startRuntime(host, {
    inside,
    thread,
    host: mainProcess()?.stream,
    file: isTestFile ? script : undefined,
  });
  if (settings.confinement !== undefined || !settings.sparesDetached) watchDetached();
  if (settings.confinement !== undefined) confine(settings.confinement);
  if (settings.confinement !== undefined || settings.keepsLaunches) watchPorts();
  // The environment may hold secrets, so it is never part of a trace.
  if (settings.keepsLaunches && isMainThread && inside === undefined) {
    const launch = { command: [execPath, ...execArgv, ...argv.slice(1)], cwd: process.cwd(), env };
    runtime.note({ type: 'launch', ...launch });
    // Such an option could run the project's code before the process gets to stand by.
    if (preloader() && !PRELOADS.test(`${execArgv.join(' ')} ${withoutPreload(env.NODE_OPTIONS ?? '')}`))
      tell('launched', { launch });
  }
  if (standsBy) standBy(preloader() ?? (() => {}));
  if (isTestFile) publishScopes({ ofRoot: true });
  if (orders.expected !== undefined && isMainThread && (settings.mode === 'trace' || settings.mode === 'coverage'))
    watchOutput(orders.expected);
  if (settings.mode === 'trace') {
    watchWrites(settings.keepsOutput === true);
    watchTraffic();
  }

  hookEnding();
  if (settings.mode === 'coverage' && inside !== undefined) saveBeforeAnswering();
  // A runner that a test has started is part of that test.
  hookRequire(runtime, inside === undefined ? attachAdapters() : []);
  if (settings.mode === 'hooks') (loadPart('analyses') as typeof import('./analyses.ts')).loadAnalyses();
  const isRunner =
    RUNNER.test(mainScript) || execArgv.includes('--test') || /^(?:jest|vitest)$/.test(mainProcess()?.name ?? '');
  hookImport(inside === undefined && (isTestFile || isRunner) && !needsCompiler(mainScript) && !settings.isWarm);
  hideAddedVariables(isTool);
  if (isWarm) stayWarm(mainScript);
}
