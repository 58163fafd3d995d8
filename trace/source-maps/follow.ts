// Decides which built files of a recording are reported on their sources.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileOnDisk } from '../../support/file-kinds.ts';
import { getOrInsert } from '../../support/maps.ts';
import { likelySources, mayHaveMap, readSource } from '../../support/source-files.ts';
import type { Recording } from '../recording.ts';
import type { SourceFile } from '../trace.ts';

async function mapped(recording: Recording, built: SourceFile[], guesses: boolean): Promise<Recording> {
  const { cwd, savedAs } = recording;
  const [{ onSources }, { staleBuilds, staleWarning }] = await Promise.all([
    import('./built.ts'),
    import('./stale.ts'),
  ]);
  // The map on disk fits a saved trace only while the build is the same. A compiled component holds its own.
  const isAsBuilt = ({ source }: SourceFile): boolean =>
    savedAs === undefined ||
    fileOnDisk(source.path) !== source.path ||
    (existsSync(path.resolve(cwd, source.path)) && readSource(path.resolve(cwd, source.path)) === source.text);
  const files = built.filter(isAsBuilt);
  const stale = staleBuilds(
    cwd,
    files.map(({ source }) => source),
  );
  return onSources(recording.with({ warnings: [...recording.warnings, ...stale.map(staleWarning)] }), files, guesses);
}

const mappedRecordings = (): Map<SourceFile | undefined, Promise<Recording>> => new Map();

/** `names` are the files that a question is about. One about a built file is answered in built files. */
export async function followMaps(recording: Recording, names: string[]): Promise<Recording> {
  const { files } = recording.trace;
  const unmapped = files.find(
    (file) => !mayHaveMap(file.source.text) && likelySources(file.path).some((name) => names.includes(name)),
  );
  // A map is guessed only where the question needs one.
  const guesses = unmapped !== undefined;
  const built = files.filter(
    ({ source }) => mayHaveMap(source.text) || (guesses && likelySources(source.path).length > 0),
  );
  if (built.length === 0 || built.some((file) => names.includes(file.path))) return recording;
  return getOrInsert(recording.index(mappedRecordings), unmapped, async () => {
    const moved = await mapped(recording, built, guesses);
    if (unmapped === undefined) return moved;
    const message = `${unmapped.path} has no source map, so it was matched to its source by its text`;
    const help = 'For exact places, build with `"sourceMap": true`.';
    return moved.with({ warnings: [...moved.warnings, { code: 'guessed-map', message, help }] });
  });
}
