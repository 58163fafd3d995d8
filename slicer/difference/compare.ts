// Where a failing test parts from a passing one, or one occurrence of a line from another.
import { refuse, type Problem } from '../../support/problem.ts';
import type { Recording } from '../../trace/recording.ts';
import type { Test } from '../../trace/tests/results.ts';
import type { Moment } from '../../trace/trace.ts';
import type { Finding } from '../criteria/criterion.ts';
import { findFailure } from '../criteria/failures.ts';
import { findingFor } from '../criteria/finding.ts';
import { findOccurrence, forEachOccurrence, type CountedOccurrence } from '../criteria/occurrences.ts';
import { resolveLine } from '../criteria/resolve.ts';
import type { LineStart } from '../criteria/start.ts';
import type { SliceCriterion } from '../result.ts';
import { describeFinding, Slicing } from '../slicing.ts';
import { distancesOf } from '../story/distances.ts';
import { anchorsAbove, anchorsOfTests } from './anchors.ts';
import { differencesOf, type Difference } from './differences.ts';
import { Execution } from './execution.ts';
import { matchVersions, type MatchedVersions, type Version } from './versions.ts';

export interface DiffData {
  version: 1;
  /** The wrong value, and what it is compared with. Both are missing if no test fails, or no run can be trusted. */
  bad?: SliceCriterion;
  good?: { test?: string; occurrence?: number; value?: string | null; since?: string };
  differences: Difference[];
}

export interface Compared {
  data: DiffData;
  slicing?: Slicing;
  /** For each difference, where it is in the failing run. */
  moments: Moment[];
  warnings: Problem[];
}

export const nothingCompared = (warnings: readonly Problem[]): Compared => ({
  data: { version: 1, differences: [] },
  moments: [],
  warnings: [...warnings],
});

interface Sides extends Omit<MatchedVersions, 'changeAt'>, Partial<Pick<MatchedVersions, 'changeAt'>> {
  against: DiffData['good'];
}

function compare(recording: Recording, finding: Finding, sides: Sides): Compared {
  const { bad, good, anchors, against } = sides;
  const warnings = [...recording.warnings];
  const slicing = new Slicing(recording, [finding], 'relevant');
  const [closure] = slicing.closures;
  // A predicate is reached once for each outcome, and the nearer counts.
  const reached = distancesOf(recording.trace, closure, finding).reached.sort((a, b) => b.distance - a.distance);
  const distances = new Map(reached.map(({ located, distance }) => [located.id, distance]));
  const found = differencesOf(sides, bad.alignWith(good, anchors), closure, finding, distances);
  const isCut = ({ stream, steps }: Execution): boolean =>
    stream.notesOf('values-end').some(({ step }) => step < (steps.at(-1) ?? 0));
  if (isCut(bad) || isCut(good)) {
    const message = 'The run had stopped keeping values by then, so later differences are missing';
    warnings.push({
      code: 'past-value-budget',
      message,
      help: 'Run less with `{ test }`, or raise `{ valueBudget }`.',
    });
  }
  const differences = found.map(({ moment: _, ...difference }) => (void _, difference));
  const data: DiffData = { version: 1, bad: slicing.data.criteria[0], good: against, differences };
  return { data, slicing, moments: found.map(({ moment }) => moment), warnings };
}

export function sidesOfTests(
  recording: Recording,
  failing: Test,
  passing: Test,
  isTestCode: (file: string) => boolean,
): Sides {
  const [bad, good] = [failing, passing].map(
    ({ stream, key, early }) =>
      new Execution(recording, recording.streamNamed(stream)!, key === '' ? [[0, Infinity]] : early.spans),
  );
  // Whole runs, as of a folder of inputs, are alike from their first step.
  const anchors = failing.key === '' && passing.key === '' ? new Map([[0, 0]]) : anchorsOfTests(bad, good, isTestCode);
  return { bad, good, anchors, against: { test: passing.name } };
}

const failureOf = (recording: Recording, failing: Test): Finding =>
  findFailure(recording, failing) ??
  refuse(
    'no-slice',
    `No traced code had a part in the failure of "${failing.name}"`,
    '`doctor()` lists what is traced.',
  );

/** The recording holds the failing test, and then the passing one. */
export function compareTests(recording: Recording, isTestCode: (file: string) => boolean): Compared {
  const [failing, passing] = recording.tests;
  return compare(recording, failureOf(recording, failing), sidesOfTests(recording, failing, passing, isTestCode));
}

/** The test fails `now`, and passed `then`, at the commit `since`. */
export function compareVersions(
  now: Version,
  then: Version,
  formerNames: Map<string, string>,
  since: string,
): Compared {
  const finding = failureOf(now.recording, now.test);
  return compare(now.recording, finding, {
    ...matchVersions(now, then, formerNames),
    against: { test: now.test.name, since },
  });
}

/** `start` picks the bad occurrence, and `number` the good one. */
export function compareOccurrences(recording: Recording, start: LineStart, number: number | undefined): Compared {
  const criterion = resolveLine(recording, start);
  const wrong = findOccurrence(recording, criterion, start);
  let right: CountedOccurrence | undefined;
  if (number !== undefined)
    right = findOccurrence(
      recording,
      { ...criterion, where: undefined },
      { occurrence: number, process: recording.streams.indexOf(wrong.stream) + 1 },
    );
  else {
    // The nearest in time, of those that nothing speaks against.
    const doubt = ({ isSuspect, isMatch, number: other }: Omit<CountedOccurrence, 'count'>): number =>
      (isSuspect || (start.where !== undefined && isMatch) ? 2 ** 32 : 0) + Math.abs(other - wrong.number + 0.1);
    forEachOccurrence(recording, criterion, (pass) => {
      const isOther = pass.stream === wrong.stream && pass.number !== wrong.number && recording.isTrusted(pass.test);
      if (isOther && (!right || doubt(pass) < doubt(right))) right = { ...pass, count: wrong.count };
    });
  }
  if (!recording.isTrusted(wrong.test) || (right !== undefined && !recording.isTrusted(right.test)))
    return nothingCompared(recording.warnings);
  if (right === undefined || right.number === wrong.number)
    refuse(
      'nothing-to-compare',
      'There is no other occurrence to compare with',
      'Pick a line that runs more than once in a process.',
    );
  const [bad, good] = [wrong, right].map(({ stream, test, hits }) => {
    const spans = test?.key ? [...test.early.spans, ...test.late.spans] : undefined;
    return new Execution(recording, stream, spans ?? [[0, stream.endOf(hits.at(-1)!.step)]]);
  });
  const anchors = anchorsAbove(bad, wrong.hits.at(-1)!.step, good, right.hits.at(-1)!.step);
  const { value } = describeFinding(recording, findingFor(criterion, right, false));
  const against = { test: right.test?.name, occurrence: right.number, value };
  return compare(recording, findingFor(criterion, wrong, true), { bad, good, anchors, against });
}
