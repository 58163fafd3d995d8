// The runtime of this thread, and those of the realms that Jest makes in it.
import { createRequire } from 'node:module';
import { threadId } from 'node:worker_threads';
import { compileFunction, runInContext, runInThisContext, type Context } from 'node:vm';
import type { Host } from '../../analysis/host.ts';
import type { Runtime } from '../../analysis/runtime.ts';
import { RUNTIME } from '../../analysis/trace/format.ts';
import type { TestNote } from '../../analysis/trace/test-notes.ts';
import { ask, identity, settings } from './client.ts';
import { createHost } from './host.ts';

type Installer = { install(host: Host): Runtime };
type Origin = Omit<TestNote & { type: 'process' }, 'type' | 'id' | 'job'>;

const require = createRequire(import.meta.url);
const COVERAGE = '../../analysis/coverage/install.js';
const OWN_URL = new URL('../../analysis/disguise/bundle.js', import.meta.url).href;

let main: Runtime;
let origin: Origin;
let realms = 0;
let bundle: string | undefined;
let current: { runtime: Runtime; stream: string };

/** The runtime that tests are running under. */
export const active = (): Runtime => current.runtime;
export const activeStream = (): string => current.stream;

/** A lexical binding is on no object that the program could list, and in Jest's realms it is many times faster. */
function declare(probes: object, run: (code: string) => unknown): void {
  const global = run('globalThis') as Record<string, unknown>;
  global[`${RUNTIME}_`] = probes;
  run(`const ${RUNTIME} = ${RUNTIME}_; delete globalThis.${RUNTIME}_;`);
}

function begin({ install }: Installer, host: Host, stream: string): Runtime {
  const runtime = install(host);
  runtime.note({ type: 'start', pid: process.pid, thread: threadId, time: performance.timeOrigin + realms });
  runtime.note({ type: 'process', id: stream, job: settings.job, ...origin });
  current = { runtime, stream };
  return runtime;
}

export function startRuntime(host: Host, given: Origin): Runtime {
  origin = given;
  main = begin(
    require(settings.mode === 'trace' ? '../../analysis/install.js' : COVERAGE) as Installer,
    host,
    identity,
  );
  declare(main.probes, runInThisContext);
  return main;
}

/** The tracer must see the realm's own built-ins, and throw its errors, so the realm gets a whole one of its own. */
function tracerFor(context: Context): Runtime {
  const stream = `${identity}-${++realms}`;
  const parameters = { module: { exports: {} }, require, Buffer, URL, ownUrl: OWN_URL };
  const options = { filename: OWN_URL, parsingContext: context };
  compileFunction((bundle ??= ask('bundle', {})!), Object.keys(parameters), options)(...Object.values(parameters));
  return begin(parameters.module.exports as Installer, createHost(stream), stream);
}

export function leaveRealm(): void {
  if (current.runtime === main) return;
  current.runtime.finish();
  current = { runtime: main, stream: identity };
}

export function enterRealm(context: Context): void {
  leaveRealm();
  if (main.tracer === undefined) {
    const { disguiseCounters } = require(COVERAGE) as typeof import('../../analysis/coverage/install.ts');
    disguiseCounters(runInContext('Function.prototype', context) as object);
  }
  const { probes } = main.tracer === undefined ? main : tracerFor(context);
  declare(probes, (code) => runInContext(code, context));
}

export function finishAll(): void {
  if (current.runtime !== main) current.runtime.finish();
  main.finish();
}
