// Finds the hunks that are likely to need each other. Delta debugging cannot drop those one at a time, as every
// mixture of their old and new forms is broken.
import { getOrInsert, groupBy } from '../support/maps.ts';
import type { FileChange } from './changes.ts';
import { areAdjacent, byPlace, isComment, type Hunk } from './hunks.ts';

const PROSE = /\.(?:md|markdown|txt|rst|ya?ml|lock)$|(?:^|\/)[A-Z]+$/;

const namesIn = (text: string): string[] => text.match(/[A-Za-z_$][\w$]*/g) ?? [];
const codeOf = (lines: string[]): string => lines.filter((line) => !isComment(line)).join('');
const depthOf = (text: string): number => (text.match(/[([{]/g)?.length ?? 0) - (text.match(/[)\]}]/g)?.length ?? 0);
const stemOf = (file: string): string => /([\w$]+)[^\\/]*$/.exec(file)?.[1] ?? '';

/** Gives the names that a hunk brings into its file or takes out of it, and those of a file that comes or goes. */
function ownNames(): (hunk: Hunk) => string[] {
  const known = new Map<FileChange, Set<string>[]>();
  return ({ change, kind, removed, added }) => {
    const versions = [change.before, change.after];
    if (kind === 'file' || kind === 'rename') return versions.flatMap((each) => (each ? stemOf(each.file) : []));
    // A changelog names everything that is new, and would tie it all together.
    if (PROSE.test(change.name)) return [];
    const [before, after] = getOrInsert(known, change, () => versions.map((each) => new Set(namesIn(each!.text))));
    return [
      ...namesIn(codeOf(removed)).filter((name) => !after.has(name)),
      ...namesIn(codeOf(added)).filter((name) => !before.has(name)),
    ];
  };
}

/** They keep the order of `hunks`, by the first of each. */
export function clustersOf(hunks: Hunk[], joinsNeighbours = true): Hunk[][] {
  const leaders = new Map(hunks.map((hunk) => [hunk, hunk]));
  function leaderOf(hunk: Hunk): Hunk {
    let leader = hunk;
    while (leaders.get(leader) !== leader) leader = leaders.get(leader)!;
    leaders.set(hunk, leader);
    return leader;
  }
  const join = (a: Hunk, b: Hunk): void => void leaders.set(leaderOf(b), leaderOf(a));

  const [namesOf, firsts] = [ownNames(), new Map<string, Hunk>()];
  for (const hunk of hunks)
    for (const name of namesOf(hunk))
      join(
        getOrInsert(firsts, name, () => hunk),
        hunk,
      );
  const inLines = hunks.filter(({ kind }) => kind === 'lines').sort(byPlace);
  for (const own of groupBy(inLines, ({ change }) => change).values()) {
    // A hunk that opens a bracket needs the one that closes it.
    let open = 0;
    for (const [i, hunk] of own.entries()) {
      if (i > 0 && (open !== 0 || (joinsNeighbours && areAdjacent(own[i - 1], hunk)))) join(own[i - 1], hunk);
      open += depthOf(codeOf(hunk.added)) - depthOf(codeOf(hunk.removed));
    }
  }
  return [...groupBy(hunks, leaderOf).values()];
}
