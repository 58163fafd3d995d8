// What re-runs are to be spent on.
import type { Statement } from '../../spectrum/statements.ts';
import { spread } from '../../support/spread.ts';
import { canBeTraced } from '../../trace/tests/results.ts';
import type { Evidence, FailingTest } from '../evidence.ts';
import { learnedRanking } from '../learned/ranking.ts';
import { needsReruns, type Technique } from '../techniques.ts';
import { roundsByChance, type Rounds } from './rounds.ts';

export interface RerunPlan extends Pick<Technique, 'mutants'> {
  /** The most suspect first. */
  statements: Statement[];
  failing: FailingTest[];
  rounds: Rounds;
}

/** For the default ranking. The tests of one group say much the same, and nobody reads further down the list. */
const MOST = { testsOfGroup: 3, tests: 8, statements: 100 };

function byTurns<T>(lists: T[][]): T[] {
  return lists
    .flatMap((list) => list.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}

/** A few tests of each group, the first of each before the second of any. */
export const sampleOf = (groups: FailingTest[][]): FailingTest[] =>
  byTurns(groups.map((group) => spread(group, MOST.testsOfGroup))).slice(0, MOST.tests);

/** Nothing if there is nothing to run. */
export function planOf(
  evidence: Evidence,
  groups: FailingTest[][],
  techniques: Technique[],
  usesLearnedRanking: boolean,
): RerunPlan | undefined {
  const asked = techniques.filter(needsReruns);
  const { scores } = learnedRanking(evidence, groups);
  const { all } = evidence.statements;
  const byPlace = (a: Statement, b: Statement): number =>
    a.file.path < b.file.path ? -1 : a.file.path > b.file.path ? 1 : a.span[0] - b.span[0];
  const statements = [...scores.keys()]
    .map((index) => all[index])
    .sort((a, b) => scores.get(b.index)!.score - scores.get(a.index)!.score || byPlace(a, b));
  const runnable = groups.map((group) => group.filter(({ test, isFlaky }) => canBeTraced(test) && !isFlaky));
  if (statements.length === 0 || runnable.flat().length === 0) return undefined;
  if (asked.length > 0) {
    const mutants = (['all', 'killed'] as const).find((which) => asked.some((each) => each.mutants === which));
    const hasFlips = asked.some(({ flips }) => flips);
    const rounds: Rounds = () => [
      statements.map((statement) => ({ statement, flips: hasFlips ? 'ends' : undefined, mutants: Infinity })),
      // So one long loop does not keep the other statements from their turn.
      hasFlips ? statements.map((statement) => ({ statement, flips: 'others', mutants: 0 })) : [],
    ];
    return { statements, failing: runnable.flat(), mutants, rounds };
  }
  if (!usesLearnedRanking) return undefined;

  const first = statements.slice(0, MOST.statements);
  const chosen = runnable.map((group) => {
    const sliced = group.filter(({ slice }) => slice !== undefined);
    return sliced.length > 0 ? sliced : group;
  });
  return {
    statements: first,
    failing: sampleOf(chosen),
    mutants: 'fixing',
    rounds: (hasMore) => roundsByChance(evidence, groups, first, hasMore),
  };
}
