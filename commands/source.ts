// Where the answer to a command's question comes from: a run that records what it needs, a saved trace, or the last
// recording.
import path from 'node:path';
import { focused, openRecording, recordRun, type TracingPlan } from '../runners/recordings.ts';
import type { SuiteOptions } from '../runners/tests/suite.ts';
import { criterionOf, type Criterion } from '../slicer/criteria/criterion.ts';
import type { Choice, LineStart } from '../slicer/criteria/start.ts';
import { existingFile, realIfThere, workingDirectory } from '../support/paths.ts';
import { demand, demandCount, type AnyProblem } from '../support/problem.ts';
import { nameFrom } from '../support/source-files.ts';
import type { Recording } from '../trace/recording.ts';
import { archiveOf, keeperFor, type LastOptions, type LastRecording, type Obtained } from './last.ts';

export interface SourceOptions extends SuiteOptions, LastOptions {
  /** A saved trace to read, in place of a run. */
  trace?: string;
  /** Asks the last recording that was kept, in place of a run. */
  last?: boolean;
}

/** Turns a path that the user has given into the name of that file in a recording. */
export type FileNamer = (file: string) => string;

export const namerFrom =
  (cwd: string): FileNamer =>
  (file) =>
    nameFrom(cwd, path.resolve(cwd, file));

/** Refuses a missing file before the run. The files of a saved trace need not exist any more. */
export function namerFor(options: SourceOptions, last?: LastRecording): FileNamer {
  const cwd = workingDirectory(options);
  if (last) return (file) => nameFrom(last.root, realIfThere(path.resolve(cwd, file)));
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

const hasProgram = ({ program, command }: SourceOptions): boolean => program !== undefined || Boolean(command?.length);

/** A run is told to watch the `lines`, and each of those gets the index of its watch. */
export async function recordingFor(options: SourceOptions, lines: LineStart[], plan: TracingPlan): Promise<Recording> {
  const cwd = workingDirectory(options);
  options.signal?.throwIfAborted();
  demandCount('value budget', plan.valueBudget, 0);
  if (options.trace !== undefined) {
    demand(!hasProgram(options), 'Both a trace and a program were given', 'Leave out one of them.');
    return openRecording(cwd, options.trace);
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

/** Open it before a question names any file, as it may have been made in another folder. */
export function lastRecordingFor(options: SourceOptions): LastRecording | undefined {
  if (!options.last) return undefined;
  demand(
    !hasProgram(options) && (options.trace ?? options.inputs) === undefined,
    'Both the last recording and something else were given',
    'Leave out `{ last }`, or what else there is to run or read.',
  );
  options.signal?.throwIfAborted();
  return archiveOf(options).last(workingDirectory(options)).announce(options);
}

/** Asks `last` if it is given. Otherwise gets the recording that the options name, keeps it if they say so, and asks that. */
export async function answerFrom<Answer extends { warnings: AnyProblem[] }>(
  options: SourceOptions,
  last: LastRecording | undefined,
  lines: LineStart[],
  plan: TracingPlan,
  ask: (obtained: Obtained) => Promise<Answer>,
): Promise<Answer> {
  const { keep, trace, test } = options;
  if (last)
    return last.answer({ plan, lines }, ({ recording, id }) => ask({ recording: focused(recording, test), id }));
  // The keeper of a trace reads the file's date, so it waits until the trace has been opened.
  const early = keep && trace === undefined ? keeperFor(options, plan, lines) : undefined;
  const recording = await recordingFor({ ...options, onStart: early?.onStart }, lines, plan);
  // A saved trace is kept with all its tests, as the next question may be about another.
  const asked = trace === undefined ? recording : focused(recording, test);
  return ask({ recording: asked, id: keep ? (early ?? keeperFor(options, plan, lines)).keep(recording) : undefined });
}
