// What a copy of the project is made of. Files are copied; dependencies, and whatever is too much, are linked.
import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, type Stats } from 'node:fs';
import path from 'node:path';

export type Entry =
  | { type: 'folder'; entries: Map<string, Entry> }
  | { type: 'file'; from: string }
  /** A relative target stays inside the copy. */
  | { type: 'link'; target: string };

const LIMITS = { files: 10_000, bytes: 200 << 20, bytesPerFile: 20 << 20 };
/** With the first, `git` could change the user's repository. Tools write the others, and make them anew. */
const LEFT_OUT = /(?:^|[\\/])(?:\.git|node_modules[\\/]\.(?:cache|vite|vite-temp|vitest|tmp))$/;

export const isIn = (folder: string, file: string): boolean => !/^\.\.([\\/]|$)/.test(path.relative(folder, file));

function statOf(file: string): Stats | undefined {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** `cwd` is copied first, and `own`, where the copies are, never. */
export function inventoryOf(root: string, cwd: string, own: string): Entry {
  const left = { ...LIMITS };
  const queue: [string, Map<string, Entry>][] = [];

  function entryOf(file: string): Entry | undefined {
    const stats = LEFT_OUT.test(file) || file === own ? undefined : statOf(file);
    if (stats?.isSymbolicLink()) {
      // Tools such as Vite write there, so the copy needs a folder of its own.
      const packages = path.basename(file) === 'node_modules' && existsSync(file) ? realpathSync(file) : root;
      if (!isIn(root, packages) && !isIn(packages, root)) return entryOf(packages);
      // A workspace's package must be the copy's too.
      const target = path.resolve(path.dirname(file), readlinkSync(file));
      return { type: 'link', target: isIn(root, target) ? path.relative(path.dirname(file), target) || '.' : target };
    }
    if (stats === undefined || !(stats.isDirectory() || stats.isFile())) return undefined;
    const isPackage = /[\\/]node_modules[\\/](?:[^@][^\\/]*|@[^\\/]*[\\/][^\\/]*)$/.test(file);
    const isTooMuch = left.files <= 0 || (stats.isFile() && stats.size > Math.min(left.bytes, left.bytesPerFile));
    if ((isPackage || isTooMuch) && !isIn(file, cwd)) return { type: 'link', target: file };
    left.files--;
    if (stats.isFile()) {
      left.bytes -= stats.size;
      return { type: 'file', from: file };
    }
    const entries = new Map<string, Entry>();
    queue.push([file, entries]);
    return { type: 'folder', entries };
  }

  const top = entryOf(root)!;
  while (queue.length > 0) {
    const urgent = queue.findIndex(([folder]) => isIn(cwd, folder) || isIn(folder, cwd));
    const [[folder, entries]] = queue.splice(Math.max(urgent, 0), 1);
    for (const name of namesIn(folder)) {
      const entry = entryOf(path.join(folder, name));
      if (entry !== undefined) entries.set(name, entry);
    }
  }
  return top;
}
