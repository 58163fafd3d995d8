// What speaks for a statement as the fault behind some failing tests. bench/ranking.js fits the weights.
import type { Scores } from '../../spectrum/scores.ts';
import type { Evidence, FailingTest } from '../evidence.ts';
import { criticalPredicates, fixingMutants, innocentPredicates, soleFixes } from '../reruns/scores.ts';
import type { FailureSlice } from '../slices.ts';
import { stackTrace } from '../stack.ts';
import { byFunction, byRarity, byRepetition, byShare, byStatement } from './coverage.ts';
import { byProducer, byUse, byUseAfterLoading, byWrongValue } from './flow.ts';
import { byParting } from './parting.ts';
import { bySize, byTextHandling, byThrowing } from './text.ts';
import { byFileName, byTitle } from './words.ts';

export interface Signal {
  weight: number;
  /** Whether it comes from re-runs. Such a signal is between 0 and 1. */
  needsReruns?: true;
  /** Whether it helps to group failures. It is then worked out for each failing test, and so must cost little. */
  groups?: true;
  /** A statement that is missing has 0. */
  of(group: FailingTest[], evidence: Evidence): Scores;
}

/** A statement is among the last from here on. */
const LATE = 0.8;

/** The mean over the tests that have a slice. */
function overSlices(group: FailingTest[], valuesOf: (slice: FailureSlice) => [number, number][]): Scores {
  const slices = group.flatMap(({ slice }) => (slice?.held.size ? slice : []));
  const scores: Scores = new Map();
  for (const [index, value] of slices.flatMap(valuesOf))
    scores.set(index, { score: (scores.get(index)?.score ?? 0) + value / slices.length });
  return scores;
}

const bySlice: Signal['of'] = (group) => overSlices(group, ({ held }) => [...held.keys()].map((index) => [index, 1]));

/** From near 0 for the statement of the relevant slice that was done with first, to 1 for the last. */
const byRecency: Signal['of'] = (group) => {
  const scores = overSlices(group, ({ relevant }) =>
    [...relevant].sort(([, a], [, b]) => a - b).map(([index], i) => [index, (i + 1) / relevant.size]),
  );
  for (const [index, each] of scores) {
    if (!group.some(({ slice }) => slice?.held.has(index)))
      each.reason = 'it kept code from running that could have changed the result';
    else if (each.score > LATE) each.reason = 'among the last to affect the result';
  }
  return scores;
};

/** With few passing tests coverage says little, and the slice has to say more. */
const byRecencyAlone: Signal['of'] = (group, evidence) => {
  const passing = evidence.rows.length - evidence.failing.length;
  return new Map(
    [...byRecency(group, evidence)].map(([index, { score }]) => [index, { score: score / (1 + passing) }]),
  );
};

export const SIGNALS: Record<string, Signal> = {
  statement: { weight: 1.3, groups: true, of: byStatement },
  rarity: { weight: 0.4, groups: true, of: byRarity },
  function: { weight: 1.2, groups: true, of: byFunction },
  share: { weight: 1.1, of: byShare },
  parting: { weight: 1.1, of: byParting },
  repetition: { weight: 0.3, of: byRepetition },
  slice: { weight: 0.4, groups: true, of: bySlice },
  recency: { weight: 0.4, groups: true, of: byRecency },
  alone: { weight: 1.5, groups: true, of: byRecencyAlone },
  producer: { weight: 1.1, of: byProducer },
  wrong: { weight: 1.1, of: byWrongValue },
  use: { weight: 1.1, of: byUse },
  loading: { weight: 1.1, of: byUseAfterLoading },
  stack: { weight: 1.3, groups: true, of: (failing, { statements }) => stackTrace({ failing, statements }) },
  title: { weight: 1, of: byTitle },
  file: { weight: 0.9, of: byFileName },
  size: { weight: 0.4, groups: true, of: bySize },
  text: { weight: 0.9, of: byTextHandling },
  throwing: { weight: -0.9, groups: true, of: byThrowing },
  flip: { weight: 0.9, needsReruns: true, of: criticalPredicates },
  innocent: { weight: -0.8, needsReruns: true, of: innocentPredicates },
  fix: { weight: 1.6, needsReruns: true, of: fixingMutants },
  sole: { weight: 1.4, needsReruns: true, of: soleFixes },
};
