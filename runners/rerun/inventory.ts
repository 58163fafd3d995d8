// What a copy of the project is made of. Nothing in it leads to a file or folder of the project.
import { accessSync, constants, lstatSync, readdirSync, readlinkSync, statSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { isTemporaryFolder } from '../../support/paths.ts';
import { destination, isIn, isInPackage, startingFrom } from '../../support/places.ts';
import { attempt } from '../cache-folder.ts';
import { CopyCost } from './copy-cost.ts';

export interface Folder {
  type: 'folder';
  entries: Map<string, Entry>;
  /** Whether it is an installed package, or inside one. */
  isPackage: boolean;
}

export interface File {
  type: 'file';
  from: string;
  size: number;
  isPackage: boolean;
}

export type Entry =
  | Folder
  | File
  /** It leads to the copy of its target. */
  | { type: 'link'; target: string }
  /** It leads to the target itself, which is outside the project. */
  | { type: 'exit'; target: string };

/** With the first, `git` could change the user's repository. Tools write the others, and make them anew. */
const LEFT_OUT =
  /[\\/](?:\.git|node_modules[\\/]\.(?:cache|vite|vite-temp|vitest|tmp)|\.(?:next|nx|angular|turbo)[\\/]cache)$/;
/** Packages outside the project may be shared by many, so only a folder of them with fewer files is copied. */
const MOST_OUTSIDE_PACKAGE_FILES = 5000;

const listing = (folder: string): Dirent[] => attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
const isPackages = (file: string): boolean => path.basename(file) === 'node_modules';

export function* ancestorsOf(file: string): Generator<string> {
  for (let folder = file; folder !== path.dirname(folder);) yield (folder = path.dirname(folder));
}

function holdsMoreThan(top: string, most: number): boolean {
  const folders = [top];
  let count = 0;
  for (const folder of folders) {
    for (const entry of listing(folder))
      if (entry.isDirectory()) folders.push(path.join(folder, entry.name));
      else if (++count > most) return true;
  }
  return false;
}

/** Whether something outside the project holds no data that a run could spoil: a device, a program, or what is read-only. */
function needsNoCopy(file: string): boolean {
  const stats = attempt(() => statSync(file));
  if (stats === undefined) return false;
  const isProgram = stats.isFile() && (stats.mode & 0o111) !== 0;
  const isWritable = attempt(() => (accessSync(file, constants.W_OK), true)) ?? false;
  return isProgram || !isWritable || !(stats.isFile() || stats.isDirectory()) || /^\/(?:dev|proc|sys)\//.test(file);
}

/** What a copy calls another drive than the project's. */
const nameOfDrive = (drive: string): string => drive.replace(/\W/g, '');

/** Where the copy of `file` is, if `home` stands for `base`. */
export function placeOf(file: string, base: string, home: string, system = path): string {
  if (isIn(base, file, system)) return system.join(home, system.relative(base, file));
  const { root: drive } = system.parse(file);
  return system.join(home, nameOfDrive(drive), file.slice(drive.length));
}

/** The project, and what its links lead to, each in its place relative to the others. Run `take` to fill it. */
export class Inventory {
  readonly root: string;
  readonly cost: CopyCost;
  /** The nearest folder that holds all of it. */
  base: string;
  readonly #withPackages: boolean;
  readonly #folders = new Map<string, Folder>();
  readonly #seen = new Set<string>();
  readonly #queue: string[] = [];
  /** The `node_modules` folders outside the project whose packages are copied. */
  readonly #copiedPackages = new Set<string>();

  constructor(root: string, withPackages: boolean) {
    this.root = root;
    this.base = path.dirname(root);
    this.cost = new CopyCost(root);
    this.#withPackages = withPackages;
  }

  get top(): Folder {
    return this.#folderAt(this.base);
  }

  /** Yields after each file. Throws a WhysliceError as soon as the copy would be too large. */
  *take(): Generator<void> {
    this.#queue.push(this.root);
    // The project's own code can load the packages above it.
    for (const folder of this.#withPackages ? ancestorsOf(this.root) : []) {
      const packages = path.join(folder, 'node_modules');
      if (attempt(() => statSync(packages).isDirectory())) this.#reach(packages);
    }
    for (const file of this.#queue) yield this.#add(file);
  }

  #folderAt(folder: string): Folder {
    const known = this.#folders.get(folder);
    if (known !== undefined) return known;
    const made: Folder = { type: 'folder', entries: new Map(), isPackage: this.#isPackage(folder) };
    this.#folders.set(folder, made);
    const { root: drive } = path.parse(this.root);
    if (folder !== path.dirname(folder)) this.#put(folder, made);
    else if (folder !== drive) this.#folderAt(drive).entries.set(nameOfDrive(folder), made);
    return made;
  }

  #put(file: string, entry: Entry): void {
    this.#folderAt(path.dirname(file)).entries.set(path.basename(file), entry);
  }

  /** The project may itself be in a `node_modules` folder. */
  #isPackage(file: string): boolean {
    if (file.startsWith(this.root + path.sep)) return isInPackage(file.slice(this.root.length));
    return isInPackage(file) && !isIn(file, this.root);
  }

  /** Makes room for something that a link leads to, and copies it too. */
  #reach(file: string): void {
    if (isIn(this.root, file)) return;
    while (!isIn(this.base, path.dirname(file)) && this.base !== path.dirname(this.base))
      this.base = path.dirname(this.base);
    // Of a folder around the project, the copy has only the way to the project.
    if (isIn(file, this.root)) return;
    if (isPackages(file) && !holdsMoreThan(file, MOST_OUTSIDE_PACKAGE_FILES)) this.#copiedPackages.add(file);
    this.#queue.push(file);
  }

  /** Whether it is in a package outside the project that stays where it is. A scope is only a folder of packages. */
  #staysOutside(file: string): boolean {
    if (!isInPackage(file) || isIn(this.root, file) || isIn(file, this.root)) return false;
    const isScope = path.basename(file).startsWith('@') && isPackages(path.dirname(file));
    return !isScope && ![...this.#copiedPackages].some((folder) => isIn(folder, file));
  }

  #add(file: string): void {
    if (this.#seen.has(file) || LEFT_OUT.test(file) || (isPackages(file) && !this.#withPackages)) return;
    this.#seen.add(file);
    const stats = attempt(() => lstatSync(file));
    if (stats?.isSymbolicLink()) this.#addLink(file);
    else if (stats === undefined || (file !== this.root && isTemporaryFolder(file))) return;
    else if (!file.startsWith(this.root + path.sep) && this.#staysOutside(file)) this.#addExit(file, file);
    else if (stats.isFile()) this.#addFile(file, file, stats.size);
    else if (stats.isDirectory()) {
      this.#folderAt(file);
      this.cost.add(file, 0, false);
      for (const { name } of listing(file)) this.#queue.push(path.join(file, name));
    }
  }

  #addFile(file: string, from: string, size: number): void {
    const isPackage = this.#isPackage(file);
    this.cost.add(file, size, isPackage);
    this.#put(file, { type: 'file', from, size, isPackage });
  }

  #addExit(file: string, target: string): void {
    if (!this.#addInPlaceOfLink(file, target)) this.#put(file, { type: 'exit', target });
  }

  /** Windows lets everyone make a junction, but that can lead only to a folder. */
  #addInPlaceOfLink(file: string, target: string): boolean {
    const stats = process.platform === 'win32' ? attempt(() => statSync(target)) : undefined;
    if (stats?.isFile()) this.#addFile(file, target, stats.size);
    return stats?.isFile() === true;
  }

  #addLink(file: string): void {
    const named = startingFrom(path.dirname(file), readlinkSync(file));
    const [target, end] = [destination(named, false), destination(named, true)];
    const isOutside = !isIn(this.root, end) && !isIn(end, this.root);
    // Tools such as Vite write into a folder of packages, so the copy needs one of its own.
    if (isOutside && !isPackages(end) && !isInPackage(end) && needsNoCopy(end)) return this.#addExit(file, end);
    if (this.#addInPlaceOfLink(file, end)) return;
    // Of a package outside, the files around the target are needed too.
    if (isOutside && this.#staysOutside(end)) return this.#addExit(file, end);
    this.#reach(target);
    this.#put(file, { type: 'link', target });
  }
}
