// Wong, Debroy, Golden, Xu and Thuraisingham 2012: a radial basis function network learns each test's verdict from its
// coverage. A statement's score is what the network says of a made-up test that runs that statement alone.
import { groupBy } from '../../support/maps.ts';
import { spread } from '../../support/spread.ts';
import { coveredBy, type Row } from '../matrix.ts';
import type { Scores } from '../scores.ts';

/** Of the failing tests, and again of the passing ones. Training takes time with the cube of their number. */
const MOST_TESTS = 150;
/** Keeps the weights finite where two centres are nearly the same. */
const RIDGE = 1e-6;

/** The square of the distance between two sets of statements: 1 less the cosine of their angle. */
const gapOf = (shared: number, size: number, otherSize: number): number =>
  1 - shared / (Math.sqrt(size * otherSize) || 1);

const dot = (a: number[], b: number[]): number => a.reduce((sum, each, i) => sum + each * b[i], 0);

/** Solves the normal equations, which need no pivoting, as their matrix is positive definite. */
function leastSquares(columns: number[][], wanted: number[]): number[] {
  const rows = columns.map((a, i) => [...columns.map((b, j) => dot(a, b) + (i === j ? RIDGE : 0)), dot(a, wanted)]);
  for (const [i, pivot] of rows.entries())
    for (const row of rows.filter((each) => each !== pivot)) {
      const factor = row[i] / pivot[i];
      for (let j = i; j < row.length; j++) row[j] -= factor * pivot[j];
    }
  return rows.map((row, i) => row.at(-1)! / row[i]);
}

/** Each different coverage is a centre. All have one width: the mean distance from a centre to the nearest other. */
export function radialBasisNetwork(rows: Row[]): Scores {
  const [failing, passing] = [true, false].map((side) => rows.filter(({ failed }) => failed === side));
  const taught = [...spread(failing, MOST_TESTS), ...spread(passing, MOST_TESTS)];
  const inputs = taught.map((row) => row.covered().sort((a, b) => a - b));
  const centres = [...groupBy(inputs.keys(), (i) => inputs[i].join()).values()].map(([own]) => {
    const members = new Set(inputs[own]);
    const gaps = inputs.map((input) =>
      gapOf(input.filter((each) => members.has(each)).length, input.length, members.size),
    );
    return { own, members, gaps };
  });
  const nearest = centres.map(({ own, gaps }) =>
    Math.min(1, ...centres.flatMap((other) => (other.own === own ? [] : gaps[other.own]))),
  );
  const width = nearest.reduce((sum, gap) => sum + Math.sqrt(gap), 0) / centres.length;
  const activation = (gap: number): number => Math.exp(-gap / (2 * width ** 2));
  const weights = leastSquares(
    centres.map(({ gaps }) => gaps.map(activation)),
    taught.map(({ failed }) => Number(failed)),
  );
  const outputFor = (index: number): number =>
    dot(
      weights,
      centres.map(({ members }) => activation(gapOf(Number(members.has(index)), 1, members.size))),
    );
  const outputs = coveredBy(failing).map((index) => [index, outputFor(index)]);
  // The made-up tests are far from all real ones, so the outputs are tiny.
  const largest = outputs.reduce((most, [, output]) => Math.max(most, Math.abs(output)), 0) || 1;
  return new Map(outputs.map(([index, output]) => [index, { score: output / largest }]));
}
