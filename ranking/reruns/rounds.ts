// Shares re-runs out among statements by their chance of being the fault. The ranking is made anew after each round, so
// a statement whose mutant has fixed a test gets more, and all the others get less.
import { isClean } from '../../mutation/scores.ts';
import type { Statement } from '../../spectrum/statements.ts';
import type { Evidence, FailingTest, Tried } from '../evidence.ts';
import { learnedRanking } from '../learned/ranking.ts';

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
/** A suspect that is this likely, and has a mutant that mends the failure, is hardly ever overtaken. */
const SETTLED = 0.5;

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
    const settled = statements.filter((each) => chanceOf(each) >= SETTLED && trialsOf(each)?.some(isClean));
    if (new Set(settled.map(({ index }) => ranking.support.get(index)!.group)).size === ranking.groups.length) return;
    const worthOf = (statement: Statement): number => Math.floor(chanceOf(statement) / CHANCE_PER_MUTANT);
    const open = statements.filter((each) => hasMore(each) && worthOf(each) > (trialsOf(each)?.length ?? 0));
    if (open.length === 0) return;
    yield open
      .sort((a, b) => chanceOf(b) - chanceOf(a))
      .map((statement) => ({
        statement,
        flips: trialsOf(statement) ? undefined : 'ends',
        mutants: Math.min(most, worthOf(statement)),
      }));
  }
}
