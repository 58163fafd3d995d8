// Gets a trace, by running the program or from a file, and finds the criteria in it.
import path from 'node:path';
import { nearest } from '../analysis/nearest.ts';
import { demand, refuse, WhysliceError, type Problem } from '../analysis/problem.ts';
import { nameFrom } from '../analysis/source-files.ts';
import { loadStream, openTrace } from '../analysis/trace/file.ts';
import { Trace } from '../analysis/trace/trace.ts';
import { Input } from '../runners/input.ts';
import { existingFile } from '../runners/paths.ts';
import type { Pins } from '../runners/protocol.ts';
import { withRecorder, workingDirectory, type Recorder, type Wanted } from '../runners/record.ts';
import { isDoubt } from '../runners/tests/divergence.ts';
import { testsNamed } from '../runners/tests/names.ts';
import { isFailing, Results, type Test } from '../runners/tests/results.ts';
import type { SuiteOptions } from '../runners/tests/suite.ts';
import { looksLikeTests, survey } from '../runners/tests/survey.ts';
import { Census } from './census.ts';
import type { SliceKind } from './closure.ts';
import type { Criterion, Finding, Question } from './criterion.ts';
import { findFailure } from './failures.ts';
import { followMaps } from './follow-maps.ts';
import { howItEnded } from './never-ran.ts';
import { findOccurrence, type Choice, type Occurrence } from './occurrences.ts';
import { findingAt } from './taps.ts';
import { canBeTraced, checkWholeTrace, traceTests } from './traced-tests.ts';
import { findUncaught } from './uncaught.ts';
import { findingOfWatch, watchedIn } from './watches.ts';

export interface Query extends Choice {
  criteria: Criterion[];
  where?: string;
  kind: SliceKind;
  /** How many of the criteria the choice and `where` are about. The default is all. */
  ownCriteria?: number;
  /** Set if the question is neither about the criteria nor about failures. */
  asksOtherwise?: boolean;
  pins?: Pins;
  /** Whether to record all that any other slice of the run would need. */
  keepsAll?: boolean;
  /** How long a program has. */
  seconds?: number;
  keepsOutput?: boolean;
  /** Whether built files are reported as they ran, and not on their sources. */
  isAsRun?: boolean;
}

export interface Asked {
  census: Census;
  questions: Question[];
  /** False for what ran in a test that ends otherwise when it is not traced. */
  isTrusted(test: Test | undefined): boolean;
  warnings: Problem[];
}

export interface Found {
  census: Census;
  findings: Finding[];
  warnings: Problem[];
}

interface Recorded {
  trace: Trace;
  tests: Test[];
  untrusted?: Test[];
  warnings: Problem[];
}

function reportedIn(trace: Trace, name: string | undefined): Test[] {
  const tests = new Results(trace.streams.map(({ notes }) => notes)).reported(0, trace.ending.signal !== null);
  for (const test of tests) test.name ||= path.basename(test.file ?? 'the program');
  return name === undefined ? tests : testsNamed(tests, name);
}

/** Tests then run untraced too, for the trust check. Any other program runs only once, as it may do what cannot be undone. */
async function traceOnce(recorder: Recorder, options: SuiteOptions, { seconds, pins }: Query): Promise<Recorded> {
  const { stdin } = options;
  // A stream is this process's own standard input, which the program reads by itself.
  const input = stdin === undefined || typeof stdin === 'function' ? undefined : new Input(stdin);
  await recorder.run({ ...recorder.job, input, seconds });
  const { sources, streams, ending, warnings } = await recorder.finish();
  const trace = new Trace(sources, streams.map(loadStream), ending);
  const recorded = { trace, tests: reportedIn(trace, undefined), warnings };
  if (!looksLikeTests(options) || ending.signal !== null || recorder.finished[0].stopped !== undefined) return recorded;
  const untraced = { ...options, output: 'ignore', stdin: input && stdin } as const;
  const checked = await checkWholeTrace(recorder, await survey(untraced, pins && { seed: pins.seed }), options);
  return { ...recorded, untrusted: checked.untrusted, warnings: [...checked.warnings, ...warnings] };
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
      help: '`locate()` ranks what it ran.',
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

/** What seems never to have run may only not have been recorded, or may run only when it is not traced. */
function unlessStopped<T>(warnings: Problem[], find: () => T): T {
  try {
    return find();
  } catch (error) {
    const stopped = warnings.find(({ code }) => code === 'recording-stopped' || code === 'changed-by-whyslice');
    throw stopped === undefined ? error : new WhysliceError(stopped);
  }
}

async function askRun(options: SuiteOptions, query: Query, valueBudget: number): Promise<Asked> {
  const {
    criteria,
    occurrence,
    where,
    kind,
    keepsAll,
    keepsOutput,
    pins,
    ownCriteria = criteria.length,
    asksOtherwise,
  } = query;
  const cwd = workingDirectory(options);
  const watches = criteria.map(({ file, line, expression }, i) => ({
    path: existingFile(cwd, file),
    line,
    expression,
    where: i < ownCriteria ? where : undefined,
  }));
  const isChosen = (options.test ?? options.inputs ?? options.expectedOutput) !== undefined;
  const wanted: Wanted = {
    mode: 'trace',
    watches,
    purpose: keepsAll ? 'save' : kind,
    valueBudget,
    occurrence,
    keepsOutput,
    pins,
  };
  const output = options.onProgress && looksLikeTests(options) ? 'ignore' : 'stderr';
  const {
    trace,
    tests,
    untrusted = [],
    warnings,
  } = await withRecorder({ output, ...options }, wanted, (recorder) =>
    isChosen || (ownCriteria === 0 && !asksOtherwise && looksLikeTests(options))
      ? traceChosen(recorder, options, pins)
      : traceOnce(recorder, options, query),
  );
  const doubt = warnings.find(isDoubt);
  // With no trace left to ask, any other error would blame the question.
  if (doubt && trace.streams.length === 0 && (criteria.length > 0 || asksOtherwise)) throw new WhysliceError(doubt);
  const names = watches.map((watch) => nameFrom(cwd, watch.path));
  if (!query.isAsRun) warnings.push(...(await followMaps(trace, cwd, names, false)));
  const census = new Census(trace, tests, options.test !== undefined);
  const questions = unlessStopped(warnings, () =>
    watches.map((watch, i) => {
      const files = trace.files.filter((file) => file.path === names[i]);
      if (files.length > 0) return watchedIn(census, files, i, watch);
      refuse(
        'never-loaded',
        `The program never loaded ${names[i]}, as far as whyslice could see; ${howItEnded(census)}`,
        'If a built copy of it is what runs, build that with a source map. `doctor()` lists what is loaded.',
        { file: names[i], line: watch.line },
      );
    }),
  );
  const isTrusted: Asked['isTrusted'] = (test) =>
    !untrusted.some(({ key, stream }) => stream === (test?.stream ?? stream) && key === (test?.key ?? ''));
  return { census, questions, isTrusted, warnings };
}

function notInTrace(trace: Trace, given: string, name: string): WhysliceError {
  const paths = trace.files.map((each) => each.path);
  const [near] = [
    ...paths.filter((each) => path.posix.basename(each) === path.basename(given)),
    ...nearest(given, paths),
  ];
  const help = near
    ? `Did you mean ${near}?`
    : `It holds ${paths.slice(0, 5).join(', ') || 'no file'}${paths.length > 5 ? ' and more' : ''}.`;
  return new WhysliceError({
    code: 'not-in-trace',
    message: `The trace has no file ${given}`,
    place: { file: name },
    help,
  });
}

async function askFile(options: SuiteOptions, query: Query, name: string): Promise<Asked> {
  demand(
    query.where === undefined,
    'A saved trace runs no code, so it cannot test a condition',
    'Run the program in place of `{ trace }`.',
  );
  demand(
    options.program === undefined && !options.command?.length,
    'Both a trace and a program were given',
    'Leave out one of them.',
  );
  const cwd = workingDirectory(options);
  const trace = openTrace(existingFile(cwd, name), name);
  const names = query.criteria.map(({ file }) => nameFrom(cwd, path.resolve(cwd, file)));
  const warnings = query.isAsRun ? [] : await followMaps(trace, cwd, names, true);
  const census = new Census(trace, reportedIn(trace, options.test), options.test !== undefined);
  // The parser is slow to load, and a live run has it in another thread.
  const { savedIn } = await import('./saved.ts');
  const questions = query.criteria.map((criterion, i) => {
    const file = trace.files.findLast((each) => each.path === names[i]);
    if (file === undefined) throw notInTrace(trace, names[i], name);
    return savedIn(census, file, criterion);
  });
  const isCut =
    trace.ending.signal === null &&
    // Test runners kill their workers.
    census.tests.length === 0 &&
    census.streams.some((stream) => stream.notesOf('end').length === 0 && !stream.notesOf('window').at(0)?.isLive);
  const message = 'A process or thread stopped recording before its end, so the trace lacks its last steps';
  if (isCut) warnings.push({ code: 'recording-stopped', message });
  return { census, questions, isTrusted: () => true, warnings };
}

/** `saved` is a trace to read in place of a run. */
export const questionsOf = (
  options: SuiteOptions,
  query: Query,
  valueBudget: number,
  saved?: string,
): Promise<Asked> => (saved === undefined ? askRun(options, query, valueBudget) : askFile(options, query, saved));

/** With `follows`, an operand also depends on what made its expression run. */
export const findingFor = (question: Question, occurrence: Occurrence, follows: boolean): Finding =>
  question.taps[0].located.site.kind === 'watch'
    ? findingOfWatch(question, occurrence)
    : findingAt(question, occurrence, follows);

export async function findAll(
  options: SuiteOptions,
  query: Query,
  valueBudget: number,
  saved?: string,
): Promise<Found> {
  const { criteria, occurrence, process, kind, ownCriteria = criteria.length, asksOtherwise } = query;
  const { census, questions, isTrusted, warnings } = await questionsOf(options, query, valueBudget, saved);
  if (criteria.length === 0) return { census, findings: asksOtherwise ? [] : findFailures(census, warnings), warnings };
  const occurrences = unlessStopped(saved === undefined ? warnings : [], () =>
    questions.map((question, i) => findOccurrence(census, question, i < ownCriteria ? { occurrence, process } : {})),
  );
  if (!occurrences.every(({ test }) => isTrusted(test))) return { census, findings: [], warnings };
  return { census, findings: questions.map((each, i) => findingFor(each, occurrences[i], kind !== 'data')), warnings };
}
