// Shares re-runs out among statements by their chance of being the fault. The ranking is made anew after each round, so
// a statement whose mutant has fixed a test gets more, and all the others get less.
import { isClean } from '../../mutation/scores.ts';
import type { Statement } from '../../spectrum/statements.ts';
import { groupBy } from '../../support/maps.ts';
import type { Evidence, FailingTest, Tried } from '../evidence.ts';
import { learnedRanking, type LearnedRanking } from '../learned/ranking.ts';

/** What one statement gets in a round. */
export interface Turn {
  statement: Statement;
  flips?: 'ends' | 'others';
  /** How many of its mutants are to have been tried by the end. */
  mutants: number;
}

/** Each round is asked for once the one before has ended. */
export type Rounds = (hasMore: (statement: Statement) => boolean) => Iterable<Turn[]>;

/** A statement is worth one mutant for each such part of its chance. */
const CHANCE_PER_MUTANT = 0.005;
/** A suspect is hardly ever overtaken once it has this chance, and so many times that of the next. */
const SETTLED = { chance: 0.35, lead: 2 };

/** The first suspect of each group, if all of those are settled. `ranked` has the most suspect first. */
function settledAmong(ranked: Statement[], { groups, scores, support }: LearnedRanking): Statement[] | undefined {
  const chanceOf = (statement?: Statement): number => (statement ? scores.get(statement.index)!.score : 0);
  const byGroup = [...groupBy(ranked, ({ index }) => support.get(index)!.group).values()];
  const isSettled = ([first, next]: Statement[]): boolean =>
    chanceOf(first) >= Math.max(SETTLED.chance, SETTLED.lead * chanceOf(next));
  return byGroup.length === groups.length && byGroup.every(isSettled) ? byGroup.map(([first]) => first) : undefined;
}

export function* roundsByChance(
  evidence: Evidence,
  groups: FailingTest[][],
  statements: Statement[],
  hasMore: (statement: Statement) => boolean,
): Generator<Turn[]> {
  const trialsOf = ({ index }: Statement): Tried['trials'] | undefined => evidence.tried.get(index)?.trials;
  // Many statements get one mutant before any gets two, and two before any gets four.
  for (let most = 1; ; most *= 2) {
    const ranking = learnedRanking(evidence, groups);
    const chanceOf = ({ index }: Statement): number => ranking.scores.get(index)!.score;
    const worthOf = (statement: Statement): number => Math.floor(chanceOf(statement) / CHANCE_PER_MUTANT);
    const ranked = statements.toSorted((a, b) => chanceOf(b) - chanceOf(a));
    // All that is left to find out about a settled suspect is a fix.
    const settled = most > 1 ? settledAmong(ranked, ranking) : undefined;
    const open = (settled?.filter((each) => !trialsOf(each)?.some(isClean)) ?? ranked).filter(
      (each) => hasMore(each) && worthOf(each) > (trialsOf(each)?.length ?? 0),
    );
    if (open.length === 0) return;
    yield open.map((statement) => ({
      statement,
      flips: trialsOf(statement) ? undefined : 'ends',
      mutants: Math.min(most, worthOf(statement)),
    }));
  }
}
