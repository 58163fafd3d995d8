// Jest loads files by itself, into a new realm for each test file.
import { basename, dirname } from 'node:path';
import type { Context } from 'node:vm';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { RUNTIME } from '../../analysis/trace/format.ts';
import { settings } from '../child/client.ts';
import { enterRealm, leaveRealm } from '../child/runtimes.ts';
import { publishScopes, root, type Scope } from '../child/scopes.ts';
import { awaitOrders, isWarm } from '../child/warm.ts';
import { becomeHost, hasMethods, instrumentedText, wantedFiles, type Adapter } from './adapter.ts';
import { circusHandler, type Handler } from './jest-circus.ts';
import { TS_JEST_PATCHES } from './ts-jest.ts';

type Transform = (path: string, options: unknown, text?: string) => unknown;

interface Environment {
  global: { process: NodeJS.Process };
  getVmContext(): Context;
  handleTestEvent?: Handler;
}

interface Runtime {
  requireModule(from: string): unknown;
  unstable_importModule(from: string): Promise<unknown>;
  teardown(): void;
}

type Arguments = [
  config: { displayName?: { name: string }; testEnvironment: string },
  environment: Environment,
  resolver: unknown,
  transformer: Record<'transform' | 'transformAsync', Transform>,
  files: unknown,
  coverage: unknown,
  testPath: string,
];

/** A file that throws as it loads has no tests to report that. */
function watchLoading(runtime: Runtime, file: Scope): void {
  const fail = (path: string, error: unknown): never => {
    if (path === file.file) file.fail({ error });
    throw error;
  };
  let depth = 0;
  wrapMethod(runtime, 'requireModule', (_, proceed, [path]) => {
    try {
      depth++;
      return proceed();
    } catch (error) {
      return fail(depth === 1 ? path : '', error);
    } finally {
      depth--;
    }
  });
  wrapMethod(runtime, 'unstable_importModule', (_, proceed, [path]) =>
    (proceed() as Promise<unknown>).catch((error: unknown) => fail(path, error)),
  );
}

function watch(runtime: Runtime, [config, environment, , transformer, , , testPath]: Arguments): void {
  if (!hasMethods('jest', transformer, 'transform', 'transformAsync')) return;
  for (const method of ['transform', 'transformAsync'] as const) {
    wrapMethod(transformer, method, (_, proceed, args) => {
      if (args[2] !== undefined) args[2] = instrumentedText(args[0], args[2]);
      return proceed();
    });
  }
  enterRealm(environment.getVmContext());
  publishScopes({ sandbox: environment.global.process.env });
  const file = root
    .addFile(testPath, config.displayName?.name ?? basename(dirname(dirname(config.testEnvironment))))
    .open();
  watchLoading(runtime, file);
  wrapMethod(runtime, 'teardown', (_, proceed) => {
    file.close();
    leaveRealm();
    return proceed();
  });

  const own = environment.handleTestEvent?.bind(environment);
  const handle = circusHandler(file);
  environment.handleTestEvent = (event, state) => {
    handle(event, state);
    return own?.(event, state);
  };
}

function watchRuntimes(exports: { default: new (...args: Arguments) => Runtime }): void {
  if (!hasMethods('jest', exports.default?.prototype, 'requireModule', 'unstable_importModule', 'teardown')) return;
  exports.default = class extends exports.default {
    constructor(...args: Arguments) {
      super(...args);
      watch(this, args);
    }
  };
}

/** This also catches tools that call Jest as a library, such as react-scripts. */
function adjustOptions(exports: { readConfigs(options: object): unknown }): void {
  if (!hasMethods('jest', exports, 'readConfigs')) return;
  wrapMethod(exports, 'readConfigs', (_, proceed, args) => {
    becomeHost({ name: 'jest' });
    const files = wantedFiles();
    args[0] = {
      ...args[0],
      ...{ coverage: false, collectCoverage: false, watch: false, watchAll: false },
      ...(settings.confinement && { runInBand: true, maxWorkers: undefined, bail: 0 }),
      cacheDirectory: `${settings.directory}/jest`,
      ...(files && { _: files, runTestsByPath: true, findRelatedTests: false, shard: undefined }),
    };
    return proceed();
  });
}

/** Each file gets a new realm anyway, so a warm worker only has to run it again. */
function repeatRuns(exports: { default: { prototype: { runTests(tests: { path: string }[]): Promise<void> } } }): void {
  if (!isWarm || typeof exports.default?.prototype.runTests !== 'function') return;
  wrapMethod(exports.default.prototype, 'runTests', async (_, proceed, args) => {
    for (const [first] = args[0]; ; args[0] = wantedFiles()?.map((path) => ({ ...first, path })) ?? args[0]) {
      await proceed();
      awaitOrders(0, () => true);
    }
  });
}

/** The factory of a `jest.mock` may use only what is on the global object as this plug-in loads. */
function allowInFactories(text: string): string {
  Object.defineProperty(globalThis, RUNTIME, { value: undefined, configurable: true, writable: true });
  return text;
}

export const jest: Adapter = {
  name: 'jest',
  versions: [29, 30],
  patches: [
    { path: /\/node_modules\/babel-plugin-jest-hoist\/build\/index\.js$/, source: allowInFactories },
    { path: /\/node_modules\/jest-config\/build\/index\.js$/, loaded: adjustOptions },
    { path: /\/node_modules\/jest-runner\/build\/index\.js$/, loaded: repeatRuns },
    { path: /\/node_modules\/jest-runtime\/build\/index\.js$/, loaded: watchRuntimes },
    ...TS_JEST_PATCHES,
  ],
};
