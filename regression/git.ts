// Reads from a repository. Only plumbing commands are used, since `git diff` and `git status` may rewrite the index.
import { spawnSync } from 'node:child_process';
import { refuse } from '../support/problem.ts';

export interface Blob {
  id: string;
  mode: number;
  size: number;
}

const REGULAR_FILE = 0o100000;

/** A partial clone would fetch what it lacks, and so change the repository. */
const READ_ONLY = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };

function git(cwd: string, args: string[], input?: string): { output?: Buffer; complaint: string } {
  const env = { ...process.env, ...READ_ONLY };
  const { status, stdout, stderr, error } = spawnSync('git', args, { cwd, env, input, maxBuffer: Infinity });
  const complaint = error ? 'git cannot be started' : `git says: ${stderr.toString().trim().split('\n')[0]}`;
  return { output: status === 0 ? stdout : undefined, complaint };
}

const fieldsOf = (output: Buffer): string[] => output.toString().split('\0').slice(0, -1);

export class Repository {
  readonly top: string;

  constructor(cwd: string) {
    const { output, complaint } = git(cwd, ['rev-parse', '--show-toplevel']);
    const help = 'Run it in a Git checkout, or leave out `{ since }`.';
    if (output === undefined) refuse('no-repository', `There is no history to compare with; ${complaint}`, help);
    this.top = output.toString().replace(/\n$/, '');
  }

  #read(args: string[], input?: string): Buffer {
    const { output, complaint } = git(this.top, args, input);
    return output ?? refuse('no-repository', `The repository cannot be read; ${complaint}`, 'Try `git fsck`.');
  }

  commitOf(ref: string): string {
    const { output } = git(this.top, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`]);
    if (output !== undefined) return output.toString().trim();
    const isShallow = this.#read(['rev-parse', '--is-shallow-repository']).toString().startsWith('true');
    const help = isShallow
      ? 'The clone is shallow. Get more of its history with `git fetch --deepen 50` or `git fetch --unshallow`.'
      : 'Name a commit, a branch or a tag at which the tests passed, such as `HEAD` or `origin/main`.';
    return refuse('no-such-commit', `The repository has no commit \`${ref}\``, help);
  }

  /** The files that differ from a commit. Asking for counts of lines leaves out those that were only touched. */
  changedSince(commit: string): string[] {
    const options = ['--numstat', '-z', '--no-renames', '--no-ext-diff', '--no-textconv', '--ignore-submodules'];
    return fieldsOf(this.#read(['diff-index', ...options, commit, '--'])).map((row) => row.replace(/^\S+\t\S+\t/, ''));
  }

  /** The files that it neither tracks nor ignores. */
  untracked(): string[] {
    return fieldsOf(this.#read(['ls-files', '-z', '--others', '--exclude-standard', '--exclude=node_modules']));
  }

  /** The files of a commit, by their names. Links and submodules have no blob here. */
  filesOf(commit: string): Map<string, Blob | undefined> {
    return new Map(
      fieldsOf(this.#read(['ls-tree', '-r', '-l', '-z', commit])).map((row) => {
        const [, octal, id, size, name] = /^(\d+) \w+ (\w+) +(\S+)\t(.*)$/s.exec(row)!;
        const mode = parseInt(octal, 8);
        return [name, (mode & ~0o777) === REGULAR_FILE ? { id, mode: mode & 0o777, size: Number(size) } : undefined];
      }),
    );
  }

  contentsOf(blobs: Blob[]): Map<Blob, Buffer> {
    const output = this.#read(['cat-file', '--batch'], blobs.map(({ id }) => `${id}\n`).join(''));
    let end = -1;
    return new Map(
      blobs.map((blob) => {
        const start = output.indexOf('\n', end + 1) + 1;
        if (!output.toString('latin1', end + 1, start).startsWith(`${blob.id} blob`))
          refuse(
            'no-such-commit',
            'The clone lacks the files of that commit',
            'Fetch them, or clone without a filter.',
          );
        end = start + blob.size;
        return [blob, output.subarray(start, end)];
      }),
    );
  }
}
