// One copy of the project, for one run at a time.
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { Job } from '../launch.ts';
import { literal, type Confinement } from '../protocol.ts';
import { inventoryOf, type Entry } from './inventory.ts';

const stampOf = ({ mtimeMs, size, mode }: fs.Stats): string => `${mtimeMs} ${size} ${mode}`;
const remove = (file: string): void => fs.rmSync(file, { recursive: true, force: true, maxRetries: 3 });

/** The nearest packages above a folder, which its own code can load. */
function packagesAbove(folder: string): string | undefined {
  const parent = path.dirname(folder);
  if (parent === folder) return undefined;
  return fs.existsSync(path.join(parent, 'node_modules')) ? path.join(parent, 'node_modules') : packagesAbove(parent);
}

export class Sandbox {
  readonly confinement: Confinement;
  readonly #home: string;
  readonly #temporary: string;
  readonly #contents: Entry;
  readonly #stamps = new Map<string, string>();
  /** Whether it must be mended before the next run. */
  isDirty = true;

  constructor(home: string, root: string, project: Entry) {
    const name = path.basename(root) || 'project';
    const packages = packagesAbove(root);
    const entries = new Map<string, Entry>([
      ...(packages ? [['node_modules', inventoryOf(fs.realpathSync(packages), root, home)] as [string, Entry]] : []),
      [`.${name}.tmp`, { type: 'folder', entries: new Map() }],
      [name, project],
    ]);
    this.confinement = { root, copy: path.join(home, name), temporary: fs.realpathSync(tmpdir()) };
    this.#home = home;
    this.#temporary = path.join(home, `.${name}.tmp`);
    this.#contents = { type: 'folder', entries };
  }

  /** Makes it like the project, and touches only what differs. */
  mend(): void {
    if (this.isDirty) this.#mend(this.#home, this.#contents);
    this.isDirty = false;
  }

  #mend(file: string, entry: Entry): void {
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    if (entry.type === 'folder') {
      if (!stats?.isDirectory()) {
        remove(file);
        fs.mkdirSync(file);
      } else if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(file, 0o755);
      for (const name of fs.readdirSync(file)) if (!entry.entries.has(name)) remove(path.join(file, name));
      for (const [name, inner] of entry.entries) this.#mend(path.join(file, name), inner);
      return;
    }
    if (stats !== undefined && stampOf(stats) === this.#stamps.get(file)) return;
    if (stats !== undefined) remove(file);
    if (entry.type === 'link') fs.symlinkSync(entry.target, file, 'junction');
    else if (!copy(entry.from, file)) return;
    this.#stamps.set(file, stampOf(fs.lstatSync(file)));
  }

  /** Output as it would be from the project itself. */
  unplace(text: string): string {
    const { root, copy } = this.confinement;
    return text.replaceAll(copy, () => root);
  }

  /** The same job, with each path into the project led into the copy. */
  place(job: Job): Job {
    const { root, copy } = this.confinement;
    const paths = new RegExp(`(?<=^|[\\s"'=:;,]|file://)${literal(root)}(?=$|[\\s"'\\\\/:;,])`, 'g');
    const moved = (text: string): string => (text === process.execPath ? text : text.replace(paths, () => copy));
    // If whyslice itself is being tested, `node --test` would take itself for a test.
    const own = { ...process.env, NODE_TEST_CONTEXT: undefined };
    const given = Object.entries(job.env ?? own).map(([name, value]) => [name, value && moved(value)]);
    const temporary = { TMPDIR: this.#temporary, TMP: this.#temporary, TEMP: this.#temporary };
    const env = { ...(Object.fromEntries(given) as NodeJS.ProcessEnv), ...temporary };
    return { ...job, command: job.command.map(moved), cwd: moved(job.cwd), env };
  }
}

/** False if the project has lost the file, or keeps it from this user. */
function copy(from: string, to: string): boolean {
  try {
    fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
    // Build tools compare these.
    const { atime, mtime } = fs.statSync(from);
    fs.utimesSync(to, atime, mtime);
    return true;
  } catch (error) {
    if (/^(ENOENT|EACCES|EPERM)$/.test((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  }
}
