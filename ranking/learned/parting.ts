// Where a failing test parts from the passing tests that are most like it. An omission has no statement of its own, but
// the decision before it often sends the failing test another way than those.
import { spread } from '../../support/spread.ts';
import { getOrInsert, groupBy } from '../../support/maps.ts';
import { clip } from '../../support/wording.ts';
import type { Test } from '../../trace/tests/results.ts';
import type { CitingScores, Evidence, FailingTest } from '../evidence.ts';

const NEAREST = 3;
const MOST = { failing: 3, passing: 300 };
/** What only a passing test has counts for this much: it is worse to lack the code that went wrong than to run more. */
const SURPLUS = 0.5;
const TEXT_WIDTH = 40;

const known = new WeakMap<Test, Set<number>>();
const passingByFile = new WeakMap<Evidence['rows'], { all: Test[]; byFile: Map<string | undefined, Test[]> }>();

/** The statements and the outcomes that are a test's own work. */
function countersOf(test: Test, { statements }: Evidence): Set<number> {
  const isRanked = (counter: number): boolean =>
    statements.byCounter[counter] !== undefined || statements.predicateByCounter.has(counter);
  return getOrInsert(
    known,
    test,
    () => new Set(test.early.counts.flatMap((pairs) => pairs.filter((each, i) => i % 2 === 0 && isRanked(each)))),
  );
}

/** By Tversky's index, in which a counter weighs the more the fewer tests have it. Those of its own file always take part. */
function nearestTo(test: Test, evidence: Evidence): Set<number>[] {
  const { all, byFile } = getOrInsert(passingByFile, evidence.rows, () => {
    const passing = evidence.rows.flatMap((row) => (row.failed ? [] : row.test));
    return { all: spread(passing, MOST.passing), byFile: groupBy(passing, ({ file }) => file) };
  });
  const sets = [...new Set([...spread(byFile.get(test.file) ?? [], MOST.passing), ...all])].map((each) =>
    countersOf(each, evidence),
  );
  const holders = new Map<number, number>();
  for (const set of sets) for (const counter of set) holders.set(counter, (holders.get(counter) ?? 0) + 1);
  const weightOf = (counter: number): number => Math.log(1 + sets.length / (holders.get(counter) ?? 1));
  const own = countersOf(test, evidence);
  const whole = [...own].reduce((sum, counter) => sum + weightOf(counter), 0);
  const weighed = sets.map((set) => {
    let [shared, surplus] = [0, 0];
    for (const counter of set)
      if (own.has(counter)) shared += weightOf(counter);
      else surplus += weightOf(counter);
    return { set, likeness: shared / (whole + SURPLUS * surplus || 1) };
  });
  return weighed
    .sort((a, b) => b.likeness - a.likeness)
    .slice(0, NEAREST)
    .map(({ set }) => set);
}

/** The share of the nearest passing tests in which a predicate of the statement has only had the other outcome. */
export function byParting(group: FailingTest[], evidence: Evidence): CitingScores {
  const tests = spread(group, MOST.failing);
  const shares = new Map<number, number>();
  for (const { test } of tests) {
    const nearest = nearestTo(test, evidence);
    for (const at of countersOf(test, evidence)) {
      const predicate = evidence.statements.predicateByCounter.get(at);
      const other = predicate && 2 * predicate.counter + 1 - at;
      const parted = other === undefined ? 0 : nearest.filter((set) => set.has(other) && !set.has(at)).length;
      if (parted > 0) shares.set(at, (shares.get(at) ?? 0) + parted / nearest.length / tests.length);
    }
  }
  const scores: CitingScores = new Map();
  for (const [at, score] of [...shares].sort(([a], [b]) => a - b)) {
    const { statement, counter, text } = evidence.statements.predicateByCounter.get(at)!;
    if (score <= (scores.get(statement.index)?.score ?? 0)) continue;
    const reason =
      score > 0.99 ? `\`${clip(text, TEXT_WIDTH)}\` is ${at !== counter} in the nearest passing tests` : undefined;
    scores.set(statement.index, { score, reason });
  }
  return scores;
}
