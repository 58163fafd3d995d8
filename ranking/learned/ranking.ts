// The default ranking. A weighted sum of signals gives each statement's log odds of being the fault behind a group of tests.
import type { Scores } from '../../spectrum/scores.ts';
import { getOrInsert } from '../../support/maps.ts';
import type { Evidence, FailingTest } from '../evidence.ts';
import { groupsOf, joinedByCoverage, joinedByMutants } from './groups.ts';
import { SIGNALS, type Signal } from './signals.ts';

export interface LearnedRanking {
  groups: FailingTest[][];
  /** A statement's chance of being the fault behind some group. */
  scores: Scores;
  /** For each statement, the index of the group that it explains best, and its signals there. */
  support: Map<number, { group: number; chance: number; signals: Scores[] }>;
}

const CHEAP = Object.values(SIGNALS).filter(({ needsReruns }) => !needsReruns);
const COSTLY = Object.values(SIGNALS).filter(({ needsReruns }) => needsReruns);

/** They add up to 1, over the statements that the group has run. */
function chancesOf(group: FailingTest[], signals: Signal[], values: Scores[]): Map<number, number> {
  const indexes = [...new Set(group.flatMap(({ row }) => row.covered()))];
  const odds = indexes.map((index) =>
    Math.exp(signals.reduce((sum, { weight }, i) => sum + weight * (values[i].get(index)?.score ?? 0), 0)),
  );
  const total = odds.reduce((sum, each) => sum + each, 0);
  return new Map(indexes.map((index, i) => [index, odds[i] / total]));
}

/** The search asks for the ranking after each round, and only what comes from re-runs has changed by then. */
const known = new WeakMap<FailingTest[], Scores[]>();

const cheapSignalsOf = (group: FailingTest[], evidence: Evidence): Scores[] =>
  getOrInsert(known, group, () => CHEAP.map(({ of }) => of(group, evidence)));

/** By the evidence that needs no re-runs. */
export const groupFailures = (evidence: Evidence): FailingTest[][] =>
  joinedByCoverage(
    groupsOf(evidence.failing, (each) => chancesOf([each], CHEAP, cheapSignalsOf([each], evidence))),
    evidence,
  );

export function learnedRanking(evidence: Evidence, firstGroups: FailingTest[][]): LearnedRanking {
  const learned: LearnedRanking = {
    groups: joinedByMutants(firstGroups, evidence),
    scores: new Map(),
    support: new Map(),
  };
  for (const [group, tests] of learned.groups.entries()) {
    const signals = [...cheapSignalsOf(tests, evidence), ...COSTLY.map(({ of }) => of(tests, evidence))];
    for (const [index, chance] of chancesOf(tests, [...CHEAP, ...COSTLY], signals)) {
      const earlier = learned.scores.get(index)?.score ?? 0;
      learned.scores.set(index, { score: earlier + chance - earlier * chance });
      if (chance > (learned.support.get(index)?.chance ?? -1)) learned.support.set(index, { group, chance, signals });
    }
  }
  return learned;
}
