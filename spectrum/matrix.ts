// Which tests ran which statements.
import type { Test } from '../trace/tests/results.ts';
import type { Counts } from './formulas.ts';
import type { Statements } from './statements.ts';

export interface Row {
  name: string;
  failed: boolean;
  /** Indexes of statements, each once. Worked out on each call, as a large suite's would not fit in memory. */
  covered(): number[];
}

export interface CountedRow extends Row {
  test: Test;
  /** Lists of pairs: a counter, and how much it rose. */
  counts: number[][];
}

function rowOf(statements: Statements, test: Test, counts: number[][]): CountedRow {
  const covered = (): number[] => {
    const seen = new Uint8Array(statements.all.length);
    const indexes: number[] = [];
    for (const pairs of counts) {
      for (let i = 0; i < pairs.length; i += 2) {
        const index = statements.byCounter[pairs[i]]?.index;
        if (index !== undefined && seen[index] === 0) seen[index] = Math.sign(indexes.push(index));
      }
    }
    return indexes;
  };
  return { name: test.name, test, failed: test.failure !== undefined, counts, covered };
}

/**
 * What tests share counts for each of them. But a parent test may run half the program for assertions of its own, so
 * where a failing test runs a statement by itself, a passing subtest does not get that statement from its parent.
 */
export function rowsOf(statements: Statements, failing: Test[], passing: Test[], cut: boolean): CountedRow[] {
  const own = ({ early, late }: Test): number[][] => (cut ? early.counts : [...early.counts, ...late.counts]);
  const suspect = new Set(failing.flatMap((test) => rowOf(statements, test, own(test)).covered()));
  const isLeftOut: boolean[] = [];
  statements.byCounter.forEach(
    (statement, counter) => (isLeftOut[counter] = statement !== undefined && suspect.has(statement.index)),
  );
  for (const { statement, counter } of statements.predicates)
    isLeftOut[counter] = isLeftOut[counter + 1] = suspect.has(statement.index);
  const shared = new Map(
    [...new Set(passing.flatMap(({ enclosing }) => enclosing))].map((pairs) => [
      pairs,
      pairs.filter((_, i) => !isLeftOut[pairs[i - (i % 2)]]),
    ]),
  );
  return [
    ...failing.map((test) => rowOf(statements, test, [...test.setUp, ...test.enclosing, ...own(test)])),
    ...passing.map((test) =>
      rowOf(statements, test, [...test.setUp, ...test.enclosing.map((pairs) => shared.get(pairs)!), ...own(test)]),
    ),
  ];
}

/** The statements that a test ran only after its first failure. */
export function ranAfterFailure(statements: Statements, test: Test): number[] {
  const early = new Set(rowOf(statements, test, [...test.setUp, ...test.enclosing, ...test.early.counts]).covered());
  return rowOf(statements, test, test.late.counts)
    .covered()
    .filter((index) => !early.has(index));
}

/** The counts of each statement that some failing test has, as no other can be the cause of a failure, and of `more`. */
export function spectrumOf(rows: Row[], more: Iterable<number> = []): Map<number, Counts> {
  const failing = rows.filter(({ failed }) => failed);
  const [F, P] = [failing.length, rows.length - failing.length];
  const spectrum = new Map([...more].map((index): [number, Counts] => [index, { ef: 0, ep: 0, nf: F, np: P }]));
  for (const index of failing.flatMap((row) => row.covered())) {
    const counts = spectrum.get(index) ?? { ef: 0, ep: 0, nf: F, np: P };
    spectrum.set(index, { ...counts, ef: counts.ef + 1, nf: counts.nf - 1 });
  }
  for (const row of rows) {
    for (const index of row.failed ? [] : row.covered()) {
      const counts = spectrum.get(index);
      if (counts !== undefined) counts.np = P - ++counts.ep;
    }
  }
  return spectrum;
}

/** By its counter, how many failing and passing tests have had an outcome of a predicate. */
export function outcomesOf({ predicates }: Statements, rows: CountedRow[]): Map<number, Pick<Counts, 'ef' | 'ep'>> {
  const counts = new Map(
    predicates.flatMap(({ counter }) => [counter, counter + 1].map((each) => [each, { ef: 0, ep: 0 }] as const)),
  );
  const lastRow: CountedRow[] = [];
  for (const row of rows) {
    for (const pairs of row.counts) {
      for (let i = 0; i < pairs.length; i += 2) {
        const own: Pick<Counts, 'ef' | 'ep'> | undefined = lastRow[pairs[i]] === row ? undefined : counts.get(pairs[i]);
        if (own !== undefined) own[row.failed ? 'ef' : 'ep']++;
        lastRow[pairs[i]] = row;
      }
    }
  }
  return counts;
}
