// Jest loads files by itself, into a new realm for each test file.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { Context } from 'node:vm';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { RUNTIME } from '../../trace/format.ts';
import { inProject, settings } from '../child/client.ts';
import { leaveOwnPackagesPlain, wasFolded } from '../child/packages.ts';
import { startTest } from '../child/pins.ts';
import { active, enterRealm, leaveRealm } from '../child/runtimes.ts';
import { publishScopes, root, type Scope } from '../child/scopes.ts';
import { becomeMainProcess, hasMethods, instrumentedText, wantedFiles, type Adapter, type Package } from './adapter.ts';
import { withComponent, type JestResult } from './components.ts';
import { keyByText, withOwnCache, type KeyBuilder } from './jest-cache.ts';
import { circusHandler, type Handler } from './jest-circus.ts';
import { watchJasmine, type JasmineGlobals } from './jest-jasmine.ts';
import { labelOf, labelProjects, supportOf, type Configs, type ProjectConfig } from './jest-projects.ts';
import { offerRealm, REPEAT_PATCHES } from './jest-repeat.ts';
import { TS_JEST_PATCHES } from './ts-jest.ts';
import { noteTooOld, versionIn } from './versions.ts';

type Transform = (path: string, options: unknown, text?: string) => unknown;

interface Environment {
  global: { process: NodeJS.Process } & JasmineGlobals;
  getVmContext(): Context;
  handleTestEvent?: Handler;
}

interface Runtime {
  requireModule(from: string): unknown;
  unstable_importModule(from: string): Promise<unknown>;
  teardown(): void;
  /** Up to Jest 29. */
  getExportsOfCjs?(path: string): unknown;
  _fileTransforms?: Map<string, unknown>;
}

type Arguments = [
  config: ProjectConfig,
  environment: Environment,
  resolver: unknown,
  transformer: Record<'transform' | 'transformAsync', Transform> & KeyBuilder,
  files: unknown,
  coverage: unknown,
  testPath: string,
];

const VERSIONS: Adapter['versions'] = [27, 30];

/** Of the package that has this main file. Each of Jest's packages has the major version of Jest. */
const versionOf = (main: string): ReturnType<typeof versionIn> => versionIn(dirname(dirname(main)));

/** A file that throws as it loads has no tests to report that. `starting` is called just before it loads. */
function watchLoading(runtime: Runtime, file: () => Scope, starting: () => void): void {
  const isFile = (path: string): boolean => inProject(path) === file().file;
  const fail = (path: string, error: unknown): never => {
    if (isFile(path)) file().fail({ error });
    throw error;
  };
  let depth = 0;
  wrapMethod(runtime, 'requireModule', (_, proceed, [path]) => {
    if (depth === 0 && isFile(path)) starting();
    try {
      depth++;
      return proceed();
    } catch (error) {
      return fail(depth === 1 ? path : '', error);
    } finally {
      depth--;
    }
  });
  wrapMethod(runtime, 'unstable_importModule', (_, proceed, [path]) => {
    if (isFile(path)) starting();
    return (proceed() as Promise<unknown>).catch((error: unknown) => fail(path, error));
  });
}

/** Jest finds the names that `import` can take from CommonJS in the text that ran, where probes hide them. */
function lexOriginals(runtime: Runtime): void {
  if (runtime.getExportsOfCjs === undefined) return;
  wrapMethod(runtime as Required<Runtime>, 'getExportsOfCjs', ({ _fileTransforms: texts }, proceed, [path]) => {
    const text = wasFolded(path) ? texts.get(path) : undefined;
    if (text !== undefined) texts.delete(path);
    try {
      return proceed();
    } finally {
      if (text !== undefined) texts.set(path, text);
    }
  });
}

function watch(runtime: Runtime, [config, environment, , transformer, , , testPath]: Arguments, major: number): void {
  if (!hasMethods('jest', transformer, 'transform', 'transformAsync')) return;
  for (const method of ['transform', 'transformAsync'] as const) {
    wrapMethod(transformer, method, (_, proceed, args) => {
      if (args[2] !== undefined) args[2] = instrumentedText(args[0], args[2]);
      const result = proceed() as JestResult | Promise<JestResult>;
      return 'then' in result ? result.then((each) => withComponent(args[0], each)) : withComponent(args[0], result);
    });
  }
  keyByText(transformer);
  lexOriginals(runtime);
  enterRealm(environment.getVmContext());
  publishScopes({ sandbox: environment.global.process.env });
  let file: Scope;
  let handle: Handler;
  const startFile = (): Scope => {
    file = root.addFile(testPath, labelOf(config)).open();
    handle = circusHandler(file, major);
    return file;
  };
  offerRealm({ runtime, environment, config, major, file: startFile(), startFile });
  watchLoading(
    runtime,
    () => file,
    () => {
      // What the file draws as it loads must not depend on how much Jest had to load before.
      startTest(file.key);
      if (config.testRunner.includes('jest-jasmine2')) watchJasmine(environment.global, file);
    },
  );
  wrapMethod(runtime, 'teardown', (_, proceed) => {
    file.close();
    leaveRealm();
    return proceed();
  });

  const own = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    handle(event, state);
    return own?.(event, state);
  };
}

function watchRuntimes(exports: { default: new (...args: Arguments) => Runtime }, path: string): void {
  const { major } = versionOf(path);
  if (major < VERSIONS[0]) return;
  if (!hasMethods('jest', exports.default?.prototype, 'requireModule', 'unstable_importModule', 'teardown')) return;
  leaveOwnPackagesPlain();
  exports.default = class extends exports.default {
    constructor(...args: Arguments) {
      super(...args);
      watch(this, args, major);
    }
  };
}

/** This also catches tools that call Jest as a library, such as react-scripts. */
function adjustOptions(exports: { readConfigs(options: object): Promise<Configs> }, path: string): void {
  if (!hasMethods('jest', exports, 'readConfigs')) return;
  const { version, major } = versionOf(path);
  wrapMethod(exports, 'readConfigs', async (_, proceed, args) => {
    args[0] = { ...args[0], watch: false, watchAll: false };
    if (major < VERSIONS[0]) {
      noteTooOld('Jest', version, VERSIONS);
      return proceed();
    }
    becomeMainProcess({ name: 'jest' });
    leaveOwnPackagesPlain();
    const files = wantedFiles();
    args[0] = {
      ...args[0],
      ...{ coverage: false, collectCoverage: false },
      ...(settings.confinement && { runInBand: true, maxWorkers: undefined, bail: 0 }),
      ...(files && { _: files, runTestsByPath: true, findRelatedTests: false, shard: undefined }),
    };
    const configs = (await proceed()) as Configs;
    configs.configs = configs.configs.map(withOwnCache);
    labelProjects(configs);
    active().note({ type: 'support', files: supportOf(configs).map(inProject) });
    return configs;
  });
}

/** The factory of a `jest.mock` may use only what is on the global object as this plug-in loads. */
function allowInFactories(text: string): string {
  Object.defineProperty(globalThis, RUNTIME, { value: undefined, configurable: true, writable: true });
  return text;
}

/** Jest loads each of its packages only when it is needed. Each of these depends on the one before it in its list. */
const SLOW_TO_LOAD = [
  ['jest-cli', 'jest-config', 'babel-jest'],
  ['jest-cli', '@jest/core', 'jest-runtime', 'jest-snapshot'],
  ['jest-cli', '@jest/core', 'jest-runner', 'jest-environment-node'],
  ['jest-cli', '@jest/core', '@jest/reporters'],
  ['jest-cli', '@jest/core', 'jest-haste-map'],
];

function preload({ directory }: Package): void {
  for (const names of SLOW_TO_LOAD) {
    let require = createRequire(`${directory}/`);
    for (const name of names) {
      require(name);
      require = createRequire(require.resolve(name));
    }
  }
}

export const jest: Adapter = {
  name: 'jest',
  versions: VERSIONS,
  preload,
  patches: [
    { path: /\/node_modules\/babel-plugin-jest-hoist\/build\/index\.js$/, source: allowInFactories },
    { path: /\/node_modules\/jest-config\/build\/index\.js$/, loaded: adjustOptions },
    { path: /\/node_modules\/jest-runtime\/build\/index\.js$/, loaded: watchRuntimes },
    ...REPEAT_PATCHES,
    ...TS_JEST_PATCHES,
  ],
};
