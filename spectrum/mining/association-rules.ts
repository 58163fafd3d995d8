// Denmat, Ducassé and Ridoux 2005: rules of the form "these statements ran, so the test fails". A rule's confidence is the
// share of failing tests among those that it applies to, and a statement takes that of its best rule.
import { groupBy } from '../../support/maps.ts';
import { percent } from '../../support/wording.ts';
import { coveredBy, rowsThatRan, type Row } from '../matrix.ts';
import type { Scores } from '../scores.ts';

/** A rule must apply to this share of the failing tests. */
const LEAST_SUPPORT = 0.5;
/** Statements that the same tests run are one item. Pairs are made of so many items, the most confident. */
const MOST_PAIRED = 300;

/**
 * A rule has one or two statements. With more, the whole run of a failing test would be a rule that never errs. For
 * the same reason a pair counts only if it is more confident than each of its halves.
 */
export function associationRules(rows: Row[]): Scores {
  const failing = rows.filter(({ failed }) => failed);
  const numbers = new Map(rows.map((row, number) => [row, number]));
  function confidenceOf(matching: Row[]): number {
    const failed = matching.filter((row) => row.failed).length;
    return failed >= LEAST_SUPPORT * failing.length ? failed / matching.length : 0;
  }
  const alike = groupBy(rowsThatRan(rows, coveredBy(failing)), ([, own]) => own.map((row) => numbers.get(row)).join());
  const items = [...alike.values()]
    .map((members) => {
      const [[, own]] = members;
      const alone = confidenceOf(own);
      return { indexes: members.map(([index]) => index), own, set: new Set(own), alone, best: alone };
    })
    .filter(({ alone }) => alone > 0)
    .sort((a, b) => b.alone - a.alone);

  for (const [i, first] of items.slice(0, MOST_PAIRED).entries())
    for (const second of items.slice(i + 1, MOST_PAIRED)) {
      const together = confidenceOf(first.own.filter((row) => second.set.has(row)));
      if (together > first.alone) for (const item of [first, second]) item.best = Math.max(item.best, together);
    }
  return new Map(
    items.flatMap(({ indexes, alone, best }) => {
      const reason =
        best > alone ? `${percent(best)} of the tests that run it and one other statement fail` : undefined;
      return indexes.map((index) => [index, { score: best, reason }] as const);
    }),
  );
}
