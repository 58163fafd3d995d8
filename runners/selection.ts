// Which files a run traces.
import path from 'node:path';
import { globPattern, rootOf } from '../support/paths.ts';
import { escapeRegExp } from '../support/patterns.ts';
import { slashed } from '../support/places.ts';
import type { Selection } from './protocol.ts';

export function selectionFor(cwd: string, named: string[], include: string[], exclude: string[]): Selection {
  const own = slashed(path.resolve(import.meta.dirname, '..'));
  return {
    roots: [...new Set([cwd, ...named.map((file) => path.dirname(file))].map((folder) => slashed(rootOf(folder))))],
    always: named.map(slashed),
    include: include.map((glob) => globPattern(cwd, glob)),
    exclude: [...exclude.map((glob) => globPattern(cwd, glob)), `^${escapeRegExp(own)}/`],
  };
}
