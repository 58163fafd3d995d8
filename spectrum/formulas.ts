// The suspiciousness formulas, after Naish, Lee and Ramamohanarao 2011. docs/ranking.md has the rule for each case
// that would divide by zero.

/** How many failing and passing tests execute a statement (`e`), and how many do not (`n`). */
export interface Counts {
  ef: number;
  ep: number;
  nf: number;
  np: number;
}

export type Formula = (counts: Counts) => number;

export interface FormulaTerms extends Counts {
  F: number;
  P: number;
  N: number;
  /** Tests that execute it, and that do not. */
  C: number;
  U: number;
  D: number;
}

export function termsOf({ ef, ep, nf, np }: Counts): FormulaTerms {
  return { ef, ep, nf, np, F: ef + nf, P: ep + np, N: ef + nf + ep + np, C: ef + ep, U: nf + np, D: ef * np - nf * ep };
}

/** A share of nothing is none. */
const over = (a: number, b: number): number => (b === 0 ? 0 : a / b);

/**
 * The harmonic mean of a predicate's increase in the rate of failure, and of how many failures it covers. Where there
 * is no increase, that is the score: the mean would have a pole there.
 */
export const importance = (increase: number, sensitivity: number): number =>
  increase <= 0 || sensitivity === 0 ? Math.min(increase, 0) : 2 / (1 / increase + 1 / sensitivity);

/** log 1 is 0, which would make one failure count as none, so it counts as one and a half. */
export const logShare = (ef: number, F: number): number =>
  ef === 0 ? 0 : ef === F ? 1 : Math.log(Math.max(ef, 1.5)) / Math.log(F);

const increaseOf = ({ ef, C, F, N }: FormulaTerms): number => over(ef, C) - F / N;
const agreement = ({ D, nf, ep }: FormulaTerms): number => 4 * D - (nf - ep) ** 2;

const DEFINITIONS = {
  ochiai: ({ ef, F, C }) => over(ef, Math.sqrt(F * C)),
  dstar: ({ ef, ep, nf }) => ef ** 2 / (ep + nf || 0.5),
  tarantula: ({ ef, ep, F, P }) => (P === 0 ? over(ef, F) : over(over(ef, F), over(ef, F) + ep / P)),
  op1: ({ nf, np }) => (nf > 0 ? -1 : np),
  op2: ({ ef, ep, P }) => ef - ep / (P + 1),
  m2: ({ ef, ep, nf, np }) => over(ef, ef + np + 2 * (nf + ep)),
  ochiai2: ({ ef, np, C, U, F, P }) => over(ef * np, Math.sqrt(C * U * F * P)),
  amean: ({ D, C, U, F, P }) => over(2 * D, C * U + F * P),
  hmean: ({ D, C, U, F, P }) => over(D * (C * U + F * P), C * U * F * P),
  ample: ({ ef, ep, F, P }) => Math.abs(over(ef, F) - over(ep, P)),
  ample2: ({ ef, ep, F, P }) => over(ef, F) - over(ep, P),
  jaccard: ({ ef, ep, F }) => over(ef, F + ep),
  rogot2: ({ ef, np, C, U, F, P }) => (over(ef, C) + over(ef, F) + over(np, P) + over(np, U)) / 4,
  cohen: ({ D, C, U, F, P }) => over(2 * D, C * P + F * U),
  'cbi-inc': increaseOf,
  'cbi-log': (terms) => importance(increaseOf(terms), logShare(terms.ef, terms.F)),
  'cbi-sqrt': (terms) => importance(increaseOf(terms), Math.sqrt(over(terms.ef, terms.F))),
  binary: ({ nf }) => (nf > 0 ? 0 : 1),
  'russell-rao': ({ ef, N }) => ef / N,
  overlap: ({ ef, ep, nf, F }) => (ef === 0 ? 0 : nf === 0 || ep === 0 ? F + ef / (F + ep) : ef / Math.min(ef, nf, ep)),
  scott: (terms) => over(agreement(terms), (terms.F + terms.C) * (terms.P + terms.U)),
  fleiss: (terms) => agreement(terms) / (2 * terms.N),
  wong1: ({ ef }) => ef,
  barinel: ({ ef, C }) => over(ef, C),
  crosstab: ({ D, C, U, F, P }) => over(D * Math.abs(D), C * U * F * P),
} satisfies Record<string, (terms: FormulaTerms) => number>;

export const FORMULAS = new Map<string, Formula>(
  Object.entries(DEFINITIONS).map(([name, define]) => [name, (counts) => define(termsOf(counts))]),
);
