// Vitest compiles files in its main process, and runs them in workers. A reporter is the way into the first.
import { mkdirSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import os from 'node:os';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { slashed } from '../../support/places.ts';
import { identity, inProject, settings } from '../child/client.ts';
import { leaveOwnPackagesPlain } from '../child/packages.ts';
import { active } from '../child/runtimes.ts';
import { noteUntouched } from '../untouched.ts';
import {
  addArguments,
  becomeMainProcess,
  hasMethods,
  instrumentedText,
  mainProcess,
  wantedFiles,
  type Adapter,
  type Package,
} from './adapter.ts';
import { watchViteComponents, type VitePlugin } from './components.ts';
import { cacheEsbuild, ESBUILD_PATCH } from './esbuild-cache.ts';
import { noteTooOld, versionIn } from './versions.ts';
import { ViteCache, type ModuleGraph, type Transformed } from './vite-cache.ts';
import { repeatRuns, type RunningVitest } from './vitest-repeat.ts';
import { watching } from './vitest-runner.ts';

interface Environment {
  pluginContainer: { transform(code: string, id: string, options?: { ssr?: boolean }): unknown };
  plugins?: VitePlugin[];
  moduleGraph?: ModuleGraph;
  config: { dev?: { moduleRunnerTransform?: boolean } };
}

/** Before Vite 6, the server is the one environment. */
interface Server extends Environment {
  environments?: Record<string, Environment>;
  config: Environment['config'] & { plugins: VitePlugin[]; server: { fs: { allow: string[] } } };
}

interface Config {
  name?: string;
  root: string;
  runner?: string;
  pool: string;
  /** Before Vitest 4, these choose another pool for some files. */
  poolMatchGlobs?: [glob: string, pool: string][];
  browser?: { enabled: boolean };
  environment: string;
  setupFiles: string[];
  globalSetup?: string | string[];
}

interface Project {
  config: Config;
  vite?: Server;
  /** Its name before Vitest 3. */
  server: Server;
}

interface Vitest extends RunningVitest {
  projects: Project[];
  cache: { results: { cachePath: string | null } };
}

const VERSIONS: Adapter['versions'] = [1, 5];
const RELOAD_PORT = 24678;
const HOOK = 'whyslice.vitest';
/** These pools run tests in realms of their own. */
const PLAIN_POOLS: Record<string, string> = { vmThreads: 'threads', vmForks: 'forks' };
const NODE_POOL = /^(?:threads|forks|vmThreads|vmForks|typescript)$/;

let stubs = 0;

/** Vitest takes its plug-ins only as files, which it compiles, so they merely fetch what is here. */
function stub(head: string, argument: string, folder = settings.directory): string {
  mkdirSync(folder, { recursive: true });
  const file = `${folder}/vitest-${identity}-${stubs++}.mjs`;
  writeFileSync(file, `${head}\nexport default process[Symbol.for('${HOOK}')](${argument});\n`);
  return file;
}

const offer = (value: (base: never) => unknown): unknown => Object.defineProperty(process, Symbol.for(HOOK), { value });

/** Where a project's tests run, if not on Node. Instrumented code would find no runtime there. */
function otherPlaceOf({ browser, pool, poolMatchGlobs = [] }: Config): string | undefined {
  if (browser?.enabled) return "Vitest's browser mode";
  const custom = [pool, ...poolMatchGlobs.map(([, each]) => each)].find((each) => !NODE_POOL.test(each));
  return custom && `Vitest's custom pool \`${custom}\``;
}

function watchProject(project: Project, { directory, major }: Package): void {
  const { config, vite = project.server } = project;
  const place = otherPlaceOf(config);
  if (place !== undefined) {
    const help =
      'whyslice sees only the tests that run on Node, as with `environment: "jsdom"`. It neither counts nor traces the others.';
    return noteUntouched(settings.directory, {
      what: config.name ? `${place} in the project "${config.name}"` : place,
      help,
    });
  }
  const support = [config.environment, config.setupFiles, config.globalSetup ?? []].flat();
  active().note({ type: 'support', files: support.map((file) => inProject(resolve(config.root, file))) });
  for (const environment of Object.values<Environment>(vite.environments ?? { vite })) {
    const { pluginContainer, plugins } = environment;
    if (!hasMethods('vitest', pluginContainer, 'transform')) return;
    watchViteComponents(plugins ?? vite.config.plugins);
    const cache = ViteCache.of(environment.moduleGraph);
    wrapMethod(pluginContainer, 'transform', (_, proceed, args) => {
      const [text, id, options] = args;
      args[0] = instrumentedText(id, text);
      const isForNode = environment.config.dev?.moduleRunnerTransform ?? options?.ssr;
      return cache && isForNode && args[0] !== text ? cache.after(proceed() as Promise<Transformed>, id) : proceed();
    });
  }
  vite.config.server.fs.allow.push(settings.directory);
  config.pool = PLAIN_POOLS[config.pool] ?? config.pool;
  for (const rule of config.poolMatchGlobs ?? []) rule[1] = PLAIN_POOLS[rule[1]] ?? rule[1];
  if (config.runner) config.runner = stub(`import Base from ${JSON.stringify(config.runner)};`, 'Base');
  else if (major < 4) {
    // For a web environment such as jsdom, Vite would look for the package from the stub's own folder.
    const runners = JSON.stringify(`${directory}/dist/runners.js`);
    config.runner = stub(`import { VitestTestRunner as Base } from ${runners};`, 'Base');
  } else {
    const base = major < 5 ? "all.TestRunner ?? (await import('vitest/runners')).VitestTestRunner" : 'all.TestRunner';
    config.runner = stub("import * as all from 'vitest';", base);
  }
}

/**
 * Vitest hands compiled files to its workers through a folder in the temporary one, with a name from `Math.random`. Runs
 * with one seed would share it, and that of a sandbox is emptied after each run.
 */
function moveCompiledFiles({ directory }: Package): void {
  const folder = `${settings.directory}/vitest-${identity}`;
  const names = [directory, pathToFileURL(directory).href];
  wrapMethod(os, 'tmpdir', (_, proceed) => {
    // A global set-up must get the same folder as the tests.
    const below = { stack: '' };
    Error.captureStackTrace(below, tmpdir);
    const [, caller = ''] = slashed(below.stack).split('\n');
    if (!names.some((name) => caller.includes(name))) return proceed();
    mkdirSync(folder, { recursive: true });
    return folder;
  });
  const { tmpdir } = os;
  syncBuiltinESMExports();
}

/** Under Vitest 1, Vite listens for browsers that never come. On a fixed port, re-runs could be neither parallel nor warm. */
function freeReloadPort(): void {
  wrapMethod(net.Server.prototype, 'listen', (_, proceed, args: unknown[]) => {
    if (args[0] === RELOAD_PORT) args[0] = 0;
    return proceed();
  });
}

export const vitest: Adapter = {
  name: 'vitest',
  versions: VERSIONS,
  prepare(found) {
    if (found.major < VERSIONS[0]) {
      noteTooOld('Vitest', versionIn(found.directory).version, VERSIONS);
      // It would watch for changes, even without a terminal.
      return addArguments('--run');
    }
    becomeMainProcess(found);
    leaveOwnPackagesPlain();
    cacheEsbuild();
    if (settings.pins !== undefined) moveCompiledFiles(found);
    if (found.major === 1) freeReloadPort();
    offer(
      () =>
        class {
          onInit(main: Vitest): void {
            for (const project of main.projects) watchProject(project, found);
            // The first releases of Vitest 1 have no flag for this.
            if (found.major === 1) main.cache.results.cachePath = null;
            repeatRuns(main);
          }
        },
    );
    const hasReporter = process.argv.some((argument) => argument.startsWith('--reporter'));
    process.argv = process.argv.filter(
      (argument) => !/^--(no-)?(coverage|watch|cache)(\.enabled)?(=|$)/.test(argument),
    );
    addArguments(
      ...(hasReporter ? [] : ['--reporter=default']),
      // Vite may refuse to read a file outside the project, but leaves one in `node_modules` to Node.
      `--reporter=${stub('', '', `${settings.directory}/node_modules`)}`,
      '--watch=false',
      // The first releases of Vitest 1 would take `=false` for a text here, and so for true.
      ...(found.major === 1 ? ['--no-coverage.enabled'] : ['--coverage.enabled=false', '--no-cache']),
      // Instrumented text in this cache would break the user's next run.
      ...(found.major < 4 ? [] : [found.major < 5 ? '--experimental.fsModuleCache=false' : '--fsModuleCache=false']),
      ...(wantedFiles() ?? []),
    );
  },
  patches: [ESBUILD_PATCH],
  preload: ({ directory }) => import(pathToFileURL(`${directory}/dist/node.js`).href),
  listen() {
    if (mainProcess()?.name === 'vitest' && !(Symbol.for(HOOK) in process)) offer(watching);
  },
};
