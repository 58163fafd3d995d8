// Where Jest keeps what it has compiled. Instrumented text must stay out of the user's own cache, and compiling it
// anew would take most of a run, so whyslice has a cache for it beside each of theirs.
import { mkdirSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { wrapMethod } from '../../analysis/disguise/function-text.ts';
import { digestOf } from '../../support/digest.ts';
import { attempt } from '../cache-folder.ts';
import { settings } from '../child/client.ts';
import type { ProjectConfig } from './jest-projects.ts';

export interface KeyBuilder {
  _buildCacheKeyFromFileInfo?(text: string, path: string, options: unknown, transformersKey?: string): string;
}

/** Its name holds the birth of the user's cache, so that `jest --clearCache` has the same effect on it. */
function lastingFolder({ cacheDirectory, rootDir }: ProjectConfig, cache: string): string {
  const { ino, birthtimeMs } = statSync(cacheDirectory);
  const folder = `${cache}/jest-${digestOf([rootDir, cacheDirectory, ino, birthtimeMs, settings.mode])}`;
  mkdirSync(folder, { recursive: true });
  utimesSync(folder, new Date(), new Date());
  // From the durations of an earlier run, Jest would choose another order of files, and other workers.
  for (const name of readdirSync(folder)) if (name.startsWith('perf-cache-')) rmSync(`${folder}/${name}`);
  return folder;
}

/** The files of a sandbox have other paths each time, so nothing that is compiled there is of use again. */
export function withOwnCache(config: ProjectConfig): ProjectConfig {
  const { cache, confinement, directory } = settings;
  const lasting = cache !== undefined && !confinement ? attempt(() => lastingFolder(config, cache)) : undefined;
  return Object.freeze({ ...config, cacheDirectory: lasting ?? `${directory}/jest` });
}

/** A transformer may make its key from the file on disk, but the instrumented text of one file differs between runs. */
export function keyByText(transformer: KeyBuilder): void {
  if (transformer._buildCacheKeyFromFileInfo === undefined) return;
  wrapMethod(transformer as Required<KeyBuilder>, '_buildCacheKeyFromFileInfo', (_, proceed, args) => {
    if (typeof args[3] === 'string') args[3] += args[0];
    return proceed();
  });
}
