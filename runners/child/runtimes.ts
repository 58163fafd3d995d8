// The runtime of this thread, and those of the realms that Jest makes in it.
import { createRequire } from 'node:module';
import { threadId } from 'node:worker_threads';
import vm, { compileFunction, runInThisContext, type Context } from 'node:vm';
import { declareProbes } from '../../analysis/declare.ts';
import { formatAsInstalled } from '../../analysis/disguise/stack.ts';
import type { Host } from '../../analysis/host.ts';
import { mapped, realProcess } from '../../analysis/intrinsics.ts';
import type { Platform } from '../../analysis/platform/platform.ts';
import type { Runtime, Tracer } from '../../analysis/runtime.ts';
import type { TestNote } from '../../trace/test-notes.ts';
import type { Settings } from '../protocol.ts';
import { identity, orders, settings } from './client.ts';
import { environment } from './environment.ts';
import { createHost } from './host.ts';
import onDemand from './on-demand.cts';
import { pinRealm } from './pins.ts';
import { createPlatform, leavePlatform } from './platform.ts';
import { readText } from './real-files.ts';

type Installer = { install(host: Host, platform: Platform): Runtime; disguise?(functionPrototype: object): void };
type Parentage = Omit<TestNote & { type: 'process' }, 'type' | 'id' | 'job'>;

const { runInContext } = vm;
const { timeOrigin } = performance;
const require = createRequire(import.meta.url);
export const loadPart = (name: Settings['mode'] | 'analyses'): unknown =>
  (onDemand as Record<string, () => unknown>)[name]();
const installer = (): Installer => loadPart(settings.mode) as Installer;
const OWN_URL = new URL('../../analysis/disguise/bundle.js', import.meta.url).href;
const REALM_BUNDLE = `${import.meta.dirname}/realm.bundle.js`;

let main: Runtime;
let origin: Parentage;
let realms = 0;
let bundle: string | undefined;
let current: { runtime: Runtime; stream: string };

/** The runtime that tests are running under. */
export const active = (): Runtime => current.runtime;
export const saveActive = (): void => current.runtime.save();
export const activeStream = (): string => current.stream;

/** The thread's own code, such as a server that a global set-up has started, runs on beside a realm's. */
export function forEachTracer(visit: (tracer: Tracer) => void): void {
  visit(current.runtime.tracer!);
  if (current.runtime !== main) visit(main.tracer!);
}

export const threadOf = (script: string): string => `${script} ${threadId}`;

/** A warm worker goes on with another main script. */
export function moveTo(script: string): void {
  origin = { ...origin, thread: threadOf(script), file: origin.file && script };
}

/** A warm worker begins once for each run. */
export function begin(runtime: Runtime, stream: string): Runtime {
  runtime.note({ type: 'start', pid: realProcess.pid, thread: threadId, time: timeOrigin + realms });
  runtime.note({ type: 'process', id: stream, job: settings.job, ...origin });
  const { steering } = orders;
  // In a process that a test has started, all would seem to be around that test.
  const forces = mapped(steering?.forces ?? [], (force) =>
    origin.inside && force.test ? { ...force, thread: '' } : force,
  );
  runtime.steerer?.steer(steering && { ...steering, forces }, origin.thread!);
  current = { runtime, stream };
  return runtime;
}

/** @startup */
export function startRuntime(host: Host, given: Parentage): Runtime {
  origin = given;
  main = begin(installer().install(host, createPlatform()), identity);
  declareProbes(main, runInThisContext);
  return main;
}

/** The tracer must see the realm's own built-ins, and throw its errors, so the realm gets a whole one of its own. */
function tracerFor(context: Context): Runtime {
  const stream = `${identity}-${++realms}`;
  const parameters = { module: { exports: {} }, require, Buffer, URL, ownUrl: OWN_URL };
  const options = { filename: OWN_URL, parsingContext: context };
  compileFunction((bundle ??= readText(REALM_BUNDLE)), Object.keys(parameters), options)(...Object.values(parameters));
  const runtime = (parameters.module.exports as Installer).install(createHost(stream, saveActive), createPlatform());
  // A realm with no formatter of its own uses the main one's, where Jest applies its source maps. The tracer has given it one.
  (runInContext('Error', context) as ErrorConstructor).prepareStackTrace = formatAsInstalled;
  return begin(runtime, stream);
}

export function leaveRealm(): void {
  if (current.runtime === main) return;
  current.runtime.finish();
  leavePlatform();
  current = { runtime: main, stream: identity };
}

/**
 * The tests that have run so far had realms of their own, and could not reach the built-ins of this one.
 * @startup
 */
export function enterRealm(context: Context): void {
  leaveRealm();
  const realm = runInContext('globalThis', context) as typeof globalThis;
  pinRealm(realm);
  environment.processes = [process, realm.process];
  installer().disguise?.(runInContext('Function.prototype', context) as object);
  const runtime =
    main.tracer === undefined ? { ...main, probes: main.probesIn?.(context) ?? main.probes } : tracerFor(context);
  declareProbes(runtime, (code) => runInContext(code, context));
}

export function finishAll(): void {
  if (current.runtime !== main) current.runtime.finish();
  main.finish();
}
