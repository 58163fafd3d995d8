// What speaks for a statement as the fault behind some failing tests. docs/ranking.md explains each signal.
import { FORMULAS } from '../../spectrum/formulas.ts';
import { spectrumOf } from '../../spectrum/matrix.ts';
import type { Scores } from '../../spectrum/scores.ts';
import type { Evidence, FailingTest } from '../evidence.ts';
import { criticalPredicates, fixingMutants } from '../reruns/scores.ts';

export interface Signal {
  weight: number;
  /** Whether it comes from re-runs. Such a signal is between 0 and 1. */
  needsReruns?: true;
  /** A statement that is missing has 0. */
  of(group: FailingTest[], evidence: Evidence): Scores;
}

/** The mean over the tests that have a slice. */
function bySlices(valuesOf: (held: Map<number, number>) => Iterable<[number, number]>): Signal['of'] {
  return (group) => {
    const slices = group.flatMap(({ slice }) => (slice?.held.size ? slice.held : []));
    const scores: Scores = new Map();
    for (const [index, value] of slices.flatMap((held) => [...valuesOf(held)]))
      scores.set(index, { score: (scores.get(index)?.score ?? 0) + value / slices.length });
    return scores;
  };
}

function coverage(group: FailingTest[], { spectrum }: Evidence): Scores {
  const own = spectrumOf(group.map(({ row }) => row));
  const ochiai = FORMULAS.get('ochiai')!;
  return new Map(
    [...own].map(([index, { ef, nf }]) => [index, { score: Math.log(ochiai({ ...spectrum.get(index)!, ef, nf })) }]),
  );
}

export const SIGNALS: Record<string, Signal> = {
  coverage: { weight: 2.4, of: coverage },
  slice: { weight: 1.6, of: bySlices((held) => [...held.keys()].map((index) => [index, 1])) },
  recency: {
    weight: 2,
    of: bySlices((held) => [...held].sort(([, a], [, b]) => a - b).map(([index], i) => [index, (i + 1) / held.size])),
  },
  size: {
    weight: 0.9,
    of: (group, { statements, spectrum }) =>
      new Map(
        [...spectrum.keys()].map((index) => {
          const s = statements.all[index];
          return [index, { score: Math.log(1 + (s.file.lines.textOf(s.line).match(/\w+/g)?.length ?? 0)) }];
        }),
      ),
  },
  flip: { weight: 1.1, needsReruns: true, of: criticalPredicates },
  fix: { weight: 2.6, needsReruns: true, of: fixingMutants },
};
