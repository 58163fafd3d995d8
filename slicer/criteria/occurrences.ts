// The executions of a criterion's line.
import { refuse, WhysliceError } from '../../support/problem.ts';
import { plural } from '../../support/wording.ts';
import { UNMATCHED, type StepId } from '../../trace/format.ts';
import type { Recording } from '../../trace/recording.ts';
import { isFailing, type Test } from '../../trace/tests/results.ts';
import type { Stream } from '../../trace/trace.ts';
import type { CriterionSite, Hit, ResolvedCriterion } from './criterion.ts';
import { whyNeverRan } from './never-ran.ts';
import type { Choice } from './start.ts';

export interface Pass {
  stream: Stream;
  hits: Hit[];
  /** Which one it is, from 1. */
  number: number;
  test?: Test;
  /** Whether it came before the failure of its test. */
  isSuspect: boolean;
  /** Whether it meets the question's condition, if that has one. */
  isMatch: boolean;
}

/** With how many there are. */
export type Occurrence = Pass & { count: number };

function visitStream(
  recording: Recording,
  stream: Stream,
  question: ResolvedCriterion,
  inTests: boolean,
  visit: (pass: Pass) => void,
): number {
  const taps: CriterionSite[][] = [];
  for (const tap of question.taps) (taps[tap.located.id] ??= []).push(tap);
  const testAt = recording.testsAlong(stream);
  const { counts, first, last } = recording.counts.get(stream)!;
  const ran = question.taps.map(({ located }) => located.id).filter((id) => counts[id] > 0);
  let pass: Pass | undefined;
  const end = (): void => {
    if (question.expression !== undefined && pass!.hits.length > 1) pass!.hits = pass!.hits.slice(-1);
    pass!.isMatch =
      question.where === undefined || pass!.hits.some(({ step }) => stream.inputsOf(step)[1] !== UNMATCHED);
    visit(pass!);
  };
  const onStep = (step: StepId, site: number): void => {
    if (site < 0 || site >= taps.length || taps[site] === undefined) return;
    const { test, isLate } = testAt(step) ?? {};
    if (inTests && test === undefined) return;
    for (const tap of taps[site]) {
      if (pass === undefined || question.countsEachStep || pass.hits.some((hit) => hit.tap === tap)) {
        if (pass !== undefined) end();
        const isSuspect = test !== undefined && isFailing(test) && !isLate;
        pass = { stream, hits: [], number: (pass?.number ?? 0) + 1, test, isSuspect, isMatch: true };
      }
      pass.hits.push({ tap, step });
    }
  };
  stream.forEachStep(
    onStep,
    Math.min(...ran.map((id) => first[id])),
    stream.endOf(Math.max(...ran.map((id) => last[id]))),
  );
  if (pass !== undefined) end();
  return pass?.number ?? 0;
}

/** Visits them stream by stream, and returns how many each stream has. Throws if there are none. */
export function forEachOccurrence(
  recording: Recording,
  question: ResolvedCriterion,
  visit: (pass: Pass) => void,
): Map<Stream, number> {
  const streams = recording.streams.filter((stream) =>
    question.taps.some(({ located }) => recording.counts.get(stream)!.counts[located.id] > 0),
  );
  // A line may run only as its file is loaded.
  for (const inTests of recording.isFocused ? [true, false] : [false]) {
    const counts = streams.map((stream): [Stream, number] => [
      stream,
      visitStream(recording, stream, question, inTests, visit),
    ]);
    if (counts.some(([, count]) => count > 0)) return new Map(counts.filter(([, count]) => count > 0));
  }
  throw new WhysliceError(whyNeverRan(recording, question));
}

/** The first error that the question's condition threw, if any. */
export function conditionErrorOf({ streams }: Recording, { taps }: ResolvedCriterion): string | undefined {
  const notes = streams.flatMap((stream) => stream.notesOf('condition-error'));
  return notes.find(({ site }) => taps.some(({ located }) => located.id === site))?.error;
}

/** By default the last, in a failing test if there is one. Of several processes, the last to start that has it. */
export function findOccurrence(
  recording: Recording,
  question: ResolvedCriterion,
  { occurrence: wanted, process }: Choice = {},
): Occurrence {
  const { file, line, where } = question;
  const matches = new Map<Stream, number>();
  const only = process === undefined ? undefined : recording.streams[process - 1];
  let chosen: Pass | undefined;
  const counts = forEachOccurrence(recording, question, (pass) => {
    if (!pass.isMatch || (process !== undefined && pass.stream !== only)) return;
    const nth = (matches.get(pass.stream) ?? 0) + 1;
    matches.set(pass.stream, nth);
    if (wanted === undefined ? pass.isSuspect || !chosen?.isSuspect : wanted === nth) chosen = pass;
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
    const [all, error] = [[...counts.values()].reduce((a, b) => a + b), conditionErrorOf(recording, question)];
    const help = error === undefined ? '`values()` lists what it had there.' : `The condition threw ${error}`;
    refuseHere(`\`${where}\` held in none of ${plural(all, 'occurrence')}`, help);
  }
  return refuseHere(
    `There is no occurrence ${wanted}: ${where === undefined ? `line ${line} ran` : `\`${where}\` held`} ${times(most)}`,
    most === 1 ? 'Leave out `{ occurrence }`.' : `Pick one from 1 to ${most}.`,
  );
}
