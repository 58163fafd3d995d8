// Turns paths into the project into paths into its copy, and back.
import path, { type PlatformPath } from 'node:path';
import { pathToFileURL } from 'node:url';
import { uncurry } from '../analysis/intrinsics.ts';
import { escapeRegExp } from '../support/patterns.ts';
import { destination, isIn } from '../support/places.ts';
import type { Confinement } from './protocol.ts';

const swap = uncurry<string, [string, () => string], string>(String.prototype.replaceAll);

/** It may be installed in the project, and a run must load just one whyslice. */
const WHYSLICE = path.resolve(import.meta.dirname, '..');
/** An absolute path among other words, as in a list, an option, a URL or a command for a shell. */
const PATH_IN_TEXT = /(?<=^|[\s"'=:;,])(?:[a-z]:)?[\\/][^\s"':;,?]*/gi;

/** The host of a URL, or what differs from one process to the next. */
const NO_FILE = /^\/(?:\/[^/]|dev\/(?:std|fd)|proc\/)/;

/** Gives a text as it would be from the project itself. It calls nothing that a program can replace. */
export function toProject(
  { base, home }: Pick<Confinement, 'base' | 'home'>,
  system: PlatformPath = path,
): (text: string) => string {
  const [from, to] = [home, base].map((folder) => system.join(folder, system.sep));
  if (system.sep === '/') return (text) => swap(text, from, () => to);
  // Vite's ids, and URLs, have `/` on Windows too.
  const [fromId, toId] = [from, to].map((folder) => folder.replaceAll('\\', '/'));
  return (text) =>
    swap(
      swap(text, from, () => to),
      fromId,
      () => toId,
    );
}

/** Gives an argument or a variable with each path into the project led into the copy, even if it goes through a link. */
export function toCopy({ root, copy, temporary }: Confinement): (text: string) => string {
  // The temporary folder may be inside the project.
  const isTemporary = (file: string): boolean => /^whyslice-\w{6}(?:[\\/]|$)/.test(path.relative(temporary, file));
  const isKept = (file: string): boolean =>
    file === process.execPath || isIn(WHYSLICE, file) || (isIn(root, temporary) && isTemporary(file));
  const moved = (given: string): string => {
    if (!path.isAbsolute(given) || NO_FILE.test(given)) return given;
    const entry = destination(given, false);
    const file = isIn(root, entry) ? entry : destination(given, true);
    if (!isIn(root, file) || isKept(file)) return given;
    const [slashes] = /^\/*(?=\/)|/.exec(given)!;
    return slashes + path.join(copy, path.relative(root, file), /[\\/]$/.test(given) ? path.sep : '');
  };
  // The project's own name may hold any character, so it is looked for first.
  const spellings = [root, root.replaceAll(path.sep, '/')].map(escapeRegExp).join('|');
  const paths = new RegExp(
    `(?<=^|[\\s"'=:;,]|file://)(?:${spellings})(?=$|[\\s"'\\\\/:;,])[^\\s"':;,?]*|${PATH_IN_TEXT.source}`,
    'gi',
  );
  const [rootUrl, copyUrl] = [root, copy].map((folder) => `${pathToFileURL(folder).href}/`);
  return (text) => text.replace(paths, moved).replaceAll(rootUrl, () => copyUrl);
}
