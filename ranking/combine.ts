// One ranking out of several: a weighted mean over families, so that many formulas together have no more say than one.
import { scaled, type Scores } from '../spectrum/scores.ts';
import { groupBy } from '../support/maps.ts';
import type { Technique } from './techniques.ts';

export type Family = Technique['family'] | 'change' | 'culprit';

/** A slice, a stack or a critical predicate holds much that is innocent, so it counts for less than the spectrum. */
const WEIGHTS: Record<Family, number> = {
  spectrum: 4,
  mutation: 4,
  slice: 2,
  switch: 2,
  stack: 1,
  change: 4,
  culprit: 16,
};

export function combine(rankings: { family: Family; scores: Scores }[]): Scores {
  const families = groupBy(
    rankings.filter(({ scores }) => scores.size > 0),
    ({ family }) => family,
  );
  const total = [...families.keys()].reduce((sum, family) => sum + WEIGHTS[family], 0);
  const combined: Scores = new Map();
  for (const [family, members] of families) {
    const weight = WEIGHTS[family] / total / members.length;
    for (const [index, share] of members.flatMap(({ scores }) => [...scaled(scores)]))
      combined.set(index, { score: (combined.get(index)?.score ?? 0) + weight * share });
  }
  return combined;
}

/** If only one technique says anything, and in shares of 1, there is nothing to scale. */
export function soleScores(rankings: { scores: Scores }[]): Scores | undefined {
  const [{ scores } = { scores: undefined }, other] = rankings.filter((each) => each.scores.size > 0);
  return other === undefined && [...(scores?.values() ?? [])].every(({ score }) => score >= 0 && score <= 1)
    ? scores
    : undefined;
}
