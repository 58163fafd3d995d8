// Where whyslice keeps what saves time between runs.
import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

const MOST_BYTES = 2 ** 30;
const SWEEP_BYTES = 2 ** 25;
const SWEEP_MS = 24 * 60 * 60 * 1000;
/** Instrumented text, a last recording or its story, Jest's folder for a project, and what a killed process has left of any of them. */
const ENTRY = /^(?:[\da-f]{64}|(?:last|story|jest)-[\da-f]+)(?:\.[\w.-]+)?$/;

/** Nothing kept there is worth an error. */
export function attempt<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

export const isCacheOff = (): boolean => process.env.WHYSLICE_CACHE === 'off';

/** Where it is, or would be if it were not off. */
export function cachePath(): string {
  const { WHYSLICE_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (WHYSLICE_CACHE && !isCacheOff()) return WHYSLICE_CACHE;
  return path.join(XDG_CACHE_HOME || LOCALAPPDATA || path.join(homedir(), '.cache'), 'whyslice');
}

/** What it holds will be run, so no one else may be able to write there. */
export function cacheFolder(): string | undefined {
  if (isCacheOff()) return undefined;
  return attempt(() => {
    const folder = cachePath();
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = statSync(folder);
    return process.getuid === undefined || (uid === process.getuid() && (mode & 0o022) === 0) ? folder : undefined;
  });
}

/** When the folder was last swept; 0 if never. */
const sweptAt = (folder: string): number =>
  statSync(path.join(folder, 'swept'), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function bytesIn(folder: string): number {
  const files = attempt(() => readdirSync(folder, { recursive: true, encoding: 'utf8' })) ?? [];
  return files.reduce(
    (sum, name) => sum + (statSync(path.join(folder, name), { throwIfNoEntry: false })?.size ?? 0),
    0,
  );
}

/** Drops the entries that were used longest ago, until the rest are within the limit. */
export function sweepCache(folder: string): void {
  writeFileSync(path.join(folder, 'swept'), '');
  const entries = readdirSync(folder).flatMap((name) => {
    const stats = ENTRY.test(name) ? statSync(path.join(folder, name), { throwIfNoEntry: false }) : undefined;
    if (stats === undefined) return [];
    return { name, size: stats.isDirectory() ? bytesIn(path.join(folder, name)) : stats.size, used: stats.mtimeMs };
  });
  let total = 0;
  for (const { name, size } of entries.sort((a, b) => b.used - a.used))
    if ((total += size) > MOST_BYTES) rmSync(path.join(folder, name), { force: true, recursive: true });
}

/** A sweep looks at every entry, so it waits until a run has written much, or for a day. */
export const isSweepDue = (folder: string, written: number): boolean =>
  written > SWEEP_BYTES || Date.now() - sweptAt(folder) > SWEEP_MS;
