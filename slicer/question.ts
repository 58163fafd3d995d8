// What a slice can be asked, and how a recording answers it.
import { setImmediate } from 'node:timers/promises';
import type { Problem } from '../support/problem.ts';
import type { Recording } from '../trace/recording.ts';
import { isFailing } from '../trace/tests/results.ts';
import type { Finding } from './criteria/criterion.ts';
import type { Chosen } from './criteria/named-predicates.ts';
import { howItEnded } from './criteria/never-ran.ts';
import { findInstances } from './criteria/predicates.ts';
import { resolve } from './criteria/resolve.ts';
import type { LineStart, Start } from './criteria/start.ts';
import { expiredWarning } from './explain/expired.ts';
import type { Combination, Direction, SliceKind } from './result.ts';
import { Slicing } from './slicing.ts';

/** Without `dependences`, the findings decide which kind of slice it is. */
export type Question = { starts: Start[]; dependences?: SliceKind } & (
  | { kind: 'plain'; direction?: Direction; combine?: Combination }
  /** What is behind the starts, and also after the `input` and on either side of the predicate. */
  | { kind: 'multiple-point'; input?: LineStart; through?: Chosen; isCritical?: boolean }
);

/** Those of a question that a run can be told to watch. */
export const lineStartsOf = (question: Question): LineStart[] => [
  ...question.starts.filter((start) => start.kind === 'line'),
  ...(question.kind === 'multiple-point' && question.input ? [question.input] : []),
];

function findingsOf(recording: Recording, question: Question, warnings: Problem[]): Finding[] {
  // What made a value's line run is among its causes, and must not become a source of its effects.
  const isForward = question.kind === 'plain' && question.direction === 'forward';
  const found = question.starts.map((start) =>
    resolve(recording, start, isForward ? 'data' : question.dependences, warnings),
  );
  // An answer to some of the starts would pass for an answer to all.
  if (found.some((each) => each.length === 0)) return [];
  if (question.kind === 'plain') return found.flat().map((each) => ({ ...each, direction: question.direction }));

  const { starts, input, through, isCritical } = question;
  const inputs = input ? resolve(recording, input, 'data') : [];
  if (input && inputs.length === 0) return [];
  return [
    // The points of one run must meet, so of several failing tests only the first counts.
    ...found.flat().slice(0, starts[0].kind === 'failure' ? 1 : undefined),
    ...inputs.map((each): Finding => ({ ...each, direction: 'forward' })),
    ...(through ? findInstances(recording, through) : []).map((each): Finding => ({
      ...each,
      direction: 'both',
      isCritical,
    })),
  ];
}

export interface Asked {
  slicing: Slicing;
  /** Those of this answer alone, and not of its recording. */
  warnings: Problem[];
}

function slicingFor(recording: Recording, question: Question, warnings: Problem[]): Slicing {
  const findings = findingsOf(recording, question, warnings);
  const isPlain = question.kind === 'plain';
  const isOfTests = question.starts[0].kind === 'failure' && recording.tests.some(isFailing);
  // What did not happen is only in a relevant slice.
  const isRelevant =
    (isPlain ? isOfTests && (question.combine ?? 'union') === 'union' : question.through !== undefined) ||
    findings.some((each) => each.kind === 'comparison' && each.isUnwritten);
  const kind = question.dependences ?? (isRelevant ? 'relevant' : 'full');
  return new Slicing(recording, findings, kind, isPlain ? question.combine : 'intersection');
}

function withWarnings(slicing: Slicing, warnings: Problem[]): Asked {
  const { recording, findings, data } = slicing;
  if (findings.length > 0 && recording.trace.ending.signal !== null)
    warnings.push({
      code: 'interrupted',
      message: `The slice covers what was recorded until ${howItEnded(recording)}`,
    });
  if (data.expired) warnings.push(expiredWarning(data.expired));
  return { slicing, warnings: [...warnings, ...findings.flatMap((finding) => finding.warnings)] };
}

export function ask(recording: Recording, question: Question): Asked {
  const warnings: Problem[] = [];
  return withWarnings(slicingFor(recording, question, warnings), warnings);
}

/** With a signal, the event loop gets a turn after each stretch of the sweep, or nothing could abort it. */
export async function askAbortably(recording: Recording, question: Question, signal?: AbortSignal): Promise<Asked> {
  const warnings: Problem[] = [];
  const slicing = slicingFor(recording, question, warnings);
  while (signal !== undefined && slicing.advance()) {
    await setImmediate();
    signal.throwIfAborted();
  }
  return withWarnings(slicing, warnings);
}
