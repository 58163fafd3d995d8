// The one way from where a slice starts to the steps of a recording.
import { nearest } from '../../support/nearest.ts';
import { demand, refuse, WhysliceError, type Problem } from '../../support/problem.ts';
import type { Spot } from '../../trace/facts.ts';
import { contentsOf } from '../../trace/preview.ts';
import type { Recording } from '../../trace/recording.ts';
import { canBeTraced, isFailing } from '../../trace/tests/results.ts';
import type { SourceFile } from '../../trace/trace.ts';
import { describeOutcome } from '../explain/describe.ts';
import type { SliceKind } from '../result.ts';
import type { CriterionSite, Finding, ResolvedCriterion } from './criterion.ts';
import { findFailure } from './failures.ts';
import { findingFor } from './finding.ts';
import { howItEnded } from './never-ran.ts';
import { findOccurrence } from './occurrences.ts';
import { findOutput } from './output.ts';
import { findInstances, testInFocus } from './predicates.ts';
import { sitesAt } from './sites.ts';
import type { LineStart, SpotStart, Start } from './start.ts';
import { canBeElided, findHeld, findStep } from './step.ts';
import { findUncaught } from './uncaught.ts';
import { watchedIn } from './watches.ts';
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
  const sites = spots.flatMap((spot) => sitesAt(recording, file, spot));
  if (sites.length === 0) {
    const step = expression === undefined ? 'for this line' : `where this line touches \`${expression}\``;
    const help = 'Pick a line that uses it, or run the program in place of `{ trace }`.';
    refuse('not-in-trace', `The trace has no step ${step}`, help, {
      file: file.path,
      line,
      text: file.lines.textOf(line),
    });
  }
  const isSure = ({ located, value, next }: CriterionSite): boolean =>
    !canBeElided(located) && value === 'step' && next === undefined;
  if (recording.details.isElided && !sites.every(isSure))
    refuse(
      'not-in-trace',
      'That run was long, and left out the reads, parameters and arguments that this question needs',
      'Ask about what a line writes, or run the program in place of `{ trace }`.',
      { file: file.path, line, text: file.lines.textOf(line) },
    );
  return { file, line, expression, sites, countsEachStep: expression !== undefined && spots[0].kind === 'write' };
}

/** There are no sites if no step answers for it. */
export function resolveSpot(recording: Recording, file: SourceFile, spot: Spot): ResolvedCriterion {
  return { file, line: file.lines.lineOf(spot.span[0]), sites: sitesAt(recording, file, spot), countsEachStep: true };
}

function findSpot(recording: Recording, start: SpotStart, followsControl: boolean): Finding {
  const file = recording.fileNamed(start.file);
  if (file === undefined) refuse('never-loaded', `This run never loaded ${start.file}`);
  const criterion = resolveSpot(recording, file, start.spot);
  if (criterion.sites.every(({ located }) => recording.countOf(located.id) === 0))
    refuse('never-ran', `This run never evaluated \`${file.quote(start.spot.span)}\` on line ${criterion.line}`);
  const occurrence = findOccurrence(recording, criterion, start);
  const finding = findingFor(criterion, occurrence, followsControl);
  const { stream, hits } = occurrence;
  const [{ via, step }] = hits;
  if (start.until) {
    const value = finding.values[0] && stream.values.asOf(finding.values[0], start.until);
    return { ...finding, values: [value], roots: [step, ...(value ? contentsOf(stream.values, value) : [])] };
  }
  const isTest = via.located.site.kind === 'predicate' && via.inputs === undefined;
  return isTest ? { ...finding, kind: 'predicate', outcome: describeOutcome(via.located, stream, step) } : finding;
}

function findFailures(recording: Recording, warnings: Problem[]): Finding[] {
  const failing = recording.tests.filter(isFailing);
  if (failing.length === 0) return [findUncaught(recording) ?? []].flat();
  return failing.filter(canBeTraced).flatMap((test) => {
    if (!recording.isTrusted(test)) return [];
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
    case 'spot':
      return [findSpot(recording, start, kind !== 'data')];
    case 'step':
      return [findStep(recording, start, kind !== 'data')];
    case 'held':
      return [findHeld(recording, start)];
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
