// Gets a trace, by running the program or from a file, and finds the criteria in it.
import path from 'node:path';
import { nearest } from '../analysis/nearest.ts';
import { WhysliceError, type Problem } from '../analysis/problem.ts';
import { loadStream, openTrace } from '../analysis/trace/file.ts';
import { Trace, type SourceFile } from '../analysis/trace/trace.ts';
import { existingFile } from '../runners/paths.ts';
import { slashed } from '../runners/protocol.ts';
import { record, workingDirectory, type ProgramOptions } from '../runners/record.ts';
import { Census } from './census.ts';
import type { SliceKind } from './closure.ts';
import type { Criterion, Finding } from './criterion.ts';
import { howItEnded } from './never-ran.ts';
import { findWatch } from './watches.ts';

export interface Query {
  criteria: Criterion[];
  occurrence?: number;
  kind: SliceKind;
}

export interface Found {
  census: Census;
  findings: Finding[];
  warnings: Problem[];
}

const fileNamed = (trace: Trace, name: string): SourceFile | undefined =>
  trace.files.findLast((file) => file.path === name);

export async function fromRun(options: ProgramOptions, query: Query, valueBudget: number): Promise<Found> {
  const { criteria, occurrence, kind: purpose } = query;
  const cwd = workingDirectory(options);
  const watches = criteria.map(({ file, line, expression }) => ({ path: existingFile(cwd, file), line, expression }));
  const { trace, warnings } = await record(options, { watches, purpose, valueBudget, occurrence }, (recording) => ({
    trace: new Trace(recording.sources, recording.streams.map(loadStream), recording.ending),
    warnings: recording.warnings,
  }));
  const census = new Census(trace);
  try {
    const findings = criteria.map((criterion, i) => {
      const name = slashed(path.relative(cwd, watches[i].path));
      const file = fileNamed(trace, name);
      if (file !== undefined) return findWatch(census, file, i, criterion, occurrence);
      throw new WhysliceError({
        code: 'never-loaded',
        message: `The program never loaded ${name}, as far as whyslice could see; ${howItEnded(census)}`,
        place: { file: name, line: criterion.line },
        help: 'If a built copy of it is what runs, slice that copy. A script that sets NODE_OPTIONS must keep the old value.',
      });
    });
    return { census, findings, warnings };
  } catch (error) {
    // What seems never to have run may only not have been recorded.
    const stopped = warnings.find(({ code }) => code === 'recording-stopped');
    throw stopped === undefined ? error : new WhysliceError(stopped);
  }
}

export async function fromFile(cwd: string, name: string, { criteria, occurrence, kind }: Query): Promise<Found> {
  const census = new Census(openTrace(existingFile(cwd, name), name));
  // The parser is slow to load, and a live run has it in another thread.
  const { findSaved } = await import('./saved.ts');
  const findings = criteria.map((criterion) => {
    const given = slashed(path.relative(cwd, path.resolve(cwd, criterion.file)));
    const file = fileNamed(census.trace, given);
    if (file !== undefined) return findSaved(census, file, criterion, occurrence, kind === 'full');
    const paths = census.trace.files.map((each) => each.path);
    const [near] = [
      ...paths.filter((each) => path.posix.basename(each) === path.basename(given)),
      ...nearest(given, paths),
    ];
    const help = near
      ? `Did you mean ${near}?`
      : `It holds ${paths.slice(0, 5).join(', ') || 'no file'}${paths.length > 5 ? ' and more' : ''}.`;
    throw new WhysliceError({
      code: 'not-in-trace',
      message: `The trace has no file ${given}`,
      place: { file: name },
      help,
    });
  });
  const isCut =
    census.trace.ending.signal === null && census.streams.some((stream) => stream.notesOf('end').length === 0);
  const message = 'A process or thread stopped recording before its end, so the trace lacks its last steps';
  const warnings = isCut ? [{ code: 'recording-stopped', message }] : [];
  return { census, findings, warnings };
}
