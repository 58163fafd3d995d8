// The criteria that are about predicates, and those of a multiple-point slice.
import { refuse } from '../analysis/problem.ts';
import { plural } from '../analysis/words.ts';
import { isFailing, type Test } from '../runners/tests/results.ts';
import type { Census } from './census.ts';
import type { Finding } from './criterion.ts';
import { countLike, findingOf, instancesOf } from './instances.ts';
import { isSiteOf, type Chosen } from './named-predicates.ts';

/** The test that a question without one is about. */
export const testInFocus = ({ tests, isFocused }: Census): Test | undefined =>
  tests.find(isFailing) ?? (isFocused ? tests[0] : undefined);

/** Without a number, the last instance. */
export function findInstances(census: Census, { predicate, instances: wanted, isSetUp }: Chosen): Finding[] {
  const test = testInFocus(census);
  const all = instancesOf(census, test, (located) => isSiteOf(located, predicate));
  const counted = all.filter(({ tally }) => (tally.region === 'outside') === (isSetUp || !test?.key));
  const chosen = wanted?.map((number) => counted.findLast((each) => each.number === number)) ?? [all.at(-1)];
  return chosen.map((instance) => {
    if (instance !== undefined) return findingOf(instance, countLike(all, instance), test);
    const count = counted.at(-1)?.number ?? 0;
    const { file, line, column, text } = predicate;
    refuse(
      count === 0 ? 'never-ran' : 'no-such-occurrence',
      `\`${text}\` was evaluated ${plural(count, 'time')}${test?.key ? ` in "${test.name}"` : ''}`,
      count === 0 ? `To see why, ask \`{ whyNot: '${file}:${line}' }\`.` : `Pick an instance from 1 to ${count}.`,
      { file, line, column },
    );
  });
}
