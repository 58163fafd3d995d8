// What a runner's process keeps in whyslice's cache. An entry appears whole by a rename, so runs need no lock.
import { createHash } from 'node:crypto';
import { readFileSync, utimesSync } from 'node:fs';
import { attempt } from '../cache-folder.ts';
import { settings } from '../child/client.ts';
import { writeWhole } from '../write-whole.ts';

/** Not in a sandbox, whose files have other paths each time. */
export const mayCache = settings.cache !== undefined && settings.confinement === undefined;

/** The file for what is made from some code, and from all else that `key` holds. */
export const entryFor = (key: unknown[], code: string): string =>
  `${settings.cache}/${createHash('sha256').update(JSON.stringify(key)).update(code).digest('hex')}`;

export function readEntry<T>(file: string): T | undefined {
  const kept = attempt(() => JSON.parse(readFileSync(file, 'utf8')) as T);
  if (kept !== undefined) attempt(() => utimesSync(file, new Date(), new Date()));
  return kept;
}

export function writeEntry(file: string, value: unknown): void {
  attempt(() => writeWhole(file, JSON.stringify(value)));
}
