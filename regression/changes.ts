// The files that differ between a commit and the working tree.
import { lstatSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { attempt } from '../runners/cache-folder.ts';
import { demand, refuse, type Problem } from '../support/problem.ts';
import { nameFrom } from '../support/source-files.ts';
import { Repository } from './git.ts';

export interface Version {
  /** Absolute. */
  file: string;
  /** One character for each byte, so that undoing a change gives back the same bytes in any encoding. */
  text: string;
  mode: number;
}

/** An added file has no `before`, and a deleted one no `after`. */
export interface FileChange {
  /** From the working directory: its name now, or its last. */
  name: string;
  before?: Version;
  after?: Version;
}

export interface Changes {
  /** As the user has named it. */
  ref: string;
  commit: string;
  files: FileChange[];
}

const MOST_FILES = 2000;
/** A larger file is data, and is left as it is. */
const MOST_BYTES = 8 << 20;
/** An added file is a deleted one under a new name if they share so much of their lines, as in Git. */
const LEAST_SHARED = 0.5;
const LFS_POINTER = 'version https://git-lfs.';

const linesOf = ({ text }: Version): Set<string> => new Set(text.match(/\S.*/g));

/** Git sees a rename only once it is staged. */
function withRenames(files: FileChange[]): FileChange[] {
  const deleted = new Map(files.flatMap((each) => (each.after ? [] : [[each, linesOf(each.before!)] as const])));
  const paired = files.flatMap((added) => {
    if (added.before !== undefined || deleted.size === 0) return added.after ? added : [];
    const own = linesOf(added.after!);
    let [best, most]: [FileChange | undefined, number] = [undefined, LEAST_SHARED];
    for (const [candidate, lines] of deleted) {
      const share = [...lines].filter((line) => own.has(line)).length / Math.max(lines.size, own.size);
      if (share >= most) [best, most] = [candidate, share];
    }
    deleted.delete(best!);
    return { ...added, before: best?.before };
  });
  return [...paired, ...deleted.keys()];
}

export const noChangesSince = (ref: string): Problem => ({
  code: 'no-changes',
  message: `Nothing has changed since ${ref}`,
  help: 'Name an earlier commit, at which the tests passed.',
});

/** Of the files that are there now, it reads those that `isWanted` picks by their names. */
export function changesSince(cwd: string, ref: string, isWanted: (name: string) => boolean = () => true): Changes {
  demand(ref !== '', 'The commit to compare with has no name', 'In CI, check that its variable is set.');
  const repository = new Repository(cwd);
  const commit = repository.commitOf(ref);
  const blobs = repository.filesOf(commit);
  const entries = [...new Set([...repository.changedSince(commit), ...repository.untracked()])].flatMap((given) => {
    const file = path.join(repository.top, given);
    const [name, blob, stats] = [nameFrom(cwd, file), blobs.get(given), attempt(() => lstatSync(file))];
    const now = stats?.isFile() ? stats : undefined;
    const isLink = stats?.isSymbolicLink() || (blobs.has(given) && blob === undefined);
    const isLarge = Math.max(blob?.size ?? 0, now?.size ?? 0) > MOST_BYTES;
    return isLink || isLarge || !(now ? isWanted(name) : blob) ? [] : { file, name, blob, now };
  });
  if (entries.length > MOST_FILES) {
    const message = `${entries.length} files differ from ${ref}, and the limit is ${MOST_FILES}`;
    refuse('too-large', message, 'Name a later commit, or have Git ignore what is generated.');
  }
  const contents = repository.contentsOf(entries.flatMap(({ blob }) => blob ?? []));
  const files = entries.map(({ file, name, blob, now }): FileChange => ({
    name,
    before: blob && { file, text: contents.get(blob)!.toString('latin1'), mode: blob.mode },
    after: now && { file, text: readFileSync(file, 'latin1'), mode: now.mode & 0o777 },
  }));
  const differs = ({ before, after }: FileChange): boolean =>
    before?.text !== after?.text && !before?.text.startsWith(LFS_POINTER);
  return { ref, commit, files: withRenames(files.filter(differs)) };
}
