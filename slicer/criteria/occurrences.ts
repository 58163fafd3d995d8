// The executions of a criterion's line.
import { refuse, WhysliceError } from '../../support/problem.ts';
import { plural } from '../../support/wording.ts';
import { UNMATCHED, type StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import { forEachStepAt } from '../../trace/steps-by-site.ts';
import { isFailing, type Test } from '../../trace/tests/results.ts';
import type { Stream } from '../../trace/trace.ts';
import type { CriterionSite, Hit, ResolvedCriterion } from './criterion.ts';
import { whyNeverRan } from './never-ran.ts';
import type { Choice, LineStart } from './start.ts';

export interface Occurrence {
  stream: Stream;
  hits: Hit[];
  /** Which one it is, from 1. */
  number: number;
  test?: Test;
  /** Whether it came before the failure of its test. */
  isSuspect: boolean;
  /** Whether it meets the criterion's condition, if that has one. */
  isMatch: boolean;
}

/** With how many there are. */
export type CountedOccurrence = Occurrence & { count: number };

/**
 * In the order in which the values were evaluated. That is not the order of the steps that take them: in
 * `n * factorial(n - 1)`, the first `n` is the last to be taken.
 */
function forEachHit(recording: Recording, stream: Stream, sites: CriterionSite[], visit: (hit: Hit) => void): void {
  const bySite: CriterionSite[][] = [];
  for (const via of sites) (bySite[via.located.id] ??= []).push(via);
  const next = sites.length === 1 ? sites[0].next : undefined;
  /** The steps of the `next` site whose values have yet to be taken, and the hits that wait for those. */
  const open: StepId[] = [];
  const waiting: Hit[] = [];
  const flush = (): void =>
    waiting
      .splice(0)
      .sort((a, b) => a.time - b.time)
      .forEach(visit);
  const onStep = (step: StepId, site: number): void => {
    if (site === next) open.push(step);
    if (bySite[site] === undefined) return;
    if (open.length === 0) return bySite[site].forEach((via) => visit({ via, step, time: step }));
    // Calls of an async function can overlap in any order, and their control parents tell them apart.
    const [time] = open.splice(
      open.findLastIndex((each) => stream.controlOf(each) === stream.controlOf(step)),
      1,
    );
    waiting.push({ via: sites[0], step, time });
    if (open.length === 0) flush();
  };
  forEachStepAt(recording, stream, [...sites.map(({ located }) => located.id), next ?? []].flat(), onStep);
  flush();
}

function visitStream(
  recording: Recording,
  stream: Stream,
  criterion: ResolvedCriterion,
  inTests: boolean,
  visit: (pass: Occurrence) => void,
): number {
  const testAt = recording.testsAlong(stream);
  let pass: Occurrence | undefined;
  const end = (): void => {
    if (criterion.expression !== undefined && pass!.hits.length > 1) pass!.hits = pass!.hits.slice(-1);
    pass!.isMatch =
      criterion.where === undefined || pass!.hits.some(({ step }) => stream.inputsOf(step)[1] !== UNMATCHED);
    visit(pass!);
  };
  forEachHit(recording, stream, criterion.sites, (hit) => {
    const { test, isLate } = testAt(hit.time) ?? {};
    if (inTests && test === undefined) return;
    if (pass === undefined || criterion.countsEachStep || pass.hits.some(({ via }) => via === hit.via)) {
      if (pass !== undefined) end();
      const isSuspect = test !== undefined && isFailing(test) && !isLate;
      pass = { stream, hits: [], number: (pass?.number ?? 0) + 1, test, isSuspect, isMatch: true };
    }
    pass.hits.push(hit);
  });
  if (pass !== undefined) end();
  return pass?.number ?? 0;
}

/** Visits them stream by stream, and returns how many each stream has. Throws if there are none. */
export function forEachOccurrence(
  recording: Recording,
  criterion: ResolvedCriterion,
  visit: (pass: Occurrence) => void,
): Map<Stream, number> {
  const streams = recording.streams.filter((stream) =>
    criterion.sites.some(({ located }) => recording.counts.get(stream)!.counts[located.id] > 0),
  );
  // A line may run only as its file is loaded.
  for (const inTests of recording.isFocused ? [true, false] : [false]) {
    const counts = streams.map((stream): [Stream, number] => [
      stream,
      visitStream(recording, stream, criterion, inTests, visit),
    ]);
    if (counts.some(([, count]) => count > 0)) return new Map(counts.filter(([, count]) => count > 0));
  }
  throw new WhysliceError(whyNeverRan(recording, criterion));
}

/** The first error that the criterion's condition threw, if any. */
export function conditionErrorOf({ streams }: Recording, { sites }: ResolvedCriterion): string | undefined {
  const notes = streams.flatMap((stream) => stream.notesOf('condition-error'));
  return notes.find(({ site }) => sites.some(({ located }) => located.id === site))?.error;
}

/** By default the last, in a failing test if there is one. Of several processes, the last to start that has it. */
export function findOccurrence(
  recording: Recording,
  criterion: ResolvedCriterion,
  { occurrence: wanted, process, upTo }: Choice & Pick<LineStart, 'upTo'> = {},
): CountedOccurrence {
  const { file, line, where } = criterion;
  const matches = new Map<Stream, number>();
  const only = process === undefined ? undefined : recording.streams[process - 1];
  let chosen: Occurrence | undefined;
  const counts = forEachOccurrence(recording, criterion, (pass) => {
    if (!pass.isMatch || (process !== undefined && pass.stream !== only)) return;
    const nth = (matches.get(pass.stream) ?? 0) + 1;
    matches.set(pass.stream, nth);
    const isHere = (each: Occurrence | undefined): boolean => upTo !== undefined && each?.stream === upTo.stream;
    const isBetter = isHere(chosen)
      ? isHere(pass) && pass.hits[0].time <= upTo!.step
      : isHere(pass) || pass.isSuspect || !chosen?.isSuspect;
    if (wanted === undefined ? isBetter : wanted === nth) chosen = pass;
  });
  if (chosen !== undefined) return { ...chosen, count: counts.get(chosen.stream)! };

  const refuseHere = (message: string, help: string): never => {
    const place = { file: file.path, line, text: file.lines.textOf(line) };
    refuse('no-such-occurrence', message, help, place);
  };
  const times = (count: number): string => (count === 1 ? 'once' : `${count} times`);
  if (process !== undefined && !counts.has(only!))
    refuseHere(
      `Line ${line} did not run in process ${process}`,
      `Pick one of ${[...counts.keys()].map((each) => recording.streams.indexOf(each) + 1).join(', ')}.`,
    );
  const most = Math.max(0, ...matches.values());
  if (most === 0) {
    const [all, error] = [[...counts.values()].reduce((a, b) => a + b), conditionErrorOf(recording, criterion)];
    const help = error === undefined ? '`values()` lists what it had there.' : `The condition threw ${error}`;
    refuseHere(`\`${where}\` held in none of ${plural(all, 'occurrence')}`, help);
  }
  return refuseHere(
    `There is no occurrence ${wanted}: ${where === undefined ? `line ${line} ran` : `\`${where}\` held`} ${times(most)}`,
    most === 1 ? 'Leave out `{ occurrence }`.' : `Pick one from 1 to ${most}.`,
  );
}
