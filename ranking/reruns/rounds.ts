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
/** A suspect that has this chance, and so many times that of the next, is hardly ever overtaken but by a fix. */
const SETTLED = { chance: 0.35, lead: 2 };
/** A fix makes a statement about this many times as likely. */
const GAIN_OF_FIX = 10;

/**
 * If the first suspect of each group is settled, gives the statements that are still worth mutants: where that suspect has
 * no fix, itself and those that a fix would put above it. `ranked` has the most suspect first.
 */
function contendersAmong(
  ranked: Statement[],
  { groups, scores, support }: LearnedRanking,
  hasFix: (statement: Statement) => boolean,
): Statement[] | undefined {
  const chanceOf = (statement?: Statement): number => (statement ? scores.get(statement.index)!.score : 0);
  const byGroup = [...groupBy(ranked, ({ index }) => support.get(index)!.group).values()];
  const isSettled = ([first, next]: Statement[]): boolean =>
    chanceOf(first) >= Math.max(SETTLED.chance, SETTLED.lead * chanceOf(next));
  if (byGroup.length < groups.length || !byGroup.every(isSettled)) return undefined;
  return byGroup
    .filter(([first]) => !hasFix(first))
    .flatMap((own) => own.filter((each) => !hasFix(each) && GAIN_OF_FIX * chanceOf(each) >= chanceOf(own[0])));
}

export function* roundsByChance(
  evidence: Evidence,
  groups: FailingTest[][],
  statements: Statement[],
  hasMore: (statement: Statement) => boolean,
): Generator<Turn[]> {
  const trialsOf = ({ index }: Statement): Tried['trials'] | undefined => evidence.tried.get(index)?.trials;
  const hasFix = (statement: Statement): boolean => trialsOf(statement)?.some(isClean) ?? false;
  // Many statements get one mutant before any gets two, and two before any gets four.
  for (let most = 1; ; most *= 2) {
    const ranking = learnedRanking(evidence, groups);
    const chanceOf = ({ index }: Statement): number => ranking.scores.get(index)!.score;
    const worthOf = (statement: Statement): number => Math.floor(chanceOf(statement) / CHANCE_PER_MUTANT);
    const ranked = statements.toSorted((a, b) => chanceOf(b) - chanceOf(a));
    const contenders = most > 1 ? contendersAmong(ranked, ranking, hasFix) : undefined;
    const open = (contenders ?? ranked).filter(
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
