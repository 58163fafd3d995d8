// The last recording of each project, and its last story, in the cache. Each file appears whole by a rename, and a
// story names the recording that it is about, so commands can share them with no lock.
import { existsSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import path from 'node:path';
import type { Elision } from '../analysis/host.ts';
import type { LineStart } from '../slicer/criteria/start.ts';
import type { SliceKind } from '../slicer/result.ts';
import { digestOf } from '../support/digest.ts';
import { refuse, WhysliceError } from '../support/problem.ts';
import { describeSize } from '../support/sizes.ts';
import { version } from '../support/version.ts';
import { isTraceFile, openCopy, saveCopy } from '../trace/file.ts';
import type { StepId } from '../trace/format.ts';
import type { Recording } from '../trace/recording.ts';
import type { Test } from '../trace/tests/results.ts';
import { attempt, cacheFolder, cachePath, isCacheOff, isSweepDue, sweepCache } from './cache-folder.ts';
import { recordingOf } from './recording-of.ts';
import { writeWhole } from './write-whole.ts';

/** A larger one would hold up the answer, and push much else out of the cache. */
const MOST_KEPT_BYTES = 250_000_000;

/** How a recording was made, which decides what it can be asked. */
export interface Making {
  id: string;
  /** The command, the program or the saved trace. */
  subject: string;
  /** When the run began. */
  time: number;
  elision: Elision;
  keepsOutput: boolean;
  watches: LineStart[];
}

export interface KeptStory {
  /** That of its recording. */
  id: string;
  kind: SliceKind;
  /** The files that its question named, which decide whether source maps are followed. Missing if none were. */
  names?: string[];
  /** For each entry: the index of a stream, and a step of that. */
  moments: { stream: number; step: StepId }[];
}

interface Kept {
  version: string;
  making: Making;
  details: Recording['details'];
}

const AGAIN = 'Run `slice()` with the program or the test command.';

/** The nearest package or repository, so that a subfolder finds what its project has. */
function projectOf(cwd: string): string {
  for (let folder = cwd; folder !== path.dirname(folder); folder = path.dirname(folder))
    if (['package.json', '.git'].some((name) => existsSync(path.join(folder, name)))) return folder;
  return cwd;
}

const fileOf = (kind: 'last' | 'story', cwd: string): string =>
  path.join(cachePath(), `${kind}-${digestOf(projectOf(cwd))}`);

/** Puts the reason in place of the last recording. It is removed first, as that works on a full disk and with the cache off. */
export function forgetRecording(cwd: string, reason: string): void {
  attempt(() => rmSync(fileOf('last', cwd), { force: true }));
  if (cacheFolder() !== undefined) attempt(() => writeWhole(fileOf('last', cwd), JSON.stringify({ reason })));
}

/** No question needs its counters. The stack of a process that has ended badly is its output, which may hold secrets. */
function slimmed(test: Test): Test {
  const { early, late, failure } = test;
  return {
    ...test,
    ...{ setUp: [], enclosing: [], early: { ...early, counts: [] }, late: { ...late, counts: [] } },
    failure: failure?.reason === undefined ? failure : { ...failure, stack: '' },
  };
}

export function keepRecording({ cwd, trace, tests, details }: Recording, making: Making): void {
  const folder = cacheFolder();
  if (folder === undefined) return;
  const bytes = trace.streams.reduce(
    (sum, { words, values }) => sum + words.saved.length + values.words.byteLength + values.text.byteLength,
    0,
  );
  if (bytes > MOST_KEPT_BYTES)
    return forgetRecording(cwd, `it took ${describeSize(bytes)}, and the limit is ${describeSize(MOST_KEPT_BYTES)}`);
  const kept: Kept = {
    version,
    making,
    details: { ...details, tests: tests.map(slimmed), untrusted: details.untrusted?.map(slimmed) },
  };
  try {
    saveCopy(fileOf('last', cwd), trace, kept);
  } catch (error) {
    forgetRecording(cwd, `it could not be written (${(error as Error).message.split(',')[0]})`);
  }
  attempt(() => isSweepDue(folder, bytes) && sweepCache(folder));
}

export function keepStory(cwd: string, story: KeptStory): void {
  if (cacheFolder() === undefined) return;
  const file = fileOf('story', cwd);
  try {
    writeWhole(file, JSON.stringify(story));
  } catch {
    // The numbers of the story before it mean other entries.
    attempt(() => rmSync(file, { force: true }));
  }
}

const jsonIn = <T>(file: string): T | undefined => attempt(() => JSON.parse(readFileSync(file, 'utf8')) as T);

/** The last story, if it is about the recording with this id. */
export function keptStory(cwd: string, id: string): KeptStory | undefined {
  const story = jsonIn<KeptStory>(fileOf('story', cwd));
  return story?.id === id ? story : undefined;
}

function openKept(file: string): ReturnType<typeof openCopy> {
  try {
    return openCopy(file);
  } catch (error) {
    if (!(error instanceof WhysliceError)) throw error;
    const isOutdated = error.problem.code === 'trace-version';
    refuse(
      'no-recording',
      `The last recording is ${isOutdated ? 'from another version of whyslice' : 'damaged'}`,
      AGAIN,
    );
  }
}

export function keptRecording(cwd: string): { recording: Recording; making: Making } {
  if (cacheFolder() === undefined) {
    const cause = isCacheOff() ? 'WHYSLICE_CACHE is off' : `${cachePath()} is not a folder that only you can write to`;
    refuse('no-recording', `No recording is kept, as ${cause}`, 'Set WHYSLICE_CACHE to a folder of your own.');
  }
  const file = fileOf('last', cwd);
  if (statSync(file, { throwIfNoEntry: false }) === undefined)
    refuse(
      'no-recording',
      'The cache has no recording of this project',
      `${AGAIN} None is kept while the cache is off or its disk is full.`,
    );
  const reason = isTraceFile(file) ? undefined : jsonIn<{ reason?: string }>(file)?.reason;
  if (reason !== undefined)
    refuse(
      'no-recording',
      `The last run was not kept: ${reason}`,
      "Run it again, or save a trace of any size with `run({ out: 'FILE' })` and ask that with `{ trace: 'FILE' }`.",
    );
  const { trace, details } = openKept(file);
  const kept = details as Kept | undefined;
  if (kept?.version !== version)
    refuse('no-recording', 'The last recording is from another version of whyslice', AGAIN);
  // The cache drops what was used longest ago.
  attempt(() => utimesSync(file, new Date(), new Date()));
  return { recording: recordingOf(trace, { ...kept.details, savedAs: 'the last recording' }), making: kept.making };
}
