// Where whyslice keeps what saves time between runs.
import { mkdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';

/** Nothing kept there is worth an error. */
export function attempt<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

/** What it holds will be run, so no one else may be able to write there. */
export function cacheFolder(): string | undefined {
  const { WHYSLICE_CACHE: given, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (given === 'off') return undefined;
  return attempt(() => {
    const folder = given || path.join(XDG_CACHE_HOME || LOCALAPPDATA || path.join(homedir(), '.cache'), 'whyslice');
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = statSync(folder);
    return process.getuid === undefined || (uid === process.getuid() && (mode & 0o022) === 0) ? folder : undefined;
  });
}
