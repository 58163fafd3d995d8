// Gets a trace, by running the program or from a file, and finds the criteria in it.
import path from 'node:path';
import { nameFrom } from '../analysis/source-files.ts';
import { nearest } from '../analysis/nearest.ts';
import { WhysliceError, type Problem } from '../analysis/problem.ts';
import { loadStream, openTrace } from '../analysis/trace/file.ts';
import { Trace, type SourceFile } from '../analysis/trace/trace.ts';
import { Input } from '../runners/input.ts';
import { existingFile } from '../runners/paths.ts';
import type { Pins } from '../runners/protocol.ts';
import { withRecorder, workingDirectory, type Recorder, type Wanted } from '../runners/record.ts';
import { testsNamed } from '../runners/tests/names.ts';
import { isFailing, Results, type Test } from '../runners/tests/results.ts';
import type { SuiteOptions } from '../runners/tests/suite.ts';
import { looksLikeTests, survey } from '../runners/tests/survey.ts';
import { Census } from './census.ts';
import type { SliceKind } from './closure.ts';
import type { Criterion, Finding } from './criterion.ts';
import { findFailure } from './failures.ts';
import { howItEnded } from './never-ran.ts';
import { canBeTraced, traceTests } from './traced-tests.ts';
import { findUncaught } from './uncaught.ts';
import { findWatch } from './watches.ts';

export interface Query {
  criteria: Criterion[];
  occurrence?: number;
  kind: SliceKind;
  /** How many of the criteria `occurrence` is about. The default is all. */
  ownCriteria?: number;
  /** Set if the question is neither about the criteria nor about failures. */
  asksOtherwise?: boolean;
  pins?: Pins;
  /** Whether to record all that any other slice of the run would need. */
  keepsAll?: boolean;
  /** How long a program has. */
  seconds?: number;
  /** Whether a crash in built code is reported on its sources, as the failures of tests are. */
  wantsSources?: boolean;
}

export interface Found {
  census: Census;
  findings: Finding[];
  warnings: Problem[];
}

interface Recorded {
  trace: Trace;
  tests: Test[];
  warnings: Problem[];
}

const fileNamed = (trace: Trace, name: string): SourceFile | undefined =>
  trace.files.findLast((file) => file.path === name);

function reportedIn(trace: Trace, name: string | undefined): Test[] {
  const tests = new Results(trace.streams.map(({ notes }) => notes)).reported(0, trace.ending.signal !== null);
  for (const test of tests) test.name ||= path.basename(test.file ?? 'the program');
  return name === undefined ? tests : testsNamed(tests, name);
}

async function traceOnce(recorder: Recorder, { stdin }: SuiteOptions, seconds?: number): Promise<Recorded> {
  // A stream is this process's own standard input, which the program reads by itself.
  const input = stdin === undefined || typeof stdin === 'function' ? undefined : new Input(stdin);
  await recorder.run({ ...recorder.job, input, seconds });
  const { sources, streams, ending, warnings } = await recorder.finish();
  const trace = new Trace(sources, streams.map(loadStream), ending);
  return { trace, tests: reportedIn(trace, undefined), warnings };
}

/** Counters find the tests that matter, and only those are traced. */
async function traceChosen(recorder: Recorder, options: SuiteOptions, pins?: Pins): Promise<Recorded> {
  await recorder.ready;
  const surveyed = await survey(options, pins && { seed: pins.seed });
  const { tests, finished, warnings } = surveyed;
  const chosen = options.test === undefined ? tests.filter(isFailing) : testsNamed(tests, options.test);
  const wanted = chosen.filter(canBeTraced);
  for (const { name } of chosen.filter((test) => !canBeTraced(test)))
    warnings.push({
      code: 'no-slice',
      message: `"${name}" was killed, and is not traced`,
      help: '`whyslice locate` ranks what it ran.',
    });
  if (wanted.length === 0 || finished.stopped === 'interrupted')
    return { trace: new Trace([], [], finished), tests: tests.some(isFailing) ? chosen : tests, warnings };
  const traced = await traceTests(recorder, surveyed, wanted, options);
  return { trace: traced.trace, tests: [...traced.tests.values()], warnings: [...warnings, ...traced.warnings] };
}

/** Without criteria: each failing test, or else the uncaught error. */
export function findFailures(census: Census, warnings: Problem[]): Finding[] {
  const failing = census.tests.filter(isFailing);
  if (failing.length === 0) return [findUncaught(census) ?? []].flat();
  return failing.filter(canBeTraced).flatMap((test) => {
    const finding = findFailure(census, test);
    if (finding === undefined)
      warnings.push({ code: 'no-slice', message: `No traced code had a part in the failure of "${test.name}"` });
    return finding ?? [];
  });
}

export async function fromRun(options: SuiteOptions, query: Query, valueBudget: number): Promise<Found> {
  const { criteria, occurrence, kind, keepsAll, pins, ownCriteria = criteria.length, asksOtherwise } = query;
  const cwd = workingDirectory(options);
  const watches = criteria.map(({ file, line, expression }) => ({ path: existingFile(cwd, file), line, expression }));
  const isChosen = (options.test ?? options.inputs ?? options.expectedOutput) !== undefined;
  const wanted: Wanted = { mode: 'trace', watches, purpose: keepsAll ? 'save' : kind, valueBudget, occurrence, pins };
  const { trace, tests, warnings } = await withRecorder({ output: 'stderr', ...options }, wanted, (recorder) =>
    isChosen || (ownCriteria === 0 && !asksOtherwise && looksLikeTests(options))
      ? traceChosen(recorder, options, pins)
      : traceOnce(recorder, options, query.seconds),
  );
  if (criteria.length === 0 && !asksOtherwise && (tests.length > 0 || query.wantsSources))
    (await import('./built.ts')).reportOnSources(trace, cwd);
  const census = new Census(trace, tests, options.test !== undefined);
  if (criteria.length === 0) return { census, findings: asksOtherwise ? [] : findFailures(census, warnings), warnings };
  try {
    const findings = criteria.map((criterion, i) => {
      const name = nameFrom(cwd, watches[i].path);
      const file = fileNamed(trace, name);
      if (file !== undefined) return findWatch(census, file, i, criterion, i < ownCriteria ? occurrence : undefined);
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

export async function fromFile(options: SuiteOptions, name: string, query: Query): Promise<Found> {
  const { criteria, occurrence, kind, ownCriteria = criteria.length, asksOtherwise } = query;
  const cwd = workingDirectory(options);
  const trace = openTrace(existingFile(cwd, name), name);
  const census = new Census(trace, reportedIn(trace, options.test), options.test !== undefined);
  // The parser is slow to load, and a live run has it in another thread.
  const { findSaved } = await import('./saved.ts');
  const findings = criteria.map((criterion, i) => {
    const given = nameFrom(cwd, path.resolve(cwd, criterion.file));
    const file = fileNamed(census.trace, given);
    if (file !== undefined)
      return findSaved(census, file, criterion, i < ownCriteria ? occurrence : undefined, kind !== 'data');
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
    trace.ending.signal === null &&
    // Test runners kill their workers.
    census.tests.length === 0 &&
    census.streams.some((stream) => stream.notesOf('end').length === 0);
  const message = 'A process or thread stopped recording before its end, so the trace lacks its last steps';
  const warnings = isCut ? [{ code: 'recording-stopped', message }] : [];
  return {
    census,
    findings: criteria.length > 0 || asksOtherwise ? findings : findFailures(census, warnings),
    warnings,
  };
}
