// The one way from where a slice starts to the steps of a recording.
import { nearest } from '../../support/nearest.ts';
import { demand, refuse, WhysliceError, type Problem } from '../../support/problem.ts';
import type { Recording } from '../../trace/recording.ts';
import { canBeTraced, isFailing } from '../../trace/tests/results.ts';
import type { SliceKind } from '../result.ts';
import type { Finding, ResolvedCriterion } from './criterion.ts';
import { findFailure } from './failures.ts';
import { howItEnded } from './never-ran.ts';
import { findOccurrence, type Occurrence } from './occurrences.ts';
import { findOutput } from './output.ts';
import { findInstances, testInFocus } from './predicates.ts';
import { findingAt, tapsAt } from './sites.ts';
import type { LineStart, Start } from './start.ts';
import { findUncaught } from './uncaught.ts';
import { findingOfWatch, watchedIn } from './watches.ts';
import { findBlocker } from './why-not.ts';

const baseName = (path: string): string | undefined => path.split('/').at(-1);

function refuseFile(recording: Recording, { file, line }: LineStart): never {
  if (recording.savedAs === undefined)
    refuse(
      'never-loaded',
      `The program never loaded ${file}, as far as whyslice could see; ${howItEnded(recording)}`,
      'If a built copy of it is what runs, build that with a source map. `doctor()` lists what is loaded.',
      { file, line },
    );
  const paths = recording.trace.files.map(({ path }) => path);
  const [near] = [...paths.filter((each) => baseName(each) === baseName(file)), ...nearest(file, paths)];
  const held = `${paths.slice(0, 5).join(', ') || 'no file'}${paths.length > 5 ? ' and more' : ''}`;
  const help = near ? `Did you mean ${near}?` : `It holds ${held}.`;
  refuse('not-in-trace', `The trace has no file ${file}`, help, { file: recording.savedAs });
}

/** What seems never to have run may only not have been recorded, or may run only when it is not traced. */
export function unlessStopped<T>({ warnings, savedAs }: Recording, find: () => T): T {
  try {
    return find();
  } catch (error) {
    const stopped = warnings.find(({ code }) => code === 'recording-stopped' || code === 'changed-by-whyslice');
    throw stopped === undefined || savedAs !== undefined ? error : new WhysliceError(stopped);
  }
}

/** The sites whose steps are the occurrences of a line: its watches if it has some, or else those that it has anyway. */
export function resolveLine(recording: Recording, start: LineStart): ResolvedCriterion {
  const { line, expression, where, watch } = start;
  const files = recording.trace.files.filter(({ path }) => path === start.file);
  const file = files.at(-1) ?? unlessStopped(recording, () => refuseFile(recording, start));
  if (watch !== undefined) return unlessStopped(recording, () => watchedIn(recording, files, watch, start));
  demand(
    where === undefined,
    'A finished recording runs no code, so it cannot test a condition',
    'Run the program in place of `{ trace }`.',
  );
  const spots = recording.facts.spotsAt(file, line, expression);
  const taps = spots.flatMap(({ span, kind }) => tapsAt(recording.trace.sitesOf(file), span, kind));
  if (taps.length === 0) {
    const step = expression === undefined ? 'for this line' : `where this line touches \`${expression}\``;
    const help = 'Pick a line that uses it, or run the program in place of `{ trace }`.';
    refuse('not-in-trace', `The trace has no step ${step}`, help, {
      file: file.path,
      line,
      text: file.lines.textOf(line),
    });
  }
  return { file, line, expression, taps, countsEachStep: expression !== undefined && spots[0].kind === 'write' };
}

/** With `follows`, an operand also depends on what made its expression run. */
export const findingFor = (criterion: ResolvedCriterion, occurrence: Occurrence, follows: boolean): Finding =>
  criterion.taps[0].located.site.kind === 'watch'
    ? findingOfWatch(criterion, occurrence)
    : findingAt(criterion, occurrence, follows);

function findFailures(recording: Recording, warnings: Problem[]): Finding[] {
  const failing = recording.tests.filter(isFailing);
  if (failing.length === 0) return [findUncaught(recording) ?? []].flat();
  return failing.filter(canBeTraced).flatMap((test) => {
    const finding = findFailure(recording, test);
    if (finding === undefined)
      warnings.push({ code: 'no-slice', message: `No traced code had a part in the failure of "${test.name}"` });
    return finding ?? [];
  });
}

/**
 * There is no finding where the run cannot be trusted, or has not failed. `warnings` gets the failures that have none.
 * Throws a WhysliceError if the recording has no such thing.
 */
export function resolve(recording: Recording, start: Start, kind?: SliceKind, warnings: Problem[] = []): Finding[] {
  switch (start.kind) {
    case 'line': {
      const criterion = resolveLine(recording, start);
      const occurrence = unlessStopped(recording, () => findOccurrence(recording, criterion, start));
      return recording.isTrusted(occurrence.test) ? [findingFor(criterion, occurrence, kind !== 'data')] : [];
    }
    case 'failure':
      return findFailures(recording, warnings);
    case 'output':
      return [findOutput(recording, start.text, start.field, start.occurrence)];
    case 'predicate':
      return findInstances(recording, start.chosen);
    case 'why-not': {
      const { file, line, occurrence } = start;
      const loaded = recording.fileNamed(file);
      if (loaded !== undefined) return [findBlocker(recording, loaded, line, testInFocus(recording), occurrence)];
      const message = `Line ${line} never ran: the program never loaded ${file}, and ${howItEnded(recording)}`;
      refuse('never-loaded', message, 'Ask about the line that should load it.', { file, line });
    }
  }
}
