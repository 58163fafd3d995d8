// The files that the user names, and the globs that choose others.
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import picomatch from 'picomatch';
import { nearest } from './nearest.ts';
import { slashed } from './places.ts';
import { refuse } from './problem.ts';

/** The real path of a file that must exist. */
export function existingFile(cwd: string, name: string): string {
  const file = path.resolve(cwd, name);
  const isFolder = existsSync(file) && statSync(file).isDirectory();
  if (existsSync(file) && !isFolder) return realpathSync.native(file);
  const folder = path.dirname(file);
  const siblings = existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
  const [near] = nearest(path.basename(file), siblings);
  const help =
    near && !isFolder
      ? `Did you mean ${slashed(path.join(path.dirname(name), near))}?`
      : 'Give the path of a file, from the working directory.';
  refuse('missing-file', isFolder ? `${name} is a folder` : `There is no file ${name}`, help);
}

/** The real path of a file that need not exist. */
export const realIfThere = (file: string): string => (existsSync(file) ? realpathSync.native(file) : file);

/** Where the system ignores letter case, the path as the disk spells it. A link in it stays. */
export function inOwnCase(file: string): string {
  const real = realIfThere(file);
  return real.toLowerCase() === file.toLowerCase() ? real : file;
}

/** The repository or the outermost package around a folder, so that a monorepo's other packages count as the user's. */
export function rootOf(folder: string): string {
  let root = folder;
  for (
    let above = folder;
    above !== path.dirname(above) && path.basename(above) !== 'node_modules';
    above = path.dirname(above)
  ) {
    if (existsSync(path.join(above, '.git'))) return above;
    if (['package.json', 'pnpm-workspace.yaml'].some((name) => existsSync(path.join(above, name)))) root = above;
    // A copy is a project of its own, even if the temporary folder is inside another.
    if (isTemporaryFolder(above)) break;
  }
  return root;
}

/** A glob stands for what it matches, and for all inside that. Links are resolved, as they are in loaded paths. */
export function globPattern(cwd: string, glob: string): string {
  const { base, glob: rest } = picomatch.scan(slashed(glob).replace(/\/+$/, ''), { unescape: true });
  const anchor = path.resolve(cwd, base);
  const real = base === '' && rest.startsWith('**') ? '' : slashed(realIfThere(anchor));
  const pattern = [real.replace(/[!$()*+?@[\]^{|}]/g, '\\$&'), rest].filter(Boolean).join('/');
  return [pattern, `${pattern}/**`].map((each) => picomatch.makeRe(each, { dot: true }).source).join('|');
}

/** Programs see real paths. On macOS this folder is behind a link, and on Windows it may be given by a short name. */
export const systemTemporaryFolder = (): string => realpathSync.native(tmpdir());

/** Whether some whyslice process has made this folder. */
export const isTemporaryFolder = (folder: string): boolean =>
  /^whyslice-\w{6}$/.test(path.basename(folder)) && path.dirname(folder) === systemTemporaryFolder();

/** What relative paths start from. */
export const workingDirectory = ({ cwd }: { cwd?: string }): string => realpathSync.native(cwd ?? process.cwd());
