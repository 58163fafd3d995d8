// Jest's main process in a re-run. If it is warm, it runs the tests again and again, and keeps the realm of a single file.
import Module from 'node:module';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { identity, inSandbox, orders } from '../child/client.ts';
import type { Patch } from '../child/commonjs.ts';
import type { Scope } from '../child/scopes.ts';
import { beginRun, endRun, isWarm } from '../child/warm.ts';
import type { Orders, Readiness } from '../protocol.ts';
import { wantedFiles } from './adapter.ts';
import { hasProjects } from './jest-projects.ts';
import { JestRealm, type Environment, type Runtime } from './jest-realm.ts';

interface Config {
  setupFiles: string[];
  globalSetup?: string;
}

interface TestFile {
  path: string;
  context: { config: Config };
}

interface TestRunner {
  _globalConfig?: { globalSetup?: string };
  runTests(files: TestFile[]): Promise<void>;
}

type Framework = (...args: [object, Config, Environment, Runtime, path: string]) => Promise<unknown>;

export interface Offer {
  runtime: object;
  environment: object;
  config: object;
  major: number;
  file: Scope;
  /** Opens the file's scope for a further run. */
  startFile(): Scope;
}

const cache = (Module as unknown as { _cache: Record<string, NodeJS.Module> })._cache;
/** Any other environment may set something up for each file. */
const plainEnvironments = new Set<unknown>();
const facts: Readiness = {};
let isOneFile = false;
let offered: (Offer & { realm: JestRealm }) | undefined;
/** Whether this run has had a realm that was kept, or was to be. */
let keepsWorker = false;
/** Orders that came while a realm was kept, and need another. */
let pending: Orders | undefined;

/** Call it for each new runtime, before that has loaded anything. */
export function offerRealm(offer: Offer): void {
  const { runtime, environment, config, major } = offer;
  const mayKeep = isOneFile && orders.worker !== undefined && plainEnvironments.has(environment.constructor);
  const realm =
    mayKeep && new JestRealm(runtime as Runtime, environment as Environment, (config as Config).setupFiles, major);
  offered = realm ? { ...offer, realm } : undefined;
}

const isFor = (path: string, { worker, only }: Orders): boolean =>
  worker === 'kept' && only?.files.length === 1 && inSandbox(only.files[0]) === path;

async function repeatFile(run: () => Promise<unknown>, path: string): Promise<unknown> {
  if (!offered?.realm.keep()) return run();
  const { realm, startFile } = offered;
  keepsWorker = true;
  for (let { file } = offered, again = run; ; file = startFile(), again = () => realm.setUp().then(run)) {
    // A file that throws as it loads leaves the framework half started, so its realm ends.
    const result = await again();
    if (!(await realm.reset())) return result;
    file.close();
    const next = endRun(0, () => true, { ...facts, keepsWorker, stream: identity, holdsState: realm.holdsState });
    if (isFor(path, next)) beginRun(next);
    else return ((pending = next), result);
  }
}

function wrapFramework(exports: Framework | { default: Framework }, path: string): void {
  const framework = typeof exports === 'function' ? exports : exports.default;
  if (!isWarm || typeof framework !== 'function') return;
  const wrapper: Framework = (...args) => repeatFile(() => framework(...args), args[4]);
  cache[path].exports = wrapper;
}

function repeatRuns(exports: { default: { prototype: TestRunner } }): void {
  if (!isWarm || typeof exports.default?.prototype.runTests !== 'function') return;
  wrapMethod(exports.default.prototype, 'runTests', async ({ _globalConfig: global }, proceed, args) => {
    const [first] = args[0] as TestFile[];
    facts.hasGlobalSetUp = [global, first?.context.config].some((config) => config?.globalSetup);
    facts.runsAnyFile = !hasProjects();
    for (;;) {
      isOneFile = args[0].length === 1 && wantedFiles()?.length === 1;
      [keepsWorker, pending] = [false, undefined];
      await proceed();
      beginRun(pending ?? endRun(0, () => true, { ...facts, keepsWorker }));
      args[0] = wantedFiles()?.map((path) => ({ ...first, path })) ?? args[0];
    }
  });
}

export const REPEAT_PATCHES: Patch[] = [
  { path: /\/node_modules\/jest-runner\/build\/index\.js$/, loaded: repeatRuns },
  { path: /\/node_modules\/jest-circus\/(?:build\/)?runner\.js$/, loaded: wrapFramework },
  {
    path: /\/node_modules\/jest-environment-(?:node|jsdom)\/build\/index\.js$/,
    loaded: (exports: { default?: unknown }) => void plainEnvironments.add(exports.default ?? exports),
  },
];
