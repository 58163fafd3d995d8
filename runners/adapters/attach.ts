// Offers each thread to every adapter.
import { realpathSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';
import { slashed } from '../../support/places.ts';
import type { Patch } from '../child/commonjs.ts';
import { active } from '../child/runtimes.ts';
import { mainProcess, type Adapter, type Package } from './adapter.ts';
import { ava } from './ava.ts';
import { divertCoverageTool } from './coverage-tools.ts';
import { jasmine } from './jasmine.ts';
import { jest } from './jest.ts';
import { mocha } from './mocha.ts';
import { nodeTest } from './node-test.ts';
import { tap } from './tap.ts';
import { tape } from './tape.ts';
import { adjustTurbo } from './turbo.ts';
import { versionIn } from './versions.ts';
import { vitest } from './vitest.ts';

const ADAPTERS: Adapter[] = [nodeTest, tap, tape, mocha, jasmine, jest, vitest, ava];

function findMainScript(): string {
  try {
    return isMainThread ? realpathSync(process.argv[1]) : '';
  } catch {
    return process.argv[1] ?? '';
  }
}

export const mainScript = findMainScript();

function mainPackage(): (Package & { version: string }) | undefined {
  const [directory, name] = /^.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(slashed(mainScript)) ?? [];
  if (directory === undefined) return undefined;
  try {
    return { name, directory, ...versionIn(directory) };
  } catch {
    return undefined;
  }
}

/** Set if this process is of a runner that is slow to load. */
export function preloader(): (() => unknown) | undefined {
  const found = mainPackage();
  const adapter = ADAPTERS.find(({ name }) => name === found?.name);
  return adapter?.preload && mainProcess()?.name !== adapter.name ? () => adapter.preload!(found!) : undefined;
}

/** Returns the changes to make to modules as they are loaded. */
export function attachAdapters(): Patch[] {
  const found = mainPackage();
  const adapter = ADAPTERS.find(({ name }) => name === found?.name);
  if (found !== undefined) {
    divertCoverageTool(found);
    adjustTurbo(found);
  }
  if (found !== undefined && adapter !== undefined && mainProcess()?.name !== found.name) {
    const isKnown = found.major >= adapter.versions[0] && found.major <= adapter.versions[1];
    active().note({ type: 'runner', name: found.name, version: found.version, isKnown });
    adapter.prepare?.(found);
  }
  for (const each of ADAPTERS) each.listen?.();
  return ADAPTERS.flatMap(({ patches = [] }) => patches);
}
