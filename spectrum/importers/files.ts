// Finds the files of imported coverage in the project, and tells those that are no part of it.
import path from 'node:path';
import type { Places } from '../../stacktrace/places.ts';
import { LineIndex } from '../../support/line-index.ts';
import { rootOf } from '../../support/paths.ts';
import { isIn, slashed } from '../../support/places.ts';
import { isAbsolute } from '../../support/reader.ts';
import { nameFrom } from '../../support/source-files.ts';
import { pathOf } from '../../trace/source-maps/map-sources.ts';
import type { Text } from '../../trace/source-maps/originals.ts';

export interface CoveredFile {
  /** Empty if the file is not here. */
  text: Text;
  /** A `foreign` file is known to be the system's or a dependency's. One that is `outside` is only not in the project. */
  kind: 'own' | 'foreign' | 'outside';
}

/** A file that was found by the end of its path shows where the project was when it was tested. */
function rootBehind(written: string, found: string): string | undefined {
  return isAbsolute(written) && written.endsWith(`/${found}`) ? written.slice(0, -found.length) : undefined;
}

/** `lastLines` has each file as the report names it, with the last line that the report has of it. */
export function findFiles(cwd: string, places: Places, lastLines: Map<string, number>): Map<string, CoveredFile> {
  const root = rootOf(cwd);
  // A report names files, but must not make whyslice show any from outside the project.
  const isInside = (file: string): boolean => isIn(root, path.resolve(cwd, file));
  const files = [...lastLines].map(([name, lastLine]) => {
    const written = path.posix.normalize(pathOf(name.trim()));
    const found = places.findEndOf(written, lastLine, isInside) ?? places.findEndingIn(written, lastLine);
    return { name, written, found, isForeign: places.isForeign(written) };
  });

  const here = files.filter(({ found, isForeign }) => found !== undefined && !isForeign);
  const rootsOf = (some: typeof here): string[] => [
    ...new Set(some.flatMap(({ written, found }) => rootBehind(written, found!) ?? [])),
  ];
  // A name alone may match by chance, as a library's `util.h` does the project's.
  const sure = rootsOf(here.filter(({ found }) => found!.includes('/')));
  const roots = [`${slashed(root)}/`, ...(sure.length > 0 ? sure : rootsOf(here))].map((each) => each.toLowerCase());
  const isOutside = (written: string, found: string | undefined): boolean =>
    here.length > 0 &&
    isAbsolute(written) &&
    (found === undefined || rootBehind(written, found) !== undefined) &&
    !roots.some((each) => written.toLowerCase().startsWith(each));

  return new Map(
    files.map(({ name, written, found, isForeign }): [string, CoveredFile] => {
      const kind = isForeign ? 'foreign' : isOutside(written, found) ? 'outside' : 'own';
      const isNamesake = kind !== 'own' && found !== undefined && !places.isForeign(found);
      if (found !== undefined && !isNamesake) return [name, { kind, text: { path: found, ...places.read(found)! } }];
      const shown = written.startsWith(`${slashed(cwd)}/`) ? nameFrom(cwd, written) : written;
      return [name, { kind, text: { path: shown, text: '', lines: new LineIndex('') } }];
    }),
  );
}
