// What a search and a worker must have in common, for a task to mean the same to both.
import { digestOf } from '../../support/digest.ts';
import { version } from '../../support/version.ts';
import type { Survey } from '../tests/survey.ts';

export interface Terms {
  /** Of the rest. */
  hash: string;
  version: string;
  seed: number;
  /** Each file that the tests loaded, with a digest of its text. */
  files: [string, string][];
}

export function termsOf({ seed = 1 }: { seed?: number }, { counted }: Survey): Terms {
  const files = [...new Map(counted.map(({ path, text }) => [path, digestOf(text)]))].sort(([a], [b]) =>
    a < b ? -1 : 1,
  );
  return { hash: digestOf([version, seed, files]), version, seed, files };
}

export function differenceOf(search: Terms, worker: Terms): string {
  if (search.version !== worker.version)
    return `the search has whyslice ${search.version}, and the worker ${worker.version}`;
  if (search.seed !== worker.seed) return `the search has seed ${search.seed}, and the worker ${worker.seed}`;
  const [ofSearch, ofWorker] = [new Map(search.files), new Map(worker.files)];
  const changed = search.files.find(([file, digest]) => ofWorker.has(file) && ofWorker.get(file) !== digest);
  if (changed !== undefined) return `${changed[0]} differs`;
  const [missing] = search.files.find(([file]) => !ofWorker.has(file)) ?? [];
  if (missing !== undefined) return `the worker's tests do not load ${missing}`;
  return `only the worker's tests load ${worker.files.find(([file]) => !ofSearch.has(file))?.[0]}`;
}
