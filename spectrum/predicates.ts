// The techniques that look at how predicates came out. A statement takes the best score of its predicates.
import { getOrInsert } from '../support/maps.ts';
import { clip, plural } from '../support/wording.ts';
import { importance, logShare } from './formulas.ts';
import type { CountedRow } from './matrix.ts';
import type { Scored, Scores } from './scores.ts';
import type { StatementPredicate } from './statements.ts';

/** How often a predicate was true, and false, in each test that evaluated it. */
export type TruthCounts = [whenTrue: number, whenFalse: number][];

export interface Observations {
  failing: TruthCounts;
  passing: TruthCounts;
  /** All tests, also those that never evaluated it. */
  F: number;
  P: number;
}

export type PredicateTechnique = (observations: Observations, text: string) => Scored;

/** Liblit, Naik, Zheng, Aiken and Jordan 2005. */
export const liblit05: PredicateTechnique = ({ failing, passing, F, P }, text) => {
  const context = failing.length / (failing.length + passing.length);
  const [whenTrue, whenFalse] = [0, 1].map((side) => {
    const [ef, ep] = [failing, passing].map((tests) => tests.filter((outcomes) => outcomes[side] > 0).length);
    const score = importance((ef && ef / (ef + ep)) - context, logShare(ef, F));
    return {
      score,
      reason: `\`${text}\` was ${side === 0} in ${ef} of ${F} failing and ${ep} of ${plural(P, 'passing test')}`,
    };
  });
  return whenTrue.score >= whenFalse.score ? whenTrue : whenFalse;
};

/** With no spread among the passing tests, any difference would be infinitely telling. */
const LEAST_DEVIATION = 0.01;

/** Liu, Yan, Fei, Han and Midkiff 2005. */
export const sober: PredicateTechnique = ({ failing, passing, F, P }, text) => {
  const biases = (tests: TruthCounts, all: number): number[] => [
    ...tests.map(([yes, no]) => yes / (yes + no)),
    ...Array<number>(all - tests.length).fill(0.5),
  ];
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const normal = biases(passing, P);
  const [inFailing, inPassing] = [sum(biases(failing, F)) / F, P === 0 ? 0.5 : sum(normal) / P];
  const variance = P < 2 ? 0 : sum(normal.map((bias) => (bias - inPassing) ** 2)) / (P - 1);
  const error = Math.max(Math.sqrt(variance), LEAST_DEVIATION) / Math.sqrt(F);
  const percent = (share: number): string => `${Math.round(100 * share)}%`;
  return {
    score: Math.log(error) + ((inFailing - inPassing) / error) ** 2 / 2,
    reason: `\`${text}\` is true ${percent(inFailing)} of the time in failing tests, and ${percent(inPassing)} in passing ones`,
  };
};

const TEXT_WIDTH = 40;

export function scorePredicates(
  technique: PredicateTechnique,
  predicates: StatementPredicate[],
  rows: CountedRow[],
): Scores {
  const F = rows.filter(({ failed }) => failed).length;
  const observed = predicates.map((): Observations => ({ failing: [], passing: [], F, P: rows.length - F }));
  const byCounter: number[] = [];
  predicates.forEach(({ counter }, i) => (byCounter[counter] = byCounter[counter + 1] = i));
  // Tests share their set-up, and few of its counters are of predicates.
  const known = new Map<number[], number[]>();
  const ofPredicates = (pairs: number[]): number[] =>
    getOrInsert(known, pairs, () => pairs.filter((_, at) => byCounter[pairs[at - (at % 2)]] !== undefined));
  for (const { failed, counts } of rows) {
    const own = new Map<number, TruthCounts[number]>();
    for (const pairs of counts.map(ofPredicates)) {
      for (let at = 0; at < pairs.length; at += 2) {
        const i = byCounter[pairs[at]];
        getOrInsert(own, i, (): TruthCounts[number] => [0, 0])[pairs[at] - predicates[i].counter] += pairs[at + 1];
      }
    }
    for (const [i, outcomes] of own) observed[i][failed ? 'failing' : 'passing'].push(outcomes);
  }

  const scores: Scores = new Map();
  predicates.forEach(({ statement: { index }, text }, i) => {
    if (observed[i].failing.length === 0) return;
    const scored = technique(observed[i], clip(text, TEXT_WIDTH));
    if (scored.score > (scores.get(index)?.score ?? -Infinity)) scores.set(index, scored);
  });
  return scores;
}
