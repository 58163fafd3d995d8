// Compares the counters of a run in a warm worker with those of the worker's first run.
import type { CountedSource } from '../../trace/counters.ts';

type Counts = Map<number, number>;

const countersOf = ({ statements, predicates, mutants }: CountedSource): number[] => [
  ...[...statements, ...mutants].map(({ counter }) => counter),
  ...predicates.flatMap(({ counter }) => [counter, counter + 1]),
];

/** The counters of the files that ran in the first run and not at all in the second, as a runner's configuration does. */
export function startUpCounters(counted: CountedSource[], first: Counts, second: Counts): Set<number> {
  const isForStartUp = (counters: number[]): boolean =>
    counters.some((counter) => first.has(counter)) && !counters.some((counter) => second.has(counter));
  return new Set(counted.map(countersOf).filter(isForStartUp).flat());
}

export function haveSameCounts(a: Counts, b: Counts, ignored = new Set<number>()): boolean {
  return [...a.keys(), ...b.keys()].every((counter) => ignored.has(counter) || a.get(counter) === b.get(counter));
}
