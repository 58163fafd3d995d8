// Which tests ran which statements.
import type { Test } from '../runners/tests/results.ts';
import type { Counts } from './formulas.ts';
import type { Statements } from './statements.ts';

export interface Row {
  name: string;
  failed: boolean;
  /** Indexes of statements, each once. Worked out on each call, as a large suite's would not fit in memory. */
  covered(): number[];
}

export interface CountedRow extends Row {
  /** Lists of pairs: a counter, and how much it rose. */
  counts: number[][];
}

export function rowOf(statements: Statements, { name, failure }: Test, counts: number[][]): CountedRow {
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
  return { name, failed: failure !== undefined, counts, covered };
}

/** The counts of each statement that some failing test has. No other can be the cause of a failure. */
export function spectrumOf(rows: Row[]): Map<number, Counts> {
  const failing = rows.filter(({ failed }) => failed);
  const [F, P] = [failing.length, rows.length - failing.length];
  const spectrum = new Map<number, Counts>();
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
