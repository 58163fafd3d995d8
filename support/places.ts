// Where paths lead, and which holds which. It also runs inside the program, so what it calls is captured first.
import fs from 'node:fs';
import path, { type PlatformPath } from 'node:path';
import { indexOf, matches, sliceText, startsWith } from './captured.ts';

const MOST_LINKS = 40;

const { readlinkSync } = fs;
const realPath = fs.realpathSync.native;
const { platform } = process;
const { basename, dirname, isAbsolute, join, sep } = path;

type System = Pick<PlatformPath, 'sep'> & {
  relative(from: string, to: string): string;
  isAbsolute(path: string): boolean;
};
const SYSTEM: System = { ...path };

/** Both are absolute. A folder is in itself. */
export function isIn(folder: string, file: string, system: System = SYSTEM): boolean {
  const way = system.relative(folder, file);
  // There is no way from one drive to another, so Windows gives the whole path.
  return way !== '..' && !startsWith(way, `..${system.sep}`) && !system.isAbsolute(way);
}

/** Unlike `path.resolve`, it does not shorten `a/..`, since `a` may be a link. */
export const startingFrom = (folder: string, name: string): string => (isAbsolute(name) ? name : folder + sep + name);

/** Where an absolute path leads, even if its end does not exist yet. Without `follows`, a link at its end stays. */
export function destination(file: string, follows: boolean, links = 0): string {
  try {
    if (follows || basename(file) === '..') return realPath(file);
  } catch {
    // It may be a link to what is not there yet.
  }
  if (dirname(file) === file) return file;
  const folder = destination(dirname(file), true, links);
  try {
    if (follows && links < MOST_LINKS) return destination(startingFrom(folder, readlinkSync(file)), true, links + 1);
  } catch {
    // It is no link.
  }
  return join(folder, basename(file));
}

/** Whether it is an installed package, or inside one. The hidden folders beside packages are written by tools. */
export const isInPackage = (file: string): boolean =>
  matches(
    /(?:^|[\\/])(?:node_modules[\\/](?:[^.]|\.(?:pnpm|bun|store)(?:[\\/]|$))|\.yarn[\\/](?:cache|unplugged)[\\/])/,
    file,
  );

export function slashed(path: string): string {
  const at = platform === 'win32' ? indexOf(path, '\\') : -1;
  return at < 0 ? path : `${sliceText(path, 0, at)}/${slashed(sliceText(path, at + 1))}`;
}
