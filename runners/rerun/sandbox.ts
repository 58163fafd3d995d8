// One copy of the project, for one run at a time.
import fs from 'node:fs';
import path from 'node:path';
import { systemTemporaryFolder } from '../../support/paths.ts';
import { attempt } from '../cache-folder.ts';
import { remove } from '../endings/sweep.ts';
import type { Job } from '../launch.ts';
import type { Confinement } from '../protocol.ts';
import { toCopy, toProject } from '../relocation.ts';
import { placeOf, type Entry, type File, type Folder, type Inventory } from './inventory.ts';
import { relocatePackages } from './plug-n-play.ts';

/** A larger file is copied in the background, so that Ctrl-C and other runs need not wait for it. */
const LARGE_BYTES = 8 << 20;
/**
 * Where the disk can, a copy is a clone, which costs nothing until it is written. Unless the copy must be a new file,
 * Node truncates it first, and ext4 then writes each one to the disk at once, which takes several times as long.
 */
const COPY_MODE = fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL;

/** Work that yields now and then, and yields a promise where it must wait. */
type Steps = Generator<Promise<unknown> | void, void>;

const statOf = (file: string): fs.Stats | undefined => fs.lstatSync(file, { throwIfNoEntry: false });
const stampOf = ({ mtimeMs, size, mode, ino }: fs.Stats): string => `${mtimeMs} ${size} ${mode} ${ino}`;
const folderOf = (entries: Record<string, Entry>): Folder => ({
  type: 'folder',
  entries: new Map(Object.entries(entries)),
  isPackage: false,
});

/** The project may have lost a file since it was listed, or keep it from this user. */
function unlessOutOfReach(error: NodeJS.ErrnoException): void {
  if (!/^(ENOENT|EACCES|EPERM)$/.test(error.code ?? '')) throw error;
}

export class Sandbox {
  readonly confinement: Confinement;
  /** Gives output as it would be from the project itself. */
  readonly unplace: (text: string) => string;
  readonly #folder: string;
  readonly #temporary: string;
  readonly #contents: Folder;
  readonly #first: Sandbox | undefined;
  readonly #stamps = new Map<Entry, string>();
  /** Whether it must be mended before the next run. */
  isDirty = true;

  /** It shares the files of packages with the `first` copy, by hard links. */
  constructor(folder: string, { root, base, top }: Inventory, first?: Sandbox) {
    const home = path.join(folder, 'files');
    this.confinement = { root, copy: placeOf(root, base, home), base, home, temporary: systemTemporaryFolder() };
    this.unplace = toProject(this.confinement);
    this.#folder = folder;
    this.#temporary = path.join(folder, 'tmp');
    this.#contents = folderOf({ files: top, tmp: folderOf({}) });
    this.#first = first;
  }

  /** Makes it like the project, and touches only what differs. */
  *mend(): Steps {
    if (this.isDirty) yield* this.#mendFolder(this.#folder, this.#contents);
    this.isDirty = false;
  }

  /** Packages are many, so their files are looked at only in a folder where one has come or gone. */
  *#mendFolder(file: string, folder: Folder): Steps {
    const stats = statOf(file);
    const isUntouched = folder.isPackage && stats !== undefined && stampOf(stats) === this.#stamps.get(folder);
    if (!stats?.isDirectory()) {
      if (stats !== undefined) remove(file);
      fs.mkdirSync(file);
    } else if (!isUntouched) {
      if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(file, 0o755);
      for (const name of fs.readdirSync(file)) if (!folder.entries.has(name)) remove(path.join(file, name));
    }
    for (const [name, entry] of folder.entries) {
      if (entry.type === 'folder') yield* this.#mendFolder(file + path.sep + name, entry);
      else if (!isUntouched) yield* this.#mendFile(file + path.sep + name, entry, stats === undefined);
    }
    if (folder.isPackage && !isUntouched) this.#stamp(file, folder);
    yield;
  }

  *#mendFile(file: string, entry: Exclude<Entry, Folder>, isMissing: boolean): Steps {
    const stats = isMissing ? undefined : statOf(file);
    if (stats !== undefined && stampOf(stats) === this.#stamps.get(entry)) return yield;
    if (stats !== undefined) remove(file);
    if (entry.type !== 'file') this.#link(file, entry);
    else if (!this.#share(file, entry)) yield* this.#copy(file, entry);
    yield this.#stamp(file, entry);
  }

  #stamp(file: string, entry: Entry): void {
    const stats = statOf(file);
    if (stats !== undefined) this.#stamps.set(entry, stampOf(stats));
  }

  #link(file: string, { type, target }: Entry & { type: 'link' | 'exit' }): void {
    const { base, home } = this.confinement;
    const way = type === 'exit' ? target : path.relative(path.dirname(file), placeOf(target, base, home)) || '.';
    fs.symlinkSync(way, file, 'junction');
  }

  /** False if the first copy no longer has it as it was, or the disk knows no hard links. */
  #share(file: string, entry: File): boolean {
    if (this.#first === undefined || !entry.isPackage) return false;
    const shared = this.#first.#folder + file.slice(this.#folder.length);
    const stats = attempt(() => statOf(shared));
    const isIntact = stats !== undefined && stampOf(stats) === this.#first.#stamps.get(entry);
    return isIntact && attempt(() => (fs.linkSync(shared, file), true)) === true;
  }

  *#copy(file: string, { from, size }: File): Steps {
    try {
      if (size < LARGE_BYTES) fs.copyFileSync(from, file, COPY_MODE);
      else yield fs.promises.copyFile(from, file, COPY_MODE).catch(unlessOutOfReach);
      relocatePackages(from, file);
      // Build tools compare these.
      const { atimeMs, mtimeMs } = fs.statSync(from);
      fs.utimesSync(file, atimeMs / 1000, mtimeMs / 1000);
    } catch (error) {
      unlessOutOfReach(error as NodeJS.ErrnoException);
    }
  }

  /** The same job, with each path into the project led into the copy. */
  place(job: Job): Job {
    const moved = toCopy(this.confinement);
    // If whyslice itself is being tested, `node --test` would take itself for a test.
    const own = { ...process.env, NODE_TEST_CONTEXT: undefined };
    const given = Object.entries(job.env ?? own).map(([name, value]) => [name, value && moved(value)]);
    const env = {
      ...(Object.fromEntries(given) as NodeJS.ProcessEnv),
      TMPDIR: this.#temporary,
      TMP: this.#temporary,
      TEMP: this.#temporary,
      // The temporary folder may be inside the user's repository.
      GIT_CEILING_DIRECTORIES: this.#folder,
    };
    return { ...job, command: job.command.map(moved), cwd: moved(job.cwd), env };
  }
}
