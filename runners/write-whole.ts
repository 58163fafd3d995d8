import { randomUUID } from 'node:crypto';
import { renameSync, rmSync, writeFileSync } from 'node:fs';

/** For a file of the cache. It appears whole by a rename, so commands need no lock, and only its owner can read it. */
export function writeWhole(file: string, content: string | Uint8Array): void {
  const partial = `${file}.${randomUUID()}`;
  try {
    writeFileSync(partial, content, { mode: 0o600 });
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
}
