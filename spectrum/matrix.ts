// Which tests ran which statements.
import { getOrInsert } from '../support/maps.ts';
import type { Test } from '../trace/tests/results.ts';
import { tally, tallyCounters } from '../trace/tests/tally.ts';
import type { Counts } from './formulas.ts';
import type { Statements } from './statements.ts';

export interface Row {
  name: string;
  failed: boolean;
  /** Indexes of statements, each once. Worked out on each call, as a large suite's would not fit in memory. */
  covered(): number[];
  /** The same in lists that may overlap. Rows that share some set-up share its list. */
  parts?: number[][];
}

export interface CountedRow extends Row {
  test: Test;
  /** Lists of pairs: a counter, and how much it rose. */
  counts: number[][];
}

const partsOf = (row: Row): number[][] => row.parts ?? [row.covered()];

const knownParts = new WeakMap<Statements, WeakMap<number[], number[]>>();

function statementsIn(statements: Statements, pairs: number[]): number[] {
  const known = getOrInsert(knownParts, statements, () => new WeakMap<number[], number[]>());
  return getOrInsert(known, pairs, () => {
    const indexes: number[] = [];
    for (let i = 0; i < pairs.length; i += 2) {
      const statement = statements.byCounter[pairs[i]];
      if (statement !== undefined) indexes.push(statement.index);
    }
    return indexes;
  });
}

/** What any of the lists holds, in the order that it first comes. */
function union(lists: number[][]): number[] {
  const all = new Set<number>();
  for (const list of new Set(lists)) for (const index of list) all.add(index);
  return [...all];
}

/** The statements that any of the rows has run. */
export const coveredBy = (rows: Row[]): number[] => union(rows.flatMap(partsOf));

/** For each of some statements, the rows that have run it. */
export function rowsThatRan<R extends Row>(rows: R[], indexes: number[]): Map<number, R[]> {
  const found = new Map(indexes.map((index): [number, R[]] => [index, []]));
  const wanted = new Map<number[], number[]>();
  const wantedIn = (part: number[]): number[] =>
    getOrInsert(wanted, part, () => part.filter((each) => found.has(each)));
  for (const row of rows) for (const index of union(partsOf(row).map(wantedIn))) found.get(index)!.push(row);
  return found;
}

function rowOf(statements: Statements, test: Test, counts: number[][]): CountedRow {
  const parts = counts.map((pairs) => statementsIn(statements, pairs));
  return { name: test.name, test, failed: test.failure !== undefined, counts, parts, covered: () => union(parts) };
}

/** The lists that every one of the tests has, such as that of loading. */
function sharedBy([first = [], ...others]: number[][][]): Set<number[]> {
  return others.reduce((shared, lists) => new Set(lists.filter((list) => shared.has(list))), new Set(first));
}

/** The statements of the set-up that all rows share, and what gives the others of a row. */
export function splitAtSetUp(rows: Row[]): { common: Set<number>; ownOf(row: Row): number[] } {
  const shared = sharedBy(rows.map(partsOf));
  const common = new Set(union([...shared]));
  const ownOf = (row: Row): number[] =>
    union(partsOf(row).filter((part) => !shared.has(part))).filter((index) => !common.has(index));
  return { common, ownOf };
}

/** What gives a row without the set-up that all `rows` share. Nothing if that has no more than `most` counters. */
export function withoutSetUp(
  statements: Statements,
  rows: CountedRow[],
  most: number,
): ((row: CountedRow) => CountedRow) | undefined {
  const shared = sharedBy(rows.map(({ counts }) => counts));
  if ([...shared].reduce((sum, pairs) => sum + pairs.length / 2, 0) <= most) return undefined;
  return ({ test, counts }) =>
    rowOf(
      statements,
      test,
      counts.filter((pairs) => !shared.has(pairs)),
    );
}

/**
 * What tests share counts for each of them. But a parent test may run half the program for assertions of its own, so
 * where a failing test runs a statement by itself, a passing subtest does not get that statement from its parent.
 */
export function rowsOf(statements: Statements, failing: Test[], passing: Test[], cut: boolean): CountedRow[] {
  const own = ({ early, late }: Test): number[][] => (cut ? early.counts : [...early.counts, ...late.counts]);
  const suspect = new Set(coveredBy(failing.map((test) => rowOf(statements, test, own(test)))));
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
  if (test.late.counts.length === 0) return [];
  const early = new Set(rowOf(statements, test, [...test.setUp, ...test.enclosing, ...test.early.counts]).covered());
  return rowOf(statements, test, test.late.counts)
    .covered()
    .filter((index) => !early.has(index));
}

/** The counts of each statement that some failing test has, as no other can be the cause of a failure, and of `more`. */
export function spectrumOf(rows: Row[], more: Iterable<number> = []): Map<number, Counts> {
  const [failing, passing] = [true, false].map((side) => rows.filter(({ failed }) => failed === side).map(partsOf));
  const [ranFailing, ranPassing] = [tally(failing), tally(passing)];
  return new Map(
    [...more, ...ranFailing.keys()].map((index) => {
      const [ef, ep] = [ranFailing.get(index) ?? 0, ranPassing.get(index) ?? 0];
      return [index, { ef, ep, nf: failing.length - ef, np: passing.length - ep }];
    }),
  );
}

/** By its counter, how many failing and passing tests have had an outcome of a predicate. */
export function outcomesOf({ predicates }: Statements, rows: CountedRow[]): Map<number, Pick<Counts, 'ef' | 'ep'>> {
  const [failing, passing] = [true, false].map((side) =>
    tallyCounters(rows.filter(({ failed }) => failed === side).map(({ counts }) => counts)),
  );
  const counters = predicates.flatMap(({ counter }) => [counter, counter + 1]);
  return new Map(counters.map((each) => [each, { ef: failing.get(each) ?? 0, ep: passing.get(each) ?? 0 }]));
}
