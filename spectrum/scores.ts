// What a technique says about statements, and the techniques that need only a spectrum.
import { plural } from '../support/wording.ts';
import { FORMULAS, type Counts, type Formula } from './formulas.ts';
import { splitAtSetUp, type Row } from './matrix.ts';

export interface Scored {
  score: number;
  /** In plain words. Missing if the statement's counts say it all. */
  reason?: string;
}

/** By the index of a statement. One that is missing is no suspect. */
export type Scores = Map<number, Scored>;

export function scoreBy(formula: Formula, spectrum: Map<number, Counts>): Scores {
  const finite = (score: number): number => Math.max(Math.min(score || 0, Number.MAX_VALUE), -Number.MAX_VALUE);
  return new Map([...spectrum].map(([index, counts]) => [index, { score: finite(Number(formula({ ...counts }))) }]));
}

/** Each statement's share of the others that it beats. A tie counts as half. */
function standings(scores: Scores): Map<number, number> {
  const sorted = [...scores.values()].map(({ score }) => score).sort((a, b) => a - b);
  const middles = new Map<number, number>();
  for (let first = 0, end = 1; first < sorted.length; first = end++) {
    while (sorted[end] === sorted[first]) end++;
    middles.set(sorted[first], sorted.length === 1 ? 1 : (first + end - 1) / 2 / (sorted.length - 1));
  }
  return new Map([...scores].map(([index, { score }]) => [index, middles.get(score)!]));
}

/** No two of these always give the same order. */
const VOTERS = ['ochiai', 'dstar', 'tarantula', 'op2', 'jaccard'];

/** A Borda count. */
export function consensus(spectrum: Map<number, Counts>): Scores {
  const votes = VOTERS.map((name) => standings(scoreBy(FORMULAS.get(name)!, spectrum)));
  const meanOf = (index: number): number => votes.reduce((sum, vote) => sum + vote.get(index)!, 0) / votes.length;
  return new Map([...spectrum.keys()].map((index) => [index, { score: meanOf(index) }]));
}

/** Renieris and Reiss 2003: what a failing test ran, less what the most similar passing test ran. */
export function nearestNeighbour(rows: Row[]): Scores {
  const { common, ownOf } = splitAtSetUp(rows);
  const failing = rows
    .filter(({ failed }) => failed)
    .map((row) => ({ own: new Set(ownOf(row)), distance: Infinity, row }));
  const neighbours = new Map<Row, Row>();
  for (const passing of rows.filter(({ failed }) => !failed)) {
    const covered = ownOf(passing);
    for (const each of failing) {
      const shared = covered.reduce((count, index) => count + Number(each.own.has(index)), 0);
      const distance = 1 - (common.size + shared) / (common.size + each.own.size + covered.length - shared || 1);
      if (distance >= each.distance) continue;
      each.distance = distance;
      neighbours.set(each.row, passing);
    }
  }

  const times = new Map<number, number>();
  for (const { own, row } of failing) {
    const neighbour = neighbours.get(row);
    for (const index of neighbour ? ownOf(neighbour) : []) own.delete(index);
    for (const index of neighbour ? own : [...common, ...own]) times.set(index, (times.get(index) ?? 0) + 1);
  }
  const [only] = failing.length === 1 ? neighbours.values() : [];
  const reasonOf = (count: number): string =>
    only
      ? `not run by the most similar passing test, "${only.name}"`
      : `sets ${count} of ${plural(failing.length, 'failing test')} apart from the most similar passing test`;
  return new Map(
    [...times].map(([index, count]) => [index, { score: count / failing.length, reason: reasonOf(count) }]),
  );
}

/** From 0, or from the lowest score if that is below it, to 1. */
export function scaled(scores: Scores): Map<number, number> {
  let [low, high] = [0, -Infinity];
  for (const { score } of scores.values()) [low, high] = [Math.min(low, score / 2), Math.max(high, score / 2)];
  return new Map([...scores].map(([index, { score }]) => [index, high > low ? (score / 2 - low) / (high - low) : 0]));
}
