import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { digestOf } from '../../support/digest.ts';
import { attempt } from '../cache-folder.ts';

/** The function that it gives names a file whose text has changed since. A build that writes the same text changes nothing. */
export function watchForChanges(cwd: string, names: string[]): () => string | undefined {
  const timeOf = (name: string): number | undefined => attempt(() => statSync(path.resolve(cwd, name)).ctimeMs);
  const textOf = (name: string): string | undefined =>
    attempt(() => digestOf(readFileSync(path.resolve(cwd, name), 'utf8')));
  const files = names.map((name) => ({ name, time: timeOf(name), text: textOf(name) }));
  return () =>
    files.find((file) => {
      const before = file.time;
      file.time = timeOf(file.name);
      return file.time !== before && textOf(file.name) !== file.text;
    })?.name;
}
