// Finds the built files that have not caught up with their sources.
import { statSync } from 'node:fs';
import path from 'node:path';
import type { Problem } from '../../support/problem.ts';
import { likelySources, readSource } from '../../support/source-files.ts';
import { isSameText } from './map-sources.ts';
import { Originals } from './originals.ts';

export interface StaleBuild {
  file: string;
  source: string;
}

export function staleBuilds(cwd: string, files: { path: string; text: string }[]): StaleBuild[] {
  const timeOf = (name: string): number | undefined =>
    statSync(path.resolve(cwd, name), { throwIfNoEntry: false })?.mtimeMs;
  return files.flatMap((built) => {
    // Vite bundles its configuration afresh for each run, and maps that to a text with some lines of its own.
    if (/\.timestamp-[\w-]+\.mjs$/.test(built.path)) return [];
    const originals = Originals.of(cwd, built);
    const isStale = (source: string): boolean => {
      const [changed, embedded] = [timeOf(source), originals?.embeddedText(source)];
      if (changed === undefined) return false;
      // Times change with a checkout, so the text decides where the map has it.
      if (embedded === undefined) return changed > (timeOf(built.path) ?? Infinity);
      return !isSameText(embedded, readSource(path.resolve(cwd, source)));
    };
    const sources = originals?.sources.map((each) => each.path) ?? likelySources(built.path);
    return sources.filter(isStale).map((source) => ({ file: built.path, source }));
  });
}

export const staleWarning = ({ file, source }: StaleBuild): Problem => ({
  code: 'stale-build',
  message: `${file} is older than ${source}, so lines may not match`,
  help: 'Build it again.',
});
