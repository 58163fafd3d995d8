// The default ranking. A weighted sum of signals gives each statement's log odds of being the fault behind a group of tests.
import type { Scores } from '../../spectrum/scores.ts';
import type { Evidence, FailingTest } from '../evidence.ts';
import { groupsOf, joined } from './groups.ts';
import { SIGNALS, type Signal } from './signals.ts';

export interface Modelled {
  groups: FailingTest[][];
  /** A statement's best chance over the groups. */
  scores: Scores;
  /** For each statement, the index of that group, and the signals in it. */
  support: Map<number, { group: number; signals: Scores[] }>;
}

const ALL = Object.values(SIGNALS);
const CHEAP = ALL.filter(({ needsReruns }) => !needsReruns);
/** Re-runs can multiply a statement's odds by no more than this. */
export const MOST_GAIN = Math.exp(ALL.reduce((sum, { weight, needsReruns }) => sum + (needsReruns ? weight : 0), 0));

/** They add up to 1, over the statements that the group has run. */
function chancesOf(group: FailingTest[], signals: Signal[], values: Scores[]): Map<number, number> {
  const indexes = [...new Set(group.flatMap(({ row }) => row.covered()))];
  const odds = indexes.map((index) =>
    Math.exp(signals.reduce((sum, { weight }, i) => sum + weight * (values[i].get(index)?.score ?? 0), 0)),
  );
  const total = odds.reduce((sum, each) => sum + each, 0);
  return new Map(indexes.map((index, i) => [index, odds[i] / total]));
}

/** By the evidence that needs no re-runs. */
export const groupFailures = (evidence: Evidence): FailingTest[][] =>
  groupsOf(evidence.failing, (each) =>
    chancesOf(
      [each],
      CHEAP,
      CHEAP.map(({ of }) => of([each], evidence)),
    ),
  );

export function model(evidence: Evidence, firstGroups: FailingTest[][]): Modelled {
  const modelled: Modelled = { groups: joined(firstGroups, evidence), scores: new Map(), support: new Map() };
  for (const [number, group] of modelled.groups.entries()) {
    const signals = ALL.map(({ of }) => of(group, evidence));
    for (const [index, score] of chancesOf(group, ALL, signals)) {
      if (score <= (modelled.scores.get(index)?.score ?? -1)) continue;
      modelled.scores.set(index, { score });
      modelled.support.set(index, { group: number, signals });
    }
  }
  return modelled;
}
