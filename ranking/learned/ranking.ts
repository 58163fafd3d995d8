// The default ranking. A weighted sum of signals gives each statement's log odds of being the fault behind a group of tests.
import { coveredBy, withoutSetUp } from '../../spectrum/matrix.ts';
import type { Scores } from '../../spectrum/scores.ts';
import { getOrInsert } from '../../support/maps.ts';
import type { Evidence, FailingTest } from '../evidence.ts';
import { withChanges } from './changes.ts';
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
const GROUPING = CHEAP.filter(({ groups }) => groups);
const COSTLY = Object.values(SIGNALS).filter(({ needsReruns }) => needsReruns);

/** They add up to 1, over the statements that the group has run. */
function chancesOf(group: FailingTest[], signals: Signal[], values: Scores[]): Map<number, number> {
  const indexes = coveredBy(group.map(({ row }) => row));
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

function chancesOfOne(test: FailingTest, evidence: Evidence): Map<number, number> {
  const group = [test];
  return chancesOf(
    group,
    GROUPING,
    GROUPING.map(({ of }) => of(group, evidence)),
  );
}

/** The set-up that all tests share tells no failures apart. It is left out once it has so many counters over all of them. */
const MOST_SHARED = 100_000;

/** By the evidence that needs no re-runs. */
export function groupFailures(evidence: Evidence): FailingTest[][] {
  const { statements, rows, failing } = evidence;
  const trim = withoutSetUp(statements, rows, MOST_SHARED / failing.length);
  const originals = new Map(failing.map((each) => [trim ? { ...each, row: trim(each.row) } : each, each]));
  const groups = groupsOf([...originals.keys()], (each) => chancesOfOne(each, evidence));
  return joinedByCoverage(groups, evidence).map((group) => group.map((each) => originals.get(each)!));
}

export function learnedRanking(evidence: Evidence, firstGroups: FailingTest[][]): LearnedRanking {
  const learned: LearnedRanking = {
    groups: joinedByMutants(firstGroups, evidence),
    scores: new Map(),
    support: new Map(),
  };
  for (const [group, tests] of learned.groups.entries()) {
    const own = [...cheapSignalsOf(tests, evidence), ...COSTLY.map(({ of }) => of(tests, evidence))];
    const { chances, scores } = withChanges(chancesOf(tests, [...CHEAP, ...COSTLY], own), tests, evidence.changes);
    const signals = [...own, scores];
    for (const [index, chance] of chances) {
      const earlier = learned.scores.get(index)?.score ?? 0;
      learned.scores.set(index, { score: earlier + chance - earlier * chance });
      if (chance > (learned.support.get(index)?.chance ?? -1)) learned.support.set(index, { group, chance, signals });
    }
  }
  return learned;
}
