// Runs a command as a slice would, and reports what was instrumented, what was not, and why.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { fileOnDisk } from '../support/file-kinds.ts';
import { groupBy } from '../support/maps.ts';
import { workingDirectory } from '../support/paths.ts';
import { slashed } from '../support/places.ts';
import type { Problem } from '../support/problem.ts';
import { nameFrom } from '../support/source-files.ts';
import type { Ending } from '../trace/format.ts';
import { Originals } from '../trace/source-maps/originals.ts';
import { staleBuilds, type StaleBuild } from '../trace/source-maps/stale.ts';
import { Results } from '../trace/tests/results.ts';
import { selector, SKIPPED, type Selection } from './protocol.ts';
import { withRecorder, type ProgramOptions, type RecordingPlan } from './record.ts';

export interface Skipped {
  /** For a package, its folder. */
  file: string;
  reason: 'package' | 'excluded' | 'outside' | 'failed';
  /** Of a package, how many were loaded. */
  files?: number;
  /** Set for a package that values are followed through, though no slice has its lines. */
  folded?: true;
  message?: string;
}

export interface DoctorData extends Ending {
  version: 1;
  /** The folders whose files count as the project's. */
  roots: string[];
  processes: number;
  runners: { name: string; version?: string; isKnown: boolean }[];
  tests: { passed: number; failed: number };
  /** A built file has the `sources` that its map names. */
  instrumented: { file: string; sources?: string[] }[];
  skipped: Skipped[];
  stale: StaleBuild[];
}

const OWN = slashed(path.resolve(import.meta.dirname, '..'));

function skippedAmong(cwd: string, files: string[], selection: Selection, folded: Set<string>): Skipped[] {
  const wouldBeTraced = selector({ ...selection, exclude: [] });
  const code = files.filter((file) => !/\.(json|node|wasm)$/.test(file) && !slashed(file).startsWith(`${OWN}/`));
  const packageOf = (file: string): string | undefined =>
    wouldBeTraced(file) ? undefined : /^.*\/node_modules\/(?:@[^/]+\/)?[^/]+/.exec(slashed(file))?.[0];
  return [...groupBy(code.sort(), (file) => packageOf(file) ?? file)].map(([name, [first, ...more]]): Skipped => {
    const file = nameFrom(cwd, name);
    const isFolded = [first, ...more].some((each) => folded.has(each));
    if (packageOf(first) !== undefined)
      return { file, reason: 'package', files: more.length + 1, ...(isFolded && { folded: true }) };
    return { file, reason: wouldBeTraced(first) ? 'excluded' : 'outside' };
  });
}

export function examine(options: ProgramOptions): Promise<{ data: DoctorData; warnings: Problem[] }> {
  const cwd = workingDirectory(options);
  const plan: RecordingPlan = { mode: 'trace', parts: ['notes'], keepsSkipped: true };
  return withRecorder({ output: 'stderr', ...options }, plan, async (recorder) => {
    await recorder.run(recorder.job);
    const { sources, ending, warnings } = await recorder.finish();
    const notes = recorder.notes();
    const tests = new Results(notes).reported(0);
    const runners = groupBy(
      notes.flat().filter((note) => note.type === 'runner'),
      ({ name }) => name,
    );
    const list = path.join(recorder.directory, SKIPPED);
    const passedOver = existsSync(list) ? [...new Set(readFileSync(list, 'utf8').split('\0').filter(Boolean))] : [];
    const failed = warnings.filter(({ code }) => code === 'not-instrumented');
    const traced = [...new Map(sources.map((source) => [source.path, source])).values()]
      .filter((source) => !failed.some(({ place }) => place?.file === source.path))
      .sort((a, b) => (a.path < b.path ? -1 : 1));
    const data: DoctorData = {
      version: 1,
      ...ending,
      roots: recorder.selection.roots.map((root) => nameFrom(cwd, root) || '.'),
      processes: new Set(notes.flat().flatMap((note) => (note.type === 'start' ? note.pid : []))).size,
      runners: [...runners].map(([name, all]) => ({
        name,
        version: all.find((each) => each.version)?.version,
        isKnown: all.every((each) => each.isKnown),
      })),
      tests: {
        passed: tests.filter(({ verdict }) => verdict === 'passed').length,
        failed: tests.filter(({ verdict }) => verdict === 'failed').length,
      },
      instrumented: [...groupBy(traced, (source) => fileOnDisk(source.path))].map(([file, [source]]) => ({
        file,
        sources: file === source.path ? Originals.of(cwd, source)?.sources.map((each) => each.path) : undefined,
      })),
      skipped: [
        ...failed.map(({ place, message }): Skipped => ({
          file: place!.file,
          reason: 'failed',
          message: message.replace(/^.*? cannot be instrumented: /, ''),
        })),
        ...skippedAmong(cwd, passedOver, recorder.selection, new Set((await recorder.server.tables()).folded)),
      ],
      stale: staleBuilds(cwd, traced),
    };
    return { data, warnings: warnings.filter((warning) => !failed.includes(warning)) };
  });
}
