// Where the answer to a command's question comes from: a run that records what it needs, or a saved trace.
import path from 'node:path';
import { focused, openRecording, recordRun, type TracingPlan } from '../runners/recordings.ts';
import type { SuiteOptions } from '../runners/tests/suite.ts';
import { criterionOf, type Criterion } from '../slicer/criteria/criterion.ts';
import type { Choice, LineStart } from '../slicer/criteria/start.ts';
import { existingFile, workingDirectory } from '../support/paths.ts';
import { demand, demandCount } from '../support/problem.ts';
import { nameFrom } from '../support/source-files.ts';
import type { Recording } from '../trace/recording.ts';

export interface SourceOptions extends SuiteOptions {
  /** A saved trace to read, in place of a run. */
  trace?: string;
}

/** Turns a path that the user has given into the name of that file in a recording. */
export type FileNamer = (file: string) => string;

export const namerFrom =
  (cwd: string): FileNamer =>
  (file) =>
    nameFrom(cwd, path.resolve(cwd, file));

/** Refuses a missing file before the run. The files of a saved trace need not exist any more. */
export function namerFor(options: SourceOptions): FileNamer {
  const cwd = workingDirectory(options);
  return options.trace === undefined ? (file) => nameFrom(cwd, existingFile(cwd, file)) : namerFrom(cwd);
}

export function lineStartOf(
  at: string | Criterion,
  nameOf: FileNamer,
  choice: Choice & { where?: string } = {},
): LineStart {
  demand(at !== undefined, 'No line was named', "Add `{ at: 'FILE:LINE:EXPRESSION' }`.");
  const { file, line, expression } = criterionOf(at);
  const { occurrence, process, where } = choice;
  demandCount('line', line, 1);
  demandCount('occurrence', occurrence, 1);
  demandCount('process', process, 1);
  return { kind: 'line', file: nameOf(file), line, expression, occurrence, process, where };
}

/** A run is told to watch the `lines`, and each of those gets the index of its watch. */
export async function recordingFor(options: SourceOptions, lines: LineStart[], plan: TracingPlan): Promise<Recording> {
  const cwd = workingDirectory(options);
  options.signal?.throwIfAborted();
  demandCount('value budget', plan.valueBudget, 0);
  if (options.trace !== undefined) {
    const hasProgram = options.program !== undefined || Boolean(options.command?.length);
    demand(!hasProgram, 'Both a trace and a program were given', 'Leave out one of them.');
    return focused(openRecording(cwd, options.trace), options.test);
  }
  lines.forEach((start, index) => (start.watch = index));
  const watches = lines.map(({ file, line, expression, where }) => ({
    path: path.resolve(cwd, file),
    line,
    expression,
    where,
  }));
  return recordRun(options, { ...plan, watches, occurrence: lines.at(0)?.occurrence });
}
